#include "formats/video/media_info.h"

#include "base/log.h"
#include "base/path.h"
#include "base/text.h"
#include "base/words.h"
#include "formats/video/ffmpeg.h"
#include "os/filesystem.h"

#include <errno.h>
#include <json.h>
#include <math.h>
#include <stdio.h>

enum { MAX_ANSWER_BYTES = 1 << 20, MAX_PROBE_SECONDS = 60 };

static const double LONGEST = 1e7, SHORTFALL = 0.1;

static json_object *member(json_object *object, const char *key) {
  json_object *value = NULL;
  json_object_object_get_ex(object, key, &value);
  return value;
}

static const char *text_at(json_object *object, const char *key) {
  return member(object, key) ? json_object_get_string(member(object, key)) : "";
}

static bool says(json_object *object, const char *key, const char *text) {
  return strcmp(text_at(object, key), text) == 0;
}

// It may be a ratio, or hours, minutes and seconds. What is absent or absurd reads as 0.
static double number_at(json_object *object, const char *key) {
  char *rest;
  double number = strtod(text_at(object, key), &rest);
  while (*rest == ':') number = number * 60 + strtod(rest + 1, &rest);
  if (*rest == '/') number /= strtod(rest + 1, NULL);
  return fabs(number) <= LONGEST ? number : 0;
}

// Matroska keeps a track's end in a tag.
static Track read_track(json_object *stream, double file_duration) {
  Track track = {true, (int)number_at(stream, "index"), number_at(stream, "start_time"),
                 number_at(stream, "duration"), true};
  double end = number_at(member(stream, "tags"), "DURATION");
  if (track.duration <= 0 && end > 0 && end <= file_duration + SHORTFALL) track.duration = end - track.start;
  track.is_duration_sure = track.duration > 0;
  if (!track.is_duration_sure) track.duration = fmax(file_duration, 0);
  return track;
}

static bool names_alpha(const char *pixel_format) {
  static const char *const PARTS[] = {"yuva",  "rgba", "bgra", "argb", "abgr",
                                      "gbrap", "ya8",  "ya16", "pal8", "ayuv"};
  for (size_t i = 0; i < COUNT_OF(PARTS); i++)
    if (strstr(pixel_format, PARTS[i])) return true;
  return false;
}

static void read_picture(MediaInfo *info, json_object *stream) {
  static const char *const FIELD_ORDERS[] = {"tt", "bb", "tb", "bt", NULL};
  info->width = (int)number_at(stream, "width");
  info->height = (int)number_at(stream, "height");
  info->rate = number_at(stream, "avg_frame_rate");
  double usual_rate = number_at(stream, "r_frame_rate");
  info->is_interlaced = words_find(FIELD_ORDERS, text_at(stream, "field_order")) >= 0;
  // At an uneven rate the usual one has room for every frame. It may also be that of fields, or of a fine
  // clock.
  bool is_likely = info->rate <= 0 || fabs(usual_rate / info->rate - 1) < 0.02 ||
                   (usual_rate <= 60 && !info->is_interlaced);
  if (usual_rate > 0 && is_likely) info->rate = usual_rate;
  if (info->rate <= 0) info->rate = 25;
  info->rounding = says(stream, "time_base", "1/1000") ? 0.0005 : 0;
  // Each of their frames is drawn over the last, yet ffmpeg would start at any of them.
  info->can_seek = !says(stream, "codec_name", "gif") && !says(stream, "codec_name", "apng");
  // ffmpeg's own decoders drop WebM's alpha.
  json_object *tags = member(stream, "tags");
  if (says(tags, "alpha_mode", "1") || says(tags, "ALPHA_MODE", "1"))
    info->decoder = says(stream, "codec_name", "vp9")   ? "libvpx-vp9"
                    : says(stream, "codec_name", "vp8") ? "libvpx"
                                                        : NULL;
  info->has_alpha = info->decoder || names_alpha(text_at(stream, "pix_fmt"));
  // Players take an untagged picture for BT.709 if it is in high definition.
  if (!member(stream, "color_space") || says(stream, "color_space", "unknown"))
    info->matrix = info->width >= 1280 || info->height > 576 ? "bt709" : "bt601";
  info->colors = video_colors_named(text_at(stream, "color_primaries"), text_at(stream, "color_transfer"));
}

static void read_answer(MediaInfo *info, json_object *answer, const char *warnings) {
  json_object *format = member(answer, "format"), *streams = member(answer, "streams");
  info->file_start = number_at(format, "start_time");
  size_t count = json_object_is_type(streams, json_type_array) ? json_object_array_length(streams) : 0;
  for (size_t i = 0; i < count; i++) {
    json_object *stream = json_object_array_get_idx(streams, i);
    Track track = read_track(stream, number_at(format, "duration"));
    track.is_duration_sure |= count == 1 && track.duration > 0;
    if (says(stream, "codec_type", "audio") && !info->sound.is_present) {
      info->sound = track;
      info->channels = (int)number_at(stream, "channels");
    } else if (says(stream, "codec_type", "video") && !info->picture.is_present &&
               !says(member(stream, "disposition"), "attached_pic", "1")) {
      info->picture = track;
      read_picture(info, stream);
    }
  }
  if (!strstr(warnings, "Estimating duration")) return;
  info->sound.is_duration_sure = info->picture.is_duration_sure = false;
  // A WAV file's head gives its length, unless it was written to a pipe.
  info->is_cut = says(format, "format_name", "wav") && !strstr(warnings, "Ignoring maximum");
}

static bool start_probe(Process *probe, CommandLine *line, const char *path, Error *error) {
  ffmpeg_add_input(line, path);
  bool started = ffmpeg_start(probe, line, true, error);
  probe->max_seconds = MAX_PROBE_SECONDS;
  return started || error_at(error, path, 0, "%s", error->message);
}

bool media_info_read(MediaInfo *info, const char *path, Error *error) {
  *info = (MediaInfo){0};
  FileStatus status;
  if (!path_status(path, &status)) return error_at(error, path, 0, "cannot open it: %s", strerror(errno));
  if (!status.is_file) return error_at(error, path, 0, "it is not an ordinary file");
  if (status.size == 0) return error_at(error, path, 0, "the file is empty");
  CommandLine line = {0};
  ffmpeg_add(&line, "ffprobe -loglevel warning -of json -show_entries "
                    "format=format_name,start_time,duration:stream_disposition=attached_pic:"
                    "stream_tags=alpha_mode,DURATION:stream=index,codec_type,codec_name,start_time,duration,"
                    "channels,width,height,pix_fmt,color_space,color_primaries,color_transfer,field_order,"
                    "time_base,avg_frame_rate,r_frame_rate");
  Process probe;
  if (!start_probe(&probe, &line, path, error)) return false;
  Text text = {0};
  char bytes[4096];
  for (ptrdiff_t count; (count = process_read_some(&probe, bytes, sizeof bytes, true, error)) >= 0;)
    if (text.length < MAX_ANSWER_BYTES) text_append(&text, bytes, (size_t)count);
  json_object *answer = text.chars ? json_tokener_parse(text.chars) : NULL;
  read_answer(info, answer, probe.complaints);
  json_object_put(answer);
  free(text.chars);
  return !probe.has_failed || ffmpeg_blame_file(&probe, path, error);
}

// Gives where the packets from about `from` on end, counting from the picture's start.
static bool scan_packets(const MediaInfo *info, const char *path, double from, double *end, bool *complains,
                         Error *error) {
  CommandLine line = {0};
  ffmpeg_add(&line,
             "ffprobe -loglevel error -of csv=p=0 -select_streams %d -show_entries "
             "packet=pts_time,dts_time,duration_time",
             info->picture.index);
  if (from > 0) ffmpeg_add(&line, "-read_intervals %.6f%%", info->picture.start + from);
  Process probe;
  if (!start_probe(&probe, &line, path, error)) return false;
  char text[4096];
  size_t kept = 0;
  *end = 0;
  double count = 0;
  for (ptrdiff_t size;
       (size = process_read_some(&probe, text + kept, sizeof text - 1 - kept, true, error)) >= 0;) {
    text[kept + (size_t)size] = '\0';
    char *row = text;
    for (char *row_end; (row_end = strchr(row, '\n')); row = row_end + 1) {
      double times[3] = {0};
      *row_end = '\0';
      for (int i = 0; i < 3 && row; i++) times[i] = strtod(strsep(&row, ","), NULL);
      *end = fmax(*end, fmax(times[0], times[1]) + times[2] - info->picture.start);
      count++;
    }
    kept = strnlen(row, sizeof text / 2);
    memmove(text, row, kept);
  }
  if (from <= 0 && *end <= 1 / info->rate) *end = count / info->rate; // a bare stream has no times
  *complains = *probe.complaints;
  return true;
}

bool media_info_find_end(MediaInfo *info, const char *path, Error *error) {
  Track *picture = &info->picture;
  double end = 0, least = picture->duration - 1 / info->rate - SHORTFALL;
  bool complains = false;
  if (info->can_seek && picture->duration > 1 &&
      !scan_packets(info, path, picture->duration - 1, &end, &complains, error))
    return false;
  if ((end <= 0 || end < least) && !scan_packets(info, path, 0, &end, &complains, error)) return false;
  // A last frame may be held for longer than its packet says.
  info->is_cut = end < least && (complains || end <= 0);
  if (info->is_cut || !picture->is_duration_sure) picture->duration = fmin(end, LONGEST);
  double frames = fmax(round(picture->duration * info->rate), 1);
  if (picture->duration <= 0 || fabs(frames / info->rate - picture->duration) <= 3 * info->rounding + 1e-5)
    picture->duration = frames / info->rate;
  return true;
}

void media_warn_of_damage(const char *path) {
  log_warning(path, 0, "the file is cut short or damaged, so only a part of it plays");
}

bool media_is_sound_path(const char *path) {
  static const char *const EXTENSIONS[] = {
      "mp3", "wav", "flac", "ogg", "oga", "opus", "m4a",  "aac", "aif", "aiff", "aifc", "wma", "caf", "au",
      "ac3", "mka", "mp2",  "wv",  "ape", "w64",  "weba", "amr", "m4b", "mod",  "xm",   "s3m", "it",  NULL};
  return path_has_any_extension(path, EXTENSIONS);
}

bool media_is_video_path(const char *path) {
  static const char *const EXTENSIONS[] = {"mp4",  "mov", "webm", "mkv",  "avi", "m4v", "ogv",  "mpg",
                                           "mpeg", "ts",  "mts",  "m2ts", "wmv", "flv", "3gp",  "mxf",
                                           "y4m",  "nut", "h264", "hevc", "vob", "dv",  "apng", NULL};
  return path_has_any_extension(path, EXTENSIONS);
}
