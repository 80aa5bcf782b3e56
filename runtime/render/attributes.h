// Warnings for geometry that lacks what its vertex shader reads.
#pragma once

#include "render/mesh.h"
#include "render/submit.h"

// For a shader that reads an attribute which has no default.
void attributes_check_fields(const Shader *shader, const VertexField *fields);
// `shader` may be NULL. `given` lists the mesh's attributes, and ends with NULL.
void attributes_check_mesh(const Shader *shader, const char *const *given);
