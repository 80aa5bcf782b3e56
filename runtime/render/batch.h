// Gathers shapes and repeated meshes into few draws, without changing what any of them looks like.
#pragma once

#include "base/float4.h"
#include "render/submit.h"

// Off, every call is drawn alone and in the plainest way.
void batch_enable(bool on);

// A rectangle's edges, in model space or in texture coordinates.
typedef struct {
  float left, top, right, bottom;
} Region;

typedef struct {
  float position[3], uv[2], color[4];
} BatchVertex;

// Room for one shape. It is valid until the next call into this module.
typedef struct {
  Float4 columns[4], color; // the transform, and the colour of the vertices to come
  BatchVertex *vertex;      // the next to write
  uint32_t *index;
  uint32_t base; // the index of the shape's first vertex
} BatchRoom;

// Makes room for exactly this many vertices and triangles, to be drawn with the current state and `texture`,
// which may be NULL.
BatchRoom batch_triangles(Texture *texture, size_t vertices, size_t triangles);
// A rectangle that shows a part of a texture. It samples nothing outside `bounds`: the least u and v, and
// then the greatest.
void batch_part(Texture *texture, const Region *edges, const Region *part, const float bounds[4]);
BatchRoom batch_point(void);
// Takes a rectangle that shows all of `texture` if it lands on the screen as a small upright square, which
// costs far less as a point. `down` runs from its top edge to its bottom one.
bool batch_square(Texture *texture, float left, float top, float across, float down);
// Room for a quad from which the built-in shader cuts a disc, as DISC_UV_RADIUS says.
BatchRoom batch_disc(void);
// Follows a quad whose edges lie between pixels, so that it needs no samples.
void batch_mark_aligned_quad(void);
// Draws with the current pass, now or later. The geometry must be an object.
void batch_submit(const Submission *submission);

// The triangles between these two are one shape, and the state must not change meanwhile.
void batch_begin_pieces(void);
void batch_end_pieces(void);
// Draws what is waiting. Reading or changing an object does so too.
void batch_flush(void);

// `front` is the transformed position, and then u.
static inline void batch_placed_vertex(BatchRoom *room, Float4 front, float v) {
  BatchVertex *vertex = room->vertex++;
  memcpy(vertex, &front, sizeof front);
  vertex->uv[1] = v;
  float4_store(vertex->color, room->color);
}

static inline void batch_vertex(BatchRoom *room, float x, float y, float z, float u, float v) {
  batch_placed_vertex(
      room, room->columns[0] * x + room->columns[1] * y + room->columns[2] * z + room->columns[3], v);
  room->vertex[-1].uv[0] = u;
}

// The triangles from the first vertex round the rest, turning one way or the other.
static inline void batch_fan(BatchRoom *room, uint32_t corners, bool reversed) {
  uint32_t base = room->base, *index = room->index;
  for (uint32_t next = base + 1, last = base + corners - 1; next < last; next++, index += 3) {
    index[0] = base;
    index[1] = next + !reversed;
    index[2] = next + reversed;
  }
  room->index = index;
}

// Corners count from the shape's first vertex.
static inline void batch_triangle(BatchRoom *room, uint32_t a, uint32_t b, uint32_t c) {
  uint32_t base = room->base, *index = room->index;
  index[0] = base + a;
  index[1] = base + b;
  index[2] = base + c;
  room->index += 3;
}
