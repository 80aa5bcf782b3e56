#include "render/derived.h"

#include "base/embedded.h"
#include "base/log.h"
#include "base/root.h"
#include "os/budget.h"

enum { CACHE_SIZE = 64 };

typedef struct {
  ShaderCode *base; // a share
  GlslInjections injections;
  Shader *shader; // NULL if the driver refused it
} Derived;

typedef enum { FILTER_GRADIENT, FILTER_CLIP, FILTER_MASK, FILTER_COUNT } PaintFilter;

static struct {
  Derived cache[CACHE_SIZE]; // the most recently used first
  GlslInjection filters[FILTER_COUNT];
  UniformSet values;
} deriver;

static const GlslInjection *paint_filter(PaintFilter which) {
  static const char *const NAMES[][2] = {{"shaders/builtin/gradient.glsl", "luster_apply_gradient"},
                                         {"shaders/builtin/clip.glsl", "luster_apply_clip"},
                                         {"shaders/builtin/mask.glsl", "luster_to_coverage"}};
  GlslInjection *filter = &deriver.filters[which];
  if (!filter->fragment)
    *filter = (GlslInjection){.fragment = embedded_find(NAMES[which][0])->bytes, .filter = NAMES[which][1]};
  return filter;
}

static GlslInjections injections_for(const Submission *submission) {
  const Pass *pass = submission->pass;
  GlslInjections injections = {0};
  const GlslInjection **next = injections.each;
  if (pass->injection) *next++ = pass->injection->code;
  if (submission->shading) *next++ = submission->shading->code;
  if (pass->gradient) *next++ = paint_filter(FILTER_GRADIENT);
  if (pass->clip) *next++ = paint_filter(FILTER_CLIP);
  if (pass_draws_mask(pass)) *next = paint_filter(FILTER_MASK);
  return injections;
}

static Shader *compile(const Shader *base, GlslInjections injections) {
  const ShaderCode *code = base->code;
  const EffectPass *pass = code->effect ? &ARRAY_LAST(code->effect->spec.passes) : &(EffectPass){0};
  StandardStages standard = {code->standard_vertex, code->standard_defines};
  Compiled compiled;
  Error error;
  budget_pause(PAUSE_LOAD, 1);
  bool good = compile_pass(&compiled, pass, standard.vertex ? &standard : NULL, injections, &error);
  budget_resume(PAUSE_LOAD, good);
  if (!good) {
    log_warning(NULL, 0,
                "nothing is drawn: this shader cannot take a gradient, a clip, a pose or particles: %s",
                error.message);
    return NULL;
  }
  compiled.own_fragment = base->compiled.own_fragment;
  compiled.host_uniforms = base->compiled.host_uniforms;
  Shader *shader = shader_new(&compiled, NULL, (Parameters){0});
  shader->object.is_scratch = true;
  return shader;
}

static void forget(Derived *derived) {
  shader_code_let_go(derived->base);
  object_drop(derived->shader);
}

static Shader *find_or_compile(const Shader *base, GlslInjections injections) {
  Derived *cache = deriver.cache;
  size_t at = 0;
  while (at < CACHE_SIZE &&
         (cache[at].base != base->code || memcmp(&cache[at].injections, &injections, sizeof injections) != 0))
    at++;
  Derived found = at < CACHE_SIZE
                      ? cache[at]
                      : (Derived){shader_code_share(base->code), injections, compile(base, injections)};
  if (at == CACHE_SIZE) forget(&cache[--at]);
  memmove(cache + 1, cache, at * sizeof *cache);
  cache[0] = found;
  return found.shader;
}

// A gradient lies in the model's xy plane, which the matrices take to the pixels by a homography. Its
// adjugate takes them back, to within a factor.
static void find_gradient_matrix(const Pass *pass, const Matrix *model, double result[9]) {
  Matrix mvp;
  matrix_multiply(&mvp, &pass->projection, &pass->view);
  matrix_multiply(&mvp, &mvp, model);
  const Rect *viewport = &pass->pipeline.viewport;
  double forward[3][3];
  for (int i = 0; i < 3; i++) {
    const float *column = mvp.m + (i == 2 ? 12 : 4 * i);
    forward[0][i] = (column[0] + (double)column[3]) * viewport->width / 2 + (double)column[3] * viewport->x;
    forward[1][i] = (column[1] + (double)column[3]) * viewport->height / 2 + (double)column[3] * viewport->y;
    forward[2][i] = column[3];
  }
  for (size_t column = 0; column < 3; column++) {
    const double *a = forward[(column + 1) % 3], *b = forward[(column + 2) % 3];
    double back[] = {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
    for (size_t row = 0; row < 2; row++) {
      const float *ramp = pass->gradient->ramp.rows[row];
      result[3 * column + row] = ramp[0] * back[0] + ramp[1] * back[1] + ramp[2] * back[2];
    }
    result[3 * column + 2] = back[2];
  }
}

static void put_gradient(const Pass *pass, const Matrix *model) {
  const Gradient *gradient = pass->gradient;
  double matrix[9];
  find_gradient_matrix(pass, model, matrix);
  uniforms_put_numbers(&deriver.values, "luster_gradient_matrix", 0, matrix, COUNT_OF(matrix));
  uniforms_put_numbers(&deriver.values, "luster_gradient_shape", 0,
                       (double[]){gradient->ramp.is_radial, gradient->ramp.count}, 2);
  uniforms_put_floats(&deriver.values, "luster_gradient_stops", gradient->ramp.stops,
                      (size_t)gradient->ramp.count);
  uniforms_put_floats(&deriver.values, "luster_gradient_colors", (const float *)gradient->ramp.colors,
                      4 * (size_t)gradient->ramp.count);
  object_record(pass->canvas, &gradient->ramp, sizeof gradient->ramp);
}

Shader *derived_begin(const Shader *base, const Submission *submission) {
  const Pass *pass = submission->pass;
  Shader *shader = find_or_compile(base, injections_for(submission));
  if (!shader) return NULL;
  if (pass->gradient) put_gradient(pass, submission->model);
  if (pass->clip) uniforms_put_resources(&deriver.values, "luster_clip", 0, (void *[]){pass->clip}, 1);
  shader_borrow_values(shader,
                       (ValueLender){base,
                                     {&deriver.values, pass->injection ? pass->injection->values : NULL,
                                      submission->shading ? submission->shading->values : NULL}});
  return shader;
}

// A mask is used again once nothing holds it.
void derived_end(void) { uniforms_put_resources(&deriver.values, "luster_clip", 0, (void *[]){NULL}, 1); }

static void release(void) {
  for (size_t i = 0; i < CACHE_SIZE; i++) forget(&deriver.cache[i]);
  uniforms_free(&deriver.values);
}
ROOT_STATE(deriver, LIFETIME_CONTEXT, release)
