// One thing that the user did to the window.
#pragma once

#include <stdint.h>

typedef enum {
  EVENT_PRESS,
  EVENT_REPEAT, // of a held key
  EVENT_RELEASE,
  EVENT_CHARACTER,
  EVENT_MOVE,
  EVENT_LEAVE, // the mouse has left the window
  EVENT_SCROLL,
  EVENT_DROP,
  EVENT_GAMEPAD,
} EventKind;

typedef struct {
  EventKind kind;
  int button;           // as in window/input.h, as are the next two
  int gamepad, control; // `x` is its new value
  uint32_t character;
  double x, y;              // where the mouse went, in logical units, or how far the wheel turned
  const char *const *paths; // what was dropped, ended by NULL
} Event;
