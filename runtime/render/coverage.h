// Which of its canvas's pixels and samples one draw is sure to reach.
#pragma once

#include "render/shader.h"
#include "render/submit.h"

// In a batch, it is the first shape that does.
bool draw_reaches_every_pixel(const Submission *submission, const Shader *shader);
// The second allows the alpha to stay.
bool draw_replaces_all(const Submission *submission, const Shader *shader);
bool draw_replaces_all_color(const Submission *submission, const Shader *shader);
// Whether it would draw the same picture with one sample to a pixel.
bool draw_treats_samples_alike(const Submission *submission, const Shader *shader);
// A part of the canvas that holds all that a draw of that kind changes.
Rect draw_bounds(const Submission *submission);
