// The command lines of ffmpeg and ffprobe.
#pragma once

#include "base/array.h"
#include "os/process.h"

// All zeros is an empty one.
typedef ARRAY(char *) CommandLine;

// Adds words that spaces part, so none of them may come from the user.
void ffmpeg_add(CommandLine *line, const char *format, ...) PRINTF_LIKE(2);
// Adds a path in a form that is never an option or a protocol.
void ffmpeg_add_path(CommandLine *line, const char *path);
// Adds a file to read. If it is a playlist, that can name only other files.
void ffmpeg_add_input(CommandLine *line, const char *path);
// Frees the line. A sheltered child outlasts Ctrl-C.
bool ffmpeg_start(Process *process, CommandLine *line, bool is_sheltered, Error *error);
// Turns a reader's failure into an error about its file, and returns false.
bool ffmpeg_blame_file(const Process *process, const char *path, Error *error);
