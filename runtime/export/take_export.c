#include "export/take_export.h"

#include "base/map.h"
#include "formats/take/take_data.h"
#include "playback/take.h"
#include "session/app.h"

#include <math.h>

static double start_of(TakeFrames *frames, int frame) {
  if (frame < frames->count) return take_frames_get(frames, frame)->time;
  const TakeFrame *last = take_frames_get(frames, frames->count - 1);
  return last->time + last->step;
}

bool take_export_choose_frames(Options *options, bool is_series, Error *error) {
  Take *take = options->played;
  int count = take->frames.count;
  if (options->seconds > 0) {
    double length = start_of(&take->frames, count);
    if (options->seconds > length + take_frames_get(&take->frames, count - 1)->step / 2)
      return error_at(error, options->take, take->lines.end,
                      "the take lasts %.6g seconds, not --seconds %.6g", length, options->seconds);
    int end = 1;
    for (const TakeFrame *next; end < count; end++)
      if (next = take_frames_get(&take->frames, end), next->time + next->step / 2 > options->seconds) break;
    options->end_frame = end;
  } else if (!options->given.frames) {
    options->first_frame = is_series ? 0 : count - 1;
    options->end_frame = count;
  }
  return options->end_frame <= count ||
         error_at(error, options->take, take->lines.end,
                  "the take has frames 0 to %d, so there is no frame %d", count - 1, options->end_frame - 1);
}

double take_export_time(int frame) { return start_of(&app.options->played->frames, frame); }

long long take_export_tick(int frame, double rate) { return llround(take_export_time(frame) * rate); }

void take_export_size(int *width, int *height) {
  Map frames_by_size = {0};
  int most = 0;
  for (int number = 0; number < take_length(); number++) {
    Frame frame = take_frame(number);
    int *frames = map_slot(&frames_by_size, (uint64_t)frame.pixels[0] << 32 | (uint64_t)frame.pixels[1]);
    if (++*frames < most) continue;
    most = *frames;
    *width = frame.pixels[0] / app.options->supersample;
    *height = frame.pixels[1] / app.options->supersample;
  }
  map_free(&frames_by_size);
}
