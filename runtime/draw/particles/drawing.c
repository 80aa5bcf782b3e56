#include "draw/particles/drawing.h"

#include "base/root.h"
#include "draw/particles/vertices.h"
#include "gpu/device.h"
#include "render/attributes.h"
#include "render/batch.h"
#include "scene/model_draw.h"
#include "scene/shading.h"

#include <math.h>

enum { DOT_SIDE = 64 };
// Plain particles on the GPU are drawn as points past this many, which caps their size at the driver's limit.
enum { MOST_QUADS = 1 << 16 };

static struct {
  Buffer *stream;
  Shader *sprite_shaders[2]; // for a texture, and for dots
  Texture *dot;
  ARRAY(float) order;
} drawing;

static Texture *dot_texture(void) {
  if (drawing.dot) return drawing.dot;
  uint8_t coverage[DOT_SIDE][DOT_SIDE];
  for (int y = 0; y < DOT_SIDE; y++) {
    for (int x = 0; x < DOT_SIDE; x++) {
      double inside = DOT_SIDE / 2.0 - hypot(x + 0.5 - DOT_SIDE / 2.0, y + 0.5 - DOT_SIDE / 2.0);
      coverage[y][x] = (uint8_t)(255 * fmin(fmax(inside / 3, 0), 1));
    }
  }
  Error ignored;
  TextureSpec spec = {
      .width = DOT_SIDE, .height = DOT_SIDE, .format = FORMAT_R8, .is_mask = true, .mipmaps = true};
  return drawing.dot = texture_new(&spec, coverage, format_layout(FORMAT_R8), &ignored);
}

static float row_times(const Matrix *matrix, int row, Float4 place) {
  const float *m = matrix->m + row;
  return m[0] * place[0] + m[4] * place[1] + m[8] * place[2] + m[12];
}

static void list_range(const Particles *particles, size_t first, size_t count) {
  const GpuStore *store = &particles->gpu;
  drawing.order.count = 0;
  for (size_t slot = 0, passed = 0; drawing.order.count < count; slot++)
    if ((!store_exists(store) || store->slots.items[slot].share < 1) && passed++ >= first)
      ARRAY_PUSH(drawing.order, (float)slot);
}

typedef struct {
  float nearness, slot;
} Ranked;

static int farthest_first(const void *first, const void *second) {
  const Ranked *a = first, *b = second;
  return a->nearness != b->nearness ? (a->nearness > b->nearness) - (a->nearness < b->nearness)
                                    : (a->slot > b->slot) - (a->slot < b->slot);
}

static void sort_order(const Particles *particles) {
  Float4 *read = store_exists(&particles->gpu) ? store_read(&particles->gpu, FIELD_PLACES) : NULL;
  const Float4 *places = read ? read : particles->cpu.places.items;
  Matrix modelview;
  matrix_multiply(&modelview, &state.setup.pass.view, &state.model);
  size_t count = drawing.order.count;
  Ranked *ranked = memory_new(count, sizeof *ranked);
  for (size_t i = 0; i < count; i++)
    ranked[i] = (Ranked){fmaxf(row_times(&modelview, 2, places[(size_t)drawing.order.items[i]]), -INFINITY),
                         drawing.order.items[i]};
  qsort(ranked, count, sizeof *ranked, farthest_first);
  for (size_t i = 0; i < count; i++) drawing.order.items[i] = ranked[i].slot;
  free(ranked);
  free(read);
}

static float largest_pixels(const Cloud *cloud) {
  const Emitter *emitter = &cloud->particles->emitter;
  float largest = 0;
  for (int i = 0; i < emitter->size_stops; i++)
    largest = fmaxf(largest, emitter->sizes[i] * cloud->billboard.pixels_per_unit);
  return largest;
}

static Submission submission_for(const Cloud *cloud, const Pass *pass, Primitive primitive, size_t count,
                                 Interleaved *vertices) {
  return (Submission){.pass = pass,
                      .model = &state.model,
                      .color = state.color,
                      .texture = cloud->texture,
                      .line_width = 1,
                      .point_size = 1,
                      .range = {primitive, .count = (int)fmin((double)count, INT32_MAX), .instances = 1},
                      .find_stream = interleaved_find_stream,
                      .geometry = vertices};
}

static void draw_look(const Cloud *cloud, Look look) {
  static const VertexField NO_FIELDS[] = {{0}}, OWN_FIELDS[] = {{.name = "a_position"},
                                                                {.name = "a_uv"},
                                                                {.name = "a_color"},
                                                                {.name = "a_age"},
                                                                {.name = "a_seed"},
                                                                {.name = "a_size"},
                                                                {0}};
  const Particles *particles = cloud->particles;
  const Pass *pass = &state.setup.pass;
  vertices_inject(look);
  if (pass->shader && pass->shader->has_custom_attributes) attributes_check_fields(pass->shader, OWN_FIELDS);
  bool is_points = look == LOOK_POINTS || look == LOOK_SQUARES;
  size_t each = is_points             ? 1
                : look == LOOK_TRAILS ? 6 * (size_t)store_trail_segments(&particles->gpu, &particles->emitter)
                                      : 6;
  Interleaved vertices = {.fields = NO_FIELDS};
  Submission submission = submission_for(cloud, pass, is_points ? PRIMITIVE_POINTS : PRIMITIVE_TRIANGLES,
                                         each * cloud->count, &vertices);
  if (look == LOOK_POINTS)
    submission.point_size =
        particles->emitter.sizes[0] * cloud->billboard.pixels_per_unit / pass->canvas->density;
  if (look == LOOK_SQUARES) submission.point_size = gpu_limits()->max_point_size / pass->canvas->density;
  if (look == LOOK_SQUARES)
    submission.form = FORM_SQUARES;
  else if (!is_points && particles->emitter.frames[0] * particles->emitter.frames[1] > 1)
    submission.form = FORM_PARTS;
  submit(&submission);
}

static void draw_meshes(const Cloud *cloud) {
  const Object *geometry = cloud->particles->parts[PART_MESH];
  Mesh *mesh = geometry_mesh(geometry);
  const MeshAttribute *limit = mesh_shortest_instanced(mesh);
  Texture *own_texture = state.setup.texture;
  state.setup.texture = cloud->texture;
  vertices_inject(LOOK_MESHES);
  MeshDraw draw = mesh_default_draw(mesh);
  draw.instances = limit && limit->buffer->shape.count < (int)cloud->count ? limit->buffer->shape.count
                                                                           : (int)cloud->count;
  if (geometry->type == &MODEL_TYPE)
    draw_model((const Model *)geometry, 0, draw.count, draw.instances);
  else
    scene_draw(mesh, &draw);
  state.setup.texture = own_texture;
}

// Whether each is an upright square that shows the whole texture.
static bool is_plain(const Particles *particles) {
  const Emitter *emitter = &particles->emitter;
  return !state.setup.pass.shader && !particles->parts[PART_MESH] &&
         emitter->frames[0] * emitter->frames[1] == 1 && emitter->rotation[0] == 0 &&
         emitter->rotation[1] == 0 && emitter->spin[0] == 0 && emitter->spin[1] == 0 && emitter->stretch == 0;
}

// Sprites overlap in no particular order, so their see-through corners must not hide one another. Meshes are
// solid.
static bool draw_generated(Cloud cloud, Error *error) {
  const Particles *particles = cloud.particles;
  const Shader *shader = state.setup.pass.shader;
  bool is_solid = particles->parts[PART_MESH], began = vertices_begin(&cloud, error);
  if (began && is_solid) draw_meshes(&cloud);
  bool wrote_depth = state.setup.pass.pipeline.depth_write;
  state_edit()->pass.pipeline.depth_write &= state.setup.pass.blend_mode == BLEND_NONE;
  if (is_solid) cloud.texture = dot_texture();
  if (began && shader && shader->compiled.expects_points && !is_solid) {
    draw_look(&cloud, LOOK_POINTS);
  } else if (began && cloud.billboard.has_axes) {
    if (particles->gpu.fields[FIELD_TRAILS]) draw_look(&cloud, LOOK_TRAILS);
    bool is_crowd = store_exists(&particles->gpu) && cloud.count > MOST_QUADS && is_plain(particles);
    if (!is_solid) draw_look(&cloud, is_crowd ? LOOK_SQUARES : LOOK_QUADS);
  }
  state_edit()->pass.pipeline.depth_write = wrote_depth;
  vertices_end();
  return began;
}

// The shader works a dot out for each pixel, which needs blending but neither a texture nor samples.
static bool draws_dots(const Cloud *cloud) {
  return cloud->texture == drawing.dot && blend_hides_clear(state.setup.pass.blend_mode);
}

static void submit_sprites(const Cloud *cloud, Shader *shader, const Float4 *places, float nearest,
                           float largest) {
  static const VertexField FIELDS[] = {{"a_position", 4, 0}, {0}};
  UniformSet *values = &shader->values;
  emitter_put_ramps(&cloud->particles->emitter, values);
  uniforms_put_floats(values, "pixels_per_unit", &cloud->billboard.pixels_per_unit, 1);
  uniforms_put_floats(values, "nearest", &nearest, 1);
  if (draws_dots(cloud))
    uniforms_put_floats(values, "margin", (float[]){!gpu_supports(FEATURE_IGNORING_SAMPLES)}, 1);
  shader_values_changed(shader);
  Pass pass = state.setup.pass;
  pass.shader = shader;
  pass.pipeline.depth_write &= pass.blend_mode == BLEND_NONE;
  if (!drawing.stream) drawing.stream = buffer_new_stream(false);
  Interleaved vertices = {drawing.stream, FIELDS, sizeof *places,
                          (int)buffer_stream(drawing.stream, places, cloud->count * sizeof *places)};
  Submission submission = submission_for(cloud, &pass, PRIMITIVE_POINTS, cloud->count, &vertices);
  submission.point_size = largest / pass.canvas->density;
  if (draws_dots(cloud)) submission.smooth_count = submission.range.count;
  submit(&submission);
}

// The quickest way, for plain particles on the processor: points, and quads for those too near to be points.
static bool draw_sprites(Cloud cloud, size_t first, Error *error) {
  static const StandardStages STAGES[] = {
      {"shaders/builtin/particles.vert", "#define TEXTURED\n#define SQUARES\n#define NO_CUT_OUT\n"},
      {"shaders/builtin/particles.vert", "#define DOTS\n"}};
  bool is_dots = draws_dots(&cloud);
  Shader **shader = &drawing.sprite_shaders[is_dots];
  if (!*shader && !(*shader = shader_new_standard(&STAGES[is_dots], error))) return false;
  const Float4 *places = cloud.particles->cpu.places.items;
  const float *m = cloud.billboard.mvp.m;
  bool is_flat = m[3] == 0 && m[7] == 0 && m[11] == 0;
  float largest = largest_pixels(&cloud), limit = gpu_limits()->max_point_size,
        nearest = fmaxf(largest / limit, 1e-30F);
  float fade = is_dots ? 4 : 0; // the most by which a small dot's point is larger
  submit_sprites(&cloud, *shader, places + first, nearest,
                 is_flat ? fminf(largest / m[15] + fade, limit) : limit);
  drawing.order.count = 0;
  for (size_t i = first; (!is_flat || m[15] < nearest) && i < first + cloud.count; i++) {
    float depth = row_times(&cloud.billboard.mvp, 3, places[i]);
    if (depth > 0 && depth < nearest) ARRAY_PUSH(drawing.order, (float)i);
  }
  cloud.order = drawing.order.items;
  cloud.count = drawing.order.count;
  return cloud.count == 0 || draw_generated(cloud, error);
}

bool draw_particles(Particles *particles, int first, int count, Error *error) {
  if (count == 0) return true;
  const Emitter *emitter = &particles->emitter;
  Cloud cloud = {particles, billboard_now(), particles->parts[PART_TEXTURE], (size_t)count, NULL};
  if (!cloud.texture) cloud.texture = state.setup.texture;
  if (!cloud.texture && !particles->parts[PART_MESH]) cloud.texture = dot_texture();
  object_record_use(state.setup.pass.canvas, particles);
  bool is_on_gpu = store_exists(&particles->gpu);
  if (!is_on_gpu && is_plain(particles) && emitter->scale[0] == 1 && emitter->scale[1] == 1 &&
      !emitter->sorts && emitter->soft == 0)
    return draw_sprites(cloud, (size_t)first, error);
  if (emitter->sorts || cloud.count < particles_count(particles)) {
    list_range(particles, (size_t)first, cloud.count);
    if (emitter->sorts) sort_order(particles);
    cloud.order = drawing.order.items;
  } else if (is_on_gpu) {
    cloud.count = particles->gpu.slots.count;
  }
  return draw_generated(cloud, error);
}

static void release(void) {
  for (size_t i = 0; i < COUNT_OF(drawing.sprite_shaders); i++) object_drop(drawing.sprite_shaders[i]);
  object_drop(drawing.dot);
  object_drop(drawing.stream);
  ARRAY_FREE(drawing.order);
}
ROOT_STATE(drawing, LIFETIME_CONTEXT, release)
