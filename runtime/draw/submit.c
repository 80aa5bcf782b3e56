#include "draw/submit.h"

#include "base/log.h"
#include "base/text.h"
#include "draw/cost.h"
#include "draw/exam.h"
#include "draw/shader_build.h"
#include "draw/twins.h"
#include "gpu/target.h"
#include "platform/stopwatch.h"

DrawCounts draw_counts;

static Shader *standard_shaders[FORM_COUNT][3][2];
static Texture *white;

// The empty part of a glyph's quad must leave no depth, or it would hide its neighbours and what lies behind.
static Shader *standard_shader(Form form, const Texture *texture, const Pipeline *pipeline, bool lit) {
  static const char *const TEXTURING[] = {"", "#define TEXTURED\n", "#define TEXTURED\n#define CUT_OUT\n"};
  int textured = !texture ? 0 : texture->spec.is_mask && pipeline->depth_test != DEPTH_OFF ? 2 : 1;
  static const char *const VERTEX[] = {"shaders/builtin/standard.vert", "shaders/builtin/squares.vert",
                                       "shaders/builtin/repeats.vert"};
  Shader **shader = &standard_shaders[form][textured][lit];
  if (*shader) return *shader;
  char *defines = string_format("%s%s%s", TEXTURING[textured], lit ? "#define LIT\n" : "",
                                form == FORM_SQUARES ? "#define SQUARES\n" : "");
  Error error;
  *shader = shader_build_standard(&(StandardStages){VERTEX[form], defines}, &error);
  free(defines);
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
  if (white) return white;
  Error ignored;
  white = texture_new(&(TextureSpec){.width = 1, .height = 1}, "\xFF\xFF\xFF\xFF",
                      format_layout(FORMAT_RGBA8), &ignored);
  return white;
}

static void feed_attributes(const Submission *submission, const Compiled *compiled) {
  static const float ORIGIN[4] = {0, 0, 0, 1}, FACING[4] = {0, 0, 1, 1}, WHITE[4] = {1, 1, 1, 1};
  ARRAY_EACH (attribute, compiled->program->attributes) {
    VertexStream stream;
    ProgramInput wanted = *attribute;
    if (strcmp(attribute->name, "a_texcoord") == 0) wanted.name = "a_uv"; // as glslViewer calls it
    if (submission->find_stream(submission->geometry, attribute, &stream) ||
        (wanted.name != attribute->name && submission->find_stream(submission->geometry, &wanted, &stream)))
      command_feed(attribute, stream);
    else if (strcmp(attribute->name, "a_color") == 0)
      command_feed_constant(attribute, compiled->applies_color ? WHITE : submission->color);
    else
      command_feed_constant(attribute, strcmp(attribute->name, "a_normal") == 0 ? FACING : ORIGIN);
  }
}

static Pipeline resolve_pipeline(const Submission *submission, const Shader *shader, const DrawInputs *draw) {
  const Pass *pass = submission->pass;
  Pipeline pipeline = pass->pipeline;
  if (draw->texture_premultiplied) blend_take_premultiplied(pass->blend_mode, &pipeline.blend);
  pipeline.wire = submission->wire;
  pipeline.line_width = submission->line_width * pass->canvas->density;
  pipeline.point_size = submission->point_size * pass->canvas->density;
  if (!(pipeline.point_size >= 1)) pipeline.point_size = 1;
  if (shader->compiled.sets_point_size) pipeline.point_size = 0;
  return pipeline;
}

// The vertices and the textures are recorded where they are known.
static void record(const Submission *submission, const Shader *shader, const Pipeline *pipeline) {
  const Pass *pass = submission->pass;
  Texture *canvas = pass->canvas;
  uint64_t values = shader_values_hash(shader);
  int range[] = {submission->range.primitive, submission->range.first, submission->range.count,
                 submission->range.instances, pass->blend_mode};
  object_record_use(canvas, shader);
  object_record(canvas, &values, sizeof values);
  object_record(canvas, range, sizeof range);
  object_record(canvas, pipeline, sizeof *pipeline);
  object_record(canvas, &pass->view, sizeof pass->view);
  object_record(canvas, &pass->projection, sizeof pass->projection);
  object_record(canvas, &pass->light, sizeof pass->light);
  object_record(canvas, submission->model, sizeof *submission->model);
  object_record(canvas, submission->color, 4 * sizeof *submission->color);
}

static bool can_draw_with(const Shader *shader, const Pass *pass) {
  Error error;
  if (shader->compiled.is_compute)
    error_set(&error, "a compute shader cannot draw");
  else if (shader_check_storage(shader, &error) && shader_check_targets(shader, pass, &error))
    return true;
  log_warning(NULL, 0, "nothing is drawn: %s", error.message);
  return false;
}

// The built-in fragment shader has one output, and would leave the rest undefined.
static void bind_outputs(const Pass *pass, const Shader *shader, bool adds_light) {
  bool needs_depth = pass->pipeline.depth_test != DEPTH_OFF;
  if (!pass->canvases[1] || !shader->compiled.own_fragment) {
    target_bind_for_drawing(pass->canvas, needs_depth);
    pass->canvas->holds_light |= adds_light;
    return;
  }
  int count = pass_output_count(pass);
  unsigned written = shader->compiled.program->outputs;
  target_bind_several(pass->canvases, count, written, needs_depth);
  for (int i = 0; i < count; i++) pass->canvases[i]->holds_light |= adds_light && written >> i & 1;
  for (int i = 1; i < count; i++) object_record_use(pass->canvases[i], pass->canvas);
}

// A draw that writes storage must not run twice, and a float canvas has no logic operations.
static void repeat_for_twins(const Submission *submission, const Shader *shader, const Pipeline *pipeline) {
  Texture *const *canvases = submission->pass->canvases;
  if (canvases[1] || shader->has_storage || pipeline->blend.logic) {
    for (int i = pass_output_count(submission->pass); i-- > 0;)
      if (canvases[i]->twin) target_match_twin(canvases[i]);
  } else if (canvases[0]->twin) {
    feed_attributes(submission, &shader->compiled);
    twins_draw(submission, shader->compiled.program, pipeline);
  }
}

// Roughly: a shape is taken to be a quad.
static size_t calls_behind(const Submission *submission) {
  const DrawRange *range = &submission->range;
  if (submission->form == FORM_REPEATS) return (size_t)range->instances;
  return submission->batched.floats ? (size_t)range->count / (range->indices ? 6 : 1) + 1 : 1;
}

void submit(const Submission *submission) {
  const Pass *pass = submission->pass;
  bool lit = submission->has_normals && !submission->wire && pass->light.kind != LIGHT_OFF;
  Shader *shader = pass->shader
                       ? pass->shader
                       : standard_shader(submission->form, submission->texture, &pass->pipeline, lit);
  if (!shader || submission->range.count == 0 || !can_draw_with(shader, pass)) return;

  DrawInputs draw = {pass, submission->model, submission->color, submission->texture, false, false};
  draw.texture_premultiplied = !shader->compiled.own_fragment && draw.texture && draw.texture->premultiplied;
  draw.premultiply_output = blend_needs_premultiplying(pass->blend_mode) && !draw.texture_premultiplied;
  if (pass->shader && !draw.texture) draw.texture = white_texture();
  Pipeline pipeline = resolve_pipeline(submission, shader, &draw);
  if (objects_recording()) record(submission, shader, &pipeline);

  stopwatch_begin_drawing(calls_behind(submission));
  cost_begin_draw(pass->canvas);
  shader_use(shader, &draw); // may resolve and copy textures, so it goes before the target is bound
  feed_attributes(submission, &shader->compiled);
  bind_outputs(pass, shader, pass->blend_mode == BLEND_ADD || (draw.texture && draw.texture->holds_light));
  pipeline_apply(&pipeline);
  shader_begin_work(shader);
  command_draw(&submission->range);
  cost_end_work();
  repeat_for_twins(submission, shader, &pipeline);
  shader_end_work(shader);
  stopwatch_end_drawing();
  if (examining) exam_draw(&(ExamDraw){submission, shader, &draw, &pipeline});

  draw_counts.draw_calls++;
  draw_counts.vertices += (size_t)submission->range.count * (size_t)submission->range.instances;
}

void submit_close(void) {
  for (int i = 0; i < 6 * FORM_COUNT; i++) OBJECT_ASSIGN(standard_shaders[i / 6][i / 2 % 3][i % 2], NULL);
  OBJECT_ASSIGN(white, NULL);
}
