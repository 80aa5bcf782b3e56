// The one way in which debuggers watch the renderer, which never names them.
#pragma once

#include "render/shader.h"
#include "render/submit.h"

// Any member may be NULL. Rectangles are pixels from the bottom left.
typedef struct {
  // These bracket the GPU's work for a draw into `canvas`, or for a dispatch where that is NULL.
  void (*work_began)(const Shader *shader, const Texture *canvas);
  void (*work_ended)(void);
  // This comes just before a draw, whose target is bound too. It may leave anything else bound.
  void (*drawing)(const IssuedDraw *draw);
  // These follow the work.
  void (*drew)(const IssuedDraw *draw);
  void (*dispatched)(const Shader *shader);

  // These bracket an effect. `filtered` is the canvas whose picture it reads, or NULL.
  void (*effect_began)(const Shader *shader, Texture *filtered);
  void (*effect_ended)(void);
  // These bracket one of its passes. `target` is NULL for the pass that draws the output.
  void (*pass_began)(const Shader *effect, const Texture *target);
  void (*pass_ended)(void);

  // The sketch is about to clear a canvas, to this straight colour.
  void (*clearing)(const Texture *canvas, const float color[4], bool whole);
  // The sketch is about to read a texture. `into` is NULL where the pixels go to the script or to a file.
  void (*reading)(const Texture *texture, const Texture *into);
  // The sketch is filling a texture from a list.
  void (*listing_pixels)(const float *channels, size_t count, Format format);
  // Reports a mistake at the script's current call. Where nobody takes it, it is a warning.
  void (*mistake)(const char *problem, const char *advice);

  // These follow each change of pixels that is not a draw, Luster's own included.
  void (*filled)(Texture *canvas, const Clear *clear);
  void (*wrote)(Texture *texture, Rect rect);
  void (*copied)(Texture *from, Rect area, Texture *to, int x, int y);
  void (*swapped)(Texture *a, Texture *b);

  // Set to be shown where things went that Luster culls before it draws, such as glyphs out of view.
  bool wants_culled;
  // Whether the next shape under a sketch's own shader should be a draw by itself.
  bool (*wants_alone)(void);
} Observer;

enum { MAX_OBSERVERS = 8 };

// The observer must outlive its subscription. Subscribing again, or ending one that has ended, does nothing.
void observer_subscribe(const Observer *observer, bool on);
// Hides the work in between from them all, since it is no part of the picture.
void observers_look_away(bool on);
// The subscribers, ended by NULL.
const Observer *const *observers(void);
bool observers_want_culled(void);
bool observers_want_alone(void);
void observers_report_mistake(const char *problem, const char *advice);

// Tells every subscriber of an event. `arguments` has its own brackets.
#define NOTIFY(event, arguments)                                                                             \
  for (const Observer *const *each = observers(); *each; each++)                                             \
    if ((*each)->event) (*each)->event arguments // NOLINT(bugprone-macro-parentheses)
