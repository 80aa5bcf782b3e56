// The one place where a draw reaches the GPU.
#pragma once

#include "draw/state.h"
#include "gpu/command.h"

typedef struct Submission Submission;

struct Submission {
  const Pass *pass;
  const Matrix *model;
  const float *color;
  Texture *texture;             // or NULL
  float line_width, point_size; // logical units
  bool has_normals, wire;
  DrawRange range;
  // Finds the vertices of an attribute in `geometry`, or returns false.
  bool (*find_stream)(void *geometry, const ProgramInput *attribute, VertexStream *stream);
  void *geometry;
};

typedef struct {
  size_t draw_calls, vertices;
} DrawCounts;

extern DrawCounts draw_counts;

void submit(const Submission *submission);
// Lets go of the built-in shaders.
void submit_close(void);
