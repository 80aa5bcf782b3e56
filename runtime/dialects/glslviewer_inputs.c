#include "dialects/glslviewer.h"

#include "base/hash.h"
#include "base/log.h"
#include "base/map.h"
#include "base/text.h"

#include <ctype.h>

static const char DIGITS[] = "0123456789";

// For a scene that fits in a sphere of radius 1.
static const struct {
  const char *name;
  int count;
  bool is_cameras;
  double values[3];
} DEFAULTS[] = {
    {"u_light", 3, false, {0, 10, 10}},
    {"u_lightColor", 3, false, {1, 1, 1}},
    {"u_lightIntensity", 1, false, {1}},
    {"u_lightFalloff", 1, false, {-1}},
    {"u_iblLuminance", 1, false, {0.78125}},
    {"u_pixelDensity", 1, false, {1}},
    {"u_area", 1, false, {1}},
    {"u_camera", 3, true, {0, 3, 4}},
    {"u_cameraDistance", 1, true, {5}},
    {"u_cameraNearClip", 1, true, {0.01}},
    {"u_cameraFarClip", 1, true, {1000}},
};

typedef struct {
  EffectSpec *spec;
  const DialectRequest *request;
  Map slots; // of the images, by the hash of their names
  int last_slot;
  bool has_default[COUNT_OF(DEFAULTS)];
} Wiring;

static void add_default(Wiring *wiring, const GlslUniform *uniform) {
  for (size_t i = 0; i < COUNT_OF(DEFAULTS); i++) {
    if (wiring->has_default[i] || strcmp(DEFAULTS[i].name, uniform->name) != 0) continue;
    if (DEFAULTS[i].is_cameras && glslviewer_has_camera(wiring->request)) continue;
    int count = string_starts_with(uniform->type, "vec") ? uniform->type[3] - '0' : 1;
    if (uniform->default_count || uniform->is_array || count != DEFAULTS[i].count) continue;
    EffectParameter parameter = {.name = string_copy(uniform->name), .count = count};
    memcpy(parameter.defaults, DEFAULTS[i].values, sizeof DEFAULTS[i].values);
    ARRAY_PUSH(wiring->spec->parameters, parameter);
    wiring->has_default[i] = true;
  }
}

// Reads `// 512x256` or `// 0.5`.
static void read_size(const GlslUniform *sampler, EffectTarget *target) {
  const char *comment = sampler->comment;
  if (target->width || !string_starts_with(comment, "//")) return;
  const char *at = comment + strspn(comment, "/ \t");
  size_t digits = strspn(at, DIGITS);
  if (digits && at[digits] == 'x' && isdigit((unsigned char)at[digits + 1])) {
    target->width = string_slice(at, digits);
    target->height = string_slice(at + digits + 1, strspn(at + digits + 1, DIGITS));
    return;
  }
  if (digits &&
      ((at[digits] == ',' && isdigit((unsigned char)at[digits + 1])) || (unsigned char)at[digits] > 0x7F)) {
    log_warning(sampler->file, sampler->line,
                "the size of '%s' is ignored: write it as 512x256, or as 0.5 with no decimal comma",
                sampler->name);
    return;
  }
  size_t length = at[digits] == '.' ? digits + 1 + strspn(at + digits + 1, DIGITS) : digits;
  if (!length || !isdigit((unsigned char)at[length - 1]) || isalpha((unsigned char)at[length])) return;
  target->width = string_format("$WIDTH * %.*s", (int)length, at);
  target->height = string_format("$HEIGHT * %.*s", (int)length, at);
}

// u_tex0 is the first image. 0 for any other name.
static int numbered_slot(const char *name) {
  if (!string_starts_with(name, "u_tex")) return 0;
  const char *number = name + strlen("u_tex");
  size_t digits = strspn(number, DIGITS);
  return digits && digits <= 2 && !number[digits] ? (int)strtol(number, NULL, 10) + 1 : 0;
}

static int slot_for(Wiring *wiring, const char *name) {
  if (numbered_slot(name)) return numbered_slot(name);
  int *slot = map_slot(&wiring->slots, hash_string(0, name) | 1);
  if (*slot < 0) *slot = ++wiring->last_slot;
  return *slot;
}

static EffectInput input_for(Wiring *wiring, const GlslUniform *sampler) {
  EffectInput input = {.sampler = string_copy(sampler->name),
                       .size_uniform = string_format("%sResolution", sampler->name),
                       .filter = SAMPLE_LINEAR,
                       .wrap = WRAP_REPEAT};
  ARRAY_EACH (target, wiring->spec->targets) {
    if (strcmp(target->name, sampler->name) != 0) continue;
    input.feed = FEED_TARGET;
    input.target = (int)(target - wiring->spec->targets.items);
    if (!string_starts_with(target->name, "u_scene")) read_size(sampler, target);
    return input;
  }
  if (strcmp(sampler->name, "u_lightShadowMap") == 0) { // everything is as far as can be, so casts no shadow
    input.texels = (Texels){TEXELS_FLAT, 1, 1, 1, memory_copy((uint8_t[]){255, 255, 255, 255}, 4)};
    return input;
  }
  static const char *const FACTS[STREAM_FACTS] = {"Time", "Duration", "Fps", "CurrentFrame", "TotalFrames"};
  for (int i = 0; i < STREAM_FACTS; i++)
    input.fact_uniforms[i] = string_format("%s%s", sampler->name, FACTS[i]);
  input.layout = SOUND_AS_GLSLVIEWER;
  effect_open_input(&input, slot_for(wiring, sampler->name));
  if (!wiring->request->stands_alone) input.filter = SAMPLE_AS_IT_IS;
  return input;
}

static void connect_pass(Wiring *wiring, EffectPass *pass, GlslSource *stage) {
  size_t count;
  const GlslUniform *uniforms = glsl_uniforms(stage, &count);
  Map connected = {0};
  ARRAY_EACH (input, pass->inputs) *map_slot(&connected, hash_string(0, input->sampler) | 1) = 1;
  for (size_t i = 0; i < count; i++) {
    const GlslUniform *uniform = uniforms + i;
    add_default(wiring, uniform);
    if (uniform->is_array || map_get(&connected, hash_string(0, uniform->name) | 1) > 0) continue;
    if (strcmp(uniform->type, "sampler2D") == 0)
      ARRAY_PUSH(pass->inputs, input_for(wiring, uniform));
    else if (strcmp(uniform->type, "samplerCube") == 0)
      ARRAY_PUSH(pass->inputs,
                 (EffectInput){.sampler = string_copy(uniform->name), .stand_in = STAND_IN_SKY});
  }
  map_free(&connected);
}

static int last_numbered_slot(const EffectSpec *spec) {
  int last = 0;
  ARRAY_EACH (pass, spec->passes) {
    size_t count;
    const GlslUniform *uniforms = glsl_uniforms(pass->fragment, &count);
    for (size_t i = 0; i < count; i++)
      if (numbered_slot(uniforms[i].name) > last) last = numbered_slot(uniforms[i].name);
  }
  return last;
}

void glslviewer_connect_uniforms(EffectSpec *spec, const DialectRequest *request) {
  Wiring wiring = {.spec = spec, .request = request, .last_slot = last_numbered_slot(spec)};
  ARRAY_EACH (pass, spec->passes) {
    connect_pass(&wiring, pass, pass->fragment);
    connect_pass(&wiring, pass, pass->vertex);
    dialect_add_image_inputs(pass); // u_texture, which needs no declaration
  }
  map_free(&wiring.slots);
}
