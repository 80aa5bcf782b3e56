#include "app/control_parameters.h"

#include "base/utf8.h"
#include "draw/parameters.h"
#include "draw/parameters_save.h"

static json_object *new_string(const char *string) {
  char *valid = utf8_repair(string);
  json_object *object = json_object_new_string(valid);
  free(valid);
  return object;
}

static json_object *new_entry(const char *name, const char *file, int line) {
  json_object *entry = json_object_new_object();
  json_object_object_add(entry, "name", new_string(name));
  json_object_object_add(entry, "file", new_string(file));
  json_object_object_add(entry, "line", json_object_new_int(line));
  return entry;
}

static json_object *new_component(const EffectParameter *declared, double value) {
  if (declared->has_text_items) return new_string(declared->labels.items[(size_t)value]);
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
    json_object *entry = new_entry(declared->name, declared->file, declared->line);
    json_object_object_add(entry, "kind", new_string(CONTROL_NAMES[declared->control]));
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
    json_object *entry =
        result->refusal ? new_entry(result->name, result->file, result->line) : new_string(result->name);
    if (result->refusal) json_object_object_add(entry, "message", new_string(result->refusal));
    json_object_array_add(result->refusal ? refused : saved, entry);
  }
  save_results_free(&results);
  json_object_object_add(answer, "saved", saved);
  json_object_object_add(answer, "refused", refused);
  return true;
}
