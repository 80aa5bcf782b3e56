// Finds the files that a sketch may load later, from the strings in its Lua.
#pragma once

#include "export/page/pack.h"

// Reads the Lua in the pack, and any that it comes upon. `folder` is the sketch's. The pack must be listening
// to what the run reads.
bool named_files_find(Pack *pack, const char *folder, Error *error);
// Adds a file, or all that a folder holds, with whatever they need.
bool named_files_add(Pack *pack, const char *path, Error *error);
