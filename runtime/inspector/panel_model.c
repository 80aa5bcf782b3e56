// What the viewer's model holds, and the choice of its animation.
#include "inspector/inspector.h"
#include "inspector/refresh.h"
#include "inspector/ui/ui.h"
#include "session/viewer.h"
#include "session/viewer_animation.h"

#include <stdio.h>

static bool is_offered(void) { return viewer_model() != NULL; }

static void list_animation(uint32_t number, const char *name, float duration) {
  char label[RIG_NAME_BYTES + 32];
  snprintf(label, sizeof label, number ? "%s, %.2f s" : "%s", name, duration);
  ui_push_number((int)number);
  bool is_chosen = ui_selectable(label, number == viewer_animation(viewer_model()));
  ui_pop_id();
  if (!is_chosen) return;
  viewer_choose_animation(number);
  inspector_refresh();
}

static void draw(void) {
  if (!is_offered()) return;
  const ModelContents *contents = viewer_model()->contents;
  Float4 size = contents->bounds.most - contents->bounds.least;
  ui_textf(UI_DIM, "Triangles: %d. Materials: %zu. Lights: %zu.", mesh_triangle_count(contents->mesh),
           contents->paints.count, contents->rig.lights.count);
  ui_textf(UI_DIM, "Size: %.3g by %.3g by %.3g.", size[0], size[1], size[2]);
  ui_heading("Animations");
  if (!ui_begin_scroll("animations", 0, false)) return;
  list_animation(0, "Rest pose", 0);
  ARRAY_EACH (animation, contents->rig.animations)
    list_animation((uint32_t)(animation - contents->rig.animations.items) + 1, animation->name,
                   animation->duration);
  ui_end_scroll();
}

const Panel MODEL_PANEL = {.title = "Model", .draw = draw, .is_offered = is_offered};
