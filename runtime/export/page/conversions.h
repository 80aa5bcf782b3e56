// Turning models, sounds and videos into what a page can read.
#pragma once

#include "export/page/pack.h"

// Each stores its result in the pack, under the file's place. `scratch` is a path beside which it may write.
bool convert_model(Pack *pack, const char *path, const char *place, Error *error);
bool convert_sound(Pack *pack, const char *path, const char *place, const char *scratch, Error *error);
bool convert_video(Pack *pack, const PackedFile *file, const char *place, const char *scratch, Error *error);
