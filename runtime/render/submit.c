#include "render/submit.h"

#include "base/log.h"
#include "base/root.h"
#include "base/text.h"
#include "gpu/alpha.h"
#include "gpu/target.h"
#include "os/budget.h"
#include "render/compute.h"
#include "render/coverage.h"
#include "render/derived.h"
#include "render/draw_alpha.h"
#include "render/observer.h"
#include "render/wide.h"

// The variants of the built-in fragment shader, in the order of their macros.
enum { TEXTURED = 1, MIPMAPPED_PARTS = 2, NO_CUT_OUT = 4, LIT = 8, VARIANT_COUNT = 16 };

static struct {
  Shader *standard_shaders[FORM_COUNT][VARIANT_COUNT];
  Texture *white;
  DrawCounts counts;
} submitter;

DrawCounts *submit_counts(void) { return &submitter.counts; }

static unsigned variant_for(const Submission *submission) {
  bool is_lit = submission->has_normals && submission->pass->purpose != PURPOSE_INTERNAL &&
                !submission->wire && submission->pass->light.kind != LIGHT_OFF;
  const Texture *texture = submission->texture;
  return (texture ? TEXTURED : 0) |
         (submission->form == FORM_PARTS && texture && texture->spec.mipmaps ? MIPMAPPED_PARTS : 0) |
         (submission_cuts_out(submission) ? 0 : NO_CUT_OUT) | (is_lit ? LIT : 0);
}

#define QUOTED(number) #number
#define DISCS_OF(radius) "#define DISCS " QUOTED(radius) ".0\n"
#define DISCS DISCS_OF(DISC_UV_RADIUS)

static Shader *standard_shader(const Submission *submission) {
  static const char *const MACROS[] = {"TEXTURED", "MIPMAPPED_PARTS", "NO_CUT_OUT", "LIT"};
  static const StandardStages FORMS[] = {
      [FORM_PLAIN] = {"shaders/builtin/standard.vert", ""},
      [FORM_SQUARES] = {"shaders/builtin/squares.vert", "#define SQUARES\n"},
      [FORM_INSTANCES] = {"shaders/builtin/repeats.vert", ""},
      [FORM_PARTS] = {"shaders/builtin/standard.vert", "#define PARTS\n"},
      [FORM_DISCS] = {"shaders/builtin/standard.vert", DISCS},
      [FORM_SMOOTH_DISCS] = {"shaders/builtin/standard.vert", DISCS "#define SMOOTH\n"}};
  unsigned variant = variant_for(submission);
  Shader **shader = &submitter.standard_shaders[submission->form][variant];
  if (*shader) return *shader;
  Text defines = {0};
  text_add(&defines, FORMS[submission->form].defines);
  for (size_t i = 0; i < COUNT_OF(MACROS); i++)
    if (variant >> i & 1) text_addf(&defines, "#define %s\n", MACROS[i]);
  Error error;
  *shader = shader_new_standard(&(StandardStages){FORMS[submission->form].vertex, defines.chars}, &error);
  free(defines.chars);
  if (!*shader) log_warning(NULL, 0, "the driver refused the built-in shader: %s", error.message);
  return *shader;
}

bool interleaved_find_stream(void *geometry, const ProgramInput *attribute, VertexStream *stream) {
  const Interleaved *vertices = geometry;
  const VertexField *field = vertices->fields;
  while (field->name && strcmp(field->name, attribute->name) != 0) field++;
  *stream = (VertexStream){vertices->buffer, field->components, vertices->stride,
                           vertices->offset + field->offset, false};
  return field->name && attribute->type->kind == VALUE_FLOAT;
}

static Texture *white_texture(void) {
  if (submitter.white) return submitter.white;
  Error ignored;
  submitter.white = texture_new(&(TextureSpec){.width = 1, .height = 1}, "\xFF\xFF\xFF\xFF",
                                format_layout(FORMAT_RGBA8), &ignored);
  return submitter.white;
}

static void feed_attributes(const Submission *submission, const Compiled *compiled, const Program *program) {
  static const float ORIGIN[4] = {0, 0, 0, 1}, FACING[4] = {0, 0, 1, 1}, WHITE[4] = {1, 1, 1, 1};
  ARRAY_EACH (attribute, program->attributes) {
    VertexStream stream;
    ProgramInput wanted = *attribute;
    if (strcmp(attribute->name, "a_texcoord") == 0) wanted.name = "a_uv"; // as glslViewer calls it
    if (submission->find_stream(submission->geometry, attribute, &stream) ||
        (wanted.name != attribute->name && submission->find_stream(submission->geometry, &wanted, &stream)))
      command_feed(attribute, stream);
    else if (strcmp(attribute->name, "a_color") == 0)
      command_feed_constant(attribute, compiled->applies_color ? WHITE : submission->color);
    else if (strcmp(attribute->name, GLSL_PART_ATTRIBUTE) == 0)
      command_feed_constant(attribute, (float[]){-1e30F, -1e30F, 1e30F, 1e30F});
    else
      command_feed_constant(attribute, strcmp(attribute->name, "a_normal") == 0 ? FACING : ORIGIN);
  }
  command_end_feeding();
}

void submit_use_variant(const IssuedDraw *draw, const Program *variant) {
  shader_use_variant(draw->shader, variant, draw->inputs);
  feed_attributes(draw->submission, &draw->shader->compiled, variant);
}

static Pipeline resolve_pipeline(const Submission *submission, const Shader *shader, const DrawInputs *draw) {
  const Pass *pass = submission->pass;
  Pipeline pipeline = pass->pipeline;
  if (draw->texture_premultiplied) blend_take_premultiplied(pass->blend_mode, &pipeline.blend);
  if (pass->canvas->spec.refuses_depth) pipeline.depth_test = DEPTH_OFF;
  if (pipeline.cull == CULL_OFF) pipeline.cull = submission->hidden_side;
  pipeline.wire = submission->wire;
  pipeline.ignores_samples = submission_is_smooth(submission);
  pipeline.clip_distances = shader->compiled.clip_distances;
  pipeline.line_width = submission->line_width * pass->canvas->density;
  pipeline.point_size = submission->point_size * pass->canvas->density;
  if (!(pipeline.point_size >= 1)) pipeline.point_size = 1;
  if (shader->compiled.sets_point_size) pipeline.point_size = 0;
  return pipeline;
}

// The vertices and the shader's textures are recorded where they are known.
static void record(const Submission *submission, const Shader *shader) {
  const Pass *pass = submission->pass;
  Texture *canvas = pass->canvas;
  uint64_t values = shader_values_hash(shader);
  int range[] = {submission->range.primitive,
                 submission->range.first,
                 submission->range.count,
                 submission->range.instances,
                 submission->range.patch,
                 pass->blend_mode,
                 pass->layer};
  object_record_use(canvas, shader);
  if (submission->texture != canvas) object_record_use(canvas, submission->texture);
  object_record(canvas, &values, sizeof values);
  object_record(canvas, range, sizeof range);
  object_record(canvas, &pass->pipeline, sizeof pass->pipeline);
  object_record(canvas, (float[]){submission->line_width, submission->point_size, submission->wire},
                3 * sizeof(float));
  object_record(canvas, &pass->view, sizeof pass->view);
  object_record(canvas, &pass->projection, sizeof pass->projection);
  object_record(canvas, &pass->light, sizeof pass->light);
  object_record(canvas, submission->model, sizeof *submission->model);
  object_record(canvas, submission->color, 4 * sizeof *submission->color);
}

static bool can_draw_with(const Shader *shader, const Pass *pass, Primitive primitive) {
  Error error;
  if (shader->compiled.is_compute)
    error_set(&error, "a compute shader cannot draw");
  else if (primitive_suits(primitive, shader->compiled.program, &error) &&
           shader_check_storage(shader, &error) && shader_check_targets(shader, pass, &error))
    return true;
  log_warning(NULL, 0, "nothing is drawn: %s", error.message);
  return false;
}

// The built-in fragment shader has one output, and would leave the rest undefined.
static void bind_outputs(const Pass *pass, const Shader *shader, Rect reach, bool needs_depth,
                         bool adds_light) {
  target_select_layer(pass->canvas, pass->layer);
  if (!pass->canvases[1] || !shader->compiled.own_fragment) {
    target_bind_for_drawing_in(pass->canvas, reach, needs_depth);
    pass->canvas->has_additive_color |= adds_light;
    return;
  }
  int count = pass_output_count(pass);
  unsigned written = shader->compiled.program->outputs;
  target_bind_several(pass->canvases, count, written, needs_depth);
  for (int i = 0; i < count; i++) pass->canvases[i]->has_additive_color |= adds_light && written >> i & 1;
  for (int i = 1; i < count; i++) object_record_use(pass->canvases[i], pass->canvas);
}

// Roughly: a shape is taken to be a quad.
static size_t calls_behind(const Submission *submission) {
  const DrawRange *range = &submission->range;
  if (submission->form == FORM_INSTANCES) return (size_t)range->instances;
  return submission->batched.floats ? (size_t)range->count / (range->indices ? 6 : 1) + 1 : 1;
}

static void bind(const Submission *submission, Shader *shader, const DrawInputs *draw,
                 const Pipeline *pipeline, Rect reach) {
  const Pass *pass = submission->pass;
  shader_use(shader, draw); // may resolve and copy textures, so it goes before the target is bound
  feed_attributes(submission, &shader->compiled, shader->compiled.program);
  const Texture *texture = submission->texture;
  bind_outputs(pass, shader, reach, pipeline_tests_fragments(pipeline),
               pass->blend_mode == BLEND_ADD || (texture && texture->has_additive_color));
}

// Returns the part that the draw can reach. A draw into several canvases expands the others as it binds them.
static Rect ready_samples(const Submission *submission, const Shader *shader) {
  Texture *canvas = submission->pass->canvas;
  if (canvas->spec.samples == 1) return texture_rect(canvas);
  if (submission->pass->canvases[1] || !draw_treats_samples_alike(submission, shader))
    target_expand(canvas);
  else if (draw_replaces_all_color(submission, shader))
    target_collapse(canvas);
  else if (canvas->storage.unexpanded)
    return draw_bounds(submission);
  return texture_rect(canvas);
}

// Fills in the inputs and the pipeline, and binds everything.
static void prepare(const Submission *submission, Shader *shader, DrawInputs *draw, Pipeline *pipeline) {
  const Pass *pass = submission->pass;
  *draw = (DrawInputs){
      .pass = pass, .model = submission->model, .color = submission->color, .sampling = submission->sampling};
  draw_alpha_choose_texture(submission, shader, draw);
  if (pass->shader && !draw->texture) draw->texture = white_texture();
  *pipeline = resolve_pipeline(submission, shader, draw);
  bind(submission, shader, draw, pipeline, ready_samples(submission, shader));
}

// The copy goes first, since the draw may sample the canvas. Returns the draw's `copy_before`.
static Texture *keep_track_of_alpha(const Submission *submission, Shader *shader) {
  Pass pass = *submission->pass;
  if (pass.canvas->storage.alpha != ALPHA_OPAQUE && draw_makes_opaque(submission, shader))
    alpha_before_single_write(pass.canvas, ALPHA_OPAQUE, true);
  Alpha written = draw_alpha_written(submission, shader);
  if ((pass.canvases[1] && shader->compiled.own_fragment) || shader->has_storage) {
    for (int i = pass_output_count(&pass); i-- > 0;)
      alpha_before_single_write(pass.canvases[i], written, draw_replaces_all(submission, shader));
    return NULL;
  }
  pass.canvas = alpha_before_write(pass.canvas, written, draw_replaces_all(submission, shader));
  if (!pass.canvas) return NULL;
  if (written == ALPHA_STRAIGHT || written == ALPHA_MIXED) pass.blend_mode = BLEND_COVER;
  Submission again = *submission;
  again.pass = &pass;
  if (submission->texture == submission->pass->canvas) again.copy_before = target_duplicate(pass.canvas);
  DrawInputs draw;
  Pipeline pipeline;
  prepare(&again, shader, &draw, &pipeline);
  wide_draw(&again.range, &shader->compiled, &pipeline);
  return again.copy_before;
}

static void submit_with(const Submission *submission, Shader *shader) {
  DrawInputs draw;
  Pipeline pipeline;
  bool is_shown = submission->pass->purpose != PURPOSE_INTERNAL;
  budget_pause(PAUSE_DRAW, calls_behind(submission));
  NOTIFY(work_began,
         (submission->pass->shader ? submission->pass->shader : shader, submission->pass->canvas));
  shader_begin_work(shader);
  Submission issued = *submission;
  issued.copy_before = keep_track_of_alpha(submission, shader);
  prepare(&issued, shader, &draw, &pipeline);
  for (const Observer *const *each = observers(); *each; each++) {
    if (!(*each)->drawing || !is_shown) continue;
    (*each)->drawing(&(IssuedDraw){submission, shader, &draw, &pipeline});
    bind(&issued, shader, &draw, &pipeline, texture_rect(issued.pass->canvas));
  }
  wide_draw(&issued.range, &shader->compiled, &pipeline);
  NOTIFY(work_ended, ());
  shader_end_work(shader);
  if (shader->has_storage) storage_note_writes(shader);
  budget_resume(PAUSE_DRAW, true);
  if (is_shown) NOTIFY(drew, (&(IssuedDraw){submission, shader, &draw, &pipeline}));

  submitter.counts.draw_calls++;
  submitter.counts.vertices += (size_t)submission->range.count * (size_t)submission->range.instances;
}

static void submit_widened(const Submission *submission, Shader *shader) {
  Primitive primitive = submission->range.primitive;
  if (shader->compiled.program->tessellates && primitive != PRIMITIVE_PATCHES) {
    Submission patches = *submission;
    patches.range.primitive = PRIMITIVE_PATCHES;
    patches.range.patch = primitive_vertices(primitive);
    submit_with(&patches, shader);
    return;
  }
  float point_size = submission->point_size * submission->pass->canvas->density;
  if (primitive != PRIMITIVE_POINTS || !wide_can_scale_projection(&shader->compiled) || !(point_size > 1)) {
    submit_with(submission, shader);
    return;
  }
  Pass pass = *submission->pass;
  wide_scale_projection(&pass, point_size);
  Submission widened = *submission;
  widened.pass = &pass;
  submit_with(&widened, shader);
}

// A gradient takes the place of the drawing colour, apart from its alpha.
static void submit_derived(const Submission *submission, const Shader *base) {
  Shader *shader = derived_begin(base, submission);
  Submission derived = *submission;
  float uncolored[] = {1, 1, 1, submission->color[3]};
  if (submission->pass->gradient) derived.color = uncolored;
  if (shader) submit_widened(&derived, shader);
  derived_end();
}

void submit(const Submission *submission) {
  objects_finish_deferred();
  const Pass *pass = submission->pass;
  if (pass->purpose == PURPOSE_GATHERING) return;
  Shader *shader = pass->shader ? pass->shader : standard_shader(submission);
  if (!shader || submission->range.count == 0 || !can_draw_with(shader, pass, submission->range.primitive))
    return;
  if (objects_recording()) record(submission, shader);
  if (submission_adds_code(submission))
    submit_derived(submission, shader);
  else
    submit_widened(submission, shader);
}

static void release(void) {
  for (int form = 0; form < FORM_COUNT; form++)
    for (int variant = 0; variant < VARIANT_COUNT; variant++)
      object_drop(submitter.standard_shaders[form][variant]);
  object_drop(submitter.white);
}
ROOT_STATE(submitter, LIFETIME_CONTEXT, release)
