// Matching one of Lua's patterns at one place in a string.
#pragma once

#include <lua.h>
#include <stddef.h>

enum { MOST_CAPTURES = 32 };
enum { CAPTURE_OPEN = -1, CAPTURE_POSITION = -2 }; // in place of a length

// Both texts have a zero byte after them.
typedef struct {
  lua_State *L; // a faulty pattern raises, and so does the watchdog
  const char *start, *end, *pattern, *pattern_end;
  int capture_count;
  struct {
    const char *start;
    ptrdiff_t length;
  } captures[MOST_CAPTURES];

  int depth;
  ptrdiff_t work_left; // until the watchdog is asked again
} Matcher;

void matcher_begin(Matcher *matcher, lua_State *L, const char *text, size_t size, const char *pattern,
                   size_t pattern_size);
// The end of the match that starts at `at`, or NULL.
const char *matcher_try(Matcher *matcher, const char *at);
