// Follows the script from call to call: the lines that set its state, its pushes, and the objects it makes.
#include "check/private.h"

#include "render/batch.h"
#include "render/screen.h"

// Fewer cannot tell every frame from the first ones.
enum { FRAMES_FOR_A_HABIT = 3 };

typedef struct {
  Spot spot;
  uint64_t function;
} Push;

typedef struct {
  Spot spot;
  const char *kind;
  int frames, last_frame;
} Maker;

static struct {
  float color[4];
  bool is_ready_made;    // the colour of the call in progress
  const Texture *canvas; // NULL for the screen; only compared
  Light light;
  DepthTest depth;
  BlendMode blend;
  ARRAY(Push) pushes;
  ARRAY(Origins) levels;
  TABLE(Spot) unmatched;
  TABLE(Maker) makers;
} script;

void check_script_begin(void) {
  memcpy(script.color, (float[]){1, 1, 1, 1}, sizeof script.color);
  script.canvas = NULL;
  script.pushes.count = script.levels.count = 0;
  script.light = DEFAULT_LIGHT;
  script.depth = DEPTH_OFF;
  script.blend = BLEND_ALPHA;
  exam.set = (Origins){0};
}

void check_translate(void) {
  if (!exam.set.scroll.file) exam.set.scroll = check_here();
}

void check_ready_made_color(void) { script.is_ready_made = true; }

static void note_origins(const Texture *canvas) {
  const Pass *pass = &state.setup.pass;
  if (memcmp((void *)script.color, (void *)state.color, sizeof script.color) != 0) {
    exam.set.color = check_color_is_odd(state.color) ? check_here() : (Spot){0};
    exam.set.color_is_ready_made = script.is_ready_made;
  }
  script.is_ready_made = false;
  if (canvas != script.canvas) exam.set.canvas = canvas ? check_here() : (Spot){0};
  if (memcmp((void *)&script.light, (void *)&pass->light, sizeof script.light) != 0)
    exam.set.light = check_here();
  if (pass->pipeline.depth_test != script.depth) exam.set.depth = check_here();
  if (pass->blend_mode != script.blend) exam.set.blend = check_here();
}

// A pop is meant for its own function's push, even if something called in between has left one open.
static void match_pop(uint64_t function) {
  size_t index = script.pushes.count;
  while (index > 0 && script.pushes.items[index - 1].function != function) index--;
  index = (index ? index : script.pushes.count) - 1;
  ARRAY_REMOVE(script.pushes, index);
}

void check_after_call(uint64_t (*caller)(void *context), void *context) {
  batch_flush();
  const Texture *canvas = state.setup.pass.canvas == screen_canvas() ? NULL : state.setup.pass.canvas;
  size_t depth = (size_t)state_depth();
  if (depth > script.levels.count) {
    ARRAY_PUSH(script.pushes, (Push){check_here(), caller(context)});
    ARRAY_PUSH(script.levels, exam.set);
  } else if (depth < script.levels.count) {
    match_pop(caller(context));
    exam.set = script.levels.items[--script.levels.count];
  } else {
    note_origins(canvas);
  }
  memcpy(script.color, state.color, sizeof script.color);
  script.canvas = canvas;
  script.light = state.setup.pass.light;
  script.depth = state.setup.pass.pipeline.depth_test;
  script.blend = state.setup.pass.blend_mode;
}

void check_script_end(void) {
  if (script.pushes.count) {
    Spot push = ARRAY_LAST(script.pushes).spot;
    *TABLE_AT(script.unmatched, check_key(push, 0)) = push;
  }
  if (script.canvas && exam.kind != CHECK_TOP_LEVEL) check_canvases_left_bound(exam.set.canvas);
}

void check_new_object(const Object *object) {
  if (exam.kind == CHECK_TOP_LEVEL) return;
  Spot spot = check_here();
  Maker *maker = TABLE_AT(script.makers, check_key(spot, (uintptr_t)object->type));
  bool is_canvas = object->type == &TEXTURE_TYPE && ((const Texture *)object)->spec.is_canvas;
  *maker = (Maker){spot, is_canvas ? "canvas" : object->type->name,
                   maker->frames + (maker->last_frame != exam.frame), exam.frame};
}

void check_script_conclude(void) {
  ARRAY_EACH (push, script.unmatched.records)
    check_report(*push, CERTAIN,
                 "Add a gfx.pop on every way out, or its transform and state reach all that follows.",
                 "unbalanced push: this gfx.push has no gfx.pop by the end of the frame");
  ARRAY_EACH (maker, script.makers.records)
    if (maker->frames >= FRAMES_FOR_A_HABIT && maker->frames >= exam.frames - 1 &&
        maker->last_frame >= exam.frames)
      check_report(
          maker->spot, MAY_PASS,
          "That is slow, and it starts afresh each time. Make it once at the top level, and update it.",
          "a new %s object is made every frame", maker->kind);
}

static Spot spot_of(const Definition *definition) {
  return check_spot_at(definition->file, definition->line);
}

void check_explain_no_drawing(Spot early) {
  SketchOutline sketch;
  exam.code->outline(&sketch);
  if (!sketch.has_draw && sketch.local_draw.line)
    check_report(spot_of(&sketch.local_draw), CERTAIN, "Remove the word 'local'.",
                 "nothing is drawn: draw is local, so it is never called");
  else if (!sketch.has_draw && sketch.look_alike.line)
    check_report(spot_of(&sketch.look_alike), CERTAIN,
                 "Rename it: the function that runs each frame is the global draw.",
                 "nothing is drawn: '%s' is never called", sketch.look_alike.name);
  else if (early.file)
    check_report(early, CERTAIN,
                 "Move it into function draw(), or keep the picture with app.window{ clear = false }.",
                 "this is drawn at the top level, and cleared away before the first frame");
  else if (!sketch.has_draw)
    check_report((Spot){exam.path, 1}, MAY_PASS, "Add function draw() ... end, and draw in it.",
                 "nothing is drawn: the sketch has no draw function");
  else if (sketch.draw.line && sketch.uses_gfx)
    check_report(spot_of(&sketch.draw), check_awaits_person() ? EXCUSED : MAY_PASS,
                 "Look for an empty list, a condition that is never true, or particles that get no update.",
                 "nothing is drawn: draw runs, but puts nothing on the screen");
}

void check_script_close(void) {
  ARRAY_FREE(script.pushes);
  ARRAY_FREE(script.levels);
  TABLE_FREE(script.unmatched);
  TABLE_FREE(script.makers);
}
