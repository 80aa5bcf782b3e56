#include "host/report.h"

#include "base/array.h"
#include "base/root.h"
#include "base/text.h"
#include "base/words.h"
#include "host/environment.h"
#include "host/old_names.h"
#include "host/pasted.h"
#include "host/watchdog.h"
#include "lua/args.h"
#include "lua/texts.h"
#include "lua/uses.h"

#include <ctype.h>
#include <stdio.h>

enum { MAX_LEVELS = 60, MAX_FRAMES = 8 };

const char *report_callback;
ROOT_STATE(report_callback, LIFETIME_RUN, NULL)

static bool user_frame(lua_State *thread, int *level, lua_Debug *frame) {
  while (*level < MAX_LEVELS && lua_getstack(thread, (*level)++, frame)) {
    lua_getinfo(thread, "Sln", frame);
    if (frame->source[0] == '@' && frame->currentline > 0) return true;
  }
  return false;
}

void report_locate(lua_State *thread, Error *place) { report_locate_from(thread, 0, place); }

void report_locate_from(lua_State *thread, int level, Error *place) {
  lua_Debug frame;
  if (user_frame(thread, &level, &frame))
    error_at(place, frame.source + 1, frame.currentline, "%s", place->message);
}

// Steps over a position at the start of the message, if it names a loaded file.
static bool take_position(lua_State *L, const char **message, Error *place) {
  for (MessagePosition position = {0}; internals_next_position(*message, &position);) {
    const char *path = texts_find_path(L, position.name);
    if (!path) continue;
    error_at(place, path, position.line, "%s", "");
    *message = position.rest;
    return true;
  }
  return false;
}

static int to_string(lua_State *L) {
  luaL_tolstring(L, 1, NULL);
  return 1;
}

// Leaves the text on `L`'s stack. A table's __tostring is the user's code, and so is watched.
static const char *error_text(lua_State *L, lua_State *thread) {
  if (watchdog_true_message()) return lua_pushstring(L, watchdog_true_message());
  lua_pushcfunction(L, to_string);
  lua_checkstack(thread, 1);
  lua_pushvalue(thread, -1);
  lua_xmove(thread, L, 1);
  watchdog_arm(L);
  bool converted = lua_pcall(L, 1, 1, 0) == LUA_OK;
  watchdog_disarm();
  return converted ? lua_tostring(L, -1) : "an error whose value cannot be shown";
}

// Functions that the host calls have no name in the calling code.
static const char *frame_name(lua_State *thread, int level, const lua_Debug *frame) {
  if (frame->what[0] == 'm') return "the top level";
  if (frame->name) return frame->name;
  lua_Debug caller;
  return lua_getstack(thread, level + 1, &caller) || !report_callback ? "a function" : report_callback;
}

static void write_trace(lua_State *thread, Fault *fault) {
  Text trace = {0};
  lua_Debug frame, last = {0};
  int frames = 0;
  bool says_more = false; // than the error's own place
  for (int level = 0; frames < MAX_FRAMES && user_frame(thread, &level, &frame); last = frame) {
    if (frames && frame.source == last.source && frame.currentline == last.currentline) continue; // recursion
    says_more |= frame.currentline != fault->error.line || strcmp(frame.source + 1, fault->error.file) != 0;
    text_addf(&trace, "%sin %s, %s:%d", frames++ ? "\n" : "", frame_name(thread, level, &frame),
              frame.source + 1, frame.currentline);
  }
  if (says_more) snprintf(fault->trace, sizeof fault->trace, "%s", trace.chars);
  free(trace.chars);
}

static void suggest_from(lua_State *L, const char *library, const char *name, Error *error) {
  ARRAY(const char *) names = {0};
  environment_push_template(L);
  lua_getfield(L, -1, library);
  for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) ARRAY_PUSH(names, lua_tostring(L, -2));
  ARRAY_PUSH(names, NULL);
  const char *nearest = words_nearest(names.items, name);
  if (nearest && strcmp(nearest, name) != 0)
    error_at(error, error->file, error->line, "%s: did you mean %s.%s?", error->message, library, nearest);
  ARRAY_FREE(names);
  lua_pop(L, 2);
}

// The field that an error names, and the library that its line reads it from.
typedef struct {
  int line;
  const char *name, *library;
} MissingField;

static void find_library(const Use *use, void *context) {
  static const char *const LIBRARIES[] = {"gfx", "app", "input", "param", "mat4", "math"};
  MissingField *field = context;
  if (use->kind != USE_READ || use->line != field->line) return;
  for (size_t i = 0; i < COUNT_OF(LIBRARIES); i++) {
    char full_name[128];
    snprintf(full_name, sizeof full_name, "%s.%s", LIBRARIES[i], field->name);
    if (strcmp(use->name, full_name) == 0) field->library = LIBRARIES[i];
  }
}

static void suggest_for_misspelling(lua_State *L, const Culprit *culprit, Error *error) {
  if (culprit->kind != CULPRIT_FIELD) return;
  MissingField field = {.line = error->line, .name = culprit->name};
  uses_visit(L, error->file, find_library, &field);
  if (field.library) suggest_from(L, field.library, field.name, error);
}

// Names that only a sketch written for LÖVE or for OpenGL would expect to find.
static void suggest_porting(const Culprit *culprit, Error *error) {
  if (culprit->kind != CULPRIT_GLOBAL) return;
  const char *name = culprit->name, *origin = NULL;
  if (strcmp(name, "love") == 0) origin = "LÖVE";
  static const char *const OPENGL[] = {"gl", "glu", "glut"};
  for (size_t i = 0; i < COUNT_OF(OPENGL); i++) {
    if (!string_starts_with(name, OPENGL[i])) continue;
    char next = name[strlen(OPENGL[i])];
    if (!next || isupper((unsigned char)next)) origin = "OpenGL";
  }
  if (origin)
    error_at(error, error->file, error->line,
             "%s: the manual's docs/porting.md gives Luster's names for %s's", error->message, origin);
}

void report_failure(lua_State *L, lua_State *thread, Fault *fault) {
  const char *message = error_text(L, thread);
  Error *error = &fault->error;
  if (raised_error(message)) {
    *error = *raised_error(message);
  } else {
    while (take_position(L, &message, error)) continue; // the last is the innermost
    error_at(error, error->file, error->line, "%s", *message ? message : "an error with no message");
    if (!error->file[0]) report_locate(thread, error);
  }
  lua_pop(L, 1);
  fault_read_excerpt(fault);
  write_trace(thread, fault);
  Culprit culprit;
  internals_blames_nil(error->message, &culprit);
  if (!old_names_explain(L, error)) suggest_for_misspelling(L, &culprit, error);
  pasted_explain_unseen(error);
  suggest_porting(&culprit, error);
}
