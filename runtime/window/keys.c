#include "window/keys.h"

#include "base/memory.h"
#include "window/input.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <ctype.h>

static const struct {
  int key;
  const char *name;
} NAMED_KEYS[] = {
    {GLFW_KEY_SPACE, "space"},       {GLFW_KEY_ENTER, "enter"},         {GLFW_KEY_KP_ENTER, "enter"},
    {GLFW_KEY_TAB, "tab"},           {GLFW_KEY_BACKSPACE, "backspace"}, {GLFW_KEY_ESCAPE, "escape"},
    {GLFW_KEY_INSERT, "insert"},     {GLFW_KEY_DELETE, "delete"},       {GLFW_KEY_HOME, "home"},
    {GLFW_KEY_END, "end"},           {GLFW_KEY_PAGE_UP, "page_up"},     {GLFW_KEY_PAGE_DOWN, "page_down"},
    {GLFW_KEY_LEFT, "left"},         {GLFW_KEY_RIGHT, "right"},         {GLFW_KEY_UP, "up"},
    {GLFW_KEY_DOWN, "down"},         {GLFW_KEY_LEFT_SHIFT, "shift"},    {GLFW_KEY_RIGHT_SHIFT, "shift"},
    {GLFW_KEY_LEFT_CONTROL, "ctrl"}, {GLFW_KEY_RIGHT_CONTROL, "ctrl"},  {GLFW_KEY_LEFT_ALT, "alt"},
    {GLFW_KEY_RIGHT_ALT, "alt"},     {GLFW_KEY_LEFT_SUPER, "super"},    {GLFW_KEY_RIGHT_SUPER, "super"},
};

int keys_button(int key, int scancode) {
  for (size_t i = 0; i < COUNT_OF(NAMED_KEYS); i++)
    if (NAMED_KEYS[i].key == key) return input_button(NAMED_KEYS[i].name);
  if (key >= GLFW_KEY_F1 && key <= GLFW_KEY_F12) return input_button("f1") + key - GLFW_KEY_F1;
  if (key >= GLFW_KEY_0 && key <= GLFW_KEY_9) return input_button("0") + key - GLFW_KEY_0;

  // Key codes are places on a US keyboard; "a" should be the key that types an a, where there is one.
  const char *label = glfwGetKeyName(key, scancode);
  int button = label ? input_button(label) : -1;
  if (button >= 0 || key < 0 || key > GLFW_KEY_GRAVE_ACCENT) return button;
  return input_button((char[]){(char)tolower(key), '\0'});
}
