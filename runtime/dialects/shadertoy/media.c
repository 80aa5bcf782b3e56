// Finds the media that a Shadertoy shader names, or chooses stand-ins for them.
#include "dialects/shadertoy/shadertoy.h"

#include "base/path.h"
#include "formats/image/image.h"
#include "os/filesystem.h"

#include <math.h>

enum { MAX_CUBE_SIDE = 4096, MAX_VOLUME_SIDE = 256, VOLUME_HEADER = 20, MAX_LISTED = 1000 };

static int slot_for(Toy *toy, const char *name) {
  for (size_t i = 0; i < toy->slots.count; i++)
    if (strcmp(toy->slots.items[i], name) == 0) return (int)i + 1;
  ARRAY_PUSH(toy->slots, string_copy(name));
  return (int)toy->slots.count;
}

static void note_missing(Toy *toy, const char *path) {
  const char *name = path_name(path);
  if (toy->missing.length > MAX_LISTED || (toy->missing.length && strstr(toy->missing.chars, name))) return;
  text_addf(&toy->missing, "%s%s", toy->missing.length ? ", " : "", name);
}

static bool is_at_hand(const Toy *toy, const char *path) {
  if (path_is_file(path)) return true;
  if (toy->request->watch) watch_missing(toy->request->watch, path, IMAGE_MAX_FILE_BYTES);
  return false;
}

static uint8_t byte_at(const Image *image, size_t index) {
  if (image->depth == IMAGE_UINT8) return ((const uint8_t *)image->pixels)[index];
  if (image->depth == IMAGE_UINT16) return ((const uint16_t *)image->pixels)[index] >> 8;
  return (uint8_t)lrintf(255 * fminf(fmaxf(((const float *)image->pixels)[index], 0), 1));
}

// Frees `upright`.
static Texels upside_down(Texels upright) {
  size_t size = (size_t)upright.width * upright.height * 4;
  Texels flipped = upright;
  flipped.bytes = memory_new(size, upright.layers);
  for (int layer = 0; layer < upright.layers; layer++) {
    int from = layer / 2 == 1 ? layer ^ 1 : layer; // a cube's top and bottom change places
    memcpy(flipped.bytes + layer * size, upright.bytes + from * size, size);
    image_flip(&(Image){upright.width, upright.height, IMAGE_UINT8, flipped.bytes + layer * size});
  }
  free(upright.bytes);
  return flipped;
}

static bool read_face(Toy *toy, EffectInput *input, const char *path, int face) {
  Blob blob;
  Image image;
  if (!watch_read(toy->request->watch, path, IMAGE_MAX_FILE_BYTES, &blob, toy->error)) return false;
  bool done = image_decode(&image, blob.bytes, blob.size, path, MAX_CUBE_SIDE, toy->error);
  free(blob.bytes);
  if (!done) return false;
  Texels *cube = &input->texels;
  size_t size = (size_t)image.width * image.width * 4;
  if (!cube->bytes) *cube = (Texels){TEXELS_CUBE, image.width, image.width, 6, memory_new(size, 6)};
  done = image.width == cube->width && image.height == cube->width;
  for (size_t i = 0; done && i < size; i++) cube->bytes[face * size + i] = byte_at(&image, i);
  free(image.pixels);
  return done || error_at(toy->error, path, 0, "the faces of a cube map must be squares of one size");
}

// The extension puts a face's name in place of {}, and the site numbers the faces after the first.
static char *face_path(const char *path, int naming, int face) {
  static const char *const names[][6] = {{"e", "w", "u", "d", "n", "s"},
                                         {"east", "west", "up", "down", "north", "south"},
                                         {"px", "nx", "py", "ny", "pz", "nz"},
                                         {"posx", "negx", "posy", "negy", "posz", "negz"}};
  const char *gap = strstr(path, "{}"), *dot = strrchr(path_name(path), '.');
  if (gap) return string_format("%.*s%s%s", (int)(gap - path), path, names[naming][face], gap + 2);
  return face && dot ? string_format("%.*s_%d%s", (int)(dot - path), path, face, dot) : string_copy(path);
}

static bool read_cube(Toy *toy, EffectInput *input, const char *path) {
  bool done = true;
  for (int naming = 0; done && naming < 4 && !input->texels.bytes; naming++) {
    char *faces[6];
    bool is_whole = true;
    for (int face = 0; face < 6; face++) {
      faces[face] = face_path(path, naming, face);
      is_whole = is_whole && is_at_hand(toy, faces[face]);
    }
    for (int face = 0; face < 6; face++) {
      done = done && (!is_whole || read_face(toy, input, faces[face], face));
      free(faces[face]);
    }
  }
  return done;
}

// "BIN", a spare byte, three 32-bit sizes, the count of channels, a layout byte and a 16-bit format.
static bool decode_volume(const Blob *blob, Texels *volume) {
  const uint8_t *bytes = (const uint8_t *)blob->bytes;
  if (blob->size < VOLUME_HEADER || memcmp(bytes, "BIN", 3) != 0) return false;
  size_t channels = bytes[16], count = 1;
  int sides[3];
  for (int i = 0; i < 3; i++) {
    const uint8_t *side = bytes + 4 + 4 * i;
    sides[i] = side[0] | side[1] << 8;
    if (!sides[i] || sides[i] > MAX_VOLUME_SIDE || side[2] || side[3]) return false;
    count *= (size_t)sides[i];
  }
  if (channels < 1 || channels > 4 || blob->size - VOLUME_HEADER != count * channels) return false;
  *volume = (Texels){TEXELS_VOLUME, sides[0], sides[1], sides[2], memory_new(count, 4)};
  for (size_t i = 0; i < count; i++) {
    volume->bytes[i * 4 + 3] = 255;
    memcpy(volume->bytes + i * 4, bytes + VOLUME_HEADER + i * channels, channels);
  }
  return true;
}

static bool read_volume(Toy *toy, EffectInput *input, const char *path) {
  if (!is_at_hand(toy, path)) return true;
  Blob blob;
  size_t limit = VOLUME_HEADER + (size_t)4 * MAX_VOLUME_SIDE * MAX_VOLUME_SIDE * MAX_VOLUME_SIDE;
  if (!watch_read(toy->request->watch, path, limit, &blob, toy->error)) return false;
  bool done = decode_volume(&blob, &input->texels);
  free(blob.bytes);
  return done ||
         error_at(toy->error, path, 0, "not an 8-bit Shadertoy volume with sides up to %d", MAX_VOLUME_SIDE);
}

bool toy_wire_media(Toy *toy, ToyChannel *channel, MediaKind kind, const char *path) {
  EffectInput *input = &channel->input;
  const DialectRequest *request = toy->request;
  if (kind == MEDIA_SOUND || kind == MEDIA_MICROPHONE) input->feed = FEED_SOUND;
  if (kind == MEDIA_MOVIE || kind == MEDIA_CAMERA) input->feed = FEED_VIDEO;
  input->is_live = (kind == MEDIA_MICROPHONE && request->may_have_microphone) ||
                   (kind == MEDIA_CAMERA && request->may_have_camera);
  if (kind <= MEDIA_SOUND && is_at_hand(toy, path)) {
    if (kind == MEDIA_TEXTURE) effect_input_set_file(input, path);
    if (kind != MEDIA_TEXTURE) input->path = string_copy(path);
    return true;
  }
  if (kind == MEDIA_CUBE || kind == MEDIA_VOLUME) {
    channel->shape = kind == MEDIA_CUBE ? TEXELS_CUBE : TEXELS_VOLUME;
    input->stand_in = kind == MEDIA_CUBE ? STAND_IN_SKY : STAND_IN_VOLUME;
    if (!(kind == MEDIA_CUBE ? read_cube : read_volume)(toy, input, path)) return false;
    bool found = input->texels.bytes != NULL;
    if (kind == MEDIA_CUBE && !input->top_row_first)
      input->texels = upside_down(found ? input->texels : stand_in_make(STAND_IN_SKY));
    if (found) return true;
  } else if (input->feed != FEED_SOUND) {
    input->stand_in = STAND_IN_PICTURE;
    if (kind == MEDIA_TEXTURE) toy_choose_stand_in(input, path_name(path));
    input->takes_picture = !input->texels.bytes;
    if (input->takes_picture) input->slot = slot_for(toy, path);
    if (input->takes_picture && input->top_row_first && kind == MEDIA_TEXTURE)
      input->texels = upside_down(stand_in_make(input->stand_in));
  }
  bool is_named =
      input->feed == FEED_SOUND ? request->has_sound : input->slot > 0 && input->slot <= request->images;
  if (!is_named && !input->is_live) note_missing(toy, path);
  return true;
}

// Whether a clue follows the sampler before its statement ends, ignoring case.
static bool is_read_with(const char *text, const char *sampler, const char *clue) {
  enum { REACH = 100 };
  for (const char *at = text; (at = strstr(at, sampler)); at++) {
    char *rest = string_slice(at, strnlen(at, REACH));
    rest[strcspn(rest, ";\n")] = '\0';
    bool found = strcasestr(rest, clue) != NULL;
    free(rest);
    if (found) return true;
  }
  return false;
}

void toy_wire_open_channel(Toy *toy, ToyChannel *channel, const char *sampler, const char *text) {
  EffectInput *input = &channel->input;
  *input = (EffectInput){.filter = SAMPLE_MIPMAP, .wrap = WRAP_REPEAT};
  if (channel->shape != TEXELS_FLAT) {
    input->stand_in = channel->shape == TEXELS_CUBE ? STAND_IN_SKY : STAND_IN_VOLUME;
  } else if (is_read_with(text, sampler, "ivec2(key") || is_read_with(text, sampler, "ivec2( key")) {
    *input = (EffectInput){.feed = FEED_KEYBOARD, .filter = SAMPLE_NEAREST};
  } else {
    effect_open_input(input, slot_for(toy, sampler));
    if (is_read_with(text, sampler, "256."))
      input->stand_in = STAND_IN_NOISE;
    else if (!toy->request->stands_alone)
      input->filter = SAMPLE_AS_IT_IS;
  }
}
