// Cube maps from files, through the asset cache, which owns the references.
#pragma once

#include "draw/assets.h"
#include "media/panorama.h"

// `paths` names the six faces, or a panorama followed by NULLs.
Texture *load_cubemap(const char *const paths[CUBE_FACES], TextureOptions options, Error *error);
