#include "draw/text.h"
#include "host/pasted.h"
#include "host/sources.h"
#include "libraries/libraries.h"
#include "lua/box.h"
#include "render/state.h"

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

static const char *arg_text(lua_State *L, size_t *length) {
  if (!lua_isstring(L, 1)) raise_type(L, 1, "string");
  const char *chars = lua_tolstring(L, 1, length);
  if (*length > TEXT_MAX_BYTES)
    raise_argument(L, 1, "%zu bytes of text are over the limit of %d", *length, TEXT_MAX_BYTES);
  pasted_check_text(L, chars, *length);
  return chars;
}

static int l_text(lua_State *L) {
  args_at_most(L, 4);
  size_t length;
  const char *chars = arg_text(L, &length);
  float x = arg_float(L, 2), y = arg_float(L, 3), size = (float)arg_number_or(L, 4, DEFAULT_TEXT_SIZE);
  draw_text(font_typeface(state.setup.font), chars, length, x, y, size);
  return 0;
}

static int l_text_size(lua_State *L) {
  args_at_most(L, 2);
  size_t length;
  const char *chars = arg_text(L, &length);
  float size = (float)arg_number_or(L, 2, DEFAULT_TEXT_SIZE), width, height;
  text_measure(font_typeface(state.setup.font), chars, length, size, &width, &height);
  lua_pushnumber(L, width);
  lua_pushnumber(L, height);
  return 2;
}

void gfx_open_text(lua_State *L) {
  static const luaL_Reg FUNCTIONS[] = {{"load_font", l_load_font},   {"font", l_font},
                                       {"text_align", l_text_align}, {"text", l_text},
                                       {"text_size", l_text_size},   {0}};
  library_add(L, "gfx", FUNCTIONS);
  box_define(L, &FONT_TYPE, (luaL_Reg[]){{0}});
}
