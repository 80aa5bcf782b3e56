// The files and shaders that a sketch's Lua may come to use, as far as its text shows.
#pragma once

#include "base/array.h"
#include "base/map.h"
#include "glsl/glsl.h"

#include <stdbool.h>

// Stands in a name for a part that is only known as the sketch runs.
#define NAME_GAP '\x01'

// What the call that is given it does with it.
typedef enum { NAME_KEPT, NAME_LOADED, NAME_SHOWN } NameUse;

typedef struct {
  char *text;
  NameUse use;
} LuaName;

// What one call is given for a shader or a particle rule, as far as that is in whole strings.
typedef struct {
  const char *path;          // as lua_names_read was given it
  bool is_rule, is_in_files; // otherwise the texts are GLSL
  struct {
    char *text; // NULL for none
    int line, last_line;
  } stages[GLSL_STAGES];
} LuaShader;

// All zeros is an empty one. Its holder calls lua_names_free.
typedef struct {
  ARRAY(LuaName) names; // without those of outputs
  ARRAY(char *) modules;
  ARRAY(LuaShader) shaders;
  struct {
    const char *path; // NULL for none
    int line;
  } logic;           // the first logic operation
  Map strings, seen; // by hash
  bool asks_for_features, loads_fonts, loads_videos, wants_sound;
} LuaNames;

// Adds those of one file, and warns of the calls that a page cannot make.
void lua_names_read(LuaNames *names, const char *path, const char *text);
// Whether some file has had just that string.
bool lua_names_has_string(const LuaNames *names, const char *text, size_t length);
void lua_names_free(LuaNames *names);
