// The animation that the viewer plays. It is a setting, and so no seek takes it back.
#pragma once

#include "assets/model.h"

// It counts from 1, with 0 for the rest pose, and is the first until another is chosen.
uint32_t viewer_animation(const Model *model);
void viewer_choose_animation(uint32_t animation);
// Where the model goes in the course of it.
Box3 viewer_reach(const Model *model);
