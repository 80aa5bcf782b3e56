// Keeps the evidence that the parts of a check gather, and the findings that they make of it.
#include "check/private.h"

#include "base/hash.h"
#include "base/log.h"

#include <stdarg.h>
#include <stdio.h>

enum { MAX_FINDINGS = 100 };
// A shader that a script pieced together is given lines past any file's.
enum { UNPLACED_LINES = 100000000 };

Check check;

void *check_record(Table table, uint64_t key, size_t size) {
  int *position = map_slot(&check.tables[table].index, key ? key : 1);
  if (*position < 0) {
    *position = (int)check.tables[table].records.count;
    ARRAY_PUSH(check.tables[table].records, memory_new(1, size));
  }
  return check.tables[table].records.items[*position];
}

uint64_t check_key(Spot spot, uint64_t detail) {
  uint64_t parts[] = {(uintptr_t)spot.file, (uint64_t)spot.line, detail};
  return hash_bytes(0, parts, sizeof parts) | 1;
}

Spot check_spot_at(const char *file, int line) {
  size_t size = strlen(file) + 1;
  return (Spot){memcpy(check_record(FILES, hash_string(0, file), size), file, size), line};
}

Spot check_here(void) {
  Error place;
  place.file[0] = '\0';
  log_locate(&place);
  return place.file[0] ? check_spot_at(place.file, place.line) : (Spot){check.path, 0};
}

Spot check_spot_in_shader(GlslPlace place, Spot otherwise) {
  return place.file && place.line < UNPLACED_LINES ? check_spot_at(place.file, place.line) : otherwise;
}

Spot check_find_name(const Draw *draw, const char *name) {
  for (size_t stage = 0; stage < COUNT_OF(draw->compiled->listings); stage++) {
    if (!draw->compiled->listings[stage]) continue;
    GlslPlace place = glsl_listing_find(draw->compiled->listings[stage], name);
    if (place.file) return check_spot_in_shader(place, draw->spot);
  }
  return (Spot){0};
}

void check_input(void) { check.reads_input = true; }

void check_orbit(void) { check.has_orbit = true; }

static bool is_switch(const Parameter *parameter) {
  const EffectParameter *declared = &parameter->declared;
  if (declared->control == CONTROL_COLOR) return declared->count == 4 && parameter->value[3] == 0;
  return declared->control != CONTROL_SLIDER || declared->is_whole || parameter->value[0] == 0;
}

bool check_is_interactive(void) {
  bool found = check.reads_input;
  Parameters parameters = parameters_list();
  ARRAY_EACH (parameter, parameters)
    found |= (*parameter)->declared.syntax == SYNTAX_LUA && is_switch(*parameter);
  ARRAY_FREE(parameters);
  return found;
}

Note *check_note(Spot spot, const char *advice, const char *format, ...) {
  Note *note = check_record(NOTES, check_key(spot, (uintptr_t)advice), sizeof *note);
  if (!note->advice) {
    *note = (Note){.spot = spot, .advice = advice};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(note->problem, sizeof note->problem, format, arguments);
    va_end(arguments);
  }
  note->frames += note->last_frame != check.frame;
  note->last_frame = check.frame;
  return note;
}

void check_report(Spot spot, Verdict verdict, const char *advice, const char *format, ...) {
  Finding finding = {.advice = advice, .verdict = verdict};
  Error *problem = &finding.problem;
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(problem->message, sizeof problem->message, format, arguments);
  va_end(arguments);
  error_at(problem, spot.file, spot.line, "%s", problem->message);
  char *part = strchr(problem->file, GLSL_FILE_PART[0]);
  if (part) {
    *part = '\0';
    error_at(problem, problem->file, spot.line, "in %s: %s", part + 1, problem->message);
  }
  if (check.findings.count < MAX_FINDINGS && !check_has_found(&check.findings, problem))
    ARRAY_PUSH(check.findings, finding);
}

bool check_has_found(const Findings *findings, const Error *problem) {
  ARRAY_EACH (known, *findings)
    if (known->problem.line == problem->line && strcmp(known->problem.file, problem->file) == 0 &&
        strcmp(known->problem.message, problem->message) == 0)
      return true;
  return false;
}
