// Checks that each input which a stage reads is written by the one before. Drivers link such a program
// all the same, and give the input any value.
#include "base/words.h"
#include "glsl/rewrite/private.h"

enum { MAX_VARYINGS = 256 }; // more than drivers allow

typedef struct {
  const Word *word;
  const char *name;   // by which the stages match it
  const char *type;   // NULL where a macro hides it
  const Token *place; // NULL for one that Luster declares
  int location;
  bool is_array;
} Varying;

typedef ARRAY(Varying) Varyings;

// The names that a stage may use without declaring them, and the varying that each stands for.
static const char *const IMPLIED[][2] = {{"v_uv", "v_uv"},
                                         {"v_color", "v_color"},
                                         {"v_normal", "v_normal"},
                                         {"v_position", "v_position"},
                                         {"v_age", "v_age"},
                                         {"v_seed", "v_seed"},
                                         {"gl_Color", "v_color"},
                                         {"gl_FrontColor", "v_color"},
                                         {"gl_TexCoord", "gl_TexCoord"}};

static Varyings find_varyings(const Rewrite *rewrite, Storage wanted) {
  Varyings found = {0};
  Storage block = STORAGE_NONE;
  ARRAY_EACH (declaration, rewrite->declarations) {
    if (declaration->kind == DECLARES_STRUCT) block = declaration->storage;
    bool is_member = declaration->kind == DECLARES_MEMBER;
    if (!is_member && (declaration->kind != DECLARES_VARIABLE || declaration->name->depth)) continue;
    Storage storage = is_member ? block : declaration->storage;
    const Word *name = declaration->name->word, *type = declaration->type->word;
    if ((storage != wanted && storage != STORAGE_VARYING) || string_starts_with(name->text, "gl_")) continue;
    bool in_doubt = type->macro.changes || declaration->name->branch;
    if (found.count < MAX_VARYINGS)
      ARRAY_PUSH(found, (Varying){name, name->text, in_doubt ? NULL : type->text, declaration->name,
                                  declaration->location, declaration->dimensions > 0});
  }
  for (size_t i = 0; i < COUNT_OF(IMPLIED); i++) {
    const Word *word = glsl_undeclared(rewrite->source, IMPLIED[i][0]);
    if (word)
      ARRAY_PUSH(found, (Varying){word, IMPLIED[i][1], glsl_built_in_type(IMPLIED[i][1]), NULL, LOCATION_NONE,
                                  false});
  }
  return found;
}

// A location takes precedence over a name, and an output that is written over one that is not.
static const Varying *find_output(const Varyings *outputs, const Varying *input, const char *name) {
  const Varying *found = NULL;
  ARRAY_EACH (output, *outputs) {
    if (input->location >= 0 && output->location == input->location) return output;
    if (strcmp(output->name, name) == 0 && (!found || output->word->use.is_written)) found = output;
  }
  return found;
}

static void list_outputs(Text *message, const Varyings *outputs, const char *missing) {
  ARRAY(const char *) names = {0};
  ARRAY_EACH (output, *outputs) {
    if (!output->word->use.is_written || string_starts_with(output->name, GLSL_RESERVED_PREFIX)) continue;
    text_addf(message, "%s%s%s%s", names.count ? ", " : "; it writes ", output->type ? output->type : "",
              output->type ? " " : "", output->name);
    ARRAY_PUSH(names, output->name);
  }
  if (!names.count) text_add(message, "; it writes no outputs");
  ARRAY_PUSH(names, NULL);
  const char *nearest = missing ? words_nearest(names.items, missing) : NULL;
  if (nearest) text_addf(message, " (did you mean '%s'?)", nearest);
  ARRAY_FREE(names);
}

static bool check_input(const Rewrite *writer, const Rewrite *reader, const Varyings *outputs,
                        const Varying *input, Error *error) {
  const Token *read_at = input->word->use.read_at;
  // Before the fragment stage, every input is an array, and its name may also be that of an output's member.
  bool is_last = reader->stage == GLSL_FRAGMENT;
  if (!read_at || input->location == LOCATION_UNKNOWN || (!is_last && input->word->use.is_written))
    return true;
  const Varying *output = find_output(outputs, input, input->name);
  if (!output && strcmp(input->name, "gl_TexCoord") == 0) output = find_output(outputs, input, "v_uv");
  const Word *namesake = glsl_find_word(writer->source, input->name);
  if (is_last && writer->stage == GLSL_VERTEX && glsl_is_supplied(input->name) &&
      !(namesake && namesake->use.used))
    return true;
  if (!output && namesake && namesake->use.is_written && !namesake->use.is_variable)
    return true; // by a macro
  bool types_differ =
      output && input->type && output->type &&
      (strcmp(input->type, output->type) != 0 || (is_last && input->is_array != output->is_array));
  if (output && output->word->use.is_written && !types_differ) return true;
  const char *stage = writer->source->origin.file ? glsl_stage_name(writer->stage) : "built-in vertex";
  Text message = {0};
  text_addf(&message, "the %s shader reads the input '%s'", glsl_stage_name(reader->stage),
            input->word->text);
  if (types_differ)
    text_addf(&message, " as %s%s, but the %s shader has it as %s%s", input->type,
              input->is_array ? "[]" : "", stage, output->type, output->is_array ? "[]" : "");
  else
    text_addf(&message, ", which the %s shader %s", stage,
              output ? "declares but never writes" : "does not write");
  list_outputs(&message, outputs, output ? NULL : input->name);
  Place place = input->place && input->place->place.file ? input->place->place : read_at->place;
  if (!place.file) place = reader->source->origin;
  error_at(error, place.file ? place.file : "", place.line, "%s", message.chars);
  free(message.chars);
  return false;
}

static Rewrite study(GlslSource *source, GlslStage stage) {
  Rewrite rewrite = glsl_begin_rewrite(glsl_expand(source, false), stage, (GlslVersion){330, false}, 0);
  glsl_walk(&rewrite);
  return rewrite;
}

static void end_study(Rewrite *rewrite) {
  glsl_end_rewrite(rewrite);
  glsl_free(rewrite->source);
}

static bool check_stage(GlslSource *const stages[GLSL_STAGES], GlslStage stage, Error *error) {
  GlslStage before = glsl_stage_before(stages, stage);
  Rewrite writer = study(stages[before], before), reader = study(stages[stage], stage);
  Varyings outputs = find_varyings(&writer, STORAGE_OUT), inputs = find_varyings(&reader, STORAGE_IN);
  bool sound = true;
  ARRAY_EACH (input, inputs) sound = sound && check_input(&writer, &reader, &outputs, input, error);
  ARRAY_FREE(inputs);
  ARRAY_FREE(outputs);
  end_study(&writer);
  end_study(&reader);
  return sound;
}

bool glsl_check_inputs(GlslSource *const stages[GLSL_STAGES], Error *error) {
  for (GlslStage stage = GLSL_TESS_CONTROL; stage < GLSL_STAGES; stage++)
    if (stages[stage] && !check_stage(stages, stage, error)) return false;
  return !stages[GLSL_FRAGMENT] || check_stage(stages, GLSL_FRAGMENT, error);
}

bool glsl_writes(GlslSource *source, GlslStage stage, const char *output) {
  Rewrite rewrite = study(source, stage);
  Varyings outputs = find_varyings(&rewrite, STORAGE_OUT);
  const Varying *found = find_output(&outputs, &(Varying){.location = LOCATION_NONE}, output);
  bool writes = found && found->word->use.is_written;
  ARRAY_FREE(outputs);
  end_study(&rewrite);
  return writes;
}

enum { MOST_CLIP_DISTANCES = 8 }; // every driver has these

// A literal's value or a constant's, or -1.
static int small_number(const GlslSource *source, const Map *constants, const Token *token) {
  const Word *word = glsl_resolve(source, token->word);
  char *end;
  unsigned long number = strtoul(word->text, &end, 10);
  return !*end && number <= MOST_CLIP_DISTANCES ? (int)number : map_get(constants, (uintptr_t)word);
}

// An index whose value is not known stands for all that are declared, or else for the first.
unsigned glsl_clip_distances(const GlslSource *source) {
  unsigned written = 0, declared = 1;
  bool has_other_index = false;
  Map constants = {0};
  for (size_t i = 2; glsl_mentions(source, "gl_ClipDistance") && i + 3 < source->tokens.count; i++) {
    const Token *token = source->tokens.items + i;
    bool is_constant = token_is(token - 2, "const") && token_is(token + 1, "=") && token_is(token + 3, ";");
    bool is_index =
        token_is(token, "gl_ClipDistance") && !token_is(token - 1, ".") && token_is(token + 1, "[");
    int number = is_constant || (is_index && token_is(token + 3, "]"))
                     ? small_number(source, &constants, token + 2)
                     : -1;
    if (is_constant) *map_slot(&constants, (uintptr_t)token->word) = number;
    if (!is_index) continue;
    if (token_is(token - 1, "float"))
      declared = number >= 0 ? (1U << number) - 1 : declared;
    else if (number >= 0)
      written |= 1U << number;
    else
      has_other_index = true;
  }
  map_free(&constants);
  return (written | (has_other_index ? declared : 0)) & ((1U << MOST_CLIP_DISTANCES) - 1);
}
