// Reports each line of the script whose geometry is out of view in every frame.
#include "check/clip_coverage.h"

#include "base/hash.h"

#include <math.h>

// How the gap between a line's nearest draw and the view has changed from frame to frame.
typedef struct {
  float now, last, least, most;
  bool has_grown, has_shrunk;
} Gap;

typedef struct {
  Spot spot;
  Fate fate;
  Box box;    // of its first draw
  float x, y; // the middle of that, in the sketch's units
  float width, height, screens;
  int frame;
  Gap gap;
  bool has_perspective, is_solid, culls;
  const bool *camera_sees; // whether anything shows under its camera
  uint64_t program;        // only where the vertex shader is the user's
} Line;

// Takes in the frame that has just been drawn. A change counts once it is too large to be rounding.
static Gap settled(Gap gap) {
  bool grows = gap.now > gap.last * 1.0001F, shrinks = gap.now < gap.last * 0.9999F;
  return (Gap){.now = NAN,
               .last = grows || shrinks || isnan(gap.last) ? gap.now : gap.last,
               .least = fminf(gap.least, gap.now),
               .most = fmaxf(gap.most, gap.now),
               .has_grown = gap.has_grown || grows,
               .has_shrunk = gap.has_shrunk || shrinks};
}

static Line new_line(const Draw *draw, Box box) {
  const Texture *canvas = draw->pass->canvas;
  bool has_vertex_shader = draw->compiled->own_vertex, has_perspective = pass_has_perspective(draw->pass);
  Spot spot = draw->spot.line || !has_vertex_shader ? draw->spot : check_find_name(draw, "gl_Position");
  return (Line){.spot = spot.file ? spot : draw->spot,
                .box = box,
                .x = (box.least[0] + box.most[0]) / 2 / canvas->density,
                .y = ((float)canvas->spec.height - (box.least[1] + box.most[1]) / 2) / canvas->density,
                .width = (float)canvas->spec.width / canvas->density,
                .height = (float)canvas->spec.height / canvas->density,
                .screens = INFINITY,
                .gap = {NAN, NAN, NAN, NAN, false, false},
                .has_perspective = has_perspective,
                .is_solid = has_perspective && draw->submission->find_stream != interleaved_find_stream,
                .culls = draw->pass->pipeline.cull != CULL_OFF,
                .program = has_vertex_shader ? draw->compiled->hash : 0};
}

// Drawing points as sprites alters x and y in the projection, so only its depth terms identify the camera.
static bool *camera_record(const Pass *pass) {
  uint64_t view = hash_bytes(pass->canvas->object.number, &pass->view, sizeof pass->view);
  return check_record(CAMERAS, hash_bytes(view, pass->projection.m + 10, 2 * sizeof(float)), sizeof(bool));
}

void check_geometry_draw(Draw *draw, bool wants_area) {
  Line *line = check_record(LINES, check_key(draw->spot, 0), sizeof *line);
  if (wants_area || line->fate != VISIBLE) {
    ClipCoverage coverage = clip_coverage_measure(draw);
    if (coverage.fate == UNKNOWN) return;
    if (line->fate == UNKNOWN) *line = new_line(draw, coverage.all);
    if (line->frame != check.frame) line->gap = settled(line->gap);
    line->frame = check.frame;
    line->gap.now = fminf(line->gap.now, coverage.gap);
    line->screens = fminf(line->screens, coverage.screens);
    if (coverage.fate > line->fate) line->fate = coverage.fate;
    draw->area = coverage.seen;
  }
  bool *camera_sees = camera_record(draw->pass);
  *camera_sees |= line->fate == VISIBLE;
  line->camera_sees = camera_sees;
}

static const struct {
  const char *problem, *advice;
} EXPLANATIONS[VISIBLE] = {
    [NOT_A_NUMBER] = {"this geometry is lost: its positions are NaN",
                      "Look for 0/0 in its coordinates, its matrices or its vertex shader."},
    [OFF_SCREEN] =
        {"this geometry is off screen: all of it lies outside the camera's view",
         "Aim the camera at it with gfx.look_at, or call gfx.screen() first if it is meant to be 2D."},
    [BEHIND] = {"this geometry is behind the camera, or level with it",
                "The camera looks down -z: step back with gfx.look_at(0, 0, 5, 0, 0, 0). For 2D, call "
                "gfx.screen() first."},
    [TOO_NEAR] = {"this geometry is clipped by the near plane: it is too close to the camera",
                  "Move it away, or give the projection a smaller near distance."},
    [TOO_FAR] = {"this geometry is clipped by the far plane: it is too far from the camera",
                 "Bring it closer, or give the projection a larger far distance."},
    [SCISSORED] = {"this geometry lies wholly outside the scissor", "Call gfx.scissor() first to lift it."},
    [FLAT] = {"this geometry covers no area",
              "Look for a size or a scale of 0, or a flat shape that is seen edge on."},
    [CULLED] = {"this geometry is wholly culled: its faces are turned away, or the camera is inside it",
                "Reverse the order of its vertices, move the camera, or call gfx.cull(\"off\")."},
    [SPECK] = {"this geometry is only a few pixels across, since without a camera the units are pixels",
               "Set one with gfx.orbit(), gfx.perspective or gfx.ortho, or give it a size in pixels."},
};

static bool is_back_of_another(const Line *line) {
  EACH_RECORD(Line, other, LINES) {
    float apart = 0;
    for (int i = 0; i < 2; i++)
      apart +=
          fabsf(other->box.least[i] - line->box.least[i]) + fabsf(other->box.most[i] - line->box.most[i]);
    if (other->fate == VISIBLE && other->culls && apart < 1) return true;
  }
  return false;
}

// Check presses no keys, so it cannot tell how far input would move the view.
static bool is_within_reach(const Line *line) {
  if (line->fate == CULLED) return is_back_of_another(line);
  if (line->fate == OFF_SCREEN && check.has_orbit && line->is_solid && line->screens <= 1) return true;
  return (line->fate == OFF_SCREEN || line->fate == TOO_FAR || line->fate == SCISSORED) &&
         check_is_interactive();
}

// Motion counts if it is wide, or if it keeps to one direction.
static Verdict judge(const Line *line) {
  if (line->fate == NOT_A_NUMBER) return VERDICT_SUSPECT;
  if (line->fate == FLAT || line->fate == SPECK) {
    ARRAY_EACH (finding, check.findings)
      if (finding->problem.line == line->spot.line) return VERDICT_NOTE;
    return check.is_blank ? VERDICT_SUSPECT : VERDICT_NOTE;
  }
  Gap gap = settled(line->gap);
  bool in_scene = *line->camera_sees;
  if (in_scene && (is_within_reach(line) || gap.most - gap.least > gap.least / 2)) return VERDICT_NOTE;
  bool is_steady = gap.has_shrunk ? !gap.has_grown : gap.has_grown && in_scene;
  return is_steady ? VERDICT_PENDING : VERDICT_SUSPECT;
}

void check_geometry_conclude(void) {
  EACH_RECORD(Line, line, LINES) {
    if (line->fate == UNKNOWN || line->fate == VISIBLE) continue;
    Spot declared;
    const char *problem = EXPLANATIONS[line->fate].problem;
    const char *unset = check_unset_uniform(line->program, false, &declared);
    if (line->fate == OFF_SCREEN && !line->has_perspective && isfinite(line->x + line->y))
      check_report(line->spot, judge(line), "Check its coordinates, and the transforms before it.",
                   "this geometry is off screen: it lands around %.0f, %.0f, outside the %.0fx%.0f target",
                   line->x, line->y, line->width, line->height);
    else if (unset)
      check_report(line->spot, judge(line), "A uniform with no value is 0: give it one with s:set.",
                   "%s, and its shader's uniform '%s' is never set", problem, unset);
    else
      check_report(line->spot, judge(line), EXPLANATIONS[line->fate].advice, "%s", problem);
  }
}
