// Textures that are filled anew in each frame: by a video, a camera or the analysis of a sound. They come
// through the asset cache, which owns the references.
#pragma once

#include "assets/assets.h"
#include "dialects/effect_spec.h"
#include "sound/sound.h"

typedef struct {
  bool plays_once, is_heard;
} VideoOptions;

Texture *load_video(const char *path, TextureOptions options, VideoOptions video, Error *error);
// An empty name is the first camera. Where there is none, it warns and gives the moving stand-in.
Texture *load_camera(const char *name, TextureOptions options, Error *error);
Texture *load_moving_stand_in(TextureOptions options, Error *error);

typedef struct {
  SoundLayout layout;
  int width;         // for ISF's layouts
  bool plays_itself; // it loops from time 0, whatever the sketch does with the sound, as a shader's does
} SoundView;

Texture *load_sound_texture(const Sound *sound, SoundView view, Error *error);

// Brings every stream that is in use to the present frame.
void streams_update(void);
// After a frame: whether it left a video unused, which the sketch may have let go of. Collecting garbage will
// tell.
bool streams_suspect_garbage(void);
// Reports, once, a video that can no longer be read.
bool streams_take_failure(Error *error);

// The rest take any texture, or NULL.

void stream_update(Texture *texture);
// Has its sound heard in this frame, if it has any.
void stream_play(const Texture *texture);
// The sound that it shows, or a video's own; otherwise NULL. `view` may be NULL, and is all zeros for a
// video.
Sound *stream_sound(const Texture *texture, SoundView *view);
bool stream_shows_sound(const Texture *texture);
// One of the numbers that describe it at present. False for what is not a video or a sound from a file.
bool stream_fact(const Texture *texture, StreamFact fact, double *value);
