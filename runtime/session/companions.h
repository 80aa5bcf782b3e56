// The pictures, videos and sounds that are named beside a shader.
#pragma once

#include "draw/effect.h"
#include "session/files.h"

// One texture for each file, in order. Its holder has a reference to each.
typedef ARRAY(Texture *) Companions;

// A video is heard unless a sound or an earlier video is.
bool companions_load(Companions *companions, const Files *files, Error *error);
// What they add to the flags of the shader's load.
unsigned companions_shader_flags(const Companions *companions);
// Lays the sounds out as the shader's dialect does, and warns of each file that it has no use for.
bool companions_fit(Companions *companions, const Shader *shader, const Files *files, Error *error);
// Plays them in this frame, and gives them to the use, whose `images` the caller frees.
void companions_use(const Companions *companions, const Shader *shader, EffectUse *use);

typedef struct {
  double seconds;    // of the longest; 0 where there are only still pictures
  int width, height; // of the first video, or 0
  double rate;       // the same
} CompanionFacts;

// Finding a sound's length takes time, so it is done only `with_seconds`.
CompanionFacts companions_describe(const Companions *companions, bool with_seconds);
