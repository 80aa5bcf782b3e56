#include "draw/twins.h"

#include "draw/builtins.h"
#include "draw/screen.h"
#include "gpu/target.h"

bool twins_watch(Texture *canvas) {
  if (canvas->twin) return true;
  if (canvas == screen_picture()) {
    screen_keep_picture(); // which sets the picture apart from the canvas
    target_add_twin(screen_canvas());
    canvas = screen_picture();
  }
  target_add_twin(canvas);
  return !canvas->twin;
}

void twins_drop_all(void) {
  for (Texture *texture = NULL; (texture = objects_next(&TEXTURE_TYPE, texture));)
    OBJECT_ASSIGN(texture->twin, NULL);
}

void twins_start_over(void) {
  for (Texture *texture = NULL; (texture = objects_next(&TEXTURE_TYPE, texture));)
    if (texture->twin) target_match_twin(texture);
}

void twins_keep_unfiltered(Texture *canvas) {
  if (!canvas->twin || twins_unfiltered(canvas)) return;
  Texture *copy = target_duplicate(canvas->twin);
  if (copy) copy->version = frame_info.drawing;
}

Texture *twins_unfiltered(const Texture *canvas) {
  if (canvas == screen_picture()) canvas = screen_canvas();
  Texture *copy = canvas->twin ? canvas->twin->was : NULL;
  return copy && copy->version == frame_info.drawing ? copy : NULL;
}
