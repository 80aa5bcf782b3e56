#include "draw/orbit.h"

#include "render/state.h"

#include <math.h>

const Orbit DEFAULT_ORBIT = {.distance = 5, .pitch = 0.35F, .fov = (float)M_PI / 4};

static const double TURN_PER_UNIT = 0.008, PAN_PER_UNIT = 0.0012, ZOOM_PER_NOTCH = 0.12;
static const double STEEPEST = M_PI_2 - 0.001, MOST_ZOOM = 8;

static double limited(double value, double limit) { return fmin(fmax(value, -limit), limit); }

void orbit_follow_mouse(OrbitMotion *motion, const Orbit *orbit, const Input *input) {
  motion->zoom = limited(motion->zoom - input->scroll[1] * ZOOM_PER_NOTCH, MOST_ZOOM);
  if (input->down[INPUT_MOUSE_LEFT] || input->released[INPUT_MOUSE_LEFT]) {
    motion->yaw -= input->drag[0] * TURN_PER_UNIT;
    motion->pitch =
        limited(orbit->pitch + motion->pitch + input->drag[1] * TURN_PER_UNIT, STEEPEST) - orbit->pitch;
    return;
  }
  double yaw = orbit->yaw + motion->yaw, pitch = orbit->pitch + motion->pitch,
         scale = PAN_PER_UNIT * exp(motion->zoom);
  double right[3] = {cos(yaw), 0, -sin(yaw)},
         up[3] = {-sin(yaw) * sin(pitch), cos(pitch), -cos(yaw) * sin(pitch)};
  for (int i = 0; i < 3; i++) motion->pan[i] += scale * (up[i] * input->drag[1] - right[i] * input->drag[0]);
}

bool orbit_apply(const Orbit *orbit, const OrbitMotion *motion, Error *error) {
  double yaw = orbit->yaw + motion->yaw, pitch = limited(orbit->pitch + motion->pitch, STEEPEST);
  double distance = orbit->distance * exp(motion->zoom), eye[3], center[3];
  double away[3] = {sin(yaw) * cos(pitch), sin(pitch), cos(yaw) * cos(pitch)};
  for (int i = 0; i < 3; i++) {
    center[i] = orbit->target[i] + motion->pan[i] * orbit->distance;
    eye[i] = center[i] + away[i] * distance;
  }
  Matrix view, projection;
  double near = orbit->near > 0 ? orbit->near : distance / 100,
         far = orbit->far > 0 ? orbit->far : fmax(distance, orbit->distance) * 200;
  if (!matrix_perspective(&projection, orbit->fov, state_aspect(), near, far, error) ||
      !matrix_look_at(&view, eye, center, (double[]){0, 1, 0}, error))
    return false;
  state_set_projection(&projection);
  state_set_view(&view);
  state_test_depth();
  return true;
}
