// Checks that the vertex stage writes each input that the fragment stage reads. Drivers link such a program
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
                                         {"gl_Color", "v_color"},
                                         {"gl_FrontColor", "v_color"},
                                         {"gl_TexCoord", "gl_TexCoord"}};

static Varyings find_varyings(const Rewrite *rewrite) {
  Varyings found = {0};
  Storage wanted = rewrite->stage == GLSL_VERTEX ? STORAGE_OUT : STORAGE_IN, block = STORAGE_NONE;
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

static bool check_input(const Rewrite *stages, const Varyings *outputs, const Varying *input, Error *error) {
  const Token *read_at = input->word->use.read_at;
  if (!read_at || input->location == LOCATION_UNKNOWN) return true;
  const Varying *output = find_output(outputs, input, input->name);
  if (!output && strcmp(input->name, "gl_TexCoord") == 0) output = find_output(outputs, input, "v_uv");
  const Word *namesake = glsl_find_word(stages[GLSL_VERTEX].source, input->name);
  if (!output && namesake && namesake->use.is_written && !namesake->use.is_variable)
    return true; // by a macro
  bool types_differ = output && input->type && output->type &&
                      (strcmp(input->type, output->type) != 0 || input->is_array != output->is_array);
  if (output && output->word->use.is_written && !types_differ) return true;
  const char *writer =
      stages[GLSL_VERTEX].source->origin.file ? "the vertex shader" : "the built-in vertex shader";
  Text message = {0};
  text_addf(&message, "the fragment shader reads the input '%s'", input->word->text);
  if (types_differ)
    text_addf(&message, " as %s%s, but %s has it as %s%s", input->type, input->is_array ? "[]" : "", writer,
              output->type, output->is_array ? "[]" : "");
  else
    text_addf(&message, ", which %s %s", writer, output ? "declares but never writes" : "does not write");
  list_outputs(&message, outputs, output ? NULL : input->name);
  Place place = input->place && input->place->place.file ? input->place->place : read_at->place;
  if (!place.file) place = stages[GLSL_FRAGMENT].source->origin;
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

bool glsl_check_inputs(GlslSource *vertex, GlslSource *fragment, Error *error) {
  Rewrite stages[] = {study(vertex, GLSL_VERTEX), study(fragment, GLSL_FRAGMENT)};
  Varyings outputs = find_varyings(&stages[GLSL_VERTEX]), inputs = find_varyings(&stages[GLSL_FRAGMENT]);
  bool sound = true;
  ARRAY_EACH (input, inputs) sound = sound && check_input(stages, &outputs, input, error);
  ARRAY_FREE(inputs);
  ARRAY_FREE(outputs);
  end_study(&stages[GLSL_VERTEX]);
  end_study(&stages[GLSL_FRAGMENT]);
  return sound;
}

bool glsl_writes(GlslSource *vertex, const char *output) {
  Rewrite rewrite = study(vertex, GLSL_VERTEX);
  Varyings outputs = find_varyings(&rewrite);
  const Varying *found = find_output(&outputs, &(Varying){.location = LOCATION_NONE}, output);
  bool writes = found && found->word->use.is_written;
  ARRAY_FREE(outputs);
  end_study(&rewrite);
  return writes;
}
