#include "draw/solids.h"

#include "base/root.h"
#include "render/mesh.h"
#include "render/shader.h"
#include "scene/shading.h"

#include <math.h>

// A small solid needs fewer sides than the least, unless a shader may move its vertices.
enum { SPECK_SLICES = 12 };
enum { MIN_SLICES = 48, MAX_SLICES = 384, MIN_RINGS = 24, MAX_RINGS = 192, CACHE_SIZE = 32 };

// It has no padding, so that its bytes can be compared.
typedef struct {
  Solid solid;
  float sizes[2];
  int slices, rings; // round the y axis or across a face, and along the outline that is turned
} Design;

typedef struct {
  ARRAY(float) positions, normals, uvs;
  ARRAY(uint32_t) indices;
  int slices, rings;
} Surface;

typedef struct {
  Design design;
  Mesh *mesh;
} CachedSolid;

static CachedSolid cache[CACHE_SIZE]; // the most recently used first

static uint32_t add_vertex(Surface *surface, const float position[3], const float normal[3], float u,
                           float v) {
  for (int i = 0; i < 3; i++) {
    ARRAY_PUSH(surface->positions, position[i]);
    ARRAY_PUSH(surface->normals, normal[i]);
  }
  ARRAY_PUSH(surface->uvs, u);
  ARRAY_PUSH(surface->uvs, v);
  return (uint32_t)(surface->uvs.count / 2 - 1);
}

// Joins two vertices in a row with the two above them.
static void add_quad(Surface *surface, uint32_t low, uint32_t high) {
  uint32_t corners[] = {low, low + 1, high + 1, low, high + 1, high};
  for (int i = 0; i < 6; i++) ARRAY_PUSH(surface->indices, corners[i]);
}

// Each face's normal, right and up.
static const float FACES[6][3][3] = {
    {{0, 1, 0}, {1, 0, 0}, {0, 0, -1}}, {{0, -1, 0}, {1, 0, 0}, {0, 0, 1}},
    {{0, 0, 1}, {1, 0, 0}, {0, 1, 0}},  {{0, 0, -1}, {-1, 0, 0}, {0, 1, 0}},
    {{1, 0, 0}, {0, 0, -1}, {0, 1, 0}}, {{-1, 0, 0}, {0, 0, 1}, {0, 1, 0}},
};

static void add_face(Surface *surface, const float face[3][3], const float size[3]) {
  int cells = surface->slices;
  for (int row = 0; row <= cells; row++) {
    for (int column = 0; column <= cells; column++) {
      float u = (float)column / (float)cells, v = (float)row / (float)cells, position[3];
      for (int i = 0; i < 3; i++)
        position[i] = size[i] * (face[0][i] / 2 + face[1][i] * (u - 0.5F) + face[2][i] * (v - 0.5F));
      uint32_t index = add_vertex(surface, position, face[0], u, v);
      if (row > 0 && column > 0) add_quad(surface, index - (uint32_t)cells - 2, index - 1);
    }
  }
}

// A point of an outline that is turned about the y axis.
typedef struct {
  float radius, y, normal_radius, normal_y, v;
} Ring;

static void add_lathe(Surface *surface, const Ring *rings, int count) {
  for (const Ring *ring = rings; ring < rings + count; ring++) {
    for (int slice = 0; slice <= surface->slices; slice++) {
      float angle = 2 * (float)M_PI * (float)(slice < surface->slices ? slice : 0) / (float)surface->slices,
            x = -sinf(angle), z = -cosf(angle);
      uint32_t index = add_vertex(surface, (float[]){ring->radius * x, ring->y, ring->radius * z},
                                  (float[]){ring->normal_radius * x, ring->normal_y, ring->normal_radius * z},
                                  (float)slice / surface->slices, ring->v);
      if (ring > rings && slice > 0) add_quad(surface, index - surface->slices - 2, index - 1);
    }
  }
}

// A sphere is half a circle turned about its own diameter, and a torus a whole one turned at a distance.
static void add_turned_circle(Surface *surface, float distance, float radius, float sweep) {
  Ring rings[SOLID_MAX_DETAIL / 2 + 1];
  for (int i = 0; i <= surface->rings; i++) {
    float v = (float)i / surface->rings, out = cosf(sweep * (v - 0.5F)), up = sinf(sweep * (v - 0.5F));
    rings[i] = (Ring){distance + radius * out, radius * up, out, up, v};
  }
  add_lathe(surface, rings, surface->rings + 1);
}

static void add_tube(Surface *surface, float radius, float top_radius, float height) {
  float slant = hypotf(height, radius - top_radius), out = height / slant, up = (radius - top_radius) / slant;
  float top = height / 2;
  add_lathe(surface, (Ring[]){{0, -top, 0, -1, 1}, {radius, -top, 0, -1, 0}}, 2);
  add_lathe(surface, (Ring[]){{radius, -top, out, up, 0}, {top_radius, top, out, up, 1}}, 2);
  if (top_radius != 0) add_lathe(surface, (Ring[]){{top_radius, top, 0, 1, 1}, {0, top, 0, 1, 0}}, 2);
}

static void add_solid(Surface *surface, Solid solid, float a, float b) {
  switch (solid) {
  case SOLID_CUBE:
    for (int i = 0; i < 6; i++) add_face(surface, FACES[i], (float[]){a, a, a});
    break;
  case SOLID_PLANE: add_face(surface, FACES[0], (float[]){a, 0, b}); break;
  case SOLID_SPHERE: add_turned_circle(surface, 0, a, (float)M_PI); break;
  case SOLID_TORUS: add_turned_circle(surface, a, b, 2 * (float)M_PI); break;
  case SOLID_CYLINDER: add_tube(surface, a, a, b); break;
  case SOLID_CONE: add_tube(surface, a, 0, b); break;
  }
}

static Mesh *build(Design design, Error *error) {
  Surface surface = {.slices = design.slices, .rings = design.rings};
  add_solid(&surface, design.solid, design.sizes[0], design.sizes[1]);
  Mesh *mesh = mesh_new(PRIMITIVE_TRIANGLES, (int)surface.uvs.count / 2);
  bool built = mesh_add_attribute(mesh, "a_position", 3, surface.positions.items, error) &&
               mesh_add_attribute(mesh, "a_normal", 3, surface.normals.items, error) &&
               mesh_add_attribute(mesh, "a_uv", 2, surface.uvs.items, error) &&
               mesh_set_indices(mesh, surface.indices.items, (int)surface.indices.count, error);
  mesh_set_content_hash(mesh, design.solid);
  ARRAY_FREE(surface.positions);
  ARRAY_FREE(surface.normals);
  ARRAY_FREE(surface.uvs);
  ARRAY_FREE(surface.indices);
  if (built) return mesh;
  object_drop(mesh);
  return NULL;
}

static Mesh *find_or_build(Design design, Error *error) {
  size_t at = 0;
  while (at < CACHE_SIZE &&
         !(cache[at].mesh && memcmp((void *)&cache[at].design, (void *)&design, sizeof design) == 0))
    at++;
  CachedSolid found = at < CACHE_SIZE ? cache[at] : (CachedSolid){design, build(design, error)};
  if (!found.mesh) return NULL;
  if (at == CACHE_SIZE) object_drop(cache[--at].mesh);
  memmove(cache + 1, cache, at * sizeof *cache);
  cache[0] = found;
  return found.mesh;
}

// Whether the depth test is sure to hide the far side behind the near one. The solid lies within `reach` of
// its middle, and the near plane must not cut it open.
static bool covers_own_far_side(const Matrix *model, float reach) {
  const Pass *pass = &state.setup.pass;
  const Pipeline *pipeline = &pass->pipeline;
  if ((pipeline->depth_test != DEPTH_LESS && pipeline->depth_test != DEPTH_LEQUAL) ||
      !pipeline->depth_write || pipeline->stencil.test != DEPTH_OFF || pipeline->depth_offset[0] != 0 ||
      pass->shader || pass->gradient || pass->clip || state.setup.texture || state.setup.scenery ||
      pass->projection.m[2] != 0 || pass->projection.m[6] != 0)
    return false;
  const float *m = state.setup.view_projection.m;
  float distance[4];
  for (size_t i = 0; i < 4; i++) {
    const float *column = model->m + 4 * i;
    distance[i] = (m[2] + m[3]) * column[0] + (m[6] + m[7]) * column[1] + (m[10] + m[11]) * column[2] +
                  (m[14] + m[15]) * column[3];
  }
  return distance[3] > reach * (fabsf(distance[0]) + fabsf(distance[1]) + fabsf(distance[2]));
}

// Leaving out an opaque solid's far side saves drawing it. A flat projection starts with no depth test, and
// there the far side would paint over the near one.
static Cull hidden_side(const Design *design, const Matrix *model) {
  const Pass *pass = &state.setup.pass;
  if (design->solid == SOLID_PLANE || pass->blend_mode != BLEND_ALPHA || !(state.color[3] >= 1) ||
      state.setup.outline)
    return CULL_OFF;
  bool is_hidden =
      pass->pipeline.depth_test == DEPTH_OFF
          ? !pass_has_perspective(pass)
          : design->sizes[1] > 0 && covers_own_far_side(model, design->sizes[0] + design->sizes[1]);
  return is_hidden ? state_far_side(model) : CULL_OFF;
}

// Keeps a circle within about a fifth of a pixel of the true one.
static int sides_for(float pixel_radius, int least, int most) {
  int sides = least;
  while (sides < most && (float)(sides * sides) < 25 * pixel_radius) sides *= 2;
  return sides;
}

// Wire keeps to the coarsest, since its lines are the point.
static Design design_for(Solid solid, float a, float b, int detail) {
  if (solid == SOLID_CUBE || solid == SOLID_PLANE) return (Design){solid, {a, b}, detail ? detail : 1, 0};
  if (detail)
    return (Design){
        solid, {a, b}, detail < 3 ? 3 : detail, detail < 6 ? 2 + (solid == SOLID_TORUS) : detail / 2};
  Design design = {solid, {a, b}, MIN_SLICES, MIN_RINGS};
  if (state.setup.outline) return design;
  bool may_move = state.setup.pass.shader && state.setup.pass.shader->compiled.own_vertex;
  float pixels = state_pixels_per_unit(0, 0), tube = solid == SOLID_TORUS ? fabsf(b) * pixels : 0;
  design.slices = sides_for(fabsf(a) * pixels + tube, may_move ? MIN_SLICES : SPECK_SLICES, MAX_SLICES);
  if (solid == SOLID_SPHERE) design.rings = design.slices / 2;
  if (solid == SOLID_TORUS) design.rings = sides_for(tube, may_move ? MIN_RINGS : SPECK_SLICES, MAX_RINGS);
  return design;
}

bool draw_solid(Solid solid, float a, float b, int detail, Error *error) {
  Matrix model = state.model;
  Design design = design_for(solid, a, b, detail);
  object_record(state.setup.pass.canvas, (float[]){a, b, (float)detail}, 3 * sizeof(float));
  // One mesh serves every size, unless the shader or a gradient can tell a scaled matrix from scaled
  // vertices.
  const Shader *shader = state.setup.pass.shader;
  if ((!shader || !shader->draws_alone) && !state.setup.pass.gradient) {
    bool is_tube = solid == SOLID_CYLINDER || solid == SOLID_CONE;
    matrix_scale(&model, a, is_tube ? b : a, solid == SOLID_PLANE ? b : a);
    design.sizes[0] = 1;
    design.sizes[1] = solid == SOLID_TORUS ? b / a : 1;
  }
  Mesh *mesh = find_or_build(design, error);
  if (!mesh) return false;
  mesh->is_convex = solid != SOLID_TORUS;
  MeshDraw draw = mesh_default_draw(mesh);
  draw.model = &model;
  draw.hidden_side = hidden_side(&design, &model);
  scene_draw(mesh, &draw);
  return true;
}

static void release(void) {
  for (size_t i = 0; i < CACHE_SIZE; i++) object_drop(cache[i].mesh);
}
ROOT_STATE(cache, LIFETIME_CONTEXT, release)
