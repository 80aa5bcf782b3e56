// Checks that a PLY file holds all that its header promises, and respells it as plainly as Assimp needs.
#pragma once

#include "os/file.h"

// Replaces `file`, whether or not it succeeds.
bool ply_prepare(Blob *file, Error *error);
