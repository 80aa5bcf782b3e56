#include "debug/cost.h"

#include "base/root.h"
#include "debug/line_cost.h"
#include "draw/effect.h"
#include "gpu/timer.h"
#include "os/clock.h"
#include "render/observer.h"
#include "render/screen.h"
#include "render/submit.h"

#include <stdio.h>

// Timing a draw alone leaves out the GPU's wait for the script, but has a cost. So after a frame's first
// spans, one runs until the pass changes; and after the most, the last runs to the end of the frame.
enum { LONE_SPANS = 32, MAX_SPANS = 512 };
enum { FRAMES_IN_FLIGHT = 8 };

static const double SMOOTHING = 0.15;

typedef ARRAY(PassCost) Passes;

typedef struct {
  FrameCost cost;
  Passes passes;
  Timer timer;                   // two stamps for each span
  size_t span_passes[MAX_SPANS]; // the pass that each counts for
} Record;

static struct {
  bool is_on;
  Record records[FRAMES_IN_FLIGHT];
  size_t ended, collected; // counts of records
  Record *current;         // NULL outside a frame that is measured
  double began_at;
  bool runs_on, last_ran_on;
  int script_depth;
  double script_entered_at;
  char pass_name[COST_MAX_NAME];
  FrameCost frames[COST_FRAMES];
  size_t frame_count;
  Passes passes;
} cost;

static FrameCost *last_ended(void) {
  if (cost.collected == cost.ended) return &cost.frames[cost.frame_count - 1];
  return &cost.records[(cost.ended - 1) % FRAMES_IN_FLIGHT].cost;
}

void cost_begin_frame(bool runs_on) {
  if (!cost.is_on) return;
  double now = clock_now();
  if (runs_on && cost.last_ran_on) last_ended()->whole = now - cost.began_at;
  cost.began_at = now;
  cost.runs_on = runs_on;
  cost.last_ran_on = false;
  cost_collect();
  if (cost.ended - cost.collected == FRAMES_IN_FLIGHT) return;
  cost.current = &cost.records[cost.ended % FRAMES_IN_FLIGHT];
  cost.current->cost = (FrameCost){0};
  cost.current->passes.count = cost.current->timer.stamps = 0;
  cost.script_depth = 0;
}

static bool span_is_open(const Record *record) { return record->timer.stamps % 2; }

void cost_end_frame(bool good) {
  Record *record = cost.current;
  cost.current = NULL;
  if (record && !good) line_cost_forget();
  if (!record || !good) return;
  if (span_is_open(record)) timer_stamp(&record->timer);
  record->cost.whole = clock_now() - cost.began_at;
  record->cost.draw_calls = submit_counts()->draw_calls;
  record->cost.vertices = submit_counts()->vertices;
  line_cost_end_frame();
  cost.ended++;
  cost.last_ran_on = cost.runs_on;
}

void cost_enter_script(void) {
  if (cost.current && ++cost.script_depth == 1) cost.script_entered_at = clock_now();
}

void cost_leave_script(void) {
  if (cost.current && cost.script_depth-- == 1)
    cost.current->cost.script += clock_now() - cost.script_entered_at;
}

bool cost_is_in_script(void) { return cost.current && cost.script_depth > 0; }

static void begin_effect(const Shader *shader, Texture *filtered) {
  (void)shader, (void)filtered;
  cost_leave_script();
}

static void begin_pass(const Shader *effect, const Texture *target) {
  if (target)
    snprintf(cost.pass_name, sizeof cost.pass_name, "%s", target->name);
  else
    effect_name(effect, cost.pass_name, sizeof cost.pass_name);
}

static void end_pass(void) { cost.pass_name[0] = '\0'; }

static PassCost *find_pass(const Passes *passes, const char *name, uint64_t canvas) {
  ARRAY_EACH (pass, *passes)
    if (pass->canvas == canvas && strncmp(pass->name, name, COST_MAX_NAME - 1) == 0) return pass;
  return NULL;
}

static PassCost *enter_pass(Passes *passes, const char *name, uint64_t canvas) {
  PassCost *pass = find_pass(passes, name, canvas);
  if (pass) return pass;
  if (passes->count == COST_MAX_PASSES) return &ARRAY_LAST(*passes);
  bool is_last = passes->count == COST_MAX_PASSES - 1;
  ARRAY_PUSH(*passes, (PassCost){.canvas = is_last ? 0 : canvas});
  snprintf(ARRAY_LAST(*passes).name, COST_MAX_NAME, "%s", is_last ? "all other passes" : name);
  return &ARRAY_LAST(*passes);
}

static void begin_work(const char *name, uint64_t canvas) {
  cost_leave_script();
  Record *record = cost.current;
  PassCost *pass = enter_pass(&record->passes, name, canvas);
  pass->draw_calls++;
  size_t index = (size_t)(pass - record->passes.items), span = record->timer.stamps / 2;
  if (span_is_open(record)) {
    if (record->span_passes[span] == index || span == MAX_SPANS - 1) return;
    timer_stamp(&record->timer);
    span++;
  }
  record->span_passes[span] = index;
  timer_stamp(&record->timer);
}

static void begin_draw_or_dispatch(const Shader *shader, const Texture *canvas) {
  if (!cost.current) return;
  if (!canvas) {
    char name[COST_MAX_NAME];
    effect_name(shader, name, sizeof name);
    begin_work(name, 0);
  } else if (cost.pass_name[0]) {
    begin_work(cost.pass_name, 0);
  } else if (canvas == screen_canvas()) {
    begin_work("screen", 0);
  } else {
    begin_work(canvas->name ? canvas->name : "copies for effects", canvas->object.number);
  }
}

static void end_work(void) {
  if (!cost.current) return;
  size_t span = cost.current->timer.stamps / 2;
  if (span < LONE_SPANS || (cost.pass_name[0] && span < MAX_SPANS - 1)) timer_stamp(&cost.current->timer);
  cost_enter_script();
}

static const Observer OBSERVER = {.work_began = begin_draw_or_dispatch,
                                  .work_ended = end_work,
                                  .effect_began = begin_effect,
                                  .effect_ended = cost_enter_script,
                                  .pass_began = begin_pass,
                                  .pass_ended = end_pass};

void cost_measure(bool on) {
  if (on == cost.is_on) return;
  for (Record *record = cost.records; record < cost.records + FRAMES_IN_FLIGHT; record++) {
    timer_close(&record->timer);
    ARRAY_FREE(record->passes);
  }
  ARRAY_FREE(cost.passes);
  line_cost_forget();
  memset(&cost, 0, sizeof cost);
  cost.is_on = on;
  observer_subscribe(&OBSERVER, on);
}

static void release(void) { cost_measure(false); }
ROOT_STATE(cost, LIFETIME_CONTEXT, release)

static void collect(Record *record) {
  for (size_t span = 0; span < record->timer.stamps / 2; span++) {
    double seconds = timer_seconds(&record->timer, 2 * span);
    record->passes.items[record->span_passes[span]].seconds += seconds;
    record->cost.gpu += seconds;
  }
  ARRAY_EACH (pass, record->passes) {
    const PassCost *last = find_pass(&cost.passes, pass->name, pass->canvas);
    if (last && cost.runs_on) pass->seconds = last->seconds + SMOOTHING * (pass->seconds - last->seconds);
  }
  Passes spare = cost.passes;
  cost.passes = record->passes;
  record->passes = spare;
  if (cost.frame_count == COST_FRAMES)
    memmove(cost.frames, cost.frames + 1, --cost.frame_count * sizeof *cost.frames);
  cost.frames[cost.frame_count++] = record->cost;
}

bool cost_collect(void) {
  for (; cost.collected < cost.ended; cost.collected++) {
    Record *record = &cost.records[cost.collected % FRAMES_IN_FLIGHT];
    if (!timer_is_ready(&record->timer)) return false;
    collect(record);
  }
  return true;
}

size_t cost_frames(const FrameCost **frames) {
  *frames = cost.frames;
  return cost.frame_count;
}

size_t cost_passes(const PassCost **passes) {
  *passes = cost.passes.items;
  return cost.passes.count;
}
