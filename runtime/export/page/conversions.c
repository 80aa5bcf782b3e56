#include "export/page/conversions.h"

#include "formats/model/import.h"
#include "formats/video/clip.h"
#include "formats/video/ffmpeg.h"
#include "formats/video/video.h"
#include "gpu/device.h"
#include "os/atomic_file.h"
#include "os/converted.h"
#include "os/signals.h"
#include "sound/samples.h"

#include <json.h>
#include <math.h>

// A page holds a sound as floats, at 21 MB a minute.
enum { MAX_SOUND_MINUTES = 20, CHUNK = 4096 };

bool convert_model(Pack *pack, const char *path, const char *place, Error *error) {
  ModelData model = {0};
  Text transcript = {0};
  bool done = import_load(&model, path, NULL, &transcript, error) &&
              pack_store(pack, place, CONVERTED_MODEL, transcript.chars, transcript.length, error);
  model_data_free(&model);
  free(transcript.chars);
  return done;
}

static json_object *store_file(Pack *pack, const char *place, const char *kind, const char *path,
                               Error *error) {
  Blob blob;
  if (file_inspect(path, PACK_MAX_BYTES, &blob, &(FileStatus){0}, error) == FILE_FAILED)
    return error_set(error, "once it is converted, %s", error->message), NULL;
  json_object *entry = pack_store(pack, place, kind, blob.bytes, blob.size, error);
  free(blob.bytes);
  return entry;
}

// MP3 is the one compressed form that every browser decodes.
static bool write_mp3(const Samples *samples, int64_t length, const char *path, Error *error) {
  CommandLine line = {0};
  ffmpeg_add(&line,
             "ffmpeg -nostdin -loglevel error -xerror -f f32le -ar %d -ac 2 -i pipe:0 -c:a libmp3lame -q:a 2 "
             "-f mp3 -y",
             SAMPLE_RATE);
  ffmpeg_add_path(&line, path);
  Process ffmpeg;
  bool going = ffmpeg_start(&ffmpeg, &line, false, error);
  for (int64_t at = 0; going && at < length; at += CHUNK) {
    Stereo chunk[CHUNK];
    size_t count = length - at < CHUNK ? (size_t)(length - at) : CHUNK;
    samples_read(samples, at, count, chunk);
    going = process_write(&ffmpeg, chunk, count * sizeof *chunk, error);
  }
  return going && process_finish(&ffmpeg, error);
}

bool convert_sound(Pack *pack, const char *path, const char *place, const char *scratch, Error *error) {
  const int64_t most = (int64_t)MAX_SOUND_MINUTES * 60 * SAMPLE_RATE;
  Samples *samples = samples_load(path, error);
  if (!samples) return false;
  int64_t length = samples_reach(samples, most + 1, true);
  AtomicFile mp3 = {0};
  json_object *entry = NULL;
  if (length > most)
    error_set(error, "a page holds sounds of up to %d minutes", MAX_SOUND_MINUTES);
  else if (atomic_file_open(&mp3, scratch, error) && write_mp3(samples, length, mp3.path, error))
    entry = store_file(pack, place, samples_channels(samples) == 1 ? CONVERTED_MONO : CONVERTED_STEREO,
                       mp3.path, error);
  if (entry) json_object_object_add(entry, "length", json_object_new_int64(length));
  atomic_file_close(&mp3);
  samples_let_go(samples);
  return entry != NULL;
}

typedef struct {
  Video *video;
  int frame;
  bool has_failed;
  Error *error;
} Filming;

static void film_frame(void *context, const uint8_t *pixels, uint64_t identity) {
  (void)identity;
  Filming *filming = context;
  filming->has_failed = !video_write(filming->video, pixels, filming->frame, filming->error);
}

// The frames come through Luster's own decoder, so the page gets the same colours, size and way up.
static bool film(Clip *clip, const char *path, Error *error) {
  const ClipFacts *facts = clip_facts(clip);
  bool suits_mp4 = !facts->has_alpha && facts->width % 2 == 0 && facts->height % 2 == 0;
  VideoSpec spec = {suits_mp4 ? "video.mp4" : "video.webm",
                    path,
                    facts->width,
                    facts->height,
                    facts->rate,
                    (int)fmax(round(facts->duration * facts->rate), 1),
                    facts->has_alpha,
                    .is_for_page = true};
  Filming filming = {video_open(&spec, error), .error = error};
  if (!filming.video) return false;
  bool going = true;
  for (; going && filming.frame < spec.frames; filming.frame++)
    going = (!signals_want_exit() || error_set(error, "interrupted")) &&
            clip_show(clip, (filming.frame + 0.5) / facts->rate, true, film_frame, &filming, error) &&
            !filming.has_failed;
  going = going && video_finish(filming.video, error);
  video_close(filming.video);
  return going;
}

bool convert_video(Pack *pack, const PackedFile *file, const char *place, const char *scratch, Error *error) {
  Clip *clip = clip_open(file->path, false, file->sounds, gpu_limits()->max_texture_size, error);
  if (!clip) return false;
  AtomicFile video;
  json_object *entry = atomic_file_open(&video, scratch, error) && film(clip, video.path, error)
                           ? store_file(pack, place, "video", video.path, error)
                           : NULL;
  const ClipFacts *facts = clip_facts(clip);
  double numbers[] = {facts->width, facts->height,    facts->duration,
                      facts->rate,  facts->has_alpha, file->sounds};
  if (entry) json_object_object_add(entry, "facts", json_object_new_array());
  for (size_t i = 0; entry && i < COUNT_OF(numbers); i++)
    json_object_array_add(json_object_object_get(entry, "facts"), json_object_new_double(numbers[i]));
  atomic_file_close(&video);
  clip_let_go(clip);
  return entry != NULL;
}
