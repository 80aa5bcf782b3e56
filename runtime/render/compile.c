#include "render/compile.h"

#include "base/embedded.h"
#include "base/hash.h"
#include "base/text.h"
#include "base/words.h"
#include "dialects/annotations.h"
#include "gpu/device.h"

static GlslSource *standard_stage(const char *name, const char *defines) {
  static const GlslOptions NO_OPTIONS = {0};
  GlslSource *source = glsl_new(&NO_OPTIONS);
  Error unused;
  glsl_add_text(source, defines, NULL, 1, NULL, &unused);
  glsl_add_text(source, embedded_find(name)->bytes, NULL, 1, NULL, &unused);
  return source;
}

static bool try_link(Compiled *compiled, GlslSource *const sources[3], GlslVersion version, unsigned guards,
                     ProgramFailure *failure) {
  char *texts[PROGRAM_STAGES] = {0};
  glsl_emit(sources, version, guards, texts);
  free(failure->log);
  *failure = (ProgramFailure){0};
  compiled->program = program_new(texts, failure);
  compiled->hash = 0;
  for (int i = 0; i < 3; i++) {
    if (texts[i]) compiled->hash = hash_string(compiled->hash, texts[i]);
    if (texts[i] && compiled->program) compiled->listings[i] = glsl_listing_new(sources[i], texts[i]);
    free(texts[i]);
  }
  return compiled->program != NULL;
}

// The log that describes the text as its author meant it is that of the first version, without the guards.
// `parses` is set unless that attempt failed before the link.
static bool link_any_version(Compiled *compiled, GlslSource *const sources[3], int blamed, bool *parses,
                             Error *error) {
  GlslVersion versions[GLSL_MAX_VERSIONS];
  int count = glsl_versions(sources, gpu_limits()->glsl_version, versions);
  unsigned guards =
      GLSL_AS_BROWSERS | (strstr(gpu_limits()->renderer, "llvmpipe") ? GLSL_HIDE_ZERO_DIVISORS : 0);
  ProgramFailure failure = {0};
  bool linked = false;
  for (int i = 0; i < count && !linked; i++) {
    linked = try_link(compiled, sources, versions[i], guards, &failure) ||
             try_link(compiled, sources, versions[i], 0, &failure);
    if (linked || i > 0) continue;
    glsl_explain(sources[failure.stage < 0 ? blamed : failure.stage], failure.log, error);
    *parses = failure.stage < 0;
  }
  free(failure.log);
  *parses |= linked;
  return linked;
}

static void restore_name(ProgramInput *input) {
  char *name = glsl_user_name(input->name);
  free(input->name);
  input->name = name;
}

// Of two stages' defaults the later holds.
static void note_annotation(Compiled *compiled, const GlslUniform *uniform) {
  EffectParameter parameter;
  if (!annotation_describe(uniform, &parameter)) return;
  for (size_t i = compiled->annotated.count; i-- > 0;) {
    if (strcmp(compiled->annotated.items[i].name, uniform->name) != 0) continue;
    if (parameter.lacks_default) return;
    effect_parameter_free(&compiled->annotated.items[i]);
    ARRAY_REMOVE(compiled->annotated, i);
  }
  ARRAY_PUSH(compiled->annotated, effect_parameter_copy(&parameter));
}

static bool check_comments(GlslSource *source, Error *error) {
  size_t count = 0;
  const GlslUniform *uniforms = source ? glsl_uniforms(source, &count) : NULL;
  for (size_t i = 0; i < count; i++)
    if (!annotation_check(uniforms + i, error)) return false;
  return true;
}

static void note_declarations(Compiled *compiled, GlslSource *source) {
  size_t count;
  const GlslUniform *uniforms = glsl_uniforms(source, &count);
  for (const GlslUniform *uniform = uniforms; count-- > 0; uniform++) {
    if (string_starts_with(uniform->name, GLSL_RESERVED_PREFIX)) continue;
    ARRAY_PUSH(compiled->declared, string_copy(uniform->name));
    note_annotation(compiled, uniform);
    if (uniform->default_count)
      uniforms_put_numbers(&compiled->defaults, uniform->name, 0, uniform->defaults,
                           (size_t)uniform->default_count);
  }
}

static bool fragment_sees_each_draw(const GlslSource *source) {
  static const char *const NAMES[] = {"u_model", "u_mvp",    "u_normal_matrix",
                                      "u_color", "v_normal", "gl_PrimitiveID"};
  for (size_t i = 0; i < COUNT_OF(NAMES); i++)
    if (glsl_mentions(source, NAMES[i])) return true;
  return false;
}

// The driver does not say which format an image was declared with, but the text names it somewhere.
static unsigned named_formats(GlslSource *const sources[3]) {
  unsigned formats = 0;
  for (int i = 0; i < 3; i++) {
    if (sources[i] && glsl_mentions(sources[i], "writeonly")) return 0; // needs no format
    for (int format = 0; sources[i] && FORMAT_NAMES[format]; format++)
      formats |= (unsigned)glsl_mentions(sources[i], FORMAT_NAMES[format]) << format;
  }
  return formats;
}

static void describe_inputs(Compiled *compiled, GlslSource *const sources[3]) {
  ARRAY_EACH (input, compiled->program->uniforms) {
    restore_name(input);
    if (input->type->kind == VALUE_IMAGE) input->formats = named_formats(sources);
    if (input->type->kind == VALUE_STORAGE) ARRAY_PUSH(compiled->declared, string_copy(input->name));
  }
  ARRAY_EACH (input, compiled->program->attributes) restore_name(input);
  for (int i = 0; i < 3; i++)
    if (sources[i]) note_declarations(compiled, sources[i]);
  ARRAY_PUSH(compiled->declared, NULL);
}

static bool compile_compute(Compiled *compiled, GlslSource *source, Error *error) {
  GlslSource *sources[3] = {[GLSL_COMPUTE] = source};
  if (!gpu_limits()->max_work_groups[0])
    return error_set(
        error, "compute shaders need OpenGL 4.3, and %s offers %d.%d; gfx.supports(\"compute\") tells which",
        gpu_limits()->renderer, gpu_limits()->version / 100, gpu_limits()->version / 10 % 10);
  bool parses = false;
  if (!link_any_version(compiled, sources, GLSL_COMPUTE, &parses, error)) return false;
  describe_inputs(compiled, sources);
  compiled->is_compute = true;
  return true;
}

static void describe(Compiled *compiled, const EffectPass *pass, GlslSource *const sources[3]) {
  describe_inputs(compiled, sources);
  compiled->sees_each_draw =
      pass->vertex || (pass->fragment && fragment_sees_each_draw(sources[GLSL_FRAGMENT]));
  compiled->may_leave_gaps = pass->vertex || (pass->fragment && glsl_mentions(pass->fragment, "discard"));
  compiled->own_vertex = pass->vertex != NULL;
  compiled->own_fragment = pass->fragment != NULL;
  compiled->sets_point_size = glsl_mentions(sources[GLSL_VERTEX], "gl_PointSize");
  compiled->expects_points =
      compiled->sets_point_size || (pass->fragment && glsl_mentions(pass->fragment, "gl_PointCoord"));
  compiled->applies_color = !pass->vertex || glsl_mentions(sources[GLSL_VERTEX], "u_color");
}

// The built-in fragment shader uses as much as the user's vertex shader gives it.
static const char *defines_to_follow(GlslSource *vertex) {
  static const char *const DEFINES[2][2] = {
      {"#define PLAIN_COLOR\n", ""}, {"#define TEXTURED\n#define PLAIN_COLOR\n", "#define TEXTURED\n"}};
  return DEFINES[glsl_writes(vertex, "v_uv")][glsl_writes(vertex, "v_color")];
}

bool compile_pass(Compiled *compiled, const EffectPass *pass, const StandardStages *standard, Error *error) {
  static const StandardStages USUAL = {"shaders/builtin/standard.vert", ""};
  if (!standard) standard = &USUAL;
  *compiled = (Compiled){0};
  if (!check_comments(pass->vertex, error) || !check_comments(pass->fragment, error) ||
      !check_comments(pass->compute, error))
    return false;
  if (pass->compute) return compile_compute(compiled, pass->compute, error);
  GlslSource *sources[3] = {pass->vertex, pass->fragment};
  if (!pass->vertex) sources[GLSL_VERTEX] = standard_stage(standard->vertex, "");
  if (!pass->fragment)
    sources[GLSL_FRAGMENT] = standard_stage(
        "shaders/builtin/standard.frag", pass->vertex ? defines_to_follow(pass->vertex) : standard->defines);
  bool parses = false;
  bool done =
      link_any_version(compiled, sources, pass->fragment ? GLSL_FRAGMENT : GLSL_VERTEX, &parses, error);
  if (parses && pass->fragment) done = glsl_check_inputs(sources[GLSL_VERTEX], pass->fragment, error) && done;
  if (done)
    describe(compiled, pass, sources);
  else
    compiled_free(compiled);
  if (!pass->vertex) glsl_free(sources[GLSL_VERTEX]);
  if (!pass->fragment) glsl_free(sources[GLSL_FRAGMENT]);
  return done;
}

const ProgramInput *compiled_uniform(const Compiled *compiled, const char *name) {
  ARRAY_EACH (input, compiled->program->uniforms)
    if (strcmp(input->name, name) == 0) return input;
  return NULL;
}

bool compiled_attribute_is_custom(const ProgramInput *attribute) {
  static const char *const STANDARD[] = {"a_position",        "a_uv", "a_texcoord", "a_color", "a_normal",
                                         GLSL_PART_ATTRIBUTE, NULL};
  return words_find(STANDARD, attribute->name) < 0;
}

void compiled_free(Compiled *compiled) {
  program_free(compiled->program);
  for (size_t i = 0; compiled->wide && i < WIDENING_COUNT; i++) program_free(compiled->wide[i].program);
  free(compiled->wide);
  for (int i = 0; i < 3; i++) glsl_listing_free(compiled->listings[i]);
  ARRAY_EACH (name, compiled->declared) free(*name);
  ARRAY_FREE(compiled->declared);
  uniforms_free(&compiled->defaults);
  ARRAY_EACH (parameter, compiled->annotated) effect_parameter_free(parameter);
  ARRAY_FREE(compiled->annotated);
}
