#include "os/windows/lua_settings.h"

#include "os/windows/win32.h"

#include <uv.h>

#undef strftime

bool windows_make_temporary_file(char *name, size_t size) {
  char folder[LUA_TMPNAMBUFSIZE / 2];
  return size >= LUA_TMPNAMBUFSIZE && uv_os_tmpdir(folder, &(size_t){sizeof folder}) == 0 &&
         GetTempFileNameA(folder, "lua", 0, name) != 0;
}

// A week of ISO 8601's belongs to the year that its Thursday is in.
static struct tm thursday_of(const struct tm *date) {
  struct tm thursday = {.tm_year = date->tm_year,
                        .tm_mon = date->tm_mon,
                        .tm_mday = date->tm_mday + 3 - (date->tm_wday + 6) % 7,
                        .tm_hour = 12};
  mktime(&thursday);
  return thursday;
}

static const char *spelled_out(const char *format) {
  static const char *const SHORTHANDS[][2] = {{"%D", "%m/%d/%y"},    {"%F", "%Y-%m-%d"}, {"%h", "%b"},
                                              {"%n", "\n"},          {"%R", "%H:%M"},    {"%t", "\t"},
                                              {"%r", "%I:%M:%S %p"}, {"%T", "%H:%M:%S"}};
  for (size_t i = 0; i < ARRAYSIZE(SHORTHANDS); i++)
    if (strcmp(format, SHORTHANDS[i][0]) == 0) return SHORTHANDS[i][1];
  return format;
}

// Lua gives one conversion at a time, with ample room.
size_t windows_format_date(char *text, size_t size, const char *format, const struct tm *date) {
  switch (format[1]) {
  case 'C': return (size_t)snprintf(text, size, "%02d", date->tm_year / 100 + 19);
  case 'e': return (size_t)snprintf(text, size, "%2d", date->tm_mday);
  case 'g': return (size_t)snprintf(text, size, "%02d", thursday_of(date).tm_year % 100);
  case 'G': return (size_t)snprintf(text, size, "%d", thursday_of(date).tm_year + 1900);
  case 'u': return (size_t)snprintf(text, size, "%d", (date->tm_wday + 6) % 7 + 1);
  case 'V': return (size_t)snprintf(text, size, "%02d", thursday_of(date).tm_yday / 7 + 1);
  default: return strftime(text, size, spelled_out(format), date);
  }
}
