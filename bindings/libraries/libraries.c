#include "libraries/libraries.h"

#include "lua/mat4.h"
#include "lua/vector.h"
#include "outside/outside.h"
#include "reload/late.h"

void libraries_open(lua_State *L) {
  outside_open(L);
  late_open(L);
  vector_open(L);
  mat4_open(L);
  app_open_library(L);
  input_open_library(L);
  sound_open_library(L);
  gfx_open_matrices(L);
  gfx_open_state(L);
  gfx_open_drawing(L);
  gfx_open_textures(L);
  gfx_open_shaders(L);
  gfx_open_meshes(L);
  gfx_open_buffers(L);
  gfx_open_particles(L);
  gfx_open_lighting(L);
  gfx_open_paint(L);
  gfx_open_paths(L);
  gfx_open_text(L);
  gfx_open_orbit(L);
  math_open_library(L);
  param_open_library(L);
}
