#include "render/storage.h"

#include "gpu/alpha.h"
#include "gpu/command.h"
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
