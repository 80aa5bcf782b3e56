// The formats that Assimp reads for Luster. Assimp hangs on some half-saved files and takes others for whole,
// so each format has a check that comes first.
#pragma once

#include "os/file.h"

typedef struct {
  const char *extension, *name;
  // Refuses a file that is not whole, and may replace it with a spelling that Assimp reads rightly.
  bool (*prepare)(Blob *file, Error *error);
  bool is_scene;      // it may have skins and animations, so Assimp restates it as glTF
  bool has_colors;    // otherwise its materials' colours are Assimp's own invention
  bool is_faceted;    // where normals are missing
  bool keeps_normals; // STL's are often zero or stale, and say no more than its triangles do
} ModelFormat;

// NULL for an extension that is not among them.
const ModelFormat *format_of(const char *path);
// Returns false.
bool format_cut_short(const char *name, Error *error);
// Four bytes, with zeros for those past the end.
size_t format_little_endian(const Blob *file, size_t offset);
