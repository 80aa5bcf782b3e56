#include "reload/shader_values.h"

#include "base/map.h"
#include "base/root.h"
#include "draw/particles/particles.h"
#include "lua/box.h"
#include "render/resize.h"
#include "render/shader.h"
#include "session/display.h"

typedef struct {
  Shader *shader;
  UniformSet running, initial;
} Aside;

static ARRAY(Aside) asides; // empty unless a top level is running
ROOT_STATE(asides, LIFETIME_RUN, NULL)

#define EACH_SHADER(shader) for (Shader * (shader) = NULL; ((shader) = objects_next(&SHADER_TYPE, (shader)));)

void shader_values_set_aside(void) {
  EACH_SHADER (shader) {
    object_preserve(shader);
    ARRAY_PUSH(asides, (Aside){object_retain(shader), shader->values, shader->initial_values});
    shader->values = shader->initial_values = (UniformSet){0};
    shader_values_changed(shader);
  }
}

void shader_values_adopt(void) {
  EACH_SHADER (shader) {
    object_preserve(shader);
    uniforms_assign(&shader->initial_values, &shader->values);
  }
}

// What became of a GPU object that both runs made.
typedef struct {
  void *fresh, *own, *running;
  bool kept;
  Verdict *verdict;
} Succession;

typedef struct {
  ARRAY(Succession) list;
  // Positions in `list`, by the new run's object, by the one that is let go, and by a running one that is
  // kept in place of another.
  Map by_fresh, by_loser, by_kept;
  Map asides; // positions in `asides`, by shader
} Successions;

static void *survivor_of(const Succession *one) { return one->kept ? one->running : one->fresh; }

static void index_first(Map *map, const void *object, size_t position) {
  int *slot = map_slot(map, (uintptr_t)object);
  if (*slot < 0) *slot = (int)position;
}

static void add_succession(Successions *all, Succession one) {
  index_first(&all->by_fresh, one.fresh, all->list.count);
  index_first(&all->by_loser, one.kept ? one.fresh : one.running, all->list.count);
  if (one.kept && one.fresh != one.running) index_first(&all->by_kept, one.running, all->list.count);
  ARRAY_PUSH(all->list, one);
}

static const Succession *find(const Successions *all, const Map *map, const void *object) {
  int position = map_get(map, (uintptr_t)object);
  return position < 0 ? NULL : &all->list.items[position];
}

static void free_successions(Successions *all) {
  ARRAY_FREE(all->list);
  map_free(&all->by_fresh);
  map_free(&all->by_loser);
  map_free(&all->by_kept);
  map_free(&all->asides);
}

static void *object_of(const Graph *graph, int node) {
  return ((const Handle *)graph->nodes.items[node].id)->object;
}

static Successions list_successions(const Plan *plan) {
  Successions all = {0};
  const Graph *fresh = plan->match->fresh, *running = plan->snapshot->graph;
  ARRAY_EACH (node, plan->order) {
    if (fresh->nodes.items[*node].kind != NODE_BOX) continue;
    Verdict *verdict = &plan->verdicts[*node];
    Succession one = {object_of(fresh, *node), object_of(running, verdict->own),
                      object_of(running, verdict->running), verdict->fate == FATE_KEPT, verdict};
    if (one.fresh && one.running && ((Object *)one.fresh)->type == ((Object *)one.running)->type)
      add_succession(&all, one);
  }
  for (size_t i = 0; i < asides.count; i++) index_first(&all.asides, asides.items[i].shader, i);
  return all;
}

// A texture or buffer that only the uniform holds has no counterpart, and goes by its content hash.
static bool same_resource(const Successions *all, const Object *old, const Object *fresh) {
  const Succession *one = find(all, &all->by_fresh, fresh);
  if (one) return one->kept && one->own == old;
  return old == fresh || (old && fresh && old->content_hash == fresh->content_hash);
}

static bool same_start(const Successions *all, const Uniform *old, const Uniform *fresh) {
  if (!old || old->resources.count != fresh->resources.count) return false;
  for (size_t i = 0; i < fresh->resources.count; i++)
    if (!same_resource(all, old->resources.items[i], fresh->resources.items[i])) return false;
  return fresh->resources.count || uniform_hash(old) == uniform_hash(fresh);
}

static void point_at_survivors(const Successions *all, const UniformSet *set) {
  ARRAY_EACH (uniform, *set)
    ARRAY_EACH (resource, uniform->resources) {
      const Succession *one = find(all, &all->by_loser, *resource);
      if (one) OBJECT_ASSIGN(*resource, survivor_of(one));
    }
}

static const Aside *aside_of(const Successions *all, const Shader *shader) {
  static const Aside NONE = {0};
  int position = map_get(&all->asides, (uintptr_t)shader);
  return position < 0 ? &NONE : &asides.items[position];
}

static void merge_into(Shader *survivor, const UniformSet *given, const Aside *before,
                       const Successions *all) {
  UniformSet merged = {0}, initial = {0};
  uniforms_assign(&initial, given);
  ARRAY_EACH (value, before->running) {
    const Uniform *old = uniforms_find(&before->initial, value->name),
                  *fresh = uniforms_find(&initial, value->name);
    if (fresh ? same_start(all, old, fresh) : !old) uniforms_put(&merged, value);
  }
  ARRAY_EACH (value, initial)
    if (!uniforms_find(&merged, value->name)) uniforms_put(&merged, value);
  point_at_survivors(all, &merged);
  point_at_survivors(all, &initial);
  object_preserve(survivor);
  uniforms_free(&survivor->values);
  uniforms_free(&survivor->initial_values);
  survivor->values = merged;
  survivor->initial_values = initial;
  shader_values_changed(survivor);
}

// A new mesh may have been made from a buffer that is not needed after all.
static void *surviving_part(void *part, const void *context) {
  const Successions *all = context;
  const Succession *one = find(all, &all->by_fresh, part);
  return one ? survivor_of(one) : part;
}

// A canvas that is made or painted by the window's size differs after a resize, though its code does not.
static bool canvas_takes_over(Texture *canvas, Texture *running) {
  if (!display_top_level_was_resized() || !canvas->spec.is_canvas || !running->spec.is_canvas ||
      canvas->spec.format != running->spec.format)
    return false;
  if (running->is_painted) resize_carry_over(running, canvas, CORNER_TOP_LEFT);
  EACH_SHADER (shader)
    ARRAY_EACH (feedback, shader->feedbacks) {
      if (feedback->canvas != running->object.number) continue;
      object_preserve(shader);
      feedback->canvas = canvas->object.number;
    }
  return true;
}

// A shader in the script keeps its feedback over an edit, as one in a file does.
static bool shader_takes_over(Shader *shader, const Shader *running) {
  if (!running->feedbacks.count || shader->feedbacks.count) return false;
  object_preserve(shader);
  feedbacks_restore(&shader->feedbacks, &running->feedbacks);
  return true;
}

// Returns whether the object that is replaced loses nothing by it.
static bool take_over(void *fresh, void *running) {
  const ObjectType *type = ((Object *)fresh)->type;
  if (type == &PARTICLES_TYPE) return particles_take_over(fresh, running);
  if (type == &TEXTURE_TYPE) return canvas_takes_over(fresh, running);
  return type == &SHADER_TYPE && shader_takes_over(fresh, running);
}

void shader_values_merge(const Plan *plan) {
  Successions all = list_successions(plan);
  EACH_SHADER (shader) {
    const Succession *one = find(&all, &all.by_fresh, shader);
    bool is_done_by_counterpart = find(&all, &all.by_kept, shader);
    if (!is_done_by_counterpart)
      merge_into(one ? survivor_of(one) : shader, &shader->values,
                 aside_of(&all, one ? one->running : shader), &all);
  }
  ARRAY_EACH (one, all.list)
    if (!one->kept && one->fresh != one->running)
      one->verdict->taken_over = take_over(one->fresh, one->running);
  objects_replace_parts(surviving_part, &all);
  free_successions(&all);
  shader_values_let_go();
}

void shader_values_let_go(void) {
  ARRAY_EACH (aside, asides) {
    Shader *shader = aside->shader;
    uniforms_free(&aside->running);
    uniforms_free(&aside->initial);
    object_drop(shader);
  }
  ARRAY_FREE(asides);
}
