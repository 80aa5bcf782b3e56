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
  // Only a geometry or tessellation stage has a use for the rest.
  PRIMITIVE_TRIANGLES_ADJACENCY,
  PRIMITIVE_TRIANGLE_STRIP_ADJACENCY,
  PRIMITIVE_LINES_ADJACENCY,
  PRIMITIVE_LINE_STRIP_ADJACENCY,
  PRIMITIVE_PATCHES,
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
  int patch;          // the vertices in each
} DrawRange;

void commands_open(void);
// Follows the use of another vertex array.
void commands_resume(void);
void commands_forget_buffer(const Buffer *buffer);
void commands_bind_indices(unsigned buffer);

typedef struct {
  VertexStream stream;   // all zeros for none
  const float *constant; // what four floats get where there is none
} FedLocation;

// What an attribute's location was last fed.
FedLocation command_fed_location(int location);

// Every attribute of the program in use needs one of these before each draw.
void command_feed(const ProgramInput *attribute, VertexStream stream);
// A matrix gets the identity in place of `value`, and an integer zero.
void command_feed_constant(const ProgramInput *attribute, const float value[4]);
// Follows those. The attributes then hold for any number of draws.
void command_end_feeding(void);
void command_draw(const DrawRange *range);
// These bracket draws. The second waits to learn whether any fragment passed every test.
unsigned command_begin_query(void);
bool command_end_query(unsigned query);
// 1, 2 or 3, and 0 for patches.
int primitive_corners(Primitive primitive);
// Of a list, how many vertices each shape has, its neighbours included.
int primitive_vertices(Primitive primitive);
// How many points, lines or triangles so many vertices make. Patches make none.
int primitive_count(Primitive primitive, int vertices);
// The list, such as PRIMITIVE_LINES, whose shapes a strip, loop or fan has.
Primitive primitive_as_list(Primitive primitive);
// Whether the program can draw with it. NULL stands for a built-in one.
bool primitive_suits(Primitive primitive, const Program *program, Error *error);
// Issues it again with a program that captures positions, and draws nothing. Fills `positions` with the clip
// coordinates of the first `count` corners, one whole point, line or triangle after another.
void command_capture(const DrawRange *range, float (*positions)[4], size_t count);
// How many such corners there are.
size_t range_corner_count(const DrawRange *range);
void command_dispatch(const int groups[3]);
// Makes what shaders have written to buffers and images visible to everything that follows.
void command_barrier(void);
