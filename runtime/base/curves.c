#include "base/curves.h"

#include "base/float4.h"

#include <math.h>

// These bound the points of one curve, and of all together.
enum { MAX_CUBIC_PIECES = 1024, MAX_PIECES = 1 << 22 };

static void add_step(Curves *curves, StepKind kind, const double first[2], const double second[2],
                     const double to[2]) {
  CurveStep step = {kind,
                    {{(float)first[0], (float)first[1]}, {(float)second[0], (float)second[1]}},
                    {(float)to[0], (float)to[1]}};
  ARRAY_PUSH(curves->steps, step);
  memmove(curves->at, to, sizeof curves->at);
}

void curves_move(Curves *curves, const double to[2]) {
  memmove(curves->start, to, sizeof curves->start);
  add_step(curves, STEP_MOVE, to, to, to);
}

static void continue_contour(Curves *curves, const double first[2]) {
  if (curves->steps.count == 0)
    curves_move(curves, first);
  else if (ARRAY_LAST(curves->steps).kind == STEP_CLOSE)
    curves_move(curves, curves->start);
}

void curves_line(Curves *curves, const double to[2]) {
  bool is_first = curves->steps.count == 0;
  continue_contour(curves, to);
  if (!is_first) add_step(curves, STEP_LINE, to, to, to);
}

void curves_cubic(Curves *curves, const double first[2], const double second[2], const double to[2]) {
  continue_contour(curves, first);
  add_step(curves, STEP_CUBIC, first, second, to);
}

void curves_quadratic(Curves *curves, const double control[2], const double to[2]) {
  continue_contour(curves, control);
  double first[2], second[2];
  for (int i = 0; i < 2; i++) {
    first[i] = (curves->at[i] + 2 * control[i]) / 3;
    second[i] = (to[i] + 2 * control[i]) / 3;
  }
  add_step(curves, STEP_CUBIC, first, second, to);
}

void curves_close(Curves *curves) {
  if (curves->steps.count && ARRAY_LAST(curves->steps).kind != STEP_CLOSE)
    add_step(curves, STEP_CLOSE, curves->start, curves->start, curves->start);
}

// `along` moves the point along the tangent, in radii.
static void arc_tangent_point(const Arc *arc, double angle, double along, double point[2]) {
  double x = arc->radii[0] * (cos(angle) - along * sin(angle)),
         y = arc->radii[1] * (sin(angle) + along * cos(angle));
  point[0] = arc->centre[0] + x * cos(arc->tilt) - y * sin(arc->tilt);
  point[1] = arc->centre[1] + x * sin(arc->tilt) + y * cos(arc->tilt);
}

void arc_point(const Arc *arc, double angle, double point[2]) { arc_tangent_point(arc, angle, 0, point); }

// A cubic strays from an eighth of a circle by four millionths of the radius.
void curves_arc(Curves *curves, const Arc *arc) {
  int count = (int)ceil(fabs(arc->sweep) / M_PI_4 - 1e-9);
  for (int i = 0; i < count; i++) {
    double part = arc->sweep / count, reach = 4 * tan(part / 4) / 3, first[2], second[2], to[2];
    arc_tangent_point(arc, arc->from + i * part, reach, first);
    arc_tangent_point(arc, arc->from + (i + 1) * part, -reach, second);
    arc_point(arc, arc->from + (i + 1) * part, to);
    curves_cubic(curves, first, second, to);
  }
}

static void add_point(Polylines *lines, Float4 point, bool is_smooth) {
  for (int i = 0; i < 3; i++) ARRAY_PUSH(lines->points, point[i]);
  ARRAY_PUSH(lines->is_smooth, is_smooth);
  ARRAY_LAST(lines->contours).count++;
}

static void start_contour(Polylines *lines, Float4 point) {
  ARRAY_PUSH(lines->contours, (Contour){.first = lines->is_smooth.count});
  add_point(lines, point, false);
}

static float angle_between(Float4 a, Float4 b) {
  float lengths = sqrtf(float4_dot(a, a)) * sqrtf(float4_dot(b, b));
  return lengths > 0 ? acosf(fmaxf(fminf(float4_dot(a, b) / lengths, 1), -1)) : 0;
}

// The first bound is Wang's. The second keeps the end of a stroke from slanting by more than a few
// tolerances.
static int pieces_for(const Float4 p[4], Fineness fineness, int most) {
  Float4 legs[] = {p[1] - p[0], p[2] - p[1], p[3] - p[2]}, first = legs[1] - legs[0],
         second = legs[2] - legs[1];
  float bend = sqrtf(fmaxf(float4_dot(first, first), float4_dot(second, second)));
  float turn = fmaxf(angle_between(legs[0], legs[1]) + angle_between(legs[1], legs[2]),
                     angle_between(legs[0], legs[2]));
  float pieces =
      fmaxf(sqrtf(0.75F * bend / fineness.tolerance), turn * fineness.half_width / (6 * fineness.tolerance));
  return pieces < (float)most ? 1 + (int)pieces : most;
}

static void add_cubic(Polylines *lines, const Float4 p[4], Fineness fineness, int most) {
  int count = pieces_for(p, fineness, most);
  for (int i = 1; i < count; i++) {
    float t = (float)i / (float)count, s = 1 - t;
    add_point(lines, s * s * s * p[0] + 3 * s * s * t * p[1] + 3 * s * t * t * p[2] + t * t * t * p[3], true);
  }
  add_point(lines, p[3], false);
}

static void empty(Polylines *lines) {
  lines->points.count = lines->is_smooth.count = lines->contours.count = 0;
}

static Float4 lifted(const float point[2]) { return (Float4){point[0], point[1]}; }

void curves_flatten(const Curves *curves, Fineness fineness, Polylines *lines) {
  empty(lines);
  int most = (int)fmin(MAX_CUBIC_PIECES, MAX_PIECES / fmax((double)curves->steps.count, 1));
  ARRAY_EACH (step, curves->steps) {
    if (step->kind == STEP_MOVE) continue;
    if (step[-1].kind == STEP_MOVE) start_contour(lines, lifted(step[-1].to));
    if (step->kind == STEP_CLOSE) ARRAY_LAST(lines->contours).is_closed = true;
    if (step->kind == STEP_LINE) add_point(lines, lifted(step->to), false);
    if (step->kind == STEP_CUBIC)
      add_cubic(lines,
                (Float4[]){lifted(step[-1].to), lifted(step->controls[0]), lifted(step->controls[1]),
                           lifted(step->to)},
                fineness, most);
  }
}

void cubic_flatten(const float controls[12], Fineness fineness, Polylines *lines) {
  Float4 points[4];
  for (size_t i = 0; i < 4; i++)
    points[i] = (Float4){controls[3 * i], controls[3 * i + 1], controls[3 * i + 2]};
  empty(lines);
  start_contour(lines, points[0]);
  add_cubic(lines, points, fineness, MAX_CUBIC_PIECES);
}

void polylines_free(Polylines *lines) {
  ARRAY_FREE(lines->points);
  ARRAY_FREE(lines->is_smooth);
  ARRAY_FREE(lines->contours);
}
