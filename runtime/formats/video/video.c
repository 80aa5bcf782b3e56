#include "formats/video/video.h"

#include "base/array.h"
#include "base/log.h"
#include "base/path.h"
#include "base/text.h"
#include "formats/video/ffmpeg.h"
#include "os/program.h"
#include "os/task.h"

typedef struct {
  const char *name, *settings;
  const char *live_settings; // hold no frames back, so that little is left to do when the recording stops
  const char *drawback;
} Encoder;

typedef struct {
  const char *extension; // also ffmpeg's name for the container
  double max_fps;
  bool holds_alpha, needs_even_size;
  const char *(*filters)(const VideoSpec *spec);
  const char *settings, *tags;
  const char *sound;       // its encoder and settings; NULL where it holds none
  const Encoder *encoders; // the best first, down to one with no name
} VideoFormat;

// Builds of ffmpeg differ in their encoders, and Fedora's lists one that may not work. So each is tried on a
// blank frame, by a second ffmpeg that runs while the real one starts.
struct Video {
  VideoSpec spec;
  const Encoder *encoder;
  Process ffmpeg, probe;
  bool predates_fps_mode; // ffmpeg 5.1 brought -fps_mode, and 9 dropped the -vsync that it replaced
  bool has_begun;
};

static size_t frame_bytes(const VideoSpec *spec) { return (size_t)spec->width * (size_t)spec->height * 4; }

// Left alone, ffmpeg converts by BT.601 and tags nothing, and players then guess BT.709. From 7.1 on it takes
// the tags from the frames, and before that from its options.
#define TO_YUV                                                                                               \
  "vflip,scale=out_color_matrix=bt709:out_range=tv:flags=bicubic+accurate_rnd,"                              \
  "setparams=colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1:range=tv,format="
#define SRGB_TAGS "-colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1 -color_range tv"

static const char *yuv_filters(const VideoSpec *spec) {
  return spec->transparent ? TO_YUV "yuva420p" : TO_YUV "yuv420p";
}

static const char *full_yuv_filters(const VideoSpec *spec) {
  return spec->transparent ? TO_YUV "yuva444p10le" : TO_YUV "yuv444p10le";
}

// One palette keeps still areas still and the file small, but ffmpeg holds every frame until it is chosen.
static const char *palette_filters(const VideoSpec *spec) {
  const size_t most_held = (size_t)1 << 30;
  if ((size_t)spec->frames <= most_held / frame_bytes(spec))
    return "vflip,split[a][b];[a]palettegen[p];[b][p]paletteuse=dither=bayer:bayer_scale=3";
  return "vflip,split[a][b];[a]palettegen=stats_mode=single[p];[b][p]paletteuse=dither=bayer:bayer_scale=3:"
         "new=1";
}

#define VP9_SETTINGS "-crf 24 -b:v 0 -cpu-used 4 -row-mt 1"
#define OPENH264_SETTINGS "-rc_mode off -qmin 14 -qmax 14"

static const Encoder MP4_ENCODERS[] = {
    {"libx264", "-preset veryfast -crf 16", "-preset superfast -tune zerolatency -crf 18", NULL},
    {"libopenh264", OPENH264_SETTINGS, OPENH264_SETTINGS, NULL},
    {"libvpx-vp9", VP9_SETTINGS, "-crf 24 -b:v 0 -deadline realtime -cpu-used 8 -row-mt 1 -lag-in-frames 0",
     "is VP9, which some editors do not open"},
    {"mpeg4", "-q:v 2", "-q:v 2", "is MPEG-4 Part 2, which browsers do not play"},
    {0},
};
// VP8 would be no substitute: its decoders always take the colours as BT.601.
static const Encoder WEBM_ENCODERS[] = {{.name = "libvpx-vp9", .settings = VP9_SETTINGS}, {0}};
static const Encoder MOV_ENCODERS[] = {{.name = "prores_ks", .settings = "-profile:v 4444 -vendor apl0"},
                                       {0}};
static const Encoder GIF_ENCODERS[] = {{.name = "gif", .settings = "-loop 0"}, {0}};

// WebM's sound is left to ffmpeg, which takes libopus, or without that an experimental encoder of its own.
// WebM counts in milliseconds. GIF counts in hundredths of a second, and browsers show a delay of 1 as 10.
static const VideoFormat FORMATS[] = {
    {"mp4", 10000, false, true, yuv_filters, "-movflags +faststart", SRGB_TAGS,
     "-c:a aac -aac_coder fast -b:a 256k", MP4_ENCODERS},
    {"webm", 1000, true, false, yuv_filters, "", SRGB_TAGS, "-strict experimental -b:a 192k", WEBM_ENCODERS},
    {"mov", 10000, true, false, full_yuv_filters, "-movflags +write_colr", SRGB_TAGS, "-c:a pcm_s24le",
     MOV_ENCODERS},
    {"gif", 50, true, false, palette_filters, "", "", NULL, GIF_ENCODERS},
};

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
    return error_set(error, "a .%s file holds no alpha: use .mov or .webm with --transparent",
                     format->extension);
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

bool video_check_size(const VideoSpec *spec, int width, int height, Error *error) {
  return (width == spec->width && height == spec->height) ||
         error_set(error, "the picture changed from %dx%d to %dx%d, but a video has one size: give --size",
                   spec->width, spec->height, width, height);
}

static bool blame_encoder(const Video *video, Error *error) {
  return error_at(error, video->spec.name, 0, "cannot write it: %s", error->message);
}

static void put_little_endian(uint8_t *bytes, size_t size, uint64_t value) {
  for (size_t i = 0; i < size; i++) bytes[i] = (uint8_t)(value >> 8 * i);
}

// Bare frames have no times, so a live video's go inside IVF, the simplest container that ffmpeg reads.
static bool write_ivf_header(Video *video, Error *error) {
  uint8_t header[32] = {'D', 'K', 'I', 'F', [6] = sizeof header, [8] = 'R', 'G', 'B'};
  put_little_endian(header + 12, 2, (uint64_t)video->spec.width);
  put_little_endian(header + 14, 2, (uint64_t)video->spec.height);
  put_little_endian(header + 16, 4, (uint64_t)video->spec.fps); // so many ticks
  put_little_endian(header + 20, 4, 1);                         // in so many seconds
  return process_write(&video->ffmpeg, header, sizeof header, error);
}

static bool write_ivf_stamp(Video *video, int number, Error *error) {
  uint8_t stamp[12];
  put_little_endian(stamp, 4, frame_bytes(&video->spec));
  put_little_endian(stamp + 4, 8, (uint64_t)number);
  return process_write(&video->ffmpeg, stamp, sizeof stamp, error);
}

// Without -xerror, ffmpeg reports success after failing to write the end of a file.
#define ENCODE "ffmpeg -nostdin -loglevel error -xerror"

// Without bitexact, ffmpeg puts random numbers in a WebM file.
static void add_destination(CommandLine *line, const VideoFormat *format, const char *path) {
  ffmpeg_add(line, "%s -fflags +bitexact -f %s -y", format->settings, format->extension);
  ffmpeg_add_path(line, path);
}

static bool start_ffmpeg(Video *video, bool is_probe, Error *error) {
  const VideoSpec *spec = &video->spec;
  const VideoFormat *format = format_of(spec->name);
  CommandLine line = {0};
  if (spec->is_live && !is_probe)
    ffmpeg_add(&line, ENCODE " -f ivf -c:v rawvideo -probesize 32");
  else
    ffmpeg_add(&line, ENCODE " -f rawvideo -pixel_format %s -video_size %dx%d -framerate %.10g",
               spec->transparent ? "rgba" : "rgb0", spec->width, spec->height, spec->fps);
  ffmpeg_add(&line, "-i %s -vf %s -c:v %s %s", is_probe && *PROGRAM_ZEROS ? PROGRAM_ZEROS : "pipe:0",
             format->filters(spec), video->encoder->name,
             spec->is_live ? video->encoder->live_settings : video->encoder->settings);
  if (spec->is_for_page) ffmpeg_add(&line, "-crf 23 -g 30");
  if (spec->is_live) ffmpeg_add(&line, "%s passthrough", video->predates_fps_mode ? "-vsync" : "-fps_mode");
  ffmpeg_add(&line, "%s", is_probe ? "-frames:v 1 -f null -" : format->tags);
  if (!is_probe) add_destination(&line, format, spec->path);
  return ffmpeg_start(is_probe ? &video->probe : &video->ffmpeg, &line, spec->is_live, error);
}

// The last encoder needs no probe, since its failure is the video's.
static bool start_encoder(Video *video, Error *error) {
  process_kill(&video->ffmpeg);
  return start_ffmpeg(video, false, error) && (!video->encoder[1].name || start_ffmpeg(video, true, error));
}

static bool finish_probe(Video *video, Error *error) {
  size_t size = *PROGRAM_ZEROS ? 0 : frame_bytes(&video->spec);
  void *blank = memory_new(size, 1);
  bool passed = process_write(&video->probe, blank, size, error) && process_finish(&video->probe, error);
  free(blank);
  return passed;
}

// This waits for the probes, and so is left to the thread that writes the frames.
static bool begin(Video *video, Error *error) {
  while (video->probe.child && !finish_probe(video, error)) {
    if (task_is_cancelled()) return false;
    if (!video->predates_fps_mode && strstr(error->message, "fps_mode"))
      video->predates_fps_mode = true;
    else
      video->encoder++;
    if (!start_encoder(video, error)) return false;
  }
  video->has_begun = true;
  return !video->spec.is_live || write_ivf_header(video, error);
}

Video *video_open(const VideoSpec *spec, Error *error) {
  Video *video = memory_new(1, sizeof *video);
  *video = (Video){.spec = *spec, .encoder = format_of(spec->name)->encoders};
  if (video_check(spec, error) && start_encoder(video, error)) return video;
  video_close(video);
  return NULL;
}

bool video_write(Video *video, const uint8_t *pixels, int number, Error *error) {
  bool written = (video->has_begun || begin(video, error)) &&
                 (!video->spec.is_live || write_ivf_stamp(video, number, error)) &&
                 process_write(&video->ffmpeg, pixels, frame_bytes(&video->spec), error);
  return written || blame_encoder(video, error);
}

bool video_finish(Video *video, Error *error) {
  if (!process_finish(&video->ffmpeg, error)) return blame_encoder(video, error);
  if (video->encoder->drawback)
    log_warning(video->spec.name, 0, "this ffmpeg cannot encode it as H.264, so it %s; one with libx264 can",
                video->encoder->drawback);
  return true;
}

void video_close(Video *video) {
  process_kill(&video->probe);
  process_kill(&video->ffmpeg);
  free(video);
}

bool video_holds_sound(const char *path) { return format_of(path) && format_of(path)->sound; }

bool video_start_dubbing(Process *ffmpeg, const VideoSpec *silent, int sample_rate, const char *path,
                         Error *error) {
  const VideoFormat *format = format_of(silent->name);
  CommandLine line = {0};
  ffmpeg_add(&line, ENCODE " -f %s", format->extension);
  ffmpeg_add_input(&line, silent->path);
  ffmpeg_add(&line, "-f f32le -ar %d -ac 2 -i pipe:0 -map 0:v -map 1:a -c:v copy %s", sample_rate,
             format->sound);
  add_destination(&line, format, path);
  return ffmpeg_start(ffmpeg, &line, silent->is_live, error);
}
