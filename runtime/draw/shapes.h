// Flat shapes, filled or outlined as the state says. A texture covers a shape's bounding box, upright.
#pragma once

#include "base/tessellate.h"
#include "render/batch.h"

typedef struct {
  float x, y, width, height;
} Box;

void draw_point(float x, float y, float z);
// `edges` are in model space. Quads that are given the same edge meet exactly.
void draw_quad(Texture *texture, Region edges, Region region);
// Plain floats, unlike a struct of them, travel in registers.
void draw_image(Texture *texture, float x, float y, float width, float height);
// `part` is in pixels from the texture's top left. No colour from outside it shows.
void draw_image_part(Texture *texture, Box box, Box part);
void draw_rect(Box box, float radius);
void draw_ellipse(float x, float y, float radius_x, float radius_y);
// A slice when filled, and the curve alone when outlined.
void draw_arc(float x, float y, float radius, float from, float to);
// `points` holds x, y and z for each corner; at most TRIANGULATE_MAX_POINTS of them.
bool draw_polygon(const float *points, size_t count, Error *error);
// With `reversed`, each triangle turns the other way.
void draw_triangles(const Triangles *triangles, bool reversed);
// Of points that each have x, y and z.
Box box_round(const float *points, size_t count);
