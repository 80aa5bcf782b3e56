#include "export/sheet.h"

#include "render/pixels.h"
#include "render/screen.h"
#include "session/app.h"

int sheet_next_frame(const Sheet *sheet) {
  const Options *options = app.options;
  int64_t cells = (int64_t)options->sheet[0] * options->sheet[1],
          frames = options->end_frame - options->first_frame;
  return options->first_frame +
         (int)(frames > cells ? sheet->cells_filled * frames / cells : sheet->cells_filled);
}

static bool start(Sheet *sheet, const TextureSpec *cell, ImageDepth depth, Error *error) {
  long long width = (long long)cell->width * app.options->sheet[0],
            height = (long long)cell->height * app.options->sheet[1];
  if (width * height * (long long)image_pixel_bytes(depth) > IMAGE_MAX_FILE_BYTES)
    return error_set(
        error, "a sheet of %lldx%lld pixels is past the limit of %d MiB: --size gives the size of one frame",
        width, height, IMAGE_MAX_FILE_BYTES >> 20);
  sheet->image =
      (Image){(int)width, (int)height, depth, memory_new((size_t)(width * height), image_pixel_bytes(depth))};
  return true;
}

bool sheet_add(Sheet *sheet, Texture *picture, Error *error) {
  const int *cells = app.options->sheet;
  Image *whole = &sheet->image;
  if (!whole->pixels &&
      !start(sheet, &picture->spec, screen_spec()->is_hdr ? IMAGE_FLOAT : IMAGE_UINT8, error))
    return false;
  picture = resampler_fit(&sheet->fitter, picture, whole->width / cells[0], whole->height / cells[1], error);
  if (!picture) return false;
  Image cell = pixels_to_image(picture, !screen_spec()->transparent);
  if (cell.depth != whole->depth) image_to_bytes(&cell);
  if (screen_spec()->transparent) image_bleed(&cell);
  size_t row_bytes = (size_t)cell.width * image_pixel_bytes(cell.depth), columns = (size_t)cells[0];
  size_t column = (size_t)sheet->cells_filled % columns,
         top = (size_t)sheet->cells_filled / columns * (size_t)cell.height;
  for (size_t y = 0; y < (size_t)cell.height; y++)
    memcpy((char *)whole->pixels + ((top + y) * columns + column) * row_bytes,
           (char *)cell.pixels + y * row_bytes, row_bytes);
  free(cell.pixels);
  sheet->cells_filled++;
  return true;
}

void sheet_close(Sheet *sheet) {
  free(sheet->image.pixels);
  resampler_close(&sheet->fitter);
}
