#include "render/compile.h"

#include "base/embedded.h"
#include "base/hash.h"
#include "base/text.h"
#include "base/words.h"
#include "dialects/annotations.h"
#include "gpu/device.h"

_Static_assert((int)GLSL_STAGES == PROGRAM_STAGES, "a GlslStage indexes a program's texts");

static GlslSource *standard_stage(const char *name, const char *defines) {
  static const GlslOptions NO_OPTIONS = {0};
  GlslSource *source = glsl_new(&NO_OPTIONS);
  Error unused;
  glsl_add_text(source, defines, NULL, 1, NULL, &unused);
  glsl_add_text(source, embedded_find(name)->bytes, NULL, 1, NULL, &unused);
  return source;
}

static bool try_link(Compiled *compiled, GlslSource *const sources[GLSL_STAGES], GlslVersion version,
                     unsigned guards, ProgramFailure *failure) {
  char *texts[PROGRAM_STAGES] = {0};
  glsl_emit(sources, version, guards, compiled->injections, texts);
  free(failure->log);
  *failure = (ProgramFailure){0};
  compiled->program = program_new(texts, failure);
  compiled->hash = 0;
  for (int i = 0; i < GLSL_STAGES; i++) {
    if (texts[i]) compiled->hash = hash_string(compiled->hash, texts[i]);
    if (texts[i] && compiled->program) compiled->listings[i] = glsl_listing_new(sources[i], texts[i]);
    free(texts[i]);
  }
  return compiled->program != NULL;
}

// A linker gives no line, but names the stage that it could not join to the one before.
static int stage_at_fault(GlslSource *const sources[GLSL_STAGES], const ProgramFailure *failure,
                          int likeliest) {
  for (GlslStage stage = GLSL_TESS_CONTROL; failure->stage < 0 && stage < GLSL_STAGES; stage++)
    if (sources[stage] && strstr(failure->log, glsl_stage_name(stage)) && !strstr(failure->log, "fragment"))
      return stage;
  return failure->stage < 0 ? likeliest : failure->stage;
}

// The log that describes the text as its author meant it is that of the first version, without the guards.
// `parses` is set unless that attempt failed before the link.
static bool link_any_version(Compiled *compiled, GlslSource *const sources[GLSL_STAGES], int blamed,
                             bool *parses, Error *error) {
  GlslVersion versions[GLSL_MAX_VERSIONS];
  int count = glsl_versions(sources, gpu_limits()->glsl_version, versions);
  unsigned guards =
      GLSL_AS_BROWSERS | (strstr(gpu_limits()->renderer, "llvmpipe") ? GLSL_HIDE_ZERO_DIVISORS : 0);
  ProgramFailure failure = {0};
  bool linked = false, is_refused = false;
  for (int i = 0; i < count && !linked; i++) {
    // Browsers hold GLSL ES 1.00 to rules that no desktop driver checks, so it is no way round a refusal.
    if (is_refused && versions[i].number == 100) continue;
    linked = try_link(compiled, sources, versions[i], guards, &failure) ||
             try_link(compiled, sources, versions[i], 0, &failure);
    if (linked || i > 0) continue;
    glsl_explain(sources[stage_at_fault(sources, &failure, blamed)], failure.log, error);
    *parses = failure.stage < 0;
    is_refused = gpu_blames_webgl(failure.log);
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
  size_t count;
  const GlslUniform *uniforms = glsl_uniforms(source, &count);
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
    if (uniform->length > 0) *map_slot(&compiled->lengths, uniform_key(uniform->name)) = uniform->length;
    note_annotation(compiled, uniform);
    if (uniform->default_count)
      uniforms_put_numbers(&compiled->defaults, uniform->name, 0, uniform->defaults,
                           (size_t)uniform->default_count);
  }
}

static void note_members(Compiled *compiled, GlslSource *source) {
  size_t count;
  GlslMember *members = glsl_members(source, &count);
  for (const GlslMember *member = members; member && member < members + count; member++) {
    ARRAY_PUSH(compiled->members, string_copy(member->name));
    if (!member->block) continue;
    if (!member->instance) ARRAY_PUSH(compiled->declared, string_copy(member->name));
    if (member > members && member[-1].block == member->block) continue;
    ARRAY_PUSH(compiled->declared, string_copy(member->block));
    ARRAY_PUSH(compiled->blocks, (BlockName){string_copy(member->block),
                                             member->instance ? string_copy(member->instance) : NULL});
  }
  free(members);
}

static bool fragment_sees_each_draw(const GlslSource *source) {
  static const char *const NAMES[] = {"u_model", "u_mvp",    "u_normal_matrix",
                                      "u_color", "v_normal", "gl_PrimitiveID"};
  for (size_t i = 0; i < COUNT_OF(NAMES); i++)
    if (glsl_mentions(source, NAMES[i])) return true;
  return false;
}

// The driver does not say which format an image was declared with, but the text names it somewhere.
static unsigned named_formats(GlslSource *const sources[GLSL_STAGES]) {
  unsigned formats = 0;
  for (int i = 0; i < GLSL_STAGES; i++) {
    if (sources[i] && glsl_mentions(sources[i], "writeonly")) return 0; // needs no format
    for (int format = 0; sources[i] && FORMAT_NAMES[format]; format++)
      formats |= (unsigned)glsl_mentions(sources[i], FORMAT_NAMES[format]) << format;
  }
  return formats;
}

static void describe_inputs(Compiled *compiled, GlslSource *const sources[GLSL_STAGES]) {
  ARRAY_EACH (input, compiled->program->uniforms) {
    restore_name(input);
    *map_slot(&compiled->by_name, uniform_key(input->name)) =
        (int)(input - compiled->program->uniforms.items);
    if (input->type->kind == VALUE_IMAGE) input->formats = named_formats(sources);
    if (input->type->kind == VALUE_STORAGE) ARRAY_PUSH(compiled->declared, string_copy(input->name));
  }
  ARRAY_EACH (input, compiled->program->attributes) restore_name(input);
  for (int i = 0; i < GLSL_STAGES; i++) {
    if (sources[i]) note_declarations(compiled, sources[i]);
    if (sources[i]) note_members(compiled, sources[i]);
  }
  ARRAY_PUSH(compiled->members, NULL);
  ARRAY_PUSH(compiled->declared, NULL);
}

static bool compile_compute(Compiled *compiled, GlslSource *source, Error *error) {
  GlslSource *sources[GLSL_STAGES] = {[GLSL_COMPUTE] = source};
  bool parses = false;
  if (!link_any_version(compiled, sources, GLSL_COMPUTE, &parses, error)) return false;
  describe_inputs(compiled, sources);
  compiled->is_compute = true;
  return true;
}

static bool mentions_samples(GlslSource *fragment) {
  static const char *const NAMES[] = {"gl_SampleID",     "gl_SamplePosition", "gl_SampleMask",
                                      "gl_SampleMaskIn", "gl_NumSamples",     "interpolateAtSample",
                                      "sample"};
  for (size_t i = 0; i < COUNT_OF(NAMES); i++)
    if (glsl_mentions(fragment, NAMES[i])) return true;
  return false;
}

static void describe(Compiled *compiled, const EffectPass *pass, GlslSource *const sources[GLSL_STAGES]) {
  GlslStage last = glsl_stage_before(sources, GLSL_FRAGMENT);
  describe_inputs(compiled, sources);
  compiled->has_later_stages = last != GLSL_VERTEX;
  compiled->own_vertex = pass->stages[last] != NULL;
  compiled->own_fragment = pass->fragment != NULL;
  compiled->reads_surface = glsl_reads_surface(sources[last], sources[GLSL_FRAGMENT]);
  compiled->sees_each_draw = compiled->own_vertex || compiled->reads_surface ||
                             (pass->fragment && fragment_sees_each_draw(sources[GLSL_FRAGMENT]));
  compiled->may_leave_gaps = (compiled->own_vertex && !(pass->has_plain_vertex && last == GLSL_VERTEX)) ||
                             compiled->injections.each[0] ||
                             (pass->fragment && glsl_mentions(pass->fragment, "discard"));
  compiled->sees_samples = pass->fragment && mentions_samples(pass->fragment);
  compiled->sets_point_size = glsl_mentions(sources[last], "gl_PointSize");
  compiled->clip_distances = glsl_clip_distances(sources[last]);
  compiled->writes_depth = pass->fragment && (glsl_mentions(pass->fragment, "gl_FragDepth") ||
                                              glsl_mentions(pass->fragment, "gl_FragDepthEXT"));
  compiled->expects_points =
      compiled->sets_point_size || (pass->fragment && glsl_mentions(pass->fragment, "gl_PointCoord"));
  compiled->applies_color = !pass->vertex || glsl_mentions(sources[GLSL_VERTEX], "u_color");
}

// The built-in fragment shader uses as much as the user's last stage gives it.
static const char *defines_to_follow(GlslSource *source, GlslStage stage) {
  static const char *const DEFINES[2][2] = {
      {"#define PLAIN_COLOR\n", ""}, {"#define TEXTURED\n#define PLAIN_COLOR\n", "#define TEXTURED\n"}};
  return DEFINES[glsl_writes(source, stage, "v_uv")][glsl_writes(source, stage, "v_color")];
}

static bool check_support(GlslStage stage, Error *error) {
  return stage <= GLSL_FRAGMENT || gpu_require(stage == GLSL_COMPUTE    ? FEATURE_COMPUTE
                                               : stage == GLSL_GEOMETRY ? FEATURE_GEOMETRY
                                                                        : FEATURE_TESSELLATION,
                                               error);
}

static bool check_layers(const Compiled *compiled, Error *error) {
  const GlslListing *geometry = compiled->listings[GLSL_GEOMETRY];
  GlslPlace place = geometry ? glsl_listing_find(geometry, "gl_Layer") : (GlslPlace){0};
  return !place.file ||
         error_at(error, place.file, place.line,
                  "gl_Layer cannot choose a layer: draw once for each, after gfx.canvas(volume, layer)");
}

static const char *standard_fragment(const GlslInjections *injections) {
  for (int i = 0; i < GLSL_MAX_INJECTIONS && injections->each[i]; i++)
    if (injections->each[i]->standard_fragment) return injections->each[i]->standard_fragment;
  return "shaders/builtin/standard.frag";
}

bool compile_pass(Compiled *compiled, const EffectPass *pass, const StandardStages *standard,
                  GlslInjections injections, Error *error) {
  static const StandardStages USUAL = {"shaders/builtin/standard.vert", ""};
  if (!standard) standard = &USUAL;
  *compiled = (Compiled){.injections = injections};
  for (GlslStage stage = GLSL_VERTEX; stage < GLSL_STAGES; stage++)
    if (pass->stages[stage] && !(check_support(stage, error) && check_comments(pass->stages[stage], error)))
      return false;
  if (pass->compute) return compile_compute(compiled, pass->compute, error);
  GlslSource *sources[GLSL_STAGES];
  memcpy(sources, pass->stages, sizeof sources);
  GlslStage last = glsl_stage_before(sources, GLSL_FRAGMENT);
  if (!pass->fragment)
    sources[GLSL_FRAGMENT] =
        standard_stage(standard_fragment(&injections),
                       sources[last] ? defines_to_follow(sources[last], last) : standard->defines);
  if (!pass->vertex) sources[GLSL_VERTEX] = standard_stage(standard->vertex, standard->defines);
  bool parses = false;
  bool done = link_any_version(compiled, sources, pass->fragment ? GLSL_FRAGMENT : (int)last, &parses, error);
  // The built-in fragment stage was made to suit the one before.
  GlslSource *checked[GLSL_STAGES];
  memcpy(checked, pass->stages, sizeof checked);
  checked[GLSL_VERTEX] = sources[GLSL_VERTEX];
  if (parses) done = glsl_check_inputs(checked, error) && done;
  done = done && check_layers(compiled, error);
  if (done)
    describe(compiled, pass, sources);
  else
    compiled_free(compiled);
  if (!pass->vertex) glsl_free(sources[GLSL_VERTEX]);
  if (!pass->fragment) glsl_free(sources[GLSL_FRAGMENT]);
  return done;
}

Compiled compiled_variant(const Compiled *compiled, char *fragment) {
  Compiled variant = {memory_new(WIDENING_COUNT, sizeof(WideProgram)),
                      .sets_point_size = compiled->sets_point_size,
                      .clip_distances = compiled->clip_distances, .own_fragment = true,
                      .has_later_stages = compiled->has_later_stages};
  char *texts[PROGRAM_STAGES] = {0};
  for (int i = 0; i < GLSL_STAGES; i++) {
    GlslListing *listing = compiled->listings[i];
    if (!listing) continue;
    variant.listings[i] =
        i == GLSL_FRAGMENT ? glsl_listing_of_rewrite(listing, fragment) : glsl_listing_share(listing);
    texts[i] = variant.listings[i]->text;
  }
  variant.program = program_new_variant(compiled->program, texts, false);
  for (size_t i = 0; variant.program && i < variant.program->attributes.count; i++)
    restore_name(&variant.program->attributes.items[i]);
  return variant;
}

const ProgramInput *compiled_uniform(const Compiled *compiled, const char *name) {
  int position = map_get(&compiled->by_name, uniform_key(name));
  return position < 0 ? NULL : &compiled->program->uniforms.items[position];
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
  for (int i = 0; i < GLSL_STAGES; i++) glsl_listing_free(compiled->listings[i]);
  ARRAY_EACH (name, compiled->declared) free(*name);
  ARRAY_FREE(compiled->declared);
  ARRAY_EACH (name, compiled->members) free(*name);
  ARRAY_FREE(compiled->members);
  ARRAY_EACH (block, compiled->blocks) {
    free(block->name);
    free(block->instance);
  }
  ARRAY_FREE(compiled->blocks);
  map_free(&compiled->by_name);
  map_free(&compiled->lengths);
  uniforms_free(&compiled->defaults);
  ARRAY_EACH (parameter, compiled->annotated) effect_parameter_free(parameter);
  ARRAY_FREE(compiled->annotated);
}
