// Runs an examination: it hands each draw to the parts of the check, and gathers their findings at the end.
#include "check/private.h"

#include "base/root.h"
#include "os/budget.h"
#include "render/screen.h"

#include <stdio.h>

// A script may draw this much before the time spent examining its draws counts against it.
enum { FREE_DRAWS = 500000 };

static void examine_draw(const IssuedDraw *issued) {
  budget_pause(PAUSE_LOAD, 1);
  Draw draw = {issued->submission, issued->submission->pass, issued->shader,      &issued->shader->compiled,
               issued->inputs,     issued->pipeline,         .spot = check_here()};
  const TextureSpec *target = &draw.pass->canvas->spec;
  if (draw.pass->shader) check.shaded_pixels += (double)target->width * target->height;
  check_inputs_draw(&draw);
  check_canvases_draw(&draw);
  bool wants_pixels = check_colors_draw(&draw);
  if (draw.submission->holds_state)
    draw.area = draw.pipeline->viewport;
  else
    check_geometry_draw(&draw, wants_pixels);
  if (wants_pixels && draw.area.width > 0) check_colors_probe(&draw);
  budget_resume(PAUSE_LOAD, true);
  if (++check.draws < FREE_DRAWS) budget_renew_allowances();
}

static void examine_dispatch(const Shader *shader) {
  Draw draw = {.shader = shader, .compiled = &shader->compiled, .spot = check_here()};
  check_inputs_draw(&draw);
  check_canvases_draw(&draw);
}

static void note_mistake(const char *problem, const char *advice) {
  check_note(check_here(), advice, "%s", problem);
}

static const Observer OBSERVER = {.drew = examine_draw,
                                  .dispatched = examine_dispatch,
                                  .clearing = check_clear,
                                  .reading = check_read,
                                  .listing_pixels = check_pixels,
                                  .mistake = note_mistake,
                                  .wants_culled = true};

static void watch(bool on) {
  check.is_watching = on;
  observer_subscribe(&OBSERVER, on);
}

bool check_is_watching(void) { return check.is_watching; }

void check_open(const char *path, CheckSubject subject, const CodeQueries *code) {
  check = (Check){.subject = subject, .code = code, .is_blank = true, .is_black = true};
  check.path = check_spot_at(path, 0).file;
}

void check_close(void) {
  watch(false);
  EACH_RECORD(Program *, capturer, CAPTURERS) program_free(*capturer);
  for (Table table = 0; table < TABLES; table++) {
    EACH_RECORD(void, record, table) free(record);
    ARRAY_FREE(check.tables[table].records);
    map_free(&check.tables[table].index);
  }
  object_drop(check.scratch);
  check_script_close();
  check = (Check){0};
}

ROOT_STATE(check, LIFETIME_CONTEXT, check_close)

void check_begin(CheckKind kind) {
  check.kind = kind;
  check.frame += kind != CHECK_TOP_LEVEL;
  check_script_begin();
  watch(true);
}

void check_end(bool good) {
  watch(false);
  if (!good) return;
  check.frames += check.kind != CHECK_TOP_LEVEL;
  if (check.frames <= 1) check.first_time = frame_now()->time;
  snprintf(check.span, sizeof check.span,
           check.frames == 1 ? "the frame examined" : "the %d frames examined (%.1f s)", check.frames,
           frame_now()->time - check.first_time);
  check_script_end();
}

CheckLoad check_load(void) { return (CheckLoad){check.draws, check.shaded_pixels}; }

// A few stray pixels, as from a unit shape with no camera, still leave the picture blank.
static void look_at_picture(void) {
  enum { STRAY_PIXELS = 16 };
  Texture *picture = screen_picture();
  size_t count = (size_t)picture->spec.width * (size_t)picture->spec.height, others = 0;
  uint8_t(*pixels)[4] = memory_new(count, sizeof *pixels);
  texture_read(picture, texture_rect(picture), pixels, format_layout(FORMAT_RGBA8));
  for (size_t i = 0; i < count; i++) {
    others += memcmp(pixels[i], pixels[0], 3) != 0;
    check.is_black &= !(pixels[i][0] | pixels[i][1] | pixels[i][2]);
  }
  check.is_blank &= others <= STRAY_PIXELS;
  free(pixels);
}

bool check_saw_only_black(void) { return check.frames > 0 && check.is_black; }

// The first frame may differ from the rest, so a habit need not show in it.
static void report_notes(bool incidental) {
  EACH_RECORD(Note, note, NOTES) {
    bool is_habit = note->frames >= note->least_frames && note->frames >= check.frames - 1 &&
                    note->last_frame >= check.frames;
    if (note->is_incidental == incidental && (is_habit || !note->least_frames))
      check_report(note->spot, note->least_frames ? VERDICT_SUSPECT : VERDICT_CERTAIN, note->advice, "%s",
                   note->problem);
  }
}

Findings check_conclude(void) {
  if (check.frames > 0 && check.is_blank) look_at_picture();
  check_inputs_conclude();
  report_notes(false);
  if (check.frames > 0) {
    check_colors_conclude();
    check_geometry_conclude();
    check_canvases_conclude();
  }
  bool is_unexplained = check_saw_only_black();
  ARRAY_EACH (finding, check.findings) is_unexplained &= finding->verdict == VERDICT_NOTE;
  if (is_unexplained && check.has_drawn)
    check_explain_black();
  else if (is_unexplained && check.subject == CHECK_SKETCH)
    check_explain_no_drawing();
  report_notes(true);
  Findings findings = check.findings;
  check.findings = (Findings){0};
  return findings;
}
