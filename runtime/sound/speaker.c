#include "sound/speaker.h"

#include "base/log.h"
#include "base/root.h"
#include "os/clock.h"
#include "os/monitor.h"
#include "os/process.h"
#include "os/task.h"

// One block waits in the pipe, so that the device never waits for this process. What a driver and a display
// add to that is much alike. bench/sync.py measures the outcome.
static const double LATENCY = 1.5 * DEVICE_BLOCK / SAMPLE_RATE;
static const double OPENING_SECONDS = 1.5, RETRY_SECONDS = 2;

static struct {
  Task *task;
  Monitor *monitor; // guards the rest
  Mixer mixer;
  Pace pace;
  bool has_answered;
} speaker;

static void release(void) {
  if (!speaker.task) return;
  task_cancel(speaker.task);
  task_finish(speaker.task);
  monitor_free(speaker.monitor);
  mixer_close(&speaker.mixer);
}
ROOT_STATE(speaker, LIFETIME_CONTEXT, release)

static void answer(void) {
  speaker.has_answered = true;
  monitor_wake(speaker.monitor);
}

// Returns whether the device took anything before it failed.
static bool feed(Process *helper, Error *error) {
  Stereo block[DEVICE_BLOCK] = {{0}};
  bool has_played = false;
  while (process_write(helper, block, sizeof block, error) && process_read(helper, &(char){0}, 1, error)) {
    monitor_enter(speaker.monitor);
    mixer_follow(&speaker.mixer, speaker.pace, clock_now() + LATENCY, DEVICE_BLOCK, block);
    answer();
    monitor_leave(speaker.monitor);
    has_played = true;
  }
  return has_played;
}

static void play(void *unused) {
  (void)unused;
  for (bool is_first = true; !task_is_cancelled(); is_first = false) {
    Process helper;
    Error error;
    bool has_played = process_start_devices(&helper, "speaker", NULL, &error) && feed(&helper, &error);
    if ((is_first || has_played) && !task_is_cancelled())
      log_warning("luster", 0, "sound is not played: %s", process_last_word(&helper, &error));
    monitor_enter(speaker.monitor);
    answer();
    for (double end = clock_now() + RETRY_SECONDS; clock_now() < end && !task_is_cancelled();)
      monitor_wait(speaker.monitor);
    monitor_leave(speaker.monitor);
  }
}

void speaker_prepare(void) {
  if (speaker.task) return;
  speaker.monitor = monitor_new();
  speaker.task = task_start(play, NULL);
}

bool speaker_open(void) {
  speaker_prepare();
  monitor_enter(speaker.monitor);
  bool waits = !speaker.has_answered;
  for (double end = clock_now() + OPENING_SECONDS; !speaker.has_answered && clock_now() < end;)
    monitor_wait(speaker.monitor);
  speaker.has_answered = true;
  monitor_leave(speaker.monitor);
  return waits;
}

void speaker_follow(Pace pace) {
  if (!speaker.task) return;
  const Voices *voices = playing_voices();
  monitor_enter(speaker.monitor);
  speaker.pace = pace;
  mixer_set_voices(&speaker.mixer, voices);
  monitor_leave(speaker.monitor);
}
