// The control commands for input, rewinding and takes.
#pragma once

#include "base/error.h"

#include <json.h>

bool control_move_mouse(const char *argument, json_object *answer, Error *error);
bool control_press(const char *argument, json_object *answer, Error *error);
bool control_release(const char *argument, json_object *answer, Error *error);
bool control_type(const char *argument, json_object *answer, Error *error);
bool control_gamepad(const char *argument, json_object *answer, Error *error);
bool control_seek(const char *argument, json_object *answer, Error *error);
bool control_loop(const char *argument, json_object *answer, Error *error);
bool control_replay(const char *argument, json_object *answer, Error *error);
bool control_save_take(const char *argument, json_object *answer, Error *error);
bool control_describe_history(const char *argument, json_object *answer, Error *error);
