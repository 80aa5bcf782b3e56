// Feeding a program's attributes, and issuing draws.
#pragma once

#include "gpu/buffer.h"
#include "gpu/program.h"

typedef enum {
  PRIMITIVE_TRIANGLES,
  PRIMITIVE_TRIANGLE_STRIP,
  PRIMITIVE_TRIANGLE_FAN,
  PRIMITIVE_LINES,
  PRIMITIVE_LINE_STRIP,
  PRIMITIVE_LINE_LOOP,
  PRIMITIVE_POINTS,
} Primitive;

// Indexed by Primitive, and ended by NULL.
extern const char *const PRIMITIVE_NAMES[];

// Four-byte numbers, of the kind that the attribute is declared with.
typedef struct {
  const Buffer *buffer;
  int components, stride, offset; // the last two in bytes
  bool per_instance;
} VertexStream;

typedef struct {
  Primitive primitive;
  const Buffer *indices; // 32-bit, or NULL
  int first, count, instances;
  int indices_offset; // bytes before the list that `first` counts in
} DrawRange;

void commands_open(void);
void commands_forget_buffer(const Buffer *buffer);

// Every attribute of the program in use needs one of these before each draw.
void command_feed(const ProgramInput *attribute, VertexStream stream);
// A matrix gets the identity in place of `value`, and an integer zero.
void command_feed_constant(const ProgramInput *attribute, const float value[4]);
void command_draw(const DrawRange *range);
// Straight after a draw: issues it once more with the same attributes, for a probe.
void command_draw_again(const DrawRange *range);
// 1, 2 or 3.
int primitive_corners(Primitive primitive);
// Issues it again with a program that captures positions, and draws nothing. Fills `positions` with the clip
// coordinates of the first `count` corners, one whole point, line or triangle after another.
void command_capture(const DrawRange *range, float (*positions)[4], size_t count);
// How many such corners there are.
size_t range_corner_count(const DrawRange *range);
void command_dispatch(const int groups[3]);
// Makes what shaders have written to buffers and images visible to everything that follows.
void command_barrier(void);
