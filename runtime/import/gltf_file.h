// From the bytes of a glTF or GLB file to a document. A fault ends the import with a message.
#pragma once

#include "import/gltf_document.h"
#include "os/file.h"

// It asks Luster for the buffers that lie in other files.
GltfCounts gltf_file_open(Blob file, bool is_from_assimp);
// Undoes a URI's %20 and its like. The caller frees the result.
char *gltf_decode_uri(const char *uri);
