#include "session/checkpoint.h"

#include "base/array.h"
#include "base/object.h"
#include "base/root.h"

struct Checkpoint {
  ObjectsCopy *objects;
  RootCopy *states;
};

Checkpoint *checkpoint_take(void) {
  Checkpoint *checkpoint = memory_new(1, sizeof *checkpoint);
  checkpoint->objects = objects_copy();
  checkpoint->states = root_copy();
  return checkpoint;
}

void checkpoint_restore(const Checkpoint *checkpoint) {
  objects_finish_deferred();
  root_restore(checkpoint->states);
  objects_collect();
}

void checkpoint_free(Checkpoint *checkpoint) {
  if (!checkpoint) return;
  root_free_copy(checkpoint->states);
  objects_free_copy(checkpoint->objects);
  free(checkpoint);
}

size_t checkpoints_bytes(void) { return root_copies_bytes(); }

size_t checkpoint_cost(void) { return root_copy_cost(); }
