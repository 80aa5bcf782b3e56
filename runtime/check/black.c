// Accounts for a picture that is black though things are drawn on it.
#include "check/private.h"

#include "render/screen.h"

// A line of the script with one shader, as it last drew.
typedef struct {
  Spot spot, output;
  Origins set;
  uint64_t program;
  size_t order;
  bool is_lit, is_on_screen, is_black_color, has_image, has_own_shader;
  bool may_change; // its shader reads the clock, the mouse or a texture
  DepthTest depth;
  BlendMode blend;
  Spot untextured; // where its shader declares u_texture, if there was no texture
} Site;

static TABLE(Site) sites;

static bool may_change(const Shader *shader) {
  ARRAY_EACH (slot, shader->slots) {
    const char *name = slot->input->name;
    bool is_steady = !slot->builtin || slot->builtin->matrix_size || strcasestr(name, "resolution") ||
                     strcmp(name, GLSL_PREMULTIPLY_UNIFORM) == 0 || slot->builtin->per_draw;
    if (!is_steady || slot->input->type->kind == VALUE_SAMPLER) return true;
  }
  return false;
}

static Spot find_untextured(const CheckDraw *draw, Spot spot) {
  const Compiled *compiled = &draw->shader->compiled;
  ARRAY_EACH (slot, draw->shader->slots)
    if (compiled->own_fragment && !slot->value && !draw->submission->texture &&
        strcmp(slot->input->name, "u_texture") == 0)
      return check_spot_in_shader(glsl_listing_find(compiled->listings[GLSL_FRAGMENT], "u_texture"), spot);
  return (Spot){0};
}

void check_black_draw(const CheckDraw *draw, Spot spot, Spot output, bool is_lit) {
  const Compiled *compiled = &draw->shader->compiled;
  static const Origins NOTHING_SET; // an effect has a state of its own
  const Submission *submission = draw->submission;
  Site *site = TABLE_AT(sites, check_key(spot, compiled->hash));
  *site = (Site){.spot = spot,
                 .output = output,
                 .set = pass_info.output ? NOTHING_SET : exam.set,
                 .program = compiled->hash,
                 .order = exam.draws,
                 .is_lit = is_lit,
                 .is_on_screen = submission->pass->canvas == screen_canvas(),
                 .is_black_color = state.color[0] <= 0 && state.color[1] <= 0 && state.color[2] <= 0,
                 .has_image = submission->texture && !submission->texture->spec.is_mask,
                 .has_own_shader = compiled->own_fragment,
                 .may_change = may_change(draw->shader),
                 .depth = draw->pipeline->depth_test,
                 .blend = submission->pass->blend_mode,
                 .untextured = is_lit || site->spot.file ? site->untextured : find_untextured(draw, spot)};
}

// The last thing before it that gave the screen some colour.
static const Site *find_covered(const Site *cover) {
  const Site *covered = NULL;
  ARRAY_EACH (site, sites.records)
    if (site->is_lit && site->is_on_screen && site->order < cover->order &&
        (!covered || site->order > covered->order))
      covered = site;
  return covered;
}

static void explain_black_color(const Site *site) {
  const Site *covered = find_covered(site);
  if (site->has_image)
    check_report(site->set.color, MAY_PASS, "The colour tints every image: call gfx.color() first.",
                 "this colour is black, and still holds when line %d draws an image, which it turns black",
                 site->spot.line);
  else if (covered)
    check_report(site->spot, MAY_PASS, "Draw the background first, or give its colour an alpha below 1.",
                 "this is drawn in black over what line %d has drawn", covered->spot.line);
  else
    check_report(site->set.color, check_awaits_person() ? EXCUSED : MAY_PASS,
                 "The screen starts each frame black: choose another colour, or gfx.clear first.",
                 "this colour is black, on a black screen");
}

static void explain_black_draw(const Site *site) {
  Spot declared;
  const char *unset = check_unset_uniform(site->program, &declared);
  if (site->is_on_screen && site->is_black_color && site->set.color.file)
    explain_black_color(site);
  else if (unset)
    check_report(declared, exam.subject == CHECK_PART ? EXCUSED : MAY_PASS,
                 "Give it a value with s:set or --set, or a default in a comment, as in // = 1.0.",
                 "the shader draws only black, and its uniform '%s' is never set, so it is 0", unset);
  else if (site->untextured.file)
    check_report(site->untextured, MAY_PASS, "Call gfx.texture before the draw, or draw with gfx.image.",
                 "the shader draws only black, and its sampler 'u_texture' is never given a texture, so it "
                 "reads white");
  else if (site->is_on_screen)
    check_report(site->output,
                 site->may_change || exam.subject == CHECK_PART || check_awaits_person() ? EXCUSED : MAY_PASS,
                 "Look for a factor that is 0, a light that is off, or a texture that is empty.",
                 "%s black in every pixel of %s",
                 site->has_own_shader ? "the shader's output is" : "what this draws is", check_span());
}

// It had colour, so something kept that from the screen.
static void explain_lost_draw(const Site *site) {
  bool fails_depth = site->depth == DEPTH_NEVER || site->depth == DEPTH_EQUAL ||
                     site->depth == DEPTH_GREATER || site->depth == DEPTH_GEQUAL;
  if (fails_depth && site->set.depth.file)
    check_report(site->set.depth, MAY_PASS,
                 "The depth starts each frame as far as can be: the usual test is \"less\".",
                 "what line %d draws fails the depth test \"%s\"", site->spot.line, DEPTH_NAMES[site->depth]);
  else if (site->blend == BLEND_MULTIPLY && site->set.blend.file)
    check_report(site->set.blend, MAY_PASS, "Clear to a light colour first, or go back with gfx.blend().",
                 "what line %d draws is multiplied by a black screen", site->spot.line);
}

void check_explain_black(void) {
  ARRAY_EACH (site, sites.records) {
    if (!site->is_lit)
      explain_black_draw(site);
    else if (site->is_on_screen)
      explain_lost_draw(site);
  }
}

void check_black_close(void) { TABLE_FREE(sites); }
