#include "draw/effect.h"

#include "assets/assets.h"
#include "assets/feeds.h"
#include "assets/shader_build.h"
#include "assets/streams.h"
#include "base/log.h"
#include "base/path.h"
#include "base/root.h"
#include "base/versions.h"
#include "draw/sound_pass.h"
#include "gpu/alpha.h"
#include "gpu/target.h"
#include "os/budget.h"
#include "render/batch.h"
#include "render/mesh.h"
#include "render/observer.h"
#include "render/pixels.h"
#include "render/screen.h"

#include <stdio.h>

typedef struct {
  Shader *shader;
  const EffectUse *use;
  UniformSet values; // the script's
  Feedback *feedback;
  Texture *output;
  Texture *picture;      // the output, or its straight copy
  int picture_slot;      // 0 where nothing reads the picture
  Texture *const *media; // those of the pass being run
  bool is_aside;
} Run;

static struct {
  Mesh *quad;
  Shader *straightener;
} effects;

static bool make_quad(Error *error) {
  if (effects.quad) return true;
  effects.quad = mesh_new(PRIMITIVE_TRIANGLE_STRIP, 4);
  bool made =
      mesh_add_attribute(effects.quad, "a_position", 2, (float[]){-1, -1, 1, -1, -1, 1, 1, 1}, error) &&
      mesh_add_attribute(effects.quad, "a_uv", 2, (float[]){0, 0, 1, 0, 0, 1, 1, 1}, error);
  mesh_set_content_hash(effects.quad, 0);
  if (!made) OBJECT_ASSIGN(effects.quad, NULL);
  return made;
}

void effect_name(const Shader *shader, char *name, size_t size) {
  const char *path = asset_path(shader);
  Error place = {0};
  if (!path) log_locate(&place);
  if (path)
    snprintf(name, size, "%s", path_name(path));
  else
    snprintf(name, size, "shader at %s:%d", path_name(place.file), place.line);
}

static Texture *scripts_texture(const Run *run, const char *sampler) {
  const Uniform *value = uniforms_find(&run->values, sampler);
  Object *first = value && value->resources.count ? value->resources.items[0] : NULL;
  return first && first->type == &TEXTURE_TYPE ? (Texture *)first : NULL;
}

static int find_picture_slot(const Run *run) {
  int lowest = 0;
  ARRAY_EACH (pass, run->shader->effect->spec.passes)
    ARRAY_EACH (input, pass->inputs)
      if (input->takes_picture && input->slot > 0 && (lowest == 0 || input->slot < lowest) &&
          !scripts_texture(run, input->sampler) && shader_uniform(run->shader, input->sampler))
        lowest = input->slot;
  return lowest;
}

static Texture *image_for(const Run *run, const EffectInput *input, Texture *media, TextureShape shape,
                          Sampling *sampling) {
  if (shape == SHAPE_FLAT && input->slot > 0) {
    if (input->slot == run->picture_slot) {
      sampling->wrap = WRAP_CLAMP; // else a blur would bleed round the edges
      return run->picture;
    }
    if ((size_t)input->slot <= run->use->image_count) return run->use->images[input->slot - 1];
  }
  if (input->feed == FEED_VIDEO || input->feed == FEED_SOUND)
    return feeds_stream(input, media, run->use->sound);
  return media ? media : feeds_stand_in(input->stand_in);
}

// A NULL texture has a size of zero.
static void feed_size(UniformSet *values, const char *uniform, const Texture *texture) {
  char name[UNIFORM_MAX_NAME];
  size_t element = uniform_split_element(uniform, name);
  const TextureSpec *spec = texture ? &texture->spec : &(TextureSpec){0};
  int depth = texture_is_3d(spec) ? spec->layers : texture != NULL;
  uniforms_put_numbers(values, name, 3 * element, (double[]){spec->width, spec->height, depth}, 3);
}

static void feed_facts(const Run *run, Shader *pass_shader, const EffectInput *input,
                       const Texture *texture) {
  for (StreamFact fact = 0; texture->stream && fact < STREAM_FACTS; fact++) {
    char name[UNIFORM_MAX_NAME];
    double value;
    size_t element = input->fact_uniforms[fact] ? uniform_split_element(input->fact_uniforms[fact], name) : 0;
    if (input->fact_uniforms[fact] && compiled_uniform(&pass_shader->compiled, name) &&
        !uniforms_find(&run->values, name) && stream_fact(texture, fact, &value))
      uniforms_put_numbers(&pass_shader->values, name, element, &value, 1);
  }
}

static void feed_texture(Shader *pass_shader, const char *sampler, Texture *texture, Sampling sampling) {
  uniforms_put_resources(&pass_shader->values, sampler, 0, (void *[]){texture}, 1);
  uniforms_find(&pass_shader->values, sampler)->sampling = sampling;
}

static Texture *supply_input(const Run *run, Shader *pass_shader, const EffectInput *input, Texture *media) {
  const ProgramInput *sampler = compiled_uniform(&pass_shader->compiled, input->sampler);
  // A shader's music plays whether or not the picture depends on it, but no device is opened in vain.
  if (!sampler && (input->is_live || (!input->size_uniform && !input->path))) return NULL;
  Sampling sampling = {input->filter != SAMPLE_AS_IT_IS, input->filter == SAMPLE_MIPMAP,
                       input->filter == SAMPLE_NEAREST ? FILTER_NEAREST : FILTER_LINEAR, input->wrap,
                       .compares = false};
  bool user_named_one = input->slot > 0 && (size_t)input->slot <= run->use->image_count;
  Texture *texture;
  if (input->feed == FEED_TARGET && !user_named_one)
    texture = run->feedback->targets.items[input->target].front;
  else if (input->feed == FEED_KEYBOARD)
    texture = feeds_keyboard();
  else
    texture = image_for(run, input, media, sampler ? sampler->type->shape : SHAPE_FLAT, &sampling);
  // Mipmaps and repeating would blend a sound's rows.
  if (stream_shows_sound(texture))
    sampling = (Sampling){true, false, sampling.filter, WRAP_CLAMP, .compares = false};
  feed_texture(pass_shader, input->sampler, texture, sampling);
  return texture;
}

static void feed_input(const Run *run, Shader *pass_shader, const EffectInput *input, Texture *media) {
  Texture *scripts = scripts_texture(run, input->sampler);
  Texture *texture = scripts ? feeds_lay_out(input, scripts) : supply_input(run, pass_shader, input, media);
  if (!texture) return;
  if (scripts && texture != scripts) feed_texture(pass_shader, input->sampler, texture, (Sampling){0});
  if (input->size_uniform && !uniforms_find(&run->values, input->size_uniform))
    feed_size(&pass_shader->values, input->size_uniform, input->is_empty && !scripts ? NULL : texture);
  feed_facts(run, pass_shader, input, texture);
}

static bool reads_target(const EffectPass *pass, int target) {
  ARRAY_EACH (input, pass->inputs)
    if (input->feed == FEED_TARGET && input->target == target) return true;
  return false;
}

// Whether some pass reads what this one drew in the last frame.
static bool feeds_back(const EffectSpec *spec, const EffectPass *pass) {
  for (const EffectPass *reader = spec->passes.items; reader <= pass; reader++)
    if (reads_target(reader, pass->target)) return true;
  return false;
}

static bool has_feedback(const Shader *shader) {
  ARRAY_EACH (pass, shader->effect->spec.passes)
    if (feeds_back(&shader->effect->spec, pass)) return true;
  return false;
}

// A target is never cleared, so a pixel that its pass does not reach is the last frame's.
static bool carries_state(const EffectSpec *spec, const EffectPass *pass) {
  return pass->target != EFFECT_OUTPUT && (pass->may_leave_gaps || feeds_back(spec, pass));
}

bool effect_carries_state(const Shader *shader) {
  ARRAY_EACH (pass, shader->effect->spec.passes)
    if (carries_state(&shader->effect->spec, pass)) return true;
  return false;
}

bool effect_takes_model(const Shader *shader) {
  ARRAY_EACH (pass, shader->effect->spec.passes)
    if (pass->draws_scene) return true;
  return false;
}

bool effect_takes_image(const Shader *shader, int slot) {
  ARRAY_EACH (pass, shader->effect->spec.passes)
    ARRAY_EACH (input, pass->inputs)
      if (input->slot == slot) return true;
  return false;
}

bool effect_hears(const Shader *shader) {
  ARRAY_EACH (pass, shader->effect->spec.passes)
    ARRAY_EACH (input, pass->inputs)
      if (input->feed == FEED_SOUND) return true;
  return false;
}

static bool is_opaque_screen(const Texture *canvas) {
  return canvas == screen_canvas() && !screen_spec()->transparent;
}

// Shaders are written for straight alpha, but a float canvas may hold anything, light has no straight form,
// and the built-in effects work on what is stored. So do all effects on a layer.
static bool works_in_straight_alpha(const Run *run, BlendMode scripts_mode) {
  if (is_opaque_screen(run->output) || scripts_mode == BLEND_NONE || run->output->spec.shape != SHAPE_FLAT ||
      format_layout(run->output->spec.format).type >= CHANNEL_HALF)
    return false;
  return !run->picture_slot || (run->shader->compiled.own_fragment && !run->output->has_additive_color);
}

static BlendMode output_blend(const Run *run, BlendMode scripts_mode) {
  if (is_opaque_screen(run->output)) return BLEND_KEEP_ALPHA;
  if (works_in_straight_alpha(run, scripts_mode)) return BLEND_COVER;
  bool keeps_form = scripts_mode == BLEND_NONE || (run->picture_slot && alpha_has_straight(run->output));
  return keeps_form && run->shader->compiled.own_fragment ? BLEND_NONE : BLEND_STORED;
}

// It has the precision for a filter that changes nothing to give the same picture back.
static Texture *straight_copy_of(Texture *canvas, Error *error) {
  TextureSpec spec = {.width = canvas->spec.width,
                      .height = canvas->spec.height,
                      .format = canvas->spec.format == FORMAT_RGBA16 ||
                                        format_layout(canvas->spec.format).type == CHANNEL_FLOAT
                                    ? FORMAT_RGBA32F
                                    : FORMAT_RGBA16F,
                      .mipmaps = canvas->spec.mipmaps,
                      .is_cache = true,
                      .is_canvas = true};
  const TextureSpec *kept = canvas->straight ? &canvas->straight->spec : NULL;
  if (!kept || kept->width != spec.width || kept->height != spec.height || kept->format != spec.format) {
    object_drop(canvas->straight);
    canvas->straight = texture_new(&spec, NULL, format_layout(spec.format), error);
  }
  if (canvas->straight) texture_set_sampling(canvas->straight, canvas->spec.filter, canvas->spec.wrap);
  return canvas->straight;
}

// A sampler2D cannot read a layer where it is.
static bool flatten_picture(Run *run, Error *error) {
  run->picture = straight_copy_of(run->output, error);
  if (run->picture) target_copy(state_target(), texture_rect(run->output), run->picture, 0, 0);
  return run->picture != NULL;
}

static void lift_masks(void) {
  Pipeline *pipeline = &state_edit()->pass.pipeline;
  pipeline->stencil = (Stencil){0};
  pipeline->kept_channels = 0;
}

static bool straighten_picture(Run *run, Error *error) {
  if (!run->picture_slot) return true;
  if (run->output->spec.shape != SHAPE_FLAT) return flatten_picture(run, error);
  bool is_straight = works_in_straight_alpha(run, state.setup.pass.blend_mode);
  if (is_straight || !run->shader->compiled.own_fragment) alpha_premultiply(run->output);
  if (!is_straight) return true;
  if (!effects.straightener)
    effects.straightener = shader_build_embedded("shaders/builtin/straighten.frag", error);
  run->picture = effects.straightener ? straight_copy_of(run->output, error) : NULL;
  if (!run->picture || !state_push(error)) return false;
  state_set_canvas(run->picture);
  lift_masks();
  bool done = effect_run(effects.straightener, &(EffectUse){.images = &run->output, .image_count = 1}, error);
  state_pop(error);
  return done;
}

static void begin_pass(const Run *run, Shader *pass_shader, Texture *canvas) {
  Pass before = state.setup.pass; // the stack holds what it names
  state_set_gradient(NULL);
  state_set_canvas(canvas);
  state_set_projection(&MATRIX_IDENTITY);
  state_set_blend(BLEND_STORED);
  Setup *setup = state_edit();
  OBJECT_ASSIGN(setup->pass.shader, pass_shader);
  OBJECT_ASSIGN(setup->texture, NULL);
  setup->outline = false;
  setup->pass.pipeline.cull = CULL_OFF;
  for (int i = 0; i < 4; i++) state.color[i] = 1;
  if (canvas != run->output) {
    lift_masks();
    return;
  }
  if (pass_shader->compiled.writes_depth) {
    setup->pass.pipeline.depth_test = before.pipeline.depth_test;
    setup->pass.pipeline.depth_write = before.pipeline.depth_write;
  }
  setup->pass.clip = object_retain(before.clip);
  setup->pass.layer = before.layer;
  setup->pass.pipeline.has_scissor = before.pipeline.has_scissor;
  setup->pass.pipeline.scissor = before.pipeline.scissor;
  state_set_blend(output_blend(run, before.blend_mode));
}

static void draw_pass(const Run *run, const EffectPass *pass, Texture *canvas) {
  if (pass->draws_scene && run->use->draw_scene) {
    bool opaque = !pass->holds_data && !screen_spec()->transparent;
    if (canvas != run->output) pixels_fill(canvas, (float[]){0, 0, 0, opaque}, false, NULL);
    state_set_blend(pass->holds_data ? BLEND_STORED : BLEND_ALPHA);
    run->use->draw_scene();
    pass_info.follows_scene = true;
    pass_info.view = state.setup.pass.view;
    pass_info.projection = state.setup.pass.projection;
    return;
  }
  MeshDraw draw = mesh_default_draw(effects.quad);
  draw.fills_viewport = true;
  for (int layer = 0; layer < (canvas == run->output ? 1 : (int)texture_layers(&canvas->spec)); layer++) {
    if (canvas != run->output) state_edit()->pass.layer = layer;
    draw_mesh(effects.quad, &draw);
  }
}

static void name_target(const Run *run, const FeedbackTarget *target) {
  char name[EFFECT_MAX_NAME];
  effect_name(run->shader, name, sizeof name);
  texture_named(target->front, "%s: %s", name, path_name(target->name));
}

// The pass's shader holds this use's values and inputs for as long as it draws.
static bool run_pass(const Run *run, const EffectPass *pass, Shader *pass_shader, Error *error) {
  UniformSet own_values = pass_shader->values;
  pass_shader->values = (UniformSet){0};
  uniforms_assign(&pass_shader->values, &run->values);
  for (size_t i = 0; i < pass->inputs.count; i++)
    feed_input(run, pass_shader, &pass->inputs.items[i], run->media[i]);
  shader_values_changed(pass_shader);

  FeedbackTarget *target = pass->target == EFFECT_OUTPUT ? NULL : &run->feedback->targets.items[pass->target];
  bool ready =
      (!target || !reads_target(pass, pass->target) || feedback_flip(target, pass->may_leave_gaps, error)) &&
      state_push(error);
  if (ready) {
    Texture *canvas = target ? target->front : run->output;
    if (target && !canvas->name) name_target(run, target);
    if (run->shader != effects.straightener) NOTIFY(pass_began, (run->shader, target ? canvas : NULL));
    begin_pass(run, pass_shader, canvas);
    draw_pass(run, pass, canvas);
    batch_flush();
    NOTIFY(pass_ended, ());
    state_pop(error);
  }
  uniforms_free(&pass_shader->values);
  pass_shader->values = own_values;
  shader_values_changed(pass_shader);
  return ready;
}

static Shader *shader_of_pass(const Run *run, size_t index) {
  const Effect *effect = run->shader->effect;
  return index < effect->earlier.count ? effect->earlier.items[index] : run->shader;
}

static bool run_passes(Run *run, size_t count, Error *error) {
  const Effect *effect = run->shader->effect;
  // Drawing a paused frame again must not step its feedback.
  bool repeats = frame_now()->phase == PHASE_REDRAW && run->feedback->frames > 0;
  int frame = has_feedback(run->shader) ? run->feedback->frames - repeats : frame_now()->number;
  run->feedback->frames += !repeats;
  run->media = effect->media.items;
  pass_info = (PassInfo){.output = run->output, .frame = frame, .is_aside = run->is_aside};
  bool good = true;
  for (size_t i = 0; good && i < count; i++) {
    const EffectPass *pass = &effect->spec.passes.items[i];
    if (!repeats || !feeds_back(&effect->spec, pass))
      good = run_pass(run, pass, shader_of_pass(run, i), error);
    if (pass->inputs.count) run->media += pass->inputs.count;
  }
  pass_info = (PassInfo){0};
  return good;
}

static bool uniform_value(void *context, const char *name, double *value) {
  const Run *run = context;
  const Uniform *uniform = uniforms_find(&run->values, name);
  if (!uniform) uniform = uniforms_find(&run->shader->overrides, name);
  if (!uniform) uniform = uniforms_find(&run->shader->compiled.defaults, name);
  *value = uniform && uniform->numbers.count ? uniform->numbers.items[0] : 0;
  return uniform != NULL;
}

static bool counts_frames(const Shader *shader) {
  ARRAY_EACH (slot, shader->slots)
    if (builtin_counts_frames(slot->builtin)) return true;
  return false;
}

// What a shader sets up in its first frame is like a variable's initial value, so an edit of it must show.
// That frame is drawn again, aside, for whatever has not changed since to take its result.
static bool follow_edit(const Run *run, Error *error) {
  const EffectSpec *spec = &run->shader->effect->spec;
  Feedback *feedback = run->feedback, aside = {0};
  Frame now = *frame_now(), first = feedback->first_frame;
  memcpy(first.size, now.size, sizeof first.size);
  first.drawing = now.drawing;
  frame_enter(&first);
  Run again = *run;
  again.feedback = &aside;
  again.is_aside = true;
  bool good = feedback_prepare(&aside, spec, run->output, uniform_value, &again, error) &&
              run_passes(&again, spec->passes.count - 1, error);
  frame_enter(&now);
  for (size_t i = 0; good && i < spec->passes.count; i++) {
    int target = spec->passes.items[i].target;
    if (carries_state(spec, &spec->passes.items[i]))
      feedback_follow_first(&feedback->targets.items[target], aside.targets.items[target].front,
                            counts_frames(shader_of_pass(run, i)));
  }
  feedback_free(&aside);
  return good;
}

// A run that takes no checkpoints takes no saves either, and so needs no copy of the first frame.
static bool run_frame(Run *run, Error *error) {
  const EffectSpec *spec = &run->shader->effect->spec;
  Feedback *feedback = run->feedback;
  bool takes_saves = objects_have_copies() && effect_carries_state(run->shader), is_first = !feedback->frames;
  if (takes_saves && !is_first && feedback->code_hash != run->shader->compiled.hash &&
      !follow_edit(run, error))
    return false;
  feedback->code_hash = run->shader->compiled.hash;
  if (takes_saves && is_first) feedback->first_frame = *frame_now();
  if (!run_passes(run, spec->passes.count, error)) return false;
  ARRAY_EACH (pass, spec->passes)
    if (takes_saves && is_first && carries_state(spec, pass))
      feedback_keep_first(&feedback->targets.items[pass->target]);
  return true;
}

bool effect_run(Shader *shader, const EffectUse *use, Error *error) {
  if (shader->compiled.is_compute)
    return error_set(error, "a compute shader cannot draw; dispatch it instead");
  batch_flush();
  const EffectSpec *spec = &shader->effect->spec;
  Feedback stateless = {0};
  Run run = {.shader = shader, .use = use, .output = state.setup.pass.canvas};
  run.picture = run.output;
  if (spec->targets.count) object_preserve(shader);
  run.feedback = spec->targets.count ? feedback_for_use(&shader->feedbacks, run.output) : &stateless;
  uniforms_assign(&run.values, &shader->values);
  if (use->uniforms)
    ARRAY_EACH (value, *use->uniforms) uniforms_put(&run.values, value);
  if (use->filters_target) run.picture_slot = find_picture_slot(&run);
  budget_pause(PAUSE_DRAW, 1);
  NOTIFY(effect_began, (shader, run.picture_slot ? run.output : NULL));
  bool good = make_quad(error) && straighten_picture(&run, error) &&
              feedback_prepare(run.feedback, spec, run.output, uniform_value, &run, error) &&
              run_frame(&run, error);
  NOTIFY(effect_ended, ());
  budget_resume(PAUSE_DRAW, true);
  good = good && (!shader->effect->sound_pass || sound_pass_play(shader->effect, error));
  uniforms_free(&run.values);
  return good;
}

static void release(void) {
  object_drop(effects.quad);
  object_drop(effects.straightener);
}
ROOT_STATE(effects, LIFETIME_CONTEXT, release)
