#include "inspect/describe.h"

#include "base/path.h"
#include "base/utf8.h"
#include "gpu/texture.h"
#include "inspect/keys.h"
#include "lua/box.h"
#include "lua/mat4.h"
#include "lua/vector.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { KEY_ROOM = 60, FIELD_ROOM = 20, FIELDS_SHOWN = 8, MOST_COUNTED = 1000 };
enum { DIGITS = 14, FIELD_DIGITS = 4, COMPONENT_DIGITS = 6 };

static void add_float(double number, int digits, Text *text) {
  size_t start = text->length;
  text_addf(text, "%.*g", digits, isnan(number) ? fabs(number) : number);
  if (digits == DIGITS && !strpbrk(text->chars + start, ".en")) text_add(text, ".0");
}

static void add_string(lua_State *L, int index, size_t room, Text *text) {
  size_t length;
  const char *start = lua_tolstring(L, index, &length), *next = start, *end = start + length;
  text_add(text, "\"");
  while (next < end && (size_t)(next - start) < room) {
    const char *character = next;
    int32_t code = utf8_next(&next, end);
    if (code == '\n' || code == '\t')
      text_add(text, code == '\n' ? "\\n" : "\\t");
    else if (code == '"' || code == '\\')
      text_addf(text, "\\%c", code);
    else if (code < ' ' || code == 0x7F || (code == 0xFFFD && next == character + 1))
      text_addf(text, "\\x%02X", (unsigned char)*character);
    else
      text_append(text, character, (size_t)(next - character));
  }
  text_add(text, "\"");
  if (next < end) text_addf(text, "… (%zu bytes)", length);
}

static void add_function(lua_State *L, int index, Text *text) {
  lua_Debug info;
  lua_pushvalue(L, index);
  lua_getinfo(L, ">S", &info);
  text_add(text, "function");
  if (info.source[0] != '@') return;
  char *file = utf8_repair(path_name(info.source + 1));
  text_addf(text, ", %s:%d", file, info.linedefined);
  free(file);
}

static void add_userdata(lua_State *L, int index, int digits, Text *text) {
  const Handle *box = box_test(L, index);
  const Vector *vector = vector_test(L, index);
  const Matrix *matrix = mat4_test(L, index);
  if (box && box->object && box->type == &TEXTURE_TYPE) {
    const TextureSpec *spec = &((const Texture *)box->object)->spec;
    text_addf(text, "%s %d×%d %s",
              spec->shape == SHAPE_CUBE ? "cube map"
              : texture_is_3d(spec)     ? "volume"
              : spec->is_canvas         ? "canvas"
                                        : "texture",
              spec->width, spec->height, spec->is_depth ? "depth" : FORMAT_NAMES[spec->format]);
    return;
  }
  text_add(text, box && !box->object ? "released " : "");
  text_add(text, box || vector || matrix ? value_type_name(L, index) : "userdata");
  int count = vector ? vector->size : matrix && digits == DIGITS ? 16 : 0;
  for (int i = 0; i < count; i++) {
    text_add(text, i ? ", " : "(");
    add_float(vector ? vector->values[i] : matrix->m[i], digits == DIGITS ? COMPONENT_DIGITS : digits, text);
  }
  text_add(text, count ? ")" : "");
}

static void add_shallow(lua_State *L, int index, size_t room, int digits, Text *text) {
  switch (lua_type(L, index)) {
  case LUA_TBOOLEAN: text_add(text, lua_toboolean(L, index) ? "true" : "false"); break;
  case LUA_TSTRING: add_string(L, index, room, text); break;
  case LUA_TTABLE: text_add(text, "{…}"); break;
  case LUA_TTHREAD: text_add(text, "coroutine"); break;
  case LUA_TUSERDATA: add_userdata(L, index, digits, text); break;
  case LUA_TNUMBER:
    if (lua_isinteger(L, index))
      text_addf(text, "%lld", lua_tointeger(L, index));
    else
      add_float(lua_tonumber(L, index), digits, text);
    break;
  default: text_add(text, luaL_typename(L, index));
  }
}

static bool is_identifier(const char *chars, size_t length) {
  for (size_t i = 0; i < length; i++)
    if (chars[i] != '_' && !(i ? isalnum : isalpha)((unsigned char)chars[i])) return false;
  return length > 0;
}

void describe_key(lua_State *L, int index, Text *text) {
  size_t length = 0;
  const char *chars = lua_type(L, index) == LUA_TSTRING ? lua_tolstring(L, index, &length) : NULL;
  if (chars && length <= KEY_ROOM && is_identifier(chars, length)) {
    text_add(text, chars);
    return;
  }
  text_add(text, "[");
  add_shallow(L, index, KEY_ROOM, DIGITS, text);
  text_add(text, "]");
}

static void add_fields(lua_State *L, int table, Text *text) {
  size_t count = keys_push_list(L, table);
  text_add(text, "{");
  for (size_t i = 0; i < count; i++) {
    text_add(text, i ? ", " : "");
    lua_rawgeti(L, -1, (lua_Integer)i + 1);
    if (!lua_isinteger(L, -1) || lua_tointeger(L, -1) != (lua_Integer)i + 1) {
      describe_key(L, -1, text);
      text_add(text, " = ");
    }
    lua_rawget(L, table);
    add_shallow(L, -1, FIELD_ROOM, FIELD_DIGITS, text);
    lua_pop(L, 1);
  }
  text_add(text, "}");
  lua_pop(L, 1);
}

static void add_table(lua_State *L, int table, Text *text) {
  size_t count = keys_count(L, table, MOST_COUNTED + 1), length = lua_rawlen(L, table);
  if (count <= FIELDS_SHOWN)
    add_fields(L, table, text);
  else if (count == length || (count > MOST_COUNTED && length >= count))
    text_addf(text, "%zu items", length);
  else if (count > MOST_COUNTED)
    text_addf(text, "over %d fields", MOST_COUNTED);
  else
    text_addf(text, "%zu fields", count);
}

void describe_value(lua_State *L, int index, size_t room, Text *text) {
  index = lua_absindex(L, index);
  if (lua_istable(L, index))
    add_table(L, index, text);
  else if (lua_isfunction(L, index))
    add_function(L, index, text);
  else
    add_shallow(L, index, room, DIGITS, text);
}
