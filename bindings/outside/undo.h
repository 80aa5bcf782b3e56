// Putting files back after a failed save. The save works on the real files, so that it and its commands read
// what it wrote, and what it is about to change is first copied to a temporary file.
#pragma once

#include <stdbool.h>
#include <stdint.h>

void undo_begin(void);
bool undo_is_open(void);
void undo_end(bool keep);

// Each goes before a change, and does nothing outside a save. False means that no copy could be made, with
// the cause in errno, and the change must then not be made.
bool undo_before_append(const char *path);
bool undo_before_rewrite(const char *path);
// The same for removing whatever has the name, or renaming another file over it.
bool undo_before_removal(const char *path);
void undo_after_making(const char *path);
void undo_after_rename(const char *from, const char *to);

// Adds to the end of a rewritten file what it held from `offset` on before the save.
bool undo_append_former(const char *path, int64_t offset);
