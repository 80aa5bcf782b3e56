// Stand-ins for the site's stock textures, which shaders read as data as often as they show them.
#include "dialects/shadertoy/shadertoy.h"

#include "formats/font/shaping.h"
#include "formats/image/image.h"

#include <math.h>

enum { CELL = 32, CELLS = 16, BASELINE = 23, EM = 22 };

// Each of these gives the picture with its top row first, as the site's file has it.
static Texels make_noise(int side) {
  Texels whole = stand_in_make(STAND_IN_NOISE);
  Texels part = {TEXELS_FLAT, side, side, 1, memory_new((size_t)side * side, 4)};
  for (size_t y = 0; y < (size_t)side; y++)
    memcpy(part.bytes + y * side * 4, whole.bytes + y * whole.width * 4, (size_t)side * 4);
  free(whole.bytes);
  return part;
}

static Texels make_bayer(int side) {
  Texels texels = {TEXELS_FLAT, side, side, 1, memory_new((size_t)side * side, 4)};
  for (int i = 0; i < side * side; i++) {
    int x = i % side, y = i / side, rank = 0;
    for (int bit = 1; bit < side; bit *= 2) rank = rank * 4 + ((x ^ y) & bit ? 2 : 0) + (y & bit ? 1 : 0);
    memset(texels.bytes + i * 4, rank * 256 / (side * side), 3);
    texels.bytes[i * 4 + 3] = 255;
  }
  return texels;
}

static void draw_glyph(Typeface *face, int character, uint8_t coverage[CELL * CELL]) {
  if (character < ' ') return;
  const char pair[] = {(char)(0xC0 | character >> 6), (char)(0x80 | (character & 0x3F))},
             single = (char)character;
  GlyphRow row = {0};
  shape_line(&(FontChain){.face = face}, character < 0x80 ? &single : pair, character < 0x80 ? 1 : 2,
             DIRECTION_OF_TEXT, &row);
  float left = -floorf((CELL - EM * row.width) / 2) / EM, top = -(float)BASELINE / EM,
        side = (float)CELL / EM;
  if (row.glyphs.count && row.glyphs.items[0].glyph)
    typeface_render(face, row.glyphs.items[0].glyph, (EmBox){{left, top}, {left + side, top + side}}, CELL,
                    CELL, coverage);
  ARRAY_FREE(row.glyphs);
}

// Red is coverage; alpha is the distance to the outline in cells, and green and blue its gradient, about 0.5.
static void fill_cell(const uint8_t coverage[CELL * CELL], uint8_t *cell) {
  int inked[CELL * CELL], count = 0;
  for (int i = 0; i < CELL * CELL; i++)
    if (coverage[i] >= 64) inked[count++] = i;
  for (int i = 0; i < CELL * CELL; i++) {
    int x = i % CELL, y = i / CELL, across = CELL / 2, down = 0;
    for (int j = 0; j < count; j++) {
      int dx = x - inked[j] % CELL, dy = y - inked[j] / CELL;
      if (dx * dx + dy * dy < across * across + down * down) across = dx, down = dy;
    }
    float length = hypotf(across, down), ink = coverage[i] / 255.0F;
    float distance = coverage[i] ? 1 - 2 * ink : length, scale = length > 0 ? 127 / length : 0;
    const uint8_t texel[] = {coverage[i], 128 + across * scale, 128 + down * scale,
                             127.5F + 255 * distance / CELL};
    memcpy(cell + (y * CELL * CELLS + x) * 4, texel, 4);
  }
}

// Latin-1, sixteen characters to a row.
static Texels make_font(int side) {
  Texels texels = {TEXELS_FLAT, side, side, 1, memory_new((size_t)side * side, 4)};
  Typeface *face = typeface_embedded("fonts/mono");
  for (int character = 0; character < CELLS * CELLS; character++) {
    uint8_t coverage[CELL * CELL] = {0};
    draw_glyph(face, character, coverage);
    fill_cell(coverage, texels.bytes + (character / CELLS * side + character % CELLS) * CELL * 4);
  }
  typeface_free(face);
  return texels;
}

// By how their file names begin.
static const struct {
  const char *name;
  Texels (*make)(int side);
  int side;
  StandIn picture;
} STOCK[] = {
    {"f735bee5b64e", make_noise, 256, 0},
    {"0c7bf5fe9462", make_noise, 256, 0},
    {"cb49c003b454", make_noise, 256, 0},
    {"3083c722c0c7", make_noise, 64, 0},
    {"0a40562379b6", make_noise, 64, 0},
    {"85a6d68622b3", make_bayer, 8, 0},
    {"08b42b43ae9d", make_font, CELL *CELLS, 0},
    {"8de3a3924cb9", NULL, 0, STAND_IN_PICTURE},
    {"cbcbb5a6cfb5", NULL, 0, STAND_IN_OTHER_PICTURE},
};

void toy_choose_stand_in(EffectInput *input, const char *name) {
  enum { STOCK_NAME_DIGITS = 64 };
  input->stand_in =
      strspn(name, "0123456789abcdef") == STOCK_NAME_DIGITS ? STAND_IN_PATTERN : STAND_IN_PICTURE;
  for (size_t i = 0; i < COUNT_OF(STOCK); i++) {
    if (!string_starts_with(name, STOCK[i].name)) continue;
    int side = STOCK[i].side;
    input->stand_in = STOCK[i].picture;
    if (!STOCK[i].make) return;
    input->texels = STOCK[i].make(side);
    if (!input->top_row_first) image_flip(&(Image){side, side, IMAGE_UINT8, input->texels.bytes});
  }
}
