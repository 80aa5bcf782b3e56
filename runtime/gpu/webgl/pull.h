// Drawing a quad for each point, line or edge where there is no geometry stage. The vertices go into a
// texture, from which shaders/builtin/wide.vert pulls every corner of a shape for each vertex of its quads.
#pragma once

#include "gpu/command.h"

// `original` was last fed its attributes, and `variant`, which is in use, reads them by their locations.
void pull_draw(const DrawRange *range, const Program *original, const Program *variant);
