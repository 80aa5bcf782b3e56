#include "host/matcher.h"

#include "host/watchdog.h"

#include <ctype.h>
#include <lauxlib.h>
#include <string.h>

enum { MOST_DEPTH = 200, WORK_BETWEEN_CHECKS = 1 << 14 };

static const char *match(Matcher *matcher, const char *at, const char *item);

static void spend(Matcher *matcher, ptrdiff_t work) {
  if ((matcher->work_left -= work) > 0) return;
  matcher->work_left = WORK_BETWEEN_CHECKS;
  watchdog_check(matcher->L);
}

// Whether a byte fits what follows a '%'.
static inline bool fits_escape(unsigned char byte, unsigned char name) {
  bool fits;
  switch (name | 0x20) {
  case 'a': fits = isalpha(byte); break;
  case 'c': fits = iscntrl(byte); break;
  case 'd': fits = isdigit(byte); break;
  case 'g': fits = isgraph(byte); break;
  case 'l': fits = islower(byte); break;
  case 'p': fits = ispunct(byte); break;
  case 's': fits = isspace(byte); break;
  case 'u': fits = isupper(byte); break;
  case 'w': fits = isalnum(byte); break;
  case 'x': fits = isxdigit(byte); break;
  case 'z': fits = byte == 0; break; // from Lua 5.1
  default: return byte == name;
  }
  return fits == (name >= 'a');
}

// The set runs from its '[' to just before `end`.
static bool fits_set(unsigned char byte, const char *set, const char *end) {
  bool is_inverted = set[1] == '^';
  const unsigned char *member = (const unsigned char *)set + 1 + is_inverted,
                      *last = (const unsigned char *)end - 1;
  while (member < last) {
    int length = *member == '%' ? 2 : member[1] == '-' && member + 2 < last ? 3 : 1;
    if (length == 2 ? fits_escape(byte, member[1]) : member[0] <= byte && byte <= member[length - 1])
      return !is_inverted;
    member += length;
  }
  return is_inverted;
}

// A class stands for one byte: it is a literal, a '.', an escape or a set.
static inline const char *end_of_class(Matcher *matcher, const char *class) {
  if (*class == '%' && class + 1 == matcher->pattern_end)
    luaL_error(matcher->L, "malformed pattern (ends with '%%')");
  if (*class != '[') return class + 1 + (*class == '%');
  const char *first = class + 1 + (class[1] == '^'), *member = first;
  for (; member < matcher->pattern_end; member += 1 + (*member == '%'))
    if (*member == ']' && member > first) break;
  if (member >= matcher->pattern_end) luaL_error(matcher->L, "malformed pattern (missing ']')");
  spend(matcher, member - first);
  return member + 1;
}

static inline bool fits(const Matcher *matcher, const char *at, const char *class, const char *end) {
  if (at == matcher->end) return false;
  if (*class == '%') return fits_escape((unsigned char)*at, (unsigned char)class[1]);
  return *class == '[' ? fits_set((unsigned char)*at, class, end) : *class == '.' || *class == *at;
}

static const char *match_most(Matcher *matcher, const char *least, const char *class, const char *end) {
  const char *at = *class == '.' ? matcher->end : least;
  for (; fits(matcher, at, class, end); at++) spend(matcher, end - class);
  for (;; at--) {
    const char *matched = match(matcher, at, end + 1);
    if (matched || at == least) return matched;
  }
}

static const char *match_fewest(Matcher *matcher, const char *at, const char *class, const char *end) {
  for (;; at++) {
    const char *matched = match(matcher, at, end + 1);
    if (matched || !fits(matcher, at, class, end)) return matched;
    spend(matcher, end - class);
  }
}

static const char *match_opening(Matcher *matcher, const char *at, const char *item) {
  if (matcher->capture_count == MOST_CAPTURES) luaL_error(matcher->L, "too many captures");
  bool is_position = item[1] == ')';
  matcher->captures[matcher->capture_count].start = at;
  matcher->captures[matcher->capture_count++].length = is_position ? CAPTURE_POSITION : CAPTURE_OPEN;
  const char *matched = match(matcher, at, item + 1 + is_position);
  matcher->capture_count -= !matched;
  return matched;
}

static const char *match_closing(Matcher *matcher, const char *at, const char *item) {
  int index = matcher->capture_count - 1;
  while (index >= 0 && matcher->captures[index].length != CAPTURE_OPEN) index--;
  if (index < 0) return luaL_error(matcher->L, "invalid pattern capture"), NULL;
  matcher->captures[index].length = at - matcher->captures[index].start;
  const char *matched = match(matcher, at, item + 1);
  if (!matched) matcher->captures[index].length = CAPTURE_OPEN;
  return matched;
}

// Each of these three takes an item that leaves no choice. It steps `item` over it, and returns the place
// after what fits, or NULL.

static const char *skip_balanced(Matcher *matcher, const char *at, const char **item) {
  if (matcher->pattern_end - *item < 4)
    luaL_error(matcher->L, "malformed pattern (missing arguments to '%%b')");
  char opening = (*item)[2], closing = (*item)[3];
  *item += 4;
  if (at == matcher->end || *at != opening) return NULL;
  for (ptrdiff_t depth = 1; ++at < matcher->end; spend(matcher, 1))
    if ((depth += *at == closing ? -1 : *at == opening) == 0) return at + 1;
  return NULL;
}

static const char *skip_frontier(Matcher *matcher, const char *at, const char **item) {
  const char *set = *item + 2;
  if (*set != '[') luaL_error(matcher->L, "missing '[' after '%%f' in pattern");
  *item = end_of_class(matcher, set);
  unsigned char before = at == matcher->start ? 0 : (unsigned char)at[-1];
  return !fits_set(before, set, *item) && fits_set((unsigned char)*at, set, *item) ? at : NULL;
}

static const char *skip_repeated_capture(Matcher *matcher, const char *at, const char **item) {
  int index = (*item)[1] - '1';
  *item += 2;
  if (index < 0 || index >= matcher->capture_count || matcher->captures[index].length == CAPTURE_OPEN)
    return luaL_error(matcher->L, "invalid capture index %%%d", index + 1), NULL;
  ptrdiff_t length = matcher->captures[index].length;
  if (length < 0 || length > matcher->end - at) return NULL;
  spend(matcher, length);
  return memcmp(at, matcher->captures[index].start, (size_t)length) == 0 ? at + length : NULL;
}

static inline const char *match_items(Matcher *matcher, const char *at, const char *item) {
  for (; at && item < matcher->pattern_end; spend(matcher, 1)) {
    if (*item == '(') return match_opening(matcher, at, item);
    if (*item == ')') return match_closing(matcher, at, item);
    if (*item == '$' && item + 1 == matcher->pattern_end) return at == matcher->end ? at : NULL;
    if (*item == '%' && (item[1] == 'b' || item[1] == 'f' || isdigit((unsigned char)item[1]))) {
      at = (item[1] == 'b'   ? skip_balanced
            : item[1] == 'f' ? skip_frontier
                             : skip_repeated_capture)(matcher, at, &item);
      continue;
    }
    const char *class = item, *end = end_of_class(matcher, class), *matched;
    bool is_optional = *end == '*' || *end == '-' || *end == '?';
    item = end + is_optional;
    if (!fits(matcher, at, class, end)) {
      if (!is_optional) return NULL;
    } else if (*end == '*' || *end == '+') {
      return match_most(matcher, at + (*end == '+'), class, end);
    } else if (*end == '-') {
      return match_fewest(matcher, at, class, end);
    } else if (*end != '?') {
      at++;
    } else if ((matched = match(matcher, at + 1, item))) {
      return matched;
    }
  }
  return at;
}

static const char *match(Matcher *matcher, const char *at, const char *item) {
  if (matcher->depth++ == MOST_DEPTH) luaL_error(matcher->L, "pattern too complex");
  spend(matcher, 1);
  const char *matched = match_items(matcher, at, item);
  matcher->depth--;
  return matched;
}

void matcher_begin(Matcher *matcher, lua_State *L, const char *text, size_t size, const char *pattern,
                   size_t pattern_size) {
  matcher->L = L;
  matcher->start = text;
  matcher->end = text + size;
  matcher->pattern = pattern;
  matcher->pattern_end = pattern + pattern_size;
  matcher->work_left = WORK_BETWEEN_CHECKS;
}

const char *matcher_try(Matcher *matcher, const char *at) {
  matcher->capture_count = matcher->depth = 0;
  return match(matcher, at, matcher->pattern);
}
