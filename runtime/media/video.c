#include "media/video.h"

#include "base/array.h"
#include "base/path.h"
#include "base/process.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

struct Video {
  VideoSpec spec;
  char *destination, *draft; // the draft is NULL unless it exists
  Process encoder;
};

typedef struct {
  const char *extension; // also ffmpeg's name for the container
  double max_fps;
  bool holds_alpha, needs_even_size;
  const char *(*filters)(const VideoSpec *spec);
  const char *settings;
} VideoFormat;

static size_t frame_bytes(const VideoSpec *spec) { return (size_t)spec->width * (size_t)spec->height * 4; }

// Left alone, ffmpeg converts by BT.601 and tags nothing, and players then guess BT.709.
#define TO_YUV "vflip,scale=out_color_matrix=bt709:out_range=tv:flags=bicubic+accurate_rnd,format="
#define SRGB_TAGS "-colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1 -color_range tv"

static const char *yuv_filters(const VideoSpec *spec) {
  return spec->transparent ? TO_YUV "yuva420p" : TO_YUV "yuv420p";
}

// One palette keeps still areas still and the file small, but ffmpeg holds every frame until it is chosen.
static const char *palette_filters(const VideoSpec *spec) {
  const size_t most_held = (size_t)1 << 30;
  if ((size_t)spec->frames <= most_held / frame_bytes(spec))
    return "vflip,split[a][b];[a]palettegen[p];[b][p]paletteuse=dither=bayer:bayer_scale=3";
  return "vflip,split[a][b];[a]palettegen=stats_mode=single[p];[b][p]paletteuse=dither=bayer:bayer_scale=3:"
         "new=1";
}

// WebM counts in milliseconds. GIF counts in hundredths of a second, and browsers show a delay of 1 as 10.
static const VideoFormat FORMATS[] = {
    {"mp4", 10000, false, true, yuv_filters,
     "-c:v libx264 -preset veryfast -crf 16 -movflags +faststart " SRGB_TAGS},
    {"webm", 1000, true, false, yuv_filters,
     "-c:v libvpx-vp9 -crf 24 -b:v 0 -cpu-used 4 -row-mt 1 " SRGB_TAGS},
    {"gif", 50, true, false, palette_filters, "-loop 0"},
};

static const VideoFormat *format_of(const char *path) {
  for (size_t i = 0; i < COUNT_OF(FORMATS); i++)
    if (path_has_extension(path, FORMATS[i].extension)) return &FORMATS[i];
  return NULL;
}

bool video_is_path(const char *path) { return format_of(path) != NULL; }

double video_max_fps(const char *path) { return format_of(path)->max_fps; }

bool video_check(const VideoSpec *spec, Error *error) {
  const VideoFormat *format = format_of(spec->path);
  if (spec->transparent && !format->holds_alpha)
    return error_set(error, "a .%s file holds no alpha: use .webm with --transparent", format->extension);
  if (spec->fps > format->max_fps)
    return error_set(error, "a .%s file plays at most %g frames a second, not %g", format->extension,
                     format->max_fps, spec->fps);
  if (format->needs_even_size && (spec->width % 2 || spec->height % 2))
    return error_set(
        error,
        "players need a .%s file to have an even width and height, not %dx%d: use --size %dx%d, or .webm",
        format->extension, spec->width, spec->height, spec->width + spec->width % 2,
        spec->height + spec->height % 2);
  return true;
}

static bool cannot_write(const Video *video, const char *cause, Error *error) {
  return error_at(error, video->spec.path, 0, "cannot write it: %s", cause);
}

// Made here, so that a folder which cannot be written shows before the frames are rendered.
static bool create_draft(Video *video, Error *error) {
  char *real = realpath(video->spec.path, NULL); // a link is written through
  video->destination = real ? real : string_copy(video->spec.path);
  if (real && !path_is_file(real)) return cannot_write(video, "not an ordinary file", error);
  char *folder = path_folder(video->destination);
  char *draft =
      string_format("%s.luster-%d.%s.tmp", folder, (int)getpid(), format_of(video->spec.path)->extension);
  free(folder);
  int descriptor = open(draft, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
  if (descriptor < 0) {
    cannot_write(video, strerror(errno), error);
    free(draft);
    return false;
  }
  close(descriptor);
  video->draft = draft;
  return true;
}

static bool replace_output(Video *video, Error *error) {
  struct stat old;
  if ((stat(video->destination, &old) == 0 && chmod(video->draft, old.st_mode & 0777) != 0) ||
      rename(video->draft, video->destination) != 0)
    return cannot_write(video, strerror(errno), error);
  free(video->draft);
  video->draft = NULL;
  return true;
}

// Without -xerror, ffmpeg reports success after failing to write the end of a file.
static bool start_encoder(Video *video, Error *error) {
  const VideoSpec *spec = &video->spec;
  const VideoFormat *format = format_of(spec->path);
  char *words =
      string_format("ffmpeg -nostdin -loglevel error -xerror -f rawvideo -pixel_format %s -video_size %dx%d "
                    "-framerate %.10g -i pipe:0 -vf %s %s -f %s -y",
                    spec->transparent ? "rgba" : "rgb0", spec->width, spec->height, spec->fps,
                    format->filters(spec), format->settings, format->extension);
  char *target = string_format("file:%s", video->draft); // never an option or a protocol
  ARRAY(const char *) arguments = {0};
  for (char *rest = words; rest;) ARRAY_PUSH(arguments, strsep(&rest, " "));
  ARRAY_PUSH(arguments, target);
  ARRAY_PUSH(arguments, NULL);
  bool started = process_start(&video->encoder, arguments.items, error);
  ARRAY_FREE(arguments);
  free(target);
  free(words);
  return started || error_set(error, "%s (video needs ffmpeg installed and on the PATH)", error->message);
}

Video *video_open(const VideoSpec *spec, Error *error) {
  Video *video = memory_new(1, sizeof *video);
  video->spec = *spec;
  if (video_check(spec, error) && create_draft(video, error) && start_encoder(video, error)) return video;
  video_close(video);
  return NULL;
}

bool video_write(Video *video, const uint8_t *pixels, Error *error) {
  return process_write(&video->encoder, pixels, frame_bytes(&video->spec), error) ||
         cannot_write(video, error->message, error);
}

bool video_finish(Video *video, Error *error) {
  if (!process_finish(&video->encoder, error)) return cannot_write(video, error->message, error);
  return replace_output(video, error);
}

void video_close(Video *video) {
  process_kill(&video->encoder);
  if (video->draft) unlink(video->draft);
  free(video->draft);
  free(video->destination);
  free(video);
}
