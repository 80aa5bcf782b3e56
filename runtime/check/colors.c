// Looks at the colours that draws come to: NaN, zero alpha, 0 to 255, and black.
#include "check/private.h"

#include "base/text.h"
#include "render/screen.h"

#include <math.h>
#include <stdio.h>

// Of one line's draws in a frame.
enum { PROBES_A_FRAME = 3, PROBES_FOR_ALPHA = 16 };
// Light in a high range seldom passes the first, and colours in 0 to 255 mostly do.
enum { BRIGHT = 24, BLINDING = 100 };

static const char BYTE_ADVICE[] = "Colours run from 0 to 1: divide by 255, or write \"#rrggbb\".";
static const char SHADER_BYTE_ADVICE[] = "Colours run from 0 to 1: divide by 255.0.";

// A line of the script with one shader.
typedef struct {
  Spot spot;
  Spot output; // the line of the user's fragment shader that writes the colour
  uint64_t program;
  int first_frame, frame, probes;
  bool has_nan, has_bytes;
  bool was_clear, may_show; // some draw had zero alpha; some draw had not
  Spot clear_color;
  bool alpha_is_fixed, alpha_is_tunable; // it is no variable; a parameter may raise it
  bool was_black, was_lit, was_uncovered, black_is_traced;
  bool writes_nothing; // its fragment shader has no output
  Spot discard;
} Site;

// What is certain as soon as it is seen.
typedef struct {
  Spot spot;
  const char *advice;
  char problem[240];
} Note;

typedef struct {
  size_t count, nans, black, bright, whole;
  float most_color, most_alpha;
} Tally;

static TABLE(Site) sites;
static TABLE(Note) notes;

static void note(Spot spot, const char *advice, char *problem) {
  Note *known = TABLE_AT(notes, check_key(spot, (uintptr_t)advice));
  if (!known->advice) snprintf(known->problem, sizeof known->problem, "%s", problem);
  known->spot = spot;
  known->advice = advice;
  free(problem);
}

void check_note_here(const char *advice, char *problem) { note(check_here(), advice, problem); }

static float brightest(const float color[3]) { return fmaxf(color[0], fmaxf(color[1], color[2])); }

static bool is_whole(const float color[3]) {
  return color[0] == floorf(color[0]) && color[1] == floorf(color[1]) && color[2] == floorf(color[2]);
}

static bool has_nan(const float *channels, int count) {
  for (int i = 0; i < count; i++)
    if (isnan(channels[i])) return true;
  return false;
}

static bool holds_floats(const Texture *canvas) {
  return format_layout(canvas->spec.format).type >= CHANNEL_HALF;
}

bool check_color_is_odd(const float color[4]) {
  return !(color[3] > 0 && color[3] <= 1 && brightest(color) > 0 && brightest(color) <= BRIGHT) ||
         has_nan(color, 3);
}

// Floats may hold any light or data, so there it takes 255 itself.
static void check_for_bytes(const float color[4], const Texture *canvas, float bright, Spot spot) {
  enum { LEAST_ALPHA = 10 };
  float most = brightest(color);
  bool in_color =
      holds_floats(canvas) ? most == 255 && is_whole(color) : most > (is_whole(color) ? bright : BLINDING);
  bool in_alpha = !holds_floats(canvas) && color[3] >= LEAST_ALPHA && color[3] == floorf(color[3]);
  if (!(in_color || in_alpha) || most > 255 || color[3] > 255) return;
  note(spot, BYTE_ADVICE,
       in_color ? string_format("the colour %g, %g, %g looks like 0 to 255", color[0], color[1], color[2])
                : string_format("the alpha %g looks like 0 to 255, and acts as 1", color[3]));
}

// Nothing multiplies the colour of a clear, so far less is already too much.
void check_colors_clear(const Texture *canvas, const float color[4]) {
  if (brightest(color) > 1 || color[3] > 1) check_for_bytes(color, canvas, 4, check_here());
}

void check_pixels(const float *channels, size_t count, Format format) {
  if (format_layout(format).type >= CHANNEL_HALF) return;
  float most = 0;
  for (size_t i = 0; i < count; i++) most = fmaxf(most, channels[i]);
  if (most > BRIGHT && most <= 255)
    check_note_here("A list of pixels runs from 0 to 1: divide by 255, or pack the bytes into a string.",
                    string_format("these pixels look like 0 to 255: they reach %g", most));
}

static bool looks_like_bytes(const float color[3]) {
  return is_whole(color) && brightest(color) > BRIGHT && brightest(color) <= 255;
}

static bool light_has_bytes(const CheckDraw *draw) {
  const Light *light = &draw->submission->pass->light;
  return exam.set.light.file &&
         compiled_uniform(&draw->shader->compiled, GLSL_RESERVED_PREFIX "light_color") &&
         (looks_like_bytes(light->color) || looks_like_bytes(light->ambient));
}

static void check_state_for_bytes(Site *site, const CheckDraw *draw, bool uses_color) {
  const Pass *pass = draw->submission->pass;
  if (uses_color) check_for_bytes(state.color, pass->canvas, BRIGHT, exam.set.color);
  if (uses_color && holds_floats(pass->canvas) && looks_like_bytes(state.color) &&
      brightest(state.color) < 255)
    check_mark_bytes(pass->canvas, exam.set.color);
  if (holds_floats(pass->canvas) || !light_has_bytes(draw)) return;
  const float *color = looks_like_bytes(pass->light.color) ? pass->light.color : pass->light.ambient;
  note(exam.set.light, BYTE_ADVICE,
       string_format("the light's colour %g, %g, %g looks like 0 to 255", color[0], color[1], color[2]));
  site->has_bytes = true;
}

// A draw into a canvas may be there for its depth.
static bool alpha_hides(const CheckDraw *draw) {
  const Pass *pass = draw->submission->pass;
  return !pass->canvases[1] &&
         !(pass->pipeline.depth_test != DEPTH_OFF && check_depth_is_read(pass->canvas)) &&
         (blend_needs_premultiplying(pass->blend_mode) ||
          (pass->pipeline.blend.src == FACTOR_SRC_ALPHA && !pass->pipeline.blend.logic));
}

static bool lacks_output(const Compiled *compiled) {
  const GlslListing *fragment = compiled->listings[GLSL_FRAGMENT];
  return !fragment->colour && !glsl_listing_find(fragment, "out").file;
}

static Site *site_of(const CheckDraw *draw, Spot spot) {
  const Compiled *compiled = &draw->shader->compiled;
  // The built-in shader has many variants, of which one line may use several.
  const Submission *submission = draw->submission;
  uint64_t kind = submission->pass->shader ? 1 : submission->find_stream == interleaved_find_stream ? 2 : 3;
  Site *site =
      TABLE_AT(sites, check_key(spot, compiled->own_fragment || pass_info.output ? compiled->hash : kind));
  if (!site->spot.file)
    *site = (Site){.spot = spot,
                   .program = compiled->hash,
                   .first_frame = exam.frame,
                   .writes_nothing = lacks_output(compiled)};
  if (site->frame != exam.frame) site->probes = 0;
  site->frame = exam.frame;
  return site;
}

static Spot output_of(Site *site, const CheckDraw *draw) {
  const Compiled *compiled = &draw->shader->compiled;
  if (!site->output.file && compiled->own_fragment)
    site->output = check_spot_in_shader(glsl_listing_output(compiled->listings[GLSL_FRAGMENT]), site->spot);
  return site->output.file ? site->output : site->spot;
}

// An effect draws in white, whatever the script's colour.
static Spot color_spot(void) { return pass_info.output ? (Spot){0} : exam.set.color; }

bool check_colors_draw(const CheckDraw *draw, Spot spot) {
  Site *site = site_of(draw, spot);
  const Compiled *compiled = &draw->shader->compiled;
  bool uses_color = color_spot().file && !compiled->own_fragment && compiled->applies_color;
  check_state_for_bytes(site, draw, uses_color);
  site->may_show |= !alpha_hides(draw) || (site->clear_color.file && state.color[3] > 0);
  if (uses_color && state.color[3] <= 0 && alpha_hides(draw)) {
    site->was_clear = true;
    site->clear_color = exam.set.color;
    site->alpha_is_fixed = exam.set.color_is_ready_made;
    return false;
  }
  // Into a canvas, such a shader may be there for the depth.
  if (site->writes_nothing && site->probes++ == 0 && draw->submission->pass->canvas == screen_canvas())
    note(output_of(site, draw), "Assign the colour to gl_FragColor, or to an out vec4.",
         string_copy("the fragment shader never writes a colour"));
  if (site->writes_nothing) return false;
  bool is_due = exam.kind != CHECK_QUICK || site->first_frame == exam.frame;
  bool probes = is_due && !draw->shader->has_storage &&
                site->probes < (site->may_show ? PROBES_A_FRAME : PROBES_FOR_ALPHA);
  site->probes += probes;
  return probes;
}

static Tally tally(const CheckDraw *draw, Rect area, bool greatest) {
  const Pass *pass = draw->submission->pass;
  int channels = pass->blend_mode == BLEND_KEEP_ALPHA ? 3 : format_layout(pass->canvas->spec.format).channels;
  Fragments fragments = check_probe(draw, area, greatest);
  Tally sum = {.count = fragments.count};
  for (size_t i = 0; i < fragments.count; i++) {
    const float *pixel = fragments.pixels[i];
    float most = brightest(pixel);
    sum.nans += has_nan(pixel, channels);
    sum.black += !(most > 0);
    sum.bright += most > BRIGHT;
    sum.whole += most > BRIGHT && is_whole(pixel);
    if (most > sum.most_color) sum.most_color = most;
    if (pixel[3] > sum.most_alpha) sum.most_alpha = pixel[3];
  }
  free(fragments.pixels);
  return sum;
}

static const char *advice_for_nan(const char *suspect) {
  static const char *const ADVICE[][2] = {
      {"sqrt", "The square root of a negative number is NaN: try sqrt(max(x, 0.0))."},
      {"inversesqrt", "inversesqrt needs a number above 0: try inversesqrt(max(x, 1e-8))."},
      {"pow", "pow of a negative number is NaN: try pow(max(x, 0.0), y), or x * x."},
      {"log", "The logarithm of a negative number is NaN: try log(max(x, 1e-8))."},
      {"log2", "The logarithm of a negative number is NaN: try log2(max(x, 1e-8))."},
      {"normalize", "normalize of a zero vector is NaN: test its length first."},
      {"asin", "asin is NaN outside -1 to 1: try asin(clamp(x, -1.0, 1.0))."},
      {"acos", "acos is NaN outside -1 to 1: try acos(clamp(x, -1.0, 1.0))."},
      {"/", "0 divided by 0 is NaN: keep the divisor away from 0, as in max(d, 1e-8)."},
      {"/=", "0 divided by 0 is NaN: keep the divisor away from 0, as in max(d, 1e-8)."},
      {"smoothstep", "smoothstep divides by the gap between its edges: keep them apart."},
      {"mod", "mod by 0 is NaN: keep its second argument away from 0."},
      {"atan", "atan(0.0, 0.0) has no answer: keep one argument away from 0."},
      {"texture", "The texture may hold NaN already: look at what fills it."},
  };
  for (size_t i = 0; suspect && i < COUNT_OF(ADVICE); i++)
    if (strcmp(ADVICE[i][0], suspect) == 0) return ADVICE[i][1];
  return "Look for 0/0, infinity times 0, the root or power of a negative number, or an input that is NaN "
         "already.";
}

// The first uniform whose value passes the test, or NULL.
static const char *find_uniform(const Shader *shader, bool (*test)(const Uniform *value)) {
  ARRAY_EACH (slot, shader->slots)
    if (slot->value && test(slot->value)) return slot->input->name;
  return NULL;
}

static bool uniform_has_nan(const Uniform *value) {
  ARRAY_EACH (number, value->numbers)
    if (isnan(*number)) return true;
  return false;
}

static bool uniform_has_bytes(const Uniform *value) {
  const double *numbers = value->numbers.items;
  if (value->numbers.count != 3 && value->numbers.count != 4) return false;
  float color[3] = {(float)numbers[0], (float)numbers[1], (float)numbers[2]};
  return looks_like_bytes(color);
}

static char *describe_extent(size_t some, size_t all) {
  return some == all ? string_copy("every pixel") : string_format("%zu of %zu pixels", some, all);
}

static void blame_statement(const Site *site, const GlslWatch *watch, const char *symptom,
                            const char *extent) {
  bool has_name = *watch->name && !string_starts_with(watch->name, "gl_");
  char *start = has_name ? string_format("here, in '%s'", watch->name) : string_copy("here");
  note(check_spot_in_shader(watch->place, site->spot), advice_for_nan(watch->suspect),
       string_format("the shader's output is %s in %s, because of a NaN that starts %s", symptom, extent,
                     start));
  free(start);
}

// A statement with nothing in it to make a NaN was handed one.
static bool find_nan(const CheckDraw *draw, Rect area, GlslWatch *watch) {
  Culprit culprit;
  bool found = check_trace_nan(draw, area, SYMPTOM_NAN, &culprit);
  if (found) *watch = culprit.watch;
  return (found && watch->suspect) || check_trace_vertices(draw, watch) || found;
}

static void explain_nan(Site *site, const CheckDraw *draw, Rect area, const Tally *sum) {
  const char *uniform = find_uniform(draw->shader, uniform_has_nan);
  char *extent = describe_extent(sum->nans, sum->count);
  GlslWatch watch;
  if (color_spot().file && has_nan(state.color, 4))
    note(exam.set.color, "Look for 0/0 in the script.", string_copy("this colour is NaN"));
  else if (uniform)
    note(site->spot, "Look for 0/0, or the root of a negative number, where the script sets it.",
         string_format("the output is NaN in %s: the uniform '%s' is set to NaN", extent, uniform));
  else if (find_nan(draw, area, &watch))
    blame_statement(site, &watch, "NaN", extent);
  else if (!draw->shader->compiled.own_fragment)
    note(site->spot, "Look for a normal of length 0, or for NaN in its colours or its texture.",
         string_format("the output of this draw is NaN in %s", extent));
  else
    note(output_of(site, draw), advice_for_nan(NULL),
         string_format("the shader's output is NaN in %s", extent));
  free(extent);
}

static void look_for_bytes(Site *site, const CheckDraw *draw, const Tally *sum) {
  bool is_flat = sum->whole == sum->count || (sum->most_color > BLINDING && sum->whole > sum->bright / 2);
  bool is_glaring = sum->most_color > BLINDING && sum->bright > sum->count * 3 / 5;
  const Texture *canvas = draw->submission->pass->canvas;
  if (site->has_bytes || holds_floats(canvas) || sum->most_color > 255.5F || !(is_flat || is_glaring)) return;
  site->has_bytes = true;
  const char *uniform = find_uniform(draw->shader, uniform_has_bytes);
  Spot stored = check_reads_bytes(draw);
  if (color_spot().file && brightest(state.color) > BRIGHT)
    check_for_bytes(state.color, canvas, BRIGHT, exam.set.color);
  else if (stored.file)
    note(
        stored,
        "Divide by 255, or if it is meant as bright light, apply gfx.effect(\"tonemap\") before it is shown.",
        string_format("this colour looks like 0 to 255, and line %d shows its float canvas as it is",
                      site->spot.line));
  else if (uniform && draw->shader->compiled.own_fragment)
    note(output_of(site, draw), SHADER_BYTE_ADVICE,
         string_format("the colours in the uniform '%s' look like 0 to 255: the output reaches %.0f", uniform,
                       sum->most_color));
  else
    note(output_of(site, draw), draw->shader->compiled.own_fragment ? SHADER_BYTE_ADVICE : BYTE_ADVICE,
         string_format("these colours look like 0 to 255: they reach %.0f", sum->most_color));
}

static bool samples_anything(const Shader *shader) {
  ARRAY_EACH (slot, shader->slots)
    if (slot->input->type->kind == VALUE_SAMPLER) return true;
  return false;
}

// Nothing at all, as from an empty canvas, is no mistake of alpha. One fragment may also cover another.
static void look_at_alpha(Site *site, const CheckDraw *draw, Rect area, const Tally *sum) {
  if (site->may_show) return;
  site->may_show = sum->most_alpha > 0 || sum->nans > 0 || tally(draw, area, true).most_alpha > 0;
  if (site->may_show || (sum->most_color <= 0 && samples_anything(draw->shader))) return;
  site->was_clear = true;
  if (state.color[3] <= 0) site->clear_color = color_spot();
  site->alpha_is_fixed = state.color[3] > 0 || exam.set.color_is_ready_made;
  ARRAY_EACH (slot, draw->shader->slots) {
    if (!slot->value || slot->input->type->kind >= VALUE_SAMPLER) continue;
    site->alpha_is_fixed = false;
    site->alpha_is_tunable |=
        slot->parameter && !slot->is_scripts && !slot->parameter->declared.lacks_default;
  }
  output_of(site, draw);
}

static void set_premultiplying(const CheckDraw *draw, bool on) {
  const ProgramInput *uniform = compiled_uniform(&draw->shader->compiled, GLSL_PREMULTIPLY_UNIFORM);
  if (uniform && draw->inputs->premultiply_output) program_set(uniform, (double[]){on}, 1);
}

// A stray pixel from the built-in shader is nothing that the user could mend.
static void look_for_nan(Site *site, const CheckDraw *draw, Rect area, const Tally *sum) {
  if (sum->nans <= (draw->shader->compiled.own_fragment ? 0 : sum->count / 2)) return;
  if (!site->has_nan && !check_reads_nan(draw)) explain_nan(site, draw, area, sum);
  if (holds_floats(draw->submission->pass->canvas)) check_mark_nan(draw->submission->pass->canvas);
  site->has_nan = true;
}

// clamp and max turn a NaN into 0, which hides it.
static void look_for_hidden_nan(Site *site, const CheckDraw *draw, Rect area, const Tally *sum) {
  enum { LEAST_SHARE = 10 }; // one pixel in this many
  bool is_all = sum->black == sum->count;
  if (site->has_nan || sum->black * LEAST_SHARE < sum->count || check_reads_nan(draw)) return;
  if (is_all ? site->was_black : site->black_is_traced || holds_floats(draw->submission->pass->canvas))
    return;
  site->black_is_traced |= !is_all;
  Culprit culprit;
  if (!check_trace_nan(draw, area, SYMPTOM_BLACK, &culprit)) return;
  if (!is_all &&
      (culprit.is_tested || culprit.watch.is_compared || culprit.pixels * LEAST_SHARE < sum->count))
    return;
  char *extent = describe_extent(is_all ? sum->count : culprit.pixels, sum->count);
  blame_statement(site, &culprit.watch, "black", extent);
  free(extent);
  site->has_nan = true;
}

void check_colors_probe(const CheckDraw *draw, Spot spot, Rect area) {
  Site *site = site_of(draw, spot);
  set_premultiplying(draw, false);
  Tally sum = tally(draw, area, false);
  if (sum.count > 0) {
    look_for_nan(site, draw, area, &sum);
    look_for_bytes(site, draw, &sum);
    look_at_alpha(site, draw, area, &sum);
    look_for_hidden_nan(site, draw, area, &sum);
    *(sum.most_color > 0 ? &site->was_lit : &site->was_black) = true;
    if (exam.always_black)
      check_black_draw(draw, spot, site->was_lit ? spot : output_of(site, draw), site->was_lit);
  } else if (!site->was_uncovered) {
    site->was_uncovered = true;
    const GlslListing *fragment = draw->shader->compiled.listings[GLSL_FRAGMENT];
    site->discard = check_spot_in_shader(glsl_listing_find(fragment, "discard"), (Spot){0});
  }
  set_premultiplying(draw, true);
}

static bool has_clear_parameter(void) {
  bool found = false;
  Parameters parameters = parameters_list();
  ARRAY_EACH (parameter, parameters)
    found |= (*parameter)->declared.count == 4 && (*parameter)->value[3] == 0;
  ARRAY_FREE(parameters);
  return found;
}

// Beside things that do show, an alpha that is worked out may be a flash that awaits a key or a slider.
static void report_zero_alpha(const Site *site) {
  Spot declared, blamed = site->clear_color.file ? site->clear_color
                          : site->output.file    ? site->output
                                                 : site->spot;
  const char *unset = site->clear_color.file ? NULL : check_unset_uniform(site->program, &declared);
  bool blames_shader = !site->clear_color.file && site->output.file;
  bool is_variable = !site->alpha_is_fixed && !unset && !check_spells_zero_alpha(blamed, blames_shader);
  bool may_wait = !exam.always_blank && (is_variable ? site->alpha_is_tunable || check_awaits_person()
                                                     : site->clear_color.file && has_clear_parameter());
  Verdict verdict = may_wait ? EXCUSED : MAY_PASS;
  const char *advice = "An alpha of 0 is fully transparent: 1 is opaque.";
  if (site->clear_color.file)
    check_report(blamed, verdict, advice,
                 "this colour has zero alpha in %s, so what line %d draws is invisible", check_span(),
                 site->spot.line);
  else if (unset)
    check_report(blamed, verdict, advice,
                 "the output has zero alpha in every pixel, and the uniform '%s' is never set", unset);
  else
    check_report(blamed, verdict, advice, "%s has zero alpha in every pixel of %s, so it is invisible",
                 site->output.file ? "the output" : "what this draws", check_span());
}

void check_colors_conclude(void) {
  ARRAY_EACH (known, notes.records) check_report(known->spot, CERTAIN, known->advice, "%s", known->problem);
  ARRAY_EACH (site, sites.records) {
    if (exam.frames == 0) break;
    if (site->was_clear && !site->may_show) report_zero_alpha(site);
    if (site->discard.file && !site->was_lit && !site->was_black && exam.always_blank)
      check_report(site->discard, MAY_PASS, "Check the condition, and the values that it tests.",
                   "the shader discards every pixel");
  }
}

void check_colors_close(void) {
  TABLE_FREE(sites);
  TABLE_FREE(notes);
}
