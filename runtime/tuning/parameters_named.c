// Parameters as the command line and the control protocol name them: NAME=VALUE.
#include "base/log.h"
#include "base/path.h"
#include "base/text.h"
#include "tuning/automation.h"
#include "tuning/knobs.h"
#include "tuning/parameters.h"

#include <math.h>

// A built-in effect's everyday names must not catch what is meant for the sketch's own.
char *parameter_setting_name(const EffectParameter *declared) {
  if (declared->syntax != SYNTAX_BUILT_IN) return string_copy(declared->name);
  const char *effect = path_name(declared->file);
  return string_format("%.*s.%s", (int)strcspn(effect, "."), effect, declared->name);
}

char *parameter_full_name(const EffectParameter *declared) {
  bool is_shared = declared->syntax != SYNTAX_BUILT_IN && declared->syntax != SYNTAX_LUA;
  return is_shared ? string_format("%s:%s", declared->file, declared->name)
                   : parameter_setting_name(declared);
}

const Setting *parameter_setting(const EffectParameter *declared) {
  char *name = parameter_setting_name(declared), *full_name = parameter_full_name(declared);
  const Setting *setting = settings_find(full_name);
  if (!setting) setting = settings_find(name);
  free(full_name);
  free(name);
  return setting;
}

bool parameters_assign(const char *assignment, bool rounds, Error *error) {
  if (!strchr(assignment, '=')) return error_set(error, "expected NAME=VALUE, got '%.80s'", assignment);
  Setting setting = setting_parse(assignment);
  Parameters list = parameters_list();
  bool found = false, good = true;
  ARRAY_EACH (parameter, list) {
    char *name = parameter_setting_name(&(*parameter)->declared),
         *full_name = parameter_full_name(&(*parameter)->declared);
    bool is_named = strcmp(name, setting.name) == 0 || strcmp(full_name, setting.name) == 0;
    free(full_name);
    free(name);
    if (!good || !is_named) continue;
    double value[4] = {0};
    found = true;
    Setting given = setting;
    for (int i = 0; rounds && (*parameter)->declared.is_whole && i < given.count; i++)
      given.numbers[i] = round(given.numbers[i]);
    good = setting_read(&given, &(*parameter)->declared, value, error);
    if (good) parameter_set(*parameter, value);
  }
  if (!found) error_set(error, "there is no parameter '%.200s'", setting.name);
  ARRAY_FREE(list);
  free(setting.name);
  return found && good;
}

// Gives its last value by hand, which after a seek lies ahead. One that --set gave is still on the command
// line.
static bool is_unsaved(const Parameter *parameter, double value[4]) {
  const EffectParameter *declared = &parameter->declared;
  if (declared->is_event || !automation_last_value(parameter, value) ||
      parameter_values_equal(value, declared->defaults, declared->count))
    return false;
  const Setting *setting = parameter_setting(declared);
  double given[4] = {0};
  Error ignored;
  return !setting || !setting_read(setting, declared, given, &ignored) ||
         !parameter_values_equal(value, given, declared->count);
}

bool parameters_any_unsaved(void) {
  Parameters list = parameters_list();
  bool found = false;
  double value[4];
  ARRAY_EACH (each, list) found |= is_unsaved(*each, value) || knobs_are_changed(*each);
  ARRAY_FREE(list);
  return found;
}

void parameters_report_unsaved(void) {
  Parameters list = parameters_list();
  ARRAY_EACH (each, list) {
    const EffectParameter *declared = &(*each)->declared;
    double last[4];
    if (knobs_are_changed(*each)) log_info("bound to a knob but not saved to source: %s", declared->name);
    if (!is_unsaved(*each, last)) continue;
    Text value = {0};
    for (int i = 0; i < declared->count && !declared->has_text_items; i++)
      text_addf(&value, "%s%g", i ? "," : "", last[i]);
    char *name = parameter_setting_name(declared);
    log_info("tuned but not saved to source: %s=%s", name,
             declared->has_text_items ? declared->labels.items[(size_t)last[0]] : value.chars);
    free(name);
    free(value.chars);
  }
  ARRAY_FREE(list);
}
