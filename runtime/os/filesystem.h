// Questions about paths, and folders. A call that fails leaves the cause in errno.
#pragma once

#include "base/array.h"

#include <stdbool.h>
#include <stdint.h>

// No path this long can be opened.
enum { PATH_TOO_LONG = 4096 };

// Whether a file that is open, even to be read, cannot be replaced by another program.
#ifdef _WIN32
enum { OPEN_FILES_ARE_PINNED = true };
#else
enum { OPEN_FILES_ARE_PINNED = false };
#endif

typedef struct {
  bool is_file, is_folder, is_pipe; // a device is none of them
  int64_t device, inode, size;
  int64_t modified, changed; // the contents, and anything about it; in nanoseconds since 1970
  unsigned permissions, owner, group;
} FileStatus;

// These four follow links.
bool path_status(const char *path, FileStatus *status);
bool path_exists(const char *path);
bool path_is_file(const char *path);
bool path_is_folder(const char *path);
// Whether anything has the name, even a link that leads nowhere.
bool path_is_taken(const char *path);
bool path_is_writable(const char *path);
// The absolute path with no links in it, for the caller to free. NULL if it leads nowhere.
char *path_resolve(const char *path);
// Removes a file or an empty folder. It is safe in a signal handler.
bool path_remove(const char *path);
bool path_rename(const char *from, const char *to);
// Gives a file the permissions and the date of its contents that `status` has.
bool path_restore_status(const char *path, const FileStatus *status);

// What a symbolic link holds, for the caller to free. NULL for anything else.
char *link_read(const char *path);
bool link_make(const char *path, const char *target);

typedef ARRAY(char *) FolderListing;

bool folder_make(const char *path);
// Lists the names in byte order, without "." and "..". A failure leaves the listing empty. "" is the current
// folder.
bool folder_list(const char *path, FolderListing *listing);
void folder_listing_free(FolderListing *listing);

bool descriptor_status(int descriptor, FileStatus *status);
