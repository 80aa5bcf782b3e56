// Runs Lua's collector on behalf of GPU memory, so that garbage is not what takes a sketch past the cap.
//
// A collection runs the script's finalizers, which may release any object, change any table and overwrite the
// shared lists. So the runtime never starts one, and a binding does only while it holds none of those.
#pragma once

#include <lua.h>
#include <stdbool.h>
#include <stddef.h>

// Collects if memory has run short since the last collection, or is about to.
void garbage_collect_if_due(lua_State *L);
// Tells the collector of a new object that takes `gpu_bytes`, which may also run finalizers. Returns the
// charge, which is refunded when the script lets go of the object.
size_t garbage_charge(lua_State *L, size_t gpu_bytes);
void garbage_refund(size_t charge);

// Evaluates `attempt`, which is true on success. If it fails for lack of GPU memory, this collects and
// evaluates it once more, so `attempt` must itself read every object and list that it uses from the stack.
#define WITH_ROOM(L, attempt) (garbage_begin_attempt(), (attempt) || (garbage_make_room(L) && (attempt)))

void garbage_begin_attempt(void);
// Collects and returns true if GPU memory has been refused since the attempt began.
bool garbage_make_room(lua_State *L);
