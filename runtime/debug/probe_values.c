#include "debug/probe_values.h"

#include "debug/reissue.h"
#include "gpu/target.h"
#include "render/wide.h"

#include <math.h>

// The grid is drawn a row at a time, and read when it is full.
enum { ROW_CELLS = 256, GRID_ROWS = 128, LARGEST_CELL = 2 };
// However many watches a line has.
enum { MAX_TURNS = 16 * PROBE_MAX_RUNS };

typedef float Answer[4];

typedef struct {
  int cells;
  Answer *answers;
} Row;

typedef struct {
  const Compiled *program;
  Texture *grid;
  int lane[2], side; // as for GLSL_CELL_UNIFORM
  Row rows[GRID_ROWS];
  int row_count;
} Replay;

bool probe_read_pixel(const ProbedDraw *probed, const Compiled *program, float pixel[4]) {
  target_bind_for_drawing(probed->canvas, pipeline_tests_fragments(&probed->pipeline));
  reissue_clear(probed->canvas, probed->pipeline.scissor);
  if (probed->copies_tests)
    target_copy_tests(probed->draw->submission->pass->canvas, probed->canvas, probed->pipeline.scissor, true);
  wide_draw(&probed->draw->submission->range, program, &probed->pipeline);
  texture_read(probed->canvas, probed->pipeline.scissor, pixel, format_layout(FORMAT_RGBA32F));
  return pixel[3] != REISSUE_UNTOUCHED;
}

static bool capture(const ProbedDraw *probed, const Compiled *program, int slot, GlslCapture what,
                    Answer answer) {
  probe_shader_set(program, GLSL_QUERY_UNIFORM, (double[]){slot, what, probed->ignores_discard, 0}, 1);
  return probe_read_pixel(probed, program, answer);
}

bool probe_reaches_pixel(const ProbedDraw *probed) {
  const Compiled *program = probe_shader_use(probed->shader, PROBE_CAPTURE, probed->draw);
  return program && capture(probed, program, 0, CAPTURE_SLOT_COUNT, (Answer){0});
}

static const char *capture_inputs(const ProbedDraw *probed, double inputs[][GLSL_VECTORS_IN_A_SLOT][4]) {
  const Compiled *program = probe_shader_use(probed->shader, PROBE_CAPTURE, probed->draw);
  Answer answer;
  if (!program) return "the driver refused the shader that captures its inputs";
  if (!capture(probed, program, 0, CAPTURE_SLOT_COUNT, answer)) return "its fragment could not be captured";
  int slots = (int)answer[0],
      vectors = probed->shader->replayer.needs_derivatives ? GLSL_VECTORS_IN_A_SLOT : 1;
  if (slots > GLSL_MAX_SLOTS) return "it has too many inputs";
  for (int i = 0; i < slots * vectors; i++) {
    capture(probed, program, i / vectors, i % vectors, answer);
    for (int k = 0; k < 4; k++) inputs[i / vectors][i % vectors][k] = answer[k];
  }
  return NULL;
}

static void collect(Replay *replay) {
  Rect used = {0, 0, 0, replay->row_count * replay->side};
  for (int i = 0; i < replay->row_count; i++)
    if (replay->rows[i].cells * replay->side > used.width) used.width = replay->rows[i].cells * replay->side;
  if (used.width == 0) return;
  Answer *pixels = memory_resize(NULL, (size_t)used.width * (size_t)used.height, sizeof *pixels);
  texture_read(replay->grid, used, pixels, format_layout(FORMAT_RGBA32F));
  for (int i = 0; i < replay->row_count; i++) {
    int first = (i * replay->side + replay->lane[1]) * used.width + replay->lane[0];
    for (int cell = 0, at = first; cell < replay->rows[i].cells; cell++, at += replay->side)
      memcpy(replay->rows[i].answers[cell], pixels[at], sizeof *pixels);
  }
  free(pixels);
  replay->row_count = 0;
}

// The answers are there after the next collect. `first` and `last` count from 0.
static void ask(Replay *replay, GlslReplay what, int first, int last, int count, Answer *answers) {
  for (int done = 0; done < count; done += ROW_CELLS) {
    if (replay->row_count == GRID_ROWS) collect(replay);
    int cells = count - done < ROW_CELLS ? count - done : ROW_CELLS, shift = what == REPLAY_COUNT ? done : 0;
    probe_shader_set(replay->program, GLSL_QUERY_UNIFORM,
                     (double[]){first + shift + 1, last + shift + 1, done, what}, 1);
    target_bind_for_drawing(replay->grid, false);
    pipeline_apply(
        &(Pipeline){.blend = blend_factors(BLEND_NONE),
                    .viewport = {0, replay->row_count * replay->side, cells * replay->side, replay->side}});
    command_draw(&(DrawRange){.count = 3, .instances = 1});
    replay->rows[replay->row_count++] = (Row){cells, answers + done};
  }
}

// What has been asked about one line.
typedef struct {
  int first, last; // its watches
  int turns;
  Answer *values, *passed, *low_bits; // the last two may be NULL
} Inquiry;

static Answer *ask_about_line(Replay *replay, const Inquiry *inquiry, GlslReplay what) {
  Answer *answers = memory_new((size_t)inquiry->turns, sizeof *answers);
  ask(replay, what, inquiry->first, inquiry->last, inquiry->turns, answers);
  return answers;
}

// Each run of the line passes about as many watches as were passed that often.
static void count_turns(ProbeLine *line, Inquiry *inquiry, Answer *counts) {
  double all = 0, wanted = 0;
  bool has_values = false;
  for (int i = 0; i < line->watch_count; i++) {
    double count = fmin(counts[inquiry->first + i][0], INT32_MAX);
    if (count > line->runs) line->runs = (int)count;
    has_values |= count > 0 && line->watches[i].kind != WATCH_VISIT;
    all += count;
    wanted += fmin(count, PROBE_MAX_RUNS);
  }
  inquiry->turns = has_values ? (int)fmin(wanted, MAX_TURNS) : 0;
  line->is_cut = has_values && inquiry->turns < all;
}

static bool may_be_rounded(const ProbeLine *line, const Inquiry *inquiry) {
  bool has_integers = false, is_large = false;
  for (int i = 0; i < line->watch_count; i++) has_integers |= line->watches[i].scalar == WATCHES_INTEGERS;
  for (int i = 0; has_integers && i < 4 * inquiry->turns; i++)
    is_large |= fabsf(inquiry->values[i / 4][i % 4]) >= 1 << 24;
  return is_large;
}

// The nearest number that ends in those bits.
static double with_low_bits(double rounded, double bits) {
  return rounded + remainder(bits - rounded, 1 << GLSL_LOW_BITS);
}

static void list_values(ProbeLine *line, const Inquiry *inquiry) {
  for (int turn = 0; turn < inquiry->turns; turn++) {
    double index = inquiry->passed ? (double)inquiry->passed[turn][0] - 1 - inquiry->first : 0;
    if (!(index >= 0 && index < line->watch_count)) continue; // the driver ended a loop early
    const GlslWatch *watch = &line->watches[(int)index];
    if (watch->kind == WATCH_VISIT) continue;
    if (watch->column == 0) ARRAY_PUSH(line->values, (ProbeValue){.watch = watch});
    for (int row = 0; row < watch->rows && line->values.count; row++) {
      double number = inquiry->values[turn][row];
      if (inquiry->low_bits && watch->scalar == WATCHES_INTEGERS)
        number = with_low_bits(number, inquiry->low_bits[turn][row]);
      ARRAY_LAST(line->values).numbers[watch->column * watch->rows + row] = number;
    }
  }
}

static void read_lines(Replay *replay, Touch *touch) {
  const GlslWatch *watches = touch->source->watches.items;
  size_t count = touch->lines.count;
  Answer *counts = memory_new(touch->source->watches.count, sizeof *counts);
  Inquiry *inquiries = memory_new(count, sizeof *inquiries);
  for (size_t i = 0; i < count; i++) {
    inquiries[i].first = (int)(touch->lines.items[i].watches - watches);
    inquiries[i].last = inquiries[i].first + touch->lines.items[i].watch_count - 1;
  }
  int first = inquiries->first;
  ask(replay, REPLAY_COUNT, first, first, inquiries[count - 1].last - first + 1, counts + first);
  ask(replay, REPLAY_COLOUR, 0, 0, 1, &touch->replayed);
  collect(replay);
  for (size_t i = 0; i < count; i++) {
    count_turns(&touch->lines.items[i], &inquiries[i], counts);
    inquiries[i].values = ask_about_line(replay, &inquiries[i], REPLAY_VALUE);
    if (inquiries[i].last > inquiries[i].first)
      inquiries[i].passed = ask_about_line(replay, &inquiries[i], REPLAY_WATCH);
  }
  collect(replay);
  for (size_t i = 0; i < count; i++)
    if (may_be_rounded(&touch->lines.items[i], &inquiries[i]))
      inquiries[i].low_bits = ask_about_line(replay, &inquiries[i], REPLAY_LOW_BITS);
  collect(replay);
  for (size_t i = 0; i < count; i++) {
    list_values(&touch->lines.items[i], &inquiries[i]);
    free(inquiries[i].values);
    free(inquiries[i].passed);
    free(inquiries[i].low_bits);
  }
  free(inquiries);
  free(counts);
}

const char *probe_read_values(const ProbedDraw *probed, Touch *touch) {
  double inputs[GLSL_MAX_SLOTS][GLSL_VECTORS_IN_A_SLOT][4] = {0};
  const char *refusal = capture_inputs(probed, inputs);
  if (refusal) return refusal;
  Error ignored;
  if (!reissue_fit_canvas(probed->grid, ROW_CELLS * LARGEST_CELL, GRID_ROWS * LARGEST_CELL, false, &ignored))
    return "the GPU has no memory for it";
  int side = probed->shader->replayer.needs_derivatives ? LARGEST_CELL : 1;
  Rect pixel = probed->pipeline.scissor;
  Replay replay = {probe_shader_use(probed->shader, PROBE_REPLAY, probed->draw),
                   *probed->grid,
                   {pixel.x % side, pixel.y % side},
                   .side = side};
  if (!replay.program) return "the driver refused it with its statements under watch";
  probe_shader_set(replay.program, GLSL_INPUTS_UNIFORM, **inputs, GLSL_MAX_SLOTS * GLSL_VECTORS_IN_A_SLOT);
  probe_shader_set(replay.program, GLSL_CELL_UNIFORM, (double[]){replay.lane[0], replay.lane[1], side}, 1);
  read_lines(&replay, touch);
  return NULL;
}
