#include "draw/path.h"
#include "draw/text.h"
#include "host/pasted.h"
#include "host/sources.h"
#include "libraries/gfx_paths.h"
#include "libraries/libraries.h"
#include "lua/box.h"
#include "lua/option_table.h"
#include "render/state.h"

#include <math.h>

enum { DEFAULT_TEXT_SIZE = 16 };

static int l_load_font(lua_State *L) {
  args_at_most(L, 1);
  Error error;
  const char *path = arg_path(L, 1);
  Handle *box = box_push(L, &FONT_TYPE);
  BOX_LOAD(L, box, load_font(path, &error));
  return box_finish_asset(L, box, &error);
}

static int l_font(lua_State *L) {
  args_at_most(L, 1);
  Font *font = arg_object_or_null(L, 1, &FONT_TYPE);
  Setup *setup = state_edit();
  OBJECT_ASSIGN(setup->font, font);
  return 0;
}

static int l_text_align(lua_State *L) {
  static const char *const ALIGNS[] = {"left", "center", "right", NULL};
  static const char *const ANCHORS[] = {"top", "middle", "baseline", "bottom", NULL};
  args_at_most(L, 2);
  Align align = lua_isnoneornil(L, 1) ? ALIGN_LEFT : arg_word(L, 1, ALIGNS, "horizontal alignment");
  Anchor anchor = lua_isnoneornil(L, 2) ? ANCHOR_TOP : arg_word(L, 2, ANCHORS, "vertical alignment");
  Setup *setup = state_edit();
  setup->text_align = align;
  setup->text_anchor = anchor;
  return 0;
}

// The size is argument `index`, and the options follow it or take its place.
static TextBlock arg_text(lua_State *L, int index) {
  static const Option OPTIONS[] = {
      {"width", OPTION_NUMBER, offsetof(TextBlock, width), NULL, 0, INFINITY},
      {"line_height", OPTION_NUMBER, offsetof(TextBlock, line_height), NULL, 0.01, 1000},
      {0}};
  bool has_size = !lua_istable(L, index);
  args_at_most(L, index + has_size);
  if (!lua_isstring(L, 1)) raise_type(L, 1, "string");
  TextBlock text = {.size = has_size ? (float)arg_number_or(L, index, DEFAULT_TEXT_SIZE) : DEFAULT_TEXT_SIZE};
  text.chars = lua_tolstring(L, 1, &text.length);
  if (text.length > TEXT_MAX_BYTES)
    raise_argument(L, 1, "%zu bytes of text are over the limit of %d", text.length, TEXT_MAX_BYTES);
  pasted_check_text(L, text.chars, text.length);
  arg_options(L, index + has_size, OPTIONS, &text);
  text.face = font_typeface(state.setup.font);
  return text;
}

static int l_text(lua_State *L) {
  TextBlock text = arg_text(L, 4);
  float x = arg_float(L, 2), y = arg_float(L, 3);
  draw_text(&text, x, y);
  return 0;
}

static int l_text_path(lua_State *L) {
  TextBlock text = arg_text(L, 2);
  if (!(fabsf(text.size) <= ARG_MAX_COORDINATE)) arg_between(L, 2, -ARG_MAX_COORDINATE, ARG_MAX_COORDINATE);
  Handle *box = box_push(L, &PATH_TYPE);
  text.face = font_typeface(state.setup.font); // a finalizer may have changed it
  Path *path = box->object = path_new(FILL_NONZERO);
  Error error;
  if (!text_trace(&text, &path->curves, &error)) raise_argument(L, 1, "%s", error.message);
  return path_box_finish(L, box);
}

static int l_text_size(lua_State *L) {
  TextBlock text = arg_text(L, 2);
  float width, height;
  text_measure(&text, &width, &height);
  lua_pushnumber(L, width);
  lua_pushnumber(L, height);
  return 2;
}

void gfx_open_text(lua_State *L) {
  static const luaL_Reg FUNCTIONS[] = {{"load_font", l_load_font},
                                       {"font", l_font},
                                       {"text_align", l_text_align},
                                       {"text", l_text},
                                       {"text_size", l_text_size},
                                       {"text_path", l_text_path},
                                       {0}};
  library_add(L, "gfx", FUNCTIONS);
  box_define(L, &FONT_TYPE, (luaL_Reg[]){{0}});
}
