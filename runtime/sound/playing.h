// Which sounds are playing. It is state like any other, so a seek puts it back.
#pragma once

#include "base/array.h"
#include "sound/sound.h"

typedef ARRAY(Voice) Voices;

// A sound's one playing. It has no samples where the sound is stopped.
Voice playing_voice(const Sound *sound);
void playing_set_voice(Sound *sound, Voice voice);
void playing_set_volume(Sound *sound, float volume);
// Plays it for this frame only, as a video or a shader does for as long as it is in use. The first to ask
// decides how, and what the sketch asks of the sound comes before that.
void playing_sustain(Sound *sound, Voice voice);
// How it is sustained, or else would be by a shader.
Voice playing_sustained(const Sound *sound);
void playing_begin_frame(void);

// These bracket a top level. What it asks of a sound takes effect only where the last one asked for something
// else, so a save restarts nothing.
void playing_begin_top_level(void);
void playing_end_top_level(bool good);

// Those that can be heard. They are good until the sketch next runs.
const Voices *playing_voices(void);
