// Works out where a draw's shapes land, from their positions in clip space.
#pragma once

#include "check/private.h"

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
  CULLED,
  SPECK,
  VISIBLE
} Fate;

typedef struct {
  float least[2], most[2];
} Box;

typedef struct {
  Fate fate;
  Box all;       // in pixels
  Rect seen;     // the pixels that it may cover
  float gap;     // how far it has to move or turn to be seen; only its changes mean anything
  float screens; // how far off screen it is
} ClipCoverage;

// A draw that cannot be captured is taken to be visible.
ClipCoverage clip_coverage_measure(const Draw *draw);
