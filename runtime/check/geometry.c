// Follows where each line's draws land, to tell why it never shows anything, and whether that is a mistake.
#include "check/clip_coverage.h"

#include "base/hash.h"

// The gap between a line's nearest draw and the view, from frame to frame.
typedef struct {
  float first, last, now, least, most;
  double first_time, time;
  bool has_grown, has_shrunk;
} Course;

typedef struct {
  Spot spot;
  ClipCoverage first;
  Fate fate;
  int first_frame, frame;
  Course course;
  float screens; // the least
  bool moves, turns, camera_moves, has_perspective, is_flat, culls;
  uint64_t camera, program; // the second only where the vertex shader is the user's
  Matrix first_view;
  Spot scroll;
  float density;
  int width, height; // of its target
} Site;

static TABLE(Site) sites;
// The cameras and the outermost translations under which something shows.
static Map seeing_cameras, seeing_scrolls;

static void start_site(Site *site, const ClipCoverage *coverage, const CheckDraw *draw) {
  const Submission *submission = draw->submission;
  const Pass *pass = submission->pass;
  *site = (Site){.spot = site->spot,
                 .first = *coverage,
                 .fate = coverage->fate,
                 .first_frame = exam.frame,
                 .frame = exam.frame,
                 .course = {.now = INFINITY, .least = INFINITY, .first_time = frame_now()->time},
                 .screens = INFINITY,
                 .has_perspective = pass_has_perspective(pass),
                 .is_flat = submission->find_stream == interleaved_find_stream,
                 .culls = pass->pipeline.cull != CULL_OFF,
                 .program = draw->shader->compiled.own_vertex ? draw->shader->compiled.hash : 0,
                 .first_view = pass->view,
                 .scroll = exam.set.scroll,
                 .density = pass->canvas->density,
                 .width = pass->canvas->spec.width,
                 .height = pass->canvas->spec.height};
}

// Takes in the frame that has just been drawn.
static Course settled(Course course) {
  course.has_grown |= course.least < INFINITY && course.now > course.last * 1.0001F;
  course.has_shrunk |= course.now < course.last * 0.9999F;
  course.least = fminf(course.least, course.now);
  course.most = fmaxf(course.most, course.now);
  course.last = course.now;
  course.now = INFINITY;
  return course;
}

static void note_coverage(Site *site, const ClipCoverage *coverage, const CheckDraw *draw) {
  if (site->fate == UNKNOWN) start_site(site, coverage, draw);
  if (site->frame != exam.frame) {
    for (int i = 0; i < 4; i++)
      site->moves |= fabsf(coverage->centre[i] - site->first.centre[i]) > 1e-3F * coverage->size;
    site->turns |= fabs(coverage->facing - site->first.facing) > 1e-3 * fabs(site->first.facing);
    site->camera_moves |=
        memcmp((void *)&site->first_view, (void *)&draw->submission->pass->view, sizeof(Matrix)) != 0;
    site->course = settled(site->course);
  }
  site->frame = exam.frame;
  site->course.now = fminf(site->course.now, coverage->gap);
  site->course.time = frame_now()->time;
  if (site->first_frame == exam.frame) site->course.first = site->course.now;
  if (coverage->fate == OFF_SCREEN) site->screens = fminf(site->screens, coverage->screens);
  if (coverage->fate > site->fate) site->fate = coverage->fate;
}

Rect check_geometry_draw(const CheckDraw *draw, Spot spot, bool wants_area) {
  const Pass *pass = draw->submission->pass;
  Site *site = TABLE_AT(sites, check_key(spot, 0));
  ClipCoverage coverage = {.seen = NOWHERE};
  if (wants_area || site->fate != VISIBLE) {
    coverage = clip_coverage_measure(draw);
    note_coverage(site, &coverage, draw);
  }
  if (!site->spot.file) {
    const Compiled *compiled = &draw->shader->compiled;
    site->spot =
        spot.line || !compiled->own_vertex
            ? spot
            : check_spot_in_shader(glsl_listing_find(compiled->listings[GLSL_VERTEX], "gl_Position"), spot);
  }
  // Drawing points as sprites alters x and y in the projection, but leaves depth alone.
  site->camera = hash_bytes(hash_bytes(pass->canvas->object.number, &pass->view, sizeof pass->view),
                            pass->projection.m + 10, 2 * sizeof(float)) |
                 1;
  if (site->fate == VISIBLE) *map_slot(&seeing_cameras, site->camera) = 1;
  if (site->fate == VISIBLE && exam.set.scroll.file)
    *map_slot(&seeing_scrolls, check_key(exam.set.scroll, 0)) = 1;
  if (box_is_empty(coverage.seen)) return (Rect){0};
  int x = (int)coverage.seen.least[0], y = (int)coverage.seen.least[1];
  return (Rect){x, y, (int)ceilf(coverage.seen.most[0]) - x, (int)ceilf(coverage.seen.most[1]) - y};
}

static void report_off_screen(const Site *site, Verdict verdict) {
  const Box *box = &site->first.all;
  float x = (box->least[0] + box->most[0]) / 2, y = (float)site->height - (box->least[1] + box->most[1]) / 2;
  const char *advice =
      site->has_perspective
          ? "Aim the camera at it with gfx.look_at, or call gfx.screen() first if it is meant to be 2D."
          : "Check its coordinates, and the transforms before it.";
  if (site->has_perspective || !isfinite(x + y))
    check_report(site->spot, verdict, advice,
                 "this geometry is off screen: all of it lies outside the camera's view");
  else
    check_report(site->spot, verdict, advice,
                 "this geometry is off screen: it lands around %.0f, %.0f, outside the %.0fx%.0f target",
                 x / site->density, y / site->density, (float)site->width / site->density,
                 (float)site->height / site->density);
}

static const struct {
  const char *problem, *advice;
} EXPLANATIONS[VISIBLE] = {
    [NOT_A_NUMBER] = {"this geometry is lost: its positions are NaN",
                      "Look for 0/0 in its coordinates, its matrices or its vertex shader."},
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
    [SURROUNDS] =
        {"this geometry is wholly culled: the camera is inside it",
         "Step back with gfx.look_at, make it smaller, or call gfx.cull(\"off\") to see it from within."},
    [CULLED] = {"this geometry is wholly culled: every face in view is turned the wrong way",
                "Reverse the order of its vertices, move the camera round it, or call "
                "gfx.cull(\"off\")."},
    [SPECK] = {"this geometry is only a few pixels across, since without a camera the units are pixels",
               "Set one with gfx.orbit(), gfx.perspective or gfx.ortho, or give it a size in pixels."},
};

// It has only ever come nearer, at a pace that brings it into view in that time.
static bool arrives_within(const Site *site, double seconds) {
  Course course = settled(site->course);
  double covered = course.first - course.last;
  return !course.has_grown && covered > 0 &&
         course.last * (course.time - course.first_time) <= covered * seconds;
}

static bool ranges_widely(const Site *site) {
  Course course = settled(site->course);
  return site->moves && course.most - course.least >= course.least / 2;
}

// As a copy does that wraps round the edge, and a wobble does not.
static bool is_passing_by(const Site *site) {
  Course course = settled(site->course);
  return site->fate == OFF_SCREEN && site->screens <= 1 && site->moves &&
         !(course.has_grown && course.has_shrunk);
}

// How many screens away a person may fetch it from.
static float reach_of(const Site *site) {
  bool scrolls = site->scroll.file && map_get(&seeing_scrolls, check_key(site->scroll, 0)) >= 0;
  if (exam.reading == READS_STEERING)
    return scrolls || (site->has_perspective && !site->is_flat) ? INFINITY : 4;
  if (check_awaits_person()) return scrolls ? 4 : 1;
  return exam.reading == READS_ORBIT && site->has_perspective && !site->is_flat ? 1 : -1;
}

// Something that shows lies just where it does.
static bool is_other_side(const Site *site) {
  ARRAY_EACH (other, sites.records) {
    float apart = fabsf(other->first.size - site->first.size);
    for (int i = 0; i < 4; i++) apart += fabsf(other->first.centre[i] - site->first.centre[i]);
    if (other->fate == VISIBLE && other->culls && apart < 1e-3F * site->first.size) return true;
  }
  return false;
}

static bool is_explained(const Site *site) {
  ARRAY_EACH (finding, exam.findings)
    if (finding->problem.line == site->spot.line && strcmp(finding->problem.file, site->spot.file) == 0)
      return true;
  return false;
}

static Verdict judge(const Site *site) {
  enum { SECONDS_ALONE = 60, SECONDS_IN_A_SCENE = 300 };
  bool is_in_scene = map_get(&seeing_cameras, site->camera) >= 0;
  if (site->fate == FLAT || site->fate == SPECK)
    return exam.always_blank && !is_explained(site) ? MAY_PASS : EXCUSED;
  if (site->fate == NOT_A_NUMBER || site->fate == SURROUNDS) return MAY_PASS;
  if (site->fate == CULLED) return is_in_scene && (site->turns || is_other_side(site)) ? EXCUSED : MAY_PASS;
  if (site->fate == SCISSORED)
    return is_in_scene && (site->moves || check_awaits_person()) ? EXCUSED : MAY_PASS;
  if (is_in_scene) {
    if (site->fate == OFF_SCREEN && site->screens <= reach_of(site)) return EXCUSED;
    if (site->fate == TOO_FAR && exam.reading == READS_STEERING) return EXCUSED;
    if (ranges_widely(site) || (site->camera_moves && !site->is_flat && site->fate == OFF_SCREEN))
      return EXCUSED;
    if (is_passing_by(site)) return EXCUSED_SO_FAR;
  }
  return arrives_within(site, is_in_scene ? SECONDS_IN_A_SCENE : SECONDS_ALONE) ? EXCUSED_SO_FAR : MAY_PASS;
}

void check_geometry_conclude(void) {
  ARRAY_EACH (site, sites.records) {
    if (site->fate == UNKNOWN || site->fate == VISIBLE) continue;
    Verdict verdict = judge(site);
    Spot declared;
    const char *unset = check_unset_uniform(site->program, &declared);
    if (unset && site->fate != OFF_SCREEN)
      check_report(site->spot, verdict, "A uniform with no value is 0: give it one with s:set.",
                   "%s, and its shader's uniform '%s' is never set", EXPLANATIONS[site->fate].problem, unset);
    else if (site->fate == OFF_SCREEN)
      report_off_screen(site, verdict);
    else
      check_report(site->spot, verdict, EXPLANATIONS[site->fate].advice, "%s",
                   EXPLANATIONS[site->fate].problem);
  }
}

void check_geometry_close(void) {
  clip_coverage_close();
  map_free(&seeing_scrolls);
  TABLE_FREE(sites);
  map_free(&seeing_cameras);
}
