#include "import/flatten.h"

#include "base/map.h"
#include "base/matrix.h"
#include "base/triangulate.h"
#include "formats/model/obj_mesh.h"
#include "import/channel.h"

#include <math.h>

// A mesh as one node places it.
typedef struct {
  const struct aiMesh *mesh;
  Matrix matrix;
  uint32_t material, first_position, first_uv, first_normal; // the last two may be OBJ_NONE
} Placement;

typedef struct {
  const struct aiScene *scene;
  const ModelFormat *format;
  ModelData *model;
  ModelPrimitive primitive;
  ARRAY(TexturePlacing) placings; // one for each material
  Error *error;
  ARRAY(Placement) placements;
  size_t counts[MODEL_POINTS + 1], vertex_total;
  Map material_slots;
  bool has_colors;
  ObjMesh joined;
  ARRAY(ObjCorner) corners;
} Flattener;

static ModelPrimitive primitive_of(const struct aiFace *face) {
  return face->mNumIndices >= 3 ? MODEL_TRIANGLES : face->mNumIndices == 2 ? MODEL_LINES : MODEL_POINTS;
}

// A mesh with no faces is a cloud of points.
static size_t count_in(const struct aiMesh *mesh, ModelPrimitive primitive) {
  size_t count = !mesh->mNumFaces && primitive == MODEL_POINTS ? mesh->mNumVertices : 0;
  for (const struct aiFace *face = mesh->mFaces; face && face < mesh->mFaces + mesh->mNumFaces; face++)
    if (face->mNumIndices && primitive_of(face) == primitive)
      count += primitive == MODEL_TRIANGLES ? face->mNumIndices - 2 : 1;
  return count;
}

static bool place_mesh(Flattener *self, const struct aiMesh *mesh, const Matrix *matrix) {
  if (!mesh->mVertices) return true;
  ARRAY_PUSH(self->placements, (Placement){.mesh = mesh, .matrix = *matrix});
  self->has_colors |= mesh->mColors[0] != NULL;
  for (ModelPrimitive primitive = 0; primitive <= MODEL_POINTS; primitive++) {
    self->counts[primitive] += count_in(mesh, primitive);
    if (self->counts[primitive] > MODEL_MAX_TRIANGLES)
      return error_set(self->error, "too many %s: the limit is %d",
                       (const char *[]){"triangles", "lines", "points"}[primitive], MODEL_MAX_TRIANGLES);
  }
  self->vertex_total += mesh->mNumVertices;
  return self->vertex_total <= 3 * (size_t)MODEL_MAX_TRIANGLES ||
         error_set(self->error, "too many vertices: the limit is %d", 3 * MODEL_MAX_TRIANGLES);
}

static bool place_nodes(Flattener *self) {
  typedef struct {
    const struct aiNode *node;
    Matrix parent;
  } Visit;
  ARRAY(Visit) pending = {0};
  if (self->scene->mRootNode) ARRAY_PUSH(pending, (Visit){self->scene->mRootNode, MATRIX_IDENTITY});
  bool ok = true;
  while (ok && pending.count) {
    Visit visit = pending.items[--pending.count];
    Matrix matrix;
    memcpy(&matrix, &visit.node->mTransformation, sizeof matrix);
    matrix_transpose(&matrix, &matrix);
    matrix_multiply(&matrix, &visit.parent, &matrix);
    for (unsigned i = 0; ok && i < visit.node->mNumMeshes; i++)
      if (visit.node->mMeshes[i] < self->scene->mNumMeshes)
        ok = place_mesh(self, self->scene->mMeshes[visit.node->mMeshes[i]], &matrix);
    for (unsigned i = visit.node->mNumChildren; i-- > 0;)
      ARRAY_PUSH(pending, (Visit){visit.node->mChildren[i], matrix});
  }
  ARRAY_FREE(pending);
  return ok;
}

static uint32_t material_slot(Flattener *self, unsigned index) {
  int *slot = map_slot(&self->material_slots, (uint64_t)index + 1);
  if (*slot < 0) {
    *slot = (int)self->placings.count;
    ARRAY_PUSH(self->placings, material_add(self->model, self->scene, index, self->format));
  }
  return (uint32_t)*slot;
}

static ObjVector times(const float *columns, size_t stride, struct aiVector3D v) {
  const float *a = columns, *b = a + stride, *c = b + stride;
  return (ObjVector){a[0] * v.x + b[0] * v.y + c[0] * v.z, a[1] * v.x + b[1] * v.y + c[1] * v.z,
                     a[2] * v.x + b[2] * v.y + c[2] * v.z};
}

static float finite_or(float number, float otherwise) { return isfinite(number) ? number : otherwise; }

static void add_colors(Flattener *self, const struct aiMesh *mesh) {
  for (unsigned i = 0; i < mesh->mNumVertices; i++) {
    struct aiColor4D c = mesh->mColors[0] ? mesh->mColors[0][i] : (struct aiColor4D){1, 1, 1, 1};
    ARRAY_PUSH(self->joined.colors,
               (ObjColor){{finite_or(c.r, 1), finite_or(c.g, 1), finite_or(c.b, 1), finite_or(c.a, 1)}});
  }
}

// Some exporters write an alpha of 0 throughout where they mean none.
static void reveal_if_invisible(ObjMesh *joined) {
  ARRAY_EACH (color, joined->colors)
    if (color->rgba[3] > 0) return;
  ARRAY_EACH (color, joined->colors) color->rgba[3] = 1;
}

static void add_vertices(Flattener *self, Placement *placement) {
  const struct aiMesh *mesh = placement->mesh;
  ObjMesh *joined = &self->joined;
  placement->material = material_slot(self, mesh->mMaterialIndex);
  const TexturePlacing *material = &self->placings.items[placement->material];
  const struct aiVector3D *uvs = mesh->mTextureCoords[material->uv_set];
  const struct aiVector3D *normals = self->format->keeps_normals ? mesh->mNormals : NULL;
  placement->first_position = (uint32_t)joined->positions.count;
  placement->first_uv = uvs ? (uint32_t)joined->uvs.count : OBJ_NONE;
  placement->first_normal = normals ? (uint32_t)joined->normals.count : OBJ_NONE;
  const float *m = placement->matrix.m, *u = material->uv_transform[0], *v = material->uv_transform[1];
  float for_normals[9];
  matrix_for_normals(for_normals, &placement->matrix);
  for (unsigned i = 0; i < mesh->mNumVertices; i++) {
    ObjVector turned = times(m, 4, mesh->mVertices[i]);
    ARRAY_PUSH(joined->positions, (ObjVector){turned.x + m[12], turned.y + m[13], turned.z + m[14]});
    if (normals) ARRAY_PUSH(joined->normals, times(for_normals, 3, normals[i]));
    if (uvs)
      ARRAY_PUSH(joined->uvs, (ObjUv){finite_or(u[0] * uvs[i].x + u[1] * uvs[i].y + u[2], 0),
                                      finite_or(v[0] * uvs[i].x + v[1] * uvs[i].y + v[2], 0)});
  }
  if (self->has_colors) add_colors(self, mesh);
}

static bool mirrors(const Matrix *matrix) {
  const float *m = matrix->m;
  return (double)m[0] * ((double)m[5] * m[10] - (double)m[6] * m[9]) -
             (double)m[4] * ((double)m[1] * m[10] - (double)m[2] * m[9]) +
             (double)m[8] * ((double)m[1] * m[6] - (double)m[2] * m[5]) <
         0;
}

static ObjCorner corner_at(const Placement *placement, unsigned index) {
  return (ObjCorner){placement->first_position + index,
                     placement->first_uv == OBJ_NONE ? OBJ_NONE : placement->first_uv + index,
                     placement->first_normal == OBJ_NONE ? OBJ_NONE : placement->first_normal + index};
}

static bool is_somewhere(const Flattener *self, ObjCorner corner) {
  ObjVector point = self->joined.positions.items[corner.position];
  return isfinite(point.x) && isfinite(point.y) && isfinite(point.z);
}

static bool add_face(Flattener *self, const Placement *placement, const struct aiFace *face, bool reversed) {
  size_t count = face->mNumIndices;
  if (count > TRIANGULATE_MAX_POINTS)
    return error_set(self->error, "a face has too many corners: the limit is %d", TRIANGULATE_MAX_POINTS);
  ARRAY_RESERVE(self->corners, count);
  for (size_t i = 0; i < count; i++) {
    unsigned index = face->mIndices[reversed ? count - 1 - i : i];
    if (index >= placement->mesh->mNumVertices)
      return error_set(self->error, "a face uses vertex %u, but its mesh has %u, counted from 0", index,
                       placement->mesh->mNumVertices);
    self->corners.items[i] = corner_at(placement, index);
    if (!is_somewhere(self, self->corners.items[i]))
      return error_set(self->error, "a vertex has a coordinate that is not a finite number");
  }
  if (count < 3)
    obj_mesh_add_loose(&self->joined, self->corners.items, count, placement->material);
  else
    obj_mesh_add_face(&self->joined, self->corners.items, count,
                      self->format->is_faceted ? OBJ_FLAT : OBJ_SMOOTH_BY_ANGLE, placement->material);
  return true;
}

static bool add_faces(Flattener *self, const Placement *placement) {
  const struct aiMesh *mesh = placement->mesh;
  bool reversed = mirrors(&placement->matrix);
  for (const struct aiFace *face = mesh->mFaces; face && face < mesh->mFaces + mesh->mNumFaces; face++)
    if (face->mNumIndices && primitive_of(face) == self->primitive &&
        !add_face(self, placement, face, reversed))
      return false;
  for (unsigned i = 0; !mesh->mNumFaces && i < mesh->mNumVertices; i++) {
    ObjCorner corner = corner_at(placement, i);
    // A depth camera writes NaN where it saw nothing.
    if (is_somewhere(self, corner)) obj_mesh_add_loose(&self->joined, &corner, 1, placement->material);
  }
  return true;
}

// A model draws one kind of thing: triangles if it has any, or else lines, or else points.
static void choose_primitive(Flattener *self) {
  ModelPrimitive primitive = MODEL_TRIANGLES;
  while (primitive < MODEL_POINTS && !self->counts[primitive]) primitive++;
  self->primitive = primitive;
  if (primitive == MODEL_TRIANGLES && self->counts[MODEL_LINES] + self->counts[MODEL_POINTS])
    channel_say(IMPORT_WARNING, "its lines and points are ignored: only its faces are drawn");
  size_t kept = 0;
  ARRAY_EACH (placement, self->placements)
    if (count_in(placement->mesh, primitive)) self->placements.items[kept++] = *placement;
  self->placements.count = kept;
}

static bool join(Flattener *self) {
  choose_primitive(self);
  ARRAY_EACH (placement, self->placements) add_vertices(self, placement);
  if (self->placings.count > MODEL_MAX_MATERIALS)
    return error_set(self->error, "too many materials: the limit is %d", MODEL_MAX_MATERIALS);
  reveal_if_invisible(&self->joined);
  ARRAY_EACH (placement, self->placements)
    if (!add_faces(self, placement)) return false;
  if (!self->joined.vertices.count) return error_set(self->error, "the model has nothing to draw");
  obj_mesh_finish(&self->joined, self->model);
  ARRAY_EACH (part, self->model->parts) part->primitive = self->primitive;
  return true;
}

bool flatten_scene(ModelData *model, const struct aiScene *scene, const ModelFormat *format, Error *error) {
  Flattener self = {.scene = scene, .format = format, .model = model, .error = error};
  bool ok = place_nodes(&self) && join(&self);
  obj_mesh_free(&self.joined);
  map_free(&self.material_slots);
  ARRAY_FREE(self.placements);
  ARRAY_FREE(self.corners);
  ARRAY_FREE(self.placings);
  return ok;
}
