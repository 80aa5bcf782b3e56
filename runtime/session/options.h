// What the command line asks for.
#pragma once

#include "session/files.h"

#define LUSTER_VERSION "0.2.0"

enum { STATUS_FAULT = 1, STATUS_USAGE = 2 };

typedef enum {
  COMMAND_RUN,
  COMMAND_RENDER,
  COMMAND_CHECK,
  COMMAND_NEW,
  COMMAND_EXAMPLES,
  COMMAND_HELP,
  COMMAND_VERSION,
  COMMAND_DEVICES
} Command;

typedef ARRAY(const char *) StringList; // ended by NULL; the strings are argv's

typedef struct {
  Command command;
  StringList files, include_folders, macros;
  Files inputs;
  ARRAY(const char *) settings;                                    // NAME=VALUE
  ARRAY(const char *) packed;                                      // what else a page is to hold
  const char *output, *dialect, *template_name, *copy_to, *device; // NULL unless given
  const char *microphone, *camera; // the files that stand in; NULL unless given
  struct {
    char host[64];
    int port; // 0 for none
  } osc;
  char *found_path;           // stands in `files` for the name of an example, or for a shader's folder
  int width, height, samples; // 0 unless given
  int supersample;
  double scale;
  int motion_blur; // moments in each frame
  double shutter;  // the share of a frame that they span; 0 unless given
  int sheet[2];    // columns and rows, or zeros
  double fps;      // 0 follows the clock
  int first_frame, end_frame;
  double seconds; // 0 unless given
  long long seed;
  int quit_after; // 0 for never
  double timeout; // 0 for none
  size_t max_memory, max_gpu_memory;
  size_t history;      // the bytes that checkpoints may hold; 0 for none
  const char *take;    // the file to play, or NULL
  struct Take *played; // what it holds, once take_open has read it
  struct {
    bool seed, fps, frames;
  } given; // on the command line, so that a take may not change them
  bool transparent, no_batching, no_vsync, fullscreen, headless, control, json, webgl, editor;
  bool is_trial; // of dropped files or of a page, which must change nothing outside the process
} Options;
