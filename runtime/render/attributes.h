// Warnings for geometry that lacks what its vertex shader reads.
#pragma once

#include "render/mesh.h"
#include "render/submit.h"

// Whether the program reads an attribute that has no default.
bool attributes_any_custom(const Program *program);
// For a shader that does.
void attributes_check_fields(const Shader *shader, const VertexField *fields);
// `shader` may be NULL.
void attributes_check_mesh(const Shader *shader, const Mesh *mesh);
