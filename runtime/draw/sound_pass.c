#include "draw/sound_pass.h"

#include "assets/media.h"
#include "base/root.h"
#include "draw/effect.h"
#include "render/observer.h"
#include "sound/playing.h"

enum { ROWS = 32, BLOCK = ROWS * EFFECT_SAMPLES_IN_ROW };

static const double SECONDS_AHEAD = 0.4;

static struct { Texture *canvas; } sound_pass;

static void release(void) { object_drop(sound_pass.canvas); }
ROOT_STATE(sound_pass, LIFETIME_CONTEXT, release)

// No frame's time or input reaches it, so a block is the same whenever it is drawn.
static bool draw_block(Shader *shader, int64_t first, Error *error) {
  TextureSpec spec = {EFFECT_SAMPLES_IN_ROW, ROWS, .format = FORMAT_RG32F, .is_canvas = true,
                      .is_uncharged = true};
  if (!sound_pass.canvas) sound_pass.canvas = texture_new(&spec, NULL, format_layout(spec.format), error);
  if (!sound_pass.canvas || !state_push(error)) return false;
  UniformSet given = {0};
  uniforms_put_numbers(&given, EFFECT_FIRST_SAMPLE, 0, &(double){(double)first}, 1);
  Frame now = *frame_now();
  frame_enter(&(Frame){PHASE_STEP, .size = {1, 1}, .drawing = now.drawing, .serial = now.serial});
  state_set_canvas(sound_pass.canvas);
  state_edit()->pass.pipeline = (Pipeline){0};
  observers_look_away(true);
  bool drawn = effect_run(shader, &(EffectUse){.uniforms = &given}, error);
  observers_look_away(false);
  frame_enter(&now);
  uniforms_free(&given);
  state_pop(error);
  return drawn;
}

static bool keep_block(Samples *samples, int64_t first, Error *error) {
  Stereo block[BLOCK];
  texture_read(sound_pass.canvas, texture_rect(sound_pass.canvas), block, format_layout(FORMAT_RG32F));
  for (float *value = *block; value < (float *)(block + BLOCK); value++)
    *value = isnan(*value) ? 0 : fminf(fmaxf(*value, -1), 1);
  return samples_write(samples, first, BLOCK, block, error);
}

bool sound_pass_play(const Effect *effect, Error *error) {
  const Frame *frame = frame_now();
  Sound *sound = (Sound *)effect->sound;
  if (!media_options()->is_heard || frame->phase != PHASE_STEP || frame->is_unseen) return true;
  playing_sustain(sound, (Voice){.samples = sound->samples, .volume = 1});
  uint64_t mark = shader_values_hash(effect->sound_pass) | 1;
  int64_t end = samples_in(frame->time + 2 * frame->step + SECONDS_AHEAD),
          length = samples_reach(sound->samples, 0, false);
  for (int64_t block = samples_in(frame->time) / BLOCK; block * BLOCK < end && block * BLOCK < length;
       block++) {
    if (*samples_mark(sound->samples, (size_t)block) == mark) continue;
    if (!draw_block(effect->sound_pass, block * BLOCK, error) ||
        !keep_block(sound->samples, block * BLOCK, error))
      return false;
    *samples_mark(sound->samples, (size_t)block) = mark;
  }
  return true;
}
