// The textures that an effect's image and keyboard inputs read when nobody supplies one.
#pragma once

#include "render/shader.h"

// Loads the files and texels of a pass's inputs, and appends one entry for each input to the effect's
// `media`.
bool feeds_load(Effect *effect, EffectPass *pass, Watch *watch, Error *error);
// This module owns these two. Either is NULL if there is no memory for it.
Texture *feeds_stand_in(StandIn kind);
Texture *feeds_keyboard(void);
