// The widgets of the Pixels, Textures, Cost and Lua panels. Textures are OpenGL's names, and colours RGB.
#pragma once

#include "inspector/ui/ui.h"

#ifdef __cplusplus
extern "C" {
#endif

// A row of buttons of which one is on. Returns whether that changed.
bool ui_segments(const char *const *labels, int count, int *chosen);
// Text after a dab of colour.
void ui_legend(const float color[3], UiTone tone, const char *text);
// In window pixels.
void ui_dock_edges(float *left, float *right);
// Circles a point of the picture, given in window pixels.
void ui_ring(float x, float y, const float color[3]);

// A card beside the mouse that enlarges a square texture, with the text between these two next to it.
void ui_begin_magnifier(unsigned texture, int pixels_across);
void ui_end_magnifier(void);

typedef struct {
  unsigned texture; // 0 for none
  const char *name, *facts, *origin;
} UiThumbnail;

// In pixels.
void ui_thumbnail_size(int *width, int *height);
// Where the next row would be out of view, leaves its room empty and returns true.
bool ui_skip_thumbnail(void);
// Returns whether it was clicked.
bool ui_thumbnail(const UiThumbnail *row, bool selected);

typedef struct {
  const float *values, *color;
} UiSeries;

// The first series is filled and the rest are lines. Each has `count` values, which end at the right edge.
void ui_graph(const UiSeries *series, int series_count, int count, int capacity, const char *unit);
// A bar behind the text that follows, across that part of the room left.
void ui_share(float share, const float color[3]);

typedef struct {
  const char *name, *value;
  UiTone value_tone;
  int depth;
  bool can_open, is_open;
} UiTreeRow;

// For a tree whose caller knows what is open. Returns whether one that can open was clicked.
bool ui_tree_row(const UiTreeRow *row);

#ifdef __cplusplus
}
#endif
