#include "media/video.h"

#include "base/array.h"
#include "base/path.h"
#include "base/process.h"
#include "base/text.h"

#include <endian.h>

struct Video {
  VideoSpec spec;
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

// It holds no frames back, so that little is left to do when the recording stops.
static const char LIVE_SETTINGS[] = "-vsync passthrough -c:v libx264 -preset superfast -tune zerolatency "
                                    "-crf 18 -movflags +faststart " SRGB_TAGS;

static const VideoFormat *format_of(const char *path) {
  for (size_t i = 0; i < COUNT_OF(FORMATS); i++)
    if (path_has_extension(path, FORMATS[i].extension)) return &FORMATS[i];
  return NULL;
}

bool video_is_path(const char *path) { return format_of(path) != NULL; }

double video_max_fps(const char *path) { return format_of(path)->max_fps; }

bool video_check(const VideoSpec *spec, Error *error) {
  const VideoFormat *format = format_of(spec->name);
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

static bool blame_encoder(const Video *video, Error *error) {
  return error_at(error, video->spec.name, 0, "cannot write it: %s", error->message);
}

// Bare frames have no times, so a live video's go inside IVF, the simplest container that ffmpeg reads.
typedef struct {
  char signature[4];
  uint16_t version, header_bytes;
  char pixel_format[4];
  uint16_t width, height;
  uint32_t ticks, seconds, frames, unused; // little-endian, like the rest
} IvfHeader;

static bool write_ivf_header(Video *video, Error *error) {
  const VideoSpec *spec = &video->spec;
  IvfHeader header = {.signature = {'D', 'K', 'I', 'F'},
                      .header_bytes = htole16(sizeof header),
                      .pixel_format = {'R', 'G', 'B', 0},
                      .width = htole16((uint16_t)spec->width),
                      .height = htole16((uint16_t)spec->height),
                      .ticks = htole32((uint32_t)spec->fps),
                      .seconds = htole32(1)};
  return process_write(&video->encoder, &header, sizeof header, error);
}

static bool write_ivf_stamp(Video *video, int number, Error *error) {
  uint32_t stamp[3] = {htole32((uint32_t)frame_bytes(&video->spec)), htole32((uint32_t)number), 0};
  return process_write(&video->encoder, stamp, sizeof stamp, error);
}

// Without -xerror, ffmpeg reports success after failing to write the end of a file. Without bitexact, it
// puts random numbers in a WebM file.
static char *encoder_words(const VideoSpec *spec) {
  const VideoFormat *format = format_of(spec->name);
  Text words = {0};
  text_add(&words, "ffmpeg -nostdin -loglevel error -xerror");
  if (spec->is_live)
    text_add(&words, " -f ivf -c:v rawvideo -probesize 32");
  else
    text_addf(&words, " -f rawvideo -pixel_format %s -video_size %dx%d -framerate %.10g",
              spec->transparent ? "rgba" : "rgb0", spec->width, spec->height, spec->fps);
  text_addf(&words, " -i pipe:0 -vf %s %s -fflags +bitexact -f %s -y", format->filters(spec),
            spec->is_live ? LIVE_SETTINGS : format->settings, format->extension);
  return words.chars;
}

static bool start_encoder(Video *video, Error *error) {
  char *words = encoder_words(&video->spec);
  char *target = string_format("file:%s", video->spec.path); // never an option or a protocol
  ARRAY(const char *) arguments = {0};
  for (char *rest = words; rest;) ARRAY_PUSH(arguments, strsep(&rest, " "));
  ARRAY_PUSH(arguments, target);
  ARRAY_PUSH(arguments, NULL);
  bool started = (video->spec.is_live ? process_start_sheltered : process_start)(&video->encoder,
                                                                                 arguments.items, error);
  ARRAY_FREE(arguments);
  free(target);
  free(words);
  return started || error_set(error, "%s (video needs ffmpeg installed and on the PATH)", error->message);
}

Video *video_open(const VideoSpec *spec, Error *error) {
  Video *video = memory_new(1, sizeof *video);
  video->spec = *spec;
  if (video_check(spec, error) && start_encoder(video, error) &&
      (!spec->is_live || write_ivf_header(video, error)))
    return video;
  video_close(video);
  return NULL;
}

bool video_write(Video *video, const uint8_t *pixels, int number, Error *error) {
  bool written = (!video->spec.is_live || write_ivf_stamp(video, number, error)) &&
                 process_write(&video->encoder, pixels, frame_bytes(&video->spec), error);
  return written || blame_encoder(video, error);
}

bool video_finish(Video *video, Error *error) {
  return process_finish(&video->encoder, error) || blame_encoder(video, error);
}

void video_close(Video *video) {
  process_kill(&video->encoder);
  free(video);
}
