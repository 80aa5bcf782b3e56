#include "base/path.h"
#include "base/root.h"
#include "base/text.h"
#include "debug/cost.h"
#include "debug/line_cost.h"
#include "gpu/device.h"
#include "inspector/catalog.h"
#include "inspector/inspector.h"
#include "inspector/pace.h"
#include "inspector/ui/ui_views.h"
#include "playback/playback.h"

#include <math.h>
#include <stdio.h>

enum { WHOLE, SCRIPT, GPU, SERIES, AVERAGED_FRAMES = 30, SHOWN_LINES = 6 };

static const float COLORS[SERIES][3] = {{0.56F, 0.59F, 0.68F}, {0.98F, 0.8F, 0.45F}, {0.49F, 0.71F, 1}};
static const double NAMING_PERIOD = 1;

// A canvas goes by the variable that holds it. Finding that stirs Lua's collector, so it is done seldom.
static struct {
  Catalog catalog; // only its names are used
  Map by_number;
  Pace pace;
} canvases;

static void forget_names(void) {
  catalog_free(&canvases.catalog);
  map_free(&canvases.by_number);
}
ROOT_STATE(canvases, LIFETIME_FILES, forget_names)

static const char *pass_name(const PassCost *pass) {
  if (!pass->canvas) return pass->name;
  if (map_get(&canvases.by_number, pass->canvas) < 0 && pace_begin(&canvases.pace)) {
    forget_names();
    canvases.catalog = catalog_make();
    for (int i = (int)canvases.catalog.count; i-- > 0;) // a canvas comes before its depth
      *map_slot(&canvases.by_number, canvases.catalog.items[i].texture->object.number) = i;
    pace_end(&canvases.pace, NAMING_PERIOD);
  }
  int index = map_get(&canvases.by_number, pass->canvas);
  return index < 0 ? pass->name : canvases.catalog.items[index].name;
}

static void show_milliseconds(double milliseconds) {
  char text[32];
  snprintf(text, sizeof text, "%.*f ms", milliseconds < 10 ? 2 : 1, milliseconds);
  ui_right(UI_PLAIN, text);
}

static double recent_mean(const float *milliseconds, size_t count) {
  size_t averaged = count < AVERAGED_FRAMES ? count : AVERAGED_FRAMES;
  double mean = 0;
  for (size_t i = count - averaged; i < count; i++) mean += milliseconds[i] / (double)averaged;
  return mean;
}

static void show_summary(int kind, const float *milliseconds, size_t count) {
  static const char *const NAMES[SERIES] = {"Frame", "Script", "GPU"};
  double mean = recent_mean(milliseconds, count), worst = 0;
  for (size_t i = 0; i < count; i++) worst = fmax(worst, milliseconds[i]);
  char text[32];
  ui_cell();
  ui_legend(COLORS[kind], UI_PLAIN, NAMES[kind]);
  if (kind == WHOLE && !playback.paused && mean > 0) {
    ui_same_line();
    ui_textf(UI_DIM, "%.0f fps", 1000 / mean);
  }
  ui_cell();
  snprintf(text, sizeof text, "worst %.1f", worst);
  ui_right(UI_DIM, text);
  ui_cell();
  show_milliseconds(mean);
}

// Returns the script's mean, in milliseconds.
static double show_times(const FrameCost *frames, size_t count) {
  float milliseconds[SERIES][COST_FRAMES];
  for (size_t i = 0; i < count; i++) {
    milliseconds[WHOLE][i] = (float)(frames[i].whole * 1000);
    milliseconds[SCRIPT][i] = (float)(frames[i].script * 1000);
    milliseconds[GPU][i] = (float)(frames[i].gpu * 1000);
  }
  if (count > 1 && !playback.paused)
    milliseconds[WHOLE][count - 1] = milliseconds[WHOLE][count - 2]; // it is not over
  UiSeries series[SERIES];
  int shown = 0;
  for (int kind = 0; kind < SERIES; kind++)
    if (kind != SCRIPT || app.client->script) series[shown++] = (UiSeries){milliseconds[kind], COLORS[kind]};
  ui_graph(series, shown, (int)count, COST_FRAMES, "ms");
  if (ui_begin_table("times", 3, (float[]){0, 5.5F, 5})) {
    for (int kind = 0; kind < SERIES; kind++)
      if (kind != SCRIPT || app.client->script) show_summary(kind, milliseconds[kind], count);
    ui_end_table();
  }
  return recent_mean(milliseconds[SCRIPT], count);
}

static void show_passes(void) {
  const PassCost *passes;
  size_t count = cost_passes(&passes);
  double total = 0;
  for (size_t i = 0; i < count; i++) total += passes[i].seconds;
  ui_heading("GPU time by pass");
  if (count == 0) ui_text(UI_DIM, "Nothing was drawn.");
  if (count == 0 || !ui_begin_table("passes", 3, (float[]){0, 5, 5})) return;
  for (const PassCost *pass = passes; pass < passes + count; pass++) {
    char draws[32];
    snprintf(draws, sizeof draws, "%d call%s", pass->draw_calls, pass->draw_calls == 1 ? "" : "s");
    ui_cell();
    ui_share(total > 0 ? (float)(pass->seconds / total) : 0, COLORS[GPU]);
    ui_clipped(UI_PLAIN, pass_name(pass));
    ui_cell();
    ui_right(UI_DIM, draws);
    ui_cell();
    show_milliseconds(pass->seconds * 1000);
  }
  ui_end_table();
}

static void show_lines(double script_milliseconds) {
  const LineCost *lines;
  double samples;
  size_t count = line_costs(&lines, &samples);
  ui_heading("Script time by line");
  if (count == 0) ui_text(UI_DIM, "Too little to sample yet.");
  if (count == 0 || !ui_begin_table("lines", 2, (float[]){0, 5})) return;
  for (size_t row = 0; row < count && row < SHOWN_LINES; row++) {
    const LineCost *line = &lines[row];
    char *label = string_format("%s:%d  %s", path_name(line->file), line->line, line->text ? line->text : "");
    ui_cell();
    ui_share((float)(line->samples / samples), COLORS[SCRIPT]);
    ui_clipped(UI_PLAIN, label);
    ui_cell();
    show_milliseconds(line->samples / samples * script_milliseconds);
    free(label);
  }
  ui_end_table();
}

static void show_figure(const char *name, double value, int decimals, const char *unit) {
  char text[48];
  snprintf(text, sizeof text, "%.*f%s", decimals, value, unit);
  ui_cell();
  ui_text(UI_DIM, name);
  ui_cell();
  ui_right(UI_PLAIN, text);
}

// `frame` may be NULL.
static void show_totals(const FrameCost *frame) {
  ui_separator();
  if (!ui_begin_table("totals", 2, (float[]){0, 8})) return;
  if (frame) show_figure("Draw calls", (double)frame->draw_calls, 0, "");
  if (frame) show_figure("Vertices", (double)frame->vertices, 0, "");
  if (app.client->script)
    show_figure("Lua memory", (double)app.client->script->memory_bytes() / (1 << 20), 2, " MiB");
  show_figure("GPU memory", (double)gpu_memory_used() / (1 << 20), 2, " MiB");
  ui_end_table();
}

static void draw(void) {
  if (!cost_collect()) inspector_refresh();
  const FrameCost *frames;
  size_t count = cost_frames(&frames);
  double script_milliseconds = 0;
  if (count)
    script_milliseconds = show_times(frames, count);
  else
    ui_wrapped(UI_DIM, "Frames are measured while this panel is open. None has run yet.");
  show_totals(count ? &frames[count - 1] : NULL);
  if (count) show_passes();
  if (count && app.client->script) show_lines(script_milliseconds);
}

static void set_visible(bool visible) {
  cost_measure(visible);
  forget_names();
  canvases.pace = (Pace){0};
}

const Panel COST_PANEL = {"Cost", draw, .set_visible = set_visible};
