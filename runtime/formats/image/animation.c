#include "formats/image/animation.h"

#include "base/memory.h"
#include "base/path.h"
#include "formats/image/image_format.h"
#include "os/descriptor.h"
#include "os/file.h"

#include <string.h>
#include <webp/demux.h>

enum { WEBP_HEAD_BYTES = 21, WEBP_ANIMATED = 2 };

struct WebpAnimation {
  Blob file;
  WebPAnimDecoder *decoder;
  int width, height, stored_end;
  int64_t milliseconds;
};

static bool read_webp_head(const char *path, uint8_t head[WEBP_HEAD_BYTES]) {
  int file = descriptor_open(path, OPEN_TO_READ);
  if (file < 0) return false;
  ptrdiff_t size = descriptor_read_at(file, 0, head, WEBP_HEAD_BYTES);
  descriptor_close(file);
  return size == WEBP_HEAD_BYTES && memcmp(head + 8, "WEBP", 4) == 0;
}

bool webp_is_at(const char *path) { return read_webp_head(path, (uint8_t[WEBP_HEAD_BYTES]){0}); }

bool animation_is_at(const char *path) {
  uint8_t head[WEBP_HEAD_BYTES];
  if (read_webp_head(path, head)) return memcmp(head + 12, "VP8X", 4) == 0 && head[20] & WEBP_ANIMATED;
  Blob blob;
  if (!path_has_extension(path, "gif") || !file_read(path, IMAGE_MAX_FILE_BYTES, &blob, &(Error){0}))
    return false;
  bool is_animated = image_is_animated_gif(&(ImageFile){.bytes = (uint8_t *)blob.bytes, .size = blob.size});
  free(blob.bytes);
  return is_animated;
}

// Browsers slow down a frame that asks for no time.
static int shown_milliseconds(int stored) { return stored <= 10 ? 100 : stored; }

static AnimationFacts measure(const WebpAnimation *animation) {
  AnimationFacts facts = {.width = animation->width, .height = animation->height};
  WebPIterator frame;
  for (int more = WebPDemuxGetFrame(WebPAnimDecoderGetDemuxer(animation->decoder), 1, &frame); more;
       more = WebPDemuxNextFrame(&frame)) {
    facts.frames++;
    facts.duration += shown_milliseconds(frame.duration);
  }
  WebPDemuxReleaseIterator(&frame);
  facts.duration /= 1000;
  return facts;
}

WebpAnimation *webp_open(const char *path, int max_side, AnimationFacts *facts, Error *error) {
  WebpAnimation *animation = memory_new(1, sizeof *animation);
  bool good = file_read(path, IMAGE_MAX_FILE_BYTES, &animation->file, error);
  ImageFile file = {(uint8_t *)animation->file.bytes, animation->file.size, path, "WebP", .error = error};
  good = good && image_inspect_webp(&file) && image_check_size(&file, max_side) &&
         ((animation->decoder = WebPAnimDecoderNew(&(WebPData){file.bytes, file.size}, NULL)) ||
          image_damaged(&file, "bad data"));
  if (!good) {
    webp_close(animation);
    return NULL;
  }
  animation->width = (int)file.width;
  animation->height = (int)file.height;
  *facts = measure(animation);
  return animation;
}

bool webp_read_frame(WebpAnimation *animation, uint8_t *pixels, double *time) {
  uint8_t *frame;
  int end;
  if (!WebPAnimDecoderGetNext(animation->decoder, &frame, &end)) return false;
  memcpy(pixels, frame, (size_t)animation->width * (size_t)animation->height * 4);
  image_flip(&(Image){animation->width, animation->height, IMAGE_UINT8, pixels});
  *time = (double)animation->milliseconds / 1000;
  animation->milliseconds += shown_milliseconds((int)((unsigned)end - (unsigned)animation->stored_end));
  animation->stored_end = end;
  return true;
}

void webp_rewind(WebpAnimation *animation) {
  WebPAnimDecoderReset(animation->decoder);
  animation->milliseconds = animation->stored_end = 0;
}

void webp_close(WebpAnimation *animation) {
  if (!animation) return;
  WebPAnimDecoderDelete(animation->decoder);
  free(animation->file.bytes);
  free(animation);
}
