#include "inspector/pinned_pixel.h"

#include "base/root.h"
#include "base/text.h"
#include "inspector/pace.h"
#include "inspector/refresh.h"
#include "playback/playback.h"
#include "playback/probing.h"
#include "playback/seek.h"
#include "render/screen.h"

static const double LEAST_PERIOD = 0.1;

// A touch is known by its name, so that the choice outlasts saves and moves of the pin.
typedef struct {
  char *name;
  int namesakes;
} Choice;

static struct {
  PinnedPixel pixel;
  Choice wanted, read; // the user's, and the one whose lines the probe reads
  char *view_file;
  ProbeRequest request;
  bool is_stale, is_awaited;
  unsigned long picture_version; // that the report is of
  Pace pace;
} pin;

const PinnedPixel *pinned_pixel(void) { return &pin.pixel; }

static bool is_choice(const Choice *choice, const Touch *touch) {
  return choice->name && strcmp(choice->name, touch->name) == 0 && choice->namesakes == touch->namesakes;
}

static void set_choice(Choice *choice, const Touch *touch) {
  free(choice->name);
  *choice = (Choice){string_copy(touch->name), touch->namesakes};
}

static bool wants_line(void *context, const Touch *touch, GlslPlace place) {
  (void)context, (void)place;
  return is_choice(&pin.read, touch);
}

static void go_stale(void) {
  pin.is_stale = true;
  pin.pace.due_at = 0; // the rest of it may be timing an awaited frame
  inspector_refresh();
}

// With no choice of the user's, it is the last that shows and has source, and one of the user's own if any.
static const Touch *find_chosen(const ProbeReport *report) {
  const Touch *best = NULL;
  int best_rank = 0;
  ARRAY_EACH (touch, report->touches) {
    if (is_choice(&pin.wanted, touch)) return touch;
    int rank = !touch->source ? 0 : 1 + (touch->outcome == TOUCH_DRAWN) + 2 * touch->is_users;
    if (rank < best_rank) continue;
    best = touch;
    best_rank = rank;
  }
  return best;
}

static void take_report(ProbeReport report) {
  PinnedPixel *pixel = &pin.pixel;
  probe_report_free(&pixel->report);
  pixel->report = report;
  pixel->has_report = true;
  pin.is_awaited = false;
  pin.picture_version = screen_picture_version();
  pace_end(&pin.pace, LEAST_PERIOD);
  inspector_refresh();
  if (report.view && pixel->has_view)
    value_picture_paint(&pixel->picture, report.view, pixel->view.watch.rows, pixel->trims);
  else
    OBJECT_ASSIGN(pixel->picture.texture, NULL);
  pixel->touch = find_chosen(&pixel->report);
  if (!pixel->touch || !pixel->touch->source || is_choice(&pin.read, pixel->touch)) return;
  set_choice(&pin.read, pixel->touch);
  pixel->touch = NULL;
  go_stale();
}

static void stop_awaiting(void) {
  probing_await_frame(NULL, NULL);
  pin.is_stale |= pin.is_awaited;
  pin.is_awaited = false;
}

static void ask(void) {
  bool stands_still = playback.paused || playback.is_broken;
  if (stands_still) stop_awaiting();
  bool is_current = !pin.is_stale && pin.picture_version == screen_picture_version();
  if (is_current || pin.is_awaited || !pace_begin(&pin.pace)) return;
  pin.is_stale = false;
  pin.is_awaited = !stands_still;
  if (stands_still)
    take_report(probing_repeat_frame(&pin.request));
  else
    probing_await_frame(&pin.request, take_report);
}

const PinnedPixel *pinned_pixel_update(void) {
  PinnedPixel *pixel = &pin.pixel;
  pin.request =
      (ProbeRequest){pixel->across, pixel->down, wants_line, NULL, pixel->has_view ? &pixel->view : NULL};
  // The first report may only tell which touch to read.
  for (int i = 0; i < 2 && pixel->is_pinned && !seek_progress().is_under_way && (i == 0 || pin.is_stale); i++)
    ask();
  if (pin.picture_version != screen_picture_version() && playback.paused) inspector_refresh();
  return pixel;
}

void pinned_pixel_move(double across, double down) {
  pin.pixel.is_pinned = true;
  pin.pixel.across = across;
  pin.pixel.down = down;
  go_stale();
}

void pinned_pixel_choose(const Touch *touch) {
  set_choice(&pin.wanted, touch);
  set_choice(&pin.read, touch);
  go_stale();
}

void pinned_pixel_view(const GlslWatch *watch, int turn, bool trims) {
  PinnedPixel *pixel = &pin.pixel;
  pixel->has_view = watch != NULL;
  pixel->trims = trims;
  pixel->view.turn = turn;
  go_stale();
  if (!watch) OBJECT_ASSIGN(pixel->picture.texture, NULL);
  if (!watch || watch == &pixel->view.watch) return;
  free((char *)pixel->view.touch_name);
  free(pin.view_file);
  pixel->view = (ProbeViewRequest){string_copy(pixel->touch->name), pixel->touch->namesakes, *watch, turn};
  pixel->view.watch.place.file = pin.view_file = string_copy(watch->place.file);
}

void pinned_pixel_rest(void) {
  stop_awaiting();
  probe_report_free(&pin.pixel.report);
  pin.pixel.has_report = false;
  pin.pixel.touch = NULL;
  OBJECT_ASSIGN(pin.pixel.picture.texture, NULL);
  probe_rest();
  pin.is_stale = true;
}

static void release(void) {
  pinned_pixel_rest();
  free(pin.wanted.name);
  free(pin.read.name);
  free((char *)pin.pixel.view.touch_name);
  free(pin.view_file);
}
ROOT_STATE(pin, LIFETIME_FILES, release)
