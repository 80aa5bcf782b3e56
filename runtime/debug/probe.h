// The probe: lists the draws that reach one pixel, and reads the values that their fragment shaders compute
// there. It issues each draw again into canvases of its own, so no sketch can tell.
#pragma once

#include "glsl/rewrite/watch.h"
#include "gpu/texture.h"

// A line's values are read for this many of its runs, and the list keeps this many of the latest draws.
enum { PROBE_MAX_RUNS = 1024, PROBE_MAX_TOUCHES = 256 };

#define PROBE_STRAYS "its output under the probe differs from the real one, as when a hash magnifies rounding"

// A fragment shader, with what is known of its statements.
typedef struct {
  GlslListing *listing;
  GlslWatches watches;
  const GlslText *main; // the text that gives the fragment its colour
  char *name;
  const char *refusal; // static: why its values cannot be read, or NULL
} ProbedSource;

typedef struct {
  const GlslWatch *watch; // that of a matrix's first column
  double numbers[16];
} ProbeValue;

static inline int probe_value_size(const ProbeValue *value) {
  return value->watch->rows * value->watch->columns;
}

typedef struct {
  const GlslWatch *watches;
  int watch_count;
  int runs;                 // of the watch that was passed most often
  ARRAY(ProbeValue) values; // in the order that they were computed
  bool is_cut;
} ProbeLine;

typedef enum {
  TOUCH_DRAWN,
  TOUCH_EDGE, // it covers some of the pixel's samples, but not its centre
  TOUCH_DISCARDED,
  TOUCH_HIDDEN,  // by the depth or stencil test
  TOUCH_UNKNOWN, // it cannot be issued again, and may or may not reach the pixel
} TouchOutcome;

// How a message puts each.
extern const char *const TOUCH_OUTCOME_NAMES[];

// A draw that reaches the pixel. In a canvas of another size, that is the pixel in the same relative place.
typedef struct {
  char *name;    // its shader and its target
  int namesakes; // the earlier touches of that name
  TouchOutcome outcome;
  float output[4];            // what its shader gave, before blending
  const ProbedSource *source; // NULL for the built-in shader
  bool is_users;              // and not a built-in effect

  // The rest is for one whose lines were wanted.
  const char *refusal;    // static: why it has no values, or NULL
  ARRAY(ProbeLine) lines; // the wanted ones that have watches, by file and line
  float replayed[4];      // the output of the run that gave the values
} Touch;

// Whether a touch's values come from a run that ended in another colour than the real one.
bool touch_strays(const Touch *touch);

// One value over a whole target.
typedef struct {
  const char *touch_name; // the draws of that name go into it,
  int namesakes;          // apart from those that reach the pixel after this one
  GlslWatch watch;        // the nearest one with this file and name is taken, since a save may move it
  int turn;               // from 0; a pixel with fewer gives its last
} ProbeViewRequest;

// It must outlive the probing.
typedef struct {
  double across, down; // the pixel's centre, from 0 to 1
  bool (*wants_line)(void *context, const Touch *touch, GlslPlace place);
  void *context;
  const ProbeViewRequest *view; // may be NULL
} ProbeRequest;

// All zeros is an empty one. Its holder calls probe_report_free.
typedef struct {
  ARRAY(Touch) touches;                // in the order of their draws
  ARRAY(const ProbedSource *) sources; // of every draw, wherever it landed
  size_t dropped;                      // the earliest touches, which did not fit
  const char *gap;                     // static: why draws may be missing, or NULL
  Texture *view;                       // floats, with GLSL_NO_VALUE where there is none; or NULL
  const GlslWatch *viewed;             // the one that it shows
} ProbeReport;

// These bracket the drawing of a frame.
void probe_begin(const ProbeRequest *request);
ProbeReport probe_end(void);
// Between them, draws are ignored while it is held.
void probe_hold(bool held);
// What follows is the same frame from further back. Only draws with names that have not been seen count, and
// their touches go first.
void probe_start_earlier(void);
void probe_report_free(ProbeReport *report);
// Frees the programs and canvases that are kept from one probing to the next.
void probe_rest(void);
