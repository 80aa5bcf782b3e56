#include "draw/glyphs.h"

#include "draw/atlas.h"
#include "render/batch.h"
#include "render/observer.h"
#include "render/shader.h"
#include "render/state.h"

#include <math.h>

enum { MAX_GRID_PIXELS_PER_EM = 200, PLACES_IN_PIXEL = 4, MAX_UNCULLED_PIXELS = 1024 };

// Filtering blurs a texel that falls between pixels, which shows in small text unless the texels are smaller.
static const double SMALL_TEXT_OVERSAMPLING = 1.5, SMALL_TEXT_PIXELS_PER_EM = 128;
// Room round the ink for its filtered edge, in texels.
static const float FRINGE = ATLAS_MARGIN / 2.0F;

typedef struct {
  const GlyphPlane *plane;
  Typeface *face;
  unsigned glyph;
  float at[2];
  EmBox ink;
} Letter;

static void lay_on_pixels(GlyphPlane *plane) {
  const double *across = plane->clip[0], *down = plane->clip[1], *origin = plane->clip[2];
  double steps[2] = {across[0] * plane->half_viewport[0] / origin[3],
                     down[1] * plane->half_viewport[1] / origin[3]};
  double pixels = round(fabs(steps[0])),
         slant = fabs(across[1]) + fabs(down[0]) + fabs(across[3]) + fabs(down[3]);
  if (!(pixels >= 1 && pixels <= MAX_GRID_PIXELS_PER_EM && slant < 1e-6 * fabs(across[0]) &&
        fabs(fabs(steps[0]) - pixels) < 0.002 && fabs(fabs(steps[1]) - pixels) < 0.002))
    return;
  plane->grid_pixels_per_em = (float)pixels;
  for (int axis = 0; axis < 2; axis++) {
    double at = (origin[axis] / origin[3] + 1) * plane->half_viewport[axis];
    double nearest = floor(at + 0.51); // so that rounding errors do not decide a half
    plane->origin[axis] += (float)((nearest - at) / steps[axis] * plane->em[axis]);
  }
}

GlyphPlane glyph_plane(float x, float y, float size) {
  const Pass *pass = &state.setup.pass;
  GlyphPlane plane = {
      .origin = {x, y},
      .em = {size, state_y_is_up() ? -size : size},
      .half_viewport = {pass->pipeline.viewport.width / 2.0, pass->pipeline.viewport.height / 2.0},
      .follows_the_matrices = !pass->shader || !pass->shader->compiled.own_vertex};
  Matrix mvp;
  matrix_multiply(&mvp, &state.setup.view_projection, &state.model);
  for (int i = 0; i < 4; i++) {
    plane.clip[0][i] = (double)mvp.m[i] * plane.em[0];
    plane.clip[1][i] = (double)mvp.m[4 + i] * plane.em[1];
    plane.clip[2][i] = (double)mvp.m[i] * x + (double)mvp.m[4 + i] * y + mvp.m[12 + i];
  }
  lay_on_pixels(&plane);
  return plane;
}

// `shown` may reach into the tile's margin. False if the atlas has no room.
static bool draw_tile(const Letter *letter, const Tile *tile, EmBox shown) {
  Region region;
  Texture *atlas = atlas_find(letter->face, tile, &region);
  if (!atlas) return false;
  const float first[] = {region.left, region.top}, last[] = {region.right, region.bottom};
  float from[2], to[2], from_uv[2], to_uv[2];
  for (int i = 0; i < 2; i++) {
    float uv_per_em = (last[i] - first[i]) / (tile->part.most[i] - tile->part.least[i]);
    from_uv[i] = first[i] + (shown.least[i] - tile->part.least[i]) * uv_per_em;
    to_uv[i] = last[i] + (shown.most[i] - tile->part.most[i]) * uv_per_em;
    from[i] = letter->plane->origin[i] + (letter->at[i] + shown.least[i]) * letter->plane->em[i];
    to[i] = letter->plane->origin[i] + (letter->at[i] + shown.most[i]) * letter->plane->em[i];
  }
  draw_quad(atlas, (Region){from[0], from[1], to[0], to[1]},
            (Region){from_uv[0], from_uv[1], to_uv[0], to_uv[1]});
  return true;
}

// False for a glyph that is too large for one tile.
static bool draw_on_pixels(Letter letter) {
  float pixels = letter.plane->grid_pixels_per_em;
  Tile tile = {.glyph = letter.glyph};
  for (int axis = 0; axis < 2; axis++) {
    float places = axis == 0 ? PLACES_IN_PIXEL : 1, at = roundf(letter.at[axis] * pixels * places) / places;
    float shift = at - floorf(at), first = floorf(letter.ink.least[axis] * pixels + shift);
    float texels = ceilf(letter.ink.most[axis] * pixels + shift) - first;
    if (!(texels >= 1 && texels <= ATLAS_MAX_TILE)) return false;
    letter.at[axis] = at / pixels;
    tile.texels[axis] = (int)texels;
    tile.part.least[axis] = (first - shift) / pixels;
    tile.part.most[axis] = (first + texels - shift) / pixels;
  }
  if (draw_tile(&letter, &tile, tile.part)) batch_mark_aligned_quad();
  return true;
}

// A bit for each side of the view that the point lies beyond, with some room for a fringe.
static unsigned sides_beyond(const double clip[4]) {
  unsigned sides = 0;
  for (int axis = 0; axis < 3; axis++)
    sides = sides << 2 | !(clip[axis] <= 1.05 * clip[3]) << 1 | !(-clip[axis] <= 1.05 * clip[3]);
  return sides;
}

static double pixels_per_em(const GlyphPlane *plane, const double clip[4], int axis) {
  if (clip[3] <= 0) return INFINITY;
  const double *step = plane->clip[axis];
  double x = (step[0] * clip[3] - clip[0] * step[3]) * plane->half_viewport[0];
  double y = (step[1] * clip[3] - clip[1] * step[3]) * plane->half_viewport[1];
  return sqrt(x * x + y * y) / (clip[3] * clip[3]);
}

// Finds the most pixels to an em in this part, across and down. False if it is out of view.
static bool measure_part(const Letter *letter, EmBox part, double finest[2]) {
  const GlyphPlane *plane = letter->plane;
  unsigned beyond = ~0U;
  finest[0] = finest[1] = 0;
  for (int corner = 0; corner < 4; corner++) {
    double x = (double)letter->at[0] + (corner & 1 ? part.most : part.least)[0];
    double y = (double)letter->at[1] + (corner & 2 ? part.most : part.least)[1], clip[4];
    for (int i = 0; i < 4; i++) clip[i] = plane->clip[0][i] * x + plane->clip[1][i] * y + plane->clip[2][i];
    beyond &= sides_beyond(clip);
    for (int axis = 0; axis < 2; axis++) finest[axis] = fmax(finest[axis], pixels_per_em(plane, clip, axis));
  }
  return !beyond || !plane->follows_the_matrices;
}

// Sizes share steps, so that animated text does not fill the atlas.
static int texels_for(const Letter *letter, EmBox part, int axis, double finest) {
  double most = letter->plane->follows_the_matrices ? TYPEFACE_MAX_PIXELS_ACROSS : MAX_UNCULLED_PIXELS;
  double wanted = fmax(
      finest, fmin(finest * SMALL_TEXT_OVERSAMPLING, SMALL_TEXT_PIXELS_PER_EM * SMALL_TEXT_OVERSAMPLING));
  wanted = fmin(wanted, most / (letter->ink.most[axis] - letter->ink.least[axis]));
  return (int)ceil(exp2(ceil(4 * log2(fmax(wanted * (part.most[axis] - part.least[axis]), 1))) / 4));
}

static void draw_part(const Letter *letter, EmBox part) {
  double finest[2];
  if (!measure_part(letter, part, finest)) return;
  Tile tile = {
      letter->glyph, part, {texels_for(letter, part, 0, finest[0]), texels_for(letter, part, 1, finest[1])}};
  int longer = tile.texels[1] > tile.texels[0];
  EmBox shown = part;
  if (tile.texels[longer] > ATLAS_MAX_TILE) {
    shown.most[longer] = part.least[longer] = (part.least[longer] + part.most[longer]) / 2;
    if (!(shown.least[longer] < shown.most[longer] && part.least[longer] < part.most[longer])) return;
    draw_part(letter, shown);
    draw_part(letter, part);
    return;
  }
  for (int axis = 0; axis < 2; axis++) {
    float fringe = FRINGE * (part.most[axis] - part.least[axis]) / (float)tile.texels[axis];
    if (part.least[axis] == letter->ink.least[axis]) shown.least[axis] -= fringe;
    if (part.most[axis] == letter->ink.most[axis]) shown.most[axis] += fringe;
  }
  draw_tile(letter, &tile, shown);
}

static Region edges_of_ink(const Letter *letter) {
  float from[2], to[2];
  for (int i = 0; i < 2; i++) {
    from[i] = letter->plane->origin[i] + (letter->at[i] + letter->ink.least[i]) * letter->plane->em[i];
    to[i] = letter->plane->origin[i] + (letter->at[i] + letter->ink.most[i]) * letter->plane->em[i];
  }
  return (Region){from[0], from[1], to[0], to[1]};
}

// A glyph that is out of view needs no tile, but an observer may want to see where it went.
static void draw_bounds_if_unseen(const Letter *letter) {
  double finest[2];
  if (!measure_part(letter, letter->ink, finest)) draw_quad(NULL, edges_of_ink(letter), (Region){0});
}

// It keeps its own colours, and takes only the alpha of the drawing colour.
static void draw_in_color(const Letter *letter) {
  Texture *picture = atlas_find_color(letter->face, letter->glyph);
  if (!picture) return;
  float color[4];
  memcpy(color, state.color, sizeof color);
  state.color[0] = state.color[1] = state.color[2] = 1;
  draw_quad(picture, edges_of_ink(letter), (Region){0, 0, 1, 1});
  memcpy(state.color, color, sizeof color);
}

void draw_glyph_row(const GlyphPlane *plane, const GlyphRow *row, float left, float baseline) {
  float grid = plane->grid_pixels_per_em;
  if (grid > 0) left = roundf(left * grid) / grid;
  ARRAY_EACH (placed, row->glyphs) {
    Ink found = typeface_ink(placed->face, placed->glyph);
    EmBox ink = found.box;
    if (!(ink.least[0] < ink.most[0] && ink.least[1] < ink.most[1])) continue;
    Letter letter = {plane, placed->face, placed->glyph, {left + placed->x, baseline + placed->y}, ink};
    if (found.is_in_color) draw_in_color(&letter);
    if (found.is_in_color || (grid > 0 && draw_on_pixels(letter))) continue;
    draw_part(&letter, ink);
    if (observers_want_culled()) draw_bounds_if_unseen(&letter);
  }
}
