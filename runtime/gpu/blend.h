// The named blend modes, for straight and premultiplied sources.
#pragma once

#include "gpu/pipeline.h"

typedef enum {
  BLEND_ALPHA,
  BLEND_ADD,
  BLEND_SUBTRACT,
  BLEND_MULTIPLY,
  BLEND_SCREEN,
  BLEND_PREMULTIPLIED,
  BLEND_NONE,
  // These have no name.
  BLEND_CUSTOM,
  BLEND_COVER,      // replaces the target with the source, premultiplied
  BLEND_STORED,     // replaces it with a source that is premultiplied already
  BLEND_KEEP_ALPHA, // replaces its colour alone
} BlendMode;

// Indexed by BlendMode, and ended by NULL.
extern const char *const BLEND_NAMES[];

// The factors for a straight source. `mode` must not be BLEND_CUSTOM.
Blend blend_factors(BlendMode mode);
// Adapts a mode's factors to a source that is premultiplied already.
void blend_take_premultiplied(BlendMode mode, Blend *blend);
// Whether no factors can apply a straight source's alpha, so that the shader has to.
bool blend_needs_premultiplying(BlendMode mode);
// Whether the colour of a clear source makes no difference.
bool blend_weighs_by_alpha(BlendMode mode, const Blend *blend);
// Whether it is a named mode in which a straight source fades away with its alpha.
static inline bool blend_hides_clear(BlendMode mode) { return mode <= BLEND_SCREEN; }
// Whether nothing of the target is left.
bool blend_replaces(BlendMode mode);
