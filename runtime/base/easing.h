// Robert Penner's easing curves, with the values of shaders/include/luster/easing.glsl.
#pragma once

// Such as "in_out_cubic", and ended by NULL.
extern const char *const EASING_NAMES[];

// `easing` indexes the names. `part` is clamped to 0..1.
double easing_at(int easing, double part);
