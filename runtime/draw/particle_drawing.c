#include "draw/particle_drawing.h"

#include "base/log.h"
#include "base/root.h"
#include "gpu/device.h"
#include "render/attributes.h"
#include "render/batch.h"
#include "render/shader.h"
#include "render/submit.h"

#include <math.h>

enum { CHUNK = 2048, DOT_SIDE = 64 };

typedef struct {
  float position[3], age, color[4], size;
} Sprite;

static struct {
  Buffer *stream;
  Shader *sprite_shader;
  Texture *dot;
  ARRAY(Sprite) sprites; // only its room is kept from draw to draw
} drawing;

// One draw's particles, and how they meet the screen.
typedef struct {
  Particles *particles;
  const Float4 *places;
  size_t count;
  Texture *texture;
  Matrix mvp;
  float pixels_per_unit; // at w = 1
} Cloud;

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

static void ramp(const float *stops, int count, size_t width, float share, float *value) {
  float at = share * (float)(count - 1);
  size_t low = (size_t)at, high = (int)low + 1 < count ? low + 1 : low;
  for (size_t i = 0; i < width; i++)
    value[i] =
        stops[low * width + i] + (stops[high * width + i] - stops[low * width + i]) * (at - (float)low);
}

static Sprite sprite_at(const Emitter *emitter, Float4 place, const float tint[4]) {
  Sprite sprite = {.position = {place[0], place[1], place[2]}, .age = place[3]};
  ramp(emitter->sizes, emitter->size_stops, 1, place[3], &sprite.size);
  ramp((const float *)emitter->colors, emitter->color_stops, 4, place[3], sprite.color);
  for (int i = 0; i < 4; i++) sprite.color[i] *= tint[i];
  return sprite;
}

static float depth_of(const Cloud *cloud, Float4 place) {
  const float *m = cloud->mvp.m;
  return m[3] * place[0] + m[7] * place[1] + m[11] * place[2] + m[15];
}

// Half a unit across the screen and up it, in model space.
static bool find_screen_axes(const Cloud *cloud, float right[3], float up[3]) {
  Matrix inverse;
  if (!matrix_invert(&inverse, &cloud->mvp)) return false;
  const Rect *viewport = &state.setup.pass.pipeline.viewport;
  for (int i = 0; i < 3; i++) {
    right[i] = inverse.m[i] * cloud->pixels_per_unit / (float)viewport->width;
    up[i] = inverse.m[4 + i] * cloud->pixels_per_unit / (float)viewport->height;
  }
  return true;
}

static void add_quads(const Cloud *cloud, const Float4 *places, size_t count, const float right[3],
                      const float up[3]) {
  BatchRoom room = batch_triangles(cloud->texture, 4 * count, 2 * count);
  float tint[4];
  float4_store(tint, room.color);
  for (uint32_t i = 0; i < count; i++) {
    Sprite sprite = sprite_at(&cloud->particles->emitter, places[i], tint);
    room.color = float4_load(sprite.color);
    for (int corner = 0; corner < 4; corner++) {
      float u = (float)(corner & 1), v = (float)(corner >> 1), p[3];
      for (int k = 0; k < 3; k++)
        p[k] = sprite.position[k] + sprite.size * (right[k] * (2 * u - 1) + up[k] * (2 * v - 1));
      batch_vertex(&room, p[0], p[1], p[2], u, v);
    }
    batch_triangle(&room, 4 * i, 4 * i + 1, 4 * i + 3);
    batch_triangle(&room, 4 * i, 4 * i + 3, 4 * i + 2);
  }
}

// Draws those that lie in front of the eye and nearer than `farthest`, as any shader sees an image.
static void draw_quads(const Cloud *cloud, float farthest) {
  float right[3], up[3];
  if (!find_screen_axes(cloud, right, up)) return;
  Float4 chosen[CHUNK];
  size_t count = 0;
  for (size_t i = 0; i < cloud->count; i++) {
    float depth = depth_of(cloud, cloud->places[i]);
    if (depth > 0 && depth < farthest) chosen[count++] = cloud->places[i];
    if (count < CHUNK && (count == 0 || i + 1 < cloud->count)) continue;
    add_quads(cloud, chosen, count, right, up);
    count = 0;
  }
}

static void submit_points(const Cloud *cloud, const Pass *pass, const void *vertices, size_t count,
                          const VertexField *fields, int stride, float largest) {
  if (!drawing.stream) drawing.stream = buffer_new_stream();
  Interleaved layout = {drawing.stream, fields, stride,
                        (int)buffer_stream(drawing.stream, vertices, count * (size_t)stride)};
  submit(&(Submission){.pass = pass,
                       .model = &state.model,
                       .color = state.color,
                       .texture = cloud->texture,
                       .line_width = 1,
                       .point_size = largest / pass->canvas->density,
                       .range = {PRIMITIVE_POINTS, .count = (int)count, .instances = 1},
                       .find_stream = interleaved_find_stream,
                       .geometry = &layout});
}

// For a sketch's shader that is written for points.
static void draw_own_points(const Cloud *cloud, const Shader *shader) {
  static const VertexField FIELDS[] = {{"a_position", 3, offsetof(Sprite, position)},
                                       {"a_age", 1, offsetof(Sprite, age)},
                                       {"a_color", 4, offsetof(Sprite, color)},
                                       {"a_size", 1, offsetof(Sprite, size)},
                                       {0}};
  static const float WHITE[4] = {1, 1, 1, 1};
  if (shader->has_custom_attributes) attributes_check_fields(shader, FIELDS);
  ARRAY_RESERVE(drawing.sprites, cloud->count);
  for (size_t i = 0; i < cloud->count; i++)
    drawing.sprites.items[i] = sprite_at(&cloud->particles->emitter, cloud->places[i],
                                         shader->compiled.applies_color ? WHITE : state.color);
  submit_points(cloud, &state.setup.pass, drawing.sprites.items, cloud->count, FIELDS, sizeof(Sprite),
                cloud->particles->emitter.sizes[0] * cloud->pixels_per_unit);
}

static bool make_sprite_shader(void) {
  if (drawing.sprite_shader) return true;
  static const StandardStages STAGES = {"shaders/builtin/particles.vert",
                                        "#define TEXTURED\n#define SQUARES\n#define NO_CUT_OUT\n"};
  Error error;
  drawing.sprite_shader = shader_new_standard(&STAGES, &error);
  if (!drawing.sprite_shader)
    log_warning(NULL, 0, "the driver refused the particle shader: %s", error.message);
  return drawing.sprite_shader != NULL;
}

static void set_floats(const char *name, const float *values, size_t count) {
  double numbers[4 * PARTICLES_MAX_STOPS];
  for (size_t i = 0; i < count; i++) numbers[i] = values[i];
  uniforms_put_numbers(&drawing.sprite_shader->values, name, 0, numbers, count);
}

static void draw_sprites(const Cloud *cloud) {
  static const VertexField FIELDS[] = {{"a_position", 4, 0}, {0}};
  const Emitter *emitter = &cloud->particles->emitter;
  float largest = 0, limit = gpu_limits()->max_point_size;
  for (int i = 0; i < emitter->size_stops; i++)
    largest = fmaxf(largest, emitter->sizes[i] * cloud->pixels_per_unit);
  const float *m = cloud->mvp.m;
  bool is_flat = m[3] == 0 && m[7] == 0 && m[11] == 0;
  float nearest = fmaxf(largest / limit, 1e-30F);

  set_floats("colors", (const float *)emitter->colors, 4 * (size_t)emitter->color_stops);
  set_floats("sizes", emitter->sizes, (size_t)emitter->size_stops);
  set_floats("last_stops", (float[]){(float)(emitter->color_stops - 1), (float)(emitter->size_stops - 1)}, 2);
  set_floats("pixels_per_unit", &cloud->pixels_per_unit, 1);
  set_floats("nearest", &nearest, 1);
  shader_values_changed(drawing.sprite_shader);
  Pass pass = state.setup.pass;
  pass.shader = drawing.sprite_shader;
  submit_points(cloud, &pass, cloud->places, cloud->count, FIELDS, sizeof(Float4),
                is_flat ? fminf(largest / m[15], limit) : limit);
  if (!is_flat || m[15] < nearest) draw_quads(cloud, nearest);
}

// A size follows the model matrix's scale, but not its rotation.
static float pixels_per_unit(void) {
  const Pass *pass = &state.setup.pass;
  Matrix modelview;
  matrix_multiply(&modelview, &pass->view, &state.model);
  const float *m = modelview.m;
  float scale = fmaxf(hypotf(hypotf(m[0], m[1]), m[2]), hypotf(hypotf(m[4], m[5]), m[6]));
  return scale * fabsf(pass->projection.m[5]) * (float)pass->pipeline.viewport.height / 2;
}

void draw_particles(Particles *particles, int first, int count) {
  if (count == 0) return;
  Cloud cloud = {particles,        particles->places.items + first, (size_t)count, particles->texture, {{0}},
                 pixels_per_unit()};
  if (!cloud.texture) cloud.texture = state.setup.texture ? state.setup.texture : dot_texture();
  matrix_multiply(&cloud.mvp, &state.setup.view_projection, &state.model);
  object_record_use(state.setup.pass.canvas, particles);
  // Sprites overlap in no particular order, so their see-through corners must not hide one another.
  bool wrote_depth = state.setup.pass.pipeline.depth_write;
  state_edit()->pass.pipeline.depth_write &= state.setup.pass.blend_mode == BLEND_NONE;
  const Shader *shader = state.setup.pass.shader;
  if (shader && shader->compiled.expects_points)
    draw_own_points(&cloud, shader);
  else if (shader)
    draw_quads(&cloud, INFINITY);
  else if (make_sprite_shader())
    draw_sprites(&cloud);
  state_edit()->pass.pipeline.depth_write = wrote_depth;
}

static void release(void) {
  object_drop(drawing.sprite_shader);
  object_drop(drawing.dot);
  object_drop(drawing.stream);
  ARRAY_FREE(drawing.sprites);
}
ROOT_STATE(drawing, LIFETIME_CONTEXT, release)
