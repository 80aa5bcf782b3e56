#include "formats/take/fields.h"

#define AT(field) offsetof(TakeFrame, field)

#define NUMBERS(name, count, field, low, high)                                                               \
  name, FIELD_NUMBERS, count, AT(field), .least = (low), .most = (high)
#define WHOLE(name, count, field, low, high)                                                                 \
  name, FIELD_WHOLE_NUMBERS, count, AT(field), .least = (low), .most = (high)
#define KEYS(name, field) name, FIELD_BUTTONS, INPUT_MAX_BUTTONS, AT(field), .buttons = INPUT_BUTTON_NAMES
#define PAD_BUTTONS(name, field)                                                                             \
  name, FIELD_BUTTONS, GAMEPAD_BUTTONS, AT(field), .buttons = GAMEPAD_CONTROL_NAMES + GAMEPAD_AXES,          \
                                                   .use = "gamepad"
#define GAMEPAD(name, index)                                                                                 \
  {NUMBERS(name, GAMEPAD_AXES, input.gamepads[index].axes, -1, 1), .use = "gamepad"},                        \
      {PAD_BUTTONS(name "_down", input.gamepads[index].down)}, {                                             \
    PAD_BUTTONS(name "_pressed", input.gamepads[index].pressed), .is_fleeting = true                         \
  }

const char *const TAKE_USES[] = {"text", "gamepad", "midi", "osc", "microphone", NULL};

const Field FRAME_FIELDS[] = {
    {NUMBERS("step", 1, step, 0, 1e4)},
    {NUMBERS("time", 1, time, 0, 1e11)},
    {NUMBERS("unix", 1, unix_time, 0, 2e11)},
    {WHOLE("day", 3, date, 0, 9999)},
    {NUMBERS("clock", 1, date[3], 0, 86401)},
    {WHOLE("pixels", 2, pixels, 1, 32768)},
    {NUMBERS("density", 1, density, 0.1, 64)},
    {NUMBERS("mouse", 2, input.mouse, -1e9, 1e9)},
    {KEYS("down", input.down)},
    {KEYS("pressed", input.pressed), .is_fleeting = true},
    {KEYS("released", input.released), .is_fleeting = true},
    {KEYS("toggled", input.toggled)},
    {NUMBERS("scroll", 2, input.scroll, -1e15, 1e15), .is_fleeting = true},
    {NUMBERS("drag", 2, input.drag, -1e15, 1e15), .is_fleeting = true},
    {NUMBERS("clicked_at", 2, input.clicked_at, -1e9, 1e9)},
    {NUMBERS("held_at", 2, input.held_at, -1e9, 1e9)},
    {"moved", FIELD_FLAG, 1, AT(input.has_moved), .most = 1},
    {"clicked", FIELD_FLAG, 1, AT(input.has_clicked), .most = 1},
    {"text", FIELD_TEXT, INPUT_TEXT_BYTES, AT(input.text), .use = "text", .is_fleeting = true},
    GAMEPAD("pad1", 0),
    GAMEPAD("pad2", 1),
    GAMEPAD("pad3", 2),
    GAMEPAD("pad4", 3),
    {0},
};
_Static_assert(INPUT_MAX_GAMEPADS == 4, "each has its fields");

size_t field_size(const Field *field) {
  return (size_t)field->count * (field->kind <= FIELD_WHOLE_NUMBERS ? sizeof(double) : sizeof(bool));
}

void field_imply(const Field *field, const TakeFrame *before, TakeFrame *now) {
  char *place = (char *)now + field->offset;
  switch (field->offset) {
  case AT(time): now->time = before->time + now->step; break;
  case AT(unix_time): now->unix_time = before->unix_time + (now->time - before->time); break;
  case AT(date[3]): now->date[3] = before->date[3] + (now->unix_time - before->unix_time); break;
  default:
    if (field->is_fleeting)
      memset(place, 0, field_size(field));
    else
      memcpy(place, (const char *)before + field->offset, field_size(field));
  }
}
