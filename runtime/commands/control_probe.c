#include "commands/control_probe.h"

#include "base/literal.h"
#include "base/path.h"
#include "base/text.h"
#include "commands/answers.h"
#include "os/filesystem.h"
#include "playback/probing.h"
#include "playback/timeline.h"
#include "render/screen.h"
#include "session/app.h"

#include <ctype.h>
#include <math.h>

typedef struct {
  char *file; // may end in ":" and the name of a part
  int line, x, y;
} Question;

// Cuts a number off the end of the text, with the separator before it.
static bool take_last_number(char *text, const char *separators, int *number) {
  size_t length = strlen(text), start = length;
  while (start > 0 && isdigit((unsigned char)text[start - 1])) start--;
  if (start == 0 || start == length || length - start > 9 || !strchr(separators, text[start - 1]))
    return false;
  *number = (int)strtol(text + start, NULL, 10);
  for (text[--start] = '\0'; start > 0 && isblank((unsigned char)text[start - 1]);) text[--start] = '\0';
  return true;
}

// It may be named as Luster's messages name it, by any path to it, or by the end of its path.
static bool is_same_file(const char *given, const char *file) {
  size_t length = strlen(file), own = strlen(given);
  if (own <= length && strcmp(file + length - own, given) == 0 &&
      (own == length || path_is_separator(file[length - own - 1])))
    return true;
  char *first = path_resolve(given), *second = path_resolve(file);
  bool is_same = first && second && strcmp(first, second) == 0;
  free(first);
  free(second);
  return is_same;
}

// Saved JSON with no part named stands for its Image pass.
static bool names_text(const Question *question, const char *file) {
  const char *part = strstr(file, GLSL_FILE_PART), *colon = strrchr(question->file, ':');
  if (!part) return is_same_file(question->file, file);
  bool names_part = colon && strcmp(colon + 1, part + 1) == 0;
  if (!names_part && strcmp(part + 1, "Image") != 0) return false;
  char *given =
      string_slice(question->file, names_part ? (size_t)(colon - question->file) : strlen(question->file));
  char *path = string_slice(file, (size_t)(part - file));
  bool is_same = is_same_file(given, path);
  free(given);
  free(path);
  return is_same;
}

static bool is_asked(const Question *question, GlslPlace place) {
  return place.line == question->line && names_text(question, place.file);
}

static bool wants_line(void *question, const Touch *touch, GlslPlace place) {
  return touch->outcome != TOUCH_HIDDEN && is_asked(question, place);
}

static bool has_line(const Question *question, const ProbedSource *source) {
  ARRAY_EACH (watch, source->watches)
    if (is_asked(question, watch->place)) return true;
  return false;
}

static bool has_file(const Question *question, const ProbedSource *source) {
  ARRAY_EACH (text, source->listing->texts)
    if (names_text(question, text->file)) return true;
  return false;
}

// JSON has no numbers for these.
static json_object *number_of(double number, bool is_float) {
  if (!isfinite(number)) return json_object_new_string(isnan(number) ? "nan" : number < 0 ? "-inf" : "inf");
  if (!is_float) return json_object_new_int64((int64_t)number);
  Text digits = {0};
  text_addf(&digits, "%.9g", literal_shortest((float)number));
  if (!strpbrk(digits.chars, ".e")) text_add(&digits, ".0");
  json_object *object = json_object_new_double_s(number, digits.chars);
  free(digits.chars);
  return object;
}

static json_object *colour_of(const float colour[4]) {
  json_object *list = json_object_new_array();
  for (int i = 0; i < 4; i++) json_object_array_add(list, number_of(colour[i], true));
  return list;
}

// A line that assigns nothing gives what else it has: a result, a condition, arguments or a loop's counter.
static void add_values(json_object *values, const ProbeLine *line) {
  GlslWatchKind shown = WATCH_VISIT;
  for (int i = 0; i < line->watch_count; i++)
    if (line->watches[i].kind < shown) shown = line->watches[i].kind;
  ARRAY_EACH (value, line->values) {
    if (value->watch->kind != shown) continue;
    json_object *entry = json_object_new_object(), *numbers = json_object_new_array();
    for (int i = 0; i < probe_value_size(value); i++)
      json_object_array_add(numbers, number_of(value->numbers[i], value->watch->scalar == WATCHES_FLOATS));
    answer_add_string(entry, "name", value->watch->name);
    json_object_object_add(entry, "value", numbers);
    json_object_array_add(values, entry);
  }
}

static json_object *describe_touch(const Touch *touch) {
  json_object *entry = json_object_new_object();
  answer_add_string(entry, "name", touch->name);
  answer_add_string(entry, "outcome", TOUCH_OUTCOME_NAMES[touch->outcome]);
  if (touch->outcome == TOUCH_DRAWN || touch->outcome == TOUCH_HIDDEN)
    json_object_object_add(entry, "output", colour_of(touch->output));
  if (!touch->lines.count) return entry;
  json_object_object_add(entry, "runs", json_object_new_int(touch->lines.items->runs));
  if (touch->outcome == TOUCH_DRAWN)
    json_object_object_add(entry, "probed_output", colour_of(touch->replayed));
  return entry;
}

static void add_note(Text *note, const char *subject, const char *remark) {
  text_addf(note, "%s%s: %s", note->length ? "; " : "", subject, remark);
}

static void note_touch(Text *note, const Question *question, const Touch *touch) {
  if (touch->refusal && touch->outcome != TOUCH_HIDDEN && has_line(question, touch->source))
    add_note(note, touch->name, touch->refusal);
  if (touch_strays(touch)) add_note(note, touch->name, PROBE_STRAYS);
  if (!touch->lines.count || !touch->lines.items->is_cut) return;
  char *remark = string_format("the line ran %d times, and its values are cut off after %d",
                               touch->lines.items->runs, PROBE_MAX_RUNS);
  add_note(note, touch->name, remark);
  free(remark);
}

static bool check_question(const Question *question, const ProbeReport *report, Error *error) {
  bool is_known = false;
  ARRAY_EACH (source, report->sources) {
    if (!has_file(question, *source)) continue;
    is_known = true;
    if ((*source)->refusal)
      return error_at(error, question->file, question->line, "it cannot be probed: %s", (*source)->refusal);
    if (has_line(question, *source)) return true;
  }
  if (is_known)
    return error_at(error, question->file, question->line,
                    "this line has no statement of its own in any fragment shader that the frame drew with");
  return error_at(error, question->file, 0, "no fragment shader of frame %d holds this file%s%s",
                  timeline_next_number() - 1, report->gap ? "; " : "", report->gap ? report->gap : "");
}

static bool answer_question(Question *question, json_object *answer, Error *error) {
  const TextureSpec *picture = &screen_picture()->spec;
  if (question->x >= picture->width || question->y >= picture->height)
    return error_set(error, "%d, %d is outside the %dx%d picture", question->x, question->y, picture->width,
                     picture->height);
  if (timeline_next_number() == 0) return error_set(error, "no frame has been drawn yet: step first");
  ProbeRequest request = {(question->x + 0.5) / picture->width, (question->y + 0.5) / picture->height,
                          wants_line, question, NULL};
  ProbeReport report = probing_repeat_frame(&request);
  bool good = check_question(question, &report, error);
  if (good) {
    json_object *values = json_object_new_array(), *draws = json_object_new_array();
    Text note = {0};
    ARRAY_EACH (touch, report.touches) {
      ARRAY_EACH (line, touch->lines) add_values(values, line);
      json_object_array_add(draws, describe_touch(touch));
      note_touch(&note, question, touch);
    }
    if (app_fault(0)) add_note(&note, "an error stands", "these lines are those of the last good version");
    if (report.gap) add_note(&note, "some draws may be missing", report.gap);
    if (report.dropped)
      add_note(&note, "the earliest draws", "they are left out, since so many reach this pixel");
    json_object_object_add(answer, "values", values);
    json_object_object_add(answer, "draws", draws);
    if (note.length) answer_add_string(answer, "note", note.chars);
    free(note.chars);
  }
  probe_report_free(&report);
  return good;
}

bool control_probe(const char *argument, json_object *answer, Error *error) {
  Question question = {.file = string_copy(argument)};
  bool good = take_last_number(question.file, " \t", &question.y) &&
              take_last_number(question.file, " \t", &question.x) &&
              take_last_number(question.file, ":", &question.line) && *question.file;
  if (good)
    good = answer_question(&question, answer, error);
  else
    error_set(error, "probe needs FILE:LINE X Y in whole pixels, such as toy.glsl:12 320 180, not '%.80s'",
              argument);
  free(question.file);
  return good;
}
