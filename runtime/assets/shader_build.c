#include "assets/shader_build.h"

#include "assets/feeds.h"
#include "assets/media.h"
#include "base/embedded.h"
#include "base/hash.h"
#include "base/path.h"
#include "base/text.h"
#include "dialects/annotations.h"
#include "dialects/dialect.h"
#include "dialects/rule.h"
#include "glsl/shader_text.h"
#include "sound/sound.h"
#include "tuning/settings.h"

const char *const SHADER_STAGE_KEYS[GLSL_STAGES] = {[GLSL_VERTEX] = "vertex",
                                                    [GLSL_FRAGMENT] = "fragment",
                                                    [GLSL_COMPUTE] = "compute",
                                                    [GLSL_TESS_CONTROL] = "tess_control",
                                                    [GLSL_TESS_EVALUATION] = "tess_evaluation",
                                                    [GLSL_GEOMETRY] = "geometry"};

static const GlslOptions NO_OPTIONS = {0};
// What the command line chose.
static struct {
  const GlslOptions *options;
  const char *dialect;
} chosen = {.options = &NO_OPTIONS};

void shader_build_configure(const GlslOptions *options, const char *dialect) {
  chosen.options = options;
  chosen.dialect = dialect;
}

static bool add_stage(GlslSource *source, const StageSpec *stage, Watch *watch, Error *error) {
  return stage->text ? glsl_add_text(source, stage->text, stage->path, stage->line, watch, error)
                     : glsl_add_file(source, stage->path, watch, error);
}

static bool read_stage(GlslSource **source, const StageSpec *stage, Watch *watch, Error *error) {
  if (!stage->path) return true;
  *source = glsl_new(chosen.options);
  return add_stage(*source, stage, watch, error);
}

// A script that gives its own vertex shader gets just what it wrote.
static bool describe_stages(EffectSpec *spec, const StageSpec stages[GLSL_STAGES], Watch *watch,
                            Error *error) {
  ARRAY_PUSH(spec->passes, (EffectPass){.target = EFFECT_OUTPUT});
  EffectPass *pass = spec->passes.items;
  for (int i = 0; i < GLSL_STAGES; i++)
    if (!read_stage(&pass->stages[i], &stages[i], watch, error)) return false;
  if (pass->vertex && pass->fragment && glsl_mentions(pass->fragment, "gl_Position") &&
      !glsl_mentions(pass->vertex, "gl_Position"))
    return error_at(
        error, stages[GLSL_FRAGMENT].path, 0,
        "the two shaders seem to be swapped: the fragment shader writes gl_Position, and the vertex "
        "shader, which comes first, does not");
  if (pass->fragment) dialect_add_image_inputs(pass);
  return true;
}

// Without the layout, a driver would space out an array of floats as it likes.
static bool describe_compute(EffectSpec *spec, const StageSpec *stage, Watch *watch, Error *error) {
  GlslSource *source = glsl_new(chosen.options);
  ARRAY_PUSH(spec->passes, (EffectPass){.compute = source, .target = EFFECT_OUTPUT});
  return glsl_add_text(source, "layout(std430) buffer;\n", NULL, 1, NULL, error) &&
         add_stage(source, stage, watch, error);
}

static bool compiles(const EffectPass *pass, Error *error) {
  Compiled compiled;
  if (!compile_pass(&compiled, pass, NULL, (GlslInjections){0}, error)) return false;
  compiled_free(&compiled);
  return true;
}

static bool describe_dialect(EffectSpec *spec, const StageSpec stages[GLSL_STAGES], unsigned flags,
                             Watch *watch, Error *error) {
  const StageSpec *fragment = &stages[GLSL_FRAGMENT];
  Blob file = {0};
  if (!fragment->text && !watch_read(watch, fragment->path, EFFECT_MAX_FILE_BYTES, &file, error))
    return false;
  // One zero may end the file, as when it was saved from a C string.
  if (!shader_text_check(&(Blob){file.bytes, file.size ? file.size - 1 : 0}, fragment->path, error)) {
    free(file.bytes);
    return false;
  }
  DialectRequest request = {.path = fragment->path,
                            .text = string_skip_bom(fragment->text ? fragment->text : file.bytes),
                            .first_line = fragment->text ? fragment->line : 1,
                            .is_file = !fragment->text,
                            .stands_alone = flags & SHADER_STANDS_ALONE,
                            .vertex_path = stages[GLSL_VERTEX].path,
                            .has_model = flags & SHADER_HAS_MODEL,
                            .model_has_uvs = flags & SHADER_MODEL_HAS_UVS,
                            .model_has_colors = flags & SHADER_MODEL_HAS_COLORS,
                            .images = (int)(flags / SHADER_IMAGE),
                            .has_sound = flags & SHADER_HAS_SOUND,
                            .may_have_microphone = media_may_have_microphone(),
                            .may_have_camera = media_may_have_camera(),
                            .options = flags & SHADER_IS_BUILT_IN ? &NO_OPTIONS : chosen.options,
                            .watch = watch,
                            .compiles = compiles};
  bool is_compute =
      path_has_extension(request.path, "comp") || dialect_mentions(request.text, "local_size_x");
  bool described;
  if (flags & SHADER_IS_RULE)
    described = rule_describe(&request, fragment->declarations, spec, error);
  else if (is_compute)
    described = describe_compute(spec, &(StageSpec){request.path, request.text, request.first_line, NULL},
                                 watch, error);
  else
    described = dialect_describe(request.stands_alone ? chosen.dialect : NULL, &request, spec, error);
  free(file.bytes);
  return described;
}

static void add_parameters(Compiled *compiled, const EffectSpec *spec) {
  compiled->host_uniforms = spec->uniforms;
  ARRAY_EACH (parameter, spec->parameters)
    if (parameter->count)
      uniforms_put_numbers(&compiled->defaults, parameter->name, 0, parameter->defaults,
                           (size_t)parameter->count);
}

// Comments are no part of the compiled text, but a shader whose default differs is another shader.
static void hold_parameter(Parameters *held, Compiled *compiled, EffectParameter declared, unsigned flags,
                           const Watch *watch) {
  enum { MAX_PARAMETERS = 1024 }; // of one pass; the rest stay plain uniforms
  if (held->count == MAX_PARAMETERS) return;
  if (!declared.file || builtin_find(declared.name, compiled->host_uniforms)) return;
  if (declared.lacks_default && declared.syntax != SYNTAX_INITIALISER &&
      uniforms_find(&compiled->defaults, declared.name))
    return; // the host has one
  ARRAY_EACH (parameter, *held)
    if (strcmp((*parameter)->declared.name, declared.name) == 0) return;
  if (!declared.control) annotation_guess_control(&declared);
  if (flags & SHADER_IS_BUILT_IN) declared.syntax = SYNTAX_BUILT_IN;
  ARRAY_PUSH(*held, parameter_hold(&declared, watch ? watch_hash(watch, declared.file) : 0));
  compiled->hash = hash_bytes(compiled->hash, declared.defaults, sizeof declared.defaults);
}

static Parameters hold_parameters(Compiled *compiled, const EffectSpec *spec, unsigned flags,
                                  const Watch *watch) {
  Parameters held = {0};
  ARRAY_EACH (declared, spec->parameters) hold_parameter(&held, compiled, *declared, flags, watch);
  ARRAY_EACH (declared, compiled->annotated) hold_parameter(&held, compiled, *declared, flags, watch);
  ARRAY_EACH (parameter, held) {
    char *name = parameter_setting_name(&(*parameter)->declared),
         *full_name = parameter_full_name(&(*parameter)->declared);
    settings_note_name(name);
    settings_note_name(full_name);
    free(full_name);
    free(name);
  }
  for (char **name = compiled->declared.items; *name && !(flags & SHADER_IS_BUILT_IN); name++)
    settings_note_name(*name);
  return held;
}

static Shader *compile_effect(EffectSpec *spec, unsigned flags, Watch *watch, Error *error);

// Shadertoy plays three minutes of it.
static bool compile_sound(Effect *effect, unsigned flags, Watch *watch, Error *error) {
  EffectSpec *spec = effect->spec.sound;
  if (!spec) return true;
  effect->spec.sound = NULL;
  effect->sound_pass = compile_effect(spec, flags, watch, error);
  free(spec);
  Samples *samples = effect->sound_pass ? samples_new((int64_t)180 * SAMPLE_RATE, error) : NULL;
  effect->sound = samples ? (Object *)sound_new(SOUND_MADE, "", samples, error) : NULL;
  return effect->sound != NULL;
}

// Takes over the description.
static Shader *compile_effect(EffectSpec *spec, unsigned flags, Watch *watch, Error *error) {
  Effect *effect = memory_new(1, sizeof *effect);
  effect->spec = *spec;
  uint64_t hash = 0;
  ARRAY_EACH (pass, effect->spec.passes) {
    Compiled compiled;
    if (!feeds_load(effect, pass, watch, error) ||
        !compile_pass(&compiled, pass, NULL, (GlslInjections){0}, error))
      break;
    pass->may_leave_gaps |= pass->fragment && glsl_mentions(pass->fragment, "discard");
    if (pass != &ARRAY_LAST(effect->spec.passes)) effect_pass_drop_sources(pass);
    add_parameters(&compiled, spec);
    Parameters parameters = hold_parameters(&compiled, spec, flags, watch);
    compiled.hash = hash = hash_bytes(hash, &compiled.hash, sizeof compiled.hash);
    if (pass == &ARRAY_LAST(effect->spec.passes)) {
      Shader *shader = shader_new(&compiled, effect, parameters);
      if (compile_sound(effect, flags, watch, error)) return shader;
      object_drop(shader);
      return NULL;
    }
    ARRAY_PUSH(effect->earlier, shader_new(&compiled, NULL, parameters));
  }
  effect_free(effect);
  return NULL;
}

// "toy.json<part>Buffer A" becomes the file, and a word after the line's number.
static void name_the_parts(Error *error) {
  Text message = {0};
  char *part = strchr(error->file, GLSL_FILE_PART[0]);
  if (part) {
    *part = '\0';
    text_addf(&message, "in %s: ", part + 1);
  }
  const char *rest = error->message;
  for (const char *mark; (mark = strchr(rest, GLSL_FILE_PART[0]));) {
    const char *line = mark + strcspn(mark, ":'"), *end = line + strspn(line, ":0123456789");
    text_addf(&message, "%.*s%.*s in %.*s%s", (int)(mark - rest), rest, (int)(end - line), line,
              (int)(line - mark - 1), mark + 1, end > line ? ":" : "");
    rest = end;
  }
  text_add(&message, rest);
  error_at(error, error->file, error->line, "%s", message.chars);
  free(message.chars);
}

Shader *shader_build(const StageSpec stages[GLSL_STAGES], unsigned flags, Watch *watch, Error *error) {
  EffectSpec spec = {0};
  bool has_dialect = stages[GLSL_FRAGMENT].path && (!stages[GLSL_VERTEX].path || flags & SHADER_STANDS_ALONE);
  for (int i = GLSL_TESS_CONTROL; i < GLSL_STAGES; i++) has_dialect &= !stages[i].path;
  bool described = stages[GLSL_COMPUTE].path ? describe_compute(&spec, &stages[GLSL_COMPUTE], watch, error)
                   : has_dialect             ? describe_dialect(&spec, stages, flags, watch, error)
                                             : describe_stages(&spec, stages, watch, error);
  if (!described) effect_spec_free(&spec);
  if (described && !(flags & SHADER_IS_BUILT_IN)) settings_name_images(&spec);
  Shader *shader = described ? compile_effect(&spec, flags, watch, error) : NULL;
  if (!shader) name_the_parts(error);
  if (shader && flags & SHADER_IS_BUILT_IN) shader->compiled.own_fragment = false;
  return shader;
}

Shader *shader_build_embedded(const char *name, Error *error) {
  return shader_build((StageSpec[GLSL_STAGES]){{0}, {name, embedded_find(name)->bytes, 1, NULL}},
                      SHADER_IS_BUILT_IN, NULL, error);
}
