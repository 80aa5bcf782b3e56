// Materials and lights, as model files and the renderer both describe them. Colours here are linear.
#pragma once

#include <stdint.h>

typedef enum { MAP_COLOR, MAP_METAL_ROUGH, MAP_NORMAL, MAP_OCCLUSION, MAP_EMISSIVE, MAP_COUNT } MapKind;

// All zeros reads the first coordinates as they are, with the texture's own settings.
typedef struct {
  float change[3][2]; // the columns of a matrix: it times u, v and 1 is added to the coordinates
  uint32_t uses_second_uvs;
  uint32_t has_sampler, wrap_s, wrap_t, magnifies_nearest, minifies_nearest, lacks_mipmaps;
} MapUse;

enum {
  MATERIAL_PHYSICAL = 1 << 0, // without it, only the colour, its map and MATERIAL_BLENDS count
  MATERIAL_BLENDS = 1 << 1,
  MATERIAL_MASKS = 1 << 2,
  MATERIAL_IGNORES_ALPHA = 1 << 3,
  MATERIAL_ONE_SIDED = 1 << 4,
  MATERIAL_UNLIT = 1 << 5,
  MATERIAL_FACETED = 1 << 6,
  MATERIAL_GLOSSY = 1 << 7,        // MAP_METAL_ROUGH holds specular colour and glossiness
  MATERIAL_LINEAR_COLORS = 1 << 8, // vertex colours are blended in linear light
  MATERIAL_MAY_BE_HEIGHT = 1 << 9, // MAP_NORMAL holds heights where it is grey
  // The renderer adds the rest. Each map has the last two, shifted by twice its kind.
  MATERIAL_PREMULTIPLIED = 1 << 10,
  MATERIAL_SECOND_UVS = 1 << 16,
  MATERIAL_DECODED_MAP = 1 << 17,
};

// It has no padding, so that its bytes can be compared and hashed.
typedef struct {
  uint32_t flags;
  float metallic, roughness, normal_scale, occlusion, cutoff;
  float emissive[3], specular[3]; // the second is what a non-metal reflects head on
  MapUse uses[MAP_COUNT];
} MaterialSpec;

static inline MaterialSpec material_default(void) {
  return (MaterialSpec){MATERIAL_PHYSICAL,
                        0,
                        0.5F,
                        1,
                        1,
                        0.5F,
                        {0, 0, 0},
                        {0.04F, 0.04F, 0.04F},
                        {{{{0}}, 0, 0, 0, 0, 0, 0, 0}}};
}

enum { MAX_LIGHTS = 8 };

typedef struct {
  uint32_t has_position;
  float position[3], direction[3]; // the way it travels, of length 1
  float color[3];                  // that of a white surface which faces it, one unit from a position
  float range;                     // 0 for no end
  float cone[2];                   // the angles from its axis at which it starts to fade and ends; or zeros
} PunctualLight;
