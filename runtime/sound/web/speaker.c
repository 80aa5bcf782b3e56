// There is no thread, so each turn queues enough sound to last until well after the next.
#include "sound/speaker.h"

#include "base/root.h"
#include "os/clock.h"
#include "os/web/browser.h"

#include <math.h>

static const double LEAST_LEAD = 0.06, MOST_LEAD = 0.5, TURNS_AHEAD = 2.5, FORGETTING = 0.98;

static struct {
  bool is_wanted;
  Mixer mixer;
  double turn_at, longest_turn;
} speaker;

static void release(void) { mixer_close(&speaker.mixer); }
ROOT_STATE(speaker, LIFETIME_CONTEXT, release)

void speaker_prepare(void) { speaker.is_wanted = true; }

bool speaker_open(void) {
  speaker_prepare();
  return false;
}

void speaker_follow(Pace pace) {
  double now = clock_now(), lead = speaker.is_wanted ? browser_speaker_lead() : -1;
  speaker.longest_turn =
      fmax(fmin(now - speaker.turn_at, MOST_LEAD / TURNS_AHEAD), speaker.longest_turn * FORGETTING);
  speaker.turn_at = now;
  if (lead < 0) return;
  mixer_set_voices(&speaker.mixer, playing_voices());
  double wanted = fmax(TURNS_AHEAD * speaker.longest_turn, LEAST_LEAD);
  for (int blocks = (int)ceil((wanted - lead) * SAMPLE_RATE / DEVICE_BLOCK), done = 0; done < blocks;
       done++) {
    Stereo block[DEVICE_BLOCK];
    mixer_follow(&speaker.mixer, pace, now + lead + (double)done * DEVICE_BLOCK / SAMPLE_RATE, DEVICE_BLOCK,
                 block);
    browser_play(*block, DEVICE_BLOCK);
  }
}
