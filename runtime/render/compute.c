#include "render/compute.h"

#include "gpu/alpha.h"
#include "gpu/command.h"
#include "gpu/device.h"
#include "render/observer.h"

static void note_image(Texture *image) {
  alpha_before_single_write(image, ALPHA_STRAIGHT, false);
  target_texture_changed(image, texture_rect(image));
  NOTIFY(wrote, (image, texture_rect(image)));
}

void storage_note_writes(const Shader *shader) {
  command_barrier();
  ARRAY_EACH (slot, shader->slots) {
    ValueKind kind = slot->input->type->kind;
    for (int i = 0; kind == VALUE_IMAGE && i < slot->input->length; i++)
      note_image(slot->value->resources.items[i]);
    if (kind == VALUE_STORAGE) buffer_changed(slot->value->resources.items[0]);
  }
}

static void record(const Shader *shader, const int groups[3]) {
  uint64_t values = shader_values_hash(shader);
  ARRAY_EACH (slot, shader->slots) {
    if (slot->input->type->kind == VALUE_SAMPLER || slot->input->block || !slot->value) continue;
    ARRAY_EACH (written, slot->value->resources) {
      if (!*written) continue;
      object_record_use(*written, shader);
      object_record(*written, &values, sizeof values);
      object_record(*written, groups, 3 * sizeof *groups);
    }
  }
}

bool compute_dispatch(Shader *shader, const int groups[3], Error *error) {
  if (!shader->compiled.is_compute)
    return error_set(error, "this is not a compute shader, so it cannot be dispatched");
  for (int i = 0; i < 3; i++)
    if (groups[i] > gpu_limits()->max_work_groups[i])
      return error_set(error, "%d work groups along %c are past this driver's limit of %d", groups[i],
                       "xyz"[i], gpu_limits() -> max_work_groups[i]);
  if (!shader_check_storage(shader, error)) return false;
  objects_finish_deferred();
  if (objects_recording()) record(shader, groups);
  Pass pass = state.setup.pass;
  NOTIFY(work_began, (shader, NULL));
  shader_use(shader,
             &(DrawInputs){
                 .pass = &pass, .model = &state.model, .color = state.color, .texture = state.setup.texture});
  shader_begin_work(shader);
  command_dispatch(groups);
  NOTIFY(work_ended, ());
  shader_end_work(shader);
  storage_note_writes(shader);
  NOTIFY(dispatched, (shader));
  return true;
}
