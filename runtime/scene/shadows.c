#include "scene/shadows.h"

#include "base/root.h"
#include "render/batch.h"
#include "render/shader.h"
#include "scene/shadow_views.h"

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
} Caster;

typedef struct {
  Model *model; // a reference
  Pose pose;
} EarlierPose;

static struct {
  ARRAY(Caster) casters;
  ARRAY(CasterShape) shapes; // one for each
  ARRAY(EarlierPose) poses;
  int first_tiles[MAX_LIGHTS];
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
  ARRAY_EACH (earlier, shadows.poses) object_drop(earlier->model);
  shadows.casters.count = shadows.shapes.count = shadows.poses.count = 0;
}

static bool push_for(Purpose purpose, Error *error) {
  if (!state_push(error)) return false;
  Setup *setup = state_edit();
  setup->shadowed.canvas = purpose == PURPOSE_INTERNAL ? shadows.atlas : setup->pass.canvas;
  setup->shadowed.purpose = setup->pass.purpose = purpose;
  return true;
}

bool shadows_begin_gathering(Error *error) {
  batch_flush();
  shadows_forget();
  shadows.lights.count = 0;
  return push_for(PURPOSE_GATHERING, error);
}

static int find_light(const PunctualLight *light) {
  for (uint32_t i = 0; i < shadows.lights.count; i++)
    if (memcmp((void *)&shadows.lights.each[i], (void *)light, sizeof *light) == 0) return (int)i;
  return -1;
}

// What is see-through, adds light or takes none lets the light pass.
static bool casts(const Mesh *mesh, const MeshDraw *draw) {
  const Pass *pass = &state.setup.pass;
  return pass->canvas == state.setup.shadowed.canvas && pass->light.kind != LIGHT_OFF && !pass->injection &&
         !state.setup.outline && mesh->has_positions && primitive_corners(mesh->primitive) == 3 &&
         draw->color[3] >= 0.5F && pass->blend_mode != BLEND_ADD;
}

void shadows_note_pose(Model *model) {
  if (state.setup.shadowed.purpose == PURPOSE_GATHERING)
    ARRAY_PUSH(shadows.poses, (EarlierPose){object_retain(model), model->pose});
}

static CasterShape shape_of(Mesh *mesh, const MeshDraw *draw, const Box3 *bounds) {
  const Shader *shader = state.setup.pass.shader;
  Box3 own = bounds ? *bounds : mesh_box(mesh), world = box_transformed(own, draw->model);
  Float4 size = own.most - own.least;
  bool may_move = shader && shader->compiled.own_vertex;
  return (CasterShape){may_move ? box_grown(world, box_radius(world) / 2) : world, box_radius(world),
                       !may_move && (size[0] * size[1] * size[2] == 0 || mesh->is_convex), may_move,
                       box_may_show(world, &state.setup.view_projection)};
}

void shadows_add_caster(Mesh *mesh, const MeshDraw *draw, const MeshExtras *extras) {
  if (!casts(mesh, draw)) return;
  Lighting lighting = lighting_now(extras->lights);
  for (uint32_t i = 0; i < lighting.lights.count && shadows.lights.count < MAX_LIGHTS; i++)
    if (find_light(&lighting.lights.each[i]) < 0)
      shadows.lights.each[shadows.lights.count++] = lighting.lights.each[i];
  ARRAY_PUSH(shadows.shapes, shape_of(mesh, draw, extras->bounds));
  Caster caster = {object_retain(mesh), *draw, .model = *draw->model};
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
  if (shader && !shader->has_storage && (shader->compiled.may_leave_gaps || shader->compiled.reads_surface)) {
    caster.shader = object_retain(shader);
    uniforms_assign(&caster.values, &shader->values);
  }
  ARRAY_PUSH(shadows.casters, caster);
}

static void cast(Caster *caster) {
  Shader *shader = caster->shader;
  MeshDraw draw = caster->draw;
  draw.model = &caster->model;
  draw.color = caster->color;
  draw.hidden_side = CULL_OFF; // that was hidden from the camera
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

static void draw_tile(int light, int tile) {
  int side = shadows.atlas->spec.width / shadows.grid, place = shadows.first_tiles[light] + tile;
  Matrix view, projection;
  shadow_view_camera(&shadows.views[light], tile, &view, &projection);
  state_set_projection(&projection);
  state_set_view(&view);
  state_edit()->pass.pipeline =
      (Pipeline){.blend = blend_factors(BLEND_STORED),
                 .kept_channels = ALL_CHANNELS,
                 .depth_test = DEPTH_LESS,
                 .viewport = {place % shadows.grid * side, place / shadows.grid * side, side, side},
                 .depth_write = true};
  for (size_t i = 0; i < shadows.casters.count; i++)
    if (!caster_marks_light(&shadows.shapes.items[i], &shadows.lights.each[light]))
      cast(&shadows.casters.items[i]);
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
  float finest = 1;
  for (uint32_t i = 0; i < shadows.lights.count; i++) {
    const ShadowView *view = &shadows.views[i];
    shadows.views[i] = shadow_view_fit(&shadows.lights.each[i], shadows.shapes.items, shadows.shapes.count);
    shadows.first_tiles[i] = tiles;
    tiles += view->tiles;
    finest = fminf(finest, view->blur_share);
  }
  if (!make_atlas(tiles, finest, error) || !push_for(PURPOSE_INTERNAL, error)) return false;
  target_bind_for_drawing(shadows.atlas, true);
  target_clear(shadows.atlas, &(Clear){0});
  state_set_canvas(shadows.atlas);
  state_set_gradient(NULL);
  state_set_blend(BLEND_STORED);
  state_edit()->outline = false;
  for (int i = 0; i < (int)shadows.lights.count; i++)
    for (int tile = 0; tile < shadows.views[i].tiles; tile++) draw_tile(i, tile);
  batch_flush();
  state_pop(error);
  if (!target_copy_depth(shadows.atlas, &shadows.depth))
    return error_set(error, "there is no GPU memory left for shadows");
  shadows.serial = ++shadows.atlases_drawn;
  return true;
}

bool shadows_begin_shading(Error *error) {
  shadows.serial = 0;
  for (size_t i = shadows.poses.count; i-- > 0;)
    model_set_pose(shadows.poses.items[i].model, &shadows.poses.items[i].pose);
  bool drawn = !shadows.lights.count || draw_atlas(error);
  shadows_forget();
  return drawn && push_for(PURPOSE_SHADOWED, error);
}

uint64_t shadows_serial(void) { return shadows.serial; }

// A matrix of zeros covers no place.
void shadows_put(const Lights *lights, UniformSet *values) {
  Matrix matrices[MAX_LIGHTS] = {0};
  Float4 tiles[MAX_LIGHTS] = {0}, zooms[MAX_LIGHTS] = {0};
  for (uint32_t i = 0; i < lights->count; i++) {
    int found = find_light(&lights->each[i]);
    if (found < 0) continue;
    const ShadowView *aimed = &shadows.views[found];
    matrix_multiply(&matrices[i], &aimed->projection, (aimed->tiles == 6) ? &MATRIX_IDENTITY : &aimed->view);
    tiles[i] =
        (Float4){(float)shadows.first_tiles[found], (aimed->tiles == 6), aimed->blur, aimed->blur_share};
    zooms[i] = aimed->zoom;
  }
  uniforms_put_floats(values, "luster_shadow_matrices", matrices->m, 16 * COUNT_OF(matrices));
  uniforms_put_floats(values, "luster_shadow_tiles", (float *)tiles, 4 * COUNT_OF(tiles));
  uniforms_put_floats(values, "luster_shadow_zooms", (float *)zooms, 4 * COUNT_OF(zooms));
  uniforms_put_floats(values, "luster_shadow_grid", (float[]){(float)shadows.grid}, 1);
  uniforms_put_resources(values, "luster_shadow_atlas", 0, (void *[]){shadows.depth}, 1);
}

static void release(void) {
  shadows_forget();
  ARRAY_FREE(shadows.casters);
  ARRAY_FREE(shadows.shapes);
  ARRAY_FREE(shadows.poses);
  object_drop(shadows.atlas);
  object_drop(shadows.depth);
}
ROOT_STATE(shadows, LIFETIME_CONTEXT, release)
