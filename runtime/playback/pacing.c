#include "playback/pacing.h"

#include "base/root.h"
#include "os/clock.h"
#include "playback/playback.h"
#include "playback/take.h"
#include "sound/speaker.h"

// A machine that falls further behind than this cannot catch up, so the sound goes back instead.
static const double MOST_OWED = 0.25;

static struct {
  Pace pace;
  double owed; // how far the sketch's clock is behind
} pacing;
ROOT_STATE(pacing, LIFETIME_RUN, NULL)

// With a fixed step and no limit on the rate, the sketch's clock has nothing to do with the real one.
static bool is_unpaced(void) { return app.options->no_vsync && app.options->fps > 0; }

bool pacing_has_sound(void) { return !is_unpaced() && playing_voices()->count > 0; }

static double next_step(void) {
  return fmax(playback_is_recorded() ? take_frame(timeline_next_number()).step : timeline_next().step, 1e-6);
}

void pacing_add_time(double seconds) {
  pacing.owed = seconds > 0 ? fmin(pacing.owed, MOST_OWED) + seconds : next_step();
}

double pacing_take_step(void) {
  double step = next_step();
  if (pacing.owed < step / 2) return 0;
  pacing.owed -= step;
  return step;
}

bool pacing_note_shown(void) {
  bool has_waited = pacing_has_sound() && speaker_open();
  pacing.pace = (Pace){timeline_shown().time, clock_now(),
                       !is_unpaced() && timeline_next_number() > 0 ? playback.speed : 0};
  return has_waited;
}

void pacing_stop(void) {
  pacing.pace.speed = 0;
  speaker_follow(pacing.pace);
}

Pace pacing_follow(void) {
  speaker_follow(pacing.pace);
  return pacing.pace;
}
