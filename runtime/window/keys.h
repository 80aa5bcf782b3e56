// GLFW's key codes as input buttons.
#pragma once

// -1 for a key that has no name.
int keys_button(int key, int scancode);
