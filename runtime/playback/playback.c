#include "playback/playback.h"

#include "assets/assets.h"
#include "base/root.h"
#include "base/utf8.h"
#include "controllers/midi.h"
#include "controllers/osc.h"
#include "controllers/readings.h"
#include "debug/cost.h"
#include "os/clock.h"
#include "playback/history.h"
#include "playback/probing.h"
#include "playback/seek.h"
#include "playback/take.h"
#include "render/screen.h"
#include "session/display.h"
#include "session/run.h"

#include <math.h>

// A run with no window keeps a calendar of its own, so that it repeats: from noon on 1 January 2024, in UTC.
enum { FIXED_DATE = 1704110400 };

Playback playback;

void playback_forget_late_evals(void) {
  ARRAY_EACH (eval, playback.late_evals) free(eval->code);
  ARRAY_FREE(playback.late_evals);
}
static void release(void) {
  playback_forget_late_evals();
  free(playback.typed.chars);
}

ROOT_STATE(playback, LIFETIME_CONTEXT, release)
ROOT_REWOUND_MEMBER(playback, wants_restart)

static void add_date(Frame *frame) {
  double start = app_has_window() ? 0 : FIXED_DATE, since = app_has_window() ? clock_date() : frame->time;
  struct tm parts = clock_local_date(start + floor(since));
  frame->unix_time = start + since;
  frame->date[0] = parts.tm_year + 1900;
  frame->date[1] = parts.tm_mon + 1;
  frame->date[2] = parts.tm_mday;
  frame->date[3] = parts.tm_hour * 3600 + parts.tm_min * 60 + parts.tm_sec + fmod(since, 1);
}

static void add_size(Frame *frame) {
  frame->pixels[0] = screen_spec()->width;
  frame->pixels[1] = screen_spec()->height;
  frame->density = screen_spec()->density;
}

static Frame complete(Frame frame) {
  if (frame.phase != PHASE_TOP_LEVEL) frame.input = playback.input;
  add_date(&frame);
  add_size(&frame);
  return frame;
}

bool playback_is_recorded(void) { return !playback.is_live && timeline_next_number() < take_length(); }

static Frame next_frame(void) {
  if (!playback_is_recorded()) return complete(timeline_next());
  Frame frame = take_frame(timeline_next_number());
  frame.is_replayed = frame.number < playback.frames_run;
  return frame;
}

static void record_controllers(const Frame *frame) {
  if (frame->is_recorded) return;
  if (app.options->command != COMMAND_RUN) readings_truncate(0); // nothing will go back to them
  midi_record(frame->number);
  osc_record(frame->number);
}

bool playback_open(const Options *options, const Client *sketch_client, Error *error) {
  if (!app_open(options, sketch_client, error)) return false;
  playback.speed = 1;
  playback_restart();
  display_show();
  return true;
}

void playback_restart(void) {
  if (!playback.is_live && take_length() > 0) playback_go_live(); // for the window's own size
  Frame frame = complete((Frame){.phase = PHASE_TOP_LEVEL});
  take_begin(&frame);
  playback_end_loop();
  playback.is_live = take_length() == 0;
  playback.is_broken = playback.wants_restart = false;
  playback_forget_late_evals();
  playback.frames_run = 0;
  playback.frames_played = take_length();
  take_tune(0);
  frame = take_top_level();
  app_frame(&frame);
}

static bool is_modifier(int button) {
  return button >= input_button("shift") && button <= input_button("super");
}

static void follow_window(const Input *real) {
  if (real->has_moved)
    input_apply(&playback.input, &(Event){EVENT_MOVE, .x = real->mouse[0], .y = real->mouse[1]});
  playback.requests[REQUEST_REDRAW] += display_follow_window(clock_now());
}

// The input goes on from the last recorded frame's, so the sketch sees a release for each key that it held.
void playback_go_live(void) {
  if (playback.is_live) return;
  playback.is_live = true;
  Input real = playback.input, *input = &playback.input;
  int last = timeline_next_number() - 1;
  *input = last >= 0 && last < take_length() ? take_frame(last).input : (Input){0};
  input_consume(input);
  midi_lift_notes(last);
  for (int button = 0; button < INPUT_MAX_BUTTONS; button++) {
    if (!real.down[button])
      input_apply(input, &(Event){EVENT_RELEASE, .button = button});
    else if (app_has_window() && is_modifier(button))
      input_apply(input, &(Event){EVENT_PRESS, .button = button});
  }
  memcpy(input->untaken, real.untaken, sizeof real.untaken);
  memcpy(input->gamepads, real.gamepads, sizeof real.gamepads);
  if (app_has_window()) follow_window(&real);
  input->is_captured = real.is_captured;
}

static bool is_lusters_own(int key) {
  static const char *const KEYS[] = {"f1", "f2", "f5", "f6", "f7", "f9", "f11", "f12"};
  for (size_t i = 0; i < COUNT_OF(KEYS); i++)
    if (key == input_button(KEYS[i])) return true;
  return key == input_button("escape") && !run_reads_escape();
}

// A modifier alone is most often the start of Shift+F7, or of a switch to the editor.
static bool takes_over(const Event *event, bool is_deliberate) {
  bool has_button = event->kind == EVENT_PRESS || event->kind == EVENT_RELEASE;
  if (has_button && is_lusters_own(event->button)) return false;
  if (event->kind == EVENT_GAMEPAD && event->x != 0 && event->control >= GAMEPAD_AXES &&
      event->control != GAMEPAD_CONNECTED)
    return true;
  return is_deliberate || (event->kind == EVENT_PRESS && !is_modifier(event->button));
}

// The recording is cut only when the next frame runs, so a seek still undoes a click on a paused picture.
void playback_take_event(const Event *event, bool is_deliberate) {
  if (!playback.is_live && takes_over(event, is_deliberate)) playback_go_live();
  input_apply(&playback.input, event);
  if (event->kind == EVENT_CHARACTER)
    playback_type(utf8_encode(event->character, (char[UTF8_MAX_BYTES + 1]){0}), is_deliberate);
}

static void pass_on_typing(void) {
  Text *typed = &playback.typed;
  size_t taken = typed->length ? input_type(&playback.input, typed->chars) : 0;
  if (taken) memmove(typed->chars, typed->chars + taken, (typed->length -= taken) + 1);
}

void playback_type(const char *text, bool is_deliberate) {
  if (is_deliberate) playback_go_live();
  if (playback.is_live) text_add(&playback.typed, text);
  pass_on_typing();
}

static void consume_input(void) {
  input_consume(&playback.input);
  pass_on_typing();
}

void playback_end_loop(void) { playback.loop.first = playback.loop.end = 0; }

static bool draw(const Frame *frame) {
  cost_begin_frame(frame->phase == PHASE_STEP && !playback.paused && !frame->is_unseen);
  bool good = probing_run_frame(frame);
  cost_end_frame(good);
  return good;
}

static void tune(const Frame *next) {
  take_tune(next->number);
  unsigned top_levels = objects_recordings();
  app_tune(next);
  if (objects_recordings() != top_levels) history_note(CHANGE_CODE);
}

static bool run(const Frame *frame, bool commits) {
  if (commits && !playback.is_broken) history_begin_step();
  record_controllers(frame);
  tune(frame);
  double start = clock_now();
  playback.is_broken = !draw(frame);
  if (playback.is_broken) return false;
  if (commits) playback_forget_late_evals();
  history_add_work(clock_now() - start);
  timeline_move_past(frame);
  if (frame->number == take_length() && app.options->command == COMMAND_RUN) take_append(frame);
  if (playback.frames_run <= frame->number) playback.frames_run = frame->number + 1;
  if (commits) history_end_step();
  return true;
}

static void cut_recording(int length) {
  take_truncate(length);
  history_forget_after(length);
  playback.frames_run = playback.frames_played = length;
}

bool playback_step(double elapsed) {
  int number = timeline_next_number();
  if (playback.is_live && number < take_length()) cut_recording(number);
  if (!playback_is_recorded()) {
    playback_go_live();
    timeline_set_elapsed(elapsed);
  }
  Frame frame = next_frame();
  frame.is_hurried = app_has_window() && !playback.paused && !seek_progress().is_under_way;
  bool good = run(&frame, true);
  consume_input();
  if (good && playback.frames_played <= number) playback.frames_played = number + 1;
  if (!playback_is_recorded()) playback_go_live();
  return good;
}

bool playback_step_aside(double share) {
  Frame frame = next_frame();
  tune(&frame);
  frame.time += share * frame.step;
  frame.step += share * frame.step;
  frame.is_replayed = frame.is_unseen = true;
  bool was_quitting = app.quitting, good = draw(&frame);
  app.quitting = was_quitting;
  return good;
}

bool playback_catch_up(bool commits) {
  Frame frame = take_frame(timeline_next_number());
  frame.is_replayed = frame.is_unseen = frame.number < playback.frames_run;
  return run(&frame, commits);
}

void playback_pass_frame(bool is_shown) {
  playback_go_live();
  timeline_set_elapsed(USUAL_STEP);
  Frame frame = complete(timeline_next());
  if (is_shown) {
    run(&frame, false);
  } else {
    take_append(&frame);
    timeline_move_past(&frame);
  }
  consume_input();
}

void playback_redraw(void) {
  int number = timeline_next_number() - 1;
  if (number < 0) return;
  Frame frame = complete(timeline_shown());
  if (playback_is_recorded()) {
    frame = take_frame(number);
    frame.phase = PHASE_REDRAW;
    input_consume(&frame.input);
    add_size(&frame);
  }
  frame.is_recorded = true;
  draw(&frame);
}

Answer playback_eval(const char *code, EvalStyle style) {
  Frame frame = next_frame();
  frame.is_replayed = false;
  Answer answer = app_eval(&frame, code, style);
  if (!answer.may_have_changed) return answer;
  if (playback.is_broken)
    ARRAY_PUSH(playback.late_evals, (Eval){string_copy(code), style});
  else
    history_note(CHANGE_EVAL);
  return answer;
}

void playback_repeat_late_evals(void) {
  Frame frame = next_frame();
  frame.is_replayed = frame.is_unseen = true;
  ARRAY_EACH (eval, playback.late_evals) {
    free(app_eval(&frame, eval->code, eval->style).text);
    history_note(CHANGE_EVAL);
  }
  playback_forget_late_evals();
}

bool playback_reload(bool again) {
  if (!playback.is_broken) history_keep_up();
  take_tune(timeline_next_number());
  unsigned saves = app.saves, top_levels = objects_recordings();
  if (!(again ? app_reload_again() : app_reload())) return false;
  history_note(objects_recordings() != top_levels ? CHANGE_CODE : CHANGE_VALUES);
  if (app.saves == saves) return true;
  if (!playback.is_broken && !*assets_losses()) history_keep_now();
  history_note(CHANGE_SAVE);
  return true;
}
