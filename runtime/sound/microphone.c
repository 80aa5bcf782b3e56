#include "sound/microphone.h"

#include "base/hash.h"
#include "base/log.h"
#include "base/root.h"
#include "controllers/readings.h"
#include "formats/take/reading_values.h"
#include "os/clock.h"
#include "os/process.h"
#include "render/frame.h"

#include <math.h>

enum { RING_SAMPLES = 1 << 16, MAX_MICROPHONES = 8 };

static const double IDLE_SECONDS = 3, RETRY_SECONDS = 2;

typedef struct {
  char *name;
  Process helper;
  bool is_missing;
  double read_at, retry_at;
  float ring[RING_SAMPLES];
  uint64_t bytes; // so far
  int64_t beats_found;
  Analyser *analyser;
  uint64_t moment; // of the last analysis
  bool has_analysis;
  Analysis analysis;
} Microphone;

static ARRAY(Microphone *) microphones;

static void release(void) {
  ARRAY_EACH (each, microphones) {
    process_kill(&(*each)->helper);
    analyser_free((*each)->analyser);
    free((*each)->name);
    free(*each);
  }
  ARRAY_FREE(microphones);
}
ROOT_STATE(microphones, LIFETIME_FILES, release)

static Microphone *find(const char *name) {
  ARRAY_EACH (each, microphones)
    if (strcmp((*each)->name, name) == 0) return *each;
  if (microphones.count == MAX_MICROPHONES) return NULL;
  Microphone *microphone = memory_new(1, sizeof *microphone);
  microphone->name = string_copy(name);
  microphone->analyser = analyser_new();
  ARRAY_PUSH(microphones, microphone);
  return microphone;
}

static int64_t heard(const Microphone *microphone) { return (int64_t)(microphone->bytes / sizeof(float)); }

static void read_ring(const void *source, int64_t first, size_t count, Stereo *out) {
  const Microphone *microphone = source;
  for (int64_t at = first; at < first + (int64_t)count; at++, out++) {
    bool is_held = at >= 0 && at < heard(microphone) && at > heard(microphone) - RING_SAMPLES;
    float sample = is_held ? microphone->ring[at % RING_SAMPLES] : 0;
    (*out)[0] = (*out)[1] = fabsf(sample) <= 16 ? sample : 0;
  }
}

static void lose(Microphone *microphone, const char *cause) {
  if (!microphone->is_missing)
    log_warning("luster", 0, "no microphone%s%.200s%s is heard: %s", *microphone->name ? " called '" : "",
                microphone->name, *microphone->name ? "'" : "", cause);
  microphone->is_missing = true;
  microphone->retry_at = clock_now() + RETRY_SECONDS;
}

static void listen_to(Microphone *microphone) {
  Error error = {0};
  microphone->read_at = clock_now();
  if (!microphone->helper.child && clock_now() >= microphone->retry_at) {
    microphone->bytes -= microphone->bytes % sizeof(float);
    if (!process_start_devices(&microphone->helper, "microphone", microphone->name, &error))
      lose(microphone, error.message);
  }
  for (ptrdiff_t count = 1; microphone->helper.child && count > 0;) {
    size_t place = microphone->bytes % sizeof microphone->ring;
    count = process_read_some(&microphone->helper, (char *)microphone->ring + place,
                              sizeof microphone->ring - place, false, &error);
    if (count < 0) lose(microphone, process_last_word(&microphone->helper, &error));
    if (count > 0) microphone->bytes += (uint64_t)count, microphone->is_missing = false;
  }
}

static const Analysis *analyse_device(Microphone *microphone) {
  listen_to(microphone);
  if (microphone->is_missing) return NULL;
  int64_t now = heard(microphone), after = microphone->beats_found;
  if (now - after > SAMPLE_RATE / 2) after = now - SAMPLE_RATE / 2;
  microphone->beats_found = now - ONSET_LOOKAHEAD;
  return analyser_run(microphone->analyser, &(Signal){read_ring, microphone, 1},
                      (AnalysisRequest){now, after, microphone->beats_found, 1, false});
}

static void record(const char *name, const Analysis *analysis) {
  Hearing hearing = {.has_beat = analysis->has_beat, .level = analysis->level};
  for (int i = 0; i < HEARING_BINS; i++)
    hearing.spectrum[i] =
        (uint8_t)lrintf(fminf(fmaxf(255 + 40 * log10f(analysis->magnitudes[MIX_BOTH][i]), 0), 255));
  for (int i = 0; i < HEARING_SAMPLES; i++)
    hearing.peak = fmaxf(hearing.peak, fabsf(mix_down(analysis->wave[i], MIX_BOTH)));
  for (int i = 0; i < HEARING_SAMPLES; i++)
    hearing.wave[i] =
        (uint8_t)(128 + (hearing.peak > 0 ? lrintf(127 * mix_down(analysis->wave[i], MIX_BOTH) / hearing.peak)
                                          : 0));
  Text text = {0};
  hearing_print(&text, &hearing);
  readings_add(READING_MICROPHONE, name, frame_now()->number, text.chars);
  free(text.chars);
}

static bool recall(const char *name, Analysis *analysis) {
  Reading reading;
  Hearing hearing;
  if (!readings_get(READING_MICROPHONE, name, frame_now()->number, &reading) ||
      reading.frame != frame_now()->number || !hearing_read(reading.text, &hearing))
    return false;
  *analysis = (Analysis){hash_string(0, reading.text) | 1, 1, HEARING_SAMPLES, .level = hearing.level,
                         .has_beat = hearing.has_beat};
  for (int i = 0; i < HEARING_BINS; i++)
    analysis->magnitudes[MIX_BOTH][i] =
        hearing.spectrum[i] ? powf(10, (float)(hearing.spectrum[i] - 255) / 40) : 0;
  for (int i = 0; i < HEARING_SAMPLES; i++)
    analysis->wave[i][0] = analysis->wave[i][1] = (float)(hearing.wave[i] - 128) / 127 * hearing.peak;
  return true;
}

const Analysis *microphone_analyse(const char *name, const Analysis *stand_in, bool opens_device) {
  const Frame *frame = frame_now();
  Microphone *microphone = find(name);
  if (!microphone) log_warning(NULL, 0, "only %d microphones can be heard", MAX_MICROPHONES);
  if (!microphone) return NULL;
  uint64_t moment = hash_bytes(0, (double[]){frame->number, frame->time, frame->serial}, 3 * sizeof(double));
  if (microphone->moment != moment) {
    microphone->moment = moment;
    const Analysis *fresh = stand_in;
    if (!fresh && !frame->is_recorded && opens_device) fresh = analyse_device(microphone);
    if (!fresh && !opens_device && !reading_log_track(readings_log(), READING_MICROPHONE, name))
      lose(microphone, "only a live run opens one, so give --microphone FILE, or a take that has heard it");
    if (fresh) record(name, fresh);
    microphone->has_analysis = recall(name, &microphone->analysis);
  }
  return microphone->has_analysis ? &microphone->analysis : NULL;
}

void microphones_rest(void) {
  ARRAY_EACH (each, microphones)
    if (clock_now() - (*each)->read_at > IDLE_SECONDS) process_kill(&(*each)->helper);
}
