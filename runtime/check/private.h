// What the parts of a check share. Each part gathers evidence from the draws, and reports on it at the end.
#pragma once

#include "base/map.h"
#include "check/check.h"
#include "render/observer.h"

// A line of a script or a shader. Equal files have equal pointers, which last as long as the check.
typedef struct {
  const char *file; // NULL for none
  int line;
} Spot;

// The lines that set the current drawing state.
typedef struct {
  Spot color, canvas, light, depth, blend;
} Origins;

// Each table keeps one kind of record.
typedef enum {
  FILES,
  NOTES,
  SITES,
  USAGES,
  LINES,
  CAMERAS,
  CAPTURERS,
  UNIFORMS,
  PICTURES,
  FLOWS,
  TABLES
} Table;

typedef struct {
  const char *path;
  CheckSubject subject;
  const CodeQueries *code;
  bool is_watching, reads_input, has_orbit;
  CheckKind kind;    // of this frame
  int frame, frames; // the top level is frame 0, and only frames with no error count
  double first_time; // on the sketch's clock
  char span[64];     // as in "the 8 frames examined (0.1 s)"
  size_t draws;
  double shaded_pixels;
  Origins set;
  bool is_blank, is_black; // the picture has been one colour, or black, whenever it was looked at
  bool has_drawn;          // in a frame
  Spot early_draw;         // on the screen, at the top level
  Texture *scratch;
  struct {
    Map index;
    ARRAY(void *) records;
  } tables[TABLES];
  Findings findings;
} Check;

extern Check check;

// What one line of the script has drawn with one shader.
typedef struct {
  Spot spot, output, discard; // the last two are in the user's fragment shader
  uint64_t program;
  int first_frame, frame, probes;
  bool has_nan, has_bytes, is_traced[2];
  bool writes_nothing, was_probed, was_covered, was_lit, was_clear, may_show;
  bool has_clear_color, alpha_is_fixed, alpha_is_tunable, reads_outside;
} Site;

// The state that a site has last drawn with, for one set of origins. A helper function has many.
typedef struct {
  const Site *site;
  Origins set;
  size_t order;
  bool is_on_screen, is_black_color, is_clear_color, has_image, is_masked, is_clipped;
  DepthTest depth, stencil;
  BlendMode blend;
} Usage;

typedef struct {
  const Submission *submission;
  const Pass *pass;
  const Shader *shader;
  const Compiled *compiled;
  const DrawInputs *inputs; // NULL for a compute shader
  const Pipeline *pipeline;
  Spot spot;
  Site *site;
  Rect area;      // the pixels that it may cover
  bool reads_nan; // from a texture that it samples
} Draw;

// A mistake that is recorded when it is seen.
typedef struct {
  Spot spot;
  const char *advice;
  char problem[240];
  int frames, last_frame;
  int least_frames;   // above 0, it is reported only if it is seen in every frame, and in this many
  bool is_incidental; // it does not explain a black picture
} Note;

// records.c

// The record for a key, which starts as zeros and never moves.
void *check_record(Table table, uint64_t key, size_t size);
// Visits a table's records in the order in which they were made.
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments make a declaration.
#define EACH_RECORD(Type, record, table)                                                                     \
  ARRAY_EACH (record##_slot, check.tables[table].records)                                                    \
    for (Type *record = *record##_slot; record; record = NULL)
// NOLINTEND(bugprone-macro-parentheses)

uint64_t check_key(Spot spot, uint64_t detail);
Spot check_spot_at(const char *file, int line);
// The script's current call, or else the file that was run.
Spot check_here(void);
Spot check_spot_in_shader(GlslPlace place, Spot otherwise);
// Where the user's shaders first have this name. It has no file if they do not.
Spot check_find_name(const Draw *draw, const char *name);
// Whether input, or a parameter that is off, could bring something into view.
bool check_is_interactive(void);
Note *check_note(Spot spot, const char *advice, const char *format, ...) PRINTF_LIKE(3);
void check_report(Spot spot, Verdict verdict, const char *advice, const char *format, ...) PRINTF_LIKE(4);

// script.c
void check_script_begin(void);
void check_script_end(void);
void check_script_close(void);
void check_explain_no_drawing(void);

// inputs.c
void check_inputs_draw(const Draw *draw);
void check_inputs_probe(const Draw *draw);
void check_inputs_conclude(void);
// A uniform of the program that has never had a value, or NULL. `u_texture` counts only on request.
const char *check_unset_uniform(uint64_t program, bool or_texture, Spot *declared);

// geometry.c
void check_geometry_draw(Draw *draw, bool wants_area);
void check_geometry_conclude(void);

// colors.c
void check_color_range(const float color[4], Format format, float limit, Spot spot);
void check_pixels(const float *channels, size_t count, Format format);
// Returns whether the draw is due for check_colors_probe.
bool check_colors_draw(Draw *draw);
void check_colors_probe(const Draw *draw);
void check_colors_conclude(void);

// black.c
void check_explain_black(void);

// probe.c
typedef struct {
  float (*pixels)[4]; // the caller frees them
  size_t count;
} Fragments;

typedef struct {
  size_t count, nans, black, bright, whole;
  float most_color, most_alpha;
} Tally;

// Draws again with the program in use. Each covered pixel gives its last fragment, or else its greatest.
Fragments check_probe(const Draw *draw, bool greatest);
Tally check_tally(const Draw *draw, bool greatest);
// The clip-space position of each corner, or what `vertex` puts in its place. It may return none.
Fragments check_capture(const Draw *draw, char *vertex);

// nan.c
void check_note_nan_color(void);
void check_for_nan(const Draw *draw, const Tally *tally);

// canvases.c
typedef struct {
  TextureSpec spec;
  Spot bound, unread; // the last gfx.canvas for it, and the last draw on it that nothing has read
  int drawn_frame;
  size_t last_draw;
  bool is_shown, is_left_bound, feeds_others, depth_is_read;
  bool holds_nan; // which has been reported where it started
} Picture;

Picture *check_picture(const Texture *texture);
void check_clear(const Texture *canvas, const float color[4], bool whole);
void check_read(const Texture *texture, const Texture *into);
void check_canvases_draw(Draw *draw);
void check_canvases_conclude(void);
