// OpenEXR, through its C library. The files hold premultiplied colour, and an Image straight.
#include "base/array.h"
#include "formats/image/image_format.h"

#include <openexr.h>

enum { MAX_CHUNK_SAMPLES = 1 << 28 };

// The codes that the calls return say enough.
static void ignore_message(exr_const_context_t context, exr_result_t code, const char *message) {
  (void)context, (void)code, (void)message;
}

static int64_t read_bytes(exr_const_context_t context, void *data, void *bytes, uint64_t size,
                          uint64_t offset, exr_stream_error_func_ptr_t report) {
  (void)context, (void)report;
  const ImageFile *file = data;
  if (offset >= file->size) return 0;
  if (size > file->size - offset) size = file->size - offset;
  memcpy(bytes, file->bytes + offset, size);
  return (int64_t)size;
}

static int64_t file_size(exr_const_context_t context, void *file) {
  (void)context;
  return (int64_t)((const ImageFile *)file)->size;
}

typedef struct {
  const ImageFile *file;
  exr_context_t context;
  exr_result_t result;
  exr_storage_t storage;
  exr_attr_box2i_t shown, stored;
  int sources[4]; // the file's channel for each of red, green, blue and alpha, or -1
  exr_decode_pipeline_t decoder;
  ARRAY(float) planes; // one chunk's
  float *pixels;
} Reader;

static bool succeeds(Reader *reader, exr_result_t result) {
  reader->result = result;
  if (result == EXR_ERR_SUCCESS) return true;
  return image_damaged(reader->file, exr_get_default_error_message(result));
}

static bool unsupported(const Reader *reader, const char *variant) {
  return error_at(reader->file->error, reader->file->path, 0,
                  "OpenEXR with %s is not supported: save it as RGB or RGBA with ZIP or PIZ compression",
                  variant);
}

static int find_channel(const exr_attr_chlist_t *channels, const char *layer, size_t length, char letter) {
  for (int i = 0; i < channels->num_channels; i++) {
    const exr_attr_string_t *name = &channels->entries[i].name;
    if ((size_t)name->length == length + 1 && name->str[length] == letter &&
        memcmp(name->str, layer, length) == 0)
      return i;
  }
  return -1;
}

// The colours with no layer's name come first, then Blender's finished picture, then any others. Failing
// those, a lone channel or luminance is grey.
static bool choose_channels(Reader *reader, const exr_attr_chlist_t *channels) {
  const char *layer = "R";
  for (int i = 0, best = 0; i < channels->num_channels; i++) {
    const exr_attr_chlist_entry_t *entry = &channels->entries[i];
    if (entry->x_sampling != 1 || entry->y_sampling != 1) return unsupported(reader, "subsampled colour");
    const char *name = entry->name.str, *last = strrchr(name, '.');
    int rank = strcmp(last ? last + 1 : name, "R") != 0 ? 0 : !last ? 3 : strstr(name, "Combined") ? 2 : 1;
    if (rank > best) layer = name, best = rank;
  }
  for (int i = 0; i < 4; i++)
    reader->sources[i] = find_channel(channels, layer, strlen(layer) - 1, "RGBA"[i]);
  if (reader->sources[0] >= 0) return true;
  int grey = channels->num_channels == 1 ? 0 : find_channel(channels, "", 0, 'Y');
  reader->sources[0] = reader->sources[1] = reader->sources[2] = grey;
  return grey >= 0 || unsupported(reader, "no red or luminance channel");
}

static bool open_file(Reader *reader) {
  exr_context_initializer_t setup = EXR_DEFAULT_CONTEXT_INITIALIZER;
  setup.error_handler_fn = ignore_message;
  setup.user_data = (void *)reader->file;
  setup.read_fn = read_bytes;
  setup.size_fn = file_size;
  const exr_attr_chlist_t *channels;
  if (!succeeds(reader, exr_start_read(&reader->context, "image", &setup)) ||
      !succeeds(reader, exr_get_storage(reader->context, 0, &reader->storage)) ||
      !succeeds(reader, exr_get_display_window(reader->context, 0, &reader->shown)) ||
      !succeeds(reader, exr_get_data_window(reader->context, 0, &reader->stored)) ||
      !succeeds(reader, exr_get_channels(reader->context, 0, &channels)))
    return false;
  return reader->storage > EXR_STORAGE_TILED ? unsupported(reader, "deep pixels")
                                             : choose_channels(reader, channels);
}

bool image_inspect_exr(ImageFile *file) {
  Reader reader = {.file = file};
  bool opened = open_file(&reader);
  file->depth = IMAGE_FLOAT;
  file->width = (int64_t)reader.shown.max.x - reader.shown.min.x + 1;
  file->height = (int64_t)reader.shown.max.y - reader.shown.min.y + 1;
  exr_finish(&reader.context);
  return opened;
}

// `left` and `top` are the chunk's place in the picture, which it may overhang.
static void copy_chunk(const Reader *reader, const exr_chunk_info_t *chunk, int64_t left, int64_t top) {
  size_t plane = (size_t)chunk->width * (size_t)chunk->height;
  for (size_t i = 0; i < plane; i++) {
    int64_t x = left + (int64_t)i % chunk->width, y = top + (int64_t)i / chunk->width;
    if (x < 0 || y < 0 || x >= reader->file->width || y >= reader->file->height) continue;
    float *pixel = reader->pixels + 4 * (y * reader->file->width + x);
    for (int k = 0; k < 4; k++)
      pixel[k] = reader->sources[k] < 0 ? (float)(k == 3)
                                        : reader->planes.items[(size_t)reader->sources[k] * plane + i];
    for (int k = 0; k < 3 && pixel[3] != 0; k++) pixel[k] /= pixel[3];
  }
}

static bool decode_chunk(Reader *reader, const exr_chunk_info_t *chunk) {
  exr_decode_pipeline_t *decoder = &reader->decoder;
  if (!succeeds(reader, (decoder->channels ? exr_decoding_update
                                           : exr_decoding_initialize)(reader->context, 0, chunk, decoder)))
    return false;
  size_t plane = (size_t)chunk->width * (size_t)chunk->height;
  if (plane > MAX_CHUNK_SAMPLES / (size_t)decoder->channel_count)
    return image_damaged(reader->file, "a huge chunk");
  ARRAY_RESERVE(reader->planes, plane * (size_t)decoder->channel_count);
  for (int i = 0; i < decoder->channel_count; i++) {
    exr_coding_channel_info_t *channel = &decoder->channels[i];
    channel->decode_to_ptr = (uint8_t *)(reader->planes.items + (size_t)i * plane);
    channel->user_data_type = EXR_PIXEL_FLOAT;
    channel->user_pixel_stride = channel->user_bytes_per_element = sizeof(float);
    channel->user_line_stride = chunk->width * (int)sizeof(float);
  }
  return succeeds(reader, exr_decoding_choose_default_routines(reader->context, 0, decoder)) &&
         succeeds(reader, exr_decoding_run(reader->context, 0, decoder));
}

static bool read_chunks(Reader *reader) {
  const exr_attr_box2i_t *stored = &reader->stored;
  bool is_tiled = reader->storage == EXR_STORAGE_TILED;
  int32_t across = INT32_MAX, down = 1;
  if (!succeeds(reader, is_tiled ? exr_get_tile_sizes(reader->context, 0, 0, 0, &across, &down)
                                 : exr_get_scanlines_per_chunk(reader->context, 0, &down)))
    return false;
  for (int64_t y = stored->min.y, row = 0; y <= stored->max.y; y += down, row++) {
    for (int64_t x = stored->min.x, column = 0; x <= stored->max.x; x += across, column++) {
      exr_chunk_info_t chunk = {0};
      if (!succeeds(reader, is_tiled ? exr_read_tile_chunk_info(reader->context, 0, (int)column, (int)row, 0,
                                                                0, &chunk)
                                     : exr_read_scanline_chunk_info(reader->context, 0, (int)y, &chunk)) ||
          !decode_chunk(reader, &chunk))
        return chunk.compression >= EXR_COMPRESSION_DWAA &&
               reader->result == EXR_ERR_FEATURE_NOT_IMPLEMENTED && unsupported(reader, "DWA compression");
      copy_chunk(reader, &chunk, x - reader->shown.min.x, y - reader->shown.min.y);
    }
  }
  return true;
}

void *image_decode_exr(const ImageFile *file) {
  Reader reader = {file, .decoder = EXR_DECODE_PIPELINE_INITIALIZER,
                   .pixels = memory_new((size_t)(file->width * file->height), 4 * sizeof(float))};
  if (!open_file(&reader) || !read_chunks(&reader)) {
    free(reader.pixels);
    reader.pixels = NULL;
  }
  if (reader.context) exr_decoding_destroy(reader.context, &reader.decoder);
  exr_finish(&reader.context);
  ARRAY_FREE(reader.planes);
  return reader.pixels;
}

// The table of chunks is written last, over the room that was left for it.
static int64_t write_bytes(exr_const_context_t context, void *data, const void *bytes, uint64_t size,
                           uint64_t offset, exr_stream_error_func_ptr_t report) {
  (void)context, (void)report;
  Text *output = data;
  while (output->length < offset) text_append(output, "", 1);
  size_t over = output->length - offset < size ? output->length - offset : size;
  if (over) memcpy(output->chars + offset, bytes, over);
  text_append(output, (const char *)bytes + over, size - over);
  return (int64_t)size;
}

// Channels are stored in the order of their names, which is the reverse of RGBA.
static bool write_chunk(exr_context_t context, const Image *image, int top, exr_encode_pipeline_t *encoder) {
  exr_chunk_info_t chunk;
  if (exr_write_scanline_chunk_info(context, 0, top, &chunk) ||
      (encoder->channels ? exr_encoding_update : exr_encoding_initialize)(context, 0, &chunk, encoder))
    return false;
  size_t plane = (size_t)chunk.width * (size_t)chunk.height, first = (size_t)top * (size_t)image->width;
  float *planes = memory_new(4 * plane, sizeof *planes);
  for (size_t k = 0; k < 4; k++) {
    for (size_t i = 0; i < plane; i++)
      planes[k * plane + i] = image_sample(image, 4 * (first + i) + 3 - k) * (k ? planes[i] : 1);
    exr_coding_channel_info_t *channel = &encoder->channels[k];
    channel->encode_from_ptr = (const uint8_t *)(planes + k * plane);
    channel->user_data_type = EXR_PIXEL_FLOAT;
    channel->user_pixel_stride = channel->user_bytes_per_element = sizeof(float);
    channel->user_line_stride = chunk.width * (int)sizeof(float);
  }
  bool written =
      !exr_encoding_choose_default_routines(context, 0, encoder) && !exr_encoding_run(context, 0, encoder);
  free(planes);
  return written;
}

bool image_encode_exr(const Image *image, Text *output) {
  exr_context_initializer_t setup = EXR_DEFAULT_CONTEXT_INITIALIZER;
  setup.error_handler_fn = ignore_message;
  setup.user_data = output;
  setup.write_fn = write_bytes;
  exr_context_t context;
  if (exr_start_write(&context, "image", EXR_WRITE_FILE_DIRECTLY, &setup)) return false;
  int part, rows = 1;
  bool good =
      !exr_add_part(context, NULL, EXR_STORAGE_SCANLINE, &part) &&
      !exr_initialize_required_attr_simple(context, 0, image->width, image->height, EXR_COMPRESSION_ZIP);
  for (int i = 0; good && i < 4; i++)
    good = !exr_add_channel(context, 0, (char[]){"ABGR"[i], 0}, EXR_PIXEL_FLOAT, EXR_PERCEPTUALLY_LOGARITHMIC,
                            1, 1);
  good = good && !exr_write_header(context) && !exr_get_scanlines_per_chunk(context, 0, &rows);
  exr_encode_pipeline_t encoder = EXR_ENCODE_PIPELINE_INITIALIZER;
  for (int top = 0; good && top < image->height; top += rows)
    good = write_chunk(context, image, top, &encoder);
  exr_encoding_destroy(context, &encoder);
  return !exr_finish(&context) && good;
}
