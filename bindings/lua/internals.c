#include "lua/internals.h"

#include "base/memory.h"
#include "base/text.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// The first members of global_State.
typedef struct {
  lua_Alloc allocate;
  void *context;
  size_t total_bytes, debt, estimate, last_atomic;
  void *strings;
  int string_count, string_slots;
  Slot registry, nil;
  unsigned seed;
} GlobalsStart;

typedef struct {
  lua_Alloc allocate;
  ThreadStart *main_thread;
} Birth;

// Lua seeds itself from the clock after its first allocation, and hashes nothing before its second.
static void *allocate_and_seed(void *context, void *block, size_t old_size, size_t size) {
  Birth *birth = context;
  if (birth->main_thread) ((GlobalsStart *)birth->main_thread->globals)->seed = 0;
  char *made = birth->allocate(NULL, block, old_size, size);
  if (!birth->main_thread && made) birth->main_thread = (void *)(made + LUA_EXTRASPACE);
  return made;
}

lua_State *internals_new_state(lua_Alloc allocate) {
  lua_State *L = lua_newstate(allocate_and_seed, &(Birth){allocate, NULL});
  if (!L) memory_run_out();
  lua_setallocf(L, allocate, NULL);
  return L;
}

void internals_ignore_environment(lua_State *L) {
  lua_pushboolean(L, true);
  lua_setfield(L, LUA_REGISTRYINDEX, "LUA_NOENV");
}

uint64_t *internals_random_state(lua_State *L) {
  lua_getglobal(L, "math");
  lua_getfield(L, -1, "random");
  lua_getupvalue(L, -1, 1);
  uint64_t *words = lua_touserdata(L, -1);
  lua_pop(L, 3);
  return words;
}

void internals_push_wrapped_thread(lua_State *L, int index) { lua_getupvalue(L, index, 1); }

LocalKind internals_local_kind(const char *name) {
  if (name[0] != '(') return LOCAL_NAMED;
  return strcmp(name, "(for state)") == 0 ? LOCAL_LOOP_STATE : LOCAL_TEMPORARY;
}

bool internals_next_position(const char *message, MessagePosition *position) {
  const char *colon = position->rest ? position->rest : message;
  for (; (colon = strchr(colon, ':')) && colon - message < LUA_IDSIZE; colon++) {
    char *end;
    long line = strtol(colon + 1, &end, 10);
    if (!isdigit((unsigned char)colon[1]) || end[0] != ':' || end[1] != ' ') continue;
    snprintf(position->name, sizeof position->name, "%.*s", (int)(colon - message), message);
    position->line = (int)line;
    position->rest = end + 2;
    return true;
  }
  return false;
}

bool internals_names_file(const char *name, const char *path) {
  if (strcmp(path, name) == 0) return true;
  if (!string_starts_with(name, "...")) return false;
  size_t length = strlen(path), tail = strlen(name) - 3;
  return length > tail && strcmp(path + length - tail, name + 3) == 0;
}

// Lua names the culprit last, as in "attempt to call a nil value (local 'pow')".
bool internals_blames_nil(const char *message, Culprit *culprit) {
  static const struct {
    const char *word;
    CulpritKind kind;
  } KINDS[] = {{"global", CULPRIT_GLOBAL},
               {"local", CULPRIT_LOCAL},
               {"upvalue", CULPRIT_LOCAL},
               {"field", CULPRIT_FIELD},
               {"method", CULPRIT_METHOD}};
  *culprit = (Culprit){0};
  const char *nil = strstr(message, "a nil value");
  if (!nil) return strstr(message, "got nil") != NULL;
  char word[16] = "";
  (void)sscanf(nil, "a nil value (%15s '%95[^']", word, culprit->name);
  for (size_t i = 0; i < COUNT_OF(KINDS); i++)
    if (strcmp(word, KINDS[i].word) == 0) culprit->kind = KINDS[i].kind;
  return true;
}

bool internals_blames_memory(const char *message) { return strstr(message, "not enough memory") != NULL; }

LexingFault internals_lexing_fault(const char *message) {
  if (strstr(message, " near '<\\")) return LEXING_STRAY_BYTE;
  if (strstr(message, "malformed number")) return LEXING_BAD_NUMBER;
  return strstr(message, "unfinished string") ? LEXING_OPEN_STRING : LEXING_OTHER;
}

typedef struct {
  const char *text;
  size_t size, asked;
} Drip;

static const char *drip_one_byte(lua_State *L, void *context, size_t *size) {
  (void)L;
  Drip *drip = context;
  *size = drip->asked++ < drip->size;
  return *size ? drip->text + drip->asked - 1 : NULL;
}

// The text is compiled again a byte at a time, and the lexer reads one byte ahead.
const char *internals_where_compiling_stops(lua_State *L, const char *text, size_t size) {
  Drip drip = {text, size, 0};
  lua_load(L, drip_one_byte, &drip, "=", "t");
  lua_pop(L, 1);
  return text + (drip.asked > size ? size : drip.asked - 1);
}
