// Smooth gradient noise. It is worked out in whole numbers, so that every machine gives the same bits.
#pragma once

// From 0 to 1, with features about one unit apart. A coordinate that is NaN or beyond 2^62 counts as 0.
double noise_at(double x, double y, double z, double w);
