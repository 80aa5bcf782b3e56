// Files dropped on the window.
#pragma once

#include <stdbool.h>

// Runs them in place of the present files, or else says why not and changes nothing. `paths` ends with NULL.
bool drop_open(const char *const *paths);
// Call it once nothing uses the app's options.
void drop_close(void);
