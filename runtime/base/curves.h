// Outlines in the plane, made of lines and cubic Bézier curves, and the polylines that approximate them.
#pragma once

#include "base/array.h"

#include <stdbool.h>

enum { CURVES_MAX_STEPS = 1 << 20 };
#define CURVES_TOO_LONG "a path may have at most 1048576 lines and curves"
static const double CURVES_MAX_COORDINATE = 1e9;

typedef enum { STEP_MOVE, STEP_LINE, STEP_CUBIC, STEP_CLOSE } StepKind;

// It has no padding, so that its bytes can be hashed.
typedef struct {
  StepKind kind;
  float controls[2][2], to[2];
} CurveStep;

// All zeros is an empty one; its holder frees `steps`. Every contour starts with a move.
typedef struct {
  ARRAY(CurveStep) steps;
  double start[2], at[2]; // of the last contour, and its end
} Curves;

// With no contour yet, a line or curve starts at its own first point.
void curves_move(Curves *curves, const double to[2]);
void curves_line(Curves *curves, const double to[2]);
void curves_quadratic(Curves *curves, const double control[2], const double to[2]);
void curves_cubic(Curves *curves, const double first[2], const double second[2], const double to[2]);
void curves_close(Curves *curves);

typedef struct {
  double centre[2], radii[2], tilt;
  double from, sweep; // at most one turn, either way
} Arc;

void arc_point(const Arc *arc, double angle, double point[2]);
// It starts where the outline ends, which should be the arc's first point.
void curves_arc(Curves *curves, const Arc *arc);

typedef struct {
  size_t first, count; // points
  bool is_closed;
} Contour;

// All zeros is an empty one.
typedef struct {
  ARRAY(float) points;   // x, y and z
  ARRAY(bool) is_smooth; // for each point: it lies inside a curve
  ARRAY(Contour) contours;
} Polylines;

typedef struct {
  float tolerance;  // the furthest that a polyline may stray
  float half_width; // of its stroke, whose ends and edges need a finer one
} Fineness;

// Replaces what `lines` held. A contour that only moves is left out.
void curves_flatten(const Curves *curves, Fineness fineness, Polylines *lines);
// Makes `lines` one curve in space. `controls` holds x, y and z for four points.
void cubic_flatten(const float controls[12], Fineness fineness, Polylines *lines);
void polylines_free(Polylines *lines);
