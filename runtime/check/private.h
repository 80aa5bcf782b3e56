// What the parts of an examination share. Each part gathers evidence from the draws, and then concludes.
#pragma once

#include "base/map.h"
#include "check/check.h"

// The positions of a larger draw are not captured.
enum { CHECK_MAX_CORNERS = 6 << 18 };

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
  CheckSubject subject;
  const CodeQueries *code;
  Reading reading;
  CheckKind kind;             // of this frame
  int frame;                  // counts from 1; the top level is 0
  int frames;                 // that ran through
  double first_time, seconds; // of the sketch's clock
  size_t draws;
  double shaded_pixels; // at most, by the user's shaders and by effects
  Origins set;
  bool always_blank; // the picture has been all one colour whenever it was looked at
  bool always_black;
  Findings findings;
} Check;

extern Check exam;

// exam.c

Spot check_spot_at(const char *file, int line);
// The script's current call, or else the file that was run.
Spot check_here(void);
Spot check_spot_in_shader(GlslPlace place, Spot otherwise);
// A key for a map.
uint64_t check_key(Spot spot, uint64_t detail);
// Whether the line, of a shader or else of the script, has an alpha of 0 written out, and not computed.
bool check_spells_zero_alpha(Spot spot, bool is_shader);
// Whether a key, a click or a parameter that is off may be all that keeps something from showing.
bool check_awaits_person(void);
// As in "the 8 frames examined (0.1 s)". It is good until the next call.
const char *check_span(void);
// Adds to `exam.findings`, unless it is there already.
void check_report(Spot spot, Verdict verdict, const char *advice, const char *format, ...) PRINTF_LIKE(4);

// Records in the order that they were first asked for.
#define TABLE(Record)                                                                                        \
  struct {                                                                                                   \
    Map index;                                                                                               \
    ARRAY(Record) records;                                                                                   \
  }

// The record for a key, which starts as zeros. It is good until the table is next asked.
#define TABLE_AT(table, key)                                                                                 \
  (ARRAY_RESERVE((table).records, 1), (__typeof__((table).records.items))check_table_at(                     \
                                          &(table).index, key, (table).records.items,                        \
                                          &(table).records.count, ARRAY_ITEM_SIZE((table).records)))
#define TABLE_FREE(table) (map_free(&(table).index), ARRAY_FREE((table).records))

void *check_table_at(Map *index, uint64_t key, void *records, size_t *count, size_t size);

// check_script.c: pushes, new objects and missing callbacks

void check_script_begin(void);
void check_script_end(void);
void check_script_conclude(void);
// For a black picture that no frame has drawn on. `early` is a draw at the top level, if there was one.
void check_explain_no_drawing(Spot early);
void check_script_close(void);

// check_inputs.c: uniforms, samplers and attributes

// Calls `visit` for each texture that the shader samples or stores into. `inputs` may be NULL.
void check_each_texture(const Shader *shader, const DrawInputs *inputs,
                        void (*visit)(const Texture *texture, void *context), void *context);
void check_inputs_draw(const Shader *shader, const CheckDraw *draw, Spot spot);
// Finds out whether the samplers that have no texture make a difference. It leaves others bound.
void check_inputs_probe(const CheckDraw *draw, Rect area);
void check_inputs_conclude(void);
// A uniform of the program with that hash that has never had a value, or NULL.
const char *check_unset_uniform(uint64_t program, Spot *declared);
void check_inputs_close(void);

// check_geometry.c: where the vertices land

// With `wants_area`, or while the line has shown nothing, returns the pixels that the draw may cover.
Rect check_geometry_draw(const CheckDraw *draw, Spot spot, bool wants_area);
void check_geometry_conclude(void);
void check_geometry_close(void);

// check_colors.c: what the fragments come to

// Whether it is a colour that some diagnosis may blame.
bool check_color_is_odd(const float color[4]);
void check_colors_clear(const Texture *canvas, const float color[4]);
// Returns whether the draw's pixels should be looked at, which check_colors_probe then does.
bool check_colors_draw(const CheckDraw *draw, Spot spot);
void check_colors_probe(const CheckDraw *draw, Spot spot, Rect area);
void check_colors_conclude(void);
void check_colors_close(void);

// check_black.c: a black picture that nothing else accounts for

// `output` is the line that gives the draw its colour, and `is_lit` says whether that was ever above black.
void check_black_draw(const CheckDraw *draw, Spot spot, Spot output, bool is_lit);
void check_explain_black(void);
void check_black_close(void);

// check_probe.c

typedef struct {
  float (*pixels)[4]; // its holder frees them
  size_t count;
} Fragments;

// Issues the draw again with the program in use, and returns what it wrote in each pixel that it covered: the
// last fragment, or with `greatest` the greatest of each channel.
Fragments check_probe(const CheckDraw *draw, Rect area, bool greatest);
// What a NaN may do to the output. Each is its channel in a traced shader.
typedef enum { SYMPTOM_NONE, SYMPTOM_NAN, SYMPTOM_BLACK } Symptom;

typedef struct {
  GlslWatch watch;
  size_t pixels;  // that mending it mends
  bool is_tested; // mending it sends the shader another way, so the NaN may be there to fail a comparison
} Culprit;

// Finds the statement of the user's fragment shader whose NaN causes that.
bool check_trace_nan(const CheckDraw *draw, Rect area, Symptom symptom, Culprit *culprit);
// Finds the statement of the user's vertex shader that is first to come to NaN in most vertices.
bool check_trace_vertices(const CheckDraw *draw, GlslWatch *watch);
// A variant that serves command_capture, or NULL. The caller frees it.
Program *check_new_capturer(const Compiled *compiled, char *vertex);
void check_probe_close(void);

// check_canvases.c: where pictures go

void check_canvases_draw(const CheckDraw *draw, Spot spot);
// The frame has ended with the canvas of that line still the target.
void check_canvases_left_bound(Spot binding);
bool check_depth_is_read(const Texture *canvas);
// A NaN that is read from a marked canvas has been reported where it started.
void check_mark_nan(const Texture *canvas);
bool check_reads_nan(const CheckDraw *draw);
// A colour that is harmless in a float canvas is blamed if that is then shown as it is.
void check_mark_bytes(const Texture *canvas, Spot color);
Spot check_reads_bytes(const CheckDraw *draw);
void check_canvases_conclude(void);
// Whether any frame has cleared or drawn on anything; `early` gets a top-level draw on the screen.
bool check_anything_drawn(Spot *early);
void check_canvases_close(void);
