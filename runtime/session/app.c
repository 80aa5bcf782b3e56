#include "session/app.h"

#include "assets/assets.h"
#include "assets/shader_build.h"
#include "base/log.h"
#include "base/root.h"
#include "commands/drop.h"
#include "debug/cost.h"
#include "gpu/device.h"
#include "inspector/inspector.h"
#include "os/clock.h"
#include "os/signals.h"
#include "render/batch.h"
#include "render/builtins.h"
#include "render/pixels.h"
#include "render/screen.h"
#include "session/display.h"
#include "session/viewer.h"
#include "tuning/parameters.h"
#include "tuning/settings.h"

#include <math.h>
#include <time.h>

// An asset that a sketch loads only now and then stays cached for about a minute.
enum { ASSET_PATIENCE_FRAMES = 3600 };

App app;
static const Client *lua_client;
// What has really run, whatever the seeks, which gives a frame number to any time.
static struct { double frames, seconds; } played;

bool app_has_window(void) { return !app.options->headless; }

static void reset_clock(void) {
  app.frame = 0;
  app.time = app.furthest_time = played.frames = played.seconds = 0;
  app.scrubbed = false;
  app.delta = app.options->fps > 0 ? 1 / app.options->fps : APP_USUAL_STEP;
}

static void print_asset_fault(const Error *error) {
  Fault fault = {.error = *error};
  fault_read_excerpt(&fault);
  fault_print(&fault);
}

static void use_options(const Options *options) {
  static GlslOptions glsl;
  glsl = (GlslOptions){options->include_folders.items, options->macros.items};
  shader_build_configure(&glsl, options->dialect);
  app.options = options;
  app.client = options->inputs.sketch ? lua_client : &VIEWER_CLIENT;
}

bool app_prepare(const Options *options, const Client *sketch_client, Error *error) {
  batch_enable(!options->no_batching);
  gpu_set_memory_cap(options->max_gpu_memory);
  app = (App){.speed = 1};
  lua_client = sketch_client;
  use_options(options);
  clock_choose_zone(!app_has_window());
  if (!display_open(error)) return false;
  ARRAY_EACH (assignment, options->settings) settings_add(*assignment);
  reset_clock();
  screen_begin(true);
  return true;
}

bool app_open(const Options *options, const Client *sketch_client, Error *error) {
  if (!app_prepare(options, sketch_client, error)) return false;
  app.client->start();
  display_show();
  return true;
}

void app_close(void) {
  inspector_close();
  app.client->stop();
  display_close();
  drop_close();
  log_forget_warnings();
  if (objects_alive() == 0) return;
  Error leak;
  error_set(&leak, "%zu GPU objects were never freed, which is a fault in Luster", objects_alive());
  log_error(&leak);
  app.exit_status = 1;
}

static void stop_afresh(void) {
  app.client->stop();
  screen_begin(true);
  root_reset(LIFETIME_RUN);
  objects_collect();
  log_forget_warnings();
  reset_clock();
  app.reads_escape = false;
  app.revision++;
}

void app_restart(void) {
  app.restarts++;
  stop_afresh();
  app.client->start();
}

void app_switch(const Options *options) {
  stop_afresh();
  use_options(options);
  if (options->settings.count == 0) settings_close();
  root_reset(LIFETIME_FILES);
  inspector_forget_sketch();
  display_forget_sketch();
  app.client->start();
}

void app_quit(int exit_status) {
  app.quitting = true;
  if (exit_status) app.exit_status = exit_status;
}

bool app_should_quit(void) { return app.quitting || signals_want_exit(); }

bool app_reload(void) {
  const char *saved_asset = assets_reload(print_asset_fault);
  bool changed = app.client->reload(saved_asset) || saved_asset;
  app.revision += changed;
  return changed;
}

static void read_date(double date[4]) {
  double seconds = app_has_window() ? clock_date() : app.time;
  struct tm parts = clock_local_date(app_has_window() ? seconds : APP_FIXED_DATE + trunc(seconds));
  date[0] = parts.tm_year + 1900;
  date[1] = parts.tm_mon + 1;
  date[2] = parts.tm_mday;
  date[3] = parts.tm_hour * 3600 + parts.tm_min * 60 + parts.tm_sec + fmod(seconds, 1);
}

void app_begin_drawing(void) {
  static unsigned drawings;
  Frame frame = {.phase = app.redrawing ? PHASE_REDRAW : PHASE_STEP,
                 .number = app.frame,
                 .time = app.time,
                 .step = app.delta,
                 .input = app.input,
                 .drawing = ++drawings};
  display_size(&frame.size[0], &frame.size[1]);
  read_date(frame.date);
  frame_enter(&frame);
  screen_begin(!display_settings()->keeps_picture);
}

static bool run_frame(bool advance) {
  app.redrawing = !advance;
  cost_begin_frame(advance && !app.paused);
  bool good = app.client->frame(advance);
  cost_end_frame(good);
  if (good) assets_sweep(ASSET_PATIENCE_FRAMES);
  objects_collect();
  Error error;
  if (!gpu_check(&error)) log_warning(NULL, 0, "%s", error.message);
  return good;
}

// Between frames, `time` already counts one more step of the last length.
bool app_step(double elapsed) {
  double fps = app.options->fps;
  if (fps == 0 && app.frame > 0 && elapsed > 0) {
    app.time += elapsed - app.delta;
    app.delta = elapsed;
  }
  bool good = run_frame(true);
  input_consume(&app.input);
  if (!good) return false;
  app.furthest_time = fmax(app.furthest_time, app.time);
  app.scrubbed = false;
  app.reads_escape &= app.escape_read_in == app.saves;
  played.frames++;
  played.seconds += app.delta;
  app.frame++;
  app.time = fps > 0 ? app.frame / fps : app.time + app.delta;
  return true;
}

void app_skip_to(int frame) {
  app.frame = frame;
  app.time = frame / app.options->fps;
}

void app_redraw(void) {
  if (app.frame == 0) return;
  double next_time = app.time;
  app.frame--;
  app.time -= app.delta;
  run_frame(false);
  app.frame++;
  app.time = next_time;
}

double app_shown_time(void) { return app.frame > 0 ? fmax(app.time - app.delta, 0) : 0; }

bool app_seek(double time) {
  if (app.frame == 0) return false;
  double fps = app.options->fps, before = app.time;
  app.frame = (int)fmin(round(time * (fps > 0 ? fps : played.frames / played.seconds)), INT32_MAX / 2) + 1;
  app.time = fps > 0 ? app.frame / fps : time + app.delta;
  app.scrubbed = true;
  return app.time != before;
}

const Fault *app_fault(size_t index) {
  size_t own = 0;
  while (app.client->fault(own)) own++;
  if (index < own) return app.client->fault(index);
  const Error *error = assets_fault(index - own);
  if (!error) return NULL;
  static Fault fault;
  fault = (Fault){.error = *error, .advice = "The last good version stays in use until this file is mended."};
  fault_read_excerpt(&fault);
  return &fault;
}

bool app_screenshot(const char *path, Error *error) {
  return pixels_save(screen_picture(), path, !app.options->transparent, error);
}
