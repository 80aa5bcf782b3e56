// Compares the two halves of the input as a save compares the old source with the new.
#include "formats/lua/edit.h"
#include "formats/lua/initializer.h"

static bool is_captured(const char *path, Span name, const void *context) {
  (void)path, (void)context;
  return (name.end - name.start) % 2;
}

static bool is_present(const Member *member, const void *context) {
  (void)context;
  return member->name % 2;
}

static Span former_field(Span local, const void *context) {
  (void)local, (void)context;
  return (Span){0};
}

static void write_initializers(const Edit *edit) {
  Constructors constructors = constructors_find(&edit->fresh);
  ARRAY_EACH (constructor, constructors.list) {
    InitializerSource source = {&edit->fresh, constructor, is_captured, is_present, former_field, NULL};
    for (int i = 0; i < constructor->count; i++) {
      Initializer initializer;
      initializer_write(&source, &constructor->members[i], &initializer);
      free(initializer.code.chars);
      edit_keeps_expression(edit, edit->fresh.words.items[constructor->members[i].word].value);
    }
    Map neighbours = constructor_neighbours(&edit->fresh, constructor);
    map_free(&neighbours);
  }
  constructors_free(&constructors);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  char *old = string_slice((const char *)data, size / 2),
       *fresh = string_slice((const char *)data + size / 2, size - size / 2);
  Edit edit = {0};
  syntax_add_file(&edit.old, "main.lua", old);
  syntax_add_file(&edit.fresh, "main.lua", fresh);
  edit_compare(&edit);
  for (int i = 0; i < (int)edit.old.words.count; i++)
    if (word_is(&edit.old.words.items[i], "function")) edit_follow_function(&edit, i);
  write_initializers(&edit);
  edit_free(&edit);
  free(old);
  free(fresh);
  return 0;
}
