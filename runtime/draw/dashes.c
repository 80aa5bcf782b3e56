#include "draw/dashes.h"

#include "base/log.h"

#include <math.h>

enum { MAX_CUT = 1 << 20 };
// In pixels. Rounding must not carry a dash that ends at a corner round it.
static const double SLACK = 5e-4;

// A place in the pattern. Lengths are pixels.
typedef struct {
  double lengths[2 * MAX_DASHES], period;
  int count, index; // an even index is a dash
  double left;      // of that one
} Pattern;

static void next_entry(Pattern *pattern) {
  pattern->index = (pattern->index + 1) % pattern->count;
  pattern->left = pattern->lengths[pattern->index];
}

static void advance(Pattern *pattern, double distance) {
  distance -= pattern->period * floor(distance / pattern->period);
  while (distance > 0 && distance >= pattern->left) {
    distance -= pattern->left;
    next_entry(pattern);
  }
  pattern->left -= distance;
}

// As in SVG, a list of odd length is used twice over.
static Pattern start_pattern(void) {
  const LineStyle *style = &state.setup.line;
  double density = state.setup.pass.canvas->density;
  Pattern pattern = {.count = style->dash_count << style->dash_count % 2};
  for (int i = 0; i < pattern.count; i++)
    pattern.period += pattern.lengths[i] = style->dashes[i % style->dash_count] * density;
  pattern.left = pattern.lengths[0];
  advance(&pattern, style->dash_offset * density);
  return pattern;
}

double dashes_period(void) { return start_pattern().period; }

// The part of a segment that is in view, in pixels from its start. It may be empty.
static void find_span(const Segment *segment, float margin, double span[2]) {
  const Rect *viewport = &state.setup.pass.pipeline.viewport;
  const float *clip = segment->ends[0].clip;
  span[0] = 0;
  span[1] = segment->length;
  for (int axis = 0; axis < 2; axis++) {
    double half = (axis ? viewport->height : viewport->width) / 2.0, start = clip[axis] / clip[3] * half;
    double slope = axis ? segment->direction.y : segment->direction.x;
    double first = (-half - margin - start) / slope, second = (half + margin - start) / slope;
    span[0] = fmax(span[0], fmin(first, second));
    span[1] = fmin(span[1], fmax(first, second));
  }
}

static Knot knot_along(const Segment *segment, double distance) {
  const Knot *a = &segment->ends[0], *b = &segment->ends[1];
  if (distance <= 0 || distance >= segment->length) return distance <= 0 ? *a : *b;
  double share = distance / segment->length;
  share = share * a->clip[3] / (share * a->clip[3] + (1 - share) * b->clip[3]);
  Knot knot = {.u = (float)(a->u + share * (b->u - a->u))};
  for (int i = 0; i < 3; i++) knot.model[i] = (float)(a->model[i] + share * (b->model[i] - a->model[i]));
  for (int i = 0; i < 4; i++) knot.clip[i] = (float)(a->clip[i] + share * (b->clip[i] - a->clip[i]));
  return knot;
}

static void cut_span(const Segment *segment, const double span[2], Pattern *pattern, Segments *dashes) {
  for (double at = span[0]; at < span[1] - SLACK && dashes->count < MAX_CUT; next_entry(pattern)) {
    double length = fmin(pattern->left, span[1] - at);
    bool goes_on = pattern->left > length + SLACK;
    if (pattern->index % 2 == 0) {
      Segment dash = *segment;
      dash.ends[0] = knot_along(segment, at);
      dash.ends[1] = knot_along(segment, at + length);
      dash.length = (float)length;
      dash.joins_next &= goes_on;
      ARRAY_PUSH(*dashes, dash);
    }
    pattern->left -= length;
    if (goes_on) return;
    at += length;
  }
}

static bool same_place(const Knot *a, const Knot *b) {
  return a->model[0] == b->model[0] && a->model[1] == b->model[1] && a->model[2] == b->model[2];
}

void dashes_cut(const Segments *whole, float margin, Segments *dashes) {
  Pattern pattern = start_pattern();
  dashes->count = 0;
  ARRAY_EACH (segment, *whole) {
    double span[2];
    find_span(segment, margin, span);
    if (!(span[0] < span[1])) span[0] = span[1] = 0;
    advance(&pattern, span[0]);
    cut_span(segment, span, &pattern, dashes);
    advance(&pattern, segment->length - span[1]);
  }
  if (dashes->count == MAX_CUT)
    log_warning(NULL, 0, "a line is cut off at the limit of %d dashes in view", MAX_CUT);
  for (size_t i = 0; i < dashes->count; i++)
    dashes->items[i].joins_next &=
        same_place(&dashes->items[i].ends[1], &dashes->items[(i + 1) % dashes->count].ends[0]);
}
