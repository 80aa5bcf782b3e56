// How a shader names the knobs of a slider: `74`, `74 channel 2`, or for a vector `74, none, 76`.
#pragma once

#include "base/literal.h"
#include "base/text.h"
#include "dialects/effect_spec.h"

// Returns the text after the list, which is `text` itself where there is none.
const char *knobs_read(const char *text, Knob knobs[4]);
// Finds `midi` and a list in a comment. The span is empty where there is none.
Span knobs_find(Span comment, Knob knobs[4]);
// Adds nothing if none is bound.
void knobs_print(Text *text, const Knob knobs[4]);
