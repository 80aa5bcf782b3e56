// Chooses the versions to try, and writes a program's stages for one of them.
#include "glsl/rewrite/private.h"

static const char PACKING_FUNCTIONS[] =
    "packHalf2x16 unpackHalf2x16 packUnorm2x16 unpackUnorm2x16 packSnorm2x16 unpackSnorm2x16 packUnorm4x8 "
    "unpackUnorm4x8 packSnorm4x8 unpackSnorm4x8";

// The lowest desktop version that has the features of this one, and that every core context accepts.
static int desktop_equivalent(GlslVersion version) {
  if (version.es && version.number > 300) return version.number == 310 ? 430 : 450;
  return version.number > 330 ? version.number : 330;
}

static void offer(GlslVersion *versions, int *count, GlslVersion version) {
  for (int i = 0; i < *count; i++)
    if (versions[i].number == version.number) return;
  versions[(*count)++] = version;
}

int glsl_versions(GlslSource *const stages[GLSL_STAGES], int highest,
                  GlslVersion versions[GLSL_MAX_VERSIONS]) {
  int lowest = 0, wanted = 0, newest = 0, newest_es = 0, count = 0;
  bool suits_es2 = true;
  for (GlslStage stage = GLSL_VERTEX; stage < GLSL_STAGES; stage++) {
    if (!stages[stage]) continue;
    suits_es2 &= stage <= GLSL_FRAGMENT;
    if (glsl_stage_version(stage) > lowest) lowest = glsl_stage_version(stage);
    GlslVersion own = stages[stage]->version;
    if (desktop_equivalent(own) > wanted) wanted = desktop_equivalent(own);
    if (own.number > newest) newest = own.number;
    if (own.es && own.number > newest_es) newest_es = own.number;
  }
  if (wanted < lowest) wanted = lowest;
  if (highest < lowest) highest = lowest;
  offer(versions, &count, (GlslVersion){wanted < highest ? wanted : highest, false});
  offer(versions, &count, (GlslVersion){lowest, false});
  if (newest_es >= 300) offer(versions, &count, (GlslVersion){newest_es, true});
  if (newest < 130 && suits_es2) offer(versions, &count, (GlslVersion){100, true});
  offer(versions, &count, (GlslVersion){highest, false});
  return count;
}

GlslStage glsl_stage_before(GlslSource *const stages[GLSL_STAGES], GlslStage stage) {
  for (GlslStage earlier = stage == GLSL_FRAGMENT ? GLSL_STAGES : stage; earlier > GLSL_TESS_CONTROL;)
    if (stages[--earlier]) return earlier;
  return GLSL_VERTEX;
}

const char *glsl_stage_name(GlslStage stage) {
  static const char *const NAMES[] = {
      "vertex", "fragment", "compute", "tessellation control", "tessellation evaluation", "geometry"};
  return NAMES[stage];
}

// With a brace missing, the driver should meet the end of the user's text and not the wrapper. A control
// stage may call barrier() only in main() itself.
bool glsl_can_wrap_main(const Rewrite *rewrite) {
  const Word *entry = glsl_find_word(rewrite->source, "main");
  return entry && entry->use.is_function && !entry->macro.changes && rewrite->source->depth == 0 &&
         rewrite->stage != GLSL_TESS_CONTROL;
}

static void wrap_main(Rewrite *rewrite) {
  GlslSource *source = rewrite->source;
  const Word *entry = glsl_find_word(source, "main");
  if (!glsl_can_wrap_main(rewrite)) return;
  if (!rewrite->colour && !rewrite->start_of_main.length && !rewrite->end_of_main.length) return;
  ARRAY_EACH (token, source->tokens)
    if (token->word == entry) edit_of(rewrite, token)->instead = GLSL_RENAMED "main";
  // Mesa 22 can crash on an index into a colour that came from a uniform block, and a swizzle is safe only
  // ahead of the user's macros.
  if (rewrite->colour)
    text_add(&rewrite->head,
             "uniform bool " GLSL_PREMULTIPLY_UNIFORM ";\nfloat " GLSL_ALPHA "(vec4 c) { return c.a; }\n");
  text_add(&rewrite->tail, "void main() {");
  text_append(&rewrite->tail, rewrite->start_of_main.chars, rewrite->start_of_main.length);
  text_add(&rewrite->tail, " " GLSL_RENAMED "main();");
  text_append(&rewrite->tail, rewrite->end_of_main.chars, rewrite->end_of_main.length);
  if (rewrite->colour)
    text_addf(&rewrite->tail,
              " if (" GLSL_PREMULTIPLY_UNIFORM " && " GLSL_ALPHA "(%s) < 1.0) %s *= vec4(vec3(" GLSL_ALPHA
              "(%s)), 1.0);",
              rewrite->colour, rewrite->colour, rewrite->colour);
  text_add(&rewrite->tail, " }\n");
}

// Where `z` is a macro with parameters, Mesa takes the bracket of `v.z)` for the macro's and swallows the
// newlines after it, directives and all. A token between the two prevents that.
static void part_macros_from_brackets(Rewrite *rewrite) {
  const Tokens *tokens = &rewrite->source->tokens;
  bool any = false;
  for (size_t i = 1; i < tokens->count; i++) {
    const Token *token = tokens->items + i;
    if (token->in_directive || !token_is(token, ")") || !token[-1].word->macro.has_parameters) continue;
    edit_of(rewrite, token)->before = " " GLSL_RESERVED_PREFIX "nothing";
    any = true;
  }
  if (any) text_add(&rewrite->head, "#define " GLSL_RESERVED_PREFIX "nothing\n");
}

typedef struct {
  GlslSource *source;
  Text text;
} Writer;

static void write_lines(Writer *writer, const char *lines, Place place) {
  if (!lines) return;
  text_add(&writer->text, lines);
  for (; (lines = strchr(lines, '\n')); lines++) ARRAY_PUSH(writer->source->emitted_lines, place);
}

static void write_line(Writer *writer, char *line, Place place) {
  write_lines(writer, line, place);
  free(line);
}

static bool uses_any(const GlslSource *source, const char *names) {
  for (size_t i = 0; i < source->word_slots; i++) {
    const Word *word = source->words[i];
    if (word && word->use.used && word->role == ROLE_NAME && glsl_listed(names, word->text)) return true;
  }
  return false;
}

static bool keeps_extension(const Rewrite *rewrite, const char *name) {
  if (glsl_listed(
          "GL_GOOGLE_include_directive GL_GOOGLE_cpp_style_line_directive GL_ARB_shading_language_include",
          name))
    return false;
  if (glsl_listed(GLSL_BROWSER_EXTENSIONS, name)) return targets_es2(rewrite);
  // Every core context has these built in.
  if (glsl_listed("GL_EXT_gpu_shader4 GL_EXT_texture_array GL_ARB_texture_rectangle GL_ARB_draw_buffers "
                  "GL_ARB_shader_texture_lod GL_EXT_shadow_samplers",
                  name))
    return false;
  return rewrite->version.es ||
         !(string_starts_with(name, "GL_OES_") || string_starts_with(name, "GL_WEBGL_"));
}

static void write_preamble(Writer *writer, const Rewrite *rewrite) {
  GlslVersion version = rewrite->version;
  const char *profile = targets_es2(rewrite) ? "" : version.es ? " es" : " core";
  write_line(writer, string_format("#version %d%s\n", version.number, profile), (Place){0});
  ARRAY_EACH (extension, writer->source->extensions) {
    if (!keeps_extension(rewrite, extension->name)) continue;
    bool required = extension->required && version.es == writer->source->version.es;
    write_line(writer,
               string_format("#extension %s : %s\n", extension->name, required ? "require" : "enable"),
               extension->place);
  }
  if (!version.es && version.number < 420 && uses_any(writer->source, PACKING_FUNCTIONS))
    write_lines(writer, "#extension GL_ARB_shading_language_packing : enable\n", (Place){0});
  if (targets_es2(rewrite) && uses_any(writer->source, "dFdx dFdy fwidth"))
    write_lines(writer, "#extension GL_OES_standard_derivatives : enable\n", (Place){0});
}

static void write_precisions(Writer *writer, const Rewrite *rewrite) {
  static const char *const types[] = {"float",
                                      "int",
                                      "sampler2D",
                                      "samplerCube",
                                      "sampler3D",
                                      "sampler2DArray",
                                      "sampler2DShadow",
                                      "samplerCubeShadow",
                                      "sampler2DArrayShadow",
                                      "isampler2D",
                                      "isampler3D",
                                      "usampler2D",
                                      "usampler3D",
                                      "image2D",
                                      "image3D",
                                      "iimage2D",
                                      "uimage2D"};
  enum { ALWAYS_NEEDED = 4 };
  for (size_t i = 0; rewrite->version.es && i < COUNT_OF(types); i++)
    if (i < ALWAYS_NEEDED || uses_any(writer->source, types[i]))
      write_line(writer, string_format("precision highp %s;\n", types[i]), (Place){0});
}

static void write_token(Writer *writer, const Rewrite *rewrite, const Token *token) {
  const Edit *edit = edit_of(rewrite, token);
  char last = *(writer->text.chars ? writer->text.chars + writer->text.length - 1 : "\n");
  // Mesa joins the sign in `-MACRO` to one that the macro begins with, and reads `--`.
  bool may_join = (last == '-' || last == '+') && token_is_identifier(token);
  if ((token->spaced && last != '\n') || may_join) text_add(&writer->text, " ");
  if (edit->before) text_add(&writer->text, edit->before);
  text_add(&writer->text, spelling_of(rewrite, token));
  write_lines(writer, edit->after, token->place);
}

// Each line of code gets a line of its own, and each directive one line.
static void write_tokens(Writer *writer, const Rewrite *rewrite) {
  const Tokens *tokens = &writer->source->tokens;
  int brackets = 0;
  bool line_count_in_doubt = false;
  for (size_t i = 0; i < tokens->count;) {
    const Token *first = tokens->items + i;
    do {
      const Token *token = tokens->items + i++;
      write_token(writer, rewrite, token);
      if (!token->in_directive) brackets += token_is(token, "(") - token_is(token, ")");
    } while (i < tokens->count && !tokens->items[i].starts_line &&
             (first->in_directive || tokens->items[i].place.line == first->place.line));
    write_lines(writer, "\n", first->place);
    // Mesa loses count of the lines inside a macro's arguments.
    if (!brackets && line_count_in_doubt && glsl_listed("; { }", tokens->items[i - 1].word->text)) {
      write_line(writer, string_format("#line %zu\n", writer->source->emitted_lines.count + 2), first->place);
      line_count_in_doubt = false;
    }
    line_count_in_doubt |= brackets > 0;
  }
}

static char *write_stage(const Rewrite *rewrite) {
  Writer writer = {.source = rewrite->source};
  writer.source->emitted_lines.count = 0;
  write_preamble(&writer, rewrite);
  write_precisions(&writer, rewrite);
  writer.source->emitted_preamble = writer.source->emitted_lines.count;
  writer.source->emitted_colour = rewrite->colour;
  write_lines(&writer, rewrite->head.chars, (Place){0});
  write_tokens(&writer, rewrite);
  write_lines(&writer, rewrite->tail.chars, (Place){0});
  return writer.text.chars;
}

Rewrite glsl_begin_rewrite(GlslSource *source, GlslStage stage, GlslVersion version, unsigned guards) {
  // An empty token lies just past the end, so that a look ahead is safe in a text that is cut short.
  ARRAY_PUSH(source->tokens, (Token){.word = glsl_word(source, "")});
  source->tokens.count--;
  return (Rewrite){.source = source,
                   .stage = stage,
                   .version = version,
                   .guards = guards,
                   .declarations = glsl_scan(source),
                   .edits = memory_new(source->tokens.count, sizeof(Edit))};
}

void glsl_end_rewrite(Rewrite *rewrite) {
  ARRAY_FREE(rewrite->declarations);
  free(rewrite->edits);
  free(rewrite->head.chars);
  free(rewrite->tail.chars);
  free(rewrite->start_of_main.chars);
  free(rewrite->end_of_main.chars);
}

static void rewrite_stage(Rewrite *rewrite, const Rewrite *before) {
  glsl_choose_names(rewrite);
  glsl_rename_overloads(rewrite);
  glsl_declare_inputs(rewrite, before);
  glsl_declare_outputs(rewrite);
  glsl_apply_names(rewrite);
  if (rewrite->guards) glsl_walk(rewrite);
  glsl_zero_variables(rewrite);
  if (rewrite->guards & GLSL_AS_BROWSERS) glsl_supply_returns(rewrite);
  glsl_widen_outputs(rewrite);
  glsl_cut_out_sprites(rewrite);
  glsl_inject(rewrite);
  wrap_main(rewrite);
  part_macros_from_brackets(rewrite);
}

void glsl_emit(GlslSource *const stages[GLSL_STAGES], GlslVersion version, unsigned guards,
               GlslInjections injections, char *texts[GLSL_STAGES]) {
  Rewrite rewrites[GLSL_STAGES] = {0};
  for (GlslStage stage = GLSL_VERTEX; stage < GLSL_STAGES; stage++) {
    texts[stage] = NULL;
    if (!stages[stage]) continue;
    glsl_free(stages[stage]->emitted);
    stages[stage]->emitted = glsl_expand(stages[stage], !(guards & GLSL_AS_BROWSERS));
    rewrites[stage] = glsl_begin_rewrite(stages[stage]->emitted, stage, version, guards);
    rewrites[stage].injections = injections;
  }
  if (stages[GLSL_VERTEX] && stages[GLSL_FRAGMENT] &&
      glsl_stage_before(stages, GLSL_FRAGMENT) == GLSL_VERTEX) {
    if (guards) glsl_keep_sprites_in_parts(&rewrites[GLSL_VERTEX], &rewrites[GLSL_FRAGMENT]);
    glsl_find_supplies(&rewrites[GLSL_VERTEX], &rewrites[GLSL_FRAGMENT]);
  }
  for (GlslStage stage = GLSL_VERTEX; stage < GLSL_STAGES; stage++) {
    if (!stages[stage]) continue;
    GlslStage before = glsl_stage_before(stages, stage);
    rewrite_stage(&rewrites[stage], stages[before] && stage != GLSL_COMPUTE ? &rewrites[before] : NULL);
    texts[stage] = write_stage(&rewrites[stage]);
  }
  for (Rewrite *rewrite = rewrites; rewrite < rewrites + GLSL_STAGES; rewrite++) glsl_end_rewrite(rewrite);
}
