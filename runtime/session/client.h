// What the frame loop runs, such as a Lua sketch.
#pragma once

#include "base/map.h"
#include "base/text.h"
#include "check/code.h"
#include "gpu/texture.h"
#include "session/fault.h"
#include "session/variables.h"

typedef enum {
  EVAL_PLAIN,  // runs among the globals, and gives its first result through `tostring`
  EVAL_PROMPT, // reaches the top-level locals too, and gives its prints, then its results or its error
} EvalStyle;

typedef struct {
  char *text; // the caller frees it, even after a failure
  bool failed, may_have_changed;
  Error error;
} Answer;

typedef void (*TextureHolder)(void *context, const Texture *texture, const char *variable);

// What the inspector asks of a script, between frames. All of it works while a fault stands.
typedef struct {
  size_t (*memory_bytes)(void);
  // Appends the rows that can be seen. `flipped` has 1 for the path of each that the user has opened or
  // closed.
  void (*list_variables)(const Map *flipped, Variables *rows);
  // Reports the variables that hold textures, the best name for each first.
  void (*find_textures)(TextureHolder report, void *context);
  Answer (*eval)(const char *code, EvalStyle style);
  CodeQueries code;
} Script;

typedef struct {
  // Runs the saved files from nothing. It follows `open`, or the restore of a checkpoint taken just after it.
  void (*start)(void);
  void (*stop)(void);
  // Looks for saves. `saved_asset` is a file that the asset cache has just seen saved, or NULL. Returns
  // whether the picture may now differ.
  bool (*reload)(const char *saved_asset);
  // Draws the present frame between app_begin_drawing and screen_end. False if a fault stands in the way.
  bool (*frame)(void);
  // The standing faults, counting from 0; NULL past the last.
  const Fault *(*fault)(size_t index);
  const Script *script; // NULL where there is none

  // The rest may be NULL.

  // Makes ready for a run, after `stop` unless it is the first time. It runs none of the user's code.
  void (*open)(void);
  // The part of `reload` that obeys parameters_take_tuning, with no look for saves.
  bool (*tune)(void);
  // Whether the files are newer than the running code. It runs nothing, and leaves them for `reload`.
  bool (*is_behind)(void);
} Client;
