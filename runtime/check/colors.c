// Looks at the colours that draws produce, for zero alpha, a range of 0 to 255, and no colour at all.
#include "check/colors.h"

#include "render/screen.h"

// How many of one line's draws are probed in a frame, usually and while all have had zero alpha.
enum { PROBES_A_FRAME = 3, PROBES_FOR_ALPHA = 16 };

static const char BYTE_ADVICE[] = "Colours run from 0 to 1: divide by 255, or write \"#rrggbb\".";

// A float canvas may hold any light or data, so there only 255 itself is reported.
void check_color_range(const float color[4], Format format, float limit, Spot spot) {
  enum { LEAST_ALPHA = 10 };
  float most = brightest(color);
  bool is_float = holds_floats(format);
  if (most > 255 || color[3] > 255) return;
  if (is_float ? most == 255 && is_whole(color) : most > (is_whole(color) ? limit : BLINDING))
    check_note(spot, BYTE_ADVICE, "the colour %g, %g, %g looks like 0 to 255", color[0], color[1], color[2]);
  else if (!is_float && color[3] >= LEAST_ALPHA && color[3] == floorf(color[3]))
    check_note(spot, BYTE_ADVICE, "the alpha %g looks like 0 to 255, and acts as 1", color[3]);
}

void check_pixels(const float *channels, size_t count, Format format) {
  float most = 0;
  for (size_t i = 0; i < count; i++) most = fmaxf(most, channels[i]);
  if (most > BRIGHT && most <= 255 && !holds_floats(format))
    check_note(check_here(),
               "Pixels in a list run from 0 to 1: divide by 255, or pack the bytes into a string.",
               "these pixels look like 0 to 255: they reach %g", most);
}

static bool looks_like_bytes(const float color[3]) {
  return is_whole(color) && brightest(color) > BRIGHT && brightest(color) <= 255;
}

static void look_at_light(const Draw *draw) {
  const Light *light = &draw->pass->light;
  const float *color = looks_like_bytes(light->color) ? light->color : light->ambient;
  if (!looks_like_bytes(color) || holds_floats(draw->pass->canvas->spec.format) ||
      !compiled_uniform(draw->compiled, GLSL_RESERVED_PREFIX "light_color"))
    return;
  check_note(check.set.light, BYTE_ADVICE, "the light's colour %g, %g, %g looks like 0 to 255", color[0],
             color[1], color[2]);
  draw->site->has_bytes = true;
}

// Alpha hides nothing without blending, or where the draw is there for its depth, stencil or other outputs.
static bool alpha_hides(const Pass *pass) {
  const Pipeline *pipeline = &pass->pipeline;
  if (pipeline->stencil.test != DEPTH_OFF || pipeline->kept_channels) return false;
  if (pass->canvases[1] || (pipeline->depth_test != DEPTH_OFF && check_picture(pass->canvas)->depth_is_read))
    return false;
  return blend_needs_premultiplying(pass->blend_mode) ||
         (pipeline->blend.src == FACTOR_SRC_ALPHA && !pipeline->blend.logic);
}

// The variants of the built-in shader count as one, since a line may use several.
static Site *site_of(const Draw *draw) {
  const Compiled *compiled = draw->compiled;
  uint64_t kind = draw->pass->shader ? 2 : draw->submission->find_stream == interleaved_find_stream;
  if (compiled->own_fragment || pass_info.output) kind = compiled->hash;
  Site *site = check_record(SITES, check_key(draw->spot, kind), sizeof *site);
  if (!site->spot.file) {
    const GlslListing *fragment = compiled->listings[GLSL_FRAGMENT];
    *site = (Site){draw->spot, draw->spot, .program = compiled->hash, .first_frame = check.frame};
    if (compiled->own_fragment)
      site->output = check_spot_in_shader(glsl_listing_output(fragment), draw->spot);
    site->discard = check_spot_in_shader(glsl_listing_find(fragment, "discard"), (Spot){0});
    site->writes_nothing = !fragment->colour && !glsl_listing_find(fragment, "out").file;
    ARRAY_EACH (slot, draw->shader->slots)
      site->reads_outside |= slot->input->type->kind == VALUE_SAMPLER || strstr(slot->input->name, "ouse");
  }
  if (site->frame != check.frame) site->probes = 0;
  site->frame = check.frame;
  return site;
}

// An effect draws in white, whatever the script's colour is.
static Spot color_spot(void) { return pass_info.output ? (Spot){0} : check.set.color; }

static void record_usage(const Draw *draw) {
  Origins set = pass_info.output ? (Origins){0} : check.set;
  uint64_t key = check_key(set.color, check_key(set.depth, check_key(set.blend, (uintptr_t)draw->site)));
  const Texture *texture = draw->submission->texture;
  *(Usage *)check_record(USAGES, key, sizeof(Usage)) =
      (Usage){.site = draw->site,
              .set = set,
              .order = check.draws,
              .is_on_screen = draw->pass->canvas == screen_canvas(),
              .is_black_color = brightest(state.color) <= 0,
              .is_clear_color = state.color[3] <= 0,
              .has_image = texture && !texture->spec.is_mask,
              .is_clipped = draw->pass->clip != NULL,
              .is_masked = (draw->pipeline->kept_channels | CHANNEL_ALPHA) == ALL_CHANNELS,
              .depth = draw->pipeline->depth_test,
              .stencil = draw->pipeline->stencil.test,
              .blend = draw->pass->blend_mode};
}

bool check_colors_draw(Draw *draw) {
  Site *site = draw->site = site_of(draw);
  record_usage(draw);
  const Texture *canvas = draw->pass->canvas;
  bool uses_color = color_spot().file && !draw->compiled->own_fragment && draw->compiled->applies_color;
  if (uses_color) check_color_range(state.color, canvas->spec.format, BRIGHT, check.set.color);
  if (uses_color && has_nan(state.color, 4)) check_note_nan_color();
  if (check.set.light.file) look_at_light(draw);
  const GlslListing *geometry = draw->compiled->listings[GLSL_GEOMETRY];
  if (geometry && !strstr(geometry->text, "Emit"))
    check_note(draw->spot, "Call EmitVertex() after setting each gl_Position.",
               "the geometry shader emits no vertex");
  // Into a canvas, a shader with no output may be there for the depth.
  if (site->writes_nothing && canvas == screen_canvas() && draw->pipeline->kept_channels != ALL_CHANNELS)
    check_note(site->output, "Assign the colour to gl_FragColor, or to an out vec4.",
               "the fragment shader never writes a colour");
  site->may_show |= !alpha_hides(draw->pass) || (site->has_clear_color && state.color[3] > 0);
  if (uses_color && state.color[3] <= 0 && alpha_hides(draw->pass)) {
    site->was_clear = site->has_clear_color = true;
    return false;
  }
  bool is_due = check.kind != CHECK_QUICK || site->first_frame == check.frame;
  if (!is_due || site->writes_nothing || draw->shader->has_storage) return false;
  return site->probes++ < (site->may_show ? PROBES_A_FRAME : PROBES_FOR_ALPHA);
}

// A glow passes 1 too, but in few pixels and not by whole numbers.
static void look_for_bytes(const Draw *draw, const Tally *tally) {
  const Texture *canvas = draw->pass->canvas;
  bool is_widespread = tally->whole > tally->bright / 2 || tally->bright > tally->count * 3 / 5;
  if (tally->whole < tally->count && !(tally->most_color > BLINDING && is_widespread)) return;
  if (draw->site->has_bytes || holds_floats(canvas->spec.format) || tally->most_color > 255.5F) return;
  if (color_spot().file && brightest(state.color) > BRIGHT)
    check_color_range(state.color, canvas->spec.format, BRIGHT, check.set.color);
  else
    check_note(draw->site->output,
               "Colours run from 0 to 1: divide by 255.0, or use gfx.effect(\"tonemap\") for bright light.",
               "these colours look like 0 to 255: they reach %.0f", tally->most_color);
}

// One fragment may cover another, so the greatest is measured too. An empty texture is no mistake of alpha.
static void look_at_alpha(const Draw *draw, const Tally *tally) {
  Site *site = draw->site;
  site->may_show = tally->most_alpha > 0 || tally->nans > 0 || check_tally(draw, true).most_alpha > 0;
  bool samples = false, has_values = false;
  ARRAY_EACH (slot, draw->shader->slots) {
    samples |= slot->input->type->kind == VALUE_SAMPLER;
    if (!slot->value || slot->input->type->kind >= VALUE_SAMPLER) continue;
    has_values = true;
    site->alpha_is_tunable |=
        slot->parameter && !slot->is_scripts && !slot->parameter->declared.lacks_default;
  }
  if (site->may_show || (tally->most_color <= 0 && samples)) return;
  site->was_clear = true;
  site->has_clear_color |= state.color[3] <= 0 && color_spot().file;
  site->alpha_is_fixed = !has_values && state.color[3] > 0;
}

// A probe wants each fragment as the user's own code left it, neither premultiplied nor discarded.
static void set_finishing(const Draw *draw, bool on) {
  static const char *const NAMES[] = {GLSL_PREMULTIPLY_UNIFORM, GLSL_CUT_OUT_UNIFORM};
  for (size_t i = 0; i < COUNT_OF(NAMES); i++) {
    const ProgramInput *uniform = compiled_uniform(draw->compiled, NAMES[i]);
    if (!uniform) continue;
    float value[16] = {0};
    if (on) builtin_read(builtin_find(NAMES[i], NULL), draw->inputs, uniform->type, value);
    program_set(uniform, (double[]){value[0]}, 1);
  }
}

void check_colors_probe(const Draw *draw) {
  Site *site = draw->site;
  set_finishing(draw, false);
  Tally tally = check_tally(draw, false);
  site->was_probed = true;
  if (tally.count > 0) {
    site->was_covered = true;
    site->was_lit |= tally.most_color > 0;
    check_for_nan(draw, &tally);
    look_for_bytes(draw, &tally);
    if (!site->may_show) look_at_alpha(draw, &tally);
  }
  check_inputs_probe(draw);
  set_finishing(draw, true);
}

static bool has_clear_picker(void) {
  bool found = false;
  Parameters parameters = parameters_list();
  ARRAY_EACH (parameter, parameters)
    found |= (*parameter)->declared.count == 4 && (*parameter)->value[3] == 0;
  ARRAY_FREE(parameters);
  return found;
}

// Beside things that show, a computed alpha may be a flash that waits for a key or a slider.
static void report_zero_alpha(const Usage *usage) {
  const Site *site = usage->site;
  Spot color = usage->is_clear_color ? usage->set.color : (Spot){0}, declared;
  const char *unset = color.file ? NULL : check_unset_uniform(site->program, false, &declared);
  bool is_fixed = site->alpha_is_fixed || unset ||
                  (color.file && check.code && check.code->spells_zero_alpha(color.file, color.line));
  bool may_wait =
      is_fixed ? color.file && has_clear_picker() : site->alpha_is_tunable || check_is_interactive();
  Verdict verdict = may_wait && !check.is_blank ? VERDICT_NOTE : VERDICT_SUSPECT;
  const char *advice = "An alpha of 0 is fully transparent: 1 is opaque.";
  if (color.file)
    check_report(color, verdict, advice,
                 "this colour has zero alpha in %s, so what line %d draws is invisible", check.span,
                 site->spot.line);
  else if (unset)
    check_report(site->output, verdict, advice,
                 "the output has zero alpha in every pixel, and the uniform '%s' is never set", unset);
  else
    check_report(site->output, verdict, advice,
                 "the output has zero alpha in every pixel of %s, so it is invisible", check.span);
}

void check_colors_conclude(void) {
  EACH_RECORD(Usage, usage, USAGES) {
    const Site *site = usage->site;
    if (site->was_clear && !site->may_show) report_zero_alpha(usage);
    if (site->discard.file && site->was_probed && !site->was_covered && check.is_blank)
      check_report(site->discard, VERDICT_SUSPECT, "Check the condition, and the values that it tests.",
                   "the shader discards every pixel");
  }
}
