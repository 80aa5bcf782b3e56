#include "base/tessellate.h"

#include <GL/glu.h>
#include <math.h>

// GLU's time grows with the pairs of edges that lie side by side, as the search for crossings does.
enum { MAX_TRIES = 400000000, FEW_EDGES = 32, MAX_CLUSTER = 10000 };

typedef struct {
  float from[2], to[2], left, right;
  uint32_t number, next; // the second is that of the edge which follows it
} Edge;

static double turn(const float *a, const float *b, const float *c) {
  return ((double)b[0] - a[0]) * ((double)c[1] - a[1]) - ((double)b[1] - a[1]) * ((double)c[0] - a[0]);
}

static bool both_below(const Edge *a, const Edge *b) {
  return a->from[1] < b->from[1] && a->from[1] < b->to[1] && a->to[1] < b->from[1] && a->to[1] < b->to[1];
}

static bool meet(const Edge *a, const Edge *b) {
  return a->left <= b->right && b->left <= a->right && !both_below(a, b) && !both_below(b, a) &&
         a->next != b->number && b->next != a->number &&
         turn(a->from, a->to, b->from) * turn(a->from, a->to, b->to) <= 0 &&
         turn(b->from, b->to, a->from) * turn(b->from, b->to, a->to) <= 0;
}

static int by_left(const void *a, const void *b) {
  float first = ((const Edge *)a)->left, second = ((const Edge *)b)->left;
  return (first > second) - (first < second);
}

static size_t point_count(const Outlines *outlines) {
  const Contour *last =
      outlines->contour_count ? &outlines->contours[outlines->contour_count - 1] : &(Contour){0};
  return last->first + last->count;
}

// An edge with no length is left out, so that those on either side are neighbours.
static size_t list_edges(const Outlines *outlines, Edge *edges) {
  size_t x = (outlines->axis + 1) % 3, y = (outlines->axis + 2) % 3;
  uint32_t count = 0;
  for (size_t which = 0; which < outlines->contour_count; which++) {
    const Contour *contour = &outlines->contours[which];
    const float *points = outlines->points + 3 * contour->first, *a = points + 3 * (contour->count - 1);
    uint32_t first = count;
    for (const float *b = points; b < points + 3 * contour->count; a = b, b += 3) {
      if (!(a[x] < b[x] || a[x] > b[x] || (a[x] == b[x] && a[y] != b[y]))) continue;
      edges[count] = (Edge){{a[x], a[y]}, {b[x], b[y]}, a[x] < b[x] ? a[x] : b[x], a[x] < b[x] ? b[x] : a[x],
                            count,        count + 1};
      count++;
    }
    if (count > first) edges[count - 1].next = first;
  }
  return count;
}

Crossings tessellate_count_crossings(const Outlines *outlines, size_t wanted, size_t tries) {
  bool sorts = point_count(outlines) > FEW_EDGES;
  Edge few[FEW_EDGES], *edges = sorts ? memory_new(point_count(outlines), sizeof *edges) : few;
  const Edge *end = edges + list_edges(outlines, edges);
  if (sorts) qsort(edges, (size_t)(end - edges), sizeof *edges, by_left);
  size_t count = 0, tried = 0;
  for (const Edge *a = edges; a < end && count < wanted && tried < tries; a++)
    for (const Edge *b = a + 1; b < end && (!sorts || b->left <= a->right); b++, tried++) count += meet(a, b);
  if (sorts) free(edges);
  return (Crossings){count, tried >= tries};
}

typedef struct {
  Triangles *triangles;
  bool failed;
} Job;

// GLU takes NULL for no data, so a vertex's is one more than its index.
static void *as_data(size_t index) { return (void *)(index + 1); } // NOLINT(performance-no-int-to-ptr)

static void add_index(void *data, Job *job) {
  ARRAY_PUSH(job->triangles->indices, (uint32_t)((uintptr_t)data - 1));
}

static void add_crossing(const GLdouble point[3], void *neighbours[4], const GLfloat weights[4], void **data,
                         Job *job) {
  (void)neighbours, (void)weights;
  *data = as_data(job->triangles->points.count / 3);
  for (int i = 0; i < 3; i++) ARRAY_PUSH(job->triangles->points, (float)point[i]);
}

// Having this callback makes GLU give separate triangles, and no strips or fans.
static void ignore_edge_flag(GLboolean flag) { (void)flag; }

static void note_failure(GLenum code, Job *job) {
  (void)code;
  job->failed = true;
}

// A contour's box. Contours whose boxes touch, directly or through others, are one cluster.
typedef struct {
  float least[2], most[2];
  uint32_t contour, cluster;
} Extent;

static int by_least(const void *a, const void *b) {
  float first = ((const Extent *)a)->least[0], second = ((const Extent *)b)->least[0];
  return (first > second) - (first < second);
}

static int by_cluster(const void *a, const void *b) {
  const Extent *first = a, *second = b;
  if (first->cluster != second->cluster) return first->cluster < second->cluster ? -1 : 1;
  return (first->contour > second->contour) - (first->contour < second->contour);
}

static uint32_t find_cluster(Extent *extents, uint32_t at) {
  while (extents[at].cluster != at) at = extents[at].cluster = extents[extents[at].cluster].cluster;
  return at;
}

static Extent extent_of(const Outlines *outlines, uint32_t which) {
  const Contour *contour = &outlines->contours[which];
  Extent extent = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}, which, 0};
  for (size_t i = contour->first; i < contour->first + contour->count; i++) {
    for (size_t k = 0; k < 2; k++) {
      float value = outlines->points[3 * i + (outlines->axis + 1 + k) % 3];
      extent.least[k] = fminf(extent.least[k], value);
      extent.most[k] = fmaxf(extent.most[k], value);
    }
  }
  return extent;
}

// GLU's time grows with the square of the contours that it is given, so each cluster goes to it alone.
static Extent *sort_into_clusters(const Outlines *outlines) {
  uint32_t count = (uint32_t)outlines->contour_count;
  Extent *extents = memory_new(count + 1, sizeof *extents);
  for (uint32_t i = 0; i < count; i++) extents[i] = extent_of(outlines, i);
  qsort(extents, count, sizeof *extents, by_least);
  for (uint32_t i = 0; i < count; i++) extents[i].cluster = i;
  for (uint32_t a = 0; a < count; a++)
    for (uint32_t b = a + 1; b < count && extents[b].least[0] <= extents[a].most[0]; b++)
      if (extents[b].least[1] <= extents[a].most[1] && extents[a].least[1] <= extents[b].most[1])
        extents[find_cluster(extents, b)].cluster = find_cluster(extents, a);
  for (uint32_t i = 0; i < count; i++) extents[i].cluster = find_cluster(extents, i);
  qsort(extents, count, sizeof *extents, by_cluster);
  return extents;
}

static bool run_glu(const Outlines *outlines, const Extent *cluster, size_t count, FillRule rule,
                    Triangles *triangles) {
  GLUtesselator *glu = gluNewTess();
  if (!glu) memory_run_out();
  Job job = {triangles, false};
  gluTessCallback(glu, GLU_TESS_VERTEX_DATA, (void (*)(void))add_index);
  gluTessCallback(glu, GLU_TESS_COMBINE_DATA, (void (*)(void))add_crossing);
  gluTessCallback(glu, GLU_TESS_EDGE_FLAG, (void (*)(void))ignore_edge_flag);
  gluTessCallback(glu, GLU_TESS_ERROR_DATA, (void (*)(void))note_failure);
  gluTessProperty(glu, GLU_TESS_WINDING_RULE,
                  rule == FILL_EVENODD ? GLU_TESS_WINDING_ODD : GLU_TESS_WINDING_NONZERO);
  gluTessNormal(glu, outlines->axis == 0, outlines->axis == 1, outlines->axis == 2);
  gluTessBeginPolygon(glu, &job);
  for (size_t which = 0; which < count; which++) {
    const Contour *contour = &outlines->contours[cluster[which].contour];
    gluTessBeginContour(glu);
    for (size_t i = contour->first; i < contour->first + contour->count; i++) {
      const float *point = outlines->points + 3 * i;
      gluTessVertex(glu, (GLdouble[]){point[0], point[1], point[2]}, as_data(i));
    }
    gluTessEndContour(glu);
  }
  gluTessEndPolygon(glu);
  gluDeleteTess(glu);
  return !job.failed;
}

static bool fill_clusters(const Outlines *outlines, FillRule rule, Triangles *triangles, Error *error) {
  Extent *extents = sort_into_clusters(outlines);
  bool filled = true;
  for (size_t first = 0, end = 0; filled && first < outlines->contour_count; first = end) {
    while (end < outlines->contour_count && extents[end].cluster == extents[first].cluster) end++;
    if (end - first > MAX_CLUSTER)
      filled = error_set(
          error,
          "this shape has %zu outlines that overlap or lie in one another, and at most %d can be filled",
          end - first, MAX_CLUSTER);
    else if (!run_glu(outlines, extents + first, end - first, rule, triangles))
      filled = error_set(error, "GLU could not fill this outline");
  }
  free(extents);
  return filled;
}

bool tessellate(const Outlines *outlines, FillRule rule, Triangles *triangles, Error *error) {
  size_t count = point_count(outlines);
  triangles->points.count = triangles->indices.count = 0;
  if (count > TESSELLATE_MAX_POINTS)
    return error_set(error, "this shape has %zu corners, and at most %d can be filled", count,
                     TESSELLATE_MAX_POINTS);
  for (size_t i = 0; i < 3 * count; i++)
    if (!isfinite(outlines->points[i])) return true;
  Crossings crossings = tessellate_count_crossings(outlines, TESSELLATE_MAX_CROSSINGS + 1, MAX_TRIES);
  if (crossings.count > TESSELLATE_MAX_CROSSINGS)
    return error_set(error, "this outline crosses itself more than %d times, and cannot be filled",
                     TESSELLATE_MAX_CROSSINGS);
  if (crossings.ran_out)
    return error_set(error, "this outline has too many long edges side by side to be filled");
  for (size_t i = 0; i < 3 * count; i++) ARRAY_PUSH(triangles->points, outlines->points[i]);
  return fill_clusters(outlines, rule, triangles, error);
}
