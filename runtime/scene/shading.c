#include "scene/shading.h"

#include "assets/model.h"
#include "base/embedded.h"
#include "base/root.h"
#include "base/text.h"
#include "gpu/alpha.h"
#include "render/batch.h"
#include "render/shader.h"
#include "scene/environment.h"
#include "scene/shadows.h"
#include "scene/sky.h"

// The bits up to LINEAR_COLORS are luster_features in shaders/include/luster/material.glsl, after the maps'.
enum {
  LIT = 1 << 5,
  HAS_LAMPS = 1 << 6,
  HAS_SHADOWS = 1 << 7,
  MAY_DISCARD = 1 << 8,
  LINEAR_COLORS = 1 << 9,
  REPLACES_FRAGMENT = 1 << 10,
  GENERATES = 1 << 11,
  IS_POSED = 1 << 12,
  IS_MORPHED = 1 << 13,
  HAS_COLORS = 1 << 14,
  CASTS = 1 << 15,
};
enum { POSE_ROWS = 256 };

// All that the uniforms' values follow from, apart from the pose. Draws that share it may be batched.
typedef struct {
  Material material;
  Lighting lighting;
  Texture *filtered;
  uint64_t shadows, features;
} Shading;

static struct {
  ARRAY(GlslInjection *) codes;
  Shading current;
  UniformSet values;
  Injection injection;
  struct {
    Texture *texture; // a ring of rows, so that no draw waits for the one before
    uint64_t serial;
    int row, next_row;
  } poses;
} shading;

static const GlslInjection *code_for(unsigned features) {
  static const char *const MACROS[] = {"is_posed", "is_morphed", "has_colors"};
  ARRAY_EACH (code, shading.codes)
    if ((*code)->features == features) return *code;
  GlslInjection code = {.features = features,
                        .standard_fragment =
                            features & REPLACES_FRAGMENT ? "shaders/builtin/material.frag" : NULL};
  if (features & CASTS) {
    code.fragment = "vec4 luster_cast(vec4 color) { if (color.a < 0.5) discard; return color; }\n";
    code.filter = "luster_cast";
  }
  if (features & GENERATES) {
    Text text = {0};
    for (size_t i = 0; i < COUNT_OF(MACROS); i++)
      if (features & IS_POSED << i) text_addf(&text, "#define luster_%s\n", MACROS[i]);
    text_add(&text, embedded_find("shaders/builtin/scene_vertices.glsl")->bytes);
    code.vertex = text.chars;
    code.generator = "luster_generate";
    code.computed = "a_position a_normal a_tangent a_color a_uv a_texcoord a_uv2";
    code.supplied = "rest world_position world_normal world_tangent tinted linear_color";
  }
  ARRAY_PUSH(shading.codes, memory_copy(&code, sizeof code));
  return ARRAY_LAST(shading.codes);
}

static void put_texture(const char *name, Texture *texture, Sampling sampling) {
  uniforms_put_resources(&shading.values, name, 0, (void *[]){texture}, 1);
  uniforms_find(&shading.values, name)->sampling = sampling;
}

static void put_material(const Material *material) {
  static const char *const SAMPLERS[] = {"luster_color_map", "luster_metal_rough_map", "luster_normal_map",
                                         "luster_occlusion_map", "luster_emissive_map"};
  const MaterialSpec *spec = &material->spec;
  float changes[MAP_COUNT][6];
  uint32_t flags = spec->flags;
  for (size_t i = 0; i < MAP_COUNT; i++) {
    Texture *map = material->maps[i];
    put_texture(SAMPLERS[i], map, map_sampling(&spec->uses[i]));
    memcpy(changes[i], spec->uses[i].change, sizeof *changes);
    flags |= ((spec->uses[i].uses_second_uvs ? MATERIAL_SECOND_UVS : 0U) |
              (map && map->spec.srgb ? MATERIAL_DECODED_MAP : 0U))
             << 2 * i;
  }
  const float *glow = spec->emissive, *mirror = spec->specular;
  uniforms_put_numbers(&shading.values, "luster_material_flags", 0, (double[]){flags}, 1);
  uniforms_put_floats(&shading.values, "luster_map_changes", *changes, 6 * COUNT_OF(changes));
  uniforms_put_floats(&shading.values, "luster_material_factors",
                      (float[]){spec->metallic, spec->roughness, spec->normal_scale, spec->occlusion, glow[0],
                                glow[1], glow[2], spec->cutoff, mirror[0], mirror[1], mirror[2], 0},
                      12);
}

static void use(const Shading *wanted) {
  if (memcmp((void *)wanted, (void *)&shading.current, sizeof *wanted) == 0) return;
  batch_flush();
  shading.current = *wanted;
  shading.injection = (Injection){code_for((unsigned)wanted->features), &shading.values};
  put_material(&wanted->material);
  if (!(wanted->features & LIT)) return;
  lighting_put(&wanted->lighting, &shading.values);
  put_texture("luster_environment", wanted->filtered, (Sampling){0});
  put_texture("luster_reflectances", environment_reflectances(), (Sampling){0});
  if (wanted->features & HAS_SHADOWS) shadows_put(&wanted->lighting.lights, &shading.values);
}

static bool put_pose(const PoseTexels *pose) {
  TextureSpec spec = {MODEL_LIST_WIDTH, POSE_ROWS, .format = FORMAT_RGBA32F, .filter = FILTER_NEAREST,
                      .is_uncharged = true};
  if (!shading.poses.texture)
    shading.poses.texture = texture_new(&spec, NULL, format_layout(spec.format), &(Error){0});
  if (!shading.poses.texture) return false;
  if (shading.poses.serial != pose->serial) {
    int rows = (int)(pose->count / MODEL_LIST_WIDTH) + 1;
    shading.poses.serial = pose->serial;
    shading.poses.row = shading.poses.next_row + rows > POSE_ROWS ? 0 : shading.poses.next_row;
    shading.poses.next_row = shading.poses.row + rows;
    texture_write_list(shading.poses.texture, shading.poses.row, pose->texels, pose->count);
  }
  double first = shading.poses.row * MODEL_LIST_WIDTH;
  uniforms_put_numbers(&shading.values, "luster_pose_places", 0,
                       (double[]){first, first + (double)pose->weights_at}, 2);
  put_texture("luster_pose", shading.poses.texture, (Sampling){0});
  put_texture("luster_shift_list", pose->shifts, (Sampling){0});
  return true;
}

// The shader may ask for a material, and shadows need one to fall on. Returns whether there is one.
static bool choose_material(const Mesh *mesh, const MeshDraw *draw, const Material *own, Material *material) {
  const Setup *setup = &state.setup;
  const Compiled *compiled = setup->pass.shader ? &setup->pass.shader->compiled : &(Compiled){0};
  bool is_own = own && own->spec.flags & MATERIAL_PHYSICAL,
       is_set = setup->scenery && setup->scenery->has_material;
  bool has_faces = primitive_corners(mesh->primitive) == 3;
  bool is_solid = (has_faces || is_own) && !setup->outline && !compiled->has_later_stages;
  bool is_wanted = is_own || is_set || (setup->pass.purpose == PURPOSE_SHADOWED && mesh->has_normals) ||
                   (setup->pass.purpose && draw->texture);
  if (compiled->own_fragment ? !compiled->reads_surface : !(is_solid && is_wanted)) return false;
  *material = is_own ? *own : is_set ? setup->scenery->material : (Material){.spec = material_default()};
  if (!mesh->has_normals) material->spec.flags |= MATERIAL_FACETED;
  if (own && !is_own) material->spec.uses[MAP_COLOR] = own->spec.uses[MAP_COLOR];
  if (!draw->sampling.overrides) material->spec.uses[MAP_COLOR].has_sampler = false;
  material->maps[MAP_COLOR] = draw->texture;
  Alpha alpha = draw->texture ? draw->texture->storage.alpha : ALPHA_OPAQUE;
  if (draw->texture && alpha_holds_premultiplied(draw->texture))
    material->spec.flags |= MATERIAL_PREMULTIPLIED;
  // Clear texels must leave no depth, and those that are mostly clear no shadow.
  if (!(material->spec.flags & (MATERIAL_MASKS | MATERIAL_IGNORES_ALPHA)))
    material->spec.cutoff = alpha == ALPHA_OPAQUE                     ? 0
                            : setup->pass.purpose == PURPOSE_INTERNAL ? 0.5F
                                                                      : 0.5F / 255;
  if (material->spec.flags & MATERIAL_IGNORES_ALPHA) material->spec.cutoff = 0;
  if (!has_faces) material->spec.flags |= MATERIAL_UNLIT;
  return true;
}

static void light(Shading *wanted, const Lights *own) {
  const Pass *pass = &state.setup.pass;
  const Material *material = &wanted->material;
  for (size_t i = 0; i < MAP_COUNT; i++) wanted->features |= (unsigned)(material->maps[i] != NULL) << i;
  if (material->spec.cutoff > 0) wanted->features |= MAY_DISCARD;
  if (!pass->shader || !pass->shader->compiled.own_fragment)
    wanted->features |= REPLACES_FRAGMENT;
  else if (pass->purpose == PURPOSE_INTERNAL)
    wanted->features |= CASTS;
  if (material->spec.flags & MATERIAL_UNLIT || pass->light.kind == LIGHT_OFF ||
      pass->purpose == PURPOSE_INTERNAL)
    return;
  wanted->lighting = lighting_now(own);
  if (wanted->lighting.intensity > 0) wanted->filtered = environment_filtered(wanted->lighting.environment);
  wanted->shadows = pass->purpose == PURPOSE_SHADOWED && wanted->lighting.lights.count ? shadows_serial() : 0;
  wanted->features |=
      LIT | (wanted->lighting.lights.count ? HAS_LAMPS : 0) | (wanted->shadows ? HAS_SHADOWS : 0);
}

// Particles work out their vertices themselves.
static unsigned vertex_features(const Mesh *mesh, const Material *material, const PoseTexels *pose) {
  const Pass *pass = &state.setup.pass;
  if (pass->injection) return 0;
  bool has_colors = mesh_find(mesh, "a_color"),
       is_linear = material && has_colors && material->spec.flags & MATERIAL_LINEAR_COLORS &&
                   !(pass->shader && pass->shader->compiled.own_vertex);
  bool needs_more = material && (pass->shader || mesh_find(mesh, "a_tangent") || mesh_find(mesh, "a_uv2"));
  if (!pose && !is_linear && !needs_more) return 0;
  return GENERATES | (pose ? IS_POSED : 0) | (pose && pose->shifts ? IS_MORPHED : 0) |
         (has_colors ? HAS_COLORS : 0) | (is_linear ? LINEAR_COLORS : 0);
}

// The textures are recorded as they are bound.
static void record(const Shading *wanted, const PoseTexels *pose) {
  Texture *canvas = state.setup.pass.canvas;
  object_record(canvas, &wanted->material.spec, sizeof wanted->material.spec);
  object_record(canvas, &wanted->lighting.lights, sizeof wanted->lighting.lights);
  object_record(canvas, (float[]){wanted->lighting.intensity, (float)wanted->features}, 2 * sizeof(float));
  object_record_use(canvas, wanted->lighting.environment);
  if (pose) object_record(canvas, pose->texels, pose->count * sizeof *pose->texels);
}

// Any other shader works in sRGB, and so must not have a model's own texture decoded for it.
static Texture *plain_texture(Texture *texture, const Material *own) {
  const Shader *shader = state.setup.pass.shader;
  if (!texture || !own || texture != own->maps[MAP_COLOR] || !texture->spec.srgb) return texture;
  if (shader && shader->compiled.reads_surface && !compiled_uniform(&shader->compiled, "u_texture"))
    return NULL;
  return texture_encoded(texture);
}

void scene_draw_with(Mesh *mesh, const MeshDraw *draw, const MeshExtras *extras) {
  if (state.setup.pass.purpose == PURPOSE_GATHERING) {
    shadows_add_caster(mesh, draw, extras);
    return;
  }
  sky_before_mesh();
  Shading wanted = {0};
  bool has_material = choose_material(mesh, draw, extras->material, &wanted.material);
  if (has_material) light(&wanted, extras->lights);
  wanted.features |= vertex_features(mesh, has_material ? &wanted.material : NULL, extras->pose);
  MeshDraw shaded = *draw;
  if (has_material || wanted.features) {
    use(&wanted);
    if (wanted.features & IS_POSED && !put_pose(extras->pose)) return;
    if (objects_recording()) record(&wanted, extras->pose);
    shaded.shading = &shading.injection;
  }
  shaded.texture =
      wanted.features & REPLACES_FRAGMENT ? NULL : plain_texture(draw->texture, extras->material);
  draw_mesh(mesh, &shaded);
}

void scene_end_frame(void) {
  if (!shading.values.count) return;
  batch_flush();
  uniforms_free(&shading.values);
  shading.current = (Shading){0};
  shadows_forget();
}

static void release(void) {
  ARRAY_EACH (code, shading.codes) free((char *)(*code)->vertex), free(*code);
  ARRAY_FREE(shading.codes);
  uniforms_free(&shading.values);
  object_drop(shading.poses.texture);
}
ROOT_STATE(shading, LIFETIME_CONTEXT, release)
