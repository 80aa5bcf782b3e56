#include "commands/control_parameters.h"

#include "commands/answers.h"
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
    json_object_object_add(entry, "kind", answer_string(CONTROL_NAMES[declared->control]));
    json_object_object_add(entry, "value", new_value(declared, (*parameter)->value));
    json_object_object_add(entry, "default", new_value(declared, declared->defaults));
    json_object_array_add(entries, entry);
  }
  ARRAY_FREE(list);
  json_object_object_add(answer, "parameters", entries);
  return true;
}

bool control_set_parameter(const char *argument, json_object *answer, Error *error) {
  (void)answer;
  return parameters_assign(argument, error);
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
