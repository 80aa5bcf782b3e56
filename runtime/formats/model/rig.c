#include "formats/model/rig.h"

static bool channel_is_sound(const Rig *rig, const RigChannel *channel) {
  uint64_t values = (uint64_t)channel->key_count * channel->width;
  if (values > rig->keys.count) return false;
  return channel->key_count > 0 && channel->interpolation <= RIG_CUBIC &&
         (!channel->is_rotation || channel->width == 4) &&
         (uint64_t)channel->target + channel->width <= rig->rest.count &&
         (uint64_t)channel->times + channel->key_count <= rig->keys.count &&
         channel->values + values * (channel->interpolation == RIG_CUBIC ? 3 : 1) <= rig->keys.count;
}

bool rig_is_sound(const Rig *rig) {
  bool is_sound = rig->rest.count >= RIG_NODE_VALUES * rig->nodes.count &&
                  rig_weight_count(rig) <= RIG_MAX_WEIGHTS && rig->joints.count <= RIG_MAX_JOINTS &&
                  rig->shifts.count <= RIG_MAX_SHIFTS && rig->lights.count <= MAX_LIGHTS;
  for (size_t i = 0; i < rig->nodes.count; i++)
    is_sound &= rig->nodes.items[i].parent == RIG_NONE || rig->nodes.items[i].parent < i;
  ARRAY_EACH (joint, rig->joints) is_sound &= joint->node == RIG_NONE || joint->node < rig->nodes.count;
  ARRAY_EACH (light, rig->lights) is_sound &= light->node < rig->nodes.count;
  ARRAY_EACH (shift, rig->shifts)
    is_sound &= shift->weight >= 0 && shift->weight < (float)rig_weight_count(rig);
  ARRAY_EACH (channel, rig->channels) is_sound &= channel_is_sound(rig, channel);
  size_t next = 0;
  ARRAY_EACH (animation, rig->animations) {
    size_t width = 0;
    if (animation->first_channel != next || animation->channel_count > rig->channels.count - next)
      return false;
    for (uint32_t i = 0; i < animation->channel_count; i++) width += rig->channels.items[next++].width;
    is_sound &= width <= RIG_MOST_REPEATS * rig->rest.count && animation->duration >= 0 &&
                memchr(animation->name, '\0', sizeof animation->name);
  }
  return is_sound;
}

static float quaternion_dot(Float4 a, Float4 b) { return float4_dot(a, b) + a[3] * b[3]; }

static Float4 unit_quaternion(Float4 q) {
  float length = sqrtf(quaternion_dot(q, q));
  return isnormal(length) ? q / length : (Float4){0, 0, 0, 1};
}

// By the shorter way round.
static Float4 slerp(Float4 from, Float4 to, float share) {
  float cosine = quaternion_dot(from, to);
  if (cosine < 0) to = -to;
  if (!(fabsf(cosine) < 0.9995F)) return unit_quaternion(from + (to - from) * share);
  float angle = acosf(fabsf(cosine));
  return unit_quaternion(from * sinf((1 - share) * angle) + to * sinf(share * angle));
}

// The last key at or before the time, or else the first.
static size_t find_key(const float *times, size_t count, float time) {
  size_t low = 0;
  for (size_t high = count; high - low > 1;) {
    size_t middle = (low + high) / 2;
    *(times[middle] <= time ? &low : &high) = middle;
  }
  return low;
}

static void sample_channel(const Rig *rig, const RigChannel *channel, float time, float *result) {
  const float *times = rig->keys.items + channel->times;
  bool is_cubic = channel->interpolation == RIG_CUBIC;
  size_t key = find_key(times, channel->key_count, time), width = channel->width;
  size_t stride = is_cubic ? 3 * width : width;
  const float *from = rig->keys.items + channel->values + key * stride + is_cubic * width;
  if (channel->interpolation == RIG_STEP || key + 1 == channel->key_count || !(time > times[key])) {
    memcpy(result, from, width * sizeof *result);
    return;
  }
  const float *to = from + stride;
  float span = times[key + 1] - times[key], t = (time - times[key]) / span;
  if (channel->is_rotation && !is_cubic) {
    float4_store(result, slerp(unit_quaternion(float4_load(from)), unit_quaternion(float4_load(to)), t));
    return;
  }
  for (size_t i = 0; i < width; i++) {
    result[i] = from[i] + (to[i] - from[i]) * (is_cubic ? t * t * (3 - 2 * t) : t);
    if (is_cubic) result[i] += span * t * (1 - t) * ((1 - t) * from[width + i] - t * (to - width)[i]);
  }
}

static void sample(const Rig *rig, uint32_t number, double time, float *values) {
  if (rig->rest.count) memcpy(values, rig->rest.items, rig->rest.count * sizeof *values);
  if (number == 0 || number > rig->animations.count) return;
  const RigAnimation *animation = &rig->animations.items[number - 1];
  double duration = animation->duration, within = duration > 0 ? time - duration * floor(time / duration) : 0;
  for (uint32_t i = 0; i < animation->channel_count; i++) {
    const RigChannel *channel = &rig->channels.items[animation->first_channel + i];
    sample_channel(rig, channel, (float)within, values + channel->target);
  }
}

static void blend(const Rig *rig, float *values, float *other, float share) {
  for (size_t at = RIG_ROTATION; at < RIG_NODE_VALUES * rig->nodes.count; at += RIG_NODE_VALUES) {
    Float4 turn =
        slerp(unit_quaternion(float4_load(values + at)), unit_quaternion(float4_load(other + at)), share);
    float4_store(values + at, turn);
    float4_store(other + at, turn);
  }
  for (size_t i = 0; i < rig->rest.count; i++) values[i] += (other[i] - values[i]) * share;
}

Matrix rig_node_matrix(const float values[RIG_NODE_VALUES]) {
  Float4 turn = unit_quaternion(float4_load(values + RIG_ROTATION));
  Matrix matrix = MATRIX_IDENTITY;
  for (size_t i = 0; i < 3; i++) {
    Float4 axis = float4_load(matrix.m + 4 * i), across = float4_cross(turn, axis) * 2;
    float4_store(matrix.m + 4 * i,
                 (axis + across * turn[3] + float4_cross(turn, across)) * values[RIG_SCALE + i]);
    matrix.m[12 + i] = values[RIG_TRANSLATION + i];
  }
  return matrix;
}

void rig_pose(const Rig *rig, const Pose *pose, Posed *posed) {
  posed->values.count = posed->nodes.count = posed->joints.count = 0;
  float *values = ARRAY_RESERVE(posed->values, 2 * rig->rest.count);
  Matrix *nodes = ARRAY_RESERVE(posed->nodes, rig->nodes.count);
  posed->values.count = rig->rest.count;
  sample(rig, pose->animations[0], pose->times[0], values);
  if (pose->mix > 0) {
    sample(rig, pose->animations[1], pose->times[1], values + rig->rest.count);
    blend(rig, values, values + rig->rest.count, (float)pose->mix);
  }
  ARRAY_EACH (node, rig->nodes) {
    Matrix *own = nodes + posed->nodes.count;
    *own = node->has_matrix ? node->matrix : rig_node_matrix(values + RIG_NODE_VALUES * posed->nodes.count);
    if (node->parent != RIG_NONE) matrix_multiply(own, nodes + node->parent, own);
    posed->nodes.count++;
  }
  ARRAY_EACH (joint, rig->joints) {
    ARRAY_PUSH(posed->joints, joint->inverse_bind);
    if (joint->node != RIG_NONE)
      matrix_multiply(&ARRAY_LAST(posed->joints), nodes + joint->node, &joint->inverse_bind);
  }
}

void rig_free(Rig *rig) {
  ARRAY_FREE(rig->nodes);
  ARRAY_FREE(rig->rest);
  ARRAY_FREE(rig->joints);
  ARRAY_FREE(rig->shifts);
  ARRAY_FREE(rig->keys);
  ARRAY_FREE(rig->channels);
  ARRAY_FREE(rig->animations);
  ARRAY_FREE(rig->lights);
}

void posed_free(Posed *posed) {
  ARRAY_FREE(posed->values);
  ARRAY_FREE(posed->nodes);
  ARRAY_FREE(posed->joints);
}
