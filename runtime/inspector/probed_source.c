#include "inspector/probed_source.h"

#include "base/text.h"
#include "inspector/ui/ui_code.h"

#include <math.h>
#include <stdio.h>

enum { MAX_CODE_BYTES = 400, TAB_WIDTH = 2 };

static void add_number(Text *text, double number, GlslWatchScalar scalar, int digits) {
  if (!isfinite(number))
    text_add(text, isnan(number) ? "NaN" : number < 0 ? "-inf" : "inf");
  else if (scalar == WATCHES_BOOLEANS)
    text_add(text, number != 0 ? "true" : "false");
  else
    text_addf(text, "%.*g", scalar == WATCHES_INTEGERS ? 10 : digits, number);
}

static void add_numbers(Text *text, const double *numbers, int count, GlslWatchScalar scalar, int digits) {
  for (int i = 0; i < count; i++) {
    text_add(text, i ? ", " : "");
    add_number(text, numbers[i], scalar, digits);
  }
}

char *probed_source_spell(const double *numbers, int count, GlslWatchScalar scalar) {
  Text text = {0};
  add_numbers(&text, numbers, count, scalar, count > 2 ? 3 : count > 1 ? 4 : 5);
  return text.chars;
}

typedef ARRAY(const ProbeValue *) Turns;

static void explain_turn(const ProbeLine *line, const Turns *turns, int turn) {
  const ProbeValue *value = turns->items[turn];
  Text text = {0};
  text_addf(&text, "%s = ", value->watch->name);
  add_numbers(&text, value->numbers, probe_value_size(value), value->watch->scalar, 7);
  if (turns->count > 1) text_addf(&text, "\nTurn %d of %zu", turn + 1, turns->count);
  if (line->is_cut)
    text_addf(&text, "\nThe line ran %d times, and is cut off after %d", line->runs, PROBE_MAX_RUNS);
  ui_code_explain(text.chars);
  free(text.chars);
}

static bool is_viewed(const PinnedPixel *pixel, const GlslWatch *watch) {
  return pixel->has_view && pixel->report.viewed == watch;
}

static void draw_watch(const PinnedPixel *pixel, const ProbeLine *line, const Turns *turns) {
  const GlslWatch *watch = turns->items[0]->watch;
  int count = (int)turns->count, series = watch->rows;
  bool is_chosen = is_viewed(pixel, watch), is_flawed = false;
  int shown = is_chosen && pixel->view.turn < count ? pixel->view.turn : count - 1;
  float *plotted = memory_new(turns->count, (size_t)series * sizeof(float));
  for (int i = 0; i < count * series; i++) {
    plotted[i] = (float)turns->items[i % count]->numbers[i / count];
    is_flawed |= !isfinite(plotted[i]);
  }
  char *numbers =
      probed_source_spell(turns->items[shown]->numbers, probe_value_size(turns->items[shown]), watch->scalar);
  char times[24];
  snprintf(times, sizeof times, line->is_cut ? "%d+" : "×%d", count);
  UiCodeValue value = {watch->name, numbers, times, is_flawed ? UI_ERROR : UI_ACCENT,
                       plotted,     series,  count, is_chosen};
  int pointed;
  if (ui_code_value(&value, &pointed)) {
    bool goes_back = is_chosen && pointed < 0;
    pinned_pixel_view(goes_back ? NULL : watch, pointed < 0 ? INT32_MAX : pointed, pixel->trims);
  }
  explain_turn(line, turns, pointed < 0 ? shown : pointed);
  free(numbers);
  free(plotted);
}

// Each value after the first has a row of its own.
static void draw_values(const PinnedPixel *pixel, const ProbeLine *line) {
  bool is_first = true;
  for (const GlslWatch *watch = line->watches; watch < line->watches + line->watch_count; watch++) {
    Turns turns = {0};
    ARRAY_EACH (value, line->values)
      if (value->watch == watch) ARRAY_PUSH(turns, value);
    if (!turns.count) continue;
    ui_push_number((int)(watch - line->watches));
    if (!is_first) ui_code_row(0, "", false, true);
    draw_watch(pixel, line, &turns);
    ui_pop_id();
    is_first = false;
    ARRAY_FREE(turns);
  }
}

static int count_rows(const ProbeLine *line) {
  int rows = 0;
  bool *is_seen = memory_new((size_t)line->watch_count, sizeof *is_seen);
  ARRAY_EACH (value, line->values) {
    rows += !is_seen[value->watch - line->watches];
    is_seen[value->watch - line->watches] = true;
  }
  free(is_seen);
  return rows;
}

static void copy_code(const char *at, char code[MAX_CODE_BYTES]) {
  size_t length = 0;
  for (; *at && !strchr("\r\n", *at) && length + TAB_WIDTH < MAX_CODE_BYTES; at++)
    for (int i = 0; i < (*at == '\t' ? TAB_WIDTH : 1); i++)
      code[length++] = (char)((unsigned char)*at < ' ' ? ' ' : *at);
  code[length] = '\0';
}

// A line with no statement of its own looks like the one before, up to a blank line.
void probed_source_draw(const PinnedPixel *pixel, const GlslText *text) {
  const ProbeLine *next = pixel->touch->lines.items, *end = next ? next + pixel->touch->lines.count : NULL;
  while (next != end && next->watches->place.file != text->file) next++;
  bool is_dim = false;
  int number = text->first_line;
  ui_begin_code();
  for (const char *at = text->text; *at; at = string_find_line(at, 2), number++) {
    bool has_watches =
        next != end && next->watches->place.file == text->file && next->watches->place.line == number;
    const ProbeLine *line = has_watches ? next++ : NULL;
    char code[MAX_CODE_BYTES];
    copy_code(at, code);
    is_dim = line ? line->runs == 0 : is_dim && code[strspn(code, " ")];
    ui_push_number(number);
    int rows = line ? count_rows(line) : 0;
    if (!ui_code_skip_rows(rows > 1 ? rows : 1)) {
      ui_code_row(number % GLSL_UNPLACED_LINES + (number >= GLSL_UNPLACED_LINES), code, is_dim, rows > 0);
      if (rows) draw_values(pixel, line);
    }
    ui_pop_id();
  }
  ui_end_code();
}
