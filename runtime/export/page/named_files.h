// Packs the files that a sketch may load later. The pack must be listening to what the run reads.
#pragma once

#include "export/page/pack.h"

// Goes by the Lua in the pack, and by any that it comes upon. `folder` is the sketch's.
bool named_files_find(Pack *pack, const char *folder, Error *error);
// Adds a file, or all that a folder holds but `output`, with whatever they need.
bool named_files_add(Pack *pack, const char *path, const char *output, Error *error);
