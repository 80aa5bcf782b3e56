#include "window/gamepads.h"

#include "base/root.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <math.h>

_Static_assert(GLFW_GAMEPAD_AXIS_LAST + 1 == GAMEPAD_AXES && GLFW_GAMEPAD_BUTTON_LAST + 2 == GAMEPAD_BUTTONS,
               "GAMEPAD_CONTROL_NAMES has GLFW's axes, GLFW's buttons, and 'connected'");

// A stick at rest is seldom exactly in the middle.
static const double DEAD_ZONE = 0.1;

// A controller keeps its place for as long as it is plugged in.
static struct {
  int joystick; // 1 + GLFW's number for it, or 0 for none
  double controls[GAMEPAD_CONTROLS];
} places[INPUT_MAX_GAMEPADS];
ROOT_STATE(places, LIFETIME_CONTEXT, NULL)

static void read_stick(const float raw[2], double axes[2]) {
  double reach = hypotf(raw[0], raw[1]);
  for (int i = 0; i < 2 && reach > DEAD_ZONE; i++)
    axes[i] = raw[i] / reach * fmin((reach - DEAD_ZONE) / (1 - DEAD_ZONE), 1) + 0.0; // never -0
}

static bool read_controls(int joystick, double controls[GAMEPAD_CONTROLS]) {
  GLFWgamepadstate state;
  if (!glfwGetGamepadState(joystick, &state)) return false;
  for (int i = GLFW_GAMEPAD_AXIS_LEFT_X; i < GLFW_GAMEPAD_AXIS_LEFT_TRIGGER; i += 2)
    read_stick(state.axes + i, controls + i);
  for (int i = GLFW_GAMEPAD_AXIS_LEFT_TRIGGER; i < GAMEPAD_AXES; i++) controls[i] = (state.axes[i] + 1.0) / 2;
  for (int i = 0; i <= GLFW_GAMEPAD_BUTTON_LAST; i++) controls[GAMEPAD_AXES + i] = state.buttons[i];
  controls[GAMEPAD_CONNECTED] = 1;
  return true;
}

static void find_place(int joystick) {
  int vacant = -1;
  for (int i = INPUT_MAX_GAMEPADS; i-- > 0;) {
    if (places[i].joystick == joystick + 1) return;
    if (!places[i].joystick) vacant = i;
  }
  if (vacant >= 0) places[vacant].joystick = joystick + 1;
}

void gamepads_poll(void (*add)(Event event)) {
  for (int joystick = GLFW_JOYSTICK_1; joystick <= GLFW_JOYSTICK_LAST; joystick++)
    if (glfwJoystickIsGamepad(joystick)) find_place(joystick);
  for (int pad = 0; pad < INPUT_MAX_GAMEPADS; pad++) {
    double controls[GAMEPAD_CONTROLS] = {0};
    if (places[pad].joystick && !read_controls(places[pad].joystick - 1, controls)) places[pad].joystick = 0;
    for (int i = 0; i < GAMEPAD_CONTROLS; i++) {
      if (controls[i] != places[pad].controls[i])
        add((Event){EVENT_GAMEPAD, .gamepad = pad, .control = i, .x = controls[i]});
      places[pad].controls[i] = controls[i];
    }
  }
}
