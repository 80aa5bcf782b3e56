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

// Follows IMPORT_MODEL. Then come the attributes that have a bit, and the indices. Each of IMPORT_LISTS
// follows as a file is sent, and then each image as two such: its name as written, and its bytes.
typedef struct {
  uint32_t vertex_count, index_count, attributes, image_count;
} ImportHeader;

#define IMPORT_LISTS(EACH)                                                                                   \
  EACH(parts)                                                                                                \
  EACH(materials)                                                                                            \
  EACH(rig.nodes)                                                                                            \
  EACH(rig.rest)                                                                                             \
  EACH(rig.joints)                                                                                           \
  EACH(rig.shifts)                                                                                           \
  EACH(rig.keys)                                                                                             \
  EACH(rig.channels)                                                                                         \
  EACH(rig.animations)                                                                                       \
  EACH(rig.lights)
