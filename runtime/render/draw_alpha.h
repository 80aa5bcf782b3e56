// How one draw treats alpha: the form in which it reads its texture, and the form that it writes.
#pragma once

#include "render/shader.h"
#include "render/submit.h"

// Sets the texture that the shader samples, and the flags that go with it. It may draw, so it goes before
// the shader is used.
void draw_alpha_choose_texture(const Submission *submission, const Shader *shader, DrawInputs *draw);
// What the draw puts in its canvas.
Alpha draw_alpha_written(const Submission *submission, const Shader *shader);
// Whether it is sure to start by blending something opaque over every pixel.
bool draw_makes_opaque(const Submission *submission, const Shader *shader);
// Whether the colours are known to be opaque, leaving the texture and a sketch's shader aside. A batch's own
// colours are left to batch_colors_are_opaque.
bool draw_has_opaque_tint(const Submission *submission, const Program *program);
// For `count` vertices, indices or instances.
bool batch_colors_are_opaque(const BatchColors *colors, int first, int count);
