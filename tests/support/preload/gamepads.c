// Stands in for GLFW's game controllers. A file in the working folder, such as pad7, plugs in that joystick, and
// holds its six axes and then a mask of its buttons.
#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <stdio.h>
#include <stdlib.h>

int glfwGetGamepadState(int jid, GLFWgamepadstate *state) {
  char name[16], line[256] = "", *rest = line;
  snprintf(name, sizeof name, "pad%d", jid);
  FILE *file = fopen(name, "r");
  if (!file) return GLFW_FALSE;
  int found = fgets(line, sizeof line, file) != NULL;
  fclose(file);
  for (int i = 0; i <= GLFW_GAMEPAD_AXIS_LAST; i++) state->axes[i] = strtof(rest, &rest);
  unsigned long buttons = strtoul(rest, NULL, 0);
  for (int i = 0; i <= GLFW_GAMEPAD_BUTTON_LAST; i++) state->buttons[i] = buttons >> i & 1;
  return found;
}

int glfwJoystickIsGamepad(int jid) { return glfwGetGamepadState(jid, &(GLFWgamepadstate){0}); }
