#include "draw/particles/vertices.h"

#include "base/embedded.h"
#include "base/root.h"
#include "base/text.h"
#include "render/batch.h"

#include <math.h>

// The variants of the code, in the order of their macros.
enum { HAS_COLORS = 1, HAS_SIZES = 2, HAS_ORDER = 4, IS_SOFT = 8, VARIANT_COUNT = 16 };
enum { UPLOADED_ORDER = FIELD_COUNT };

static struct {
  GlslInjection codes[LOOK_COUNT][VARIANT_COUNT];
  Texture *uploads[UPLOADED_ORDER + 1], *scene_depth;
  UniformSet values;
  Injection injection;
  unsigned variant;
} vertices;

static const GlslInjection *code_for(Look look, unsigned variant) {
  static const char *const LOOKS[] = {"quads", "points", "squares", "trails", "meshes"};
  static const char *const MACROS[] = {"has_colors", "has_sizes", "has_order"};
  GlslInjection *code = &vertices.codes[look][variant];
  if (code->vertex) return code;
  Text text = {0};
  text_addf(&text, "#define luster_draws_%s\n", LOOKS[look]);
  for (size_t i = 0; i < COUNT_OF(MACROS); i++)
    if (variant >> i & 1) text_addf(&text, "#define luster_%s\n", MACROS[i]);
  text_add(&text, embedded_find("shaders/builtin/particle_ramps.glsl")->bytes);
  text_add(&text, embedded_find("shaders/builtin/particle_vertices.glsl")->bytes);
  *code = (GlslInjection){
      text.chars, variant & IS_SOFT ? embedded_find("shaders/builtin/particle_softness.glsl")->bytes : NULL,
      "luster_generate",
      "a_position a_uv a_texcoord a_color a_normal a_age a_seed a_size " GLSL_PART_ATTRIBUTE,
      .filter = "luster_soften"};
  return code;
}

static bool upload(int which, const char *sampler, const void *items, size_t count, Format format,
                   Error *error) {
  Texture **texture = &vertices.uploads[which];
  int rows = (int)(count / STORE_WIDTH), rest = (int)(count % STORE_WIDTH);
  PixelLayout layout = format_layout(format);
  if (!*texture || (*texture)->spec.height < rows + (rest > 0)) {
    TextureSpec spec = {STORE_WIDTH,         1, .format = format, .filter = FILTER_NEAREST, .is_cache = true,
                        .is_uncharged = true};
    while (spec.height < rows + (rest > 0)) spec.height *= 2;
    object_drop(*texture);
    if (!(*texture = texture_new(&spec, NULL, layout, error))) return false;
    (*texture)->object.content_hash = 0; // its size is no part of what is drawn
  }
  texture_write_list(*texture, 0, items, count);
  uniforms_put_resources(&vertices.values, sampler, 0, (void *[]){*texture}, 1);
  return true;
}

static bool upload_cpu(Particles *particles, Error *error) {
  const CpuStore *cpu = &particles->cpu;
  size_t count = cpu->places.count;
  particles_keep_seeds(particles);
  return upload(FIELD_PLACES, FIELD_SAMPLERS[FIELD_PLACES], cpu->places.items, count, FORMAT_RGBA32F,
                error) &&
         upload(FIELD_MOTIONS, FIELD_SAMPLERS[FIELD_MOTIONS], cpu->motions.items, count, FORMAT_RGBA32F,
                error) &&
         upload(FIELD_SEEDS, FIELD_SAMPLERS[FIELD_SEEDS], cpu->seeds.items, count, FORMAT_R32F, error);
}

static void put(const char *name, const float *floats, size_t count) {
  uniforms_put_floats(&vertices.values, name, floats, count);
}

// With no depth there is no geometry to meet.
static bool put_softness(float distance) {
  const Pass *pass = &state.setup.pass;
  if (!(distance > 0) || pass->pipeline.depth_test == DEPTH_OFF || !state_target()->storage.depth_buffer ||
      !target_copy_depth(pass->canvas, &vertices.scene_depth))
    return false;
  const float *m = pass->projection.m;
  uniforms_put_resources(&vertices.values, "luster_scene_depth", 0, (void *[]){vertices.scene_depth}, 1);
  put("luster_depth_terms", (float[]){m[10], m[11], m[14], m[15]}, 4);
  put("luster_softness", &distance, 1);
  return true;
}

static void put_looks(const Cloud *cloud) {
  const Emitter *emitter = &cloud->particles->emitter;
  const Billboard *billboard = &cloud->billboard;
  const Rect *viewport = &state.setup.pass.pipeline.viewport;
  const TextureSpec *sheet = cloud->texture ? &cloud->texture->spec : &(TextureSpec){.width = 1, .height = 1};
  emitter_put_ramps(emitter, &vertices.values);
  put("luster_mvp", billboard->mvp.m, 16);
  put("luster_right", (const float *)&billboard->right, 3);
  put("luster_up", (const float *)&billboard->up, 3);
  put("luster_screen",
      (float[]){(float)viewport->width, (float)viewport->height, billboard->pixels_per_unit,
                state_y_is_up() ? 1 : -1},
      4);
  put("luster_turning",
      (float[]){emitter->rotation[0], emitter->rotation[1], emitter->spin[0], emitter->spin[1]}, 4);
  put("luster_shape",
      (float[]){emitter->scale[0], emitter->scale[1], emitter->stretch, (float)emitter->dimensions}, 4);
  put("luster_sheet",
      (float[]){(float)emitter->frames[0], (float)emitter->frames[1], (float)sheet->width,
                (float)sheet->height},
      4);
  put("luster_trail",
      (float[]){emitter->trail, (float)cloud->particles->gpu.newest_layer,
                (float)store_trail_segments(&cloud->particles->gpu, emitter)},
      3);
  // A sketch's own shader gets each particle at its true size, however small.
  put("luster_least_pixels", (float[]){state.setup.pass.shader ? 0 : 1}, 1);
}

bool vertices_begin(const Cloud *cloud, Error *error) {
  const GpuStore *store = &cloud->particles->gpu;
  batch_flush();
  store_put_fields(store, &vertices.values);
  put_looks(cloud);
  vertices.variant = (store->fields[FIELD_COLORS] ? HAS_COLORS : 0) |
                     (store->fields[FIELD_SIZES] ? HAS_SIZES : 0) | (cloud->order ? HAS_ORDER : 0) |
                     (put_softness(cloud->particles->emitter.soft) ? IS_SOFT : 0);
  return (store_exists(store) || upload_cpu(cloud->particles, error)) &&
         (!cloud->order ||
          upload(UPLOADED_ORDER, "luster_order", cloud->order, cloud->count, FORMAT_R32F, error));
}

void vertices_inject(Look look) {
  vertices.injection = (Injection){code_for(look, vertices.variant), &vertices.values};
  state_edit()->pass.injection = &vertices.injection;
}

void vertices_end(void) {
  state_edit()->pass.injection = NULL;
  uniforms_free(&vertices.values);
}

static void release(void) {
  for (int look = 0; look < LOOK_COUNT; look++)
    for (int variant = 0; variant < VARIANT_COUNT; variant++)
      free((char *)vertices.codes[look][variant].vertex);
  for (size_t i = 0; i < COUNT_OF(vertices.uploads); i++) object_drop(vertices.uploads[i]);
  object_drop(vertices.scene_depth);
}
ROOT_STATE(vertices, LIFETIME_CONTEXT, release)
