// One value that a person can tune. The registry, in parameters.h, makes and owns them.
#pragma once

#include "base/array.h"
#include "tuning/settings.h"

typedef struct Parameter {
  EffectParameter declared;
  char *real_path;    // of its file, however that was reached
  uint64_t file_hash; // a shader's: watch_hash of the text that declared it, or 0 where that is no file
  double value[4];
  bool is_tuned;  // by hand or by --set; otherwise it follows its default
  bool is_listed; // otherwise it is only remembered, in case it comes back
  bool read_by_top_level;
  bool is_edited;      // a save has given it another default, of which the automation has yet to hear
  int holders;         // the shaders that have it
  unsigned run, order; // the last run of the top level that it was seen in, and when
  unsigned obeyed_at, overridden_at; // the last drawings that used its value, and the script's in its place
  double scripts_value[4];
  void (*on_change)(const struct Parameter *parameter); // tells its holders of a tuned value; may be NULL
} Parameter;

typedef ARRAY(Parameter *) Parameters;

bool parameter_is_changed(const Parameter *parameter);
// Whether the script gives the uniform a value wherever it draws with it.
bool parameter_is_overridden(const Parameter *parameter);
// Which of a menu's items has this value, or -1.
int parameter_item(const EffectParameter *declared, double value);
bool parameter_values_equal(const double *a, const double *b, int count);
// By file and line: the script's first, the built-in effects' last.
void parameters_sort(Parameters *list);

// The rest are for the registry.

bool parameter_is_scripts(const Parameter *parameter);
bool parameter_is_namesake(const Parameter *parameter, const char *name, const char *real_path);
bool parameter_same_default(const EffectParameter *a, const EffectParameter *b);
// A menu's value follows its label. False if the new list lacks it.
bool parameter_translate_item(const EffectParameter *from, const EffectParameter *to, double *value);
// Tells nobody of the change.
void parameter_take_value(Parameter *parameter, const double value[4], bool is_tuned);
// The caller frees each copy, and the array.
Parameters parameters_copy(const Parameters *parameters);
void parameter_free(Parameter *parameter);
