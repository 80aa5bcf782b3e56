#include "scene/model_draw.h"

#include "base/root.h"
#include "render/shader.h"
#include "scene/lighting.h"
#include "scene/shading.h"

typedef struct {
  const ModelRun *run;
  float depth;
} SortedRun;

static struct {
  Posed posed;
  ARRAY(Float4) texels;
  uint64_t poses_made;
  ARRAY(SortedRun) sorted;
} drawing;

// One call of draw_model.
typedef struct {
  const ModelContents *contents;
  int first, count, instances;
  MeshExtras extras;
  Cull far_side; // which culling hides it
} ModelDraw;

static Box3 bounds_of(const ModelContents *contents, const Posed *posed) {
  Box3 all = BOX_EMPTY;
  const Box3 *box = contents->joint_boxes;
  ARRAY_EACH (joint, posed->joints) {
    if (!box_is_empty(*box)) all = box_union(all, box_transformed(*box, joint));
    box++;
  }
  return all;
}

Box3 model_posed_bounds(const ModelContents *contents, const Pose *pose) {
  if (!contents->rig.animations.count) return contents->bounds;
  rig_pose(&contents->rig, pose, &drawing.posed);
  return bounds_of(contents, &drawing.posed);
}

static PoseTexels list_texels(const ModelContents *contents) {
  drawing.texels.count = 0;
  ARRAY_EACH (joint, drawing.posed.joints)
    for (const float *row = joint->m; row < joint->m + 3; row++)
      ARRAY_PUSH(drawing.texels, (Float4){row[0], row[4], row[8], row[12]});
  size_t weights_at = drawing.texels.count;
  for (size_t i = RIG_NODE_VALUES * contents->rig.nodes.count; i < drawing.posed.values.count; i++)
    ARRAY_PUSH(drawing.texels, (Float4){drawing.posed.values.items[i]});
  return (PoseTexels){drawing.texels.items, drawing.texels.count, weights_at, contents->shifts,
                      ++drawing.poses_made};
}

// glTF's lights take no notice of their nodes' scales.
static Lights place_lights(const Rig *rig) {
  Lights lights = {0};
  ARRAY_EACH (given, rig->lights) {
    const float *node = drawing.posed.nodes.items[given->node].m;
    PunctualLight light = given->light;
    for (size_t i = 0; i < 3; i++) {
      light.position[i] = node[12 + i];
      light.direction[i] = -node[8 + i] / fmaxf(float4_length(float4_load(node + 8)), 1e-30F);
    }
    lights.each[lights.count++] = light_placed(light, &state.model);
  }
  return lights;
}

static void draw_sides(Mesh *mesh, const MeshDraw *draw, const MeshExtras *extras, Cull cull) {
  if (state.setup.pass.pipeline.cull != cull) state_edit()->pass.pipeline.cull = cull;
  scene_draw_with(mesh, draw, extras);
}

// Lines and points beside triangles have no place in the range, and come only with all of it.
static void draw_run(const ModelDraw *whole, const ModelRun *run, Cull own_cull) {
  const ModelPaint *paint = &whole->contents->paints.items[run->paint];
  const Pass *pass = &state.setup.pass;
  int start = run->first, end = run->first + run->count;
  if (run->mesh != whole->contents->mesh && whole->count < mesh_length(whole->contents->mesh)) return;
  if (run->mesh == whole->contents->mesh && whole->first > start) start = whole->first;
  if (run->mesh == whole->contents->mesh && whole->first + whole->count < end)
    end = whole->first + whole->count;
  if (start >= end) return;
  float color[4];
  float4_store(color, float4_load(state.color) * float4_load(paint->color));
  MeshDraw draw = {&state.model, color,       state.setup.texture,
                   start,        end - start, .instances = whole->instances};
  if (!draw.texture)
    draw.texture = paint->material.maps[MAP_COLOR], draw.sampling = map_sampling(paint->material.spec.uses);
  MeshExtras extras = whole->extras;
  extras.material = &paint->material;
  uint32_t flags = paint->material.spec.flags;
  bool chooses_sides =
      own_cull == CULL_OFF && !state.setup.outline && !(pass->shader && pass->shader->compiled.own_vertex);
  bool is_glass = flags & MATERIAL_PHYSICAL && flags & MATERIAL_BLENDS && pass->purpose != PURPOSE_GATHERING;
  if (chooses_sides && is_glass && !(flags & MATERIAL_ONE_SIDED))
    draw_sides(run->mesh, &draw, &extras, whole->far_side == CULL_BACK ? CULL_FRONT : CULL_BACK);
  draw_sides(run->mesh, &draw, &extras,
             chooses_sides && (is_glass || flags & MATERIAL_ONE_SIDED) ? whole->far_side : own_cull);
}

static int farthest_first(const void *a, const void *b) {
  const SortedRun *first = a, *second = b;
  return first->depth != second->depth ? (first->depth < second->depth ? -1 : 1)
                                       : (first->run > second->run) - (first->run < second->run);
}

static void list_glass(const ModelRun *run, bool is_posed) {
  Float4 centre =
      is_posed ? matrix_apply(drawing.posed.joints.items + run->joint, run->bind_centre) : run->centre;
  float depth = matrix_apply(&state.setup.pass.view, matrix_apply(&state.model, centre))[2];
  ARRAY_PUSH(drawing.sorted, (SortedRun){run, fmaxf(depth, -INFINITY)});
}

// Glass comes last, from the back. A material's leaves no depth, which would hide the rest of it.
static void draw_runs(const ModelDraw *whole) {
  Pipeline before = state.setup.pass.pipeline;
  drawing.sorted.count = 0;
  ARRAY_EACH (run, whole->contents->runs) {
    if (whole->contents->paints.items[run->paint].material.spec.flags & MATERIAL_BLENDS)
      list_glass(run, whole->extras.pose);
    else
      draw_run(whole, run, before.cull);
  }
  if (drawing.sorted.count)
    qsort(drawing.sorted.items, drawing.sorted.count, sizeof(SortedRun), farthest_first);
  ARRAY_EACH (glass, drawing.sorted) {
    bool is_physical =
        whole->contents->paints.items[glass->run->paint].material.spec.flags & MATERIAL_PHYSICAL;
    state_edit()->pass.pipeline.depth_write = before.depth_write && !is_physical;
    draw_run(whole, glass->run, before.cull);
  }
  if (drawing.sorted.count || state.setup.pass.pipeline.cull != before.cull)
    state_edit()->pass.pipeline = before;
}

void draw_model(const Model *model, int first, int count, int instances) {
  const ModelContents *contents = model->contents;
  object_record_use(state.setup.pass.canvas, model);
  bool is_posed = model->pose.animations[0] || model->pose.animations[1];
  if (is_posed || contents->rig.lights.count) rig_pose(&contents->rig, &model->pose, &drawing.posed);
  PoseTexels pose = is_posed ? list_texels(contents) : (PoseTexels){0};
  Box3 bounds = is_posed && state.setup.pass.purpose == PURPOSE_GATHERING
                    ? bounds_of(contents, &drawing.posed)
                    : contents->bounds;
  Lights lights;
  if (contents->rig.lights.count) lights = place_lights(&contents->rig);
  draw_runs(
      &(ModelDraw){contents,
                   first,
                   count,
                   instances,
                   {NULL, is_posed ? &pose : NULL, contents->rig.lights.count ? &lights : NULL, &bounds},
                   state_far_side(&state.model)});
}

static void release(void) {
  posed_free(&drawing.posed);
  ARRAY_FREE(drawing.texels);
  ARRAY_FREE(drawing.sorted);
}
ROOT_STATE(drawing, LIFETIME_CONTEXT, release)
