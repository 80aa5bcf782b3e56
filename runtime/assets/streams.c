#include "assets/streams.h"

#include "assets/cameras.h"
#include "assets/media.h"
#include "assets/sounds.h"
#include "base/hash.h"
#include "base/log.h"
#include "base/path.h"
#include "base/root.h"
#include "base/text.h"
#include "base/versions.h"
#include "formats/image/image.h"
#include "gpu/device.h"
#include "os/filesystem.h"
#include "render/frame.h"
#include "sound/layouts.h"
#include "sound/playing.h"

#include <stdio.h>

typedef enum { STREAM_VIDEO, STREAM_CAMERA, STREAM_STAND_IN, STREAM_SOUND } StreamKind;

// All of a request but its path, packed into the request's flags.
typedef union {
  struct {
    unsigned kind : 2, plays_once : 1, is_heard : 1, origin : 2, layout : 2, plays_itself : 1, width : 23;
  };
  unsigned bits;
} Recipe;

// It never changes. A reload gives its texture another.
typedef struct {
  Object object;
  Recipe recipe;
  Clip *clip;
  Camera *camera;
  Sound *sound;
} Stream;

static struct {
  bool has_any;
  Texels stand_in;
  Error failure;
} streams;

static void release(void) { free(streams.stand_in.bytes); }
ROOT_STATE(streams, LIFETIME_RUN, release)

static void destroy(void *object) {
  Stream *stream = object;
  if (stream->clip) clip_rest(stream->clip);
  clip_let_go(stream->clip);
  object_drop(stream->sound);
}

static void discard(void *saved) {
  if (saved) clip_let_go(((Stream *)saved)->clip);
  free(saved);
}

static void *save(void *object, void *spare) {
  discard(spare);
  clip_share(((Stream *)object)->clip);
  return memory_copy(object, sizeof(Stream));
}

static void restore(void *object, void *saved) {
  Stream *stream = object, *from = saved;
  destroy(stream);
  *stream = (Stream){stream->object, from->recipe, clip_share(from->clip), from->camera,
                     object_retain(from->sound)};
}

static size_t weigh(const void *object) { return ((const Object *)object)->size; }

static const Saver SAVER = {save, restore, discard, weigh, NULL, NULL, false};
static const ObjectType STREAM_TYPE = {"stream", destroy, NULL, &SAVER};

static Stream *stream_of(const Texture *texture) { return texture ? (Stream *)texture->stream : NULL; }

static void take_frame(void *context, const uint8_t *pixels, uint64_t identity) {
  Texture *texture = context;
  if (texture->streamed == identity) return;
  Image flipped = {texture->spec.width, texture->spec.height, IMAGE_UINT8, NULL};
  if (texture->is_upside_down) {
    pixels = flipped.pixels = memory_copy(pixels, (size_t)flipped.width * (size_t)flipped.height * 4);
    image_flip(&flipped);
  }
  texture_stream(texture, pixels, identity);
  free(flipped.pixels);
}

static void show_stand_in(Texture *texture) {
  uint64_t identity = hash_bytes(0, &frame_now()->time, sizeof(double)) | 1;
  if (texture->streamed == identity) return;
  Texels moved = stand_in_move(&streams.stand_in, frame_now()->time);
  take_frame(texture, moved.bytes, identity);
  free(moved.bytes);
}

static Voice voice_of(const Stream *stream) {
  if (!stream->clip)
    return stream->recipe.plays_itself ? playing_sustained(stream->sound) : playing_voice(stream->sound);
  Voice voice = sound_looping(stream->sound);
  voice.loops = !stream->recipe.plays_once;
  voice.period = clip_facts(stream->clip)->duration * SAMPLE_RATE;
  return voice;
}

// A shader whose microphone is missing gets the stand-in, and a sketch gets silence.
static void show_sound(Texture *texture, const Stream *stream) {
  bool parts_channels = layout_parts_channels(stream->recipe.layout);
  const Analysis *analysis = sound_analyse(stream->sound, voice_of(stream), parts_channels);
  Sound *tune = !analysis && stream->recipe.plays_itself ? load_sound(SOUND_MADE, "", &(Error){0}) : NULL;
  if (!analysis) analysis = tune ? sound_analyse(tune, sound_looping(tune), parts_channels) : &SILENCE;
  if (texture->streamed == analysis->identity) return;
  uint8_t texels[2 * SOUND_MAX_WIDTH * 4];
  layout_fill(stream->recipe.layout, analysis, (int[]){texture->spec.width, texture->spec.height}, texels);
  texture_stream(texture, texels, analysis->identity);
}

static bool fill(Texture *texture, bool waits, Error *error) {
  const Stream *stream = stream_of(texture);
  if (stream->clip && frame_is_top_level())
    return clip_show_opening(stream->clip, take_frame, texture, error);
  if (stream->clip) return clip_show(stream->clip, frame_now()->time, waits, take_frame, texture, error);
  if (stream->camera)
    camera_show(stream->camera, take_frame, texture);
  else if (stream->sound)
    show_sound(texture, stream);
  else
    show_stand_in(texture);
  return true;
}

// A video whose sound is damaged is still worth seeing.
static bool open_video(Stream *stream, const char *path, Watch *watch, Error *error) {
  media_watch(watch, path);
  stream->clip = clip_open(path, !stream->recipe.plays_once, stream->recipe.is_heard,
                           gpu_limits()->max_texture_size, error);
  if (stream->clip) media_note_use(path, true);
  if (!stream->clip || !stream->recipe.is_heard || !clip_facts(stream->clip)->has_sound)
    return stream->clip != NULL;
  stream->sound = object_retain(load_sound(SOUND_OF_FILE, path, error));
  if (!stream->sound) log_warning(path, 0, "its sound is left out: %s", error->message);
  return true;
}

static bool open_source(Stream *stream, const char *name, Watch *watch, int size[2], Error *error) {
  Recipe recipe = stream->recipe;
  if (recipe.kind == STREAM_SOUND) {
    if (!(stream->sound = object_retain(load_sound(recipe.origin, name, error)))) return false;
    layout_size(recipe.layout, recipe.width,
                recipe.origin == SOUND_OF_FILE ? samples_channels(stream->sound->samples) : 1, size);
  } else if (recipe.kind == STREAM_VIDEO) {
    if (!open_video(stream, name, watch, error)) return false;
    size[0] = clip_facts(stream->clip)->width;
    size[1] = clip_facts(stream->clip)->height;
  } else if (recipe.kind == STREAM_CAMERA && (stream->camera = cameras_open(name))) {
    camera_size(stream->camera, &size[0], &size[1]);
  } else {
    if (!streams.stand_in.bytes) streams.stand_in = stand_in_make(STAND_IN_PICTURE);
    size[0] = streams.stand_in.width;
    size[1] = streams.stand_in.height;
  }
  return true;
}

static void *read_stream(const AssetRequest *request, Watch *watch, Error *error) {
  static const char *const NAMES[] = {"", "camera ", "stand-in video", "sound "};
  Stream *stream = object_new(&STREAM_TYPE, sizeof *stream);
  stream->recipe.bits = request->flags;
  streams.has_any = true;
  TextureOptions options = request->texture;
  int size[2];
  Texture *texture = NULL;
  if (open_source(stream, request->paths[0], watch, size, error)) {
    TextureSpec spec = {size[0],
                        size[1],
                        .filter = options.filter,
                        .wrap = options.wrap,
                        .mipmaps = options.mipmaps,
                        .srgb = options.srgb};
    texture = texture_new(&spec, NULL, format_layout(FORMAT_RGBA8), error);
  }
  if (!texture) {
    object_drop(stream);
    return NULL;
  }
  texture->stream = &stream->object;
  texture->is_upside_down = options.flip;
  texture->storage.alpha =
      stream->clip && clip_facts(stream->clip)->has_alpha ? ALPHA_STRAIGHT : ALPHA_OPAQUE;
  if (fill(texture, true, error))
    return texture_named(texture, "%s%s", NAMES[stream->recipe.kind], path_name(request->paths[0]));
  object_drop(texture);
  return NULL;
}

static void adopt_stream(void *object, void *fresh) {
  Texture *texture = object, *other = fresh;
  texture_swap(texture, other);
  OBJECT_ASSIGN(texture->stream, other->stream);
  texture->streamed = other->streamed;
}

// The text makes a save see that two recipes differ.
static Texture *load_stream(const char *name, TextureOptions options, Recipe recipe, Error *error) {
  static const AssetKind KIND = {.load = read_stream, .adopt = adopt_stream};
  char text[32];
  snprintf(text, sizeof text, "stream %x", recipe.bits);
  Texture *texture = asset_load(&(AssetRequest){&KIND, {name}, options, recipe.bits, text}, error);
  stream_update(texture);
  if (texture) texture->idle_frames = 0;
  return texture;
}

Texture *load_video(const char *path, TextureOptions options, VideoOptions video, Error *error) {
  return load_stream(
      path, options,
      (Recipe){.kind = STREAM_VIDEO, .plays_once = video.plays_once, .is_heard = video.is_heard}, error);
}

Texture *load_camera(const char *name, TextureOptions options, Error *error) {
  const char *file = media_options()->camera;
  if (file && path_is_file(file)) return load_video(file, options, (VideoOptions){0}, error);
  return load_stream(name, options, (Recipe){.kind = STREAM_CAMERA}, error);
}

Texture *load_moving_stand_in(TextureOptions options, Error *error) {
  return load_stream("", options, (Recipe){.kind = STREAM_STAND_IN}, error);
}

Texture *load_sound_texture(const Sound *sound, SoundView view, Error *error) {
  Recipe recipe = {.kind = STREAM_SOUND,
                   .origin = sound->origin,
                   .layout = view.layout,
                   .plays_itself = view.plays_itself,
                   .width = (unsigned)view.width};
  return load_stream(sound->name, (TextureOptions){0}, recipe, error);
}

void stream_update(Texture *texture) {
  const Stream *stream = stream_of(texture);
  if (!stream) return;
  Error error;
  if (!fill(texture, !frame_now()->is_hurried, &error)) streams.failure = error;
}

void streams_update(void) {
  ARRAY(Texture *) used = {0}; // an update may load and evict assets
  for (Texture *texture = NULL; streams.has_any && (texture = objects_next(&TEXTURE_TYPE, texture));) {
    const Stream *stream = stream_of(texture);
    if (stream && !asset_is_unused(texture))
      ARRAY_PUSH(used, object_retain(texture));
    else if (stream && stream->clip)
      clip_rest(stream->clip);
  }
  ARRAY_EACH (texture, used)
    if (stream_of(*texture)->clip) stream_play(*texture);
  ARRAY_EACH (texture, used) {
    stream_update(*texture);
    (*texture)->idle_frames++;
    object_drop(*texture);
  }
  ARRAY_FREE(used);
}

bool streams_suspect_garbage(void) {
  enum { FRAMES_BETWEEN_LOOKS = 60 };
  for (Texture *texture = NULL; streams.has_any && (texture = objects_next(&TEXTURE_TYPE, texture));) {
    const Stream *stream = stream_of(texture);
    if (stream && (stream->clip || stream->camera) && texture->object.references > 1 &&
        texture->idle_frames % FRAMES_BETWEEN_LOOKS == 1)
      return true;
  }
  return false;
}

bool streams_take_failure(Error *error) {
  if (!streams.failure.message[0]) return false;
  *error = streams.failure;
  streams.failure.message[0] = '\0';
  return true;
}

void stream_play(const Texture *texture) {
  const Stream *stream = stream_of(texture);
  if (stream && stream->sound && stream->sound->origin == SOUND_OF_FILE &&
      (stream->clip || stream->recipe.plays_itself))
    playing_sustain(stream->sound, voice_of(stream));
}

Sound *stream_sound(const Texture *texture, SoundView *view) {
  const Stream *stream = stream_of(texture);
  if (stream && view)
    *view = (SoundView){stream->recipe.layout, stream->recipe.width, stream->recipe.plays_itself};
  return stream ? stream->sound : NULL;
}

bool stream_shows_sound(const Texture *texture) {
  return stream_of(texture) && stream_of(texture)->recipe.kind == STREAM_SOUND;
}

bool stream_fact(const Texture *texture, StreamFact fact, double *value) {
  const Stream *stream = stream_of(texture);
  if (!stream || (!stream->clip && (!stream->sound || stream->sound->origin != SOUND_OF_FILE))) return false;
  double now = frame_now()->time, rate = stream->clip ? clip_facts(stream->clip)->rate : SAMPLE_RATE;
  if (fact == STREAM_RATE) {
    *value = rate;
  } else if (fact == STREAM_DURATION || fact == STREAM_FRAMES) {
    *value = stream->clip ? clip_facts(stream->clip)->duration : sound_duration(stream->sound);
  } else if (stream->clip) {
    *value = clip_position(stream->clip, now + 1e-9);
  } else {
    Voice voice = voice_of(stream);
    *value = fmax((double)voice_position(&voice, samples_in(now), true), 0) / SAMPLE_RATE;
  }
  if (fact == STREAM_FRAME || fact == STREAM_FRAMES) *value = floor(*value * rate + 1e-3);
  return true;
}
