// Where a parameter's default is written in a Lua or shader file, and how to write another in its place.
#pragma once

#include "base/literal.h"
#include "base/text.h"
#include "dialects/effect_spec.h"

enum { LITERAL_MAX_FILE_BYTES = 64 << 20 };

typedef struct {
  Span span;
  char *text;
} Replacement;

typedef ARRAY(Replacement) Replacements;

// Adds what turns the literal into `value`, in the style that it has. Their holder frees each text.
void literal_replace(const Literal *literal, const EffectParameter *parameter, const double value[4],
                     Replacements *replacements);
// Whether writing `value` there would change nothing.
bool literal_says(const Literal *literal, const EffectParameter *parameter, const double value[4]);
// Sorts the replacements, and appends the `size` bytes at `text` with them made.
void literal_apply(const char *text, size_t size, Replacements *replacements, Text *result);

// Finds the default of a shader's parameter in the text of its file, or says why it cannot be rewritten.
bool literal_find_in_shader(const char *text, const EffectParameter *parameter, Literal *literal,
                            Error *error);

// The same for its knobs: adds what makes the file name these.
bool literal_bind_in_shader(const char *text, const EffectParameter *parameter, const Knob knobs[4],
                            Replacements *replacements, Error *error);

// A `param` call whose name is a string literal.
typedef struct {
  char *name;
  ControlKind control;
  int line;
  bool has_literal; // otherwise its default is computed
  Literal literal;
  // A slider's table of options, with the comma before it; or else empty, where that would go. It has no
  // start if the options are computed.
  Span options;
  int arguments; // before those
} LuaCall;

typedef ARRAY(LuaCall) LuaCalls;

// The caller calls literal_free_lua_calls.
LuaCalls literal_list_lua_calls(const char *text);
void literal_free_lua_calls(LuaCalls *calls);
bool literal_call_declares(const LuaCall *call, const EffectParameter *parameter);
bool literal_bind_in_lua(const LuaCall *call, const EffectParameter *parameter, Knob knob,
                         Replacements *replacements, Error *error);
