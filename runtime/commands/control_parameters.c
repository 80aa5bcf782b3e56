#include "commands/control_parameters.h"

#include "commands/answers.h"
#include "dialects/knob_text.h"
#include "tuning/knobs.h"
#include "tuning/parameters.h"
#include "tuning/parameters_save.h"

static json_object *new_component(const EffectParameter *declared, double value) {
  if (declared->has_text_items) return answer_string(declared->labels.items[(size_t)value]);
  return declared->control == CONTROL_TOGGLE ? json_object_new_boolean(value != 0)
                                             : json_object_new_double(value);
}

static json_object *new_value(const EffectParameter *declared, const double *value) {
  if (declared->count == 1) return new_component(declared, *value);
  json_object *list = json_object_new_array();
  for (int i = 0; i < declared->count; i++) json_object_array_add(list, new_component(declared, value[i]));
  return list;
}

bool control_list_parameters(const char *argument, json_object *answer, Error *error) {
  (void)argument, (void)error;
  json_object *entries = json_object_new_array();
  Parameters list = parameters_list();
  ARRAY_EACH (parameter, list) {
    const EffectParameter *declared = &(*parameter)->declared;
    json_object *entry = answer_place(declared->file, declared->line, "name", declared->name);
    char *setting = parameter_full_name(declared);
    json_object_object_add(entry, "setting", answer_string(setting));
    free(setting);
    json_object_object_add(entry, "kind", answer_string(CONTROL_NAMES[declared->control]));
    json_object_object_add(entry, "value", new_value(declared, (*parameter)->value));
    json_object_object_add(entry, "default", new_value(declared, declared->defaults));
    Knob knobs[4];
    Text text = {0};
    for (int i = 0; i < 4; i++) knobs[i] = knob_of(*parameter, i);
    knobs_print(&text, knobs);
    if (text.chars) json_object_object_add(entry, "midi", answer_string(text.chars));
    free(text.chars);
    json_object_array_add(entries, entry);
  }
  ARRAY_FREE(list);
  json_object_object_add(answer, "parameters", entries);
  return true;
}

bool control_set_parameter(const char *argument, json_object *answer, Error *error) {
  (void)answer;
  return parameters_assign(argument, false, error);
}

bool control_bind_parameter(const char *argument, json_object *answer, Error *error) {
  (void)answer;
  Parameters list = parameters_list();
  bool found = false;
  ARRAY_EACH (parameter, list) {
    const EffectParameter *declared = &(*parameter)->declared;
    for (int i = 0; !found && declared->control == CONTROL_SLIDER && i < declared->count; i++) {
      char *own = parameter_setting_name(declared),
           *name = string_format(declared->count > 1 ? "%s.%c" : "%s", own, "xyzw"[i]);
      if ((found = strcmp(name, argument) == 0)) knobs_listen(*parameter, i);
      free(name);
      free(own);
    }
  }
  ARRAY_FREE(list);
  return found || error_set(error, "there is no slider '%.200s'", argument);
}

bool control_save_parameters(const char *argument, json_object *answer, Error *error) {
  (void)argument, (void)error;
  json_object *saved = json_object_new_array(), *refused = json_object_new_array();
  SaveResults results = parameters_save();
  ARRAY_EACH (result, results) {
    json_object *entry = result->refusal ? answer_place(result->file, result->line, "name", result->name)
                                         : answer_string(result->name);
    if (result->refusal) json_object_object_add(entry, "message", answer_string(result->refusal));
    json_object_array_add(result->refusal ? refused : saved, entry);
  }
  save_results_free(&results);
  json_object_object_add(answer, "saved", saved);
  json_object_object_add(answer, "refused", refused);
  return true;
}
