#include "session/viewer_animation.h"

#include "base/root.h"
#include "scene/model_draw.h"

static struct {
  bool is_chosen;
  uint32_t chosen;
  struct {
    uint64_t mesh; // a reload makes another
    uint32_t animation;
    Box3 box;
  } reach;
} playing;
ROOT_STATE(playing, LIFETIME_FILES, NULL)

uint32_t viewer_animation(const Model *model) {
  size_t count = model->contents->rig.animations.count;
  return playing.is_chosen && playing.chosen <= count ? playing.chosen : count > 0;
}

void viewer_choose_animation(uint32_t animation) {
  playing.is_chosen = true;
  playing.chosen = animation;
}

Box3 viewer_reach(const Model *model) {
  enum { MOMENTS = 32 };
  const ModelContents *contents = model->contents;
  uint32_t animation = viewer_animation(model);
  if (!animation) return contents->bounds;
  if (playing.reach.mesh == contents->mesh->object.number && playing.reach.animation == animation)
    return playing.reach.box;
  playing.reach.mesh = contents->mesh->object.number;
  playing.reach.animation = animation;
  playing.reach.box = BOX_EMPTY;
  // The last moment is just short of the end, where the animation starts over.
  for (int i = 0; i < MOMENTS; i++) {
    double time = contents->rig.animations.items[animation - 1].duration * (double)i / (MOMENTS - 0.999);
    playing.reach.box = box_union(playing.reach.box,
                                  model_posed_bounds(contents, &(Pose){{time}, .animations = {animation}}));
  }
  return playing.reach.box;
}
