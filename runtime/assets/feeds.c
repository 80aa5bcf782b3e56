#include "assets/feeds.h"

#include "assets/load.h"
#include "assets/media.h"
#include "assets/sounds.h"
#include "assets/streams.h"
#include "base/log.h"
#include "base/root.h"
#include "base/words.h"
#include "formats/image/image.h"

#include <ctype.h>

static struct { Texture *stand_ins[STAND_IN_COUNT], *keyboard; } feeds;

// Frees the texels.
static Texture *upload(Texels *texels, Wrap wrap, bool srgb, Error *error) {
  static const TextureShape SHAPES[] = {
      [TEXELS_FLAT] = SHAPE_FLAT, [TEXELS_CUBE] = SHAPE_CUBE, [TEXELS_VOLUME] = SHAPE_VOLUME};
  TextureSpec spec = {.width = texels->width,
                      .height = texels->height,
                      .shape = SHAPES[texels->shape],
                      .layers = texels->layers,
                      .wrap = wrap,
                      .srgb = srgb};
  Texture *texture = texture_new(&spec, texels->bytes, format_layout(FORMAT_RGBA8), error);
  free(texels->bytes);
  texels->bytes = NULL;
  return texture;
}

static TextureOptions options_of(const EffectInput *input) {
  return (TextureOptions){.srgb = input->srgb, .flip = input->top_row_first};
}

static Texture *view_sound(const EffectInput *input, const Sound *sound, Error *error) {
  return sound ? load_sound_texture(sound, (SoundView){input->layout, input->sound_width, true}, error)
               : NULL;
}

// A shader still has something to show where its media cannot be read, as on a machine with no ffmpeg.
static Texture *load_media(const EffectInput *input, Watch *watch) {
  Error error;
  Texture *texture = input->feed == FEED_SOUND
                         ? view_sound(input, load_sound(SOUND_OF_FILE, input->path, &error), &error)
                         : load_video(input->path, options_of(input), (VideoOptions){0}, &error);
  if (texture) return texture;
  if (watch) media_watch(watch, input->path);
  log_warning(input->path, 0, "a generated stand-in replaces it: %s", error.message);
  return NULL;
}

Texture *feeds_stream(const EffectInput *input, Texture *media, const Sound *sound) {
  Error error = {0};
  if (input->feed == FEED_SOUND && (sound || !media))
    media = view_sound(
        input, sound ? sound : load_sound(input->is_live ? SOUND_OF_MICROPHONE : SOUND_MADE, "", &error),
        &error);
  else if (!media)
    media = input->is_live ? load_camera("", options_of(input), &error)
                           : load_moving_stand_in(options_of(input), &error);
  if (!media) log_warning(error.file[0] ? error.file : "luster", 0, "%s", error.message);
  stream_update(media);
  stream_play(media);
  return media;
}

Texture *feeds_lay_out(const EffectInput *input, Texture *texture) {
  SoundView view;
  const Sound *sound = stream_sound(texture, &view);
  if (input->feed != FEED_SOUND || !stream_shows_sound(texture) || input->layout == view.layout)
    return texture;
  return load_sound_texture(sound, (SoundView){input->layout, input->sound_width, view.plays_itself},
                            &(Error){0});
}

bool feeds_load(Effect *effect, EffectPass *pass, Watch *watch, Error *error) {
  ARRAY_EACH (input, pass->inputs) {
    if (input->feed == FEED_SOUND || input->feed == FEED_VIDEO) {
      ARRAY_PUSH(effect->media, input->path ? object_retain(load_media(input, watch)) : NULL);
      continue;
    }
    Texture *texture = NULL;
    bool has_media = input->path || input->texels.bytes;
    if (input->path)
      texture = object_retain(load_needed_texture(input->path, options_of(input), watch, error));
    else if (has_media)
      texture = upload(&input->texels, WRAP_REPEAT, input->srgb, error);
    if (has_media && !texture) return false;
    if (!input->path && input->texels.width > 1) texture_named(texture, "%s", input->sampler);
    ARRAY_PUSH(effect->media, texture);
  }
  return true;
}

Texture *feeds_stand_in(StandIn kind) {
  if (feeds.stand_ins[kind]) return feeds.stand_ins[kind];
  Texels texels = stand_in_make(kind);
  bool tiles = kind == STAND_IN_NOISE || kind == STAND_IN_PATTERN || kind == STAND_IN_VOLUME;
  Error ignored;
  feeds.stand_ins[kind] = upload(&texels, tiles ? WRAP_REPEAT : WRAP_CLAMP, false, &ignored);
  return texture_named(feeds.stand_ins[kind], "stand-in image");
}

// JavaScript's code for a key, or 0.
static int key_code(const char *name) {
  // clang-format off
  static const char *const NAMES[] = {
    "backspace", "tab", "enter", "shift", "ctrl", "alt", "escape", "space", "page_up", "page_down", "end", "home",
    "left", "up", "right", "down", "insert", "delete", "super",
    ";", "=", ",", "-", ".", "/", "`", "[", "\\", "]", "'", NULL};
  static const int CODES[] = {
    8, 9, 13, 16, 17, 18, 27, 32, 33, 34, 35, 36,
    37, 38, 39, 40, 45, 46, 91,
    186, 187, 188, 189, 190, 191, 192, 219, 220, 221, 222};
  // clang-format on
  enum { BEFORE_F1 = 111 };
  int index = words_find(NAMES, name);
  if (index >= 0) return CODES[index];
  if (!name[1]) return toupper((unsigned char)name[0]);
  return name[0] == 'f' ? BEFORE_F1 + (int)strtol(name + 1, NULL, 10) : 0;
}

Texture *feeds_keyboard(void) {
  Error ignored;
  TextureSpec spec = {
      .width = 256, .height = 3, .format = FORMAT_R8, .filter = FILTER_NEAREST, .is_cache = true};
  if (!feeds.keyboard)
    feeds.keyboard = texture_named(texture_new(&spec, NULL, format_layout(FORMAT_R8), &ignored), "keyboard");
  const Input *input = &frame_now()->input;
  if (!feeds.keyboard) return feeds.keyboard;
  uint8_t rows[3][256] = {{0}};
  for (int button = 0; INPUT_BUTTON_NAMES[button]; button++) {
    bool states[3] = {input->down[button] || input->pressed[button], input->pressed[button],
                      input->toggled[button]};
    int code = memchr(states, true, sizeof states) ? key_code(INPUT_BUTTON_NAMES[button]) : 0;
    for (int row = 0; code && row < 3; row++) rows[row][code] = states[row] ? UINT8_MAX : 0;
  }
  texture_write(feeds.keyboard, texture_rect(feeds.keyboard), rows, format_layout(FORMAT_R8));
  return feeds.keyboard;
}

static void release(void) {
  for (int i = 0; i < STAND_IN_COUNT; i++) object_drop(feeds.stand_ins[i]);
  object_drop(feeds.keyboard);
}
ROOT_STATE(feeds, LIFETIME_CONTEXT, release)
