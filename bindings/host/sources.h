// The sketch's Lua files: where they are, reading them, and noticing their saves.
#pragma once

#include "os/watch.h"

#include <lua.h>

enum { SOURCE_MAX_BYTES = 64 << 20 };

void sources_open(const char *main_path);
const char *sources_main_path(void);
// With its last slash, or "".
const char *sources_folder(void);
// Everything whose save runs the top level again.
Watch *sources_watch(void);

// Pushes a path as seen from the sketch's folder, and returns it.
const char *sources_push_path(lua_State *L, const char *name);
// Reads a path argument that way, replacing it on the stack.
const char *arg_path(lua_State *L, int index);

// While this is on, a file that has been loaded has the text that lua/texts.h holds, whatever the disk does.
void sources_prefer_loaded(bool on);
bool sources_has(lua_State *L, const char *path);
// Pushes the file's chunk and returns true, or pushes a message.
bool sources_load(lua_State *L, const char *path);
// Finds the loaded file and the line at which `text` is written, trying `place->file` first.
bool sources_find_text(lua_State *L, const char *text, Error *place);
