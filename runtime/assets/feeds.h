// The textures that an effect's image and keyboard inputs read when nobody supplies one.
#pragma once

#include "render/shader.h"
#include "sound/sound.h"

// Loads the files and texels of a pass's inputs, and appends one entry for each input to the effect's
// `media`.
bool feeds_load(Effect *effect, EffectPass *pass, Watch *watch, Error *error);
// What a video or sound input reads: `sound` if the user has named one, else what was loaded for it, else a
// device or a stand-in. The asset cache owns it.
Texture *feeds_stream(const EffectInput *input, Texture *media, const Sound *sound);
// A sketch's texture of a sound, in the layout that the input expects. Any other is returned as it is.
Texture *feeds_lay_out(const EffectInput *input, Texture *texture);
// This module owns these two. Either is NULL if there is no memory for it.
Texture *feeds_stand_in(StandIn kind);
Texture *feeds_keyboard(void);
