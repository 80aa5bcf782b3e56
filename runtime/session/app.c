#include "session/app.h"

#include "assets/assets.h"
#include "assets/media.h"
#include "assets/shader_build.h"
#include "assets/streams.h"
#include "base/log.h"
#include "base/root.h"
#include "debug/float_mirror.h"
#include "debug/line_cost.h"
#include "formats/video/video.h"
#include "gpu/device.h"
#include "os/clock.h"
#include "os/signals.h"
#include "render/batch.h"
#include "render/pixels.h"
#include "render/screen.h"
#include "scene/shading.h"
#include "session/display.h"
#include "session/run.h"
#include "session/viewer.h"
#include "sound/playing.h"
#include "tuning/settings.h"

#include <stdarg.h>
#include <stdio.h>

// An asset that a sketch loads only now and then stays cached for about a minute.
enum { ASSET_PATIENCE_FRAMES = 3600 };

App app;
ROOT_REWOUND_MEMBER(app, drawings)

bool app_has_window(void) { return !app.options->headless; }

static void print_asset_fault(const Error *error) {
  if (frame_now()->is_unseen && strcmp(error->message, app.printed_asset_fault.message) == 0) return;
  app.printed_asset_fault = *error;
  Fault fault = {.error = *error};
  fault_read_excerpt(&fault);
  fault_print(&fault);
}

static void use_options(const Options *options) {
  app.glsl = (GlslOptions){options->include_folders.items, options->macros.items};
  shader_build_configure(&app.glsl, options->dialect);
  bool is_live = options->command == COMMAND_RUN && !options->is_trial;
  media_configure((MediaOptions){options->microphone, options->camera, is_live,
                                 is_live || (options->output && video_holds_sound(options->output))});
  app.options = options;
  app.client = options->inputs.sketch ? app.sketch_client : &VIEWER_CLIENT;
}

bool app_open(const Options *options, const Client *sketch_client, Error *error) {
  batch_enable(!options->no_batching);
  gpu_set_memory_cap(options->max_gpu_memory);
  app = (App){.sketch_client = sketch_client};
  use_options(options);
  clock_choose_zone(!app_has_window());
  if (!display_open(error)) return false;
  ARRAY_EACH (assignment, options->settings) settings_add(*assignment);
  screen_begin(true);
  return true;
}

static void stop(void) {
  if (!app.is_started) return;
  app.is_started = false;
  checkpoint_free(app.origin);
  app.origin = NULL;
  app.client->stop();
  screen_begin(true);
  root_reset(LIFETIME_RUN);
  objects_collect();
  log_forget_warnings();
}

void app_close(void) {
  stop();
  display_close();
  if (objects_alive() == 0) return;
  Error leak;
  error_set(&leak, "%zu GPU objects were never freed, which is a fault in Luster", objects_alive());
  log_error(&leak);
  app.exit_status = 1;
}

void app_switch(const Options *options) {
  stop();
  use_options(options);
  if (options->settings.count == 0) settings_close();
  root_reset(LIFETIME_FILES);
  display_forget_sketch();
}

void app_quit(int exit_status) {
  app.quitting = true;
  if (exit_status) app.exit_status = exit_status;
}

bool app_should_quit(void) { return app.quitting || signals_want_exit(); }

// What runs between frames has only these two of its own.
static void mark_present(bool is_replayed, bool is_unseen) {
  Frame frame = *frame_now();
  frame.is_replayed = is_replayed;
  frame.is_unseen = is_unseen;
  frame_enter(&frame);
}

static const char *reload_assets(void) {
  const char *saved = assets_reload(print_asset_fault);
  if (saved && *assets_losses()) app_notify("%s", assets_losses() + strlen("; "));
  return saved;
}

static bool reload(bool again) {
  mark_present(again, again);
  const char *saved_asset = reload_assets();
  bool changed = app.client->reload(saved_asset) || saved_asset;
  app.revision += changed;
  return changed;
}

bool app_reload(void) { return reload(false); }

bool app_reload_again(void) { return reload(true); }

bool app_tune(const Frame *next) {
  mark_present(next->is_replayed, next->is_unseen);
  bool changed = app.client->tune && app.client->tune();
  app.revision += changed;
  return changed;
}

bool app_is_behind(void) { return app.client->is_behind && app.client->is_behind(); }

bool app_reload_assets(void) { return reload_assets() != NULL; }

void app_note_save(void) {
  app.saves++;
  line_cost_forget();
  run_note_save();
}

static void enter(Frame frame, unsigned drawing) {
  frame.drawing = drawing;
  frame.serial = app.serial;
  display_size(&frame.size[0], &frame.size[1]);
  frame_enter(&frame);
}

void app_begin_drawing(void) {
  if (frame_now()->phase == PHASE_REDRAW) app.before_redraw = checkpoint_take();
  app.serial++;
  enter(*frame_now(), ++app.drawings);
  playing_begin_frame();
  streams_update();
  screen_begin(!display_settings()->keeps_picture);
}

void app_end_drawing(bool good) {
  scene_end_frame();
  screen_end(good);
  if (!app.before_redraw) return;
  float_mirror_freeze();
  checkpoint_restore_behind_picture(app.before_redraw);
  float_mirror_thaw(good);
  checkpoint_free(app.before_redraw);
  app.before_redraw = NULL;
}

bool app_is_stateless(void) {
  return !app.client->script && !app.options->inputs.model && !app.client->fault(0) &&
         !viewer_carries_state();
}

void app_notify(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(app.notice, sizeof app.notice, format, arguments);
  va_end(arguments);
  app.has_notice = true;
}

const char *app_take_notice(void) {
  if (!app.has_notice) return NULL;
  app.has_notice = false;
  return app.notice;
}

void app_return_to_nothing(void) { checkpoint_restore(app.origin); }

bool app_start(const Frame *top_level) {
  app.restarts++;
  app.revision++;
  enter(*top_level, 0);
  app.client->start();
  return !app.client->fault(0);
}

static bool restart(const Frame *top_level) {
  stop();
  display_restart();
  app.is_started = true;
  enter(*top_level, 0);
  if (app.client->open) app.client->open();
  if (app.options->command == COMMAND_RUN) app.origin = checkpoint_take();
  return app_start(top_level);
}

bool app_frame(const Frame *frame) {
  display_resize(frame->pixels, frame->density);
  if (frame->phase == PHASE_TOP_LEVEL) return restart(frame);
  enter(*frame, app.drawings);
  bool good = app.client->frame();
  if (good) assets_sweep(ASSET_PATIENCE_FRAMES);
  if (good && frame->phase == PHASE_STEP) run_note_step();
  objects_collect();
  Error error;
  if (app.options->command != COMMAND_RENDER && streams_take_failure(&error))
    log_warning(error.file, 0, "%s", error.message);
  if (!gpu_check(&error)) log_warning(NULL, 0, "%s", error.message);
  return good;
}

Answer app_eval(const Frame *frame, const char *code, EvalStyle style) {
  if (!app.client->script) {
    Answer refusal = {.text = string_copy(""), .failed = true};
    error_set(&refusal.error, "there is no Lua to run: this is not a sketch");
    return refusal;
  }
  enter(*frame, app.drawings);
  screen_keep_picture();
  Answer answer = app.client->script->eval(code, style);
  screen_end(false);
  return answer;
}

const Fault *app_fault(size_t index) {
  size_t own = 0;
  while (app.client->fault(own)) own++;
  if (index < own) return app.client->fault(index);
  const Error *error = assets_fault(index - own);
  if (!error) return NULL;
  app.asset_fault =
      (Fault){.error = *error, .advice = "The last good version stays in use until this file is mended."};
  fault_read_excerpt(&app.asset_fault);
  return &app.asset_fault;
}

bool app_screenshot(const char *path, Error *error) {
  return pixels_save(screen_picture(), path, !app.options->transparent, error);
}
