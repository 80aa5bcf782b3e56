// The Check panel: what a check found, with the source lines and what to do.
#include "inspector/panel_check.h"

#include "base/path.h"
#include "inspector/inspector.h"
#include "inspector/live_check.h"
#include "inspector/ui/ui.h"
#include "session/app.h"

void check_panel_start(void) {
  inspector_show(&CHECK_PANEL);
  live_check_start(inspector_refresh);
}

static void show_excerpt(const Fault *fault) {
  const Excerpt *excerpt = &fault->excerpt;
  ui_push_code_font();
  for (int i = 0; i < excerpt->count; i++) {
    int line = excerpt->first_line + i;
    if (abs(line - fault->error.line) > 1) continue;
    char *text = string_format("%4d  %s", line, excerpt->lines[i]);
    ui_clipped(line == fault->error.line ? UI_ACCENT : UI_DIM, text);
    free(text);
  }
  ui_pop_font();
}

static void show(const Fault *fault, UiTone tone) {
  const Error *error = &fault->error;
  const char *name = error->file[0] ? path_name(error->file) : "luster";
  char *place = error->line > 0 ? string_format("%s:%d", name, error->line) : string_copy(name);
  ui_heading(place);
  free(place);
  ui_wrapped(tone, error->message);
  show_excerpt(fault);
  if (fault->advice) ui_wrapped(UI_PLAIN, fault->advice);
  ui_space(0.3F);
}

static void show_result(const CheckResult *result) {
  const Fault *fault;
  size_t faults = 0;
  while ((fault = app_fault(faults))) show(fault, UI_ERROR), faults++;
  ARRAY_EACH (warning, result->warnings) show(warning, UI_WARNING);
  if (result->notes.count) ui_wrapped(UI_DIM, "Not showing now, though that may be meant:");
  ARRAY_EACH (note, result->notes) show(note, UI_PLAIN);
  if (faults || result->warnings.count || result->notes.count) return;
  if (result->exists && result->frames > 0)
    ui_text(UI_GOOD, "Nothing found.");
  else if (result->exists)
    ui_wrapped(UI_DIM, "No frame could be examined. Step or resume, and examine again.");
  else
    ui_wrapped(
        UI_DIM,
        "Finds the line behind a black or empty picture: NaN, zero alpha, a missing texture, a misspelt "
        "uniform, geometry out of view, a canvas that is never shown, and more.");
}

static void draw(void) {
  const CheckResult *result = live_check_result();
  bool is_stale = result->exists && result->revision != app.revision;
  if (ui_main_button("Examine (F2)") || is_stale) check_panel_start();
  ui_same_line();
  size_t count = result->warnings.count;
  if (result->exists && result->frames > 0)
    ui_textf(UI_DIM, "Frame %d: %zu warning%s", result->first_frame, count, count == 1 ? "" : "s");
  else
    ui_text(UI_DIM, live_check_is_running() ? "Examining..." : "Why is it black?");
  if (live_check_is_running() || !ui_begin_scroll("findings", 0, false)) return;
  show_result(result);
  ui_end_scroll();
}

const Panel CHECK_PANEL = {.title = "Check", .draw = draw};
