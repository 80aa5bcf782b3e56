// Values from `--set NAME=VALUE`, which override the defaults of uniforms and parameters.
#pragma once

#include "media/effect.h"

#include <stddef.h>

typedef struct {
  char *name;
  const char *text;
  int count; // 0 where the text is no number, list of numbers, truth value or colour
  double numbers[16];
} Setting;

// `assignment` must outlive the setting.
void settings_add(const char *assignment);
// NULL where there is none; the last one given wins.
const Setting *settings_find(const char *name);
// Counting from 0; NULL past the last.
const Setting *settings_at(size_t index);
void settings_close(void);
// The value as `size` numbers: one fills them all, and a colour gains or loses its alpha. Warns if it cannot.
bool setting_fit(const Setting *setting, int size, double *numbers);
// Gives each image input that a setting names that file, and closes up the slots of the rest.
void settings_name_images(EffectSpec *spec);
