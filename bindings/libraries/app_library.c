#include "base/words.h"
#include "libraries/libraries.h"
#include "lua/args.h"
#include "lua/garbage.h"
#include "lua/option_table.h"
#include "outside/effects.h"
#include "outside/os_library.h"
#include "playback/playback.h"
#include "render/screen.h"
#include "session/app.h"
#include "session/display.h"

#include <stdio.h>

typedef struct {
  const char *title;
  int width, height, samples;
  bool clear;
} WindowOptions;

static const Option WINDOW_OPTIONS[] = {
    {"clear", OPTION_BOOLEAN, offsetof(WindowOptions, clear), NULL, 0, 0},
    {"title", OPTION_STRING, offsetof(WindowOptions, title), NULL, 0, 0},
    {"width", OPTION_INT, offsetof(WindowOptions, width), NULL, 1, 32768},
    {"height", OPTION_INT, offsetof(WindowOptions, height), NULL, 1, 32768},
    {"samples", OPTION_INT, offsetof(WindowOptions, samples), NULL, 0, 64},
    {0},
};
enum { GAVE_CLEAR = 1 << 0, GAVE_SAMPLES = 1 << 4 };

static void amend(DisplaySettings *settings, const WindowOptions *options, unsigned given) {
  if (given & GAVE_CLEAR) settings->keeps_picture = !options->clear;
  if (given & GAVE_SAMPLES) settings->samples = options->samples ? options->samples : 1;
  if (options->width) settings->width = options->width;
  if (options->height) settings->height = options->height;
  if (options->title) snprintf(settings->title, sizeof settings->title, "%s", options->title);
}

static int l_window(lua_State *L) {
  args_at_most(L, 1);
  if (!lua_istable(L, 1)) raise_type(L, 1, "options table");
  WindowOptions options = {0};
  unsigned given = arg_options(L, 1, WINDOW_OPTIONS, &options);
  DisplaySettings settings = *display_settings();
  amend(&settings, &options, given);
  Error error;
  if (!WITH_ROOM(L, display_apply(&settings, &error))) raise_error(L, &error);
  amend(display_asked(), &options, given);
  return 0;
}

static int l_quit(lua_State *L) {
  args_at_most(L, 0);
  os_library_quit(L, "app.quit", 0);
  return 0;
}

// A recorded frame is followed by the next, whatever today's code asks.
static int l_restart(lua_State *L) {
  args_at_most(L, 0);
  if (frame_is_top_level())
    raise_message(L, "app.restart cannot be called at the top level, which it would run again without end");
  if (effects_are_done() && !(effects_are_in_frame() && playback_is_recorded()))
    playback.wants_restart = true;
  return 0;
}

static const char *const FIELDS[] = {"time", "frame", "width", "height", "density", NULL};
enum { FIELD_TIME, FIELD_FRAME, FIELD_WIDTH, FIELD_HEIGHT, FIELD_DENSITY };

static int key_field(lua_State *L) {
  return lua_type(L, 2) == LUA_TSTRING ? words_find(FIELDS, lua_tostring(L, 2)) : -1;
}

static int l_index(lua_State *L) {
  int field = key_field(L);
  double size[2];
  switch (field) {
  case FIELD_TIME: lua_pushnumber(L, frame_now()->time); return 1;
  case FIELD_FRAME: lua_pushinteger(L, frame_now()->number); return 1;
  case FIELD_DENSITY: lua_pushnumber(L, screen_spec()->density); return 1;
  case FIELD_WIDTH:
  case FIELD_HEIGHT:
    display_size(&size[0], &size[1]);
    lua_pushinteger(L, (lua_Integer)size[field - FIELD_WIDTH]);
    return 1;
  default: return 0;
  }
}

static int l_newindex(lua_State *L) {
  if (key_field(L) >= 0) raise_message(L, "app.%s is read-only", lua_tostring(L, 2));
  luaL_checktype(L, 1, LUA_TTABLE);
  lua_settop(L, 3);
  lua_rawset(L, 1);
  return 0;
}

void app_open_library(lua_State *L) {
  library_add(L, "app", (luaL_Reg[]){{"window", l_window}, {"quit", l_quit}, {"restart", l_restart}, {0}});
  lua_getglobal(L, "app");
  lua_newtable(L);
  luaL_setfuncs(L, (luaL_Reg[]){{"__index", l_index}, {"__newindex", l_newindex}, {0}}, 0);
  lua_pushliteral(L, "app");
  lua_setfield(L, -2, "__metatable");
  lua_setmetatable(L, -2);
  lua_pop(L, 1);
}
