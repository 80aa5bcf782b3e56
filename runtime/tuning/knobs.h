// Which MIDI knobs move which sliders. A binding that is made by hand holds until the file's own is edited.
#pragma once

#include "tuning/parameters.h"

Knob knob_of(const Parameter *parameter, int component);
// Whether its bindings differ from those in its file.
bool knobs_are_changed(const Parameter *parameter);
bool knobs_are_bound(void);
void knob_unbind(const Parameter *parameter, int component);

// Binds the slider to the next knob that turns, if one does within a few seconds. NULL stops listening.
void knobs_listen(const Parameter *parameter, int component);
bool knobs_are_listening(void);
bool knobs_listen_for(const Parameter *parameter, int component);

// Moves the knob's sliders to that share of their ranges, and returns whether there were any.
bool knobs_turn(Knob knob, double share);
