#include "debug/flat_view.h"

#include "base/memory.h"
#include "gpu/target.h"

#include <math.h>

enum { STRIP_PIXELS = 1 << 18 };

int flat_view_cell_count(const Texture *texture) { return (int)texture_layers(&texture->spec); }

static int column_count(const Texture *texture) {
  return texture->spec.shape == SHAPE_CUBE ? 4 : (int)ceil(sqrt(flat_view_cell_count(texture)));
}

void flat_view_size(const Texture *texture, int *width, int *height) {
  int columns = column_count(texture);
  int rows = texture->spec.shape == SHAPE_CUBE ? 3 : (flat_view_cell_count(texture) + columns - 1) / columns;
  *width = columns * texture->spec.width;
  *height = rows * texture->spec.height;
}

Rect flat_view_cell(const Texture *texture, int cell) {
  static const int CROSS[] = {6, 4, 1, 9, 5, 7}; // from +x to -z, so that the edges that touch agree
  const TextureSpec *spec = &texture->spec;
  int place = spec->shape == SHAPE_CUBE ? CROSS[cell] : cell, columns = column_count(texture);
  return (Rect){place % columns * spec->width, place / columns * spec->height, spec->width, spec->height};
}

bool flat_view_starts_at_top(const Texture *texture) {
  return texture->spec.shape == SHAPE_CUBE || texture->is_upside_down;
}

static int channel_count(const Texture *texture) { return format_layout(texture->spec.format).channels; }

// `area` counts from the cell's top left, but the rows arrive in the texture's own order.
static void read_area(Texture *texture, int cell, Rect area, float *values) {
  target_select_layer(texture, cell);
  if (!flat_view_starts_at_top(texture)) area.y = texture->spec.height - area.y - area.height;
  texture_read(texture, area, values, (PixelLayout){channel_count(texture), CHANNEL_FLOAT});
}

bool flat_view_read(Texture *texture, int x, int y, FlatViewPixel *pixel) {
  for (int cell = 0; cell < flat_view_cell_count(texture); cell++) {
    Rect area = flat_view_cell(texture, cell);
    *pixel = (FlatViewPixel){cell, x - area.x, y - area.y, {0, 0, 0, 1}};
    if (pixel->x < 0 || pixel->y < 0 || pixel->x >= area.width || pixel->y >= area.height) continue;
    read_area(texture, cell, (Rect){pixel->x, pixel->y, 1, 1}, pixel->channels);
    return true;
  }
  return false;
}

Flaw flaw_of(float value) {
  if (value >= -FLAW_TOLERANCE && value <= 1 + FLAW_TOLERANCE) return FLAW_NONE;
  if (isnan(value)) return FLAW_NAN;
  if (isinf(value)) return FLAW_INFINITE;
  return value < 0 ? FLAW_NEGATIVE : FLAW_ABOVE_ONE;
}

static void survey_row(Survey *survey, const Texture *texture, const float *values, int left, int y) {
  int channels = channel_count(texture);
  for (int x = left; x < left + texture->spec.width; x++, values += channels) {
    Flaw worst = FLAW_NONE;
    for (int i = 0; i < channels; i++) {
      Flaw flaw = flaw_of(values[i]);
      if (flaw < worst) worst = flaw;
      if (flaw <= FLAW_INFINITE || (texture->spec.is_depth && values[i] == 1)) continue;
      if (values[i] < survey->least[i]) survey->least[i] = values[i];
      if (values[i] > survey->most[i]) survey->most[i] = values[i];
    }
    if (worst == FLAW_NONE || survey->flaws[worst].count++) continue;
    survey->flaws[worst].x = x;
    survey->flaws[worst].y = y;
  }
}

Survey flat_view_survey(Texture *texture) {
  Survey survey = {0};
  for (int i = 0; i < 4; i++) survey.least[i] = INFINITY, survey.most[i] = -INFINITY;
  size_t row_floats = (size_t)texture->spec.width * (size_t)channel_count(texture);
  int most_rows = STRIP_PIXELS / texture->spec.width + 1;
  float *strip = memory_resize(NULL, (size_t)most_rows * row_floats, sizeof *strip);
  for (int cell = 0; cell < flat_view_cell_count(texture); cell++) {
    Rect area = flat_view_cell(texture, cell);
    for (int top = 0; top < area.height; top += most_rows) {
      int rows = area.height - top < most_rows ? area.height - top : most_rows;
      read_area(texture, cell, (Rect){0, top, area.width, rows}, strip);
      for (int row = 0; row < rows; row++) {
        size_t stored = (size_t)(flat_view_starts_at_top(texture) ? row : rows - 1 - row);
        survey_row(&survey, texture, strip + stored * row_floats, area.x, area.y + top + row);
      }
    }
  }
  free(strip);
  return survey;
}
