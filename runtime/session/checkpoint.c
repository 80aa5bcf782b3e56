#include "session/checkpoint.h"

#include "base/memory.h"
#include "base/root.h"
#include "base/versions.h"
#include "debug/float_mirror.h"
#include "render/screen.h"

struct Checkpoint {
  RootCopy *states;
  ObjectsCopy *objects;
};

// The states go first, since they have a say in which objects are worth keeping.
Checkpoint *checkpoint_take(void) {
  objects_finish_deferred();
  Checkpoint *checkpoint = memory_new(1, sizeof *checkpoint);
  checkpoint->states = root_copy();
  checkpoint->objects = objects_copy();
  return checkpoint;
}

static void restore_states(void *states) { root_restore(states, false); }

static void restore_unseen_states(void *states) { root_restore(states, true); }

void checkpoint_restore(const Checkpoint *checkpoint) {
  objects_restore(checkpoint->objects, restore_states, checkpoint->states);
  float_mirror_start_over();
}

// The float mirrors go with the picture.
void checkpoint_restore_behind_picture(const Checkpoint *checkpoint) {
  Texture *picture = screen_copy_picture();
  objects_restore(checkpoint->objects, restore_unseen_states, checkpoint->states);
  screen_set_picture(picture);
  object_drop(picture);
  objects_collect();
}

void checkpoint_free(Checkpoint *checkpoint) {
  if (!checkpoint) return;
  root_free_copy(checkpoint->states);
  objects_free_copy(checkpoint->objects);
  free(checkpoint);
}

size_t checkpoints_bytes(void) { return root_copies_bytes() + objects_copies_bytes(); }

size_t checkpoint_cost(void) { return root_copy_cost() + objects_copy_cost(); }
