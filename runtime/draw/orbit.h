// A perspective camera that circles a point as the mouse is dragged.
#pragma once

#include "base/error.h"
#include "window/input.h"

// What the mouse has done to a camera. All zeros is nothing.
typedef struct {
  double yaw, pitch, zoom; // zoom is the logarithm of a factor on the distance
  double pan[3];           // in units of the starting distance
} OrbitMotion;

typedef struct {
  float target[3];
  float distance, yaw, pitch, fov;
  float near, far; // 0 to follow the distance
} Orbit;

extern const Orbit DEFAULT_ORBIT;

// The left button turns, the others pan, and the wheel zooms.
void orbit_follow_mouse(OrbitMotion *motion, const Orbit *orbit, const Input *input);
// Sets the view and the projection, and turns depth testing on.
bool orbit_apply(const Orbit *orbit, const OrbitMotion *motion, Error *error);
