// The browser decodes the video that the export has made. It cannot be waited for, so a frame may come late.
#include "formats/video/clip.h"

#include "base/memory.h"
#include "os/filesystem.h"
#include "os/web/browser.h"

#include <math.h>

struct Clip {
  int shares, video;
  ClipFacts facts;
  uint8_t *pixels;
  uint64_t identity; // of those
};

Clip *clip_open(const char *path, bool loops, bool is_heard, int max_side, Error *error) {
  (void)is_heard, (void)max_side;
  double facts[6];
  char *whole = path_resolve(path);
  int video = whole ? browser_open_video(whole, facts) : 0;
  free(whole);
  if (!video) return error_at(error, path, 0, "the page holds no such video: export the sketch again"), NULL;
  Clip clip = {
      1, video,
      .facts = {(int)facts[0], (int)facts[1], facts[2], facts[3], facts[4] != 0, facts[5] != 0, loops}};
  return memory_copy(&clip, sizeof clip);
}

Clip *clip_share(Clip *clip) {
  if (clip) clip->shares++;
  return clip;
}

void clip_rest(Clip *clip) {
  free(clip->pixels);
  clip->pixels = NULL;
  clip->identity = 0;
}

void clip_let_go(Clip *clip) {
  if (!clip || --clip->shares > 0) return;
  browser_close_video(clip->video);
  free(clip->pixels);
  free(clip);
}

const ClipFacts *clip_facts(const Clip *clip) { return &clip->facts; }

static bool show(Clip *clip, double shown, FrameTaker take, void *context) {
  uint64_t identity = (uint64_t)llround(shown * 1e6) + 1;
  if (!clip->pixels) clip->pixels = memory_new((size_t)clip->facts.width * (size_t)clip->facts.height, 4);
  if (identity != clip->identity) browser_read_video(clip->video, shown, clip->pixels);
  take(context, clip->pixels, clip->identity = identity);
  return true;
}

bool clip_show(Clip *clip, double time, bool waits, FrameTaker take, void *context, Error *error) {
  (void)waits, (void)error;
  return show(clip, browser_steer_video(clip->video, clip_position(clip, time), clip->facts.loops), take,
              context);
}

bool clip_show_opening(Clip *clip, FrameTaker take, void *context, Error *error) {
  (void)error;
  return show(clip, 0, take, context);
}
