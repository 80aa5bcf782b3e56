#include "base/easing.h"

#include <math.h>
#include <stddef.h>

#define WAYS(curve) "in_" curve, "out_" curve, "in_out_" curve

const char *const EASING_NAMES[] = {"linear",        WAYS("quad"),   WAYS("cubic"), WAYS("quart"),
                                    WAYS("sine"),    WAYS("expo"),   WAYS("circ"),  WAYS("back"),
                                    WAYS("elastic"), WAYS("bounce"), NULL};

typedef enum { QUAD, CUBIC, QUART, SINE, EXPO, CIRC, BACK, ELASTIC, BOUNCE } Curve;

// The highest of four arcs, each half as wide as the one after it.
static double bounce(double part) {
  static const double PEAKS[] = {0, 1.5, 2.25, 2.625};
  double highest = 0;
  for (int i = 0; i < 4; i++) highest = fmax(highest, pow(0.25, i) - pow(2.75 * (1 - part) - PEAKS[i], 2));
  return highest;
}

static double ease_in(Curve curve, double part) {
  if (!(part > 0) || part >= 1) return part >= 1;
  switch (curve) {
  case SINE: return 1 - cos(part * M_PI_2);
  case EXPO: return exp2(10 * (part - 1));
  case CIRC: return 1 - sqrt(1 - part * part);
  case BACK: return part * part * (part + 1.70158 * (part - 1));
  case ELASTIC: return exp2(10 * (part - 1)) * cos((part - 1) * 2 * M_PI / 0.3);
  case BOUNCE: return bounce(part);
  default: return pow(part, 2 + curve - QUAD);
  }
}

double easing_at(int easing, double part) {
  if (easing == 0) return fmin(fmax(part, 0), 1);
  Curve curve = (easing - 1) / 3;
  switch ((easing - 1) % 3) {
  case 0: return ease_in(curve, part);
  case 1: return 1 - ease_in(curve, 1 - part);
  default: return (ease_in(curve, 2 * part) + 1 - ease_in(curve, 2 - 2 * part)) / 2;
  }
}
