#include "debug/preview.h"

#include "base/embedded.h"
#include "base/log.h"
#include "base/root.h"
#include "base/text.h"
#include "gpu/blend.h"
#include "gpu/command.h"
#include "gpu/target.h"

#include <math.h>

const float FLAW_COLORS[FLAW_NONE][3] = {[FLAW_NAN] = {1, 0, 1},
                                         [FLAW_INFINITE] = {0, 1, 1},
                                         [FLAW_NEGATIVE] = {0.2F, 0.4F, 1},
                                         [FLAW_ABOVE_ONE] = {1, 0.6F, 0}};

enum { THINNEST_SHARE = 8 };

static const float BACKDROP[] = {0.045F, 0.05F, 0.07F, 1};

// One for each shape, with and without marks, so that none pays for the others.
static Program *programs[SHAPE_COUNT][2];

static Program *program_for(TextureShape shape, bool marks) {
  if (programs[shape][marks]) return programs[shape][marks];
  char *texts[PROGRAM_STAGES] = {
      string_format("#version 330 core\n%s", embedded_find("shaders/builtin/preview.vert")->bytes),
      string_format("#version 330 core\n#define SHAPE %d\n#define MARKS %d\n%s", shape, marks,
                    embedded_find("shaders/builtin/preview.frag")->bytes)};
  ProgramFailure failure = {0};
  programs[shape][marks] = program_new(texts, &failure);
  if (failure.log) log_warning(NULL, 0, "the driver refused the inspector's shader: %s", failure.log);
  free(failure.log);
  free(texts[0]);
  free(texts[1]);
  return programs[shape][marks];
}

// A float canvas's alpha is as likely to be data as cover.
Preview preview_of(Texture *texture) {
  PixelLayout layout = format_layout(texture->spec.format);
  return (Preview){.colors = texture,
                   .is_opaque = texture->spec.is_canvas && layout.type >= CHANNEL_HALF,
                   .is_chequered = true,
                   .channel = layout.channels == 1 ? 0 : PREVIEW_ALL_CHANNELS,
                   .white = 1};
}

void preview_stretch(Preview *preview, const Survey *survey) {
  float least = INFINITY, most = -INFINITY;
  for (int i = 0; i < 4; i++) {
    if (preview->channel == PREVIEW_ALL_CHANNELS ? i == 3 : i != preview->channel) continue;
    least = fminf(least, survey->least[i]);
    most = fmaxf(most, survey->most[i]);
  }
  if (least >= most) return;
  preview->black = least;
  preview->white = most;
}

Placement preview_fit(const Texture *texture, Rect room) {
  int width, height;
  flat_view_size(texture, &width, &height);
  double scale = fmin((double)room.width / width, (double)room.height / height);
  double thinnest = fmin(room.width, room.height) / THINNEST_SHARE;
  double across = fmax(width * scale, thinnest), down = fmax(height * scale, thinnest);
  return (Placement){room.x + floor((room.width - across) / 2 + 1e-6),
                     room.y + floor((room.height - down) / 2 + 1e-6), across / width, down / height};
}

static void set(const Program *program, const char *name, const double *values) {
  ARRAY_EACH (uniform, program->uniforms)
    if (strcmp(uniform->name, name) == 0) program_set(uniform, values, uniform->length);
}

static void bind(const Program *program, const char *name, Texture *texture) {
  ARRAY_EACH (uniform, program->uniforms)
    if (strcmp(uniform->name, name) == 0)
      texture_bind(texture, uniform->unit, texture->spec.shape,
                   (Sampling){.overrides = true, .filter = FILTER_NEAREST});
}

static void set_look(const Program *program, const Preview *preview) {
  const Texture *texture = preview->colors;
  double flaw_colors[3 * FLAW_NONE];
  for (int i = 0; i < 3 * FLAW_NONE; i++) flaw_colors[i] = FLAW_COLORS[i / 3][i % 3];
  bind(program, "colors", preview->colors);
  bind(program, "marked", preview->marked);
  set(program, "size", (double[]){texture->spec.width, texture->spec.height});
  set(program, "starts_at_top", (double[]){flat_view_starts_at_top(texture)});
  set(program, "is_srgb", (double[]){texture->spec.srgb});
  set(program, "is_opaque", (double[]){preview->is_opaque});
  set(program, "is_chequered", (double[]){preview->is_chequered});
  set(program, "is_premultiplied", (double[]){texture->storage.alpha != ALPHA_STRAIGHT});
  set(program, "channel", (double[]){texture->spec.is_mask ? 3 : preview->channel});
  set(program, "range", (double[]){preview->black, preview->white});
  set(program, "tolerance", (double[]){FLAW_TOLERANCE});
  set(program, "flaw_colors", flaw_colors);
}

static int clamped(double value, int most) { return (int)fmin(fmax(value, 0), most); }

static void draw_cell(const Program *program, Rect cell, Placement placement, Texture *output) {
  int width = output->spec.width, height = output->spec.height;
  double x = placement.x + cell.x * placement.scale_x, y = placement.y + cell.y * placement.scale_y;
  int left = clamped(round(x), width), top = clamped(round(y), height);
  int right = clamped(round(x + cell.width * placement.scale_x), width);
  int bottom = clamped(round(y + cell.height * placement.scale_y), height);
  set(program, "placement", (double[]){x, height - y, 1 / placement.scale_x, 1 / placement.scale_y});
  pipeline_apply(&(Pipeline){.blend = blend_factors(BLEND_NONE),
                             .viewport = {left, height - bottom, right - left, bottom - top}});
  command_end_feeding();
  command_draw(&(DrawRange){.count = 3, .instances = 1});
}

static bool fit_output(Texture **output, int width, int height) {
  if (*output && (*output)->spec.width == width && (*output)->spec.height == height) return true;
  TextureSpec spec = {
      .width = width, .height = height, .filter = FILTER_NEAREST, .is_canvas = true, .is_uncharged = true};
  Error ignored;
  object_drop(*output);
  *output = texture_new(&spec, NULL, format_layout(spec.format), &ignored);
  return *output != NULL;
}

bool preview_draw(const Preview *preview, Placement placement, int width, int height, Texture **output) {
  const Program *program = program_for(preview->colors->spec.shape, preview->marked != NULL);
  if (!program || !fit_output(output, width, height)) return false;
  program_use(program);
  set_look(program, preview); // may resolve the textures, so it goes before the output is bound
  target_clear(*output, &(Clear){.color = BACKDROP});
  for (int cell = 0; cell < flat_view_cell_count(preview->colors); cell++) {
    set(program, "cell", (double[]){cell});
    draw_cell(program, flat_view_cell(preview->colors, cell), placement, *output);
  }
  return true;
}

static void release(void) {
  for (int i = 0; i < 2 * SHAPE_COUNT; i++) program_free(programs[i / 2][i % 2]);
}
ROOT_STATE(programs, LIFETIME_CONTEXT, release)
