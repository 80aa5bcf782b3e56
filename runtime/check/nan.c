// Traces a NaN in a draw's output back to the shader statement where it starts.
#include "check/colors.h"

#include "base/text.h"
#include "glsl/rewrite/trace.h"

#include <stdio.h>

// What a NaN does to the output. Each value is also its channel in a traced shader.
typedef enum { SYMPTOM_NONE, SYMPTOM_NAN, SYMPTOM_BLACK } Symptom;

typedef struct {
  size_t count;     // of the pixels that have the symptom
  size_t commonest; // the watch where most of them first met a NaN, or 0
  double steps;     // the watches passed, in all pixels
} Poll;

typedef struct {
  GlslWatch watch;
  size_t pixels;  // that are right without this NaN; 0 if none was found
  bool is_tested; // it steers a branch, so it may be there to fail a comparison
} Culprit;

// This frees the fragments. With no symptom, all of them count.
static Poll take_poll(Fragments fragments, Symptom symptom, size_t watches) {
  size_t *votes = memory_new(watches + 1, sizeof *votes);
  Poll poll = {0};
  for (size_t i = 0; i < fragments.count; i++) {
    float number = fragments.pixels[i][0];
    poll.steps += fragments.pixels[i][3];
    if (symptom && fragments.pixels[i][symptom] != 1) continue;
    poll.count++;
    if (number >= 1 && number <= (float)watches && ++votes[(size_t)number] > votes[poll.commonest])
      poll.commonest = (size_t)number;
  }
  free(votes);
  free(fragments.pixels);
  return poll;
}

// Shaders often compute a NaN that they never use, so the culprit is the one whose removal mends pixels.
static Culprit find_culprit(const Draw *draw, Symptom symptom, Program *traced, const GlslTrace *trace) {
  double healed[GLSL_MAX_HEALED] = {0};
  program_use_variant(traced, draw->compiled->program);
  Poll before = take_poll(check_probe(draw, false), symptom, trace->watches.count), after = before;
  for (int i = 0; after.commonest && i < GLSL_MAX_HEALED; i++) {
    const GlslWatch *watch = &trace->watches.items[after.commonest - 1];
    healed[i] = (double)after.commonest;
    ARRAY_EACH (uniform, traced->uniforms)
      if (strcmp(uniform->name, GLSL_HEALED_UNIFORM) == 0) program_set(uniform, healed, GLSL_MAX_HEALED / 4);
    after = take_poll(check_probe(draw, false), symptom, trace->watches.count);
    if (after.count < before.count)
      return (Culprit){*watch, before.count - after.count, watch->is_compared || after.steps != before.steps};
  }
  return (Culprit){0};
}

static Culprit trace_fragments(const Draw *draw, Symptom symptom) {
  const Compiled *compiled = draw->compiled;
  if (!compiled->own_fragment || !compiled->listings[GLSL_FRAGMENT]->colour) return (Culprit){0};
  GlslTrace trace = glsl_trace(compiled->listings[GLSL_FRAGMENT]);
  Compiled traced = compiled_variant(compiled, trace.text);
  Culprit culprit = traced.program ? find_culprit(draw, symptom, traced.program, &trace) : (Culprit){0};
  program_use(compiled->program);
  compiled_free(&traced);
  ARRAY_FREE(trace.watches);
  return culprit;
}

static void trace_vertices(const Draw *draw, Culprit *culprit) {
  GlslListing listing = *draw->compiled->listings[GLSL_VERTEX];
  listing.colour = "gl_Position";
  GlslTrace trace = glsl_trace(&listing);
  Poll poll = take_poll(check_capture(draw, trace.text), SYMPTOM_NONE, trace.watches.count);
  if (poll.commonest) *culprit = (Culprit){trace.watches.items[poll.commonest - 1], poll.count, false};
  free(trace.text);
  ARRAY_FREE(trace.watches);
}

static const char *advice_for(const char *suspect) {
  static const char *const ADVICE[][2] = {
      {"sqrt", "The square root of a negative number is NaN: try sqrt(max(x, 0.0))."},
      {"inversesqrt", "inversesqrt needs a number above 0: try inversesqrt(max(x, 1e-8))."},
      {"pow", "pow of a negative number is NaN: try pow(max(x, 0.0), y), or x * x."},
      {"log", "The logarithm of a negative number is NaN: try log(max(x, 1e-8))."},
      {"normalize", "normalize of a zero vector is NaN: test its length first."},
      {"asin", "asin is NaN outside -1 to 1: try asin(clamp(x, -1.0, 1.0))."},
      {"acos", "acos is NaN outside -1 to 1: try acos(clamp(x, -1.0, 1.0))."},
      {"/", "0 divided by 0 is NaN: keep the divisor away from 0, as in max(d, 1e-8)."},
      {"smoothstep", "smoothstep divides by the gap between its edges: keep them apart."},
      {"mod", "mod by 0 is NaN: keep its second argument away from 0."},
      {"atan", "atan(0.0, 0.0) has no answer: keep one argument away from 0."},
      {"texture", "The texture may hold NaN already: look at what fills it."},
  };
  for (size_t i = 0; suspect && i < COUNT_OF(ADVICE); i++)
    if (string_starts_with(suspect, ADVICE[i][0])) return ADVICE[i][1];
  return "Look for 0/0, the root or power of a negative number, a normal of length 0, or an input that is "
         "NaN.";
}

static const char *find_nan_uniform(const Shader *shader) {
  ARRAY_EACH (slot, shader->slots)
    for (size_t i = 0; slot->value && i < slot->value->numbers.count; i++)
      if (isnan(slot->value->numbers.items[i])) return slot->input->name;
  return NULL;
}

void check_note_nan_color(void) {
  check_note(check.set.color, "Look for 0/0 in the script.", "this colour is NaN");
}

// `culprit` has a value if the NaN has been traced already.
static void explain(const Draw *draw, Culprit culprit, const char *symptom, size_t pixels, size_t all) {
  char extent[64];
  snprintf(extent, sizeof extent, pixels == all ? "every pixel" : "%zu of %zu pixels", pixels, all);
  const char *uniform = culprit.pixels ? NULL : find_nan_uniform(draw->shader), *name = culprit.watch.name;
  if (!culprit.pixels && !uniform) {
    culprit = trace_fragments(draw, SYMPTOM_NAN);
    // A statement with no operation that can make a NaN was handed one.
    if (!culprit.watch.suspect && draw->compiled->own_vertex) trace_vertices(draw, &culprit);
  }
  bool has_name = *name && culprit.watch.kind != WATCH_RETURN && !string_starts_with(name, "gl_");
  if (!pass_info.output && check.set.color.file && has_nan(state.color, 4))
    check_note_nan_color();
  else if (uniform)
    check_note(draw->spot, "Look for 0/0, or the root of a negative number, where the script sets it.",
               "the output is NaN in %s: the uniform '%s' is set to NaN", extent, uniform);
  else if (culprit.pixels)
    check_note(check_spot_in_shader(culprit.watch.place, draw->spot), advice_for(culprit.watch.suspect),
               has_name ? "the shader's output is %s in %s, because of a NaN that starts here, in '%s'"
                        : "the shader's output is %s in %s, because of a NaN that starts here",
               symptom, extent, name);
  else
    check_note(draw->site->output, advice_for(NULL), "the output is NaN in %s", extent);
}

// clamp and max turn a NaN into black. That is reported if it blackens a tenth of the pixels or more.
static void look_for_hidden_nan(const Draw *draw, const Tally *tally) {
  bool is_all = tally->black == tally->count;
  if (tally->black * 10 < tally->count || draw->site->is_traced[is_all]) return;
  if (!is_all && holds_floats(draw->pass->canvas->spec.format)) return;
  draw->site->is_traced[is_all] = true;
  Culprit culprit = trace_fragments(draw, SYMPTOM_BLACK);
  if (!culprit.pixels || (!is_all && (culprit.is_tested || culprit.pixels * 10 < tally->count))) return;
  explain(draw, culprit, "black", is_all ? tally->count : culprit.pixels, tally->count);
  draw->site->has_nan = true;
}

void check_for_nan(const Draw *draw, const Tally *tally) {
  bool is_new = !draw->site->has_nan && !draw->reads_nan;
  // The user can do nothing about a stray pixel from the built-in shader.
  if (tally->nans > (draw->compiled->own_fragment ? 0 : tally->count / 2)) {
    if (is_new) explain(draw, (Culprit){0}, "NaN", tally->nans, tally->count);
    check_picture(draw->pass->canvas)->holds_nan |= holds_floats(draw->pass->canvas->spec.format);
    draw->site->has_nan = true;
  } else if (is_new) {
    look_for_hidden_nan(draw, tally);
  }
}
