// Bare frames have no times and no size, so ffmpeg sends them in Matroska, of which this reads a few
// elements. That format counts in milliseconds, so the times are made a thousand times as large on the way.
#include "formats/video/decoder.h"

#include "base/text.h"

enum {
  ELEMENT_SEGMENT = 0x18538067,
  ELEMENT_TRACKS = 0x1654AE6B,
  ELEMENT_TRACK = 0xAE,
  ELEMENT_VIDEO = 0xE0,
  ELEMENT_WIDTH = 0xB0,
  ELEMENT_HEIGHT = 0xBA,
  ELEMENT_CLUSTER = 0x1F43B675,
  ELEMENT_CLUSTER_TIME = 0xE7,
  ELEMENT_BLOCK_GROUP = 0xA0,
  ELEMENT_BLOCK = 0xA1,
  ELEMENT_SIMPLE_BLOCK = 0xA3,
};

enum { MAX_SIDE = 32768 };

// Without the last two flags, ffmpeg's colours are up to 3 levels too dark.
static void add_output(CommandLine *line, Text *filters, const char *matrix, bool is_deep, int width,
                       int height) {
  if (width)
    text_addf(filters, "scale=%d:%d", width, height);
  else
    text_add(filters, "scale=round(iw*sar):ih");
  if (matrix) text_addf(filters, ":in_color_matrix=%s", matrix);
  ffmpeg_add(line, "-vf %s:flags=bilinear+accurate_rnd+full_chroma_int,format=%s,vflip", filters->chars,
             is_deep ? "rgba64" : "rgba");
  ffmpeg_add(line, "-enc_time_base 1:1000 -c:v rawvideo -map_metadata -1 -map_chapters -1 -f matroska "
                   "-allow_raw_vfw 1 -write_crc32 0 -cluster_size_limit 0 -live 1 pipe:1");
  free(filters->chars);
}

bool decoder_open(Decoder *decoder, const char *path, const MediaInfo *info, double from, int width,
                  int height, Error *error) {
  *decoder = (Decoder){.converter = color_converter_new(info->colors)};
  CommandLine line = {0};
  ffmpeg_add(&line, "ffmpeg -nostdin -loglevel error -copyts");
  if (info->decoder) ffmpeg_add(&line, "-c:v %s", info->decoder);
  if (from > 0 && info->can_seek)
    ffmpeg_add(&line, "-noaccurate_seek -ss %.6f", from + info->picture.start - info->file_start);
  ffmpeg_add_input(&line, path);
  ffmpeg_add(&line, "-map 0:%d", info->picture.index);
  Text filters = {0};
  text_addf(&filters, "%ssettb=1/1000000,setpts=(PTS-(%.0f))*1000,select=gte(t\\,%.2f),",
            info->is_interlaced ? "yadif," : "", info->picture.start * 1e6, from * 1000 - 0.01);
  add_output(&line, &filters, info->matrix, decoder->converter, width, height);
  return ffmpeg_start(&decoder->ffmpeg, &line, true, error);
}

bool decoder_open_live(Decoder *decoder, const char *path, const char *format, int width, int height,
                       Error *error) {
  *decoder = (Decoder){0};
  CommandLine line = {0};
  ffmpeg_add(&line, "ffmpeg -nostdin -loglevel error -probesize 32 -analyzeduration 0 -fpsprobesize 0");
  if (format) {
    ffmpeg_add(&line, "-f %s -i", format);
    ARRAY_PUSH(line, string_copy(path));
  } else {
    ffmpeg_add_input(&line, path);
  }
  ffmpeg_add(&line, "-map 0:v:0 -flush_packets 1");
  add_output(&line, &(Text){0}, NULL, false, width, height);
  return ffmpeg_start(&decoder->ffmpeg, &line, true, error);
}

// NULL passes the bytes over.
static bool read_bytes(Decoder *decoder, void *bytes, uint64_t size, Error *error) {
  char unwanted[4096];
  for (uint64_t done = 0; done < size;) {
    size_t wanted = bytes || size - done < sizeof unwanted ? (size_t)(size - done) : sizeof unwanted;
    ptrdiff_t count =
        process_read_some(&decoder->ffmpeg, bytes ? (char *)bytes + done : unwanted, wanted, true, error);
    if (count < 0) return false;
    done += (uint64_t)count;
  }
  return true;
}

static bool read_integer(Decoder *decoder, uint64_t size, uint64_t *value, Error *error) {
  for (uint8_t byte; size > 0; size--) {
    if (!read_bytes(decoder, &byte, 1, error)) return false;
    *value = *value << 8 | byte;
  }
  return true;
}

// The zeros before its first set bit count the bytes that follow. An identifier keeps that bit.
static bool read_variable(Decoder *decoder, bool is_identifier, uint64_t *value, Error *error) {
  uint8_t first;
  if (!read_bytes(decoder, &first, 1, error)) return false;
  int more = __builtin_clz(first | 1U) - 24;
  *value = is_identifier ? first : first & (0x7FU >> more);
  return read_integer(decoder, (uint64_t)more, value, error);
}

// Steps into the elements that hold others, and stops at the start of any other's contents.
static bool next_element(Decoder *decoder, uint64_t *element, uint64_t *size, Error *error) {
  do {
    if (!read_variable(decoder, true, element, error) || !read_variable(decoder, false, size, error))
      return false;
  } while (*element == ELEMENT_SEGMENT || *element == ELEMENT_TRACKS || *element == ELEMENT_TRACK ||
           *element == ELEMENT_VIDEO || *element == ELEMENT_CLUSTER || *element == ELEMENT_BLOCK_GROUP);
  return true;
}

static bool refuse(Decoder *decoder, Error *error) {
  process_kill(&decoder->ffmpeg);
  decoder->ffmpeg.has_failed = true;
  return error_set(error, "ffmpeg sent a picture of the wrong size");
}

bool decoder_read_size(Decoder *decoder, Error *error) {
  uint64_t sides[2] = {0};
  for (uint64_t element, size; !sides[0] || !sides[1];) {
    if (!next_element(decoder, &element, &size, error)) return false;
    bool is_side = element == ELEMENT_WIDTH || element == ELEMENT_HEIGHT;
    if (is_side ? !read_integer(decoder, size, &sides[element == ELEMENT_HEIGHT], error)
                : !read_bytes(decoder, NULL, size, error))
      return false;
  }
  if (sides[0] > MAX_SIDE || sides[1] > MAX_SIDE) return refuse(decoder, error);
  decoder->width = (int)sides[0];
  decoder->height = (int)sides[1];
  return true;
}

static bool read_block(Decoder *decoder, uint64_t size, uint8_t *pixels, double *time, Error *error) {
  uint8_t head[4]; // the track, the time within the cluster, and flags
  size_t count = (size_t)decoder->width * (size_t)decoder->height,
         bytes = count * (decoder->converter ? 8 : 4);
  if (size != sizeof head + bytes) return refuse(decoder, error);
  if (decoder->converter && !decoder->deep) decoder->deep = memory_new(bytes, 1);
  if (!read_bytes(decoder, head, sizeof head, error) ||
      !read_bytes(decoder, decoder->converter ? (void *)decoder->deep : pixels, bytes, error))
    return false;
  if (decoder->converter) color_converter_run(decoder->converter, decoder->deep, pixels, count);
  *time = (double)(decoder->cluster_time + (int16_t)(head[1] << 8 | head[2])) / 1e6;
  return true;
}

bool decoder_read_frame(Decoder *decoder, uint8_t *pixels, double *time, Error *error) {
  for (uint64_t element, size; next_element(decoder, &element, &size, error);) {
    if (element == ELEMENT_BLOCK || element == ELEMENT_SIMPLE_BLOCK)
      return read_block(decoder, size, pixels, time, error);
    uint64_t value = 0;
    if (element != ELEMENT_CLUSTER_TIME ? !read_bytes(decoder, NULL, size, error)
                                        : !read_integer(decoder, size, &value, error))
      return false;
    if (element == ELEMENT_CLUSTER_TIME) decoder->cluster_time = (int64_t)(value & INT64_MAX / 2);
  }
  return false;
}

void decoder_close(Decoder *decoder) {
  process_kill(&decoder->ffmpeg);
  free(decoder->converter);
  free(decoder->deep);
  *decoder = (Decoder){0};
}
