#include "render/screen.h"

#include "base/log.h"
#include "base/root.h"
#include "base/versions.h"
#include "gpu/alpha.h"
#include "gpu/device.h"
#include "gpu/target.h"
#include "render/batch.h"
#include "render/observer.h"
#include "render/pixels.h"
#include "render/resize.h"
#include "render/submit.h"

#include <math.h>

// What frames have done to the screen since the first top level.
typedef struct {
  bool has_had_frame, is_painted;
} Use;

static struct {
  ScreenSpec spec;
  Use use;
  unsigned long counted_version; // the canvas's, when `use` was last brought up to date
  Texture *canvas, *picture, *overlay;
  // The last good frame is still on the canvas, and becomes the picture only when that is about to be drawn
  // on.
  bool picture_is_on_canvas;
  unsigned long picture_version;
  unsigned long shown_version; // the canvas's, when the picture was last the same
  // The canvas from before a save's top level, for as long as that may be undone.
  Version *before_top_level;
  Texture *uncropped_before; // which that points at
} screen;

static int scaled(int size, float scale) {
  return (int)fmin(fmax(floor(size * (double)scale), 1), INT32_MAX);
}

static void clear_to_background(Texture *texture) {
  pixels_fill(texture, (float[]){0, 0, 0, screen.spec.transparent ? 0 : 1}, false, NULL);
}

// In 8 bits a faint wash stops changing a pixel while it is still far from the wash's colour.
static Format format_for(const ScreenSpec *spec) {
  if (spec->is_hdr) return FORMAT_RGBA16F;
  return spec->accumulates ? FORMAT_RGBA16 : FORMAT_RGBA8;
}

static TextureSpec texture_spec_for(const ScreenSpec *spec, int samples) {
  return (TextureSpec){.width = spec->width,
                       .height = spec->height,
                       .format = format_for(spec),
                       .samples = samples,
                       .is_canvas = true,
                       .forgets_depth = true,
                       .is_shown_opaque = !spec->transparent};
}

static Texture *new_screen_texture(const ScreenSpec *spec, int samples, Error *error) {
  TextureSpec wanted = texture_spec_for(spec, samples);
  Texture *texture = texture_new(&wanted, NULL, format_layout(wanted.format), error);
  if (texture) texture->density = spec->density;
  return texture;
}

// Gives `texture` the storage of `fresh`, whose reference this consumes.
static void move_into(Texture *texture, Texture *fresh) {
  if (texture == screen.picture || (texture == screen.canvas && !screen.spec.accumulates))
    pixels_copy(texture, texture_rect(texture), fresh, 0, 0);
  else
    resize_carry_over(texture, fresh, CORNER_TOP_LEFT);
  object_preserve(texture);
  texture_swap(texture, fresh);
  fresh->density = texture->density;
  texture->density = screen.spec.density;
  state_follow_resize(texture, fresh);
  object_drop(fresh);
}

static void replace(Texture **texture, Texture *fresh) {
  clear_to_background(fresh);
  if (*texture)
    move_into(*texture, fresh);
  else
    *texture = fresh;
}

static void resize_follower(Texture *texture) {
  TextureSpec spec = texture->spec;
  spec.width = scaled(screen.spec.width, texture->window_scale);
  spec.height = scaled(screen.spec.height, texture->window_scale);
  Error error;
  Texture *fresh = texture_new(&spec, NULL, format_layout(spec.format), &error);
  if (fresh)
    move_into(texture, fresh);
  else
    log_warning(NULL, 0, "a canvas could not follow the window: %s", error.message);
}

// Each is held meanwhile, since making room for its new size may collect garbage.
static void resize_followers(void) {
  for (Texture *texture = objects_next(&TEXTURE_TYPE, NULL), *next; texture; texture = next) {
    object_retain(texture);
    if (texture->window_scale > 0) resize_follower(texture);
    next = objects_next(&TEXTURE_TYPE, texture);
    object_drop(texture);
  }
}

void screen_keep_picture(void) {
  if (!screen.picture_is_on_canvas) return;
  pixels_copy(screen.canvas, texture_rect(screen.canvas), screen.picture, 0, 0);
  screen.picture_is_on_canvas = false;
  screen.shown_version = screen.canvas->version;
}

static void forget_before_top_level(void) {
  version_let_go(screen.before_top_level);
  screen.before_top_level = NULL;
  OBJECT_ASSIGN(screen.uncropped_before, NULL);
}

static void hold_before_top_level(void) {
  screen.before_top_level = version_hold(screen.canvas);
  screen.uncropped_before = object_retain(screen.canvas->uncropped);
}

static bool refuse(const ScreenSpec *spec, Error *error) {
  int times = spec->supersample;
  if (times <= 1) return false;
  return error_set(error, "%dx%d is too large for --supersample %d: %s", spec->width / times,
                   spec->height / times, times, error->message);
}

bool screen_configure(const ScreenSpec *spec, Error *error) {
  bool same_size = spec->width == screen.spec.width && spec->height == screen.spec.height &&
                   spec->density == screen.spec.density;
  if (screen.canvas && same_size && spec->samples == screen.spec.samples &&
      spec->accumulates == screen.spec.accumulates)
    return true;
  batch_flush();
  screen_keep_picture();
  Texture *fresh_canvas = new_screen_texture(spec, spec->samples, error);
  Texture *fresh_picture = fresh_canvas ? new_screen_texture(spec, 1, error) : NULL;
  if (!fresh_picture) {
    object_drop(fresh_canvas);
    return refuse(spec, error);
  }
  bool is_before_top_level =
      screen.before_top_level && objects_recording() && screen.canvas->version == screen.counted_version;
  forget_before_top_level();
  screen.spec = *spec;
  screen.picture_version++;
  replace(&screen.canvas, fresh_canvas);
  replace(&screen.picture, fresh_picture);
  OBJECT_ASSIGN(screen.overlay, NULL);
  screen.shown_version = 0;
  screen.canvas->object.is_scratch = !spec->accumulates;
  if (is_before_top_level) hold_before_top_level();
  if (!same_size) resize_followers();
  return true;
}

const ScreenSpec *screen_spec(void) { return &screen.spec; }

Texture *screen_canvas(void) { return screen.canvas; }

Texture *screen_picture(void) { return screen.picture_is_on_canvas ? screen.canvas : screen.picture; }

unsigned long screen_picture_version(void) { return screen.picture_version; }

bool screen_is_painted(void) { return screen.use.is_painted; }

static void begin(bool clear) {
  if (screen.picture_is_on_canvas && clear && screen.canvas->spec.samples == 1) {
    target_swap_colors(screen.canvas, screen.picture);
    NOTIFY(swapped, (screen.canvas, screen.picture));
    screen.picture_is_on_canvas = false;
  }
  screen_keep_picture();
  forget_before_top_level();
  if (!clear && frame_is_top_level() && screen.spec.accumulates) hold_before_top_level();
  state_reset(screen.canvas);
  *submit_counts() = (DrawCounts){0};
  if (clear) {
    clear_to_background(screen.canvas);
    return;
  }
  pixels_clear_buffers(screen.canvas, &(Clear){0});
}

void screen_begin(bool clear) {
  batch_flush();
  if (clear && frame_is_top_level()) screen.use = (Use){0};
  begin(clear);
  screen.counted_version = screen.canvas->version;
}

void screen_end(bool good) {
  batch_flush();
  screen.use.is_painted |=
      screen.use.has_had_frame && !frame_is_top_level() && screen.canvas->version != screen.counted_version;
  screen.use.has_had_frame |= good;
  screen.counted_version = screen.canvas->version;
  state_reset(screen.canvas);
  alpha_premultiply(screen.canvas);
  if (!good) return;
  screen.canvas->object.is_scratch =
      !screen.spec.accumulates && screen.spec.samples > 1; // as save_screen will
  screen.picture->object.is_scratch = !screen.canvas->object.is_scratch;
  screen.picture_version++;
  screen.picture_is_on_canvas = true;
  if (screen.canvas->spec.samples > 1) screen_keep_picture(); // resolving is a copy anyway
  screen.picture->has_additive_color = screen.canvas->has_additive_color;
}

void screen_undo_top_level(void) {
  if (screen.picture_is_on_canvas || !screen.use.has_had_frame) return;
  if (screen.before_top_level)
    version_restore(screen.before_top_level); // which has the samples that the picture lacks
  else
    pixels_copy(screen.picture, texture_rect(screen.picture), screen.canvas, 0, 0);
  screen.counted_version = screen.canvas->version;
}

Texture *screen_begin_overlay(void) {
  Error ignored;
  if (!screen.overlay) screen.overlay = new_screen_texture(&screen.spec, 1, &ignored);
  if (!screen.overlay) return NULL;
  screen.overlay->object.is_scratch = true;
  pixels_copy(screen_picture(), texture_rect(screen.picture), screen.overlay, 0, 0);
  state_reset(screen.overlay);
  return screen.overlay;
}

Texture *screen_new_follower(TextureSpec spec, float scale, Error *error) {
  spec.width = scaled(screen.spec.width, scale);
  spec.height = scaled(screen.spec.height, scale);
  Texture *texture = texture_new(&spec, NULL, format_layout(spec.format), error);
  if (!texture) return NULL;
  texture->density = screen.spec.density;
  texture->window_scale = scale;
  spec.width = spec.height = 0; // the window's size is no part of how it is made
  texture_record_spec(texture, &spec);
  object_record(texture, &scale, sizeof scale);
  return texture;
}

// Only one of the two textures goes into a checkpoint, unless neither follows from the other.
typedef struct {
  ScreenSpec spec;
  Use use;
  bool picture_is_on_canvas, has_canvas, has_picture;
} SavedScreen;

static void *save_screen(void) {
  batch_flush();
  SavedScreen saved = {screen.spec, screen.use, screen.picture_is_on_canvas, true, false};
  if (!screen.picture_is_on_canvas) {
    saved.has_canvas = screen.spec.accumulates;
    saved.has_picture = !screen.spec.accumulates || screen.shown_version != screen.canvas->version;
  }
  screen.canvas->object.is_scratch = !saved.has_canvas;
  screen.picture->object.is_scratch = !saved.has_picture;
  return memory_copy(&saved, sizeof saved);
}

// It may not make room, since that would collect objects in the middle of a restore.
static void fit_to_spec(Texture *texture, int samples) {
  TextureSpec spec = texture_spec_for(&screen.spec, samples);
  if (spec.samples > gpu_limits()->max_samples) spec.samples = gpu_limits()->max_samples;
  if (spec.samples < 1) spec.samples = 1;
  object_preserve(texture);
  texture->density = screen.spec.density;
  if (texture_specs_share_storage(&spec, &texture->spec)) return;
  texture_free_storage(texture);
  texture->spec = spec;
  texture_make_storage(texture, false);
}

static void derive(Texture *texture, int samples, Texture *from) {
  fit_to_spec(texture, samples);
  pixels_copy(from, texture_rect(from), texture, 0, 0);
  texture->has_additive_color = from->has_additive_color;
}

static void restore_screen(const void *copy) {
  const SavedScreen *saved = copy;
  forget_before_top_level();
  screen.spec = saved->spec;
  screen.use = saved->use;
  screen.picture_is_on_canvas = saved->picture_is_on_canvas;
  screen.picture_version++;
  OBJECT_ASSIGN(screen.overlay, NULL);
  if (!saved->has_canvas) derive(screen.canvas, screen.spec.samples, screen.picture);
  if (!saved->has_picture) derive(screen.picture, 1, screen.canvas);
  screen.shown_version = saved->has_canvas && saved->has_picture ? 0 : screen.canvas->version;
  screen.counted_version = screen.canvas->version;
  state_reset(screen.canvas);
}

static const Rewinder REWINDER = {.copy = save_screen, .restore = restore_screen};
ROOT_REWOUND_BY(REWINDER)

Texture *screen_copy_picture(void) { return object_clone(screen_picture(), true); }

void screen_set_picture(Texture *picture) {
  screen.picture_is_on_canvas = false;
  screen.picture_version++;
  screen.shown_version = 0;
  if (picture->spec.width != screen.spec.width || picture->spec.height != screen.spec.height)
    clear_to_background(screen.picture);
  derive(screen.picture, 1, picture);
}

Texture *screen_copy_canvas(void) { return object_clone(screen.canvas, true); }

void screen_set_canvas(Texture *copy) {
  screen_keep_picture();
  clear_to_background(screen.canvas);
  pixels_copy(copy, texture_rect(copy), screen.canvas, 0, 0);
  if (texture_specs_share_storage(&copy->spec, &screen.canvas->spec))
    target_copy_exactly(copy, screen.canvas);
  screen.canvas->has_additive_color = copy->has_additive_color;
  screen.counted_version = screen.canvas->version;
}

// This also empties the drawing state, which may hold the run's objects.
static void end_run(void) {
  if (screen.canvas) screen_begin(true);
}
ROOT_STATE_MEMBER(screen, use, LIFETIME_RUN, end_run)

static void release(void) {
  forget_before_top_level();
  object_drop(screen.canvas);
  object_drop(screen.picture);
  object_drop(screen.overlay);
}
ROOT_STATE(screen, LIFETIME_CONTEXT, release)
