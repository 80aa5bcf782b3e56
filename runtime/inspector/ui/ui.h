// The inspector's general widgets, for a panel's `draw`. Dear ImGui is behind them.
//
// Strings are shown as they are, whatever they hold. Sizes are in em, the height of the font; a size of 0
// fills what room is left, and a negative one leaves that much of it. A widget is known by its label and the
// ids pushed around it. Call a ui_end_* only if its ui_begin_* returned true.
#pragma once

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

#include "base/error.h"

typedef enum { UI_PLAIN, UI_DIM, UI_ACCENT, UI_GOOD, UI_WARNING, UI_ERROR } UiTone;

// Text
void ui_text(UiTone tone, const char *text);
void ui_textf(UiTone tone, const char *format, ...) PRINTF_LIKE(2);
void ui_wrapped(UiTone tone, const char *text);
// One line, cut short with an ellipsis where it does not fit; the whole of it is then its tooltip.
void ui_clipped(UiTone tone, const char *text);
// Against the right edge of the room left, for numbers.
void ui_right(UiTone tone, const char *text);
// A small title with a rule, over a group.
void ui_heading(const char *text);
// Between these two, text is monospaced.
void ui_push_code_font(void);
void ui_pop_font(void);
// For the widget before it.
void ui_tooltip(const char *text);

// Controls. Each returns true when it is clicked or changed.
bool ui_button(const char *label);
// The one that a panel is mainly for.
bool ui_main_button(const char *label);
bool ui_checkbox(const char *label, bool *on);
// A row that lights up under the mouse. In a table it spans every column.
bool ui_selectable(const char *label, bool selected);
// Controls between these two are greyed out if `disabled`.
void ui_push_disabled(bool disabled);
void ui_pop_disabled(void);

// A line being typed, with the earlier ones that Up and Down bring back. All zeros is a new one.
enum { UI_PROMPT_BYTES = 1024, UI_PROMPT_HISTORY = 32 };
typedef struct {
  char typed[UI_PROMPT_BYTES], history[UI_PROMPT_HISTORY][UI_PROMPT_BYTES]; // the newest first
  int count, recalled;
} UiPrompt;
// As wide as the room left. Returns the line when Enter is pressed on one, or NULL. It keeps the keyboard.
const char *ui_prompt(const char *hint, UiPrompt *prompt);

// Layout
void ui_same_line(void);
void ui_space(float height);
void ui_separator(void);
// Lowers the text that follows to line up with controls on its row.
void ui_align_with_controls(void);
void ui_push_id(const char *id);
void ui_push_number(int id);
void ui_pop_id(void);
float ui_room_width(void);
float ui_room_height(void);
// The height of a row of controls, with its spacing.
float ui_row_height(void);
// Window pixels in an em.
float ui_em(void);

// `widths` has one for each column; those of 0 share what the others leave.
bool ui_begin_table(const char *id, int columns, const float *widths);
// Moves to the next cell, the first included, and to a new row after the last column.
void ui_cell(void);
void ui_end_table(void);

// A region that scrolls, and shrinks to fit less. One that `follows` stays at its end as it grows, unless
// the user has scrolled away.
bool ui_begin_scroll(const char *id, float height, bool follows);
void ui_end_scroll(void);

// Where the mouse is, in window pixels from the top left. False unless it is on the picture, clear of the
// inspector.
bool ui_mouse_on_picture(float *x, float *y);

#ifdef __cplusplus
}
#endif
