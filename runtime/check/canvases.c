// Follows pictures from texture to texture, to find drawing that never reaches the screen.
#include "check/private.h"

#include "render/screen.h"

typedef struct {
  TextureSpec spec;
  bool is_shown; // on the screen, or to the script, a file or a compute shader, be it by way of others
  bool is_drawn, holds_nan, feeds_others, feeds_itself, depth_is_read;
  Spot unread; // the last draw on it, unless it has been read since
  int unread_frame;
  Spot bytes; // a colour drawn on it that looks like 0 to 255
} Picture;

typedef struct {
  int from, to;
} Flow;

// A line that makes canvases the target.
typedef struct {
  Spot spot;
  ARRAY(int) pictures;
  bool is_left_bound;
  size_t last_draw;
} Binding;

typedef struct {
  Spot spot, wiped;
  int frames, last_frame; // in which it wiped something out
} Clear;

static struct {
  TABLE(Picture) pictures;
  TABLE(Flow) flows;
  TABLE(Binding) bindings;
  TABLE(Clear) clears;
  bool anything_drawn;
  Spot early;
} seen;

static Picture *picture_at(int index) { return &seen.pictures.records.items[index]; }

static int index_of(const Texture *texture) {
  if (texture->depth_of) texture = texture->depth_of;
  Picture *picture = TABLE_AT(seen.pictures, texture->object.number);
  picture->spec = texture->spec;
  picture->is_shown |= texture == screen_canvas();
  return (int)(picture - seen.pictures.records.items);
}

void check_read(const Texture *texture, const Texture *into) {
  int from = index_of(texture), to = into ? index_of(into) : from;
  Picture *source = picture_at(from);
  source->unread = (Spot){0};
  source->is_shown |= !into;
  source->depth_is_read |= texture->depth_of != NULL;
  if (!into) return;
  *(from == to ? &source->feeds_itself : &source->feeds_others) = true;
  *TABLE_AT(seen.flows, (uint64_t)(from + 1) << 32 | (uint64_t)to) = (Flow){from, to};
}

static void read_into(const Texture *texture, void *into) { check_read(texture, into); }

void check_dispatch(const Shader *shader) {
  check_inputs_draw(shader, NULL, check_here());
  check_each_texture(shader, NULL, read_into, NULL);
}

static void note_binding(int picture) {
  Binding *binding = TABLE_AT(seen.bindings, check_key(exam.set.canvas, 0));
  binding->spot = exam.set.canvas;
  binding->last_draw = exam.draws;
  ARRAY_EACH (known, binding->pictures)
    if (*known == picture) return;
  ARRAY_PUSH(binding->pictures, picture);
}

void check_canvases_draw(const CheckDraw *draw, Spot spot) {
  const Pass *pass = draw->submission->pass;
  bool is_effects_own =
      pass_info.output && (pass->canvas != pass_info.output || !draw->shader->compiled.own_fragment);
  for (int i = pass_output_count(pass); i-- > 0;) {
    Texture *canvas = pass->canvases[i];
    check_each_texture(draw->shader, draw->inputs, read_into, draw->shader->has_storage ? NULL : canvas);
    int index = index_of(canvas);
    Picture *picture = picture_at(index);
    picture->is_drawn = true;
    picture->is_shown |= draw->shader->has_storage; // its real output may be a buffer or an image
    picture->unread = spot;
    picture->unread_frame = exam.frame;
    if (exam.set.canvas.file && !is_effects_own) note_binding(index);
  }
  if (exam.kind != CHECK_TOP_LEVEL)
    seen.anything_drawn = true;
  else if (pass->canvas == screen_canvas() && !seen.early.file)
    seen.early = spot;
}

void check_clear(const Texture *canvas, const float color[4], bool whole) {
  check_colors_clear(canvas, color);
  Spot spot = check_here();
  bool paints = color[0] + color[1] + color[2] > 0;
  if (paints && exam.set.canvas.file) note_binding(index_of(canvas));
  if (exam.kind == CHECK_TOP_LEVEL) {
    if (paints && canvas == screen_canvas() && !seen.early.file) seen.early = spot;
    return;
  }
  seen.anything_drawn = true;
  Picture *picture = picture_at(index_of(canvas));
  if (!whole || !picture->unread.file || picture->unread_frame != exam.frame) return;
  Clear *clear = TABLE_AT(seen.clears, check_key(spot, 0));
  *clear = (Clear){spot, picture->unread, clear->frames + (clear->last_frame != exam.frame), exam.frame};
  picture->unread = (Spot){0};
}

void check_canvases_left_bound(Spot binding) {
  int index = map_get(&seen.bindings.index, check_key(binding, 0));
  if (index >= 0) seen.bindings.records.items[index].is_left_bound = true;
}

bool check_depth_is_read(const Texture *canvas) { return picture_at(index_of(canvas))->depth_is_read; }

void check_mark_nan(const Texture *canvas) { picture_at(index_of(canvas))->holds_nan = true; }

static void look_for_nan(const Texture *texture, void *found) {
  *(bool *)found |= picture_at(index_of(texture))->holds_nan;
}

bool check_reads_nan(const CheckDraw *draw) {
  bool found = false;
  check_each_texture(draw->shader, draw->inputs, look_for_nan, &found);
  return found;
}

void check_mark_bytes(const Texture *canvas, Spot color) { picture_at(index_of(canvas))->bytes = color; }

static void look_for_bytes(const Texture *texture, void *found) {
  Spot bytes = picture_at(index_of(texture))->bytes;
  if (bytes.file) *(Spot *)found = bytes;
}

Spot check_reads_bytes(const CheckDraw *draw) {
  Spot found = {0};
  check_each_texture(draw->shader, draw->inputs, look_for_bytes, &found);
  return found;
}

static void spread_showing(void) {
  for (bool spreading = true; spreading;) {
    spreading = false;
    for (size_t i = seen.flows.records.count; i-- > 0;) {
      Flow flow = seen.flows.records.items[i];
      if (picture_at(flow.from)->is_shown || !picture_at(flow.to)->is_shown) continue;
      picture_at(flow.from)->is_shown = spreading = true;
    }
  }
}

// In a ring of canvases, the one on show was drawn before the frames that were examined.
static bool has_twin_on_show(const Picture *picture) {
  ARRAY_EACH (twin, seen.pictures.records)
    if (twin->is_shown && !twin->is_drawn && twin->spec.is_canvas &&
        twin->spec.width == picture->spec.width && twin->spec.height == picture->spec.height &&
        twin->spec.format == picture->spec.format)
      return true;
  return false;
}

static bool is_shown(const Binding *binding) {
  ARRAY_EACH (index, binding->pictures)
    if (picture_at(*index)->is_shown) return true;
  return (binding->pictures.count > 1 || exam.frames == 1) &&
         has_twin_on_show(picture_at(binding->pictures.items[0]));
}

static void report_unshown(const Binding *binding) {
  const Picture *picture = picture_at(binding->pictures.items[0]);
  const char *advice =
      "Show it: call gfx.canvas() to go back to the screen, and then gfx.image(canvas, 0, 0).";
  const char *cause = !binding->is_left_bound ? ""
                      : picture->feeds_itself
                          ? ": it is still the target when it is drawn, so it lands on itself"
                          : ": it is still the target when the frame ends";
  bool may_wait = !binding->is_left_bound && !exam.always_black && check_awaits_person();
  check_report(binding->spot, may_wait ? EXCUSED : MAY_PASS, advice,
               "this %dx%d canvas is drawn into but never shown%s", picture->spec.width, picture->spec.height,
               cause);
}

// Of canvases that feed one another, the last is the one that was meant to be shown.
static void report_unshown_ends(void) {
  const Binding *last = NULL;
  spread_showing();
  ARRAY_EACH (binding, seen.bindings.records) {
    if (is_shown(binding)) continue;
    if (!picture_at(binding->pictures.items[0])->feeds_others) report_unshown(binding);
    if (!last || binding->last_draw > last->last_draw) last = binding;
  }
  if (last) report_unshown(last);
}

void check_canvases_conclude(void) {
  report_unshown_ends();
  ARRAY_EACH (clear, seen.clears.records)
    if (clear->frames >= exam.frames)
      check_report(clear->spot, MAY_PASS, "Clear first, and draw afterwards.",
                   "this gfx.clear wipes out what line %d has just drawn", clear->wiped.line);
}

bool check_anything_drawn(Spot *early) {
  *early = seen.early;
  return seen.anything_drawn;
}

void check_canvases_close(void) {
  ARRAY_EACH (binding, seen.bindings.records) ARRAY_FREE(binding->pictures);
  TABLE_FREE(seen.pictures);
  TABLE_FREE(seen.flows);
  TABLE_FREE(seen.bindings);
  TABLE_FREE(seen.clears);
  memset(&seen, 0, sizeof seen);
}
