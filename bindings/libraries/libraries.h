// Luster's libraries, of which there is one file for each subject of the API.
#pragma once

#include "lua/library.h"

// Opens them all.
void libraries_open(lua_State *L);

// Each subject's bindings.
void app_open_library(lua_State *L);
void input_open_library(lua_State *L);
void sound_open_library(lua_State *L);
void param_open_library(lua_State *L);
void gfx_open_matrices(lua_State *L);
void gfx_open_state(lua_State *L);
void gfx_open_drawing(lua_State *L);
void gfx_open_paint(lua_State *L);
void gfx_open_paths(lua_State *L);
void gfx_open_text(lua_State *L);
void gfx_open_orbit(lua_State *L);
void math_open_library(lua_State *L);
void gfx_open_textures(lua_State *L);
void gfx_open_shaders(lua_State *L);
void gfx_open_meshes(lua_State *L);
void gfx_open_buffers(lua_State *L);
void gfx_open_particles(lua_State *L);
void gfx_open_lighting(lua_State *L);

// Pushes a value that pops the drawing state back to its depth now, however the C function ends.
void gfx_guard_state(lua_State *L);
