// The system's cameras, as ffmpeg names them.
#pragma once

// The input format that reads them.
extern const char CAMERA_FORMAT[];

// The first whose name holds `name`, in any case, or whose path it is. The caller frees it. NULL if there is
// none.
char *camera_find(const char *name);
