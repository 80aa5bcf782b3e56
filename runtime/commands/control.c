#include "commands/control.h"

#include "base/words.h"
#include "commands/answers.h"
#include "commands/control_parameters.h"
#include "commands/control_probe.h"
#include "commands/control_time.h"
#include "commands/loop.h"
#include "inspector/inspector.h"
#include "inspector/ui/ui_frame.h"
#include "os/descriptor.h"
#include "os/terminal.h"
#include "playback/playback.h"

#include <errno.h>
#include <json.h>
#include <stdio.h>

enum { MAX_LINE_BYTES = 16 << 20 };

// It is open before the app and after it, so it does not hang from the root.
static struct {
  FILE *answers;
  int commands; // a descriptor
  Text pending;
  bool overlong;
} control;

// The sketch, and any command that it runs, is left an empty standard input, so that neither can take a line.
void control_open(void) {
  control.commands = terminal_take_input();
  control.answers = terminal_take_output();
}

void control_close(void) {
  if (control.answers) fclose(control.answers);
  free(control.pending.chars);
}

#define COMMAND(name)                                                                                        \
  static bool name(const char *argument __attribute__((unused)),                                             \
                   json_object *answer __attribute__((unused)), Error *error __attribute__((unused)))

COMMAND(run_step) {
  char *end = NULL;
  long long count = *argument ? strtoll(argument, &end, 10) : 1;
  if ((end && *end) || count < 0 || count > INT32_MAX)
    return error_set(error, "step needs a count of frames, not '%.40s'", argument);
  while (count-- > 0 && !app_should_quit()) loop_step_once();
  json_object_object_add(answer, "frame", json_object_new_int(timeline_next_number()));
  return true;
}

COMMAND(run_eval) {
  Answer result = playback_eval(argument, EVAL_PLAIN);
  loop_obey_restart();
  inspector_refresh();
  if (result.failed)
    *error = result.error;
  else
    answer_add_string(answer, "value", result.text);
  free(result.text);
  return !result.failed;
}

COMMAND(run_status) {
  json_object *errors = json_object_new_array();
  const Fault *fault;
  for (size_t i = 0; (fault = app_fault(i)); i++)
    json_object_array_add(
        errors, answer_place(fault->error.file, fault->error.line, "message", fault->error.message));
  json_object_object_add(answer, "frame", json_object_new_int(timeline_next_number()));
  json_object_object_add(answer, "time", json_object_new_double(timeline_next().time));
  json_object_object_add(answer, "paused", json_object_new_boolean(playback.paused));
  json_object_object_add(answer, "errors", errors);
  return true;
}

COMMAND(run_screenshot) { return app_screenshot(argument, error); }

COMMAND(run_pause) {
  inspector_refresh();
  return playback.paused = true;
}

COMMAND(run_resume) {
  playback.paused = false;
  return true;
}

COMMAND(run_restart) {
  loop_restart();
  loop_present();
  return true;
}

static json_object *list_widgets(void) {
  json_object *list = json_object_new_array();
  UiWidget widget;
  for (size_t i = 0; inspector_is_open() && ui_widget(i, &widget); i++) {
    json_object *entry = json_object_new_object();
    answer_add_string(entry, "text", widget.text);
    json_object_object_add(entry, "x", json_object_new_int((int)widget.x));
    json_object_object_add(entry, "y", json_object_new_int((int)widget.y));
    json_object_object_add(entry, "width", json_object_new_int((int)widget.width));
    json_object_object_add(entry, "height", json_object_new_int((int)widget.height));
    json_object_array_add(list, entry);
  }
  return list;
}

COMMAND(run_inspector) {
  if (app.options->headless) return error_set(error, "the inspector needs a window");
  if (strcmp(argument, "off") == 0) {
    inspector_hide();
  } else if (*argument) {
    const Panel *panel = inspector_find(argument, error);
    if (!panel) return false;
    inspector_show(panel);
    loop_present();
  }
  json_object_object_add(answer, "open", json_object_new_boolean(inspector_is_open()));
  answer_add_string(answer, "panel", inspector_panel() ? inspector_panel()->title : "");
  json_object_object_add(answer, "widgets", list_widgets());
  return true;
}

COMMAND(run_quit) {
  app_quit(0);
  return true;
}

typedef enum { NO_ARGUMENT, MAY_HAVE_ARGUMENT, NEEDS_ARGUMENT } Takes;

static const struct {
  const char *name;
  Takes takes;
  bool (*run)(const char *argument, json_object *answer, Error *error);
} COMMANDS[] = {
    {"step", MAY_HAVE_ARGUMENT, run_step},
    {"eval", NEEDS_ARGUMENT, run_eval},
    {"status", NO_ARGUMENT, run_status},
    {"screenshot", NEEDS_ARGUMENT, run_screenshot},
    {"pause", NO_ARGUMENT, run_pause},
    {"resume", NO_ARGUMENT, run_resume},
    {"restart", NO_ARGUMENT, run_restart},
    {"quit", NO_ARGUMENT, run_quit},
    {"parameters", NO_ARGUMENT, control_list_parameters},
    {"set", NEEDS_ARGUMENT, control_set_parameter},
    {"bind", NEEDS_ARGUMENT, control_bind_parameter},
    {"save-parameters", NO_ARGUMENT, control_save_parameters},
    {"inspector", MAY_HAVE_ARGUMENT, run_inspector},
    {"mouse", NEEDS_ARGUMENT, control_move_mouse},
    {"press", NEEDS_ARGUMENT, control_press},
    {"release", NEEDS_ARGUMENT, control_release},
    {"type", NEEDS_ARGUMENT, control_type},
    {"gamepad", NEEDS_ARGUMENT, control_gamepad},
    {"probe", NEEDS_ARGUMENT, control_probe},
    {"seek", NEEDS_ARGUMENT, control_seek},
    {"loop", NEEDS_ARGUMENT, control_loop},
    {"history", NO_ARGUMENT, control_describe_history},
    {"replay", NO_ARGUMENT, control_replay},
    {"save-take", NEEDS_ARGUMENT, control_save_take},
};

static bool dispatch(char *line, size_t length, json_object *answer, Error *error) {
  if (control.overlong || length > MAX_LINE_BYTES)
    return error_set(error, "the line is longer than the limit of %d MiB", MAX_LINE_BYTES >> 20);
  if (strlen(line) < length) return error_set(error, "the line holds a zero byte");
  while (length > 0 && strchr(" \t\r", line[length - 1])) line[--length] = '\0';
  line += strspn(line, " \t");
  char *name = strsep(&line, " \t");
  const char *argument = line ? line + strspn(line, " \t") : "";

  const char *names[COUNT_OF(COMMANDS) + 1] = {0};
  for (size_t i = 0; i < COUNT_OF(COMMANDS); i++) names[i] = COMMANDS[i].name;
  int index = words_find(names, string_skip_bom(name));
  if (index < 0) return words_reject(names, name, "command", error);
  if (COMMANDS[index].takes == (*argument ? NO_ARGUMENT : NEEDS_ARGUMENT))
    return error_set(error, "%s %s argument", name, *argument ? "takes no" : "needs an");
  return COMMANDS[index].run(argument, answer, error);
}

static void add_error(json_object *answer, const Error *error) {
  Text text = {0};
  if (error->file[0]) text_addf(&text, error->line ? "%s:%d: " : "%s: ", error->file, error->line);
  text_add(&text, error->message);
  json_object_object_add(answer, "ok", json_object_new_boolean(false));
  answer_add_string(answer, "error", text.chars);
  free(text.chars);
}

json_object *control_answer(char *line, size_t length) {
  json_object *answer = json_object_new_object();
  json_object_object_add(answer, "ok", json_object_new_boolean(true));
  Error error;
  if (!dispatch(line, length, answer, &error)) add_error(answer, &error);
  control.overlong = false;
  return answer;
}

static void run_line(char *line, size_t length) {
  if (!answer_send(control.answers, control_answer(line, length))) app_quit(0);
}

static void run_whole_lines(size_t fresh) {
  char *line = control.pending.chars, *end = control.pending.chars + control.pending.length,
       *search = end - fresh;
  for (char *newline; !app_should_quit() && (newline = memchr(search, '\n', (size_t)(end - search)));) {
    *newline = '\0';
    run_line(line, (size_t)(newline - line));
    search = line = newline + 1;
  }
  control.overlong |= end - line > MAX_LINE_BYTES;
  control.pending.length = control.overlong ? 0 : (size_t)(end - line);
  if (line != control.pending.chars) memmove(control.pending.chars, line, control.pending.length);
}

void control_serve(double patience) {
  if (!descriptor_await_input(control.commands, patience)) return;
  char chunk[65536];
  ptrdiff_t size = descriptor_read(control.commands, chunk, sizeof chunk);
  if (size < 0 && (errno == EINTR || errno == EAGAIN)) return;
  if (size > 0) {
    text_append(&control.pending, chunk, (size_t)size);
    run_whole_lines((size_t)size);
    return;
  }
  if (control.pending.length > 0 || control.overlong) {
    text_add(&control.pending, "\n");
    run_whole_lines(1);
  }
  app_quit(0);
}
