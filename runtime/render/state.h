// The drawing state and its stack. The state holds a reference to each object that it names.
#pragma once

#include "base/material.h"
#include "base/matrix.h"
#include "glsl/rewrite/rewrite.h"
#include "gpu/blend.h"
#include "gpu/target.h"
#include "gpu/uniforms.h"

enum { STATE_MAX_DEPTH = 1024 };

typedef struct Shader Shader;
typedef struct Font Font;

typedef enum { ALIGN_LEFT, ALIGN_CENTER, ALIGN_RIGHT } Align;
typedef enum { ANCHOR_TOP, ANCHOR_MIDDLE, ANCHOR_BASELINE, ANCHOR_BOTTOM } Anchor;

typedef enum { LIGHT_OFF, LIGHT_FROM_CAMERA, LIGHT_IN_WORLD } LightKind;

typedef struct {
  LightKind kind;
  float direction[3]; // the way it travels
  float color[3], ambient[3];
} Light;

enum { GRADIENT_MAX_STOPS = 16 };

// It never changes, and the passes that name it count their references.
typedef struct {
  int references;
  struct {
    // Takes x, y and 1 in model space to a point whose x, or whose length, is the place among the stops.
    float rows[2][3];
    int is_radial, count;
    float stops[GRADIENT_MAX_STOPS], colors[GRADIENT_MAX_STOPS][4];
  } ramp;
} Gradient;

// Code that is added to whatever shader draws, and the values of its uniforms.
typedef struct {
  const GlslInjection *code; // lasts as long as the context
  const UniformSet *values;
} Injection;

// Its holder retains the maps, any of which may be NULL.
typedef struct {
  MaterialSpec spec;
  Texture *maps[MAP_COUNT];
} Material;

typedef struct {
  uint32_t count;
  PunctualLight each[MAX_LIGHTS];
} Lights;

// What a sketch has said of materials and their light. The setups that share it count their references.
typedef struct {
  int references;
  bool has_material, has_lights, has_environment;
  Material material;
  Lights lights;
  Texture *environment; // NULL for the studio
  float intensity;
} Scenery;

typedef enum {
  PURPOSE_PICTURE,
  PURPOSE_SHADOWED,
  PURPOSE_GATHERING, // nothing is drawn: meshes are listed, to cast shadows
  PURPOSE_INTERNAL,  // it prepares light or shadows, and no observer is shown the draws
} Purpose;

// What draws must share to be batched.
typedef struct {
  union {
    Texture *canvas;
    Texture *canvases[TARGET_MAX_OUTPUTS]; // NULL past the last
  };
  Shader *shader; // NULL for the built-in one
  // Each of these three may be NULL, and render/derived.h adds it to the shader.
  Gradient *gradient;
  Texture *clip;              // a mask of the canvas's size
  const Injection *injection; // for draws that are made at once
  Matrix view, projection;
  Pipeline pipeline;
  Light light;
  BlendMode blend_mode;
  int layer; // of the canvas
  Purpose purpose;
} Pass;

typedef enum { CAP_BUTT, CAP_ROUND, CAP_SQUARE } LineCap;
typedef enum { JOIN_MITER, JOIN_ROUND, JOIN_BEVEL } LineJoin;
enum { MAX_DASHES = 16 };

// All zeros is the default.
typedef struct {
  LineCap cap;
  LineJoin join;
  float miter_limit; // 0 leaves it to what is drawn
  int dash_count;
  float dashes[MAX_DASHES], dash_offset; // logical units
} LineStyle;

// The part that changes rarely, and that a push copies only once it does.
typedef struct {
  Pass pass;
  Matrix view_projection;
  Texture *texture;
  Scenery *scenery; // NULL until a sketch sets any of it
  Font *font;       // NULL for the built-in one
  struct {
    const Texture *canvas; // NULL outside gfx.shadows
    Purpose purpose;       // of the pass, whenever that is its target
  } shadowed;
  Align text_align;
  Anchor text_anchor;
  float line_width, point_size; // logical units
  LineStyle line;
  bool outline;
} Setup;

typedef struct {
  Matrix model;
  float color[4];
  bool saved_setup;
} StateLevel;

// Every frame and top level starts it afresh.
typedef struct {
  Matrix model;
  float color[4];
  Setup setup;            // change it through state_edit
  unsigned setup_version; // changes whenever the setup may have
  unsigned resets;        // so it differs for each frame and top level
  // The rest is the stack, and is private.
  int depth;
  StateLevel levels[STATE_MAX_DEPTH];
  Setup saved_setups[STATE_MAX_DEPTH];
} DrawState;

extern DrawState state;
extern const Light DEFAULT_LIGHT;

// Empties the stack and restores every default, drawing into `screen`. NULL lets go of everything.
void state_reset(Texture *screen);
bool state_push(Error *error);
bool state_pop(Error *error);
int state_depth(void);

Setup *state_edit(void);
// The setup's own, to change.
Scenery *state_edit_scenery(void);
void state_set_view(const Matrix *view);
void state_set_projection(const Matrix *projection);
void state_set_blend(BlendMode mode);
// Takes over the reference. Accepts NULL.
void state_set_gradient(Gradient *gradient);
// Also resets the viewport, scissor and clip, and goes back to 2D.
void state_set_canvas(Texture *canvas);
// The first canvas, for reading or clearing its current layer at once.
Texture *state_target(void);
// Adds another output, after state_set_canvas.
void state_add_canvas(Texture *canvas);
// Pixel projection for the current target, identity view and model, no depth test.
void state_use_2d(void);

// After a canvas has changed size, moves each viewport and 2D projection that fitted it, in the stack too.
// `was` has its old size and density.
void state_follow_resize(const Texture *canvas, const Texture *was);

// Turns depth testing on, unless some test is on already.
void state_test_depth(void);

// The viewport's width over its height.
double state_aspect(void);
// A rectangle in logical units from the top left, as pixels of the current target.
Rect state_to_pixels(double x, double y, double width, double height);
// Whether y runs up the screen, as in 3D, so that pictures and text must be laid out the other way.
static inline bool state_y_is_up(void) { return state.setup.pass.projection.m[5] > 0; }
// The culling that hides the far side of what is drawn with this model matrix.
Cull state_far_side(const Matrix *model);
// Roughly how many pixels one unit of model space covers at a point.
float state_pixels_per_unit(float x, float y);

// A mask takes coverage in place of colour.
static inline bool pass_draws_mask(const Pass *pass) { return pass->canvas->spec.is_mask; }
static inline bool pass_has_perspective(const Pass *pass) { return pass->projection.m[11] != 0; }
// In the world.
void pass_light_direction(const Pass *pass, float direction[3]);
int pass_output_count(const Pass *pass);
// Whether the texture is one of the outputs, or the depth of one.
bool pass_draws_into(const Pass *pass, const Texture *texture);
void pass_retain(const Pass *pass);
void pass_drop(const Pass *pass);

void material_retain(const Material *material);
void material_drop(const Material *material);
Sampling map_sampling(const MapUse *use);
