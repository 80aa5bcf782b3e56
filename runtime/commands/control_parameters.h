// The control commands that list, set and save parameters. Each adds its fields to `answer`.
#pragma once

#include "base/error.h"

#include <json.h>

bool control_list_parameters(const char *argument, json_object *answer, Error *error);
bool control_set_parameter(const char *argument, json_object *answer, Error *error);
bool control_bind_parameter(const char *argument, json_object *answer, Error *error);
bool control_save_parameters(const char *argument, json_object *answer, Error *error);
