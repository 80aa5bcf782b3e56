#include "draw/particles/gpu_store.h"

#include "assets/shader_build.h"
#include "base/root.h"
#include "base/versions.h"
#include "dialects/rule.h"
#include "gpu/device.h"
#include "render/batch.h"

#include <math.h>

enum { MAX_WAITING = 16384 };

const char *const FIELD_SAMPLERS[] = {"luster_places", "luster_motions", RULE_COLORS,    RULE_SIZES,
                                      RULE_DATA,       "luster_seeds",   "luster_trails"};

static struct {
  ARRAY(Birth) waiting;
  Buffer *stream;
  Shader *scatterer, *empty_rule;
} stores;

static int rows_for(size_t count) { return (int)((count + STORE_WIDTH - 1) / STORE_WIDTH); }

static bool rule_uses(const Shader *rule, StoreField field) {
  if (!rule) return false;
  ARRAY_EACH (input, ARRAY_LAST(rule->effect->spec.passes).inputs)
    if (strcmp(input->sampler, FIELD_SAMPLERS[field]) == 0) return true;
  return false;
}

static bool is_stepped(const Shader *rule, StoreField field) {
  return field <= FIELD_MOTIONS || (field <= FIELD_DATA && rule_uses(rule, field));
}

static Rect layer_of(const GpuStore *store, int layer) {
  Rect rect = texture_rect(store->fields[FIELD_PLACES]);
  rect.y = layer * rect.height;
  return rect;
}

static void record_layer(GpuStore *store, int layer) {
  target_copy(store->fields[FIELD_PLACES], layer_of(store, 0), store->fields[FIELD_TRAILS], 0,
              layer_of(store, layer).y);
  store->newest_layer = layer;
  store->layer_ages[layer] = 0;
}

static bool fit_field(GpuStore *store, StoreField field, int count, Error *error) {
  static const char *const NAMES[] = {"places", "motions", "colours", "sizes", "data", "seeds", "trails"};
  TextureSpec spec = {.width = count < STORE_WIDTH ? count : STORE_WIDTH,
                      .height = rows_for((size_t)count) * (field == FIELD_TRAILS ? TRAIL_LAYERS : 1),
                      .format = field == FIELD_SIZES || field == FIELD_SEEDS ? FORMAT_R32F : FORMAT_RGBA32F,
                      .filter = FILTER_NEAREST,
                      .is_canvas = true,
                      .refuses_depth = true};
  Texture *old = store->fields[field];
  if (old && old->spec.width == spec.width && old->spec.height == spec.height) return true;
  Texture *texture = texture_named(texture_new(&spec, NULL, format_layout(spec.format), error),
                                   "particles' %s", NAMES[field]);
  if (!texture) return false;
  store->fields[field] = texture;
  if (old && field != FIELD_TRAILS) target_copy(old, texture_rect(old), texture, 0, 0);
  for (int layer = 0; field == FIELD_TRAILS && layer < TRAIL_LAYERS; layer++) record_layer(store, layer);
  object_drop(old);
  return true;
}

static void count_living(GpuStore *store) {
  while (store->slots.count && !(ARRAY_LAST(store->slots).share < 1)) store->slots.count--;
  size_t alive = 0;
  for (size_t i = 0; i < store->slots.count; i++) alive += store->slots.items[i].share < 1;
  store->alive = alive;
  store->first_free = alive == store->slots.count ? alive : 0;
}

bool store_fit(GpuStore *store, const Emitter *emitter, const Shader *rule, Error *error) {
  int most_with_trails = gpu_limits()->max_texture_size / TRAIL_LAYERS * STORE_WIDTH;
  if (emitter->trail > 0 && emitter->count > most_with_trails)
    return error_set(error, "at most %d particles can have trails on this driver, not %d", most_with_trails,
                     emitter->count);
  if (store->slots.count > (size_t)emitter->count) {
    store->slots.count = (size_t)emitter->count;
    count_living(store);
  }
  for (StoreField field = FIELD_PLACES; field < FIELD_COUNT; field++) {
    bool is_optional = field >= FIELD_COLORS && field <= FIELD_DATA;
    // An edit that stops naming `data` for a while must not lose it. Colours and sizes go back to their
    // ramps.
    bool is_kept = store->given_fields >> field & 1 || (field == FIELD_DATA && store->fields[field]);
    bool is_needed =
        is_optional ? rule_uses(rule, field) || is_kept : field != FIELD_TRAILS || emitter->trail > 0;
    if (!is_needed) OBJECT_ASSIGN(store->fields[field], NULL);
    if (is_needed && !fit_field(store, field, emitter->count, error)) return false;
    // A step would read black if there were no memory for this copy.
    if (is_stepped(rule, field) && !store->fields[field]->read_copy &&
        !target_duplicate(store->fields[field]))
      return error_set(error, "there is no GPU memory left to move %d particles", emitter->count);
  }
  return true;
}

void store_copy(GpuStore *to, const GpuStore *from) {
  __typeof__(to->slots) slots = to->slots;
  slots.count = 0;
  if (from->slots.count)
    memcpy(ARRAY_RESERVE(slots, from->slots.count), from->slots.items, from->slots.count * sizeof(Lifespan));
  slots.count = from->slots.count;
  *to = *from;
  to->slots = slots;
}

void store_clone(GpuStore *to, const GpuStore *from) {
  store_copy(to, from);
  for (int i = 0; i < FIELD_COUNT; i++)
    to->fields[i] = from->fields[i] ? object_clone(from->fields[i], false) : NULL;
}

void store_free(GpuStore *store) {
  for (int i = 0; i < FIELD_COUNT; i++) object_drop(store->fields[i]);
  free(store->slots.items);
  *store = (GpuStore){0};
}

// It does the GPU's own sum, so that the two agree on who is alive.
void store_age(GpuStore *store, double seconds) {
  if (!store->has_mortals) return;
  float step = (float)seconds;
  Lifespan *slots = store->slots.items;
  for (size_t i = 0, count = store->slots.count; i < count; i++) slots[i].share += slots[i].rate * step;
  count_living(store);
}

void store_add(GpuStore *store, Birth birth, float share) {
  size_t slot = store->first_free;
  while (slot < store->slots.count && store->slots.items[slot].share < 1) slot++;
  if (slot == store->slots.count) ARRAY_PUSH(store->slots, (Lifespan){0});
  store->slots.items[slot] = (Lifespan){share, birth.particle.motion[3]};
  store->first_free = slot + 1;
  store->alive++;
  store->has_mortals |= birth.particle.motion[3] > 1 / ENDLESS_LIFE;
  birth.slot = (float)slot;
  ARRAY_PUSH(stores.waiting, birth);
  if (stores.waiting.count == MAX_WAITING) store_flush(store);
}

// It leaves the sketch's drawing state out of it.
static void draw_into(Texture *const *targets, int rows, Shader *shader, DrawRange range,
                      Interleaved *vertices) {
  static const float WHITE[] = {1, 1, 1, 1};
  Pass pass = {
      .shader = shader,
      .view = MATRIX_IDENTITY,
      .projection = MATRIX_IDENTITY,
      .pipeline = {.blend = blend_factors(BLEND_STORED), .viewport = {0, 0, targets[0]->spec.width, rows}},
      .blend_mode = BLEND_STORED};
  for (int i = 0; targets[i]; i++) pass.canvases[i] = targets[i];
  submit(&(Submission){.pass = &pass,
                       .model = &MATRIX_IDENTITY,
                       .color = WHITE,
                       .line_width = 1,
                       .point_size = 1,
                       .holds_state = true,
                       .range = range,
                       .find_stream = interleaved_find_stream,
                       .geometry = vertices});
}

// Each birth is a point, drawn on its slot. A trail starts at the birth in every layer.
static void scatter(const GpuStore *store, StoreField field, int offset) {
  static const VertexField VALUES[] = {
      {"a_color", 4, offsetof(Birth, particle.place)}, {"a_color", 4, offsetof(Birth, particle.motion)},
      {"a_color", 4, offsetof(Birth, color)},          {"a_color", 1, offsetof(Birth, size)},
      {"a_color", 4, offsetof(Birth, data)},           {"a_color", 1, offsetof(Birth, seed)},
      {"a_color", 3, offsetof(Birth, particle.place)}};
  Texture *target = store->fields[field];
  int layers = field == FIELD_TRAILS ? TRAIL_LAYERS : 1;
  VertexField fields[] = {VALUES[field], {"a_position", 1, offsetof(Birth, slot)}, {0}};
  uniforms_put_numbers(&stores.scatterer->values, "luster_layers", 0, (double[]){layers}, 1);
  shader_values_changed(stores.scatterer);
  draw_into((Texture *[]){target, NULL}, target->spec.height, stores.scatterer,
            (DrawRange){PRIMITIVE_POINTS, .count = (int)stores.waiting.count, .instances = layers},
            &(Interleaved){stores.stream, fields, sizeof(Birth), offset});
}

void store_flush(GpuStore *store) {
  if (!stores.waiting.count) return;
  Error ignored;
  if (!stores.scatterer)
    stores.scatterer =
        shader_new_standard(&(StandardStages){"shaders/builtin/particle_births.vert", ""}, &ignored);
  if (!stores.stream) stores.stream = buffer_new_stream(false);
  if (stores.scatterer) stores.scatterer->object.is_scratch = true;
  int offset = (int)buffer_stream(stores.stream, stores.waiting.items, stores.waiting.count * sizeof(Birth));
  for (StoreField field = FIELD_PLACES; stores.scatterer && field < FIELD_COUNT; field++)
    if (store->fields[field]) scatter(store, field, offset);
  stores.waiting.count = 0;
}

void store_put_fields(const GpuStore *store, UniformSet *values) {
  for (int i = 0; i < FIELD_COUNT; i++)
    if (store->fields[i])
      uniforms_put_resources(values, FIELD_SAMPLERS[i], 0, (void *[]){store->fields[i]}, 1);
}

static void put_default(UniformSet *values, const char *name, const double numbers[2]) {
  if (!uniforms_find(values, name)) uniforms_put_numbers(values, name, 0, numbers, 2);
}

// The mouse and the size are in the units that a 2D system's positions are in.
static void put_step(const GpuStore *store, const Emitter *emitter, double seconds, UniformSet *values) {
  bool has_floor = !isnan(emitter->floor);
  double up = emitter->dimensions == 2 ? -1 : 1;
  store_put_fields(store, values);
  emitter_put_ramps(emitter, values);
  put_default(values, "u_mouse", frame_now()->input.mouse);
  put_default(values, "u_resolution", frame_now()->size);
  uniforms_put_numbers(values, "luster_count", 0, (double[]){(double)store->slots.count}, 1);
  uniforms_put_numbers(values, "luster_dt", 0, &seconds, 1);
  uniforms_put_floats(values, "luster_forces",
                      (float[]){emitter->gravity[0], emitter->gravity[1], emitter->gravity[2], emitter->drag},
                      4);
  uniforms_put_numbers(
      values, "luster_turbulence", 0,
      (double[]){emitter->turbulence[0], emitter->turbulence[1], frame_now()->time, emitter->dimensions}, 4);
  uniforms_put_numbers(values, "luster_floor", 0,
                       (double[]){has_floor ? emitter->floor : 0, has_floor ? up : 0, emitter->bounce}, 3);
}

// The layers are spaced so that they always reach back past the trail's end.
static void lengthen_trails(GpuStore *store, const Emitter *emitter, double seconds) {
  for (int i = 0; i < TRAIL_LAYERS; i++) store->layer_ages[i] += (float)seconds;
  if (store->layer_ages[store->newest_layer] >= emitter->trail / (TRAIL_LAYERS - 1))
    record_layer(store, (store->newest_layer + 1) % TRAIL_LAYERS);
}

int store_trail_segments(const GpuStore *store, const Emitter *emitter) {
  int count = 1;
  while (count < TRAIL_LAYERS &&
         store->layer_ages[(store->newest_layer + TRAIL_LAYERS + 1 - count) % TRAIL_LAYERS] < emitter->trail)
    count++;
  return count;
}

bool store_step(GpuStore *store, const Emitter *emitter, Shader *rule, UniformSet *values, double seconds,
                Error *error) {
  if (!rule && !stores.empty_rule)
    stores.empty_rule =
        shader_build((StageSpec[GLSL_STAGES]){{0}, {"step", "", 1, NULL}}, SHADER_IS_RULE, NULL, error);
  if (!rule && !(rule = stores.empty_rule)) return false;
  shader_list_parameters(rule);
  if (!store->alive) return true;
  Texture *targets[FIELD_COUNT] = {0};
  for (StoreField field = FIELD_PLACES, count = 0; field < FIELD_COUNT; field++)
    if (is_stepped(rule, field)) targets[count++] = store->fields[field];
  put_step(store, emitter, seconds, values);
  UniformSet own = rule->values;
  rule->values = *values;
  shader_values_changed(rule);
  draw_into(targets, rows_for(store->slots.count), rule,
            (DrawRange){PRIMITIVE_TRIANGLES, .count = 3, .instances = 1},
            &(Interleaved){.fields = &(VertexField){0}});
  rule->values = own;
  shader_values_changed(rule);
  if (store->fields[FIELD_TRAILS]) lengthen_trails(store, emitter, seconds);
  return true;
}

Float4 *store_read(const GpuStore *store, StoreField field) {
  Rect rect = {0, 0, store->fields[FIELD_PLACES]->spec.width, rows_for(store->slots.count)};
  Float4 *texels = memory_new((size_t)rect.width * (size_t)rect.height + 1, sizeof *texels);
  if (store->fields[field] && rect.height)
    texture_read(store->fields[field], rect, texels, format_layout(FORMAT_RGBA32F));
  return texels;
}

static void release(void) {
  ARRAY_FREE(stores.waiting);
  object_drop(stores.stream);
  object_drop(stores.scatterer);
  object_drop(stores.empty_rule);
}
ROOT_STATE(stores, LIFETIME_CONTEXT, release)
