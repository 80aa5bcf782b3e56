// Rewrites a fragment shader so that it tells the values that it computes for one pixel.
//
// OpenGL 3.3 lets a fragment give back only its colour. So a first shader captures the fragment's inputs. A
// second then replays that one fragment in every cell of a grid, and each cell reports another value.
#pragma once

#include "glsl/rewrite/watch.h"

// An ivec4, whose meaning each shader gives.
#define GLSL_QUERY_UNIFORM GLSL_RESERVED_PREFIX "query"

// The query is a slot, one of these, and whether `discard` is ignored. A slot holds one vector of the inputs.
typedef enum { CAPTURE_VALUE, CAPTURE_ACROSS, CAPTURE_UP, CAPTURE_SLOT_COUNT } GlslCapture;
enum { GLSL_MAX_SLOTS = 40, GLSL_VECTORS_IN_A_SLOT = 3 };

// Stands in for the original in its own draw. The caller frees it.
char *glsl_capture_inputs(const GlslListing *listing);

// The query is the numbers of a first and a last watch, a turn, and one of these. Turns count, from 0, each
// time that any of those watches is passed. Each cell of a row asks about the turn after the cell before.
typedef enum {
  REPLAY_VALUE,
  REPLAY_LOW_BITS, // of integers, which a float may have rounded
  REPLAY_WATCH,    // the number of the one that was passed
  REPLAY_COUNT,    // of the turns; each cell asks about the next watch in place of the next turn
  REPLAY_COLOUR,   // the original's
} GlslReplay;
enum { GLSL_LOW_BITS = 12 };

// An array of vec4, which holds what was captured, slot by slot.
#define GLSL_INPUTS_UNIFORM GLSL_RESERVED_PREFIX "inputs"
// An ivec3: the fragment's own place in a cell, and a cell's side in pixels. A side of 2 gives derivatives.
#define GLSL_CELL_UNIFORM GLSL_RESERVED_PREFIX "cell"
// What a view writes where the watch was never passed.
#define GLSL_NO_VALUE (-3e38F)

// Its holder frees the texts and the watches. The listing must outlive those.
typedef struct {
  char *vertex, *fragment; // to cover the viewport with
  GlslWatches watches;
  bool needs_derivatives, discards;
} GlslReplayer;

GlslReplayer glsl_replay(const GlslListing *listing);
// Stands in for the original in its own draw, and writes the query's value, or the last one before that turn.
// It has the replay's watches. The caller frees it.
char *glsl_view(const GlslListing *listing);

// Why none of these can be made from a fragment stage, or NULL.
const char *glsl_refuse_probe(const GlslListing *listing);
// Whether a stage may write to an image or a storage block.
bool glsl_writes_storage(const GlslListing *listing);
