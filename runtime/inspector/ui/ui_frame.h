// Dear ImGui's context: its input, its frames and their drawing. Positions are window pixels.
#pragma once

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

bool ui_open(Error *error);
void ui_close(void);

// These take effect in the next frame, which sees only the last state of each button and key.
void ui_move_mouse(float x, float y);
void ui_lose_mouse(void);
void ui_set_button(int button, bool down); // as in platform/input.h
void ui_scroll(float x, float y);
void ui_type(uint32_t character);

// Whether a press here is meant for the inspector.
bool ui_claims_point(float x, float y);
bool ui_is_typing(void);
// Closes a menu or picker, and returns whether one was open.
bool ui_dismiss_popup(void);
// Lets go of the keyboard, the mouse and any menu.
void ui_let_go(void);

void ui_begin_frame(int width, int height, float density);
// False if some size was a guess, which another frame will settle.
bool ui_end_frame(void);
// Draws the last frame over the window, and leaves OpenGL's state as it was.
void ui_render(void);

// A text or control that the last frame showed.
typedef struct {
  const char *text;
  float x, y, width, height;
} UiWidget;
// Counting from 0; false past the last.
bool ui_widget(size_t index, UiWidget *widget);
