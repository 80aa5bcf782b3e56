#include "check/private.h"

#include "base/hash.h"
#include "base/log.h"
#include "base/text.h"
#include "check/observe.h"
#include "os/file.h"
#include "os/stopwatch.h"
#include "render/screen.h"

#include <regex.h>
#include <stdarg.h>
#include <stdio.h>

enum { MAX_SOURCE_BYTES = 64 << 20, MAX_FINDINGS = 100 };
// A script may draw this much before the time that its draws take to examine counts against it.
enum { EXCUSED_DRAWS = 500000 };
// A shader that a script pieced together is given lines past any file's.
enum { UNPLACED_LINES = 100000000 };

bool checking;
Check exam;

static ARRAY(char *) files;

Spot check_spot_at(const char *file, int line) {
  ARRAY_EACH (known, files)
    if (strcmp(*known, file) == 0) return (Spot){*known, line};
  ARRAY_PUSH(files, string_copy(file));
  return (Spot){ARRAY_LAST(files), line};
}

static char *read_text(const char *path) {
  Blob file;
  Error ignored;
  return file_read(path, MAX_SOURCE_BYTES, &file, &ignored) ? file.bytes : string_copy("");
}

void check_open(const char *path, CheckSubject subject, const CodeQueries *code) {
  exam = (Check){.path = check_spot_at(path, 0).file,
                 .subject = subject,
                 .code = code,
                 .always_blank = true,
                 .always_black = true};
}

void check_close(void) {
  check_script_close();
  check_inputs_close();
  check_geometry_close();
  check_colors_close();
  check_black_close();
  check_probe_close();
  check_canvases_close();
  ARRAY_EACH (file, files) free(*file);
  ARRAY_FREE(files);
  exam = (Check){0};
  checking = false;
  observer_subscribe(&CHECK_OBSERVER, false);
}

Spot check_here(void) {
  static Error place;
  place.file[0] = '\0';
  log_locate(&place);
  return place.file[0] ? check_spot_at(place.file, place.line) : (Spot){exam.path, 0};
}

Spot check_spot_in_shader(GlslPlace place, Spot otherwise) {
  return place.file && place.line < UNPLACED_LINES ? check_spot_at(place.file, place.line) : otherwise;
}

uint64_t check_key(Spot spot, uint64_t detail) {
  return hash_bytes(detail, (uint64_t[]){(uintptr_t)spot.file, (uint64_t)spot.line}, 2 * sizeof(uint64_t)) |
         1;
}

void *check_table_at(Map *index, uint64_t key, void *records, size_t *count, size_t size) {
  int *position = map_slot(index, key);
  if (*position < 0) {
    *position = (int)(*count)++;
    memset((char *)records + (size_t)*position * size, 0, size);
  }
  return (char *)records + (size_t)*position * size;
}

static void blank_comments(char *line) {
  for (char *start; (start = strstr(line, "/*"));) {
    const char *end = strstr(start + 2, "*/");
    memset(start, ' ', end ? (size_t)(end + 2 - start) : strlen(start));
  }
  char *rest = strstr(line, "//");
  if (rest) *rest = '\0';
}

bool check_spells_zero_alpha(Spot spot, bool is_shader) {
  if (!is_shader) return exam.code && exam.code->spells_zero_alpha(spot.file, spot.line);
  static const char PATTERN[] = ", *(0\\.?0*|\\.0+) *[)}]|\\.[aw] *= *0\\.?0* *;";
  char *text = read_text(spot.file), *line = (char *)string_find_line(text, spot.line);
  line[strcspn(line, "\r\n")] = '\0';
  blank_comments(line);
  regex_t zero;
  regcomp(&zero, PATTERN, REG_EXTENDED | REG_NOSUB);
  bool spells = regexec(&zero, line, 0, NULL, 0) == 0 && !strstr(line, "max(") && !strstr(line, "clamp(");
  regfree(&zero);
  free(text);
  return spells;
}

void check_input(Reading reading) {
  if (reading > exam.reading) exam.reading = reading;
}

static bool is_switch(const Parameter *parameter) {
  const EffectParameter *declared = &parameter->declared;
  if (declared->control == CONTROL_COLOR) return declared->count == 4 && parameter->value[3] == 0;
  return declared->control != CONTROL_SLIDER || declared->is_whole || parameter->value[0] == 0;
}

bool check_awaits_person(void) {
  bool awaits = exam.reading >= READS_EVENTS;
  Parameters parameters = parameters_list();
  ARRAY_EACH (parameter, parameters)
    awaits |= (*parameter)->declared.syntax == SYNTAX_LUA && is_switch(*parameter);
  ARRAY_FREE(parameters);
  return awaits;
}

const char *check_span(void) {
  static char span[64];
  snprintf(span, sizeof span, "the %d frames examined (%.1f s)", exam.frames, exam.seconds);
  return exam.frames == 1 ? "the frame examined" : span;
}

void check_report(Spot spot, Verdict verdict, const char *advice, const char *format, ...) {
  Finding finding = {.advice = advice, .verdict = verdict};
  Error *problem = &finding.problem;
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(problem->message, sizeof problem->message, format, arguments);
  va_end(arguments);
  error_at(problem, spot.file, spot.line, "%s", problem->message);
  char *part = strchr(problem->file, EFFECT_PART[0]);
  if (part) {
    *part = '\0';
    error_at(problem, problem->file, spot.line, "in %s: %s", part + 1, problem->message);
  }
  ARRAY_EACH (known, exam.findings)
    if (known->problem.line == problem->line && strcmp(known->problem.file, problem->file) == 0 &&
        strcmp(known->problem.message, problem->message) == 0)
      return;
  if (exam.findings.count < MAX_FINDINGS) ARRAY_PUSH(exam.findings, finding);
}

void check_begin(CheckKind kind) {
  exam.kind = kind;
  exam.frame += kind != CHECK_TOP_LEVEL;
  check_script_begin();
  checking = true;
  observer_subscribe(&CHECK_OBSERVER, true);
}

void check_end(bool good) {
  checking = false;
  observer_subscribe(&CHECK_OBSERVER, false);
  if (!good) return;
  exam.frames += exam.kind != CHECK_TOP_LEVEL;
  if (exam.frames <= 1) exam.first_time = frame_now()->time;
  exam.seconds = frame_now()->time - exam.first_time;
  check_script_end();
}

size_t check_draw_count(void) { return exam.draws; }

bool check_is_light(void) {
  enum { DRAWS_A_FRAME = 50, PIXELS_A_FRAME = 100000 };
  return exam.draws <= (size_t)exam.frames * DRAWS_A_FRAME &&
         exam.shaded_pixels <= (double)exam.frames * PIXELS_A_FRAME;
}

void check_draw(const CheckDraw *draw) {
  stopwatch_excuse();
  Spot spot = check_here();
  const TextureSpec *target = &draw->submission->pass->canvas->spec;
  if (draw->submission->pass->shader) exam.shaded_pixels += (double)target->width * target->height;
  check_inputs_draw(draw->shader, draw, spot);
  check_canvases_draw(draw, spot);
  bool wants_pixels = check_colors_draw(draw, spot);
  Rect area = check_geometry_draw(draw, spot, wants_pixels);
  if (wants_pixels && area.width > 0) {
    check_colors_probe(draw, spot, area);
    check_inputs_probe(draw, area);
  }
  stopwatch_resume(true);
  if (++exam.draws < EXCUSED_DRAWS) stopwatch_start();
}

// A speck in the corner, where a unit shape lands with no camera, leaves a picture blank.
static void look_at_picture(void) {
  enum { SPECK_PIXELS = 16 };
  Texture *picture = screen_picture();
  size_t count = (size_t)picture->spec.width * (size_t)picture->spec.height, others = 0;
  uint8_t(*pixels)[4] = memory_new(count, sizeof *pixels);
  texture_read(picture, texture_rect(picture), pixels, format_layout(FORMAT_RGBA8));
  for (size_t i = 0; i < count; i++) {
    others += memcmp(pixels[i], pixels[0], 3) != 0;
    exam.always_black &= !(pixels[i][0] | pixels[i][1] | pixels[i][2]);
  }
  exam.always_blank &= others <= SPECK_PIXELS;
  free(pixels);
}

bool check_saw_only_black(void) { return exam.frames > 0 && exam.always_black; }

Findings check_conclude(void) {
  if (exam.frames > 0 && exam.always_blank) look_at_picture();
  check_inputs_conclude();
  check_colors_conclude();
  if (exam.frames > 0) {
    check_geometry_conclude();
    check_canvases_conclude();
  }
  Spot early;
  bool is_unexplained = check_saw_only_black();
  ARRAY_EACH (finding, exam.findings) is_unexplained &= finding->verdict == EXCUSED;
  if (is_unexplained && check_anything_drawn(&early))
    check_explain_black();
  else if (is_unexplained && exam.subject == CHECK_SKETCH)
    check_explain_no_drawing(early);
  check_script_conclude();
  Findings findings = exam.findings;
  exam.findings = (Findings){0};
  return findings;
}
