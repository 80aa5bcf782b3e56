// Knobs and notes from every MIDI port. Nothing is opened until a sketch reads one, or a slider listens for
// one.
#pragma once

#include "os/devices_wire.h"

#include <stdbool.h>

typedef enum { MIDI_KNOBS, MIDI_NOTES } MidiBank;

// For the live loop: takes what has come, moves the bound sliders, and returns whether any moved.
bool midi_poll(void);
// For leaving a recording at that frame: the notes that it holds down will be as they really are.
void midi_lift_notes(int frame);
// Logs the present values as that new frame's.
void midi_record(int frame);
// From 0 to 1, in the present frame. Channels count from 1, and 0 is whichever sent last.
double midi_read(MidiBank bank, int number, int channel);
bool midi_has_device(void);
