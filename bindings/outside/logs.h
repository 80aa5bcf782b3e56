// Files that a sketch empties once and then adds to. What the top level writes is the heading, and what the
// frames add is the body. A save replaces the heading and keeps the body; taking over from an earlier frame
// drops what the later frames added.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// The file has been opened with "w".
void logs_note_emptied(const char *path);
// The name now leads to another file, or to none.
void logs_forget(const char *path);
enum { NEVER_CUT = INT32_MAX };
// The file, of this size, is about to gain `added` bytes; it also grows if it gets its body back. Taking over
// between `earliest_takeover` and this frame cuts those bytes off.
void logs_note_write(const char *path, int64_t *size, size_t added, int earliest_takeover);

// After each frame or top level that ran through. A save gets its logs' bodies back here.
void logs_finish_headings(void);
void logs_end_save(bool kept);
void logs_drop_frames_from(int frame);
