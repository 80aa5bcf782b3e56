// Fuzzes the scanners that find defaults in Lua, GLSL and ISF, and the rewriting of what they find.
#include "tuning/literal.h"

#include <stdint.h>

static void require(bool condition) {
  if (!condition) abort();
}

// The caller frees the result.
static char *rewrite(const char *text, const Literal *literal, const EffectParameter *parameter) {
  Replacements replacements = {0};
  Text result = {0};
  literal_replace(literal, parameter, (double[]){1, 0.25, 0.5, 0}, &replacements);
  ARRAY_EACH (each, replacements)
    require(text <= literal->whole.start && literal->whole.start <= each->span.start &&
            each->span.start <= each->span.end && each->span.end <= literal->whole.end &&
            literal->whole.end <= text + strlen(text));
  literal_apply(text, strlen(text), &replacements, &result);
  ARRAY_EACH (each, replacements) free(each->text);
  ARRAY_FREE(replacements);
  return result.chars;
}

// What has been written must be found again, as a literal.
static void try_lua(const char *text) {
  LuaCalls calls = literal_list_lua_calls(text);
  const LuaCall *call = calls.items;
  if (calls.count == 1 && call->has_literal) {
    EffectParameter parameter = {.count = call->control == CONTROL_COLOR ? 3 : 1, .control = call->control};
    char *result = rewrite(text, &call->literal, &parameter);
    LuaCalls again = literal_list_lua_calls(result);
    require(again.count == 1 && again.items->has_literal);
    literal_free_lua_calls(&again);
    free(result);
  }
  literal_free_lua_calls(&calls);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
  static const DefaultSyntax SYNTAXES[] = {SYNTAX_COMMENT, SYNTAX_INITIALISER, SYNTAX_ISF};
  static const char *const OPENINGS[] = {"", "param.color('a', ", "param.choice('a', ",
                                         "uniform vec3 a; // = ", "/*{'INPUTS': [{'NAME': 'a', 'DEFAULT': "};
  for (size_t i = 0; i < COUNT_OF(OPENINGS); i++) {
    char *text = string_format("%s%.*s", OPENINGS[i], (int)size, (const char *)bytes);
    try_lua(text);
    for (size_t j = 0; j < COUNT_OF(SYNTAXES); j++) {
      EffectParameter parameter = {
          .name = "a", .count = 1 + (int)(size % 4), .line = 1, .syntax = SYNTAXES[j], .lacks_default = true};
      Literal literal;
      Error error;
      if (literal_find_in_shader(text, &parameter, &literal, &error))
        free(rewrite(text, &literal, &parameter));
    }
    free(text);
  }
  return 0;
}
