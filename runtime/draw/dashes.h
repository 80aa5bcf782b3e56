// A stroke's straight segments as they lie on screen, and cutting them into dashes.
#pragma once

#include "render/state.h"

typedef struct {
  float x, y;
} Offset;

typedef struct {
  float model[3], u;
  float clip[4];
} Knot;

typedef struct {
  Knot ends[2];
  Offset direction; // on screen, of length 1
  float length;     // pixels
  bool joins_next;  // the first follows the last
  bool ends_smoothly;
} Segment;

typedef ARRAY(Segment) Segments;

// Fills `dashes` by the current style. Those more than `margin` pixels out of view are left out.
void dashes_cut(const Segments *whole, float margin, Segments *dashes);
// The length of the current style's pattern, in pixels.
double dashes_period(void);
