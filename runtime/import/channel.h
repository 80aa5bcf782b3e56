// luster-import's side of the conversation in media/import_wire.h. It leaves at once if Luster has gone.
#pragma once

#include "formats/model/import_wire.h"
#include "os/file.h"

void channel_open(void);
void channel_send(const void *bytes, size_t size);
void channel_say(ImportKind kind, const char *text);
// The caller frees `bytes`, which is NULL for a missing file.
Blob channel_receive_file(void);
