// Draws a model in its pose, part by part.
#pragma once

#include "assets/model.h"

// The range counts indices. A texture in the drawing state replaces the materials' own.
void draw_model(const Model *model, int first, int count, int instances);
// A box that holds the model in a pose. It may be somewhat larger than it need be.
Box3 model_posed_bounds(const ModelContents *contents, const Pose *pose);
