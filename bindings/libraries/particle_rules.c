#include "libraries/particle_rules.h"

#include "assets/load.h"
#include "base/text.h"
#include "dialects/rule.h"
#include "host/sources.h"
#include "libraries/gfx_shaders.h"
#include "lua/box.h"
#include "lua/mat4.h"

#include <ctype.h>

// Of the value on top of the stack, or NULL. A colour is a vec4 unless it is a vec3.
static const char *glsl_type(lua_State *L) {
  static const char *const SAMPLERS[] = {"sampler2D", "samplerCube", "sampler3D", "sampler2DArray"};
  static const char *const BY_COUNT[17] = {[1] = "float", "vec2", "vec3", "vec4", [16] = "mat4"};
  const Handle *box = value_to_tagged(L, -1, &TEXTURE_TYPE);
  if (box) return SAMPLERS[box->object ? ((Texture *)box->object)->spec.shape : SHAPE_FLAT];
  if (lua_isboolean(L, -1)) return "bool";
  if (lua_type(L, -1) == LUA_TSTRING) return "vec4";
  double numbers[16];
  int count = mat4_or_numbers(L, -1, numbers);
  return count < 1 || (count == 16 && lua_istable(L, -1)) ? NULL : BY_COUNT[count];
}

// Any other list is an array of what its first item is. What is still unknown is for the rule to declare.
static void push_declaration(lua_State *L, const char *name) {
  const char *type = glsl_type(L);
  size_t length = !type && lua_istable(L, -1) ? lua_rawlen(L, -1) : 0;
  if (length) {
    lua_rawgeti(L, -1, 1);
    type = glsl_type(L);
    lua_pop(L, 1);
  }
  if (!type || *string_skip_word(name) || !*name || isdigit((unsigned char)*name))
    lua_pushliteral(L, "");
  else
    lua_pushfstring(L, length ? "%s %s[%d]\n" : "%s %s\n", type, name, (int)length);
}

static int by_text(const void *a, const void *b) {
  return strcmp(*(const char *const *)a, *(const char *const *)b);
}

// They are sorted, so that the same table always gives the same shader.
static const char *push_declarations(lua_State *L, int uniforms) {
  enum { MOST = 256 };
  const char *lines[MOST];
  int count = 0, first = lua_gettop(L) + 1;
  if (uniforms && !lua_istable(L, uniforms))
    raise_message(L, "option 'uniforms': table expected, got %s", value_type_name(L, uniforms));
  luaL_checkstack(L, MOST + LUA_MINSTACK, NULL);
  if (uniforms) lua_pushnil(L);
  for (; uniforms && lua_next(L, uniforms); lua_pop(L, 1)) {
    if (count == MOST) raise_message(L, "option 'uniforms': a rule takes at most %d", MOST);
    push_declaration(L, lua_type(L, -2) == LUA_TSTRING ? lua_tostring(L, -2) : "");
    lines[count++] = lua_tostring(L, -1);
    lua_insert(L, -3);
  }
  qsort(lines, (size_t)count, sizeof *lines, by_text);
  luaL_Buffer joined;
  luaL_buffinit(L, &joined);
  for (int i = 0; i < count; i++) luaL_addstring(&joined, lines[i]);
  luaL_pushresult(&joined);
  lua_insert(L, first);
  lua_settop(L, first);
  return lua_tostring(L, -1);
}

void push_rule(lua_State *L, int step, int uniforms) {
  Error error;
  const char *text = value_to_string(L, step, &error);
  if (!text) raise_message(L, "option 'step': %s", error.message);
  const char *declarations = push_declarations(L, uniforms);
  if (!rule_is_path(text)) {
    push_written_shader(L, (StageSpec[GLSL_STAGES]){{0}, {.text = text, .declarations = declarations}},
                        SHADER_IS_RULE);
    return;
  }
  const char *path = sources_push_path(L, text);
  Handle *box = box_push(L, &SHADER_TYPE);
  BOX_LOAD(L, box, load_rule(path, declarations, &error));
  if (box->object) shader_list_parameters(box->object);
  box_finish_asset(L, box, &error);
}
