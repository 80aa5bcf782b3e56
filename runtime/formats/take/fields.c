#include "formats/take/fields.h"

#define AT(field) offsetof(TakeFrame, field)

const Field FRAME_FIELDS[] = {
    {"step", FIELD_NUMBERS, 1, AT(step), 0, 1e4},
    {"time", FIELD_NUMBERS, 1, AT(time), 0, 1e11},
    {"unix", FIELD_NUMBERS, 1, AT(unix_time), 0, 2e11},
    {"day", FIELD_WHOLE_NUMBERS, 3, AT(date), 0, 9999},
    {"clock", FIELD_NUMBERS, 1, AT(date[3]), 0, 86401},
    {"pixels", FIELD_WHOLE_NUMBERS, 2, AT(pixels), 1, 32768},
    {"density", FIELD_NUMBERS, 1, AT(density), 0.1, 64},
    {"mouse", FIELD_NUMBERS, 2, AT(input.mouse), -1e9, 1e9},
    {"down", FIELD_BUTTONS, INPUT_MAX_BUTTONS, AT(input.down), 0, 0},
    {"pressed", FIELD_BUTTONS, INPUT_MAX_BUTTONS, AT(input.pressed), 0, 0},
    {"released", FIELD_BUTTONS, INPUT_MAX_BUTTONS, AT(input.released), 0, 0},
    {"toggled", FIELD_BUTTONS, INPUT_MAX_BUTTONS, AT(input.toggled), 0, 0},
    {"scroll", FIELD_NUMBERS, 2, AT(input.scroll), -1e15, 1e15},
    {"drag", FIELD_NUMBERS, 2, AT(input.drag), -1e15, 1e15},
    {"clicked_at", FIELD_NUMBERS, 2, AT(input.clicked_at), -1e9, 1e9},
    {"held_at", FIELD_NUMBERS, 2, AT(input.held_at), -1e9, 1e9},
    {"moved", FIELD_FLAG, 1, AT(input.has_moved), 0, 1},
    {"clicked", FIELD_FLAG, 1, AT(input.has_clicked), 0, 1},
    {0},
};

size_t field_size(const Field *field) {
  return (size_t)field->count * (field->kind <= FIELD_WHOLE_NUMBERS ? sizeof(double) : sizeof(bool));
}

void field_imply(const Field *field, const TakeFrame *before, TakeFrame *now) {
  char *place = (char *)now + field->offset;
  switch (field->offset) {
  case AT(time): now->time = before->time + now->step; break;
  case AT(unix_time): now->unix_time = before->unix_time + (now->time - before->time); break;
  case AT(date[3]): now->date[3] = before->date[3] + (now->unix_time - before->unix_time); break;
  case AT(input.pressed):
  case AT(input.released):
  case AT(input.scroll):
  case AT(input.drag): memset(place, 0, field_size(field)); break;
  default: memcpy(place, (const char *)before + field->offset, field_size(field));
  }
}
