#include "import/gltf_vertices.h"

#include "base/color.h"
#include "import/channel.h"

#include <stdio.h>

enum { POINTS, LINES, LINE_LOOP, LINE_STRIP, TRIANGLES, TRIANGLE_STRIP, TRIANGLE_FAN };
enum { POSITION, NORMAL, TANGENT, VECTORS, JOINT_SETS = 2 };

static const char *const VECTOR_NAMES[] = {"POSITION", "NORMAL", "TANGENT"};

typedef struct {
  VertexBuilder *builder;
  const Piece *piece;
  const UvPlan *plan;
  bool is_opaque;
  GltfNumbers vectors[VECTORS], uvs[2], colors, joints[JOINT_SETS], weights[JOINT_SETS];
  GltfNumbers (*targets)[VECTORS];
} Source;

size_t gltf_count_indices(const GltfPrimitive *primitive, ModelPrimitive *kind) {
  int indices = gltf_attribute(primitive, -1, GLTF_INDICES),
      positions = gltf_attribute(primitive, -1, "POSITION");
  size_t count = positions < 0 ? 0 : gltf_accessor_count(indices < 0 ? positions : indices);
  int mode = primitive->mode;
  *kind = mode >= TRIANGLES ? MODEL_TRIANGLES : mode >= LINES ? MODEL_LINES : MODEL_POINTS;
  size_t corners = model_corners(*kind);
  if (count < corners) return 0;
  if (mode == LINE_LOOP) return 2 * count;
  return mode == LINE_STRIP || mode > TRIANGLES ? corners * (count + 1 - corners) : count - count % corners;
}

// The place among the primitive's own of a corner of its nth shape.
static size_t corner_of(int mode, size_t shape, size_t corner, size_t count) {
  switch (mode) {
  case LINES: return 2 * shape + corner;
  case TRIANGLES: return 3 * shape + corner;
  case TRIANGLE_STRIP: return shape + (shape % 2 && corner ? 3 - corner : corner);
  case TRIANGLE_FAN: return corner == 2 ? 0 : shape + 1 + corner;
  default: return (shape + corner) % count;
  }
}

static GltfNumbers read_attribute(const Source *source, int target, const char *name, int set,
                                  size_t least_width) {
  char full[32];
  snprintf(full, sizeof full, set < 0 ? "%s" : "%s_%d", name, set);
  GltfNumbers numbers = gltf_numbers(gltf_attribute(&source->piece->primitive, target, full));
  if (numbers.values &&
      (numbers.width < least_width || numbers.width > 4 || numbers.count < source->vectors[POSITION].count))
    channel_fail_damaged("a mesh's %s has the wrong type, or too few items", full);
  return numbers;
}

static void read_attributes(Source *source) {
  for (int i = 0; i < VECTORS; i++)
    source->vectors[i] = read_attribute(source, -1, VECTOR_NAMES[i], -1, i == TANGENT ? 4 : 3);
  if (!source->vectors[NORMAL].values) source->vectors[TANGENT].values = NULL;
  source->colors = read_attribute(source, -1, "COLOR", 0, 3);
  for (int i = 0; i < 2; i++)
    source->uvs[i] = read_attribute(source, -1, "TEXCOORD", source->plan->sets[i], 2);
  for (int i = 0; source->piece->joint_count && i < JOINT_SETS; i++) {
    source->joints[i] = read_attribute(source, -1, "JOINTS", i, 4);
    source->weights[i] = read_attribute(source, -1, "WEIGHTS", i, 4);
  }
  const GltfPrimitive *primitive = &source->piece->primitive;
  source->targets = memory_new(primitive->target_count + 1, sizeof *source->targets);
  for (int target = 0; (size_t)target < primitive->target_count; target++) {
    for (int i = 0; i < VECTORS; i++)
      if (source->vectors[i].values)
        source->targets[target][i] = read_attribute(source, target, VECTOR_NAMES[i], -1, 3);
    if (gltf_attribute(primitive, target, "COLOR_0") >= 0 ||
        gltf_attribute(primitive, target, "TEXCOORD_0") >= 0)
      channel_warn("its morph targets' colours and texture coordinates are left out");
  }
}

static Float4 item_of(const GltfNumbers *numbers, size_t index, Float4 otherwise) {
  for (size_t i = 0; numbers->values && i < numbers->width; i++)
    otherwise[i] = numbers->values[index * numbers->width + i];
  return otherwise;
}

static void put(VertexBuilder *builder, ModelAttribute attribute, Float4 value) {
  for (size_t i = 0; builder->wanted >> attribute & 1 && i < model_attribute_width(attribute); i++) {
    if (!isfinite(value[i])) channel_fail("a vertex has a coordinate that is not a finite number");
    ARRAY_PUSH(builder->attributes[attribute], value[i]);
  }
}

// Keeps the four that weigh most.
static void find_joints(const Source *source, size_t vertex, Float4 *joints, Float4 *weights) {
  const Piece *piece = source->piece;
  *joints = (Float4){0} + (float)piece->first_joint;
  *weights = (Float4){0};
  for (size_t i = 0; i < 4 * (size_t)JOINT_SETS; i++) {
    float joint = item_of(&source->joints[i / 4], vertex, (Float4){0})[i % 4];
    float weight = item_of(&source->weights[i / 4], vertex, (Float4){0})[i % 4];
    if (!(weight > 0)) continue;
    if (!(joint >= 0 && joint < (float)piece->joint_count))
      channel_fail_damaged("a vertex uses joint %g, but its skin has %u", joint, piece->joint_count);
    int least = 0;
    for (int k = 1; k < 4; k++) least = (*weights)[k] < (*weights)[least] ? k : least;
    if ((*weights)[least] > 0) channel_warn("only the four strongest joints of each vertex are used");
    if (weight <= (*weights)[least]) continue;
    (*joints)[least] = (float)piece->first_joint + floorf(joint);
    (*weights)[least] = weight;
  }
  float sum = (*weights)[0] + (*weights)[1] + (*weights)[2] + (*weights)[3];
  *weights = sum > 0 ? *weights / sum : (Float4){1};
}

// Moves the vectors by the rest pose's weights, and returns the shifts that an animation will need.
static Float4 morph(const Source *source, size_t vertex, Float4 vectors[VECTORS]) {
  Rig *rig = &source->builder->model->rig;
  const Piece *piece = source->piece;
  const float *weights = rig->rest.items + RIG_NODE_VALUES * rig->nodes.count;
  size_t first = rig->shifts.count;
  for (size_t target = 0; target < piece->primitive.target_count; target++) {
    Float4 moves[VECTORS];
    size_t weight = piece->node->first_weight + target;
    float size = 0;
    for (int i = 0; i < VECTORS; i++) {
      moves[i] = item_of(&source->targets[target][i], vertex, (Float4){0}) * (Float4){1, 1, 1, 0};
      vectors[i] += moves[i] * weights[weight];
      size += float4_dot(moves[i], moves[i]);
    }
    if (size == 0 || !piece->can_move) continue;
    if (rig->shifts.count == RIG_MAX_SHIFTS)
      channel_fail("its morph targets move too many vertices: the limit is %d", RIG_MAX_SHIFTS);
    RigShift shift;
    memcpy(&shift, moves, sizeof shift);
    shift.weight = (float)weight;
    ARRAY_PUSH(rig->shifts, shift);
  }
  return (Float4){(float)first, (float)(rig->shifts.count - first)};
}

static Float4 unit_or(Float4 vector, Float4 otherwise) {
  float length = float4_length(vector);
  return isnormal(length) ? vector / length : otherwise;
}

static float handedness(const Float4 columns[3]) {
  return float4_dot(float4_cross(columns[0], columns[1]), columns[2]) < 0 ? -1 : 1;
}

static void skin(const Posed *rest, Float4 joints, Float4 weights, Float4 vectors[VECTORS]) {
  Float4 m[4] = {0}, p = vectors[POSITION], n = vectors[NORMAL], t = vectors[TANGENT];
  for (size_t i = 0; i < 16; i++)
    m[i % 4] += float4_load(rest->joints.items[(size_t)joints[i / 4]].m + i % 4 * 4) * weights[i / 4];
  Float4 normal =
      float4_cross(m[1], m[2]) * n[0] + float4_cross(m[2], m[0]) * n[1] + float4_cross(m[0], m[1]) * n[2];
  vectors[POSITION] = m[0] * p[0] + m[1] * p[1] + m[2] * p[2] + m[3];
  vectors[NORMAL] = unit_or(normal * handedness(m), (Float4){0, 0, 1});
  vectors[TANGENT] = unit_or(m[0] * t[0] + m[1] * t[1] + m[2] * t[2], (Float4){0});
  vectors[TANGENT][3] = t[3] * handedness(m);
}

static void add_surface(const Source *source, size_t vertex) {
  Float4 uv = item_of(&source->uvs[0], vertex, (Float4){0}),
         other = item_of(&source->uvs[1], vertex, (Float4){0});
  Float4 color = item_of(&source->colors, vertex, (Float4){1, 1, 1, 1}), placed = {0};
  const float(*m)[2] = source->plan->placing;
  for (int i = 0; i < 2; i++) placed[i] = m[0][i] * uv[0] + m[1][i] * (1 - uv[1]) + m[2][i];
  for (int i = 0; source->colors.values && i < 3; i++) color[i] = color_from_linear(color[i]);
  if (source->is_opaque) color[3] = 1;
  put(source->builder, ATTRIBUTE_UV, placed);
  put(source->builder, ATTRIBUTE_UV2, (Float4){other[0], 1 - other[1]});
  put(source->builder, ATTRIBUTE_COLOR, color);
}

// What cannot move is bound, as it rests, to the first joint, which stands still.
static uint32_t add_vertex(const Source *source, size_t vertex, Float4 face_normal) {
  VertexBuilder *builder = source->builder;
  Float4 bound[VECTORS], rest[VECTORS], joints, weights;
  for (int i = 0; i < VECTORS; i++)
    rest[i] = bound[i] = item_of(&source->vectors[i], vertex, i == NORMAL ? face_normal : (Float4){0});
  find_joints(source, vertex, &joints, &weights);
  put(builder, ATTRIBUTE_SHIFTS, morph(source, vertex, rest));
  skin(builder->rest, joints, weights, rest);
  for (int i = 0; i < VECTORS; i++) {
    put(builder, i == TANGENT ? ATTRIBUTE_TANGENT : ATTRIBUTE_POSITION + i, rest[i]);
    put(builder, ATTRIBUTE_BIND_POSITION + i, source->piece->can_move ? bound[i] : rest[i]);
  }
  put(builder, ATTRIBUTE_JOINTS, source->piece->can_move ? joints : (Float4){0});
  put(builder, ATTRIBUTE_WEIGHTS, weights);
  add_surface(source, vertex);
  return builder->model->vertex_count++;
}

static void add_shape(const Source *source, const size_t vertices[3], size_t corners, bool is_mirrored) {
  VertexBuilder *builder = source->builder;
  bool is_faceted = corners == 3 && !source->vectors[NORMAL].values;
  Float4 points[3] = {0};
  for (size_t i = 0; is_faceted && i < 3; i++)
    points[i] = item_of(&source->vectors[POSITION], vertices[i], (Float4){0});
  Float4 normal = unit_or(float4_cross(points[1] - points[0], points[2] - points[0]), (Float4){0, 0, 1});
  for (size_t i = 0; i < corners; i++) {
    size_t vertex = vertices[is_mirrored && corners == 3 ? 2 - i : i];
    uint32_t *copy = &builder->copies.items[vertex];
    if (is_faceted || *copy <= builder->piece_start) *copy = add_vertex(source, vertex, normal) + 1;
    ARRAY_PUSH(builder->indices, *copy - 1);
  }
}

void gltf_add_vertices(VertexBuilder *builder, const Piece *piece, const UvPlan *plan, bool is_opaque) {
  Source source = {builder, piece, plan, .is_opaque = is_opaque};
  read_attributes(&source);
  int accessor = gltf_attribute(&piece->primitive, -1, GLTF_INDICES);
  const uint32_t *indices = gltf_indices(accessor);
  size_t vertex_count = source.vectors[POSITION].count,
         count = indices ? gltf_accessor_count(accessor) : vertex_count;
  while (builder->copies.count < vertex_count) ARRAY_PUSH(builder->copies, 0);
  builder->piece_start = builder->model->vertex_count;
  Float4 columns[4];
  memcpy(columns, &builder->rest->joints.items[piece->first_joint], sizeof columns);
  bool is_mirrored = handedness(columns) < 0;
  ModelPrimitive kind;
  size_t total = gltf_count_indices(&piece->primitive, &kind), corners = model_corners(kind);
  for (size_t shape = 0; shape < total / corners; shape++) {
    size_t vertices[3] = {0};
    for (size_t i = 0; i < corners; i++) {
      size_t place = corner_of(piece->primitive.mode, shape, i, count);
      vertices[i] = indices ? indices[place] : place;
      if (vertices[i] >= vertex_count)
        channel_fail("a face uses vertex %zu, but its mesh has %zu, counted from 0", vertices[i],
                     vertex_count);
    }
    add_shape(&source, vertices, corners, is_mirrored);
  }
  free(source.targets);
}
