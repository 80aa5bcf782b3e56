#include "scene/shadows.h"

#include "base/root.h"
#include "render/batch.h"
#include "render/shader.h"

// The blur's radius is a share of the casters' mean radius, within limits that are shares of a tile.
static const float SOFTNESS = 0.035F, LEAST_BLUR = 1.0F / 400, MOST_BLUR = 1.0F / 60;
static const float WIDEST_CONE = 1.15F;

// It holds a reference to each object that it names.
typedef struct {
  Mesh *mesh;
  MeshDraw draw;
  Matrix model;
  float color[4];
  Material material;
  PoseTexels pose;
  Shader *shader; // only one that may change its outline
  UniformSet values;
  Box3 bounds; // in the world
  bool is_convex;
} Caster;

typedef struct {
  Matrix view, projection;
  int first_tile;
  bool shines_all_round;
  float blur;       // in the world, or at a distance of 1 from a position
  float blur_share; // of a tile
} ShadowView;

static struct {
  ARRAY(Caster) casters;
  const Texture *canvas; // that they were meant for
  Lights lights;
  ShadowView views[MAX_LIGHTS];
  int grid;
  Texture *atlas, *depth;
  uint64_t serial, atlases_drawn;
} shadows;

void shadows_forget(void) {
  ARRAY_EACH (caster, shadows.casters) {
    object_drop(caster->mesh);
    object_drop(caster->draw.texture);
    material_drop(&caster->material);
    free((void *)caster->pose.texels);
    object_drop(caster->pose.shifts);
    object_drop(caster->shader);
    uniforms_free(&caster->values);
  }
  shadows.casters.count = 0;
}

static bool push_for(Purpose purpose, Error *error) {
  if (!state_push(error)) return false;
  state_edit()->pass.purpose = purpose;
  return true;
}

bool shadows_begin_gathering(Error *error) {
  batch_flush();
  shadows_forget();
  shadows.canvas = state.setup.pass.canvas;
  shadows.lights.count = 0;
  return push_for(PURPOSE_GATHERING, error);
}

static int find_light(const PunctualLight *light) {
  for (uint32_t i = 0; i < shadows.lights.count; i++)
    if (memcmp((void *)&shadows.lights.each[i], (void *)light, sizeof *light) == 0) return (int)i;
  return -1;
}

// What is see-through, or adds light, lets the light pass.
static bool casts(const Mesh *mesh, const MeshDraw *draw) {
  const Pass *pass = &state.setup.pass;
  return pass->canvas == shadows.canvas && !pass->injection && !state.setup.outline && mesh->has_positions &&
         primitive_corners(mesh->primitive) == 3 && draw->color[3] >= 0.5F && pass->blend_mode != BLEND_ADD;
}

void shadows_add_caster(Mesh *mesh, const MeshDraw *draw, const MeshExtras *extras) {
  if (!casts(mesh, draw)) return;
  Lighting lighting = lighting_now(extras->lights);
  for (uint32_t i = 0; i < lighting.lights.count && shadows.lights.count < MAX_LIGHTS; i++)
    if (find_light(&lighting.lights.each[i]) < 0)
      shadows.lights.each[shadows.lights.count++] = lighting.lights.each[i];
  Box3 own = extras->bounds ? *extras->bounds : mesh_box(mesh);
  Float4 size = own.most - own.least;
  Caster caster = {object_retain(mesh), *draw, *draw->model, .bounds = box_transformed(own, draw->model)};
  caster.is_convex = size[0] * size[1] * size[2] == 0 || mesh->is_convex;
  memcpy(caster.color, draw->color, sizeof caster.color);
  if (extras->material) caster.material = *extras->material;
  material_retain(&caster.material);
  object_retain(draw->texture);
  if (extras->pose) {
    caster.pose = *extras->pose;
    caster.pose.texels = memory_copy(extras->pose->texels, extras->pose->count * sizeof(Float4));
    object_retain(caster.pose.shifts);
  }
  Shader *shader = state.setup.pass.shader;
  if (shader && !shader->has_storage && shader->compiled.may_leave_gaps) {
    caster.shader = object_retain(shader);
    uniforms_assign(&caster.values, &shader->values);
  }
  ARRAY_PUSH(shadows.casters, caster);
}

static bool may_be_anywhere(const Caster *caster) {
  return caster->shader && caster->shader->compiled.own_vertex;
}

// The casters as a light sees them.
typedef struct {
  Box3 all, shadowed;     // the second is the part in which shadows can lie
  float radius, distance; // the means of those in that part
} Extent;

// Something convex casts no shadow on itself, so the largest such thing, which is usually a floor, need not
// be covered.
static const Caster *find_floor(void) {
  const Caster *floor = NULL;
  ARRAY_EACH (caster, shadows.casters) {
    if (may_be_anywhere(caster) && caster->draw.instances > 1) return NULL;
    if (caster->is_convex && !may_be_anywhere(caster) &&
        (!floor || box_radius(caster->bounds) > box_radius(floor->bounds)))
      floor = caster;
  }
  return shadows.casters.count > 1 ? floor : NULL;
}

static Extent measure(const Matrix *view) {
  const Caster *floor = find_floor();
  float count = (float)(shadows.casters.count - (floor != NULL));
  Extent extent = {BOX_EMPTY, BOX_EMPTY, 0, 0};
  ARRAY_EACH (caster, shadows.casters) {
    Box3 box = box_transformed(caster->bounds, view);
    if (may_be_anywhere(caster)) box = box_grown(box, box_radius(box) / 2);
    extent.all = box_union(extent.all, box);
    if (caster == floor) continue;
    extent.shadowed = box_union(extent.shadowed, box);
    extent.radius += box_radius(caster->bounds) / count;
    extent.distance += fmaxf(float4_length(box_centre(box)), box_radius(box)) / count;
  }
  return extent;
}

static Matrix view_from(const PunctualLight *light, bool is_turned) {
  double eye[3], target[3], up[3] = {0};
  for (int i = 0; i < 3; i++) {
    eye[i] = light->has_position ? light->position[i] : 0;
    target[i] = eye[i] + (is_turned ? light->direction[i] : i == 2 ? -1.0 : 0.0);
  }
  up[is_turned && fabsf(light->direction[1]) > 0.99F ? 0 : 1] = 1;
  Matrix view = MATRIX_IDENTITY;
  matrix_look_at(&view, eye, target, up, &(Error){0});
  return view;
}

static ShadowView aim(const PunctualLight *light, int first_tile) {
  bool is_all_round = light->has_position && !(light->cone[1] > 0 && light->cone[1] < WIDEST_CONE);
  ShadowView aimed = {view_from(light, !is_all_round), MATRIX_IDENTITY, first_tile,
                      .shines_all_round = is_all_round};
  Extent extent = measure(&aimed.view);
  Float4 middle = box_centre(extent.shadowed), size = extent.shadowed.most - extent.shadowed.least;
  float half = !light->has_position ? fmaxf(size[0], size[1]) / 2 : is_all_round ? 1 : tanf(light->cone[1]);
  float wanted = SOFTNESS * extent.radius / (light->has_position ? extent.distance : 1);
  aimed.blur_share = fminf(fmaxf(wanted / (2 * half), LEAST_BLUR), MOST_BLUR);
  half *= 1 + 8 * aimed.blur_share;
  aimed.blur = 2 * half * aimed.blur_share;
  double radius = box_radius(extent.all), far = float4_length(box_centre(extent.all)) + 1.1 * radius;
  if (light->has_position)
    matrix_perspective(&aimed.projection, 2 * atanf(half), 1, fmin(far, extent.distance) / 200, far,
                       &(Error){0});
  else
    matrix_ortho(&aimed.projection,
                 (double[]){middle[0] - half, middle[0] + half, middle[1] - half, middle[1] + half,
                            -extent.all.most[2] - radius, radius - extent.all.least[2]},
                 &(Error){0});
  return aimed;
}

// As luster_unshadowed in shaders/include/luster/material.glsl turns a place for each of the six tiles.
static Matrix face_view(const Matrix *view, int face) {
  Matrix turn = {{[15] = 1}};
  for (int row = 0; row < 3; row++)
    turn.m[4 * ((face / 2 + 1 + row) % 3) + row] = row == 2 && face % 2 ? -1 : 1;
  matrix_multiply(&turn, &turn, view);
  return turn;
}

static void cast(Caster *caster) {
  Shader *shader = caster->shader;
  MeshDraw draw = caster->draw;
  draw.model = &caster->model;
  draw.color = caster->color;
  if (state.setup.pass.shader != shader) {
    Pass *pass = &state_edit()->pass;
    OBJECT_ASSIGN(pass->shader, shader);
  }
  UniformSet own = shader ? shader->values : (UniformSet){0};
  if (shader) shader->values = caster->values, shader_values_changed(shader);
  scene_draw_with(caster->mesh, &draw,
                  &(MeshExtras){&caster->material, caster->pose.texels ? &caster->pose : NULL, NULL, NULL});
  if (shader) shader->values = own, shader_values_changed(shader);
}

static void draw_tile(const ShadowView *aimed, int face) {
  int side = shadows.atlas->spec.width / shadows.grid, tile = aimed->first_tile + face;
  Matrix view = aimed->shines_all_round ? face_view(&aimed->view, face) : aimed->view;
  state_set_projection(&aimed->projection);
  state_set_view(&view);
  state_edit()->pass.pipeline =
      (Pipeline){.blend = blend_factors(BLEND_STORED),
                 .kept_channels = ALL_CHANNELS,
                 .depth_test = DEPTH_LESS,
                 .viewport = {tile % shadows.grid * side, tile / shadows.grid * side, side, side},
                 .depth_write = true};
  ARRAY_EACH (caster, shadows.casters) cast(caster);
}

// A tile needs only enough texels for the blur to hide them.
static bool make_atlas(int tiles, float blur_share, Error *error) {
  enum { TEXELS_IN_BLUR = 3, SMALLEST_TILE = 256, LARGEST_ATLAS = 4096 };
  shadows.grid = (int)ceil(sqrt(tiles));
  int side = shadows.grid * SMALLEST_TILE;
  while ((float)side * blur_share < (float)(TEXELS_IN_BLUR * shadows.grid) && 2 * side <= LARGEST_ATLAS)
    side *= 2;
  if (shadows.atlas && shadows.atlas->spec.width == side) return true;
  TextureSpec spec = {
      side, side, .format = FORMAT_R8, .is_canvas = true, .forgets_depth = true, .is_uncharged = true};
  OBJECT_ASSIGN(shadows.depth, NULL);
  object_drop(shadows.atlas);
  shadows.atlas = texture_new(&spec, NULL, format_layout(spec.format), error);
  return shadows.atlas != NULL;
}

static bool draw_atlas(Error *error) {
  int tiles = 0;
  float finest = MOST_BLUR;
  for (uint32_t i = 0; i < shadows.lights.count; i++) {
    shadows.views[i] = aim(&shadows.lights.each[i], tiles);
    tiles += shadows.views[i].shines_all_round ? 6 : 1;
    finest = fminf(finest, shadows.views[i].blur_share);
  }
  if (!make_atlas(tiles, finest, error) || !push_for(PURPOSE_INTERNAL, error)) return false;
  target_bind_for_drawing(shadows.atlas, true);
  target_clear(shadows.atlas, &(Clear){0});
  state_set_canvas(shadows.atlas);
  state_set_gradient(NULL);
  state_set_blend(BLEND_STORED);
  state_edit()->outline = false;
  for (uint32_t i = 0; i < shadows.lights.count; i++)
    for (int face = 0; face < (shadows.views[i].shines_all_round ? 6 : 1); face++)
      draw_tile(&shadows.views[i], face);
  batch_flush();
  state_pop(error);
  if (!target_copy_depth(shadows.atlas, &shadows.depth))
    return error_set(error, "there is no GPU memory left for shadows");
  shadows.serial = ++shadows.atlases_drawn;
  return true;
}

bool shadows_begin_shading(Error *error) {
  shadows.serial = 0;
  bool drawn = !shadows.lights.count || draw_atlas(error);
  shadows_forget();
  return drawn && push_for(PURPOSE_SHADOWED, error);
}

uint64_t shadows_serial(void) { return shadows.serial; }

// A matrix of zeros covers no place.
void shadows_put(const Lights *lights, UniformSet *values) {
  Matrix matrices[MAX_LIGHTS] = {0};
  Float4 tiles[MAX_LIGHTS] = {0};
  for (uint32_t i = 0; i < lights->count; i++) {
    int found = find_light(&lights->each[i]);
    if (found < 0) continue;
    const ShadowView *aimed = &shadows.views[found];
    matrix_multiply(&matrices[i], &aimed->projection,
                    aimed->shines_all_round ? &MATRIX_IDENTITY : &aimed->view);
    tiles[i] = (Float4){(float)aimed->first_tile, aimed->shines_all_round, aimed->blur, aimed->blur_share};
  }
  uniforms_put_floats(values, "luster_shadow_matrices", matrices->m, 16 * COUNT_OF(matrices));
  uniforms_put_floats(values, "luster_shadow_tiles", (float *)tiles, 4 * COUNT_OF(tiles));
  uniforms_put_floats(values, "luster_shadow_grid", (float[]){(float)shadows.grid}, 1);
  uniforms_put_resources(values, "luster_shadow_atlas", 0, (void *[]){shadows.depth}, 1);
}

static void release(void) {
  shadows_forget();
  ARRAY_FREE(shadows.casters);
  object_drop(shadows.atlas);
  object_drop(shadows.depth);
}
ROOT_STATE(shadows, LIFETIME_CONTEXT, release)
