// Examines frames for the mistakes that leave a picture black, and finds the line behind each. It only
// watches: what it measures, it draws a second time into a texture of its own.
#pragma once

#include "check/code.h"
#include "render/observer.h"
#include "render/shader.h"
#include "render/submit.h"

typedef enum {
  CERTAIN,
  MAY_PASS,       // a healthy sketch can look like this for a while
  EXCUSED_SO_FAR, // it is on its way, unless more frames say otherwise
  EXCUSED,        // likely to be meant, so it is told only to someone who asks why they cannot see it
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
// How many draws it has seen.
size_t check_draw_count(void);
// Whether they have been few and cheap enough for many more frames to cost little.
bool check_is_light(void);
// What is wrong in the frames so far. The caller frees the array.
Findings check_conclude(void);
// Whether the picture has been black at every conclusion.
bool check_saw_only_black(void);

// True inside a frame that is being examined. Only then may the functions below be called.
extern bool checking;

typedef IssuedDraw CheckDraw;

void check_draw(const CheckDraw *draw);
void check_dispatch(const Shader *shader);
void check_clear(const Texture *canvas, const float color[4], bool whole);
// `into` is NULL where the pixels go to the script or to a file.
void check_read(const Texture *texture, const Texture *into);
// The script has been given an object that did not exist before its call.
void check_new_object(const Object *object);
// A mistake that is certain as soon as it is seen, at the script's current call. It frees `problem`.
void check_note_here(const char *advice, char *problem);
// The script is filling a texture from a list.
void check_pixels(const float *channels, size_t count, Format format);

// How far what the sketch shows may depend on a person.
typedef enum {
  READS_NOTHING,
  READS_ORBIT,
  READS_EVENTS,   // the pointer, or a key or button
  READS_STEERING, // a key that steers, a drag or the wheel
} Reading;

void check_input(Reading reading);
// The script has called gfx.translate, if only by 0.
void check_translate(void);
// The script is giving gfx.color a whole colour, such as a string or a table, rather than its numbers.
void check_ready_made_color(void);
// Follows each of the script's calls, while it is still at that line. `caller` identifies the calling
// function.
void check_after_call(uint64_t (*caller)(void *context), void *context);
