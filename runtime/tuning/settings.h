// Values from `--set NAME=VALUE`, which override the defaults of uniforms and parameters.
#pragma once

#include "dialects/effect_spec.h"

#include <stddef.h>

typedef struct {
  char *name;
  const char *text;
  int count; // 0 where the text is no number, list of numbers, truth value or colour
  double numbers[16];
  bool is_matched;
} Setting;

// For both, `assignment` must outlive the setting. The caller frees a parsed one's name.
Setting setting_parse(const char *assignment);
void settings_add(const char *assignment);
// A value with no name.
Setting setting_of_text(const char *text);
// NULL where there is none; the last one given wins.
const Setting *settings_find(const char *name);
// Counting from 0; NULL past the last.
const Setting *settings_at(size_t index);
void settings_close(void);
// The value as `size` numbers: one fills them all, and a colour gains or loses its alpha. Warns if it cannot.
bool setting_fit(const Setting *setting, int size, double *numbers);
// The value as one that the parameter can take.
bool setting_read(const Setting *setting, const EffectParameter *parameter, double value[4], Error *error);
void setting_warn(const Setting *setting, const char *cause);
// Notes a parameter or a uniform that a setting could name.
void settings_note_name(const char *name);
// Warns, once, of each setting that has named none. `is_expected` may vouch for a name that is yet to come.
void settings_warn_of_unmatched(bool (*is_expected)(const char *name));
// Gives each image input that a setting names that file, and closes up the slots of the rest.
void settings_name_images(EffectSpec *spec);
