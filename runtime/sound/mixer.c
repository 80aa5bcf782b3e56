#include "sound/mixer.h"

enum { BLOCK = 256, MAX_SPEED = 16, FADE_SAMPLES = 128 };

// In seconds. Frames come unevenly, so the error that counts is averaged over SETTLING.
static const double SETTLING = 0.3, CLOSE_ENOUGH = 0.003, TOO_FAR = 0.025, FAR_TOO_FAR = 0.15,
                    LATEST_START = 0.12;
// A pitch that is off by this share is not noticed.
static const double MOST_SLEW = 0.005;

struct Channel {
  Voice voice;
  bool is_ending, is_placed, has_sounded;
  float gain;
  double position;   // in samples of the sketch's clock
  double lag, error; // in real seconds: how far behind it is meant to be, and how much further it is
};

static void free_channel(Channel *channel) {
  samples_let_go(channel->voice.samples);
  free(channel);
}

static Channel *find(const Mixer *mixer, const Voice *voice) {
  ARRAY_EACH (channel, mixer->channels)
    if (voice_identity(&(*channel)->voice) == voice_identity(voice)) return *channel;
  return NULL;
}

// A channel that has had a turn to fade out in goes, even if nothing was rendered meanwhile.
void mixer_set_voices(Mixer *mixer, const Voices *voices) {
  for (size_t i = mixer->channels.count; i-- > 0;) {
    Channel *channel = mixer->channels.items[i];
    bool is_over =
        channel->is_ending && (channel->gain == 0 || mixer->channels.count > 4 * voices->count + 16);
    channel->is_ending = true;
    if (!is_over) continue;
    free_channel(channel);
    ARRAY_REMOVE(mixer->channels, i);
  }
  ARRAY_EACH (voice, *voices) {
    Channel *channel = find(mixer, voice);
    if (!channel) {
      ARRAY_PUSH(mixer->channels, channel = memory_new(1, sizeof *channel));
      samples_share(voice->samples);
    }
    channel->voice = *voice;
    channel->is_ending = false;
  }
}

void mixer_close(Mixer *mixer) {
  ARRAY_EACH (channel, mixer->channels) free_channel(*channel);
  ARRAY_FREE(mixer->channels);
}

// A Catmull-Rom curve through four samples.
static float interpolate(const Stereo *at, int side, float t) {
  float a = at[0][side], b = at[1][side], c = at[2][side], d = at[3][side];
  return b + t * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a))) / 2;
}

static void add_block(Channel *channel, double rate, float volume, size_t count, Stereo *out, bool waits) {
  Stereo in[BLOCK * (MAX_SPEED + 1) + 8];
  double first = floor(channel->position), offset = channel->position - first;
  channel->position += rate * (double)count;
  if (channel->gain == 0 && volume == 0) return;
  voice_read(&channel->voice, (int64_t)first - 1, (size_t)(offset + rate * (double)count) + 4, in, waits);
  float fade = fmaxf(fmaxf(volume, channel->gain), 1) / FADE_SAMPLES;
  for (size_t i = 0; i < count; i++) {
    double place = offset + rate * (double)i;
    channel->gain += fminf(fmaxf(volume - channel->gain, -fade), fade);
    for (int side = 0; side < 2; side++)
      out[i][side] += channel->gain * interpolate(in + (size_t)place, side, (float)(place - floor(place)));
  }
}

static void add_channel(Channel *channel, double rate, size_t count, Stereo *out, bool waits) {
  float volume = channel->is_ending || !channel->is_placed ? 0 : channel->voice.volume;
  for (size_t done = 0; done < count; done += BLOCK)
    add_block(channel, rate, volume, count - done < BLOCK ? count - done : BLOCK, out + done, waits);
}

static void clip(Stereo *out, size_t count) {
  for (float *value = *out; value < (float *)(out + count); value++) *value = fminf(fmaxf(*value, -1), 1);
}

void mixer_render(Mixer *mixer, int64_t time, size_t count, Stereo *out) {
  memset(out, 0, count * sizeof *out);
  ARRAY_EACH (each, mixer->channels) {
    Channel *channel = *each;
    if (!channel->is_placed) channel->gain = channel->voice.volume;
    if (!channel->is_ending) channel->position = (double)time;
    channel->is_placed = true;
    add_channel(channel, 1, count, out, true);
  }
  clip(out, count);
}

// A frame can start a sound only after the samples for its time have gone to the device. Such a one begins
// late, to keep its attack, and then catches up.
static void place(Channel *channel, double target, double speed) {
  double late = (target - (double)channel->voice.start) / SAMPLE_RATE / speed;
  bool keeps_attack = !channel->has_sounded && channel->voice.start > 0 && late < LATEST_START;
  channel->position = keeps_attack && late > 0 ? (double)channel->voice.start : round(target);
  channel->lag = keeps_attack ? fmax(late, 0) : 0;
  channel->gain = keeps_attack ? channel->voice.volume : 0;
  channel->error = 0;
  channel->is_placed = channel->has_sounded = true;
}

// Returns how fast the channel is to go.
static double steer(Channel *channel, double target, double speed, double seconds) {
  if (!channel->is_placed && channel->gain == 0) place(channel, target, speed);
  channel->lag = fmax(channel->lag - seconds * MOST_SLEW / 2, 0);
  double error = (target - channel->position) / SAMPLE_RATE / speed - channel->lag;
  channel->error += (error - channel->error) * fmin(seconds / SETTLING, 1);
  if (fabs(error) > FAR_TOO_FAR || fabs(channel->error) > TOO_FAR) channel->is_placed = false;
  double excess = copysign(fmax(fabs(channel->error) - CLOSE_ENOUGH, 0), channel->error);
  return speed * (1 + fmin(fmax(excess, -MOST_SLEW), MOST_SLEW));
}

void mixer_follow(Mixer *mixer, Pace pace, double heard_at, size_t count, Stereo *out) {
  memset(out, 0, count * sizeof *out);
  bool runs = pace.speed > 0 && pace.speed <= MAX_SPEED && heard_at - pace.at < PACE_LONGEST_STEP;
  double target = (pace.time + (heard_at - pace.at) * pace.speed) * SAMPLE_RATE;
  ARRAY_EACH (each, mixer->channels) {
    Channel *channel = *each;
    channel->is_placed &= runs;
    double rate =
        runs && !channel->is_ending ? steer(channel, target, pace.speed, (double)count / SAMPLE_RATE) : 1;
    add_channel(channel, rate, count, out, false);
  }
  clip(out, count);
}
