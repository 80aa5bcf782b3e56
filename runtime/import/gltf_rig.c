#include "import/gltf_rig.h"

#include "base/map.h"
#include "base/words.h"
#include "import/channel.h"

#include <stdio.h>

enum { MAX_KEYS = 1 << 27 };

static void add_node(Rig *rig, const GltfNodes *nodes, size_t index, uint32_t parent, bool is_shown) {
  if (nodes->places[index] != RIG_NONE) channel_fail_damaged("node %zu has two parents", index);
  GltfNode given = gltf_node(index);
  nodes->places[index] = (uint32_t)rig->nodes.count;
  nodes->facts[rig->nodes.count] = (NodeFacts){given, .is_shown = is_shown};
  ARRAY_PUSH(rig->nodes, (RigNode){.parent = parent, .has_matrix = given.has_matrix});
  memcpy(&ARRAY_LAST(rig->nodes).matrix, given.matrix, sizeof given.matrix);
  for (size_t i = 0; i < RIG_NODE_VALUES; i++) ARRAY_PUSH(rig->rest, given.values[i]);
}

// Nodes outside the scene are kept, since they may be a skin's joints.
static void order_nodes(Rig *rig, const GltfNodes *nodes, const GltfCounts *counts) {
  enum { IS_CHILD = 1, IS_ROOT = 2 };
  uint8_t *roles = memory_new(counts->nodes + 1, 1);
  for (size_t i = 0; i < counts->root_count; i++) roles[counts->roots[i]] |= IS_ROOT;
  for (size_t i = 0; i < counts->nodes; i++) {
    GltfNode node = gltf_node(i);
    for (size_t k = 0; k < node.child_count; k++) roles[node.children[k]] |= IS_CHILD;
    nodes->places[i] = RIG_NONE;
  }
  for (size_t i = 0; i < counts->nodes; i++)
    if (!(roles[i] & IS_CHILD)) add_node(rig, nodes, i, RIG_NONE, !counts->roots || roles[i] & IS_ROOT);
  for (uint32_t i = 0; i < rig->nodes.count; i++) {
    const NodeFacts *parent = &nodes->facts[i];
    for (const int *child = parent->given.children;
         child && child < parent->given.children + parent->given.child_count; child++)
      add_node(rig, nodes, (size_t)*child, i, parent->is_shown || roles[*child] & IS_ROOT);
  }
  free(roles);
  if (rig->nodes.count < counts->nodes) channel_fail_damaged("a node is its own ancestor");
}

static void add_weights(Rig *rig, NodeFacts *facts) {
  facts->first_weight = (uint32_t)rig_weight_count(rig);
  for (size_t i = 0; facts->is_shown && i < gltf_primitive_count(facts->given.mesh); i++) {
    size_t count = gltf_primitive(facts->given.mesh, i).target_count;
    if (count > facts->weight_count) facts->weight_count = (uint32_t)count;
  }
  for (size_t i = 0; i < facts->weight_count; i++)
    ARRAY_PUSH(rig->rest, i < facts->given.weight_count ? (float)facts->given.weights[i] : 0);
  if (rig_weight_count(rig) > RIG_MAX_WEIGHTS)
    channel_fail("too many morph targets: the limit is %d", RIG_MAX_WEIGHTS);
}

// Channels often share their times.
static uint32_t place_keys(Rig *rig, Map *placed, int accessor) {
  int *place = map_slot(placed, (uint64_t)accessor + 1);
  if (*place >= 0) return (uint32_t)*place;
  GltfNumbers numbers = gltf_numbers(accessor);
  if (rig->keys.count + numbers.count * numbers.width > MAX_KEYS)
    channel_fail("its animations hold too many numbers: the limit is %d", MAX_KEYS);
  *place = (int)rig->keys.count;
  for (size_t i = 0; i < numbers.count * numbers.width; i++) ARRAY_PUSH(rig->keys, numbers.values[i]);
  return (uint32_t)*place;
}

static bool turns_inside_out(const GltfNode *node, GltfNumbers scales) {
  for (size_t i = 0; i < 3 * scales.count && scales.width == 3; i++)
    if ((scales.values[i] < 0) != (node->values[RIG_SCALE + i % 3] < 0)) return true;
  return false;
}

static void check_times(GltfNumbers times) {
  for (size_t i = 1; i < times.count; i++)
    if (times.values[i] < times.values[i - 1])
      channel_fail_damaged("an animation's keys are not in the order of their times");
}

// Returns how many values it sets.
static size_t add_channel(Rig *rig, const GltfNodes *nodes, Map *placed, const GltfChannel *given) {
  enum { TRANSLATION, ROTATION, SCALE, WEIGHTS };
  int path = words_find((const char *[]){"translation", "rotation", "scale", "weights", NULL}, given->path);
  int interpolation =
      words_find((const char *[]){"LINEAR", "STEP", "CUBICSPLINE", NULL}, given->interpolation);
  if (interpolation < 0) channel_fail_damaged("'%.60s' is not an interpolation", given->interpolation);
  if (given->node < 0 || path < 0) {
    channel_warn("an animation of '%.60s' is left out: only nodes and morph targets move", given->path);
    return 0;
  }
  uint32_t node = nodes->places[given->node];
  NodeFacts *facts = &nodes->facts[node];
  GltfNumbers times = gltf_numbers(given->times), values = gltf_numbers(given->values);
  RigChannel channel = {RIG_NODE_VALUES * node +
                            (uint32_t[]){RIG_TRANSLATION, RIG_ROTATION, RIG_SCALE, 0}[path],
                        (uint32_t[]){3, 4, 3, facts->weight_count}[path], path == ROTATION,
                        (uint32_t)interpolation, .key_count = (uint32_t)times.count};
  if (path == WEIGHTS) channel.target = RIG_NODE_VALUES * (uint32_t)rig->nodes.count + facts->first_weight;
  if (!channel.width) return 0;
  if (!times.count || times.width != 1 ||
      values.count * values.width != times.count * channel.width * (interpolation == RIG_CUBIC ? 3 : 1))
    channel_fail_damaged("an animation of node %d's %s does not have a value for each key", given->node,
                         given->path);
  if (path != WEIGHTS && facts->given.has_matrix)
    channel_warn("an animation of a node that has a matrix is left out, since glTF forbids it");
  if (map_get(placed, (uint64_t)given->times + 1) < 0) check_times(times);
  facts->may_mirror |= path == SCALE && !facts->may_mirror && turns_inside_out(&facts->given, values);
  channel.times = place_keys(rig, placed, given->times);
  channel.values = place_keys(rig, placed, given->values);
  *(path == WEIGHTS ? &facts->morphs : &facts->moves) = true;
  ARRAY_PUSH(rig->channels, channel);
  RigAnimation *animation = &ARRAY_LAST(rig->animations);
  animation->channel_count++;
  animation->duration = fmaxf(animation->duration, times.values[times.count - 1]);
  return channel.width;
}

static void add_animations(Rig *rig, const GltfNodes *nodes, size_t count) {
  Map placed = {0};
  for (size_t i = 0, channels; i < count; i++) {
    const char *name = gltf_animation(i, &channels);
    RigAnimation animation = {.first_channel = (uint32_t)rig->channels.count};
    snprintf(animation.name, sizeof animation.name, "%s", name);
    if (!name[0]) snprintf(animation.name, sizeof animation.name, "animation %zu", i + 1);
    ARRAY_PUSH(rig->animations, animation);
    for (size_t k = 0, width = 0; k < channels; k++) {
      GltfChannel channel = gltf_channel(i, k);
      width += add_channel(rig, nodes, &placed, &channel);
      if (width > RIG_MOST_REPEATS * rig->rest.count)
        channel_fail_damaged("an animation moves the same thing many times over");
    }
  }
  map_free(&placed);
}

GltfNodes gltf_build_rig(Rig *rig, const GltfCounts *counts) {
  GltfNodes nodes = {memory_new(counts->nodes + 1, sizeof *nodes.facts),
                     memory_new(counts->nodes + 1, sizeof *nodes.places)};
  order_nodes(rig, &nodes, counts);
  for (size_t i = 0; i < counts->nodes; i++) add_weights(rig, &nodes.facts[i]);
  add_animations(rig, &nodes, counts->animations);
  for (uint32_t i = 0; i < counts->nodes; i++) {
    NodeFacts *facts = &nodes.facts[i];
    uint32_t parent = rig->nodes.items[i].parent;
    facts->moves |= parent != RIG_NONE && nodes.facts[parent].moves;
    facts->may_mirror |= parent != RIG_NONE && nodes.facts[parent].may_mirror;
    if (facts->is_shown && facts->given.has_camera) channel_warn("its cameras are not used");
    if (!facts->is_shown || !facts->given.has_light) continue;
    if (rig->lights.count < MAX_LIGHTS)
      ARRAY_PUSH(rig->lights, (RigLight){i, facts->given.light});
    else
      channel_warn("only its first %d lights are used", MAX_LIGHTS);
  }
  return nodes;
}
