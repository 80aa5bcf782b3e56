#include "commands/control_time.h"

#include "base/utf8.h"
#include "base/words.h"
#include "commands/loop.h"
#include "playback/playback.h"
#include "playback/take.h"
#include "playback/take_file.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>

static const double FURTHEST_MOUSE = 1e6;

bool control_move_mouse(const char *argument, json_object *answer, Error *error) {
  (void)answer;
  char *middle, *end;
  double x = strtod(argument, &middle), y = strtod(middle, &end);
  if (!isblank((unsigned char)*middle) || end == middle || *end ||
      !(fabs(x) <= FURTHEST_MOUSE && fabs(y) <= FURTHEST_MOUSE))
    return error_set(error, "mouse needs X and Y, each within %.0f of 0, such as 320 180, not '%.40s'",
                     FURTHEST_MOUSE, argument);
  playback_take_event(&(Event){EVENT_MOVE, .x = x, .y = y}, true);
  return true;
}

static bool send_button(EventKind kind, const char *name, Error *error) {
  int button = input_button(name);
  if (button < 0 && input_name_for(name))
    return error_set(error, "unknown key '%.40s' (did you mean '%s'?)", name, input_name_for(name));
  if (button < 0) return words_reject(INPUT_BUTTON_NAMES, name, "key", error);
  playback_take_event(&(Event){kind, .button = button}, true);
  return true;
}

bool control_press(const char *argument, json_object *answer, Error *error) {
  (void)answer;
  return send_button(EVENT_PRESS, argument, error);
}

bool control_release(const char *argument, json_object *answer, Error *error) {
  (void)answer;
  return send_button(EVENT_RELEASE, argument, error);
}

bool control_type(const char *argument, json_object *answer, Error *error) {
  (void)answer;
  if (utf8_find_invalid(argument, strlen(argument))) return error_set(error, "type needs text in UTF-8");
  playback_type(argument, true);
  return true;
}

bool control_gamepad(const char *argument, json_object *answer, Error *error) {
  (void)answer;
  char name[48], *middle, *end;
  int length = (int)strcspn(argument, " \t");
  snprintf(name, sizeof name, "%.*s", length, argument);
  int control = words_find(GAMEPAD_CONTROL_NAMES, name);
  if (control < 0) return words_reject(GAMEPAD_CONTROL_NAMES, name, "control", error);
  double value = strtod(argument + length, &middle);
  long number = strtol(middle, &end, 10);
  if (end == middle) number = 1;
  if (middle == argument + length || *end || !(fabs(value) <= 1) || number < 1 || number > INPUT_MAX_GAMEPADS)
    return error_set(
        error,
        "gamepad needs a control, a value from -1 to 1, and perhaps a number from 1 to %d, not '%.40s'",
        INPUT_MAX_GAMEPADS, argument);
  bool is_button = control >= GAMEPAD_AXES;
  if (is_button ? value != 0 && value != 1 : value < 0 && strstr(name, "trigger"))
    return error_set(error, "'%s' takes %s", name, is_button ? "0 or 1" : "a value from 0 to 1");
  playback_take_event(
      &(Event){EVENT_GAMEPAD, .gamepad = (int)number - 1, .control = GAMEPAD_CONNECTED, .x = 1}, true);
  playback_take_event(&(Event){EVENT_GAMEPAD, .gamepad = (int)number - 1, .control = control, .x = value},
                      true);
  return true;
}

// Returns what follows the number, or NULL.
static const char *read_frame(const char *text, int *frame) {
  char *end;
  long long number = strtoll(text, &end, 10);
  if (!isdigit((unsigned char)*text) || number > INT32_MAX) return NULL;
  *frame = (int)number;
  return end;
}

static bool add_frame(json_object *answer, bool good) {
  json_object_object_add(answer, "frame", json_object_new_int(timeline_next_number()));
  return good;
}

bool control_seek(const char *argument, json_object *answer, Error *error) {
  int frame;
  const char *end = read_frame(argument, &frame);
  if (!end || *end) return error_set(error, "seek needs the number of a frame, not '%.40s'", argument);
  return add_frame(answer, loop_seek(frame, error));
}

bool control_loop(const char *argument, json_object *answer, Error *error) {
  if (strcmp(argument, "off") == 0) {
    playback_end_loop();
    return add_frame(answer, true);
  }
  int first, last;
  const char *colon = read_frame(argument, &first),
             *end = colon && *colon == ':' ? read_frame(colon + 1, &last) : NULL;
  if (!end || *end || first >= last)
    return error_set(error, "loop needs A:B with A below B, such as 60:180, or 'off', not '%.40s'", argument);
  return add_frame(answer, loop_repeat(first, last, error));
}

bool control_replay(const char *argument, json_object *answer, Error *error) {
  (void)argument;
  return add_frame(answer, loop_replay(error));
}

bool control_save_take(const char *argument, json_object *answer, Error *error) {
  if (!take_save(argument, NULL, error)) return false;
  json_object_object_add(answer, "frames", json_object_new_int(take_length()));
  return true;
}

bool control_describe_history(const char *argument, json_object *answer, Error *error) {
  (void)argument, (void)error;
  json_object_object_add(answer, "recorded", json_object_new_int(take_length()));
  json_object_object_add(answer, "bytes", json_object_new_uint64(checkpoints_bytes()));
  if (playback.loop.end == 0) return true;
  json_object *range = json_object_new_array();
  json_object_array_add(range, json_object_new_int(playback.loop.first));
  json_object_array_add(range, json_object_new_int(playback.loop.end));
  json_object_object_add(answer, "loop", range);
  return true;
}
