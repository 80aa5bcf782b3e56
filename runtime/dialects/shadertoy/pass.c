// Wraps one Shadertoy pass in the declarations and the main() that its host would give it.
#include "dialects/shadertoy/shadertoy.h"

#define OURS GLSL_RESERVED_PREFIX

static const struct {
  const char *name, *declaration;
} HOST_NAMES[] = {
    {"iResolution", "uniform vec3 iResolution;"},
    {"iTime", "uniform float iTime;"},
    {"iGlobalTime", "uniform float iGlobalTime;"},
    {"iTimeDelta", "uniform float iTimeDelta;"},
    {"iGlobalDelta", "uniform float iGlobalDelta;"},
    {"iDeltaTime", "uniform float iDeltaTime;"},
    {"iFrameRate", "uniform float iFrameRate;"},
    {"iFrame", "uniform int iFrame;"},
    {"iGlobalFrame", "uniform int iGlobalFrame;"},
    {"iMouse", "uniform vec4 iMouse;"},
    {"iDate", "uniform vec4 iDate;"},
    {"iSampleRate", "const float iSampleRate = 44100.0;"},
    {"iChannelResolution", "uniform vec3 iChannelResolution[10];"},
    {"iViewMatrix", "const mat4 iViewMatrix = mat4(1.0);"},
    {"iMouseButton", "#define iMouseButton vec4(iMouse[2] > 0.0, 0.0, 0.0, 0.0)"},
};

static const char *const SAMPLER_TYPES[] = {
    [TEXELS_FLAT] = "sampler2D", [TEXELS_CUBE] = "samplerCube", [TEXELS_VOLUME] = "sampler3D"};
static const char *const SAMPLERS[TOY_CHANNELS] = {"iChannel0", "iChannel1", "iChannel2", "iChannel3",
                                                   "iChannel4", "iChannel5", "iChannel6", "iChannel7",
                                                   "iChannel8", "iChannel9"};

// The user's macros are in force here, and short names such as `xy` and `a` are often among them.
#define BEGIN_MAIN                                                                                           \
  "void main() { vec4 " OURS "color = vec4(0, 0, 0, 1); vec2 " OURS "at = vec2(gl_FragCoord); "
#define CALL_IMAGE "mainImage(" OURS "color, " OURS "at); "
#define END_MAIN "gl_FragColor = " OURS "color; }"
static const char IMAGE_MAIN[] = BEGIN_MAIN CALL_IMAGE OURS "color[3] = 1.0; " END_MAIN;
static const char BUFFER_MAIN[] = BEGIN_MAIN CALL_IMAGE END_MAIN;
static const char CUBE_MAIN[] = "uniform mat3 " OURS "face; uniform vec2 " OURS "face_size; " BEGIN_MAIN
                                "mainCubemap(" OURS "color, " OURS "at, vec3(0), normalize(" OURS
                                "face * vec3(2.0 * " OURS "at / " OURS "face_size - 1.0, 1))); " END_MAIN;

// Older shaders' mainSound takes the time alone.
static const char *const SOUND_CALLS[] = {"mainSound(" OURS "n, float(" OURS "n) / 44100.0)",
                                          "mainSound(float(" OURS "n) / 44100.0)"};
#define SAMPLES_MAIN                                                                                         \
  "uniform int " EFFECT_FIRST_SAMPLE "; void main() { int " OURS "n = " EFFECT_FIRST_SAMPLE                  \
  " + int(gl_FragCoord[1]) * %d + int(gl_FragCoord[0]); gl_FragColor = vec4(%s, 0, 1); }"
// A Sound pass that is run alone shows both sides of its wave.
#define WAVEFORM_MAIN                                                                                        \
  "uniform float " OURS "now; uniform vec2 " OURS "face_size; void main() { vec2 " OURS                      \
  "at = vec2(gl_FragCoord) / " OURS "face_size; "                                                            \
  "int " OURS "n = int(" OURS "now * 44100.0) + int(" OURS "at[0] * 4.0 * float(%d)); "                      \
  "vec2 " OURS "glow = 0.004 / (0.004 + abs(0.5 + 0.4 * %s - " OURS "at[1])); "                              \
  "gl_FragColor = vec4(vec3(0.06, 0.07, 0.1) + " OURS "glow[0] * vec3(0.2, 0.6, 0.9) + " OURS                \
  "glow[1] * vec3(0.9, 0.4, 0.2), 1); }"

typedef struct {
  Toy *toy;
  ToyPass *pass;
  GlslSource *alone; // the user's text and no more, to learn what it declares
  bool has_main, drops_macro, has_old_sound;
  unsigned used, declared; // a bit for each channel
} Wrapping;

int toy_target(Toy *toy, const char *name, bool is_cube) {
  EffectSpec *spec = toy->spec;
  for (size_t i = 0; i < spec->targets.count; i++)
    if (strcmp(spec->targets.items[i].name, name) == 0) return (int)i;
  ARRAY_PUSH(spec->targets, (EffectTarget){.name = string_copy(name),
                                           .precision = is_cube ? PRECISION_HALF : PRECISION_FLOAT,
                                           .width = is_cube ? string_copy("1024") : NULL,
                                           .height = is_cube ? string_copy("1024") : NULL,
                                           .is_cube = is_cube});
  return (int)spec->targets.count - 1;
}

void toy_begin_sound(Toy *toy) { toy->spec = toy->spec->sound = memory_new(1, sizeof(EffectSpec)); }

static bool add_code(const Toy *toy, GlslSource *source, ToyCode code) {
  if (!code.file) return true;
  if (!code.text) return glsl_add_file(source, code.file, toy->request->watch, toy->error);
  return glsl_add_text(source, code.text, code.file, code.first_line, toy->request->watch, toy->error);
}

static bool add_user_text(const Wrapping *wrapping, GlslSource *source, const char *header) {
  const ToyPass *pass = wrapping->pass;
  const char *text = pass->code.text;
  // The first #version counts, and a whole program that has none was written for WebGL 1.
  bool has_version =
      pass->is_loose && (toy_has_directive(text, "version", NULL) || dialect_defines_function(text, "main"));
  char *start = string_format("%s#ifndef HW_PERFORMANCE\n#define HW_PERFORMANCE 1\n#endif\n%s",
                              has_version ? "" : "#version 300 es\n", header);
  if (pass->is_loose) glsl_ignore_directives(source, TOY_DIRECTIVES);
  bool done = glsl_add_text(source, start, NULL, 1, NULL, wrapping->toy->error) &&
              add_code(wrapping->toy, source, pass->common) && add_code(wrapping->toy, source, pass->code);
  free(start);
  return done;
}

static bool needs(const Wrapping *wrapping, const char *name) {
  return !glsl_mentions(wrapping->alone, name) || !glsl_declares(wrapping->alone, name);
}

// Unlike a variable, a macro cannot be hidden by a local name.
static bool needs_macro(const Wrapping *wrapping, const char *name) {
  const char *texts[] = {wrapping->pass->common.text, wrapping->pass->code.text};
  for (size_t i = 0; i < COUNT_OF(texts); i++)
    if (texts[i] && (dialect_declares_name(texts[i], name) || toy_has_directive(texts[i], "define", name)))
      return false;
  return glsl_mentions(wrapping->alone, name) && needs(wrapping, name);
}

// A loose file's open channel gets a picture once the code names it.
static bool is_empty(const Wrapping *wrapping, int channel) {
  const ToyPass *pass = wrapping->pass;
  return pass->is_loose ? !(wrapping->used >> channel & 1) : pass->channels[channel].state == CHANNEL_OPEN;
}

static void declare_times(const Wrapping *wrapping, Text *header) {
  text_add(header, "uniform float " OURS "time0, " OURS "time1, " OURS "time2, " OURS
                   "time3;\n#define iChannelTime float[4](");
  for (int i = 0; i < TOY_SITE_CHANNELS; i++)
    text_addf(header, is_empty(wrapping, i) ? "%s0.0" : "%s" OURS "time%d", i ? ", " : "", i);
  text_add(header, ")\n");
}

static char *make_header(const Wrapping *wrapping) {
  const ToyPass *pass = wrapping->pass;
  Text header = {0};
  text_add(&header, pass->declarations ? pass->declarations : "");
  for (size_t i = 0; i < COUNT_OF(HOST_NAMES); i++) {
    const char *name = HOST_NAMES[i].name;
    if (*HOST_NAMES[i].declaration == '#' ? needs_macro(wrapping, name) : needs(wrapping, name))
      text_addf(&header, "%s\n", HOST_NAMES[i].declaration);
  }
  if (needs_macro(wrapping, "iChannelTime")) declare_times(wrapping, &header);
  for (int i = 0; i < TOY_CHANNELS; i++)
    if ((wrapping->used & ~wrapping->declared) >> i & 1)
      text_addf(&header, "uniform %s %s;\n", SAMPLER_TYPES[pass->channels[i].shape], SAMPLERS[i]);
  if (pass->has_keyboard) toy_declare_keyboard(&header);
  return header.chars;
}

static int last_line(ToyCode code) {
  int line = code.first_line;
  for (const char *at = code.text; (at = strchr(at, '\n')) && *++at;) line++;
  return line;
}

// main() counts as the user's last line: an error in it means a missing brace or a missing mainImage.
static bool add_main(const Wrapping *wrapping, GlslSource *source) {
  const Toy *toy = wrapping->toy;
  const ToyPass *pass = wrapping->pass;
  const char *text = IMAGE_MAIN;
  if (pass->target != EFFECT_OUTPUT)
    text = toy->spec->targets.items[pass->target].is_cube ? CUBE_MAIN : BUFFER_MAIN;
  const char *call = SOUND_CALLS[wrapping->has_old_sound];
  char *sound =
      string_format(pass->draws == DRAWS_SAMPLES ? SAMPLES_MAIN : WAVEFORM_MAIN, EFFECT_SAMPLES_IN_ROW, call);
  bool added =
      glsl_add_text(source, wrapping->drops_macro ? "#undef mainImage" : "", NULL, 1, NULL, toy->error) &&
      add_code(toy, source, (ToyCode){pass->code.file, pass->draws ? sound : text, last_line(pass->code)});
  free(sound);
  return added;
}

static bool write_source(const Wrapping *wrapping, EffectPass *into) {
  glsl_free(into->fragment);
  into->fragment = glsl_new(wrapping->toy->request->options);
  char *header = make_header(wrapping);
  bool done = add_user_text(wrapping, into->fragment, header) &&
              (wrapping->has_main || add_main(wrapping, into->fragment));
  free(header);
  return done;
}

static bool compiles(const Wrapping *wrapping, EffectPass *into, Error *fault) {
  *fault = (Error){0};
  return write_source(wrapping, into) && wrapping->toy->request->compiles(into, fault);
}

static bool gets_further(const Wrapping *wrapping, const Error *fault, const Error *before) {
  if (strcmp(fault->file, before->file) == 0) return fault->line > before->line;
  return strcmp(fault->file, wrapping->pass->code.file) == 0;
}

// Keeps each change of one channel that moves the first error further on. Returns whether none is left.
static bool change_shapes_singly(const Wrapping *wrapping, EffectPass *into, unsigned *open, Error *fault) {
  for (int step = 0; step < 2 * TOY_CHANNELS; step++) {
    if (!(*open >> step / 2 & 1)) continue;
    TexelShape *shape = &wrapping->pass->channels[step / 2].shape;
    *shape = step % 2 ? TEXELS_VOLUME : TEXELS_CUBE;
    Error next;
    if (compiles(wrapping, into, &next)) return true;
    if (gets_further(wrapping, &next, fault)) {
      *fault = next;
      *open &= ~(1U << step / 2);
      return change_shapes_singly(wrapping, into, open, fault);
    }
    *shape = TEXELS_FLAT;
  }
  return false;
}

static void set_shapes(ToyPass *pass, unsigned channels, TexelShape shape) {
  for (int i = 0; i < TOY_CHANNELS; i++)
    if (channels >> i & 1) pass->channels[i].shape = shape;
}

// A loose file does not say which of its channels are cubes or volumes, so the driver is asked.
static void find_shapes(const Wrapping *wrapping, EffectPass *into) {
  unsigned open = wrapping->used & ~wrapping->declared;
  for (int i = 0; i < TOY_CHANNELS; i++)
    if (wrapping->pass->channels[i].state == CHANNEL_WIRED) open &= ~(1U << i);
  Error fault;
  if (!open || compiles(wrapping, into, &fault) || change_shapes_singly(wrapping, into, &open, &fault))
    return;
  // Cubes that are read on one line have to change together.
  open &= (1U << TOY_SITE_CHANNELS) - 1;
  for (unsigned cubes = open; cubes; cubes = (cubes - 1) & open) {
    if (!(cubes & (cubes - 1))) continue;
    set_shapes(wrapping->pass, cubes, TEXELS_CUBE);
    if (compiles(wrapping, into, &fault)) return;
    set_shapes(wrapping->pass, cubes, TEXELS_FLAT);
  }
}

// A macro called mainImage is either the whole shader, or a way to wrap the function of that name.
static void settle_macro(Wrapping *wrapping, EffectPass *into) {
  const ToyPass *pass = wrapping->pass;
  Error fault;
  if (!toy_has_directive(pass->code.text, "define", "mainImage") &&
      !(pass->common.text && toy_has_directive(pass->common.text, "define", "mainImage")))
    return;
  if (compiles(wrapping, into, &fault)) return;
  wrapping->drops_macro = true;
  wrapping->drops_macro = compiles(wrapping, into, &fault);
}

static void settle_sound_call(Wrapping *wrapping, EffectPass *into) {
  Error fault;
  if (compiles(wrapping, into, &fault)) return;
  wrapping->has_old_sound = true;
  wrapping->has_old_sound = compiles(wrapping, into, &fault);
}

static void read_own_uniforms(Wrapping *wrapping) {
  size_t count;
  const GlslUniform *uniforms = glsl_uniforms(wrapping->alone, &count);
  for (const GlslUniform *uniform = uniforms; count; count--, uniform++) {
    if (strcmp(uniform->name, "iSampleRate") == 0)
      ARRAY_PUSH(wrapping->toy->spec->parameters,
                 (EffectParameter){.name = string_copy(uniform->name), .count = 1, .defaults = {44100}});
    for (int i = 0; i < TOY_CHANNELS; i++)
      for (size_t shape = 0; shape < COUNT_OF(SAMPLER_TYPES); shape++)
        if (strcmp(uniform->name, SAMPLERS[i]) == 0 && strcmp(uniform->type, SAMPLER_TYPES[shape]) == 0)
          wrapping->pass->channels[i].shape = (TexelShape)shape;
  }
}

static void study(Wrapping *wrapping) {
  const ToyPass *pass = wrapping->pass;
  wrapping->has_main = pass->is_loose && !pass->is_strict && glsl_declares(wrapping->alone, "main");
  bool pastes_names = glsl_mentions(wrapping->alone, "iChannel");
  for (int i = 0; i < TOY_CHANNELS; i++) {
    if (glsl_mentions(wrapping->alone, SAMPLERS[i]) || pass->channels[i].state == CHANNEL_WIRED ||
        (pastes_names && i < TOY_SITE_CHANNELS))
      wrapping->used |= 1U << i;
    if (!needs(wrapping, SAMPLERS[i])) wrapping->declared |= 1U << i;
  }
  read_own_uniforms(wrapping);
}

static void add_inputs(const Wrapping *wrapping, EffectPass *into) {
  ToyPass *pass = wrapping->pass;
  for (int i = 0; i < TOY_CHANNELS; i++) {
    ToyChannel *channel = pass->channels + i;
    if (!(wrapping->used >> i & 1)) continue;
    bool guessed_wrongly = channel->state == CHANNEL_GUESSED && channel->shape != TEXELS_FLAT;
    if (pass->is_loose && (channel->state == CHANNEL_OPEN || guessed_wrongly))
      toy_wire_open_channel(wrapping->toy, channel, SAMPLERS[i], pass->code.text);
    channel->input.is_empty = is_empty(wrapping, i);
    channel->input.sampler = string_copy(SAMPLERS[i]);
    channel->input.size_uniform = string_format("iChannelResolution[%d]", i);
    channel->input.fact_uniforms[STREAM_TIME] =
        string_format(needs(wrapping, "iChannelTime") ? OURS "time%d" : "iChannelTime[%d]", i);
    ARRAY_PUSH(into->inputs, channel->input);
    channel->input = (EffectInput){0};
  }
  wrapping->toy->fills_first_channel |= !is_empty(wrapping, 0);
  if (pass->has_keyboard) toy_feed_keyboard(wrapping->toy);
}

static bool wrap(Wrapping *wrapping) {
  Toy *toy = wrapping->toy;
  if (!add_user_text(wrapping, wrapping->alone, "")) return false;
  study(wrapping);
  ToyCode code = wrapping->pass->code;
  if (!wrapping->has_main && !wrapping->pass->draws && !glsl_mentions(wrapping->alone, "mainImage") &&
      !glsl_mentions(wrapping->alone, "mainCubemap"))
    return dialect_reject_entry(code.text, code.file, code.first_line, toy->error);
  EffectPass *into = effect_add_pass(toy->spec, wrapping->pass->target, toy->request->options);
  bool is_last = into->target == EFFECT_OUTPUT && wrapping->pass->draws != DRAWS_SAMPLES;
  into->draws_scene = is_last && wrapping->has_main;
  if (is_last && !dialect_add_vertex_file(into, toy->request, "", toy->error)) return false;
  (wrapping->pass->draws ? settle_sound_call : settle_macro)(wrapping, into);
  if (wrapping->pass->is_loose) find_shapes(wrapping, into);
  if (!write_source(wrapping, into)) return false;
  add_inputs(wrapping, into);
  dialect_add_image_inputs(&ARRAY_LAST(toy->spec->passes));
  return true;
}

bool toy_add_pass(Toy *toy, ToyPass *pass) {
  Wrapping wrapping = {.toy = toy, .pass = pass, .alone = glsl_new(toy->request->options)};
  bool done = wrap(&wrapping);
  glsl_free(wrapping.alone);
  return done;
}

void toy_free_channels(ToyPass *pass) {
  for (int i = 0; i < TOY_CHANNELS; i++) {
    free(pass->channels[i].input.path);
    free(pass->channels[i].input.texels.bytes);
  }
}
