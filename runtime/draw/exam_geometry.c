// Captures where a draw's vertices land, to tell why a line of the script never shows anything.
#include "draw/exam_private.h"

#include "base/hash.h"
#include "base/text.h"

#include <math.h>

// A larger draw is taken to be visible.
enum { MAX_CORNERS = 6 << 18 };
enum { SPECK_SIDE = 4 };

// A draw's fate is that of the shape that came nearest to being seen.
typedef enum {
  UNKNOWN,
  NOT_A_NUMBER,
  OFF_SCREEN,
  BEHIND,
  TOO_NEAR,
  TOO_FAR,
  SCISSORED,
  FLAT,
  CULLED,
  SPECK,
  VISIBLE
} Fate;

typedef struct {
  float least[2], most[2];
} Box;

static const Box NOWHERE = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};

typedef struct {
  Fate fate;
  Box seen, all;   // in pixels
  float centre[4]; // of its bounds in clip space
  float size;
} Landing;

typedef struct {
  Spot spot;
  Landing first;
  Fate fate;
  int frame;
  bool moves, has_perspective;
  uint64_t camera, program; // the second only where the vertex shader is the user's
  float density;
  int width, height; // of its target
} Site;

static TABLE(Site) sites;
static TABLE(Program *) capturers;
static Map seeing_cameras;

static const Program *capturer_for(const Compiled *compiled) {
  size_t count = capturers.records.count;
  Program **capturer = TABLE_AT(capturers, compiled->hash | 1);
  if (capturers.records.count == count) return *capturer;
  char *vertex = compiled->listings[GLSL_VERTEX]->text;
  char *fragment = string_format("%.*s\nvoid main() {}\n", (int)strcspn(vertex, "\n"), vertex);
  *capturer = program_new_variant(compiled->program, (char *[3]){vertex, fragment}, true);
  free(fragment);
  return *capturer;
}

static void include(Box *box, const Box *other) {
  for (int i = 0; i < 2; i++) {
    box->least[i] = fminf(box->least[i], other->least[i]);
    box->most[i] = fmaxf(box->most[i], other->most[i]);
  }
}

static Box box_of_rect(Rect rect) {
  return (Box){{(float)rect.x, (float)rect.y},
               {(float)rect.x + (float)rect.width, (float)rect.y + (float)rect.height}};
}

static Box within(Box box, Rect rect) {
  Box limit = box_of_rect(rect);
  for (int i = 0; i < 2; i++) {
    box.least[i] = fmaxf(box.least[i], limit.least[i]);
    box.most[i] = fminf(box.most[i], limit.most[i]);
  }
  return box;
}

static bool is_empty(Box box) { return box.least[0] >= box.most[0] || box.least[1] >= box.most[1]; }

static Box padded(Box box, float margin) {
  return (Box){{box.least[0] - margin, box.least[1] - margin}, {box.most[0] + margin, box.most[1] + margin}};
}

// A shape that passes the eye may reach anywhere.
static Box pixels_of(float (*corners)[4], int count, Rect viewport) {
  Box box = NOWHERE;
  for (int i = 0; i < count; i++) {
    if (!(corners[i][3] > 0)) return box_of_rect(viewport);
    float x = (float)viewport.x + (corners[i][0] / corners[i][3] + 1) / 2 * (float)viewport.width;
    float y = (float)viewport.y + (corners[i][1] / corners[i][3] + 1) / 2 * (float)viewport.height;
    include(&box, &(Box){{x, y}, {x, y}});
  }
  return box;
}

static bool all_beyond(float (*corners)[4], int count, int axis, float side) {
  for (int i = 0; i < count; i++)
    if (side * corners[i][axis] <= corners[i][3]) return false;
  return true;
}

static Fate clipping_of(float (*corners)[4], int count) {
  bool in_front = false;
  for (int i = 0; i < count; i++) {
    if (isnan(corners[i][0] + corners[i][1] + corners[i][2] + corners[i][3])) return NOT_A_NUMBER;
    in_front |= corners[i][3] > 0;
  }
  if (!in_front) return BEHIND;
  for (int plane = 0; plane < 4; plane++)
    if (all_beyond(corners, count, plane / 2, plane % 2 ? 1 : -1)) return OFF_SCREEN;
  return all_beyond(corners, count, 2, -1) ? TOO_NEAR : all_beyond(corners, count, 2, 1) ? TOO_FAR : VISIBLE;
}

// The determinant of x, y and w is twice the area on the screen, times the three w.
static Fate facing_of(float (*corners)[4], const Pipeline *pipeline) {
  double area = 0, scale = 1;
  for (int i = 0; i < 3; i++) {
    const float *next = corners[(i + 1) % 3], *last = corners[(i + 2) % 3];
    area += corners[i][3] * ((double)next[0] * last[1] - (double)next[1] * last[0]);
    scale *= corners[i][3];
  }
  if (fabs(area) <= 1e-14 * fabs(scale)) return pipeline->wire ? VISIBLE : FLAT;
  return pipeline->cull == (area > 0 ? CULL_FRONT : CULL_BACK) ? CULLED : VISIBLE;
}

static void land_shape(Landing *landing, float (*corners)[4], int count, const ExamDraw *draw) {
  enum { LARGEST_POINT = 256 };
  const Pipeline *pipeline = draw->pipeline;
  Fate fate = clipping_of(corners, count);
  Box box = pixels_of(corners, count, pipeline->viewport);
  include(&landing->all, &box);
  float thickness = count > 1              ? pipeline->line_width
                    : pipeline->point_size ? pipeline->point_size
                                           : LARGEST_POINT;
  box = within(padded(box, thickness / 2 + 1), texture_rect(draw->submission->pass->canvas));
  if (fate == VISIBLE && is_empty(within(box, pipeline->viewport))) fate = OFF_SCREEN;
  if (fate == VISIBLE && pipeline->has_scissor && is_empty(within(box, pipeline->scissor))) fate = SCISSORED;
  if (fate == VISIBLE && count == 3) fate = facing_of(corners, pipeline);
  if (fate == VISIBLE) include(&landing->seen, &box);
  if (fate > landing->fate) landing->fate = fate;
}

static void measure(Landing *landing, float (*corners)[4], size_t count) {
  for (int axis = 0; axis < 4; axis++) {
    float least = INFINITY, most = -INFINITY;
    for (size_t i = 0; i < count; i++) {
      least = fminf(least, corners[i][axis]);
      most = fmaxf(most, corners[i][axis]);
    }
    landing->centre[axis] = (least + most) / 2;
    landing->size = fmaxf(landing->size, most - least);
  }
}

static bool has_perspective(const Pass *pass) { return pass->projection.m[11] != 0; }

// Geometry of about a unit, drawn where the units are pixels.
static bool is_speck(const Landing *landing, const Submission *submission) {
  const Box *box = &landing->all;
  const Texture *canvas = submission->pass->canvas;
  float side = SPECK_SIDE * canvas->density;
  bool at_origin = box->most[0] <= side && box->least[1] >= (float)canvas->spec.height - side;
  return submission->range.primitive < PRIMITIVE_LINES && !has_perspective(submission->pass) &&
         !pass_info.output && box->most[0] - box->least[0] <= side && box->most[1] - box->least[1] <= side &&
         (float)canvas->spec.width > 4 * side && (at_origin || submission->has_normals);
}

static Landing land(const ExamDraw *draw) {
  const DrawRange *range = &draw->submission->range;
  const Compiled *compiled = &draw->shader->compiled;
  size_t count = range_corner_count(range);
  if (count == 0) return (Landing){.seen = NOWHERE};
  const Program *capturer =
      count <= MAX_CORNERS && !draw->shader->has_storage ? capturer_for(compiled) : NULL;
  if (!capturer) return (Landing){VISIBLE, .seen = box_of_rect(texture_rect(draw->submission->pass->canvas))};
  float(*corners)[4] = memory_new(count, sizeof *corners);
  program_use_variant(capturer, compiled->program);
  command_capture(range, corners, count);
  program_use(compiled->program);
  Landing landing = {.seen = NOWHERE, .all = NOWHERE};
  int each = primitive_corners(range->primitive);
  for (size_t i = 0; i < count; i += (size_t)each) land_shape(&landing, corners + i, each, draw);
  measure(&landing, corners, count);
  free(corners);
  if (landing.fate == VISIBLE && is_speck(&landing, draw->submission)) landing.fate = SPECK;
  return landing;
}

static void note_landing(Site *site, const Landing *landing, const ExamDraw *draw) {
  const Pass *pass = draw->submission->pass;
  if (site->fate == UNKNOWN) {
    site->first = *landing;
    site->program = draw->shader->compiled.own_vertex ? draw->shader->compiled.hash : 0;
    site->has_perspective = has_perspective(pass);
    site->density = pass->canvas->density;
    site->width = pass->canvas->spec.width;
    site->height = pass->canvas->spec.height;
  } else if (site->frame != exam.frame) {
    for (int i = 0; i < 4; i++)
      site->moves |= fabsf(landing->centre[i] - site->first.centre[i]) > 1e-3F * landing->size;
  }
  site->frame = exam.frame;
  if (landing->fate > site->fate) site->fate = landing->fate;
}

Rect exam_geometry_draw(const ExamDraw *draw, Spot spot, bool wants_area) {
  const Pass *pass = draw->submission->pass;
  Site *site = TABLE_AT(sites, exam_key(spot, 0));
  Landing landing = {.seen = NOWHERE};
  if (wants_area || site->fate != VISIBLE) {
    landing = land(draw);
    note_landing(site, &landing, draw);
  }
  if (!site->spot.file) {
    const Compiled *compiled = &draw->shader->compiled;
    site->spot =
        spot.line || !compiled->own_vertex
            ? spot
            : exam_spot_in_shader(glsl_listing_find(compiled->listings[GLSL_VERTEX], "gl_Position"), spot);
  }
  // Drawing points as sprites alters x and y in the projection, but leaves depth alone.
  site->camera = hash_bytes(hash_bytes(pass->canvas->serial, &pass->view, sizeof pass->view),
                            pass->projection.m + 10, 2 * sizeof(float)) |
                 1;
  if (site->fate == VISIBLE) *map_slot(&seeing_cameras, site->camera) = 1;
  if (is_empty(landing.seen)) return (Rect){0};
  int x = (int)landing.seen.least[0], y = (int)landing.seen.least[1];
  return (Rect){x, y, (int)ceilf(landing.seen.most[0]) - x, (int)ceilf(landing.seen.most[1]) - y};
}

static void report_off_screen(const Site *site) {
  const Box *box = &site->first.all;
  float x = (box->least[0] + box->most[0]) / 2, y = (float)site->height - (box->least[1] + box->most[1]) / 2;
  const char *advice =
      site->has_perspective
          ? "Aim the camera at it with gfx.look_at, or call gfx.screen() first if it is meant to be 2D."
          : "Check its coordinates, and the transforms before it.";
  if (site->has_perspective || !isfinite(x + y))
    exam_report(site->spot, true, advice,
                "this geometry is off screen: all of it lies outside the camera's view");
  else
    exam_report(site->spot, true, advice,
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
    [CULLED] = {"this geometry is wholly culled: every face in view is turned the wrong way",
                "Reverse the order of its vertices, move the camera round or outside it, or call "
                "gfx.cull(\"off\")."},
    [SPECK] = {"this geometry is only a few pixels across, since without a camera the units are pixels",
               "Set one with gfx.orbit(), gfx.perspective or gfx.ortho, or give it a size in pixels."},
};

// In a scene that shows other things, what moves or can be moved to is just out of sight for now.
static bool is_mistake(const Site *site) {
  if (site->fate == UNKNOWN || site->fate == VISIBLE) return false;
  if (site->fate == FLAT || site->fate == SPECK) return exam.always_blank;
  if (site->fate == NOT_A_NUMBER || map_get(&seeing_cameras, site->camera) < 0) return true;
  return site->fate == CULLED ? !site->moves : !site->moves && !exam.reads_input;
}

void exam_geometry_conclude(void) {
  ARRAY_EACH (site, sites.records) {
    if (!is_mistake(site)) continue;
    Spot declared;
    const char *unset = exam_unset_uniform(site->program, &declared);
    if (unset && site->fate != OFF_SCREEN)
      exam_report(site->spot, true, "A uniform with no value is 0: give it one with s:set.",
                  "%s, and its shader's uniform '%s' is never set", EXPLANATIONS[site->fate].problem, unset);
    else if (site->fate == OFF_SCREEN)
      report_off_screen(site);
    else
      exam_report(site->spot, true, EXPLANATIONS[site->fate].advice, "%s", EXPLANATIONS[site->fate].problem);
  }
}

void exam_geometry_close(void) {
  ARRAY_EACH (capturer, capturers.records) program_free(*capturer);
  TABLE_FREE(capturers);
  TABLE_FREE(sites);
  map_free(&seeing_cameras);
}
