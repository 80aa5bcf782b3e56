#include "inspector/overlay.h"

#include "base/root.h"
#include "base/text.h"
#include "base/utf8.h"
#include "draw/shapes.h"
#include "draw/text.h"
#include "export/live_recording.h"
#include "gpu/target.h"
#include "inspector/inspector.h"
#include "os/clock.h"
#include "playback/seek.h"
#include "playback/timeline.h"
#include "render/batch.h"
#include "render/screen.h"
#include "render/submit.h"
#include "session/app.h"
#include "session/display.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

enum { MAX_MESSAGE_ROWS = 6, MAX_TRACE_ROWS = 5, MAX_COLUMNS = 104 };
enum { NARROWEST_BESIDE = 420, SHORTEST_INSPECTOR = 160 }; // logical units

static const float PADDING = 1.6F; // of the text's size

static const float PANEL[] = {0.075F, 0.08F, 0.11F, 0.95F}, ACCENT[] = {1, 0.42F, 0.42F, 1};
static const float HIGHLIGHT[] = {1, 0.42F, 0.42F, 0.16F}, BRIGHT[] = {0.96F, 0.96F, 0.98F, 1};
static const float CODE[] = {0.68F, 0.71F, 0.79F, 1}, FAINT[] = {0.47F, 0.5F, 0.6F, 1};
static const float ADVICE[] = {0.98F, 0.8F, 0.45F, 1}, PROGRESS[] = {0.49F, 0.71F, 1, 1};

static const double NOTICE_SECONDS = 6;

static struct {
  struct {
    char text[512];
    double ends_at; // 0 once it has been wiped
    bool drawn;
  } notice;
  int marked_seconds; // how many a recording had begun when its mark was last drawn, or 0 for no mark
} overlay;
ROOT_STATE(overlay, LIFETIME_CONTEXT, NULL)

// Lays the card out row by row: once to learn its height, and again to draw it.
typedef struct {
  float left, y, width, size, advance, row;
  int columns;
  bool brief; // only the place, the message and the line at fault
  bool draws;
} Card;

static void use_color(const float color[4]) { memcpy(state.color, color, sizeof state.color); }

static void put(const Card *card, int column, const char *chars, size_t length, const float color[4]) {
  if (!card->draws) return;
  use_color(color);
  draw_text(&(TextBlock){font_monospace(), chars, length, .size = card->size},
            card->left + (float)column * card->advance, card->y);
}

// How many bytes of the first line fit in so many columns.
static size_t fitting(const char *text, int columns) {
  const char *end = text + strcspn(text, "\n"), *cursor = text;
  while (cursor < end && columns > 0) columns -= utf8_next(&cursor, end) == '\t' ? 4 : 1;
  return (size_t)(cursor - text);
}

static void paragraph(Card *card, const char *text, int max_rows, const float color[4]) {
  for (int row = 0; *text && row < max_rows; row++) {
    size_t length = fitting(text, card->columns);
    const char *space = text[length] && text[length] != '\n' ? string_find_last(text, length + 1, ' ') : NULL;
    if (space && space > text) length = (size_t)(space - text);
    put(card, 0, text, length, color);
    card->y += card->row;
    text += length + (text[length] == '\n' || text[length] == ' ');
  }
}

static void lay_out_excerpt(Card *card, const Fault *fault) {
  const Excerpt *excerpt = &fault->excerpt;
  for (int i = 0; i < excerpt->count; i++) {
    bool guilty = excerpt->first_line + i == fault->error.line;
    if (card->brief && !guilty) continue;
    if (guilty && card->draws) {
      use_color(HIGHLIGHT);
      draw_rect((Box){card->left - card->advance, card->y - (card->row - card->size * 1.17F) / 2,
                      card->width + 2 * card->advance, card->row},
                4);
    }
    char number[16];
    int digits = snprintf(number, sizeof number, "%4d", excerpt->first_line + i);
    put(card, 0, number, (size_t)digits, guilty ? ACCENT : FAINT);
    size_t shown = fitting(excerpt->lines[i], card->columns - 8);
    put(card, 7, excerpt->lines[i], shown, guilty ? BRIGHT : CODE);
    if (excerpt->lines[i][shown]) put(card, card->columns - 1, "…", strlen("…"), FAINT);
    card->y += card->row;
  }
}

static void lay_out(Card *card) {
  size_t others = 0;
  while (app_fault(others + 1)) others++;
  const Fault *fault = app_fault(0);
  Text place = {0};
  text_add(&place, fault->error.file[0] ? fault->error.file : "luster");
  if (fault->error.line) text_addf(&place, ":%d", fault->error.line);
  if (others) text_addf(&place, "   (and %zu more in the terminal)", others);
  size_t excess = place.length > (size_t)card->columns ? place.length - (size_t)card->columns : 0;
  paragraph(card, place.chars + excess, 1, ACCENT);
  free(place.chars);
  paragraph(card, fault->error.message, card->brief ? MAX_MESSAGE_ROWS / 2 : MAX_MESSAGE_ROWS, BRIGHT);
  if (fault->excerpt.count) card->y += card->row / 2;
  lay_out_excerpt(card, fault);
  if (card->brief) return;
  if (fault->trace[0]) card->y += card->row / 2;
  paragraph(card, fault->trace, MAX_TRACE_ROWS, FAINT);
  if (!fault->advice) return;
  card->y += card->row / 2;
  paragraph(card, fault->advice, 3, ADVICE);
}

// Measures the card, whose `y` is then the height of its text, and returns the panel around it.
static Box place_card(Card *card, float left, float width, float height) {
  card->size = roundf(fminf(fmaxf(fminf(width / 56, height / 36), 10), 15));
  text_measure(&(TextBlock){font_monospace(), "m", 1, .size = card->size}, &card->advance, &card->row);
  card->row = roundf(card->size * 1.5F);
  float margin = card->size, padding = card->size * PADDING;
  card->columns = (int)fminf(fmaxf((width - 2 * (margin + padding)) / card->advance, 12), MAX_COLUMNS);
  card->width = (float)card->columns * card->advance;
  card->left = left + margin + padding;
  card->y = 0;
  lay_out(card);
  Box panel = {left + margin, 0, card->width + 2 * padding, card->y + 1.6F * padding};
  panel.y = fmaxf(height - margin - panel.height, 0);
  return panel;
}

// The card goes beside the inspector if there is room, or else under it, cut short if need be.
static Box arrange(Card *card, float *free_height) {
  double width, height;
  display_size(&width, &height);
  float left, right;
  inspector_sides(&left, &right);
  bool beside = left + right == 0 || width - left - right >= NARROWEST_BESIDE;
  if (!beside) left = right = 0;
  Box panel = place_card(card, left, (float)width - left - right, (float)height);
  card->brief = !beside && panel.y < SHORTEST_INSPECTOR;
  if (card->brief) panel = place_card(card, 0, (float)width, (float)height);
  *free_height = beside ? (float)height : panel.y;
  return panel;
}

static void draw_card(void) {
  Card card = {0};
  Box panel = arrange(&card, &(float){0});
  use_color(PANEL);
  draw_rect(panel, 8);
  use_color(ACCENT);
  draw_rect((Box){panel.x, panel.y + 8, 3, panel.height - 16}, 0);
  card.y = roundf(panel.y + 0.9F * PADDING * card.size);
  card.draws = true;
  lay_out(&card);
}

void overlay_notify(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(overlay.notice.text, sizeof overlay.notice.text, format, arguments);
  va_end(arguments);
  overlay.notice.ends_at = clock_now() + NOTICE_SECONDS;
  overlay.notice.drawn = false;
}

bool overlay_is_showing(const char *text) {
  return overlay.notice.ends_at > 0 && strcmp(overlay.notice.text, text) == 0;
}

static int recording_seconds_begun(void) {
  return live_recording_is_on() ? (int)live_recording_seconds() + 1 : 0;
}

bool overlay_needs_painting(void) {
  return overlay.marked_seconds != recording_seconds_begun() ||
         (overlay.notice.ends_at > 0 && (!overlay.notice.drawn || clock_now() > overlay.notice.ends_at));
}

// In the top corner that the inspector leaves free, or at the bottom where it leaves none. Returns the margin
// for the next. A bar under the text shows the fraction that is `done`.
static float draw_label(const char *text, const float color[4], float done, float margin) {
  double width, height;
  display_size(&width, &height);
  float left, right;
  inspector_sides(&left, &right);
  bool beside = left + right == 0 || width - left - right >= NARROWEST_BESIDE / 2.0;
  if (!beside) left = right = 0;
  Card card = {.size = 12, .left = left + 18};
  text_measure(&(TextBlock){font_monospace(), "m", 1, .size = card.size}, &card.advance, &card.row);
  card.row = 18;
  float text_width, text_height;
  text_measure(&(TextBlock){font_monospace(), text, strlen(text), .size = card.size}, &text_width,
               &text_height);
  card.columns = (int)fmaxf(fminf(((float)width - right - card.left - 18), text_width + 1) / card.advance, 6);
  paragraph(&card, text, MAX_MESSAGE_ROWS, color);
  Box panel = {left + 8, margin, (float)card.columns * card.advance + 20, card.y + 8};
  if (!beside) panel.y = (float)height - margin - panel.height;
  use_color(PANEL);
  draw_rect(panel, 6);
  use_color(PROGRESS);
  if (done > 0) draw_rect((Box){panel.x + 6, panel.y + panel.height - 3, (panel.width - 12) * done, 2}, 0);
  card.y = panel.y + 6;
  card.draws = true;
  paragraph(&card, text, MAX_MESSAGE_ROWS, color);
  return margin + panel.height + 4;
}

static float draw_seek(float margin) {
  SeekProgress seek = seek_progress();
  float done = (float)(timeline_next_number() - seek.from) / (float)(seek.target - seek.from);
  char text[64];
  snprintf(text, sizeof text, "%s %2d%%   Esc %s", seek.is_replay ? "Replaying" : "Seeking",
           (int)(100 * done), seek.is_replay ? "cancels" : "stops");
  return draw_label(text, BRIGHT, done, margin);
}

static void draw_labels(void) {
  float margin = 8;
  char mark[32];
  snprintf(mark, sizeof mark, "● %d:%02d", (overlay.marked_seconds - 1) / 60,
           (overlay.marked_seconds - 1) % 60);
  if (overlay.marked_seconds > 0) margin = draw_label(mark, ACCENT, 0, margin);
  if (seek_progress().is_slow) margin = draw_seek(margin);
  if (overlay.notice.ends_at > 0) draw_label(overlay.notice.text, BRIGHT, 0, margin);
}

float overlay_free_height(void) {
  double width, height;
  display_size(&width, &height);
  float free_height = (float)height;
  if (app_fault(0) && inspector_is_open()) arrange(&(Card){0}, &free_height);
  return free_height;
}

Texture *overlay_draw(Texture *picture) {
  // A notice's time starts again if a slow frame has kept it from being seen.
  if (overlay.notice.ends_at > 0 && !overlay.notice.drawn)
    overlay.notice.ends_at = clock_now() + NOTICE_SECONDS;
  if (clock_now() > overlay.notice.ends_at) overlay.notice.ends_at = 0;
  overlay.notice.drawn = true;
  overlay.marked_seconds = recording_seconds_begun();
  bool has_labels = overlay.marked_seconds > 0 || overlay.notice.ends_at > 0 || seek_progress().is_slow;
  Texture *canvas = app_fault(0) || has_labels ? screen_begin_overlay() : NULL;
  if (!canvas) return picture;
  if (picture != screen_picture()) target_copy(picture, texture_rect(picture), canvas, 0, 0);
  DrawCounts sketch_counts = *submit_counts();
  if (app_fault(0)) draw_card();
  draw_labels();
  screen_end(false);
  *submit_counts() = sketch_counts;
  return canvas;
}
