// What the parts of an examination share. Each part gathers evidence from the draws, and then concludes.
#pragma once

#include "base/map.h"
#include "check/check.h"

// The positions of a larger draw are not captured.
enum { EXAM_MAX_CORNERS = 6 << 18 };

// A line of a script or a shader. Equal files have equal pointers, which last as long as the examination.
typedef struct {
  const char *file; // NULL for none
  int line;
} Spot;

// Where the current state was set.
typedef struct {
  Spot color; // only if it is an odd one
  Spot canvas, light, depth, blend;
  Spot scroll; // the outermost gfx.translate
  bool color_is_ready_made;
} Origins;

typedef struct {
  const char *path;
  ExamSubject subject;
  const CodeQueries *code;
  Reading reading;
  ExamKind kind;              // of this frame
  int frame;                  // counts from 1; the top level is 0
  int frames;                 // that ran through
  double first_time, seconds; // of the sketch's clock
  size_t draws;
  double shaded_pixels; // at most, by the user's shaders and by effects
  Origins set;
  bool always_blank; // the picture has been all one colour whenever it was looked at
  bool always_black;
  Findings findings;
} Exam;

extern Exam exam;

// exam.c

Spot exam_spot_at(const char *file, int line);
// The script's current call, or else the file that was run.
Spot exam_here(void);
Spot exam_spot_in_shader(GlslPlace place, Spot otherwise);
// A key for a map.
uint64_t exam_key(Spot spot, uint64_t detail);
// Whether the line, of a shader or else of the script, has an alpha of 0 written out, and not computed.
bool exam_spells_zero_alpha(Spot spot, bool is_shader);
// Whether a key, a click or a parameter that is off may be all that keeps something from showing.
bool exam_awaits_person(void);
// As in "the 8 frames examined (0.1 s)". It is good until the next call.
const char *exam_span(void);
// Adds to `exam.findings`, unless it is there already.
void exam_report(Spot spot, Verdict verdict, const char *advice, const char *format, ...) PRINTF_LIKE(4);

// Records in the order that they were first asked for.
#define TABLE(Record)                                                                                        \
  struct {                                                                                                   \
    Map index;                                                                                               \
    ARRAY(Record) records;                                                                                   \
  }

// The record for a key, which starts as zeros. It is good until the table is next asked.
#define TABLE_AT(table, key)                                                                                 \
  (ARRAY_RESERVE((table).records, 1), (__typeof__((table).records.items))exam_table_at(                      \
                                          &(table).index, key, (table).records.items,                        \
                                          &(table).records.count, ARRAY_ITEM_SIZE((table).records)))
#define TABLE_FREE(table) (map_free(&(table).index), ARRAY_FREE((table).records))

void *exam_table_at(Map *index, uint64_t key, void *records, size_t *count, size_t size);

// exam_script.c: pushes, new objects and missing callbacks

void exam_script_begin(void);
void exam_script_end(void);
void exam_script_conclude(void);
// For a black picture that no frame has drawn on. `early` is a draw at the top level, if there was one.
void exam_explain_no_drawing(Spot early);
void exam_script_close(void);

// exam_inputs.c: uniforms, samplers and attributes

// Calls `visit` for each texture that the shader samples or stores into. `inputs` may be NULL.
void exam_each_texture(const Shader *shader, const DrawInputs *inputs,
                       void (*visit)(const Texture *texture, void *context), void *context);
void exam_inputs_draw(const Shader *shader, const ExamDraw *draw, Spot spot);
// Finds out whether the samplers that have no texture make a difference. It leaves others bound.
void exam_inputs_probe(const ExamDraw *draw, Rect area);
void exam_inputs_conclude(void);
// A uniform of the program with that hash that has never had a value, or NULL.
const char *exam_unset_uniform(uint64_t program, Spot *declared);
void exam_inputs_close(void);

// exam_geometry.c: where the vertices land

// With `wants_area`, or while the line has shown nothing, returns the pixels that the draw may cover.
Rect exam_geometry_draw(const ExamDraw *draw, Spot spot, bool wants_area);
void exam_geometry_conclude(void);
void exam_geometry_close(void);

// exam_colors.c: what the fragments come to

// Whether it is a colour that some diagnosis may blame.
bool exam_color_is_odd(const float color[4]);
void exam_colors_clear(const Texture *canvas, const float color[4]);
// Returns whether the draw's pixels should be looked at, which exam_colors_probe then does.
bool exam_colors_draw(const ExamDraw *draw, Spot spot);
void exam_colors_probe(const ExamDraw *draw, Spot spot, Rect area);
void exam_colors_conclude(void);
void exam_colors_close(void);

// exam_black.c: a black picture that nothing else accounts for

// `output` is the line that gives the draw its colour, and `is_lit` says whether that was ever above black.
void exam_black_draw(const ExamDraw *draw, Spot spot, Spot output, bool is_lit);
void exam_explain_black(void);
void exam_black_close(void);

// exam_probe.c

typedef struct {
  float (*pixels)[4]; // its holder frees them
  size_t count;
} Fragments;

// Issues the draw again with the program in use, and returns what it wrote in each pixel that it covered: the
// last fragment, or with `greatest` the greatest of each channel.
Fragments exam_probe(const ExamDraw *draw, Rect area, bool greatest);
// What a NaN may do to the output. Each is its channel in a traced shader.
typedef enum { SYMPTOM_NONE, SYMPTOM_NAN, SYMPTOM_BLACK } Symptom;

typedef struct {
  GlslWatch watch;
  size_t pixels;  // that mending it mends
  bool is_tested; // mending it sends the shader another way, so the NaN may be there to fail a comparison
} Culprit;

// Finds the statement of the user's fragment shader whose NaN causes that.
bool exam_trace_nan(const ExamDraw *draw, Rect area, Symptom symptom, Culprit *culprit);
// Finds the statement of the user's vertex shader that is first to come to NaN in most vertices.
bool exam_trace_vertices(const ExamDraw *draw, GlslWatch *watch);
// A variant that serves command_capture, or NULL. The caller frees it.
Program *exam_new_capturer(const Compiled *compiled, char *vertex);
void exam_probe_close(void);

// exam_canvases.c: where pictures go

void exam_canvases_draw(const ExamDraw *draw, Spot spot);
// The frame has ended with the canvas of that line still the target.
void exam_canvases_left_bound(Spot binding);
bool exam_depth_is_read(const Texture *canvas);
// A NaN that is read from a marked canvas has been reported where it started.
void exam_mark_nan(const Texture *canvas);
bool exam_reads_nan(const ExamDraw *draw);
// A colour that is harmless in a float canvas is blamed if that is then shown as it is.
void exam_mark_bytes(const Texture *canvas, Spot color);
Spot exam_reads_bytes(const ExamDraw *draw);
void exam_canvases_conclude(void);
// Whether any frame has cleared or drawn on anything; `early` gets a top-level draw on the screen.
bool exam_anything_drawn(Spot *early);
void exam_canvases_close(void);
