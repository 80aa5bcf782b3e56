// What an examination asks about a sketch's code, which only its own language can answer.
#pragma once

#include <stdbool.h>

typedef struct {
  char name[96], file[1024];
  int line; // 0 where there is no such function
} Definition;

typedef struct {
  bool has_draw, uses_gfx;
  Definition draw;       // the global, if it is written in a file
  Definition local_draw; // at the top level of the main file
  Definition look_alike; // such as Draw or love.draw
} SketchOutline;

typedef struct {
  void (*outline)(SketchOutline *outline);
  // Whether the line has an alpha of 0 written out, and not computed.
  bool (*spells_zero_alpha)(const char *file, int line);
} CodeQueries;
