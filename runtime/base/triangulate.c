// Ear clipping. Only a corner that is not convex can spoil an ear, so those alone are kept in a k-d tree.
#include "base/triangulate.h"

#include "base/array.h"

#include <math.h>
#include <stdbool.h>

typedef struct {
  double x, y;
} Point;

typedef struct {
  Point low, high;
} Box;

typedef struct {
  Point at;
  uint32_t previous, next;
  uint32_t node; // its place in the tree, while it is an obstacle
  bool obstacle, clipped;
} Corner;

// The root of any range of nodes is its middle one.
typedef struct {
  Point at;
  uint32_t corner;
  uint32_t obstacles; // left in the subtree
  Box box;            // of the subtree
} Node;

typedef struct {
  Point a, b, c;
  Box box;
} Ear;

typedef struct {
  Corner *corners;
  size_t remaining;
  uint32_t survivor; // any corner not yet clipped
  ARRAY(Node) tree;
  ARRAY(uint32_t) queue; // corners to try, since a neighbour has changed
  uint32_t *output;
} Polygon;

// Positive for a left turn.
static double turn(Point a, Point b, Point c) {
  return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

static bool same_point(Point a, Point b) { return a.x == b.x && a.y == b.y; }

static Box box_with(Box box, Point point) {
  if (point.x < box.low.x) box.low.x = point.x;
  if (point.y < box.low.y) box.low.y = point.y;
  if (point.x > box.high.x) box.high.x = point.x;
  if (point.y > box.high.y) box.high.y = point.y;
  return box;
}

static Point point_at(const float *points, size_t index) {
  float x = points[2 * index], y = points[2 * index + 1];
  return isfinite(x) && isfinite(y) ? (Point){x, y} : (Point){0, 0};
}

static bool is_strictly_convex(const float *points, size_t count) {
  size_t left = 0, right = 0;
  Point a = point_at(points, count - 2), b = point_at(points, count - 1);
  for (size_t i = 0; i < count; i++) {
    Point c = point_at(points, i);
    left += turn(a, b, c) > 0;
    right += turn(a, b, c) < 0;
    a = b;
    b = c;
  }
  return left == count || right == count;
}

static int compare_x(const void *first, const void *second) {
  double a = ((const Node *)first)->at.x, b = ((const Node *)second)->at.x;
  return (a > b) - (a < b);
}

static int compare_y(const void *first, const void *second) {
  double a = ((const Node *)first)->at.y, b = ((const Node *)second)->at.y;
  return (a > b) - (a < b);
}

static void build_tree(Polygon *polygon, size_t begin, size_t end) {
  if (begin == end) return;
  Node *nodes = polygon->tree.items;
  Box box = {nodes[begin].at, nodes[begin].at};
  for (size_t i = begin; i < end; i++) box = box_with(box, nodes[i].at);
  bool wide = box.high.x - box.low.x > box.high.y - box.low.y;
  qsort(nodes + begin, end - begin, sizeof *nodes, wide ? compare_x : compare_y);
  size_t middle = (begin + end) / 2;
  nodes[middle].box = box;
  nodes[middle].obstacles = (uint32_t)(end - begin);
  polygon->corners[nodes[middle].corner].node = (uint32_t)middle;
  build_tree(polygon, begin, middle);
  build_tree(polygon, middle + 1, end);
}

static void drop_obstacle(Polygon *polygon, Corner *corner) {
  if (!corner->obstacle) return;
  corner->obstacle = false;
  for (size_t begin = 0, end = polygon->tree.count; begin < end;) {
    size_t middle = (begin + end) / 2;
    polygon->tree.items[middle].obstacles--;
    if (corner->node >= middle) begin = middle + 1;
    if (corner->node <= middle) end = middle;
  }
}

static bool box_is_right_of(const Box *box, Point from, Point to) {
  Point leftmost = {to.y > from.y ? box->low.x : box->high.x, to.x > from.x ? box->high.y : box->low.y};
  return turn(from, to, leftmost) < 0;
}

static bool ear_touches(const Ear *ear, const Box *box) {
  return box->low.x <= ear->box.high.x && box->high.x >= ear->box.low.x && box->low.y <= ear->box.high.y &&
         box->high.y >= ear->box.low.y && !box_is_right_of(box, ear->a, ear->b) &&
         !box_is_right_of(box, ear->b, ear->c) && !box_is_right_of(box, ear->c, ear->a);
}

// An outline passes twice through the ends of a bridge to a hole, and those twins are not in the way.
static bool is_ear_corner(const Ear *ear, Point point) {
  return same_point(point, ear->a) || same_point(point, ear->b) || same_point(point, ear->c);
}

static bool is_blocked(const Polygon *polygon, const Ear *ear, size_t begin, size_t end) {
  if (begin == end) return false;
  size_t middle = (begin + end) / 2;
  const Node *node = &polygon->tree.items[middle];
  if (!node->obstacles || !ear_touches(ear, &node->box)) return false;
  if (is_ear_corner(ear, node->at)) {
    if (same_point(node->box.low, node->box.high)) return false;
  } else if (polygon->corners[node->corner].obstacle && ear_touches(ear, &(Box){node->at, node->at})) {
    return true;
  }
  return is_blocked(polygon, ear, begin, middle) || is_blocked(polygon, ear, middle + 1, end);
}

static double turn_at(const Polygon *polygon, const Corner *corner) {
  return turn(polygon->corners[corner->previous].at, corner->at, polygon->corners[corner->next].at);
}

// A repeated point, or the tip of a spike that has no width.
static bool is_redundant(const Polygon *polygon, const Corner *corner) {
  Point a = polygon->corners[corner->previous].at, b = corner->at, c = polygon->corners[corner->next].at;
  return turn(a, b, c) == 0 && (a.x - b.x) * (c.x - b.x) + (a.y - b.y) * (c.y - b.y) >= 0;
}

static bool is_ear(const Polygon *polygon, const Corner *corner) {
  if (turn_at(polygon, corner) <= 0) return false;
  Point a = polygon->corners[corner->previous].at, b = corner->at, c = polygon->corners[corner->next].at;
  Ear ear = {a, b, c, box_with(box_with((Box){a, a}, b), c)};
  return !is_blocked(polygon, &ear, 0, polygon->tree.count);
}

static void clip(Polygon *polygon, uint32_t index) {
  Corner *corner = &polygon->corners[index];
  *polygon->output++ = corner->previous;
  *polygon->output++ = index;
  *polygon->output++ = corner->next;
  polygon->corners[corner->previous].next = corner->next;
  polygon->corners[corner->next].previous = corner->previous;
  polygon->survivor = corner->next;
  polygon->remaining--;
  corner->clipped = true;
  drop_obstacle(polygon, corner);
  ARRAY_PUSH(polygon->queue, corner->previous);
  ARRAY_PUSH(polygon->queue, corner->next);
}

// Redundant corners go at once: they look convex or concave by chance, which would mislead the ear test.
static void clip_and_tidy(Polygon *polygon, uint32_t index) {
  size_t first = polygon->queue.count;
  clip(polygon, index);
  for (size_t i = first; i < polygon->queue.count && polygon->remaining > 2; i++) {
    Corner *neighbour = &polygon->corners[polygon->queue.items[i]];
    if (neighbour->clipped) continue;
    if (is_redundant(polygon, neighbour))
      clip(polygon, polygon->queue.items[i]);
    else if (turn_at(polygon, neighbour) > 0)
      drop_obstacle(polygon, neighbour);
  }
}

// Mirrors a clockwise polygon, so that convex always means a left turn.
static void link_corners(Polygon *polygon, const float *points, uint32_t count) {
  double area = 0;
  for (size_t i = 2; i < count; i++)
    area += turn(point_at(points, 0), point_at(points, i - 1), point_at(points, i));
  for (uint32_t i = 0; i < count; i++) {
    Point at = point_at(points, i);
    if (area < 0) at.x = -at.x;
    polygon->corners[i] = (Corner){.at = at, .previous = (i + count - 1) % count, .next = (i + 1) % count};
  }
  for (uint32_t i = 0; i < count && polygon->remaining > 2; i++)
    if (!polygon->corners[i].clipped && is_redundant(polygon, &polygon->corners[i]))
      clip_and_tidy(polygon, i);
}

static void find_obstacles(Polygon *polygon, uint32_t count) {
  for (uint32_t i = 0; i < count; i++) {
    Corner *corner = &polygon->corners[i];
    corner->obstacle = !corner->clipped && turn_at(polygon, corner) <= 0;
    if (corner->obstacle) ARRAY_PUSH(polygon->tree, (Node){.at = corner->at, .corner = i});
  }
  build_tree(polygon, 0, polygon->tree.count);
}

static void clip_ears(Polygon *polygon) {
  polygon->queue.count = 0;
  for (uint32_t i = 0, index = polygon->survivor; i < polygon->remaining; i++) {
    ARRAY_PUSH(polygon->queue, index);
    index = polygon->corners[index].next;
  }
  uint32_t spared = UINT32_MAX; // passing over a neighbour avoids long fans of slivers; it is queued again
  for (size_t i = 0; i < polygon->queue.count && polygon->remaining > 2; i++) {
    uint32_t index = polygon->queue.items[i];
    const Corner *corner = &polygon->corners[index];
    bool passed_over = index == spared;
    spared = UINT32_MAX;
    if (passed_over || corner->clipped || !is_ear(polygon, corner)) continue;
    spared = corner->next;
    clip_and_tidy(polygon, index);
  }
}

void triangulate(const float *points, size_t count, uint32_t *indices) {
  if (count == 3 || is_strictly_convex(points, count)) {
    for (uint32_t i = 2; i < count; i++) {
      *indices++ = 0;
      *indices++ = i - 1;
      *indices++ = i;
    }
    return;
  }
  Polygon polygon = {.corners = memory_new(count, sizeof(Corner)), .remaining = count, .output = indices};
  link_corners(&polygon, points, (uint32_t)count);
  find_obstacles(&polygon, (uint32_t)count);
  // One round finishes a simple polygon. One that touches itself may need more, and one that crosses itself
  // may run out of ears.
  for (int round = 0; round < 8 && polygon.remaining > 2; round++) clip_ears(&polygon);
  while (polygon.remaining > 2) clip(&polygon, polygon.survivor);
  free(polygon.corners);
  ARRAY_FREE(polygon.tree);
  ARRAY_FREE(polygon.queue);
}
