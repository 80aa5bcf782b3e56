// Follows pictures from texture to texture, to find drawing that never reaches the screen.
#include "check/colors.h"

#include "render/screen.h"

typedef struct {
  Picture *from, *to;
} Flow;

Picture *check_picture(const Texture *texture) {
  if (texture->depth_of) texture = texture->depth_of;
  Picture *picture = check_record(PICTURES, texture->object.number, sizeof *picture);
  picture->spec = texture->spec;
  picture->is_shown |= texture == screen_canvas();
  return picture;
}

void check_read(const Texture *texture, const Texture *into) {
  Flow flow = {check_picture(texture), into ? check_picture(into) : NULL};
  flow.from->unread = (Spot){0};
  flow.from->depth_is_read |= texture->depth_of != NULL;
  flow.from->is_shown |= !into;
  if (!into || flow.from == flow.to) return;
  flow.from->feeds_others = true;
  *(Flow *)check_record(FLOWS, texture->object.number << 32 | into->object.number, sizeof flow) = flow;
}

static void read_texture(Draw *draw, const Texture *texture, const Texture *into) {
  if (!texture) return;
  check_read(texture, into);
  draw->reads_nan |= check_picture(texture)->holds_nan;
}

static void read_textures(Draw *draw, const Texture *into) {
  ARRAY_EACH (slot, draw->shader->slots) {
    if (slot->input->type->kind != VALUE_SAMPLER && slot->input->type->kind != VALUE_IMAGE) continue;
    if (!slot->value && slot->builtin)
      read_texture(draw, draw->inputs ? draw->inputs->texture : state.setup.texture, into);
    for (size_t i = 0; slot->value && i < slot->value->resources.count; i++)
      read_texture(draw, slot->value->resources.items[i], into);
  }
}

static Picture *paint(const Texture *canvas, Spot spot, bool is_scripts) {
  Picture *picture = check_picture(canvas);
  picture->last_draw = check.draws;
  if (is_scripts && check.set.canvas.file) picture->bound = check.set.canvas;
  if (check.kind == CHECK_TOP_LEVEL && canvas == screen_canvas() && !check.early_draw.file)
    check.early_draw = spot;
  return picture;
}

// The real output of a shader with storage may be a buffer or an image, so it counts as shown.
void check_canvases_draw(Draw *draw) {
  if (!draw->pass || draw->shader->has_storage) read_textures(draw, NULL);
  if (!draw->pass) return;
  bool is_scripts =
      !pass_info.output || (draw->pass->canvas == pass_info.output && draw->compiled->own_fragment);
  for (int i = 0; i < pass_output_count(draw->pass); i++) {
    read_textures(draw, draw->pass->canvases[i]);
    Picture *picture = paint(draw->pass->canvases[i], draw->spot, is_scripts);
    picture->is_shown |= draw->shader->has_storage;
    picture->unread = draw->spot;
    picture->drawn_frame = check.frame;
  }
  check.has_drawn |=
      check.kind != CHECK_TOP_LEVEL && !draw->submission->holds_state && !pass_draws_mask(draw->pass);
}

void check_clear(const Texture *canvas, const float color[4], bool whole) {
  enum { BRIGHTEST_CLEAR = 4 }; // nothing multiplies this colour, so little is already too much
  Spot spot = check_here();
  check_color_range(color, canvas->spec.format, BRIGHTEST_CLEAR, spot);
  Picture *picture = brightest(color) > 0 ? paint(canvas, spot, true) : check_picture(canvas);
  if (check.kind == CHECK_TOP_LEVEL) return;
  check.has_drawn = true;
  if (!whole || !picture->unread.file || picture->drawn_frame != check.frame) return;
  check_note(spot, "Clear first, and draw afterwards.",
             "this gfx.clear wipes out what line %d has just drawn", picture->unread.line)
      ->least_frames = 1;
  picture->unread = (Spot){0};
}

static void spread_showing(void) {
  for (bool is_spreading = true; is_spreading;) {
    is_spreading = false;
    EACH_RECORD(Flow, flow, FLOWS) {
      if (flow->to->is_shown && !flow->from->is_shown) flow->from->is_shown = is_spreading = true;
    }
  }
}

// Where canvases take turns, the one on show was drawn before the frames that were examined.
static bool awaits_its_turn(const Picture *picture) {
  if (picture->drawn_frame == check.frame && check.frames > 1) return false;
  EACH_RECORD(Picture, other, PICTURES) {
    if (other->is_shown && !other->drawn_frame && other->spec.is_canvas && picture->drawn_frame &&
        other->spec.width == picture->spec.width && other->spec.height == picture->spec.height)
      return true;
  }
  return false;
}

static void report_unshown(const Picture *picture) {
  bool may_wait = !picture->is_left_bound && !check.is_black && check_is_interactive();
  check_report(picture->bound, may_wait ? VERDICT_NOTE : VERDICT_SUSPECT,
               "Show it: call gfx.canvas() to go back to the screen, and then gfx.image(canvas, 0, 0).",
               "this %dx%d canvas is drawn into but never shown%s", picture->spec.width, picture->spec.height,
               picture->is_left_bound ? ": it is still the target when the frame ends" : "");
}

// A gfx.canvas line is judged by all its canvases. Of those that feed one another, the last is reported.
void check_canvases_conclude(void) {
  spread_showing();
  Map shown_lines = {0};
  EACH_RECORD(Picture, picture, PICTURES) {
    if (picture->bound.file && (picture->is_shown || awaits_its_turn(picture)))
      *map_slot(&shown_lines, check_key(picture->bound, 0)) = 1;
  }
  const Picture *last = NULL;
  EACH_RECORD(Picture, picture, PICTURES) {
    if (!picture->bound.file || map_get(&shown_lines, check_key(picture->bound, 0)) > 0) continue;
    if (!picture->feeds_others) report_unshown(picture);
    if (!last || picture->last_draw > last->last_draw) last = picture;
  }
  if (last) report_unshown(last);
  map_free(&shown_lines);
}
