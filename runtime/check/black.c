// Explains a picture that is black although things are drawn on it, when nothing else has.
#include "check/colors.h"

static void explain_black_color(const Usage *usage) {
  const Site *site = usage->site;
  const Site *covered = NULL;
  EACH_RECORD(Usage, other, USAGES) {
    if (other->site->was_lit && other->is_on_screen && other->order < usage->order) covered = other->site;
  }
  if (usage->has_image)
    check_report(usage->set.color, VERDICT_SUSPECT, "The colour tints every image: call gfx.color() first.",
                 "this colour is black, and it tints the image that line %d draws", site->spot.line);
  else if (covered)
    check_report(site->spot, VERDICT_SUSPECT,
                 "Draw the background first, or give its colour an alpha below 1.",
                 "this is drawn in black over what line %d has drawn", covered->spot.line);
  else
    check_report(usage->set.color, check_is_interactive() ? VERDICT_NOTE : VERDICT_SUSPECT,
                 "The screen starts each frame black: choose another colour, or gfx.clear first.",
                 "this colour is black, on a black screen");
}

static void explain_black_draw(const Usage *usage) {
  const Site *site = usage->site;
  Spot declared;
  const char *unset = check_unset_uniform(site->program, true, &declared);
  bool is_part = check.subject == CHECK_PART;
  if (usage->is_on_screen && usage->is_black_color && usage->set.color.file)
    explain_black_color(usage);
  else if (unset && strcmp(unset, "u_texture") == 0)
    check_report(declared, VERDICT_SUSPECT, "Call gfx.texture before the draw, or draw with gfx.image.",
                 "the shader draws only black, and its sampler 'u_texture' is never given a texture");
  else if (unset)
    check_report(declared, is_part ? VERDICT_NOTE : VERDICT_SUSPECT,
                 "Give it a value with s:set or --set, or a default in a comment, as in // = 1.0.",
                 "the shader draws only black, and its uniform '%s' is never set, so it is 0", unset);
  else if (usage->is_on_screen)
    check_report(site->output,
                 is_part || site->reads_outside || check_is_interactive() ? VERDICT_NOTE : VERDICT_SUSPECT,
                 "Look for a factor that is 0, a light that is off, or a texture that is empty.",
                 "the output is black in every pixel of %s", check.span);
}

// The draw had colour, so something kept that from the screen.
static void explain_lost_draw(const Usage *usage) {
  const Site *site = usage->site;
  bool fails_depth = usage->depth == DEPTH_NEVER || usage->depth == DEPTH_EQUAL ||
                     usage->depth == DEPTH_GREATER || usage->depth == DEPTH_GEQUAL;
  if (fails_depth && usage->set.depth.file)
    check_report(usage->set.depth, VERDICT_SUSPECT,
                 "The depth buffer starts each frame at the far plane: the usual test is \"less\".",
                 "what line %d draws fails the depth test \"%s\"", site->spot.line,
                 DEPTH_NAMES[usage->depth]);
  else if (usage->stencil != DEPTH_OFF && usage->stencil != DEPTH_ALWAYS)
    check_report(site->spot, VERDICT_SUSPECT,
                 "The stencil starts each frame at 0: write it first, with pass = \"replace\".",
                 "what this draws fails the stencil test \"%s\"", DEPTH_NAMES[usage->stencil]);
  else if (usage->blend == BLEND_MULTIPLY && usage->set.blend.file)
    check_report(usage->set.blend, VERDICT_SUSPECT,
                 "Clear to a light colour first, or go back with gfx.blend().",
                 "what line %d draws is multiplied by a black screen", site->spot.line);
}

// A masked draw is there for the depth or the stencil, unless every draw is masked.
void check_explain_black(void) {
  const Usage *masked = NULL;
  bool has_unmasked = false;
  EACH_RECORD(Usage, usage, USAGES) {
    if (usage->is_masked && usage->is_on_screen) masked = usage;
    if (usage->is_masked) continue;
    has_unmasked |= usage->is_on_screen;
    if (usage->site->was_covered && !usage->site->was_lit) explain_black_draw(usage);
    if (usage->is_clipped && usage->site->was_probed && !usage->site->was_covered)
      check_report(usage->site->spot, VERDICT_SUSPECT,
                   "Only what lies inside the shapes that gfx.clip's function draws is kept.",
                   "what this draws lies wholly outside the clip");
    if (usage->site->was_lit && usage->is_on_screen) explain_lost_draw(usage);
  }
  if (masked && !has_unmasked)
    check_report(masked->site->spot, VERDICT_SUSPECT,
                 "Call gfx.color_mask() before the draws that should show.",
                 "the colour mask is off for this draw, as for every other");
}
