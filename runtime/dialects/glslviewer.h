// The part of the glslViewer adapter that says what a pass's uniforms read.
#pragma once

#include "dialects/dialect.h"

// A script may bring a camera of its own.
static inline bool glslviewer_has_camera(const DialectRequest *request) {
  return request->has_model || !request->stands_alone;
}

// Each target is named for the sampler that reads it. Gives every pass its inputs, the targets their sizes,
// and the scene's uniforms their defaults.
void glslviewer_connect_uniforms(EffectSpec *spec, const DialectRequest *request);
