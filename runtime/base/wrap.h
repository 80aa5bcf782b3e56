// How a texture is read outside 0 to 1. Model files, shader dialects and the GPU all say it this way.
#pragma once

typedef enum { WRAP_CLAMP, WRAP_REPEAT, WRAP_MIRROR } Wrap;
