#include "import/gltf.h"

#include "base/color.h"
#include "base/map.h"
#include "import/channel.h"
#include "import/gltf_file.h"
#include "import/gltf_vertices.h"

enum { MAX_PIECES = 1 << 22 };

typedef float UvMatrix[3][2];

typedef struct {
  ModelData *model;
  GltfNodes nodes;
  Map skins, images, materials; // from the document's to the model's
  ARRAY(UvPlan) plans;          // one for each of the model's materials
  ARRAY(Piece) pieces;
  size_t index_count;
  unsigned attributes;
} Reader;

static void multiply(UvMatrix product, UvMatrix left, UvMatrix right) {
  UvMatrix result;
  for (int column = 0; column < 3; column++)
    for (int row = 0; row < 2; row++)
      result[column][row] = left[0][row] * right[column][0] + left[1][row] * right[column][1] +
                            (column == 2 ? left[2][row] : 0);
  memcpy(product, result, sizeof result);
}

// glTF's v runs down, and Luster's up.
static void find_placing(UvMatrix m, const GltfMap *map) {
  float c = cosf(map->rotation), s = sinf(map->rotation), x = map->scale[0], y = map->scale[1];
  UvMatrix flip = {{1, 0}, {0, -1}, {0, 1}};
  multiply(m, (UvMatrix){{c * x, -s * x}, {s * y, c * y}, {map->offset[0], map->offset[1]}}, flip);
  multiply(m, flip, m);
}

static uint32_t add_image(Reader *reader, int image) {
  int *slot = map_slot(&reader->images, (uint64_t)image + 1);
  if (*slot >= 0) return (uint32_t)*slot;
  GltfBytes embedded = {0};
  const char *uri = gltf_image((size_t)image, &embedded);
  ARRAY_PUSH(reader->model->images,
             (ModelImage){uri ? gltf_decode_uri(uri) : NULL, {(char *)embedded.bytes, embedded.size}});
  return (uint32_t)(*slot = (int)reader->model->images.count);
}

static UvPlan add_maps(Reader *reader, ModelMaterial *material, const GltfMap maps[MAP_COUNT]) {
  int first = maps[MAP_COLOR].image < 0 ? 0 : maps[MAP_COLOR].uv_set, second = -1;
  UvMatrix m;
  find_placing(m, &maps[MAP_COLOR]);
  float area = m[0][0] * m[1][1] - m[0][1] * m[1][0];
  UvPlan plan = {{first, !first}, {{1, 0}, {0, 1}}};
  UvMatrix undoing = {{1, 0}, {0, 1}};
  if (fabsf(area) > 1e-12F) {
    memcpy(plan.placing, m, sizeof m);
    multiply(undoing, (UvMatrix){{m[1][1] / area, -m[0][1] / area}, {-m[1][0] / area, m[0][0] / area}},
             (UvMatrix){{1, 0}, {0, 1}, {-m[2][0], -m[2][1]}});
  }
  for (MapKind kind = 0; kind < MAP_COUNT; kind++) {
    if (maps[kind].image < 0) continue;
    MapUse *use = &material->spec.uses[kind];
    material->images[kind] = add_image(reader, maps[kind].image);
    use->uses_second_uvs = maps[kind].uv_set != first;
    if (use->uses_second_uvs && second < 0) plan.sets[1] = second = maps[kind].uv_set;
    if (use->uses_second_uvs && second != maps[kind].uv_set)
      channel_warn("a material's third set of texture coordinates is not read");
    find_placing(use->change, &maps[kind]);
    if (!use->uses_second_uvs) multiply(use->change, use->change, undoing);
    use->change[0][0]--;
    use->change[1][1]--;
  }
  return plan;
}

// `flags` are what the primitive adds to the material's own, apart from MATERIAL_ONE_SIDED, which it takes
// away.
static uint32_t add_material(Reader *reader, int index, uint32_t flags) {
  int *slot = map_slot(&reader->materials, (uint64_t)(index + 2) << 32 | flags);
  if (*slot >= 0) return (uint32_t)*slot;
  ModelData *model = reader->model;
  if (model->materials.count == MODEL_MAX_MATERIALS)
    channel_fail("too many materials: the limit is %d", MODEL_MAX_MATERIALS);
  GltfMaterial given = gltf_material(index);
  ModelMaterial material = {{0, 0, 0, given.spec.flags & MATERIAL_BLENDS ? given.color[3] : 1},
                            .spec = given.spec};
  for (int i = 0; i < 3; i++) material.color[i] = color_from_linear(given.color[i]);
  material.spec.flags = (material.spec.flags | flags) & ~(flags & MATERIAL_ONE_SIDED);
  material.spec.cutoff /= fmaxf(given.color[3], 1e-9F);
  UvPlan plan = add_maps(reader, &material, given.maps);
  ARRAY_PUSH(reader->plans, plan);
  ARRAY_PUSH(model->materials, material);
  return (uint32_t)(*slot = (int)model->materials.count - 1);
}

static uint32_t add_joint(Reader *reader, uint32_t node, const Matrix *inverse_bind) {
  ARRAY_PUSH(reader->model->rig.joints, (RigJoint){node, *inverse_bind});
  return (uint32_t)reader->model->rig.joints.count - 1;
}

static void use_skin(Reader *reader, int index, Piece *piece) {
  GltfSkin skin = gltf_skin((size_t)index);
  GltfNumbers binds = gltf_numbers(skin.inverse_binds);
  if (!skin.joint_count || (binds.values && (binds.width != 16 || binds.count < skin.joint_count)))
    channel_fail_damaged("skin %d lacks joints, or a matrix for each", index);
  int *first = map_slot(&reader->skins, (uint64_t)index + 1);
  for (size_t i = 0; *first < 0 && i < skin.joint_count; i++)
    add_joint(reader, reader->nodes.places[skin.joints[i]],
              binds.values ? (const Matrix *)binds.values + i : &MATRIX_IDENTITY);
  if (*first < 0) *first = (int)(reader->model->rig.joints.count - skin.joint_count);
  piece->first_joint = (uint32_t)*first;
  piece->may_mirror = reader->nodes.facts[reader->nodes.places[skin.joints[0]]].may_mirror;
  piece->joint_count = (uint32_t)skin.joint_count;
  piece->can_move = reader->model->rig.animations.count > 0;
}

static bool has(const GltfPrimitive *primitive, const char *name) {
  return gltf_attribute(primitive, -1, name) >= 0;
}

static void note_attributes(Reader *reader, const Piece *piece) {
  const GltfPrimitive *primitive = &piece->primitive;
  if (has(primitive, "JOINTS_2")) channel_warn("only the first eight joints of each vertex are read");
  if (reader->model->materials.items[piece->material].images[MAP_COLOR] && !has(primitive, "TEXCOORD_0"))
    channel_warn("a mesh has a texture, but no texture coordinates");
  reader->attributes |= (unsigned)has(primitive, "TEXCOORD_0") << ATTRIBUTE_UV |
                        (has(primitive, "TEXCOORD_1") ? 1U << ATTRIBUTE_UV | 1U << ATTRIBUTE_UV2 : 0) |
                        (unsigned)has(primitive, "COLOR_0") << ATTRIBUTE_COLOR |
                        (unsigned)has(primitive, "TANGENT") << ATTRIBUTE_TANGENT |
                        (unsigned)(piece->can_move && primitive->target_count) << ATTRIBUTE_SHIFTS;
}

static void add_piece(Reader *reader, Piece piece) {
  size_t count = gltf_count_indices(&piece.primitive, &piece.kind);
  if (!count) return;
  reader->index_count += count;
  if (reader->index_count > 3 * (size_t)MODEL_MAX_TRIANGLES)
    channel_fail("too many triangles: the limit is %d", MODEL_MAX_TRIANGLES);
  if (reader->pieces.count == MAX_PIECES)
    channel_fail("too many copies of meshes: the limit is %d", MAX_PIECES);
  if (piece.node->given.skin >= 0 && has(&piece.primitive, "JOINTS_0"))
    use_skin(reader, piece.node->given.skin, &piece);
  uint32_t flags = has(&piece.primitive, "NORMAL") ? 0
                   : piece.kind == MODEL_TRIANGLES ? MATERIAL_FACETED
                                                   : MATERIAL_UNLIT;
  if (piece.may_mirror) flags |= MATERIAL_ONE_SIDED;
  piece.material = add_material(reader, piece.primitive.material,
                                flags | (has(&piece.primitive, "COLOR_0") ? MATERIAL_LINEAR_COLORS : 0));
  piece.blends = reader->model->materials.items[piece.material].spec.flags & MATERIAL_BLENDS;
  piece.order = (uint32_t)reader->pieces.count;
  note_attributes(reader, &piece);
  ARRAY_PUSH(reader->pieces, piece);
}

static Matrix instance_matrix(const GltfNode *node, size_t instance) {
  static const size_t STARTS[] = {RIG_TRANSLATION, RIG_ROTATION, RIG_SCALE, RIG_NODE_VALUES};
  float values[RIG_NODE_VALUES] = {0, 0, 0, 0, 0, 0, 1, 1, 1, 1};
  for (size_t i = 0; i < 3; i++) {
    GltfNumbers given = gltf_numbers(node->instances[i]);
    if (!given.values) continue;
    if (given.width != STARTS[i + 1] - STARTS[i] || instance >= given.count)
      channel_fail_damaged("a node's instances have lists of the wrong type or length");
    memcpy(values + STARTS[i], given.values + instance * given.width, given.width * sizeof *values);
  }
  return rig_node_matrix(values);
}

static void place_mesh(Reader *reader, uint32_t node) {
  const NodeFacts *facts = &reader->nodes.facts[node];
  size_t instances = 1;
  for (int i = 0; i < 3; i++)
    if (facts->given.instances[i] >= 0) instances = gltf_accessor_count(facts->given.instances[i]);
  if (instances > MAX_PIECES) channel_fail("too many copies of meshes: the limit is %d", MAX_PIECES);
  for (size_t i = 0; i < instances; i++) {
    Matrix matrix = instance_matrix(&facts->given, i);
    Piece piece = {.node = facts,
                   .first_joint = add_joint(reader, node, &matrix),
                   .can_move = facts->moves || facts->morphs,
                   .may_mirror = facts->may_mirror};
    for (size_t k = 0; k < gltf_primitive_count(facts->given.mesh); k++) {
      piece.primitive = gltf_primitive(facts->given.mesh, k);
      add_piece(reader, piece);
    }
  }
}

static int compare_pieces(const void *a, const void *b) {
  const Piece *first = a, *second = b;
  if (first->kind != second->kind) return (int)first->kind - (int)second->kind;
  return first->material != second->material ? (int)first->material - (int)second->material
                                             : (int)first->order - (int)second->order;
}

// Only what is see-through needs a part of its own, by which to be sorted.
static void add_part(ModelData *model, const Piece *piece, uint32_t end) {
  ModelPart *last = model->parts.count ? &ARRAY_LAST(model->parts) : NULL;
  if (last && last->material == piece->material && last->primitive == piece->kind && !piece->blends)
    last->count += end - model->index_count;
  else
    ARRAY_PUSH(model->parts,
               (ModelPart){model->index_count, end - model->index_count, piece->material, piece->kind});
  model->index_count = end;
  if (model->parts.count > MODEL_MAX_PARTS)
    channel_fail("too many see-through meshes: the limit is %d", MODEL_MAX_PARTS);
}

// The joints that served only to place what stands still are dropped.
static void keep_moving_joints(ModelData *model) {
  Rig *rig = &model->rig;
  float *joints = model->attributes[ATTRIBUTE_JOINTS];
  uint32_t *places = memory_new(rig->joints.count, sizeof *places), kept = 0;
  for (size_t i = 0; joints && i < 4 * (size_t)model->vertex_count; i++) places[(size_t)joints[i]] = 1;
  for (size_t i = 0; i < rig->joints.count; i++)
    if (places[i]) rig->joints.items[places[i] = kept++] = rig->joints.items[i];
  for (size_t i = 0; joints && i < 4 * (size_t)model->vertex_count; i++)
    joints[i] = (float)places[(size_t)joints[i]];
  free(places);
  rig->joints.count = kept;
  if (kept > RIG_MAX_JOINTS)
    channel_fail("too many joints and moving meshes: the limit is %d", RIG_MAX_JOINTS);
}

static void join_pieces(Reader *reader) {
  ModelData *model = reader->model;
  Posed rest = {0};
  rig_pose(&model->rig, &(Pose){0}, &rest);
  VertexBuilder builder = {model, &rest,
                           .wanted = reader->attributes | 1U << ATTRIBUTE_POSITION | 1U << ATTRIBUTE_NORMAL};
  if (model->rig.animations.count)
    builder.wanted |= 1U << ATTRIBUTE_BIND_POSITION | 1U << ATTRIBUTE_BIND_NORMAL | 1U << ATTRIBUTE_JOINTS |
                      1U << ATTRIBUTE_WEIGHTS |
                      (builder.wanted >> ATTRIBUTE_TANGENT & 1) << ATTRIBUTE_BIND_TANGENT;
  qsort(reader->pieces.items, reader->pieces.count, sizeof(Piece), compare_pieces);
  ARRAY_EACH (piece, reader->pieces) {
    gltf_add_vertices(&builder, piece, &reader->plans.items[piece->material],
                      model->materials.items[piece->material].spec.flags & MATERIAL_IGNORES_ALPHA);
    add_part(model, piece, (uint32_t)builder.indices.count);
  }
  for (int i = 0; i < ATTRIBUTE_COUNT; i++) model->attributes[i] = builder.attributes[i].items;
  model->indices = builder.indices.items;
  ARRAY_FREE(builder.copies);
  posed_free(&rest);
}

void gltf_read(ModelData *model, Blob file, bool is_from_assimp) {
  GltfCounts counts = gltf_file_open(file, is_from_assimp);
  Reader reader = {model, .nodes = gltf_build_rig(&model->rig, &counts)};
  add_joint(&reader, RIG_NONE, &MATRIX_IDENTITY);
  for (uint32_t i = 0; i < counts.nodes; i++)
    if (reader.nodes.facts[i].is_shown && reader.nodes.facts[i].given.mesh >= 0) place_mesh(&reader, i);
  if (!reader.pieces.count) channel_fail("the model has nothing to draw");
  join_pieces(&reader);
  keep_moving_joints(model);
}
