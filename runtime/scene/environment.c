#include "scene/environment.h"

#include "assets/shader_build.h"
#include "base/embedded.h"
#include "base/log.h"
#include "base/root.h"
#include "os/budget.h"
#include "render/batch.h"

// shaders/include/luster/material.glsl knows the number of levels, and their roughnesses.
enum { SIDE = 256, LEVELS = 6, TABLE_SIDE = 32, TABLE_SAMPLES = 1024, CACHE_SIZE = 4 };
enum { COPIER, ROUGHENER };

typedef struct {
  uint64_t source[4]; // tells a cube map and its contents from any other
  Texture *filtered;
} Filtered;

static struct {
  Shader *shaders[2];
  Texture *reflectances;
  Filtered cache[CACHE_SIZE]; // the most recently used first
} environments;

static Shader *shader_for(int job, Error *error) {
  static const char *const NAMES[] = {"shaders/builtin/environment.frag", "shaders/builtin/roughen.frag"};
  Shader **shader = &environments.shaders[job];
  if (*shader) return *shader;
  budget_pause(PAUSE_LOAD, 1);
  *shader = shader_build(
      (StageSpec[GLSL_STAGES]){{"cover.vert", embedded_find("shaders/builtin/cover.vert")->bytes, 1, NULL},
                               {NAMES[job], embedded_find(NAMES[job])->bytes, 1, NULL}},
      0, NULL, error);
  budget_resume(PAUSE_LOAD, true);
  if (*shader) (*shader)->object.is_scratch = (*shader)->object.is_cache = true;
  return *shader;
}

static void put(Shader *shader, const char *name, double value) {
  uniforms_put_numbers(&shader->values, name, 0, &value, 1);
}

static void put_source(Shader *shader, Texture *source) {
  uniforms_put_resources(&shader->values, "luster_source", 0, (void *[]){source}, 1);
  uniforms_find(&shader->values, "luster_source")->sampling = (Sampling){.overrides = true, .mipmaps = true};
}

static void put_environment(Shader *copier, Texture *cubemap, float gain, bool encodes) {
  put_source(copier, cubemap);
  put(copier, "luster_is_studio", !cubemap);
  put(copier, "luster_decodes",
      cubemap && !cubemap->spec.srgb && format_layout(cubemap->spec.format).type < CHANNEL_HALF);
  put(copier, "luster_encodes", encodes);
  put(copier, "luster_gain", gain);
}

static void cover(Pass pass, Shader *shader, const float rays[9]) {
  static const float WHITE[] = {1, 1, 1, 1};
  pass.shader = shader;
  uniforms_put_floats(&shader->values, "luster_rays", rays, 9);
  shader_values_changed(shader);
  submit(&(Submission){.pass = &pass,
                       .model = &MATRIX_IDENTITY,
                       .color = WHITE,
                       .line_width = 1,
                       .point_size = 1,
                       .range = {PRIMITIVE_TRIANGLES, .count = 3, .instances = 1},
                       .find_stream = interleaved_find_stream,
                       .geometry = &(Interleaved){.fields = &(VertexField){0}}});
}

static void draw_face(Texture *canvas, Shader *shader, int face, int side) {
  Pass pass = {.canvas = canvas,
               .pipeline = {.blend = blend_factors(BLEND_STORED), .viewport = {0, 0, side, side}},
               .blend_mode = BLEND_STORED,
               .layer = canvas->spec.shape == SHAPE_CUBE ? face : 0,
               .purpose = PURPOSE_INTERNAL};
  cover(pass, shader, CUBE_FACE_BASES[face]);
}

static Texture *new_canvas(int side, TextureShape shape, Error *error) {
  TextureSpec spec = {side,
                      side,
                      shape,
                      .format = FORMAT_RGBA16F,
                      .mipmaps = shape == SHAPE_CUBE,
                      .is_canvas = true,
                      .refuses_depth = true,
                      .is_uncharged = true};
  Texture *texture = texture_new(&spec, NULL, format_layout(spec.format), error);
  if (texture) texture->object.content_hash = 0; // a draw records the source in its place
  return texture;
}

static Texture *filter(Texture *cubemap, Error *error) {
  static const int SAMPLES[LEVELS] = {1, 24, 64, 192, 512, 1024};
  Shader *copier = shader_for(COPIER, error), *roughener = copier ? shader_for(ROUGHENER, error) : NULL;
  Texture *linear = roughener ? new_canvas(SIDE, SHAPE_CUBE, error) : NULL;
  Texture *sheet = linear ? new_canvas(SIDE, SHAPE_FLAT, error) : NULL;
  Texture *filtered = sheet ? new_canvas(SIDE, SHAPE_CUBE, error) : NULL;
  if (filtered) {
    put_environment(copier, cubemap, 1, false);
    for (int face = 0; face < 6; face++) draw_face(linear, copier, face, SIDE);
    put_source(roughener, linear);
    put(roughener, "luster_is_table", false);
    for (int level = 0; level < LEVELS; level++) {
      put(roughener, "luster_roughness", pow(level / (LEVELS - 1.0), 1 / 0.7));
      put(roughener, "luster_samples", SAMPLES[level]);
      for (int face = 0; face < 6; face++) {
        draw_face(sheet, roughener, face, SIDE >> level);
        texture_copy_to_level(sheet, filtered, face, level);
      }
    }
    put_source(copier, NULL);
    put_source(roughener, NULL);
  }
  object_drop(linear);
  object_drop(sheet);
  return filtered;
}

static Texture *or_warning(Texture *texture, const Error *error) {
  if (!texture) log_warning(NULL, 0, "the environment gives no light: %s", error->message);
  return texture;
}

Texture *environment_filtered(Texture *cubemap) {
  Filtered wanted = {0}, *cache = environments.cache;
  if (cubemap)
    wanted = (Filtered){
        {cubemap->object.number, cubemap->storage.texture, cubemap->version, cubemap->object.changed_at},
        NULL};
  size_t at = 0;
  while (at + 1 < CACHE_SIZE && !(cache[at].filtered && cache[at].source[0] == wanted.source[0])) at++;
  if (cache[at].filtered && memcmp(cache[at].source, wanted.source, sizeof wanted.source) == 0) {
    wanted = cache[at];
  } else {
    Error error;
    batch_flush();
    object_drop(cache[at].filtered);
    wanted.filtered = or_warning(filter(cubemap, &error), &error);
  }
  memmove(cache + 1, cache, at * sizeof *cache);
  cache[0] = wanted;
  return wanted.filtered;
}

Texture *environment_reflectances(void) {
  if (environments.reflectances) return environments.reflectances;
  Error error;
  Shader *roughener = shader_for(ROUGHENER, &error);
  environments.reflectances =
      or_warning(roughener ? new_canvas(TABLE_SIDE, SHAPE_FLAT, &error) : NULL, &error);
  if (!environments.reflectances) return NULL;
  put(roughener, "luster_is_table", true);
  put(roughener, "luster_samples", TABLE_SAMPLES);
  draw_face(environments.reflectances, roughener, 0, TABLE_SIDE);
  return environments.reflectances;
}

void environment_draw(const Pass *pass, Texture *cubemap, float intensity, const float rays[9]) {
  Shader *copier = shader_for(COPIER, &(Error){0});
  if (!copier) return;
  put_environment(copier, cubemap, intensity, !pass->pipeline.srgb);
  cover(*pass, copier, rays);
  put_source(copier, NULL);
}

static void release(void) {
  for (size_t i = 0; i < COUNT_OF(environments.shaders); i++) object_drop(environments.shaders[i]);
  for (size_t i = 0; i < CACHE_SIZE; i++) object_drop(environments.cache[i].filtered);
  object_drop(environments.reflectances);
}
ROOT_STATE(environments, LIFETIME_CONTEXT, release)
