// The one pass runner: covers the current target with a shader of any dialect.
#pragma once

#include "render/shader.h"
#include "sound/sound.h"

typedef struct {
  const UniformSet *uniforms; // for this use alone; may be NULL
  bool filters_target;        // its first image input reads the target's picture so far
  Texture *const *images;     // for slots 1, 2...
  size_t image_count;
  const Sound *sound;       // for every input that wants one; may be NULL
  void (*draw_scene)(void); // sets a camera and draws; NULL where there is no model
} EffectUse;

// Leaves the drawing state as it was.
bool effect_run(Shader *shader, const EffectUse *use, Error *error);
// Whether a frame may depend on those before it.
bool effect_carries_state(const Shader *shader);
// Whether it has a use for a model, and for the image in a slot.
bool effect_takes_model(const Shader *shader);
bool effect_takes_image(const Shader *shader, int slot);
// Whether any input wants a sound in particular.
bool effect_hears(const Shader *shader);
enum { EFFECT_MAX_NAME = 128 };
// Writes what a person knows a shader by: its file, or else the line of the script that is using it.
void effect_name(const Shader *shader, char *name, size_t size);
