// Lua is compiled with this, in the places where msvcrt.dll would let a sketch down.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <time.h>

// tmpnam gives a name at the top of the drive, where few users may write.
#define LUA_TMPNAMBUFSIZE 1024
#define lua_tmpnam(name, failed) ((failed) = !windows_make_temporary_file((name), LUA_TMPNAMBUFSIZE))
bool windows_make_temporary_file(char *name, size_t size);

// Its strftime knows only the conversions of C89.
#define LUA_STRFTIMEOPTIONS "aAbBcCdDeFgGhHIjmMnprRStTuUVwWxXyYzZ%"
#define strftime windows_format_date
size_t windows_format_date(char *text, size_t size, const char *format, const struct tm *date);
