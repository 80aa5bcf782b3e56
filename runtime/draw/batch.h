// Gathers immediate shapes into few draws, without changing what any of them looks like.
#pragma once

#include "draw/state.h"

#include <string.h>

typedef struct {
  float position[3], uv[2], color[4];
} BatchVertex;

// Room for one shape. It is valid until the next call into this module.
typedef struct {
  BatchVertex *vertex; // the next to write
  uint32_t *index;
  uint32_t base; // the index of the shape's first vertex
  const float *transform, *color;
} BatchRoom;

// Makes room for exactly this many vertices and triangles, to be drawn with the current state and `texture`,
// which may be NULL.
BatchRoom batch_triangles(Texture *texture, size_t vertices, size_t triangles);
BatchRoom batch_point(void);
// The triangles between these two are one shape, and the state must not change meanwhile.
void batch_begin_pieces(void);
void batch_end_pieces(void);
// Draws what is waiting. Whatever changes or reads something that a draw uses must call this first.
void batch_flush(void);
void batch_close(void);

static inline void batch_vertex(BatchRoom *room, float x, float y, float z, float u, float v) {
  const float *m = room->transform;
  BatchVertex vertex = {{m[0] * x + m[4] * y + m[8] * z + m[12], m[1] * x + m[5] * y + m[9] * z + m[13],
                         m[2] * x + m[6] * y + m[10] * z + m[14]},
                        {u, v},
                        {room->color[0], room->color[1], room->color[2], room->color[3]}};
  *room->vertex++ = vertex;
}

// Corners count from the shape's first vertex.
static inline void batch_triangle(BatchRoom *room, uint32_t a, uint32_t b, uint32_t c) {
  room->index[0] = room->base + a;
  room->index[1] = room->base + b;
  room->index[2] = room->base + c;
  room->index += 3;
}
