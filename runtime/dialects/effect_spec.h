// A shader of any dialect, described as passes, targets and inputs for the one pass runner. A description
// owns every string, source and pixel block that it points to, unless the pointer is const.
#pragma once

#include "base/wrap.h"
#include "dialects/stand_in.h"
#include "glsl/glsl.h"

// An effect that makes sound draws stereo samples into red and green, row after row, from the one that this
// names.
#define EFFECT_FIRST_SAMPLE GLSL_RESERVED_PREFIX "first_sample"
enum { EFFECT_SAMPLES_IN_ROW = 256 };

enum { EFFECT_MAX_PASSES = 64, EFFECT_MAX_FILE_BYTES = 16 << 20, EFFECT_OUTPUT = -1 };

// What the host can supply. Each is padded or cut to the type that the shader declares.
typedef enum {
  HOST_TIME,
  HOST_DELTA,
  HOST_FRAME_RATE,
  HOST_FRAME,           // counts from 0 at the effect's first use if it has feedback
  HOST_DATE,            // year, month from 1, day, seconds since midnight
  HOST_DATE_FROM_ZERO,  // the same with the month from 0
  HOST_RESOLUTION,      // the pass's own target: width, height, 1
  HOST_RATIO,           // its width over its height
  HOST_SURFACE_SIZE,    // that ratio, and 1
  HOST_MOUSE_UNIT,      // 0 to 1; the centre until it has moved
  HOST_MOUSE_SHADERTOY, // as iMouse
  HOST_PROGRESS,        // sweeps from 0 to 1 and back
  HOST_FACE_BASIS,      // a mat3; in a cube pass, HOST_FACE_BASIS * vec3(2 * uv - 1, 1) is the direction
  HOST_MODEL,
  HOST_VIEW, // once the scene is drawn, its camera holds for the passes that follow
  HOST_PROJECTION,
  HOST_MVP,
  HOST_VIEW_NORMAL_MATRIX, // for normals in view space
  HOST_CAMERA,             // its position
  HOST_CAMERA_DISTANCE,    // from the origin
  HOST_NEAR,
  HOST_FAR,
  HOST_INVERSE_VIEW,
  HOST_INVERSE_PROJECTION,
  HOST_VALUE_COUNT,
} HostValue;

typedef struct {
  const char *name; // NULL ends a list
  HostValue value;
} HostUniform;

typedef enum { PRECISION_BYTE, PRECISION_HALF, PRECISION_FLOAT } Precision;

// An RGBA picture that passes draw into, unblended. It starts as zeros, and lasts from frame to frame and, by
// its name, over an edit. A pass that reads its own target, or a later pass's, sees the last frame's.
typedef struct {
  char *name;
  Precision precision;
  char *width, *height; // for size_expression_evaluate; NULL is the output's
  bool is_cube;         // a pass into it runs once for each face
} EffectTarget;

typedef enum {
  FEED_IMAGE,    // a picture: the user's, else `path`, else `pixels`, else the stand-in
  FEED_TARGET,   // `target`, unless the user names an image for its slot
  FEED_KEYBOARD, // 256x3: held, pressed and toggled, by JavaScript key code
  // These two read `path`, else the device if `is_live`, else a stand-in that moves.
  FEED_VIDEO, // unless the user names an image for its slot
  FEED_SOUND, // unless the user names a sound
} Feed;

// How a sound's analysis is laid out in a texture.
typedef enum {
  SOUND_AS_SHADERTOY,
  SOUND_AS_GLSLVIEWER,
  SOUND_AS_ISF_WAVE,
  SOUND_AS_ISF_SPECTRUM
} SoundLayout;
enum { SOUND_MAX_WIDTH = 4096 };

// What a shader can be told of a video or a sound.
typedef enum {
  STREAM_TIME,
  STREAM_DURATION,
  STREAM_RATE,
  STREAM_FRAME,
  STREAM_FRAMES,
  STREAM_FACTS
} StreamFact;

typedef enum { SAMPLE_AS_IT_IS, SAMPLE_NEAREST, SAMPLE_LINEAR, SAMPLE_MIPMAP } SampleFilter;

// What a sampler reads, unless a script sets it.
typedef struct {
  char *sampler;
  char *size_uniform; // gets width, height and depth; may be NULL, or an element such as "sizes[2]"
  char *fact_uniforms[STREAM_FACTS]; // the same, if it reads a video or a sound
  bool is_empty;                     // it reads black and has no size, until a script sets it
  Feed feed;
  int target;
  // Images that the user names go to slots 1, 2... in order. Inputs may share a slot; 0 is none.
  int slot;
  // Under gfx.effect, the lowest such slot that the script has not set gets the target's picture so far.
  bool takes_picture;
  char *path; // a file that exists; the runner loads and watches it
  bool is_live;
  SoundLayout layout;
  int sound_width;
  bool top_row_first, srgb;
  Texels texels; // all zeros for none
  StandIn stand_in;
  SampleFilter filter; // with SAMPLE_AS_IT_IS, `wrap` is the texture's own too
  Wrap wrap;
} EffectInput;

// A pass draws a quad whose a_position runs from -1 to 1, with a_uv (also called a_texcoord) from 0 to 1 and
// identity matrices. A vertex shader should write u_mvp * a_position, so that the last pass also serves
// gfx.shader on any shape. Luster's own `u_` uniforms work in every pass.
typedef struct {
  // A dialect gives only the first two, and NULL for the built-in vertex stage.
  union {
    GlslSource *stages[GLSL_STAGES];
    struct {
      GlslSource *vertex, *fragment, *compute;
    };
  };
  int target;       // EFFECT_OUTPUT for the last pass, and for no other
  bool draws_scene; // draws the user's model, if there is one, with a camera and depth, in place of the quad
  bool holds_data;  // the scene is drawn unblended, over zeros
  bool has_plain_vertex; // a dialect wrote it, and it places vertices as the built-in one does
  bool may_leave_gaps;   // it has the user's vertex shader, or once compiled is known to discard
  ARRAY(EffectInput) inputs;
} EffectPass;

typedef enum { CONTROL_NONE, CONTROL_SLIDER, CONTROL_TOGGLE, CONTROL_COLOR, CONTROL_MENU } ControlKind;

// The `param` function for each.
extern const char *const CONTROL_NAMES[];

// How a default is written in its file.
typedef enum {
  SYNTAX_LUA,
  SYNTAX_COMMENT,
  SYNTAX_SHARED_COMMENT, // one for several uniforms
  SYNTAX_INITIALISER,    // or an #iUniform line
  SYNTAX_ISF,
  SYNTAX_BUILT_IN,
} DefaultSyntax;

// A MIDI controller. All zeros is none.
typedef struct {
  bool is_bound;
  uint8_t control, channel; // the channel counts from 1, and 0 is any
} Knob;

// A uniform's or a script's default, and how a person would adjust it.
typedef struct {
  char *name;
  int count;
  double defaults[4], minimum[4], maximum[4];
  ControlKind control;
  ARRAY(char *) labels; // a menu's
  ARRAY(double) values;
  bool has_text_items; // the labels are what a script gets, and the values count them from 0
  bool is_whole, is_unsigned;
  bool is_event; // a toggle that is on only while it is pressed
  double step;   // 0 for none
  char *file;    // NULL for a default of the host's, which is not for tuning
  int line;
  DefaultSyntax syntax;
  bool lacks_default; // the file gives none
  bool shares_comment, has_guessed_range;
  Knob knobs[4]; // that move its components
} EffectParameter;

EffectParameter effect_parameter_copy(const EffectParameter *parameter);
void effect_parameter_free(EffectParameter *parameter);

// All zeros is an empty one.
typedef struct EffectSpec {
  const HostUniform *uniforms; // may be NULL
  SoundLayout layout;          // for a sound that the user names in place of an image
  struct EffectSpec *sound;    // an effect that makes its sound, or NULL
  ARRAY(EffectTarget) targets;
  ARRAY(EffectPass) passes;
  ARRAY(EffectParameter) parameters;
} EffectSpec;

void effect_spec_free(EffectSpec *spec);
// Once it is compiled, only a pass that can draw shapes is ever compiled again.
void effect_pass_drop_sources(EffectPass *pass);
// Adds an empty pass with a new fragment source. The pointer is good until the next pass is added.
EffectPass *effect_add_pass(EffectSpec *spec, int target, const GlslOptions *options);
// Makes the input one that takes the user's image for a slot, or the picture so far, or a test picture.
void effect_open_input(EffectInput *input, int slot);
// Makes it read a picture, a video or a sound, as the name suggests.
void effect_input_set_file(EffectInput *input, const char *path);
// Adds a last pass that shows a target, for an effect whose picture is also its own feedback.
void effect_add_showing_pass(EffectSpec *spec, int target, bool opaque);
