// Examines frames for the mistakes that leave a picture black, and finds the line behind each. It only
// watches: what it measures, it draws a second time into a texture of its own.
#pragma once

#include "check/code.h"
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
  EXAM_SKETCH,
  EXAM_SHADER, // or a model, that someone is looking at
  EXAM_PART,   // a shader alone, whose uniforms may be meant for a sketch to set
} ExamSubject;

// `path` is the file that was run. `code` is NULL unless it is a sketch.
void exam_open(const char *path, ExamSubject subject, const CodeQueries *code);
void exam_close(void);

typedef enum {
  EXAM_TOP_LEVEL,
  EXAM_QUICK,    // looks at the pixels only of draws that it has not met before
  EXAM_THOROUGH, // looks at those of them all
} ExamKind;

// These two bracket a frame.
void exam_begin(ExamKind kind);
void exam_end(bool good);
// How many draws it has seen.
size_t exam_draw_count(void);
// Whether they have been few and cheap enough for many more frames to cost little.
bool exam_is_light(void);
// What is wrong in the frames so far. The caller frees the array.
Findings exam_conclude(void);
// Whether the picture has been black at every conclusion.
bool exam_saw_only_black(void);

// True inside a frame that is being examined. Only then may the functions below be called.
extern bool examining;

// A draw that has just been issued, and whose state is still in place.
typedef struct {
  const Submission *submission;
  const Shader *shader;
  const DrawInputs *inputs;
  const Pipeline *pipeline;
} ExamDraw;

void exam_draw(const ExamDraw *draw);
void exam_dispatch(const Shader *shader);
void exam_clear(const Texture *canvas, const float color[4], bool whole);
// `into` is NULL where the pixels go to the script or to a file.
void exam_read(const Texture *texture, const Texture *into);
// The script has been given an object that did not exist before its call.
void exam_new_object(const Object *object);
// A mistake that is certain as soon as it is seen, at the script's current call. It frees `problem`.
void exam_note_here(const char *advice, char *problem);
// The script is filling a texture from a list.
void exam_pixels(const float *channels, size_t count, Format format);

// How far what the sketch shows may depend on a person.
typedef enum {
  READS_NOTHING,
  READS_ORBIT,
  READS_EVENTS,   // the pointer, or a key or button
  READS_STEERING, // a key that steers, a drag or the wheel
} Reading;

void exam_input(Reading reading);
// The script has called gfx.translate, if only by 0.
void exam_translate(void);
// The script is giving gfx.color a whole colour, such as a string or a table, rather than its numbers.
void exam_ready_made_color(void);
// Follows each of the script's calls, while it is still at that line. `caller` identifies the calling
// function.
void exam_after_call(uint64_t (*caller)(void *context), void *context);
