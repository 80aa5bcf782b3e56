// Fuzzes SVG path data, and the flattening and filling of what it gives.
#include "formats/svg/path_data.h"
#include "base/tessellate.h"
#include "base/text.h"

#include <math.h>

static void require(bool condition) {
  if (!condition) abort();
}

static void fill(const Curves *curves) {
  enum { MOST_POINTS = 2000 };
  Polylines lines = {0};
  Triangles triangles = {0};
  Error error;
  curves_flatten(curves, (Fineness){0.5F, 2}, &lines);
  ARRAY_EACH (number, lines.points) require(isfinite(*number));
  Outlines outlines = {lines.points.items, lines.contours.items, lines.contours.count, 2};
  if (lines.is_smooth.count <= MOST_POINTS && tessellate(&outlines, FILL_NONZERO, &triangles, &error)) {
    require(triangles.indices.count % 3 == 0);
    ARRAY_EACH (index, triangles.indices) require(*index < triangles.points.count / 3);
  }
  ARRAY_FREE(triangles.points);
  ARRAY_FREE(triangles.indices);
  polylines_free(&lines);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
  Text text = {0};
  text_add(&text, "");
  text_append(&text, (const char *)bytes, size);
  Curves curves = {0};
  Error error;
  if (path_data_read(text.chars, size, &curves, &error))
    fill(&curves);
  else
    require(strstr(error.message, "at character ") != NULL);
  ARRAY_FREE(curves.steps);
  free(text.chars);
  return 0;
}
