// The targets of one use of an effect, which last from frame to frame and over an edit.
#pragma once

#include "dialects/effect_spec.h"
#include "render/frame.h"
#include "render/uniforms.h"

typedef struct {
  char *name;
  Texture *front; // what was last drawn
  Texture *back;  // made for a pass that reads what it replaces
  Texture *first; // what the first frame drew, where a save may need it; or NULL
} HistoryTarget;

typedef struct {
  uint64_t canvas;  // its number
  unsigned drawing; // the one in which it was last used
  int frames;
  Frame first_frame;
  uint64_t code_hash;           // of the shader that drew each target's `first`
  ARRAY(HistoryTarget) targets; // as the description lists them
} History;

typedef ARRAY(History) Histories;

// The first use on a canvas in each frame gets one history, the second another, and so on.
History *history_for_use(Histories *histories, const Texture *canvas);
// Makes the targets match the description, keeping what the bottom left of each holds. `variable` gives the
// value of a uniform that a size depends on, with `context`.
bool history_prepare(History *history, const EffectSpec *spec, const Texture *output,
                     bool (*variable)(void *context, const char *name, double *value), void *context,
                     Error *error);
// Exchanges a target's two textures, so that the old front can be read while the new one is drawn.
// With `leaves_gaps`, some of what the new front held will show.
bool history_flip(HistoryTarget *target, bool leaves_gaps, Error *error);
// Follows the first frame.
void history_keep_first(HistoryTarget *target);
// Follows an edit: `edited` is what the first frame draws now. It replaces the target if that has not changed
// since the first frame, or with `by_texel`, each texel that has not.
void history_follow_first(HistoryTarget *target, Texture *edited, bool by_texel);
void history_free(History *history);
void histories_free(Histories *histories);

// A copy that holds no references, for a checkpoint.
Histories histories_save(const Histories *histories);
void histories_restore(Histories *histories, const Histories *saved);
void histories_discard(Histories *saved);
