// Follows the script from call to call: the lines that set its state, its pushes, and the objects it makes.
#include "check/colors.h"

#include "base/root.h"
#include "draw/path.h"
#include "render/batch.h"
#include "render/screen.h"

typedef struct {
  Spot spot;
  uint64_t function;
} Push;

// The parts of the drawing state whose origins are kept.
typedef struct {
  float color[4];
  const Texture *canvas; // NULL for the screen; it is only compared
  Light light;
  DepthTest depth;
  BlendMode blend;
} Watched;

static struct {
  Watched last;
  Picture *target;
  struct {
    Spot spot; // none once anything may have used it
    float value[4];
    Format format;
    size_t draws;
  } color; // of the last gfx.color
  ARRAY(Push) pushes;
  ARRAY(Origins) levels;
} script;

ROOT_STATE(script, LIFETIME_CONTEXT, check_script_close)

void check_script_begin(void) {
  script.last = (Watched){{1, 1, 1, 1}, NULL, DEFAULT_LIGHT, DEPTH_OFF, BLEND_ALPHA};
  script.target = NULL;
  script.color.spot = (Spot){0};
  script.pushes.count = script.levels.count = 0;
  check.set = (Origins){0};
}

// A setter counts even if it changes nothing, and so does any other call that changes its part.
static void note_origins(Setter called, const Watched *now, const Watched *last) {
  if (called == SETS_COLOR || memcmp((void *)now->color, (void *)last->color, sizeof now->color) != 0)
    check.set.color = check_here();
  if (called == SETS_CANVAS || now->canvas != last->canvas)
    check.set.canvas = now->canvas ? check_here() : (Spot){0};
  if (called == SETS_LIGHT || memcmp((void *)&now->light, (void *)&last->light, sizeof now->light) != 0)
    check.set.light = check_here();
  if (called == SETS_DEPTH || now->depth != last->depth) check.set.depth = check_here();
  if (called == SETS_BLEND || now->blend != last->blend) check.set.blend = check_here();
}

// A draw judges the colour that it uses. One that no draw has used is judged by the target it was set on.
static void judge_unused_color(void) {
  if (script.color.spot.file && script.color.draws == check.draws)
    check_color_range(script.color.value, script.color.format, BRIGHT, script.color.spot);
}

static void follow_color(Setter called, const Pass *pass, bool has_new_target) {
  if (called == SETS_COLOR) {
    judge_unused_color();
    script.color.spot = check.set.color;
    script.color.format = pass->canvas->spec.format;
    script.color.draws = check.draws;
    memcpy(script.color.value, state.color, sizeof state.color);
  }
  if (has_new_target || pass->shader) script.color.spot = (Spot){0};
}

// A pop is meant for its own function's push, even if something called in between has left one open.
static void match_pop(uint64_t function) {
  size_t index = script.pushes.count;
  while (index > 0 && script.pushes.items[index - 1].function != function) index--;
  index = (index ? index : script.pushes.count) - 1;
  ARRAY_REMOVE(script.pushes, index);
}

void check_after_call(Setter called, uint64_t (*caller)(void *context), void *context) {
  batch_flush();
  const Pass *pass = &state.setup.pass;
  Watched now = {.canvas = pass->canvas == screen_canvas() ? NULL : pass->canvas,
                 .light = pass->light,
                 .depth = pass->pipeline.depth_test,
                 .blend = pass->blend_mode};
  memcpy(now.color, state.color, sizeof now.color);
  size_t depth = (size_t)state_depth();
  if (depth > script.levels.count) {
    ARRAY_PUSH(script.pushes, (Push){check_here(), caller(context)});
    ARRAY_PUSH(script.levels, check.set);
  } else if (depth < script.levels.count) {
    match_pop(caller(context));
    check.set = script.levels.items[--script.levels.count];
  } else {
    note_origins(called, &now, &script.last);
  }
  follow_color(called, pass, now.canvas != script.last.canvas);
  if (now.canvas != script.last.canvas) script.target = now.canvas ? check_picture(now.canvas) : NULL;
  script.last = now;
}

void check_script_end(void) {
  judge_unused_color();
  if (script.target && check.kind != CHECK_TOP_LEVEL) script.target->is_left_bound = true;
  ARRAY_EACH (push, script.pushes)
    check_note(push->spot,
               "Add a gfx.pop on every way out, or its transform and state reach all that follows.",
               "unbalanced push: this gfx.push has no gfx.pop by the end of the frame")
        ->is_incidental = true;
}

// A path is cheap, and a moving one has to be made again.
void check_new_object(const Object *object) {
  if (object->type == &PATH_TYPE) return;
  bool is_canvas = object->type == &TEXTURE_TYPE && ((const Texture *)object)->spec.is_canvas;
  Note *note =
      check_note(check_here(), "That is slow, and loses its contents. Make it once at the top level.",
                 "a new %s object is made every frame", is_canvas ? "canvas" : object->type->name);
  note->least_frames = 3; // fewer cannot tell a habit from setting up
  note->is_incidental = true;
}

static Spot spot_of(const Definition *definition) {
  return check_spot_at(definition->file, definition->line);
}

void check_explain_no_drawing(void) {
  SketchOutline sketch;
  check.code->outline(&sketch);
  if (!sketch.has_draw && sketch.local_draw.line)
    check_report(spot_of(&sketch.local_draw), VERDICT_CERTAIN, "Remove the word 'local'.",
                 "nothing is drawn: draw is local, so it is never called");
  else if (!sketch.has_draw && sketch.look_alike.line)
    check_report(spot_of(&sketch.look_alike), VERDICT_CERTAIN,
                 "Rename it: the function that runs each frame is the global draw.",
                 "nothing is drawn: '%s' is never called", sketch.look_alike.name);
  else if (check.early_draw.file)
    check_report(check.early_draw, VERDICT_CERTAIN,
                 "Move it into function draw(), or keep the picture with app.window{ clear = false }.",
                 "this is drawn at the top level, and cleared away before the first frame");
  else if (!sketch.has_draw)
    check_report((Spot){check.path, 1}, VERDICT_SUSPECT, "Add function draw() ... end, and draw in it.",
                 "nothing is drawn: the sketch has no draw function");
  else if (sketch.draw.line && sketch.uses_gfx)
    check_report(spot_of(&sketch.draw), check_is_interactive() ? VERDICT_NOTE : VERDICT_SUSPECT,
                 "Look for an empty list, a condition that is never true, or particles that get no update.",
                 "nothing is drawn: draw runs, but puts nothing on the screen");
}

void check_script_close(void) {
  ARRAY_FREE(script.pushes);
  ARRAY_FREE(script.levels);
}
