#include "base/root.h"
#include "base/utf8.h"
#include "inspector/inspector.h"
#include "inspector/pace.h"
#include "inspector/ui/ui_views.h"
#include "playback/playback.h"

#include <math.h>

enum { MAX_EXCHANGES = 100 };

static const double LISTING_PERIOD = 0.1;
static const float TRANSCRIPT_HEIGHT = 10, TRANSCRIPT_SHARE = 0.35F;

typedef struct {
  char *question, *answer;
  bool failed;
} Exchange;

static struct {
  Variables rows;
  Map flipped;
  Pace pace;
  UiPrompt prompt;
  ARRAY(Exchange) transcript;
} panel;

static void show_variables(void) {
  static const UiTone TONES[] = {
      [VARIABLE_GROUP] = UI_DIM, [VARIABLE_NUMBER] = UI_ACCENT, [VARIABLE_STRING] = UI_GOOD,
      [VARIABLE_TABLE] = UI_DIM, [VARIABLE_FUNCTION] = UI_DIM,  [VARIABLE_OTHER] = UI_WARNING};
  if (pace_begin(&panel.pace)) {
    variables_free(&panel.rows);
    app.client->script->list_variables(&panel.flipped, &panel.rows);
    pace_end(&panel.pace, LISTING_PERIOD);
  }
  if (panel.rows.count == 0) ui_text(UI_DIM, "The sketch has no variables.");
  ARRAY_EACH (row, panel.rows) {
    UiTreeRow shown = {row->name, row->value, TONES[row->kind], row->depth, row->can_open, row->is_open};
    ui_push_number((int)(row->path >> 33));
    bool clicked = ui_tree_row(&shown);
    ui_pop_id();
    if (!clicked) continue;
    int *flip = map_slot(&panel.flipped, row->path);
    *flip = *flip <= 0;
    panel.pace = (Pace){0};
  }
}

static void forget_oldest(void) {
  free(panel.transcript.items[0].question);
  free(panel.transcript.items[0].answer);
  ARRAY_REMOVE(panel.transcript, 0);
}

static void ask(const char *line) {
  Answer answer = playback_eval(line, EVAL_PROMPT);
  if (panel.transcript.count == MAX_EXCHANGES) forget_oldest();
  ARRAY_PUSH(panel.transcript,
             (Exchange){string_format("› %s", line), utf8_repair(answer.text), answer.failed});
  free(answer.text);
  if (answer.may_have_changed) inspector_redraw();
  inspector_refresh();
  panel.pace = (Pace){0};
}

static void show_transcript(void) {
  ARRAY_EACH (exchange, panel.transcript) {
    ui_wrapped(UI_DIM, exchange->question);
    if (exchange->answer[0]) ui_wrapped(exchange->failed ? UI_ERROR : UI_PLAIN, exchange->answer);
  }
}

static void draw(void) {
  if (!app.client->script) {
    ui_wrapped(UI_DIM, "There is no Lua here: this is not a sketch.");
    return;
  }
  float transcript_height = fminf(TRANSCRIPT_HEIGHT, TRANSCRIPT_SHARE * ui_room_height());
  if (ui_begin_scroll("variables", -(panel.transcript.count ? transcript_height : 0) - ui_row_height() - 1,
                      false)) {
    show_variables();
    ui_end_scroll();
  }
  ui_separator();
  ui_push_code_font();
  if (panel.transcript.count && ui_begin_scroll("transcript", transcript_height, true)) {
    show_transcript();
    ui_end_scroll();
  }
  const char *line = ui_prompt("Type Lua, and press Enter", &panel.prompt);
  ui_pop_font();
  if (line) ask(line);
}

static void set_visible(bool visible) {
  (void)visible;
  variables_free(&panel.rows);
  panel.pace = (Pace){0};
}

static void release(void) {
  variables_free(&panel.rows);
  while (panel.transcript.count) forget_oldest();
  ARRAY_FREE(panel.transcript);
  map_free(&panel.flipped);
}
ROOT_STATE(panel, LIFETIME_FILES, release)

const Panel LUA_PANEL = {"Lua", draw, .set_visible = set_visible};
