// The inspector: the time bar and the panels, drawn over the window alone.
#pragma once

#include "gpu/texture.h"
#include "inspector/refresh.h"
#include "window/event.h"

// One tab. Only `title` and `draw` are needed.
typedef struct {
  const char *title;
  // Lays out its widgets. It runs between frames and outside C++, so it may draw, read pixels and run Lua.
  void (*draw)(void);
  // Follows the panel coming into view and leaving it, be that by F1, another tab or the end of the run.
  void (*set_visible)(bool visible);
  // While the panel is in view: what the window shows in place of `picture`, which it may return.
  Texture *(*picture)(Texture *picture);
  // While it is in view: offers it a click on the picture, in window pixels, and then the drag that follows.
  bool (*point)(float x, float y, bool is_drag);
  // The width in em that it wants for now, or 0 for the usual one.
  float (*width)(void);
  // Whether it has a tab for now; NULL if it always does.
  bool (*is_offered)(void);
} Panel;

extern const Panel PARAMETERS_PANEL, PIXELS_PANEL, SHADER_PANEL, TEXTURES_PANEL, COST_PANEL, LUA_PANEL,
    CHECK_PANEL, MODEL_PANEL;

// Opens the inspector on that panel, or for NULL as it was left.
void inspector_show(const Panel *panel);

// The rest is for the live loop. With no window the inspector never opens.

// Returns whether the event was the inspector's alone.
bool inspector_take_event(const Event *event);
bool inspector_needs_painting(void);
bool inspector_is_open(void);
void inspector_hide(void);
// Ignores case. On failure lists the panels.
const Panel *inspector_find(const char *title, Error *error);
// NULL while it is closed or folded.
const Panel *inspector_panel(void);

// The strips of the window, in logical units, that it takes at the left and the right.
void inspector_sides(float *left, float *right);
// Runs the panel, and keeps within `bottom` logical units of the top.
void inspector_lay_out(float bottom);
// Draws that over the window, straight after present_picture, whose plain drawing state ImGui counts on.
void inspector_render(void);
// Call it before the app closes.
void inspector_close(void);
