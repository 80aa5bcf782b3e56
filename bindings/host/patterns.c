#include "host/patterns.h"

#include "host/matcher.h"
#include "host/watchdog.h"
#include "lua/library.h"

#include <stdbool.h>
#include <string.h>

enum { TEXT = 1, PATTERN, REPLACEMENT }; // arguments
enum { PROGRESS = 3 };                   // an iterator's upvalue, after the text and the pattern
enum { LONG_TEMPLATE = 64 };

typedef struct {
  lua_Integer from, last_end;
} Progress;

static void begin(Matcher *matcher, lua_State *L, int text_index, int pattern_index) {
  size_t size, pattern_size;
  const char *text = luaL_checklstring(L, text_index, &size);
  const char *pattern = luaL_checklstring(L, pattern_index, &pattern_size);
  matcher_begin(matcher, L, text, size, pattern, pattern_size);
}

static bool take_anchor(Matcher *matcher) {
  bool is_anchored = *matcher->pattern == '^';
  matcher->pattern += is_anchored;
  return is_anchored;
}

// Counts from 0, and may lie past the end.
static lua_Integer arg_offset(const Matcher *matcher) {
  lua_Integer size = matcher->end - matcher->start, given = luaL_optinteger(matcher->L, 3, 1);
  return given > 0 ? given - 1 : given == 0 || given < -size ? 0 : size + given;
}

// With no captures, the whole match stands for the first.
static void push_capture(const Matcher *matcher, int index, const char *start, const char *end) {
  lua_State *L = matcher->L;
  if (index >= matcher->capture_count) {
    if (index > 0) luaL_error(L, "invalid capture index %%%d", index + 1);
    lua_pushlstring(L, start, (size_t)(end - start));
  } else if (matcher->captures[index].length == CAPTURE_OPEN) {
    luaL_error(L, "unfinished capture");
  } else if (matcher->captures[index].length == CAPTURE_POSITION) {
    lua_pushinteger(L, matcher->captures[index].start - matcher->start + 1);
  } else {
    lua_pushlstring(L, matcher->captures[index].start, (size_t)matcher->captures[index].length);
  }
}

static int push_captures(const Matcher *matcher, int fewest, const char *start, const char *end) {
  int count = matcher->capture_count > fewest ? matcher->capture_count : fewest;
  luaL_checkstack(matcher->L, count, "too many captures");
  for (int i = 0; i < count; i++) push_capture(matcher, i, start, end);
  return count;
}

static bool is_plain(const Matcher *matcher) {
  for (const char *part = matcher->pattern; part < matcher->pattern_end; part += strlen(part) + 1)
    if (strpbrk(part, "^$*+?.([%-")) return false;
  return true;
}

// Moves `start` to the first match from there on, and returns its end, or NULL.
static const char *search(Matcher *matcher, const char **start) {
  for (bool is_anchored = take_anchor(matcher);; ++*start) {
    const char *end = matcher_try(matcher, *start);
    if (end || is_anchored || *start == matcher->end) return end;
  }
}

static const char *search_plainly(Matcher *matcher, const char **start) {
  size_t size = (size_t)(matcher->pattern_end - matcher->pattern);
  matcher->capture_count = 0;
  *start = memmem(*start, (size_t)(matcher->end - *start), matcher->pattern, size);
  return *start ? *start + size : NULL;
}

static int find_or_match(lua_State *L, bool gives_place) {
  Matcher matcher;
  begin(&matcher, L, TEXT, PATTERN);
  lua_Integer offset = arg_offset(&matcher);
  const char *start = NULL, *end = NULL;
  if (offset <= matcher.end - matcher.start) {
    start = matcher.start + offset;
    end = (gives_place && (lua_toboolean(L, 4) || is_plain(&matcher)) ? search_plainly : search)(&matcher,
                                                                                                 &start);
  }
  if (!end) return lua_pushnil(L), 1;
  if (!gives_place) return push_captures(&matcher, 1, start, end);
  lua_pushinteger(L, start - matcher.start + 1);
  lua_pushinteger(L, end - matcher.start);
  return 2 + push_captures(&matcher, 0, start, end);
}

static int l_find(lua_State *L) { return find_or_match(L, true); }

static int l_match(lua_State *L) { return find_or_match(L, false); }

// An empty match straight after another match does not count.
static int next_match(lua_State *L) {
  Matcher matcher;
  begin(&matcher, L, lua_upvalueindex(TEXT), lua_upvalueindex(PATTERN));
  Progress *progress = lua_touserdata(L, lua_upvalueindex(PROGRESS));
  for (lua_Integer offset = progress->from; offset <= matcher.end - matcher.start; offset++) {
    const char *start = matcher.start + offset, *end = matcher_try(&matcher, start);
    if (!end || end - matcher.start == progress->last_end) continue;
    progress->from = progress->last_end = end - matcher.start;
    return push_captures(&matcher, 1, start, end);
  }
  return 0;
}

static int l_gmatch(lua_State *L) {
  Matcher matcher;
  begin(&matcher, L, TEXT, PATTERN);
  lua_Integer offset = arg_offset(&matcher);
  lua_settop(L, PATTERN);
  *(Progress *)lua_newuserdatauv(L, sizeof(Progress), 0) = (Progress){offset, -1};
  lua_pushcclosure(L, next_match, PROGRESS);
  return 1;
}

static void add_template(const Matcher *matcher, luaL_Buffer *result, const char *start, const char *end) {
  size_t size;
  const char *rest = lua_tolstring(matcher->L, REPLACEMENT, &size), *rest_end = rest + size;
  for (const char *escape; (escape = memchr(rest, '%', (size_t)(rest_end - rest))); rest = escape + 2) {
    luaL_addlstring(result, rest, (size_t)(escape - rest));
    int index = escape[1] - '1';
    if (escape[1] == '%') {
      luaL_addchar(result, '%');
    } else if (escape[1] < '0' || escape[1] > '9') {
      luaL_error(matcher->L, "invalid use of '%%' in replacement string");
    } else if (index < 0 || (index == 0 && matcher->capture_count == 0)) {
      luaL_addlstring(result, start, (size_t)(end - start));
    } else if (index < matcher->capture_count && matcher->captures[index].length >= 0) {
      luaL_addlstring(result, matcher->captures[index].start, (size_t)matcher->captures[index].length);
    } else {
      push_capture(matcher, index, start, end);
      luaL_addvalue(result);
    }
  }
  luaL_addlstring(result, rest, (size_t)(rest_end - rest));
  if (size > LONG_TEMPLATE) watchdog_check(matcher->L);
}

static void add_replacement(const Matcher *matcher, luaL_Buffer *result, const char *start, const char *end) {
  lua_State *L = matcher->L;
  if (lua_isfunction(L, REPLACEMENT)) {
    lua_pushvalue(L, REPLACEMENT);
    lua_call(L, push_captures(matcher, 1, start, end), 1);
  } else if (lua_istable(L, REPLACEMENT)) {
    push_capture(matcher, 0, start, end);
    lua_gettable(L, REPLACEMENT);
  } else {
    add_template(matcher, result, start, end);
    return;
  }
  if (!lua_toboolean(L, -1)) {
    lua_pop(L, 1);
    luaL_addlstring(result, start, (size_t)(end - start));
  } else if (lua_isstring(L, -1)) {
    luaL_addvalue(result);
  } else {
    luaL_error(L, "invalid replacement value (a %s)", luaL_typename(L, -1));
  }
}

static int l_gsub(lua_State *L) {
  Matcher matcher;
  begin(&matcher, L, TEXT, PATTERN);
  lua_Integer most = luaL_optinteger(L, 4, LUA_MAXINTEGER), count = 0;
  luaL_argexpected(
      L, lua_isstring(L, REPLACEMENT) || lua_isfunction(L, REPLACEMENT) || lua_istable(L, REPLACEMENT),
      REPLACEMENT, "string/function/table");
  bool is_anchored = take_anchor(&matcher);
  luaL_Buffer result;
  luaL_buffinit(L, &result);
  const char *at = matcher.start, *copied = at;
  while (count < most) {
    const char *end = matcher_try(&matcher, at);
    if (end && (end != copied || count == 0)) {
      luaL_addlstring(&result, copied, (size_t)(at - copied));
      add_replacement(&matcher, &result, at, end);
      at = copied = end;
      count++;
    } else if (at++ == matcher.end) {
      break;
    }
    if (is_anchored) break;
  }
  if (count == 0) {
    lua_pushvalue(L, TEXT);
  } else {
    luaL_addlstring(&result, copied, (size_t)(matcher.end - copied));
    luaL_pushresult(&result);
  }
  lua_pushinteger(L, count);
  return 2;
}

void patterns_open(lua_State *L) {
  library_add(
      L, "string",
      (luaL_Reg[]){{"find", l_find}, {"match", l_match}, {"gmatch", l_gmatch}, {"gsub", l_gsub}, {0}});
}
