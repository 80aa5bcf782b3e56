// Textures; a canvas is one that is drawn into. Rectangles here are pixels from the bottom left, and rows in
// memory start at the bottom.
#pragma once

#include "base/error.h"
#include "base/object.h"
#include "base/wrap.h"
#include "gpu/format.h"

typedef struct {
  int x, y, width, height;
} Rect;

typedef enum { FILTER_LINEAR, FILTER_NEAREST } Filter;
extern const char *const FILTER_NAMES[], *const WRAP_NAMES[];

typedef enum { SHAPE_FLAT, SHAPE_CUBE, SHAPE_VOLUME, SHAPE_ARRAY, SHAPE_COUNT } TextureShape;
// What a message calls a texture of each shape, with its article.
extern const char *const SHAPE_NOUNS[];

// The directions of s, t and the middle of each face of a cube map, from the OpenGL specification's table.
extern const float CUBE_FACE_BASES[6][9];

// How one draw samples a texture. All zeros leaves it to the texture's own settings.
typedef struct {
  bool overrides, mipmaps;
  Filter filter;
  Wrap wrap;
  bool compares;       // for a shadow sampler
  bool minifies_apart; // with the other filter
  int wrap_t;          // one more than a Wrap for t, or 0 to wrap it as s
} Sampling;

static inline bool sampling_is_same(Sampling a, Sampling b) {
  return a.overrides == b.overrides &&
         (!a.overrides ||
          (a.mipmaps == b.mipmaps && a.filter == b.filter && a.wrap == b.wrap && a.wrap_t == b.wrap_t &&
           a.minifies_apart == b.minifies_apart && a.compares == b.compares));
}

typedef struct {
  int width, height;
  TextureShape shape;
  int layers; // a volume's or an array's
  Format format;
  Filter filter;
  Wrap wrap;
  int samples; // above 1 for a multisampled canvas
  bool mipmaps, srgb;
  bool is_mask; // its one channel is the alpha of white, though a canvas shows that as red
  bool is_canvas;
  bool is_shown_opaque; // whatever its alpha says
  bool is_depth;        // its one channel is depth, and reads as grey
  bool refuses_depth;   // no draw into it tests depth
  bool forgets_depth;   // its depth is cleared before each use, and so is never saved
  bool is_cache;        // see Object
  bool is_uncharged;    // a cache that takes nothing of the sketch's GPU memory, and so is never refused
} TextureSpec;

// How the colour of some pixels relates to their alpha. See gpu/alpha.h.
typedef enum {
  ALPHA_BLANK, // all zeros
  ALPHA_OPAQUE,
  ALPHA_STRAIGHT,
  ALPHA_PREMULTIPLIED,
  ALPHA_MIXED,   // some straight, and some premultiplied
  ALPHA_BLENDED, // only of a write: premultiplied, but it leaves an opaque pixel opaque
} Alpha;

// Everything that a resize or a reload replaces.
typedef struct {
  unsigned texture, framebuffer; // the framebuffer is made on first use
  unsigned sample_buffer, sample_framebuffer, depth_buffer;
  int layer; // the one that the framebuffer shows
  // A multisampled canvas's picture may be in its samples alone, or in its texture alone.
  bool unresolved, unexpanded;
  float fill[4]; // the colour of an unexpanded one, outside `drawn`
  Rect drawn;
  bool has_blank_tests; // its depth and stencil are as a plain clear leaves them
  bool stale_mipmaps;
  Rect stale_premultiplied; // holds all that was written since the copy was made
  Alpha alpha;
  struct Texture *premultiplied; // a copy in that form, or NULL
  size_t bytes;
} TextureStorage;

typedef struct Texture {
  Object object;
  TextureSpec spec;
  TextureStorage storage;
  char *name;                // for a person; NULL for Luster's own working copies
  float density;             // pixels in a logical unit
  float window_scale;        // above 0 for a canvas that follows the window
  bool has_additive_color;   // additive drawing has left colour that alpha does not cover
  bool is_painted;           // it has been written outside the top level
  bool is_upside_down;       // its file's top row is at v = 0
  struct Texture *read_copy; // a copy to sample while this is written
  struct Texture *straight;  // a copy with straight alpha, for filters
  struct Texture *encoded;   // a copy that is read without decoding its sRGB
  struct Texture *uncropped; // its picture from when it was larger, for when it grows again; or NULL
  struct Texture *depth_of;  // the canvas whose depth this shows
  Object *stream;            // what fills it anew in each frame, or NULL
  uint64_t streamed;         // identifies what that last gave it
  unsigned cleared_at;       // the drawing state's count of resets, when all of it was last cleared
  unsigned idle_frames;      // which that counts, and any read sets to 0
  bool has_shown_depth;      // some texture may have it as `depth_of`
  unsigned long version;     // changes with each draw or write; its depth's is the one last copied
} Texture;

extern const ObjectType TEXTURE_TYPE;

// `pixels` holds each face or layer in turn, or is NULL for zeros. The caller owns the reference.
Texture *texture_new(const TextureSpec *spec, const void *pixels, PixelLayout layout, Error *error);
// For saved contents. The first makes storage for the spec, whatever the cap, and leaves its pixels
// undefined. With `is_never_sampled`, a multisampled canvas gets only its samples.
void texture_make_storage(Texture *texture, bool is_never_sampled);
void texture_free_storage(Texture *texture);
bool texture_specs_share_storage(const TextureSpec *a, const TextureSpec *b);
// Gives the storage the spec's filter and wrap.
void texture_apply_sampling(const Texture *texture);
// Accepts NULL, and returns the texture.
Texture *texture_named(Texture *texture, const char *format, ...) PRINTF_LIKE(2);
// Exchanges the two textures' pictures, sizes and settings.
void texture_swap(Texture *a, Texture *b);
void texture_set_sampling(Texture *texture, Filter filter, Wrap wrap);
// Records how the texture is made, in place of all that was recorded before.
void texture_record_spec(Texture *texture, const TextureSpec *spec);
// The rectangle must lie inside the texture. Depth is read as one channel, and cannot be written. A write
// takes each layer in turn, and a read is of the selected one.
void texture_write(Texture *texture, Rect rect, const void *pixels, PixelLayout layout);
void texture_write_layer(Texture *texture, int layer, Rect rect, const void *pixels, PixelLayout layout);
// Replaces all of a stream's texture with RGBA bytes. They follow from the time, so no checkpoint needs the
// old ones.
void texture_stream(Texture *texture, const void *pixels, uint64_t identity);
// Writes a list of texels row after row, from the start of one.
void texture_write_list(Texture *texture, int row, const void *texels, size_t count);
// Fills a level of one face of a cube map from the corner of a canvas, in place of what it would be given.
void texture_copy_to_level(Texture *canvas, Texture *cube, int face, int level);
void texture_read(Texture *texture, Rect rect, void *pixels, PixelLayout layout);
// For an sRGB texture, a copy that it owns and that reads as it is stored; NULL if there is no memory for
// one.
Texture *texture_encoded(Texture *texture);
// For a sampler of that shape. NULL, or a texture of another shape, reads as black.
void texture_bind(Texture *texture, int unit, TextureShape shape, Sampling sampling);
// For an image, which takes neither sRGB nor three channels.
void texture_bind_image(Texture *texture, int unit);

// A cube map's faces count as layers.
static inline size_t texture_layers(const TextureSpec *spec) {
  return spec->shape == SHAPE_FLAT ? 1 : spec->shape == SHAPE_CUBE ? 6 : (size_t)spec->layers;
}

// Whether OpenGL addresses its layers by a third coordinate.
static inline bool texture_is_3d(const TextureSpec *spec) { return spec->shape >= SHAPE_VOLUME; }

static inline bool texture_is_charged(const Texture *texture) {
  return !texture->spec.is_uncharged && !texture->object.is_copy;
}

static inline Rect texture_rect(const Texture *texture) {
  return (Rect){0, 0, texture->spec.width, texture->spec.height};
}
