// luster-import's side of the conversation in import_wire.h. It leaves at once if Luster has gone.
#pragma once

#include "base/error.h"
#include "formats/model/import_wire.h"
#include "os/file.h"

void channel_open(void);
void channel_send(const void *bytes, size_t size);
void channel_say(ImportKind kind, const char *text);
// The caller frees `bytes`, which is NULL for a missing file.
Blob channel_receive_file(void);
Blob channel_ask_for_file(const char *name);
// Says each thing only once.
void channel_warn(const char *format, ...) PRINTF_LIKE(1);
// These end the import.
__attribute__((noreturn)) void channel_fail(const char *format, ...) PRINTF_LIKE(1);
__attribute__((noreturn)) void channel_fail_damaged(const char *format, ...) PRINTF_LIKE(1);
