// What Luster and luster-import say to each other. The importer opens no file: Luster sends the model, and
// then each file that is asked for, so that it watches exactly the bytes that were used.
#pragma once

#include <stdint.h>

// A file is sent as a uint64_t size and that many bytes, or as this size alone.
#define IMPORT_NO_FILE UINT64_MAX

enum { IMPORT_MAX_TEXT = 2000, IMPORT_MAX_SIDE_FILES = 4000 };

typedef enum { IMPORT_NEED_FILE = 1, IMPORT_WARNING, IMPORT_ERROR, IMPORT_MODEL } ImportKind;

// Starts each of the importer's messages, and is followed by `length` characters.
typedef struct {
  uint32_t kind, length;
} ImportMessage;

// Follows IMPORT_MODEL. Then come ModelData's positions, normals, uvs, colors and indices, then each image
// sent as a file is, then the parts.
typedef struct {
  uint32_t primitive, vertex_count, index_count, has_uvs, has_colors, image_count, part_count;
} ImportHeader;

// The next `index_count` indices and their material. The texture file's name, as written, follows.
typedef struct {
  uint32_t index_count;
  float color[4];
  uint32_t image, wrap, nearest, blended, name_length;
} ImportPart;
