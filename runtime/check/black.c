// Explains a picture that is black although things are drawn on it, when nothing else has.
#include "check/colors.h"

#include "render/screen.h"

void check_black_draw(const Draw *draw) {
  Site *site = draw->site;
  const Texture *texture = draw->submission->texture;
  site->order = check.draws;
  site->set = pass_info.output ? (Origins){0} : check.set; // an effect has a state of its own
  site->is_on_screen = draw->pass->canvas == screen_canvas();
  site->is_black_color = brightest(state.color) <= 0;
  site->has_image = texture && !texture->spec.is_mask;
  site->depth = draw->pipeline->depth_test;
  site->blend = draw->pass->blend_mode;
  ARRAY_EACH (slot, draw->shader->slots)
    site->reads_outside |= slot->input->type->kind == VALUE_SAMPLER || strstr(slot->input->name, "ouse");
}

static void explain_black_color(const Site *site) {
  const Site *covered = NULL;
  EACH_RECORD(Site, other, SITES) {
    if (other->was_lit && other->is_on_screen && other->order < site->order) covered = other;
  }
  if (site->has_image)
    check_report(site->set.color, VERDICT_SUSPECT, "The colour tints every image: call gfx.color() first.",
                 "this colour is black, and it tints the image that line %d draws", site->spot.line);
  else if (covered)
    check_report(site->spot, VERDICT_SUSPECT,
                 "Draw the background first, or give its colour an alpha below 1.",
                 "this is drawn in black over what line %d has drawn", covered->spot.line);
  else
    check_report(site->set.color, check_is_interactive() ? VERDICT_NOTE : VERDICT_SUSPECT,
                 "The screen starts each frame black: choose another colour, or gfx.clear first.",
                 "this colour is black, on a black screen");
}

static void explain_black_draw(const Site *site) {
  Spot declared;
  const char *unset = check_unset_uniform(site->program, true, &declared);
  bool is_part = check.subject == CHECK_PART;
  if (site->is_on_screen && site->is_black_color && site->set.color.file)
    explain_black_color(site);
  else if (unset && strcmp(unset, "u_texture") == 0)
    check_report(declared, VERDICT_SUSPECT, "Call gfx.texture before the draw, or draw with gfx.image.",
                 "the shader draws only black, and its sampler 'u_texture' is never given a texture");
  else if (unset)
    check_report(declared, is_part ? VERDICT_NOTE : VERDICT_SUSPECT,
                 "Give it a value with s:set or --set, or a default in a comment, as in // = 1.0.",
                 "the shader draws only black, and its uniform '%s' is never set, so it is 0", unset);
  else if (site->is_on_screen)
    check_report(site->output,
                 is_part || site->reads_outside || check_is_interactive() ? VERDICT_NOTE : VERDICT_SUSPECT,
                 "Look for a factor that is 0, a light that is off, or a texture that is empty.",
                 "the output is black in every pixel of %s", check.span);
}

// The draw had colour, so something kept that from the screen.
static void explain_lost_draw(const Site *site) {
  bool fails_depth = site->depth == DEPTH_NEVER || site->depth == DEPTH_EQUAL ||
                     site->depth == DEPTH_GREATER || site->depth == DEPTH_GEQUAL;
  if (fails_depth && site->set.depth.file)
    check_report(site->set.depth, VERDICT_SUSPECT,
                 "The depth buffer starts each frame at the far plane: the usual test is \"less\".",
                 "what line %d draws fails the depth test \"%s\"", site->spot.line, DEPTH_NAMES[site->depth]);
  else if (site->blend == BLEND_MULTIPLY && site->set.blend.file)
    check_report(site->set.blend, VERDICT_SUSPECT,
                 "Clear to a light colour first, or go back with gfx.blend().",
                 "what line %d draws is multiplied by a black screen", site->spot.line);
}

void check_explain_black(void) {
  EACH_RECORD(Site, site, SITES) {
    if (site->was_covered && !site->was_lit) explain_black_draw(site);
    if (site->was_lit && site->is_on_screen) explain_lost_draw(site);
  }
}
