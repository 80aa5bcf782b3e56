// What the frame loop runs, such as a Lua sketch.
#pragma once

#include "app/fault.h"
#include "base/text.h"

typedef struct {
  // Runs the saved files from nothing, after `stop` unless it is the first time.
  void (*start)(void);
  void (*stop)(void);
  // Looks for saves. `saved_asset` is a file that the asset cache has just seen saved, or NULL. Returns
  // whether the picture may now differ.
  bool (*reload)(const char *saved_asset);
  // Draws a frame between app_begin_drawing and screen_end, stepping first if `advance`. False if a fault
  // stands in the way.
  bool (*frame)(bool advance);
  // Appends the result to `value`.
  bool (*eval)(const char *code, Text *value, Error *error);
  // The standing faults, counting from 0; NULL past the last.
  const Fault *(*fault)(size_t index);
} Client;
