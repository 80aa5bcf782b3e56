// The targets of one use of an effect, which last from frame to frame and over an edit.
#pragma once

#include "dialects/effect_spec.h"
#include "gpu/uniforms.h"
#include "render/frame.h"

typedef struct {
  char *name;
  Texture *front;  // what was last drawn
  Texture *back;   // made for a pass that reads what it replaces
  Texture *first;  // what the first frame drew, where a save may need it; or NULL
  bool back_shows; // through gaps in the next frame; otherwise checkpoints leave it out
} FeedbackTarget;

typedef struct {
  uint64_t canvas;  // its number
  unsigned drawing; // the one in which it was last used
  int frames;
  Frame first_frame;
  uint64_t code_hash;            // of the shader that drew each target's `first`
  ARRAY(FeedbackTarget) targets; // as the description lists them
} Feedback;

typedef ARRAY(Feedback) Feedbacks;

// The first use on a canvas in each frame gets one, the second another, and so on.
Feedback *feedback_for_use(Feedbacks *feedbacks, const Texture *canvas);
// Makes the targets match the description, keeping what the bottom left of each holds. `variable` gives the
// value of a uniform that a size depends on, with `context`.
bool feedback_prepare(Feedback *feedback, const EffectSpec *spec, const Texture *output,
                      bool (*variable)(void *context, const char *name, double *value), void *context,
                      Error *error);
// Exchanges a target's two textures, so that the old front can be read while the new one is drawn.
// With `leaves_gaps`, some of what the new front held will show.
bool feedback_flip(FeedbackTarget *target, bool leaves_gaps, Error *error);
// Follows the first frame.
void feedback_keep_first(FeedbackTarget *target);
// Follows an edit: `edited` is what the first frame draws now. It replaces the target if that has not changed
// since the first frame, or with `by_texel`, each texel that has not.
void feedback_follow_first(FeedbackTarget *target, Texture *edited, bool by_texel);
void feedback_free(Feedback *feedback);
void feedbacks_free(Feedbacks *feedbacks);

// A copy that holds no references, for a checkpoint.
Feedbacks feedbacks_save(const Feedbacks *feedbacks);
void feedbacks_restore(Feedbacks *feedbacks, const Feedbacks *saved);
void feedbacks_discard(Feedbacks *saved);
