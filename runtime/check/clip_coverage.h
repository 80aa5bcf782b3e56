// Captures where a draw's vertices land.
#pragma once

#include "check/private.h"

#include <math.h>

// A draw's fate is that of the shape that came nearest to being seen.
typedef enum {
  UNKNOWN,
  NOT_A_NUMBER,
  OFF_SCREEN,
  BEHIND,
  TOO_NEAR,
  TOO_FAR,
  SCISSORED,
  FLAT,
  SURROUNDS, // culled, with the camera inside
  CULLED,
  SPECK,
  VISIBLE
} Fate;

typedef struct {
  float least[2], most[2];
} Box;

static const Box NOWHERE = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};

typedef struct {
  Fate fate;
  Box seen, all;   // in pixels
  float centre[4]; // of its bounds in clip space
  float size;
  float gap;     // how far it has to go to be in view, in clip space
  float screens; // how far off screen it is
  double facing; // where it is culled: changes as it turns towards the eye or away
} ClipCoverage;

static inline bool box_is_empty(Box box) {
  return box.least[0] >= box.most[0] || box.least[1] >= box.most[1];
}
static inline bool pass_has_perspective(const Pass *pass) { return pass->projection.m[11] != 0; }

// A draw that cannot be captured is taken to be visible.
ClipCoverage clip_coverage_measure(const CheckDraw *draw);
void clip_coverage_close(void);
