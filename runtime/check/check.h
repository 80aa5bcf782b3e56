// Examines frames for the mistakes that leave a picture black, and finds the line behind each. It changes no
// pixel: to measure a draw, it issues the draw again into a texture of its own.
#pragma once

#include "base/array.h"
#include "check/code.h"
#include "gpu/texture.h"

// The first two are warnings, and the others are notes, which only the Check panel lists.
typedef enum {
  VERDICT_CERTAIN,
  VERDICT_SUSPECT, // more frames may clear it
  VERDICT_PENDING, // it is on its way into view, unless more frames show otherwise
  VERDICT_NOTE,    // it is likely to be meant
} Verdict;

typedef struct {
  Error problem;
  const char *advice; // static text
  Verdict verdict;
} Finding;

typedef ARRAY(Finding) Findings;

typedef enum {
  CHECK_SKETCH,
  CHECK_SHADER, // or a model, that someone is looking at
  CHECK_PART,   // a shader alone, whose uniforms may be meant for a sketch to set
} CheckSubject;

// `path` is the file that was run. `code` is NULL unless it is a sketch.
void check_open(const char *path, CheckSubject subject, const CodeQueries *code);
void check_close(void);

typedef enum {
  CHECK_TOP_LEVEL,
  CHECK_QUICK,    // looks at the pixels only of draws that it has not met before
  CHECK_THOROUGH, // looks at those of them all
} CheckKind;

// These two bracket a frame.
void check_begin(CheckKind kind);
void check_end(bool good);

typedef struct {
  size_t draws;
  double shaded_pixels; // at most, by the user's shaders and by effects
} CheckLoad;

CheckLoad check_load(void);
// What is wrong in the frames so far. The caller frees the array.
Findings check_conclude(void);
bool check_has_found(const Findings *findings, const Error *problem);
// Whether the picture has been black at every conclusion.
bool check_saw_only_black(void);

// The script has read the keys or the mouse, or has called gfx.orbit.
void check_input(void);
void check_orbit(void);

// True inside a frame that is being examined. Only then may the functions below be called.
bool check_is_watching(void);
// The script has been given an object that did not exist before its call.
void check_new_object(const Object *object);

// The parts of the drawing state for which a finding names the line that set them.
typedef enum { SETS_COLOR, SETS_CANVAS, SETS_LIGHT, SETS_DEPTH, SETS_BLEND, SETS_OTHER } Setter;

// Follows each of the script's calls, while it is still at that line. `caller` identifies the calling
// function.
void check_after_call(Setter called, uint64_t (*caller)(void *context), void *context);
