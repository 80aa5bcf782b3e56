// Shadertoy: saved JSON, and loose files with or without the VS Code extension's wiring.
#include "dialects/shadertoy/shadertoy.h"

#include "base/log.h"

// The first is for a file that declares it, and is left out where iChannel0 is empty.
static const HostUniform UNIFORMS[] = {
    {"iChannelTime", HOST_TIME},
    {"iResolution", HOST_RESOLUTION},
    {"iTime", HOST_TIME},
    {"iGlobalTime", HOST_TIME},
    {"iTimeDelta", HOST_DELTA},
    {"iGlobalDelta", HOST_DELTA},
    {"iDeltaTime", HOST_DELTA},
    {"iFrameRate", HOST_FRAME_RATE},
    {"iFrame", HOST_FRAME},
    {"iGlobalFrame", HOST_FRAME},
    {"iMouse", HOST_MOUSE_SHADERTOY},
    {"iDate", HOST_DATE_FROM_ZERO},
    {GLSL_RESERVED_PREFIX "time0", HOST_TIME},
    {GLSL_RESERVED_PREFIX "time1", HOST_TIME},
    {GLSL_RESERVED_PREFIX "time2", HOST_TIME},
    {GLSL_RESERVED_PREFIX "time3", HOST_TIME},
    {GLSL_RESERVED_PREFIX "now", HOST_TIME},
    {GLSL_RESERVED_PREFIX "face", HOST_FACE_BASIS},
    {GLSL_RESERVED_PREFIX "face_size", HOST_RESOLUTION},
    {NULL, 0},
};

// Ports to other hosts keep Shadertoy's names, as macros or variables of their own.
static bool leaves_to_host(const char *text, const char *name) {
  return dialect_mentions(text, name) && !toy_has_directive(text, "define", name) &&
         !dialect_declares_name(text, name);
}

static bool expects_this_host(const char *text) {
  static const char *const names[] = {"iResolution", "iTime", "iGlobalTime", "iMouse", "iChannel0"};
  bool has_other_host =
      dialect_declares_uniform(text, "resolution") || dialect_mentions(text, "u_resolution");
  for (size_t i = 0; i < COUNT_OF(names); i++)
    if (leaves_to_host(text, names[i]) || (!has_other_host && dialect_declares_uniform(text, names[i])))
      return true;
  return toy_has_directive(text, "iUniform", NULL) || toy_has_directive(text, "iKeyboard", NULL);
}

static bool detect(const DialectRequest *request) {
  const char *text = request->text;
  if (dialect_is_json(text)) return true;
  // A port to GLSL Sandbox keeps Shadertoy's names in branches that it leaves out.
  if (dialect_defines_function(text, "main"))
    return !dialect_declares_uniform(text, "resolution") && expects_this_host(text);
  return dialect_mentions(text, "mainImage") || dialect_defines_function(text, "mainSound") ||
         dialect_defines_function(text, "mainCubemap") || expects_this_host(text);
}

static bool describe(const DialectRequest *request, EffectSpec *spec, Error *error) {
  Toy toy = {.request = request, .spec = spec, .error = error};
  bool done = dialect_is_json(request->text) ? toy_describe_json(&toy) : toy_describe_loose(&toy);
  spec->uniforms = toy.fills_first_channel ? UNIFORMS : UNIFORMS + 1;
  if (spec->sound) spec->sound->uniforms = spec->uniforms;
  if (done && toy.missing.length)
    log_warning(request->path, 0, "generated stand-ins replace media that cannot be read here: %s",
                toy.missing.chars);
  ARRAY_EACH (slot, toy.slots) free(*slot);
  ARRAY_FREE(toy.slots);
  free(toy.missing.chars);
  return done;
}

const Dialect SHADERTOY_DIALECT = {"shadertoy", detect, describe};
