#include "draw/particles/emitter.h"

#include "base/hash.h"

#include <math.h>

// From 0 up to 1: the top bits of a linear congruential generator, with Knuth's constants.
static float chance(Source *source) {
  *source->random = *source->random * 6364136223846793005U + 1442695040888963407U;
  return (float)(*source->random >> 40) / (1 << 24);
}

float particle_seed(uint64_t random, size_t serial) {
  return (float)(hash_bytes(random, &(uint64_t){serial}, sizeof(uint64_t)) >> 40) / (1 << 24);
}

static float between(Source *source, const float range[2]) {
  return range[0] + (range[1] - range[0]) * chance(source);
}

static void aim(Source *source, Float4 d) {
  float flat = hypotf(d[0], d[1]);
  Float4 side = flat > 0 ? (Float4){-d[1], d[0]} / flat : (Float4){1};
  source->ahead = d;
  source->side = side;
  source->up = (Float4){-d[2] * side[1], d[2] * side[0], d[0] * side[1] - d[1] * side[0]};
}

Source source_of(const Emitter *emitter, const Surface *surface, uint64_t *random) {
  Source source = {emitter, surface, .least_cosine = cosf(fminf(emitter->spread / 2, (float)M_PI))};
  source.random = random;
  aim(&source, (Float4){emitter->direction[0], emitter->direction[1], emitter->direction[2]});
  return source;
}

// Even over a fan in 2D, and over a cap of the sphere in 3D.
static Float4 random_direction(Source *source) {
  if (source->emitter->dimensions == 2) {
    float angle = (chance(source) - 0.5F) * fminf(source->emitter->spread, 2 * (float)M_PI);
    return source->ahead * cosf(angle) + source->side * sinf(angle);
  }
  float cosine = between(source, (float[]){source->least_cosine, 1}), turn = 2 * (float)M_PI * chance(source);
  float sine = sqrtf(fmaxf(1 - cosine * cosine, 0));
  return source->ahead * cosine + (source->side * cosf(turn) + source->up * sinf(turn)) * sine;
}

// A ring lies flat on the ground, unless its area has no width or depth there.
static SurfacePoint on_round_shape(Source *source) {
  const Emitter *emitter = source->emitter;
  const float *area = emitter->area;
  float turn = 2 * (float)M_PI * chance(source), x = cosf(turn), y = sinf(turn), reach = 1;
  Float4 outwards = {x, y};
  if (emitter->shape == EMIT_FROM_RING) {
    if (emitter->dimensions == 3 && area[2] != 0)
      outwards = area[0] != 0 ? (Float4){x, 0, y} : (Float4){0, x, y};
  } else if (emitter->dimensions == 2) {
    reach = sqrtf(chance(source));
  } else {
    float z = 2 * chance(source) - 1;
    outwards = outwards * sqrtf(1 - z * z) + (Float4){0, 0, z};
  }
  Float4 half = {area[0] / 2, area[1] / 2, emitter->dimensions == 3 ? area[2] / 2 : 0};
  return (SurfacePoint){outwards * reach * half, outwards};
}

static Float4 on_shape(Source *source) {
  const Emitter *emitter = source->emitter;
  SurfacePoint point;
  if (emitter->shape == EMIT_FROM_MESH) {
    float which = chance(source), first = chance(source);
    point = surface_point(source->surface, which, first, chance(source), emitter->dimensions == 2);
  } else {
    point = on_round_shape(source);
  }
  if (emitter->direction[0] == 0 && emitter->direction[1] == 0 && emitter->direction[2] == 0)
    aim(source, point.outwards);
  return point.place;
}

Particle source_draw(Source *source, const float position[3]) {
  const Emitter *emitter = source->emitter;
  bool is_box = emitter->shape == EMIT_FROM_BOX;
  Float4 place = is_box ? (Float4){0} : on_shape(source), motion = random_direction(source);
  motion *= between(source, emitter->speed);
  motion[3] = 1 / between(source, emitter->life);
  for (int i = 0; i < 3; i++)
    place[i] += position[i] + (is_box ? (chance(source) - 0.5F) * emitter->area[i] : 0);
  return (Particle){place, motion};
}

Flight flight_over(const Emitter *emitter, double seconds) {
  double slowing = emitter->drag * seconds;
  float keep = (float)exp(-slowing),
        travel = (float)(slowing > 1e-9 ? -expm1(-slowing) / emitter->drag : seconds);
  float fall =
      (float)(slowing > 1e-4 ? (slowing + expm1(-slowing)) / pow(emitter->drag, 2) : seconds * seconds / 2);
  Float4 gravity = {emitter->gravity[0], emitter->gravity[1], emitter->gravity[2]};
  return (Flight){
      {travel, travel, travel, (float)seconds}, gravity * fall, {keep, keep, keep, 1}, gravity * travel};
}

static void ramp(const float *stops, int count, size_t width, float share, float *value) {
  float at = fminf(fmaxf(share, 0), 1) * (float)(count - 1);
  size_t low = (size_t)at, high = (int)low + 1 < count ? low + 1 : low;
  for (size_t i = 0; i < width; i++)
    value[i] =
        stops[low * width + i] + (stops[high * width + i] - stops[low * width + i]) * (at - (float)low);
}

Float4 emitter_color(const Emitter *emitter, float share) {
  float color[4];
  ramp((const float *)emitter->colors, emitter->color_stops, 4, share, color);
  return float4_load(color);
}

float emitter_size(const Emitter *emitter, float share) {
  float size;
  ramp(emitter->sizes, emitter->size_stops, 1, share, &size);
  return size;
}

void emitter_put_ramps(const Emitter *emitter, UniformSet *values) {
  uniforms_put_floats(values, "luster_color_stops", (const float *)emitter->colors,
                      4 * (size_t)emitter->color_stops);
  uniforms_put_floats(values, "luster_size_stops", emitter->sizes, (size_t)emitter->size_stops);
  uniforms_put_numbers(values, "luster_last_stops", 0,
                       (double[]){emitter->color_stops - 1, emitter->size_stops - 1}, 2);
}
