#include "formats/video/clip.h"

#include "base/text.h"
#include "formats/image/animation.h"
#include "formats/image/image.h"
#include "formats/video/decoder.h"
#include "os/clock.h"
#include "os/monitor.h"
#include "os/signals.h"
#include "os/task.h"

#include <math.h>

enum {
  LEAST_FRAMES = 4,
  USUAL_FRAMES = 16,
  MOST_FRAMES = 1024,
  USUAL_BYTES = 16 << 20,
  MOST_BYTES = 96 << 20
};

// ffmpeg gives times to a microsecond. It takes a moment to start, so a loop's next turn is started early.
static const double SLACK = 3e-6, LEAD = 1, FIRST_STEP_BACK = 0.25;
// A sound that outlasts the picture by less than this has only been padded by its encoder.
static const double PADDING = 0.1;

typedef struct {
  double start, own_time; // the first counts on through the loops
  uint8_t *pixels;
} Slot;

// What the decoding thread has to itself.
typedef struct {
  Decoder decoder, next;
  uint8_t *pixels;
  double turn_start;
  int turn_frames;             // -1 unless this turn began at the clip's start
  double sought, seek_seconds; // the last seek's target, and how long it took
} Reading;

struct Clip {
  int shares;
  char *path;
  MediaInfo info;
  WebpAnimation *webp; // in place of ffmpeg, or NULL
  ClipFacts facts;
  bool is_heard;
  Task *task; // NULL while it rests
  Reading reading;
  Monitor *monitor;
  // The monitor guards this. The frames are in order, and the last one is known to hold until `covered`.
  struct {
    Slot *slots;
    int capacity, first, count;
    double wanted, covered;
    uint8_t *opening; // a copy of the first frame, once that has been read
    bool is_whole, has_failed;
    Error failure;
  } ring;
};

static size_t frame_bytes(const Clip *clip) {
  return (size_t)clip->facts.width * (size_t)clip->facts.height * 4;
}

static Slot *slot_at(const Clip *clip, int index) {
  return &clip->ring.slots[(clip->ring.first + index) % clip->ring.capacity];
}

static bool open_decoder(const Clip *clip, Decoder *decoder, double from, Error *error) {
  return decoder_open(decoder, clip->path, &clip->info, from, clip->facts.width, clip->facts.height, error);
}

static void begin_turn(Clip *clip, double turn_start, double from, Error *error) {
  Reading *reading = &clip->reading;
  reading->turn_start = turn_start;
  reading->turn_frames = from > 0 && !clip->webp ? -1 : 0;
  if (clip->webp) {
    webp_rewind(clip->webp);
    return;
  }
  decoder_close(&reading->decoder);
  if (from > 0 || !reading->next.ffmpeg.child) {
    open_decoder(clip, &reading->decoder, from, error);
  } else {
    reading->decoder = reading->next;
    reading->next = (Decoder){0};
  }
}

// False at the end of the clip, and on a failure.
static bool decode(Clip *clip, double *time, Error *error) {
  Reading *reading = &clip->reading;
  Decoder *decoder = &reading->decoder;
  if (!reading->pixels) reading->pixels = memory_resize(NULL, frame_bytes(clip), 1);
  if (clip->webp) return webp_read_frame(clip->webp, reading->pixels, time);
  return decoder->ffmpeg.child && (decoder->width || decoder_read_size(decoder, error)) &&
         decoder->width == clip->facts.width && decoder->height == clip->facts.height &&
         decoder_read_frame(decoder, reading->pixels, time, error) &&
         (*time < clip->facts.duration || reading->turn_frames == 0);
}

static void add_frame(Clip *clip, double time) {
  Reading *reading = &clip->reading;
  if (reading->turn_frames == 0) time = 0;
  reading->turn_frames += reading->turn_frames >= 0;
  monitor_enter(clip->monitor);
  if (clip->ring.count == clip->ring.capacity)
    clip->ring.first = (clip->ring.first + 1) % clip->ring.capacity;
  else
    clip->ring.count++;
  if (reading->turn_frames == 1 && !clip->ring.opening)
    clip->ring.opening = memory_copy(reading->pixels, frame_bytes(clip));
  Slot *slot = slot_at(clip, clip->ring.count - 1);
  uint8_t *spare = slot->pixels;
  clip->ring.covered = fmax(clip->ring.covered, reading->turn_start + time);
  *slot = (Slot){clip->ring.covered, time, reading->pixels};
  monitor_wake(clip->monitor);
  monitor_leave(clip->monitor);
  reading->pixels = spare;
  bool is_long = clip->facts.duration * clip->facts.rate > clip->ring.capacity;
  if (clip->facts.loops && is_long && !clip->webp && time > clip->facts.duration - LEAD &&
      !reading->next.ffmpeg.name[0])
    open_decoder(clip, &reading->next, 0, &(Error){0});
}

static void end_turn(Clip *clip, Error *error) {
  Reading *reading = &clip->reading;
  const Process *ffmpeg = &reading->decoder.ffmpeg;
  if (task_is_cancelled()) return;
  bool has_failed = reading->turn_frames == 0 || (ffmpeg->has_failed && !clip->info.is_cut);
  if (has_failed && (!ffmpeg->has_failed || clip->webp))
    error_set(error, "it has no picture that can be decoded");
  if (has_failed)
    ffmpeg_blame_file(ffmpeg, clip->path, error);
  else if (*ffmpeg->complaints && reading->turn_frames > 0 && reading->turn_start == 0)
    media_warn_of_damage(clip->path);
  monitor_enter(clip->monitor);
  clip->ring.has_failed = has_failed;
  if (has_failed) clip->ring.failure = *error;
  clip->ring.is_whole = !has_failed && reading->turn_frames == clip->ring.count;
  clip->ring.covered = clip->facts.loops ? reading->turn_start + clip->facts.duration : INFINITY;
  monitor_wake(clip->monitor);
  monitor_leave(clip->monitor);
  if (clip->ring.is_whole || has_failed) decoder_close(&reading->next);
  if (clip->facts.loops && !clip->ring.is_whole && !has_failed)
    begin_turn(clip, clip->ring.covered, 0, error);
}

static void read_on(Clip *clip, Error *error) {
  double time;
  if (decode(clip, &time, error))
    add_frame(clip, time);
  else
    end_turn(clip, error);
}

// The frame that holds at a time may have begun long before it, and a seek may land late.
static void seek(Clip *clip, double wanted, Error *error) {
  double began = clock_now(), position = clip_position(clip, wanted), time = 0;
  bool has_frame = false;
  for (int tries = 0; !task_is_cancelled(); tries++) {
    double back = FIRST_STEP_BACK * pow(8, tries);
    double from = position > LEAD + back ? position - back : 0;
    begin_turn(clip, wanted - position, from, error);
    has_frame = decode(clip, &time, error);
    if (clip->reading.turn_frames == 0 || (has_frame && time <= position)) break;
  }
  clip->reading.seek_seconds = clock_now() - began;
  clip->reading.sought = wanted;
  if (has_frame)
    add_frame(clip, time);
  else
    end_turn(clip, error);
}

// Reading on is quicker than a seek, as far as a seek would take. libwebp can only read on.
static bool needs_seek(const Clip *clip) {
  double reach = clip->webp ? clip->facts.duration : 2 * (LEAD + clip->reading.seek_seconds);
  return clip->ring.count == 0 || clip->ring.wanted < slot_at(clip, 0)->start ||
         clip->ring.wanted > fmax(clip->ring.covered, clip->reading.sought) + reach;
}

// A few frames stay behind the one in view, for motion blur and for a step back.
static bool has_room(const Clip *clip) {
  return clip->ring.covered < INFINITY &&
         (clip->ring.count < clip->ring.capacity ||
          slot_at(clip, 1 + clip->ring.capacity / 4)->start <= clip->ring.wanted);
}

static void keep_ahead(void *argument) {
  Clip *clip = argument;
  Error error = {0};
  while (!task_is_cancelled() && !clip->ring.is_whole && !clip->ring.has_failed) {
    monitor_enter(clip->monitor);
    double wanted = clip->ring.wanted;
    bool seeks = needs_seek(clip), reads = !seeks && has_room(clip);
    if (seeks) clip->ring.count = 0, clip->ring.covered = 0;
    if (!seeks && !reads) monitor_wait(clip->monitor);
    monitor_leave(clip->monitor);
    if (seeks) seek(clip, wanted, &error);
    if (reads) read_on(clip, &error);
  }
}

static bool open_webp(Clip *clip, int max_side, Error *error) {
  AnimationFacts facts;
  clip->webp = webp_open(clip->path, max_side, &facts, error);
  if (clip->webp)
    clip->facts = (ClipFacts){facts.width, facts.height, facts.duration,   facts.frames / facts.duration,
                              true,        false,        clip->facts.loops};
  return clip->webp != NULL;
}

// The first decoder starts while the end is looked for.
static bool open_video(Clip *clip, int max_side, Error *error) {
  MediaInfo *info = &clip->info;
  Decoder *first = &clip->reading.next;
  if (!media_info_read(info, clip->path, error)) return false;
  if (!info->picture.is_present) return error_at(error, clip->path, 0, "it holds no picture");
  if (!image_size_fits(info->width, info->height, clip->path, max_side, error)) return false;
  if (!open_decoder(clip, first, 0, error)) return error_at(error, clip->path, 0, "%s", error->message);
  if (!media_info_find_end(info, clip->path, error)) return false;
  error_set(error, "it has no picture that can be decoded");
  if (!decoder_read_size(first, error)) return ffmpeg_blame_file(&first->ffmpeg, clip->path, error);
  clip->facts = (ClipFacts){first->width,    first->height,          info->picture.duration, info->rate,
                            info->has_alpha, info->sound.is_present, clip->facts.loops};
  double sound_end = info->sound.start + info->sound.duration - info->picture.start;
  if (clip->is_heard && !info->is_cut && info->sound.is_duration_sure &&
      sound_end > clip->facts.duration + PADDING)
    clip->facts.duration = sound_end;
  if (info->is_cut) media_warn_of_damage(clip->path);
  return image_size_fits(first->width, first->height, clip->path, max_side, error);
}

Clip *clip_open(const char *path, bool loops, bool is_heard, int max_side, Error *error) {
  Clip *clip = memory_new(1, sizeof *clip);
  *clip = (Clip){.shares = 1,
                 .path = string_copy(path),
                 .facts.loops = loops,
                 .is_heard = is_heard,
                 .monitor = monitor_new()};
  if ((webp_is_at(path) ? open_webp : open_video)(clip, max_side, error)) return clip;
  clip_let_go(clip);
  return NULL;
}

void clip_rest(Clip *clip) {
  if (clip->task) {
    task_cancel(clip->task);
    monitor_wake(clip->monitor);
    task_finish(clip->task);
  }
  clip->task = NULL;
  decoder_close(&clip->reading.decoder);
  decoder_close(&clip->reading.next);
  free(clip->reading.pixels);
  clip->reading = (Reading){0};
  for (int i = 0; i < clip->ring.capacity; i++) free(clip->ring.slots[i].pixels);
  free(clip->ring.slots);
  free(clip->ring.opening);
  memset(&clip->ring, 0, sizeof clip->ring);
}

Clip *clip_share(Clip *clip) {
  if (clip) clip->shares++;
  return clip;
}

void clip_let_go(Clip *clip) {
  if (!clip || --clip->shares > 0) return;
  clip_rest(clip);
  webp_close(clip->webp);
  monitor_free(clip->monitor);
  free(clip->path);
  free(clip);
}

const ClipFacts *clip_facts(const Clip *clip) { return &clip->facts; }

// A short, small clip fits whole, and then needs no decoder.
static void wake_up(Clip *clip, double time) {
  double bytes = (double)frame_bytes(clip);
  double frames = fmax(fmin(MOST_BYTES / bytes, USUAL_FRAMES), fmin(USUAL_BYTES / bytes, MOST_FRAMES));
  clip->ring.capacity = (int)fmax(frames, LEAST_FRAMES);
  clip->ring.slots = memory_new((size_t)clip->ring.capacity, sizeof(Slot));
  clip->ring.wanted = time;
  clip->task = task_start(keep_ahead, clip);
}

static bool holds(const Clip *clip, double time) {
  return clip->ring.is_whole ||
         (clip->ring.count > 0 && slot_at(clip, 0)->start <= time && time < clip->ring.covered);
}

bool clip_show(Clip *clip, double time, bool waits, FrameTaker take, void *context, Error *error) {
  time += clip->info.rounding + SLACK;
  if (!clip->facts.loops) time = clip_position(clip, time);
  if (!clip->task) wake_up(clip, time);
  monitor_enter(clip->monitor);
  clip->ring.wanted = time;
  monitor_wake(clip->monitor);
  while (waits && !clip->ring.has_failed && !holds(clip, time) && !signals_want_exit())
    monitor_wait(clip->monitor);
  if (clip->ring.is_whole) time = slot_at(clip, 0)->start + clip_position(clip, time);
  int index = clip->ring.count - 1;
  while (index >= 0 && slot_at(clip, index)->start > time) index--;
  if (index >= 0)
    take(context, slot_at(clip, index)->pixels, (uint64_t)llround(slot_at(clip, index)->own_time * 1e6) + 1);
  bool has_failed = clip->ring.has_failed && (index < 0 || index == clip->ring.count - 1);
  if (has_failed) *error = clip->ring.failure;
  monitor_leave(clip->monitor);
  return !has_failed;
}

bool clip_show_opening(Clip *clip, FrameTaker take, void *context, Error *error) {
  monitor_enter(clip->monitor);
  const uint8_t *opening = clip->ring.opening;
  monitor_leave(clip->monitor);
  if (opening) take(context, opening, 1);
  return opening || clip_show(clip, 0, true, take, context, error);
}
