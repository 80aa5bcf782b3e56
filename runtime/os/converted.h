// What an export has made of the files that a page cannot read.
#pragma once

// Each lies here under its original's whole path, with its kind as one more extension.
#define CONVERTED_FOLDER "/converted"
// The importer's answer, and stereo floats of a sound with one channel or with more.
#define CONVERTED_MODEL "model"
#define CONVERTED_MONO "mono"
#define CONVERTED_STEREO "stereo"

// Returns a descriptor, or -1 where there is none, as there never is outside a page.
int converted_open(const char *path, const char *kind);
// What to add to the report of a missing file. It is empty outside a page.
const char *converted_advice(void);
