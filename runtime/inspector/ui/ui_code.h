// The widgets of the Shader panel: rows of source, with values and small plots beside them.
#pragma once

#include "inspector/ui/ui.h"

#ifdef __cplusplus
extern "C" {
#endif

// The rest go between these two.
void ui_begin_code(void);
void ui_end_code(void);
// Where so many rows would be out of view, leaves their room empty and returns true.
bool ui_code_skip_rows(int count);
// A `number` of 0 is not shown. With `has_value`, ui_code_value must follow.
void ui_code_row(int number, const char *code, bool is_dim, bool has_value);

typedef struct {
  const char *name, *numbers, *times;
  UiTone tone;
  const float *plotted; // `series` lists of `count` numbers; one alone gets no plot
  int series, count;
  bool is_chosen;
} UiCodeValue;

// Returns whether it was clicked. Sets `pointed` to the turn of the plot that the mouse is on, or -1.
bool ui_code_value(const UiCodeValue *value, int *pointed);
// Shown at once, while the mouse is on the value before it.
void ui_code_explain(const char *text);

// A bar of so many RGB colours, for a legend. It may stand anywhere.
void ui_code_ramp(const float *colors, int count);

#ifdef __cplusplus
}
#endif
