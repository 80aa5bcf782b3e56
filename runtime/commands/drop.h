// Files dropped on the window.
#pragma once

#include <stdbool.h>

// Switches the app to them, for the caller to start, or else says why not and changes nothing. `paths` ends
// with NULL.
bool drop_switch(const char *const *paths);
