// WebP through libwebp, whose animation decoder reads still pictures too.
#include "base/memory.h"
#include "formats/image/image_format.h"

#include <webp/demux.h>

bool image_inspect_webp(ImageFile *file) {
  if (8 + (size_t)image_little_endian(file, 4, 4) > file->size) return image_cut_short(file);
  WebPDemuxer *container = WebPDemux(&(WebPData){file->bytes, file->size});
  if (!container) return image_damaged(file, "bad container");
  file->width = WebPDemuxGetI(container, WEBP_FF_CANVAS_WIDTH);
  file->height = WebPDemuxGetI(container, WEBP_FF_CANVAS_HEIGHT);
  WebPChunkIterator exif;
  if (WebPDemuxGetChunk(container, "EXIF", 1, &exif))
    file->orientation = image_exif_orientation(exif.chunk.bytes, exif.chunk.size);
  WebPDemuxReleaseChunkIterator(&exif);
  WebPDemuxDelete(container);
  return true;
}

void *image_decode_webp(const ImageFile *file) {
  WebPAnimDecoder *decoder = WebPAnimDecoderNew(&(WebPData){file->bytes, file->size}, NULL);
  uint8_t *frame, *pixels = NULL;
  int timestamp;
  if (decoder && WebPAnimDecoderGetNext(decoder, &frame, &timestamp))
    pixels = memory_copy(frame, (size_t)(file->width * file->height) * 4);
  else
    image_damaged(file, "bad data");
  WebPAnimDecoderDelete(decoder);
  return pixels;
}
