// The Book of Shaders and glslViewer: one file, compiled once for each pass with that pass's macro defined.
#include "dialects/glslviewer.h"

#include "base/log.h"
#include "base/text.h"
#include "dialects/shared.h"

#include <stdio.h>

// With no scene there is no camera, and these first ones get defaults instead.
enum { CAMERA_UNIFORMS = 4 };

static const HostUniform UNIFORMS[] = {
    {"u_camera", HOST_CAMERA},
    {"u_cameraDistance", HOST_CAMERA_DISTANCE},
    {"u_cameraNearClip", HOST_NEAR},
    {"u_cameraFarClip", HOST_FAR},
    SHARED_HOST_UNIFORMS,
    {"u_frame", HOST_FRAME},
    {"u_date", HOST_DATE_FROM_ZERO},
    {"u_inverseViewMatrix", HOST_INVERSE_VIEW},
    {"u_inverseProjectionMatrix", HOST_INVERSE_PROJECTION},
    {"u_modelMatrix", HOST_MODEL},
    {"u_viewMatrix", HOST_VIEW},
    {"u_projectionMatrix", HOST_PROJECTION},
    {"u_modelViewProjectionMatrix", HOST_MVP},
    {"u_normalMatrix", HOST_VIEW_NORMAL_MATRIX},
    {NULL, 0},
};

// With the macro BUFFER_0 the file fills u_buffer0, and so on. They run in this order.
typedef struct {
  const char *macro, *sampler;
  bool draws_scene;
  const char *missing_step; // what glslViewer goes on to do with it
} BufferKind;

static const BufferKind BUFFERS[] = {
    {"SCENE_BUFFER_", "u_sceneBuffer", true, NULL},    {"BUFFER_", "u_buffer", false, NULL},
    {"DOUBLE_BUFFER_", "u_doubleBuffer", false, NULL}, {"PYRAMID_", "u_pyramid", false, "Poisson fill"},
    {"FLOOD_", "u_flood", false, "jump flood"},
};

// Pictures of the scene that glslViewer draws with shaders of its own.
static const struct {
  const char *sampler, *target, *color;
} SCENE_PICTURES[] = {
    {"u_sceneNormal", "u_sceneNormal", "vec4(normalize(mat3(u_view) * v_normal), 1.0)"},
    {"u_scenePosition", "u_scenePosition", "u_view * v_position"},
    {"u_sceneDepth", GLSL_RESERVED_PREFIX "depth", "vec4(gl_FragCoord.zzz, 1.0)"},
};

static bool has_passes(const char *text) {
  for (const BufferKind *kind = BUFFERS; kind < BUFFERS + COUNT_OF(BUFFERS); kind++)
    if (strstr(text, kind->macro) && strstr(text, kind->sampler)) {
      char *macro = string_format("%s0", kind->macro);
      bool found = dialect_mentions(text, macro);
      free(macro);
      if (found) return true;
    }
  return dialect_mentions(text, "POSTPROCESSING") && strstr(text, "u_scene");
}

// Luster's own v_position and v_normal are vec3s.
static bool has_vec4_varyings(const char *text) {
  return dialect_declares_varying(text, "vec4", "v_position") ||
         dialect_declares_varying(text, "vec4", "v_normal");
}

static bool has_viewer_names(const char *text) {
  static const char *const NAMES[] = {"v_texcoord",
                                      "a_texcoord",
                                      "u_tex0",
                                      "u_tex1Resolution",
                                      "u_date",
                                      "u_modelMatrix",
                                      "u_viewMatrix",
                                      "u_projectionMatrix",
                                      "u_modelViewProjectionMatrix",
                                      "u_normalMatrix",
                                      "GLSLVIEWER",
                                      "PLATFORM_LINUX",
                                      "MODEL_VERTEX_NORMAL",
                                      "MODEL_VERTEX_TEXCOORD",
                                      "MODEL_VERTEX_COLOR",
                                      NULL};
  return dialect_mentions_any(text, NAMES) || strstr(text, "lygia/") || has_vec4_varyings(text);
}

// A script's own shader may have these too. Without a script, nothing else would give them a value.
static bool has_everyday_names(const DialectRequest *request) {
  static const char *const NAMES[] = {"u_light", "u_camera", "u_tex1", "u_cubeMap", "u_pixelDensity", NULL};
  return dialect_mentions_any(request->text, NAMES) || strstr(request->text, "Resolution") ||
         (request->has_model && dialect_mentions(request->text, "BACKGROUND"));
}

static bool detect(const DialectRequest *request) {
  const char *text = request->text;
  if (has_passes(text) || dialect_mentions(text, "u_tex0Resolution")) return true;
  Blob vertex = {0};
  Error unused; // a file that cannot be read is reported by whichever dialect goes on to load it
  if (request->vertex_path) file_read(request->vertex_path, GLSL_MAX_BYTES, &vertex, &unused);
  const char *vertex_text = vertex.bytes ? vertex.bytes : "";
  bool found = !dialect_is_lusters(text) && !dialect_is_lusters(vertex_text) &&
               (has_viewer_names(text) || has_viewer_names(vertex_text) ||
                (request->stands_alone && has_everyday_names(request)));
  free(vertex.bytes);
  return found;
}

typedef struct {
  const DialectRequest *request;
  EffectSpec *spec;
  Error *error;
  const GlslSource *plain; // the file with no pass's macro
} Builder;

static void define(Text *text, const char *name, const char *value) {
  text_addf(text, "#ifndef %s\n#define %s %s\n#endif\n", name, name, value);
}

// `macro` may be NULL. The caller frees the text.
static char *definitions(const DialectRequest *request, const char *macro, bool draws_scene) {
  Text text = {0};
  bool draws_model = draws_scene && request->has_model;
  define(&text, "GLSLVIEWER", "300");
  define(&text, "PLATFORM_LINUX", "");
  if (macro) define(&text, macro, "");
  if (request->has_model) {
    define(&text, "LIGHT_SHADOWMAP", "u_lightShadowMap");
    define(&text, "LIGHT_SHADOWMAP_SIZE", "2048.0");
  }
  if (draws_model) define(&text, "MODEL_VERTEX_NORMAL", "v_normal");
  if (draws_model && request->model_has_colors) define(&text, "MODEL_VERTEX_COLOR", "v_color");
  if (draws_model ? request->model_has_uvs : draws_scene)
    define(&text, "MODEL_VERTEX_TEXCOORD", "v_texcoord");
  return text.chars;
}

static bool read_fragment(const Builder *builder, GlslSource *source, const char *defines) {
  return glsl_add_text(source, defines, NULL, 1, NULL, builder->error) &&
         dialect_add_text(source, builder->request, builder->error);
}

// `target` is its name, or NULL for the output. `generated` takes the place of the user's fragment shader.
typedef struct {
  const char *target, *macro, *generated;
  bool draws_scene;
} PassPlan;

static bool add_pass(const Builder *builder, PassPlan plan) {
  const DialectRequest *request = builder->request;
  EffectSpec *spec = builder->spec;
  if (spec->passes.count == EFFECT_MAX_PASSES)
    return error_at(builder->error, request->path, 0, "too many passes: the limit is %d", EFFECT_MAX_PASSES);
  EffectPass *pass =
      effect_add_pass(spec, plan.target ? (int)spec->targets.count : EFFECT_OUTPUT, request->options);
  pass->draws_scene = plan.draws_scene;
  pass->holds_data = plan.target && strcmp(plan.target, "u_scene") != 0;
  if (plan.target)
    ARRAY_PUSH(spec->targets, (EffectTarget){.name = string_copy(plan.target), .precision = PRECISION_FLOAT});
  char *defines = definitions(request, plan.macro, plan.draws_scene);
  bool done = (plan.generated ? glsl_add_text(pass->fragment, plan.generated, NULL, 1, NULL, builder->error)
                              : read_fragment(builder, pass->fragment, defines)) &&
              (plan.draws_scene && request->vertex_path
                   ? dialect_add_vertex_file(pass, request, defines, builder->error)
                   : dialect_add_shared_vertex(pass, request->options, builder->error));
  free(defines);
  return done;
}

static bool add_buffers(const Builder *builder, const BufferKind *kind) {
  for (int number = 0; number <= EFFECT_MAX_PASSES; number++) {
    char macro[32], sampler[32];
    snprintf(macro, sizeof macro, "%s%d", kind->macro, number);
    snprintf(sampler, sizeof sampler, "%s%d", kind->sampler, number);
    if (!glsl_tests_macro(builder->plain, macro) || !glsl_mentions(builder->plain, sampler)) continue;
    if (kind->missing_step)
      log_warning(builder->request->path, 0, "glslViewer's %s is not supported: %s holds what %s draws",
                  kind->missing_step, sampler, macro);
    if (!add_pass(builder, (PassPlan){.target = sampler, .macro = macro, .draws_scene = kind->draws_scene}))
      return false;
  }
  return true;
}

static bool add_scene_pictures(const Builder *builder) {
  for (size_t i = 0; i < COUNT_OF(SCENE_PICTURES); i++) {
    if (!glsl_mentions(builder->plain, SCENE_PICTURES[i].sampler)) continue;
    char *text = string_format("varying vec4 v_position;\nvoid main() { gl_FragColor = %s; }\n",
                               SCENE_PICTURES[i].color);
    bool done = add_pass(
        builder, (PassPlan){.target = SCENE_PICTURES[i].target, .generated = text, .draws_scene = true});
    free(text);
    if (!done) return false;
  }
  // A target starts as zeros, but where nothing is drawn the depth is 1.
  static const char DEPTH[] = "uniform sampler2D luster_depth;\n"
                              "void main() {\n"
                              "  vec4 drawn = texture2D(luster_depth, v_uv);\n"
                              "  gl_FragColor = vec4(drawn.rgb + (1.0 - drawn.a), 1.0);\n"
                              "}\n";
  return !glsl_mentions(builder->plain, "u_sceneDepth") ||
         add_pass(builder, (PassPlan){.target = "u_sceneDepth", .generated = DEPTH});
}

static bool add_scene(const Builder *builder, const char *target) {
  static const char OVER[] =
      "uniform sampler2D luster_background, luster_foreground;\n"
      "void main() {\n"
      "  vec4 front = texture2D(luster_foreground, v_uv);\n"
      "  gl_FragColor = mix(texture2D(luster_background, v_uv), vec4(front.rgb, 1.0), front.a);\n"
      "}\n";
  if (!builder->request->has_model || !glsl_tests_macro(builder->plain, "BACKGROUND"))
    return add_pass(builder, (PassPlan){.target = target, .draws_scene = true});
  return add_pass(builder, (PassPlan){.target = "luster_background", .macro = "BACKGROUND"}) &&
         add_pass(builder, (PassPlan){.target = "luster_foreground", .draws_scene = true}) &&
         add_pass(builder, (PassPlan){.target = target, .generated = OVER});
}

static bool add_passes(const Builder *builder) {
  if (!add_scene_pictures(builder)) return false;
  for (size_t i = 0; i < COUNT_OF(BUFFERS); i++)
    if (!add_buffers(builder, &BUFFERS[i])) return false;
  if (!glsl_tests_macro(builder->plain, "POSTPROCESSING")) return add_scene(builder, NULL);
  return add_scene(builder, "u_scene") && add_pass(builder, (PassPlan){.macro = "POSTPROCESSING"});
}

static bool describe(const DialectRequest *request, EffectSpec *spec, Error *error) {
  spec->uniforms = UNIFORMS + (glslviewer_has_camera(request) ? 0 : CAMERA_UNIFORMS);
  spec->layout = SOUND_AS_GLSLVIEWER;
  GlslSource *plain = glsl_new(request->options);
  Builder builder = {request, spec, error, plain};
  char *defines = definitions(request, NULL, true);
  bool done = read_fragment(&builder, plain, defines) && add_passes(&builder);
  if (done) glslviewer_connect_uniforms(spec, request);
  free(defines);
  glsl_free(plain);
  return done;
}

const Dialect GLSLVIEWER_DIALECT = {"glslviewer", detect, describe};
