// Cube maps from files, through the asset cache, which owns the references.
#pragma once

#include "assets/assets.h"
#include "formats/image/panorama.h"

// `paths` names the six faces, or a panorama followed by NULLs.
Texture *load_cubemap(const char *const paths[CUBE_FACES], TextureOptions options, Error *error);
