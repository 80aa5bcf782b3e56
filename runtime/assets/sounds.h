// Sounds through the asset cache, which owns the references.
#pragma once

#include "sound/sound.h"

// `name` is a path or a microphone's name. The sound that Luster makes is the stand-in tune, and its name is
// empty.
Sound *load_sound(SoundOrigin origin, const char *name, Error *error);
