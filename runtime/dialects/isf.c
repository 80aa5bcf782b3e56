// The Interactive Shader Format, versions 1 and 2.
#include "base/log.h"
#include "base/path.h"
#include "base/text.h"
#include "dialects/dialect.h"
#include "dialects/isf_header.h"
#include "glsl/shader_text.h"
#include "os/filesystem.h"

#include <math.h>

// Only a transition gets the first.
static const HostUniform UNIFORMS[] = {
    {"progress", HOST_PROGRESS},
    {"TIME", HOST_TIME},
    {"TIMEDELTA", HOST_DELTA},
    {"DATE", HOST_DATE},
    {"FRAMEINDEX", HOST_FRAME},
    {"RENDERSIZE", HOST_RESOLUTION},
    {NULL, 0},
};

static const char DECLARATIONS[] = "uniform float TIME, TIMEDELTA;\n"
                                   "uniform vec4 DATE;\n"
                                   "uniform int FRAMEINDEX;\n"
                                   "uniform vec2 RENDERSIZE;\n"
                                   "#define isf_FragCoord (isf_FragNormCoord * RENDERSIZE)\n"
                                   "#define vv_FragNormCoord isf_FragNormCoord\n"
                                   "#define vv_FragCoord isf_FragCoord\n"
                                   "#define vv_vertShaderInit isf_vertShaderInit\n";

// A third argument is a mipmap bias, which shaders converted from Shadertoy pass.
static const struct {
  const char *name, *parameters, *type, *value;
} FUNCTIONS[] = {
    {"IMG_SIZE", "", "vec2", "vec2(textureSize(luster_image, 0))"},
    {"IMG_THIS_PIXEL", "", "vec4", "texture2D(luster_image, isf_FragNormCoord)"},
    {"IMG_THIS_NORM_PIXEL", "", "vec4", "texture2D(luster_image, isf_FragNormCoord)"},
    {"IMG_NORM_PIXEL", ", vec2 luster_at", "vec4", "texture2D(luster_image, luster_at)"},
    {"IMG_NORM_PIXEL", ", vec2 luster_at, float luster_bias", "vec4", "texture2D(luster_image, luster_at)"},
    {"IMG_PIXEL", ", vec2 luster_at", "vec4",
     "texture2D(luster_image, luster_at / vec2(textureSize(luster_image, 0)))"},
    {"IMG_PIXEL", ", vec2 luster_at, float luster_bias", "vec4", "IMG_PIXEL(luster_image, luster_at)"},
};

static const char *const MAIN_IMAGES[] = {"inputImage", "startImage", "endImage"};

// In the order of IsfType.
static const char *const GLSL_TYPES[] = {"bool", "bool",      "int",         "float",     "vec2",
                                         "vec4", "sampler2D", "samplerCube", "sampler2D", "sampler2D"};

typedef struct {
  const DialectRequest *request;
  IsfHeader header;
  char *vertex_path; // NULL for none
  Blob vertex;
  ARRAY(const IsfInput *) fitted; // each is first stretched into a target that follows the header's own
} Shader;

typedef struct {
  const char *text, *path;
  int first_line;
  bool is_vertex;
} StageCode;

// Other tools also lead a shader with JSON, and a port from ISF may keep its header.
static bool detect(const DialectRequest *request) {
  static const char *const keys[] = {"\"ISFVSN\"", "\"INPUTS\"",   "\"CATEGORIES\"",
                                     "\"CREDIT\"", "\u201CISFVSN", "\u201CINPUTS"};
  static const char *const names[] = {"RENDERSIZE",      "PASSINDEX",           "TIME",
                                      "FRAMEINDEX",      "IMG_NORM_PIXEL",      "IMG_PIXEL",
                                      "IMG_THIS_PIXEL",  "IMG_THIS_NORM_PIXEL", "isf_FragNormCoord",
                                      "vv_FragNormCoord"};
  size_t length;
  const char *text = request->text, *json = isf_header_find(text, &length);
  if (!json || dialect_declares_uniform(text, "TIME") || dialect_declares_uniform(text, "RENDERSIZE"))
    return false;
  if (dialect_defines_function(text, "mainImage") && !dialect_defines_function(text, "main")) return false;
  for (size_t i = 0; i < COUNT_OF(keys); i++)
    if (memmem(json, length, keys[i], strlen(keys[i]))) return true;
  for (size_t i = 0; i < COUNT_OF(names); i++)
    if (dialect_mentions(text, names[i])) return true;
  return false;
}

static void declare_image(Text *text, const char *name) {
  text_addf(text, "uniform sampler2D %s;\n", name);
  text_addf(text, "#define _%s_imgSize vec2(textureSize(%s, 0))\n", name, name);
  text_addf(text, "#define _%s_imgRect vec4(0, 0, textureSize(%s, 0))\n", name, name);
  text_addf(text, "#define _%s_flip false\n", name);
}

static void declare_inputs(Text *text, const IsfHeader *header) {
  ARRAY_EACH (input, header->inputs) {
    if (input->type >= ISF_IMAGE && input->type != ISF_CUBE)
      declare_image(text, input->parameter.name);
    else
      text_addf(text, "uniform %s %s;\n", GLSL_TYPES[input->type], input->parameter.name);
  }
  ARRAY_EACH (buffer, header->buffers) declare_image(text, buffer->target.name);
}

// Only those in use, since GLSL ES 1.00, which some shaders need, lacks textureSize.
static void add_functions(Text *text, const char *code, bool is_vertex, bool with_bodies) {
  bool includes = dialect_mentions(code, "include");
  for (size_t i = 0; i < COUNT_OF(FUNCTIONS); i++) {
    if (!includes && !dialect_mentions(code, FUNCTIONS[i].name)) continue;
    text_addf(text, "%s %s(sampler2D luster_image%s)", FUNCTIONS[i].type, FUNCTIONS[i].name,
              FUNCTIONS[i].parameters);
    text_addf(text, with_bodies ? " { return %s; }\n" : ";\n", FUNCTIONS[i].value);
  }
  if (!is_vertex) return;
  text_add(text, "void isf_vertShaderInit()");
  text_add(text, with_bodies ? " { gl_Position = u_mvp * a_position; isf_FragNormCoord = a_uv; }\n" : ";\n");
}

// Where the code declares isf_FragNormCoord itself, the functions that use it have to follow.
static bool add_stage(GlslSource *source, const Shader *shader, StageCode code, int pass, Error *error) {
  bool declares = dialect_declares_varying(code.text, "vec2", "isf_FragNormCoord");
  Text before = {0}, after = {0};
  text_add(&before, DECLARATIONS);
  if (!declares) text_add(&before, "varying vec2 isf_FragNormCoord;\n");
  // The driver can drop the other passes' code. As a constant, it would make `a[PASSINDEX - 1]` an error.
  text_addf(&before, "int PASSINDEX = %d;\n", pass);
  declare_inputs(&before, &shader->header);
  add_functions(&before, code.text, code.is_vertex, !declares);
  if (declares) add_functions(&after, code.text, code.is_vertex, true);
  bool added = glsl_add_text(source, before.chars, NULL, 1, NULL, error) &&
               glsl_add_text(source, code.text, code.path, code.first_line, shader->request->watch, error) &&
               (!after.chars || glsl_add_text(source, after.chars, NULL, 1, NULL, error));
  free(before.chars);
  free(after.chars);
  return added;
}

static bool add_vertex_stage(EffectPass *pass, const Shader *shader, int index, Error *error) {
  static const char *const WAYS_TO_PLACE[] = {
      "isf_vertShaderInit", "vv_vertShaderInit", "a_position", "gl_Vertex", "ftransform", "include", NULL};
  const char *text =
      shader->vertex_path ? string_skip_bom(shader->vertex.bytes) : "void main() { isf_vertShaderInit(); }\n";
  if (!dialect_mentions_any(text, WAYS_TO_PLACE))
    log_warning(shader->vertex_path, 0, "this never calls isf_vertShaderInit(), so it may draw nothing");
  pass->vertex = glsl_new(shader->request->options);
  pass->may_leave_gaps = shader->vertex_path != NULL;
  pass->has_plain_vertex = !shader->vertex_path;
  return add_stage(pass->vertex, shader, (StageCode){text, shader->vertex_path, 1, true}, index, error);
}

static char *find_vertex_file(const DialectRequest *request) {
  static const char *const extensions[] = {"vs", "VS", "vert"};
  if (request->vertex_path) return string_copy(request->vertex_path);
  const char *extension = path_extension(request->path);
  for (size_t i = 0; request->is_file && *extension && i < COUNT_OF(extensions); i++) {
    char *path = string_format("%.*s%s", (int)(extension - request->path), request->path, extensions[i]);
    if (path_is_file(path) && strcmp(path, request->path) != 0) return path;
    if (request->watch && i == 0) watch_missing(request->watch, path, GLSL_MAX_BYTES);
    free(path);
  }
  return NULL;
}

static void describe_audio(const IsfInput *input, EffectInput *sampler) {
  enum { USUAL_WIDTH = 512 };
  double wanted = input->parameter.maximum[0];
  sampler->feed = FEED_SOUND;
  sampler->layout = input->type == ISF_AUDIO ? SOUND_AS_ISF_WAVE : SOUND_AS_ISF_SPECTRUM;
  sampler->sound_width = wanted >= 1 ? (int)fmin(wanted, SOUND_MAX_WIDTH) : USUAL_WIDTH;
  sampler->is_live = true;
}

// NULL, after a warning, for a file that is not there.
static char *find_import(const Shader *shader, const IsfInput *input) {
  const DialectRequest *request = shader->request;
  char *folder = path_folder(request->path), *path = path_join(folder, input->path);
  free(folder);
  if (path_is_file(path)) return path;
  if (request->watch) watch_missing(request->watch, path, EFFECT_MAX_FILE_BYTES);
  log_warning(request->path, shader->header.line, "'%s' is missing, so %s shows noise", input->path,
              input->parameter.name);
  free(path);
  return NULL;
}

static bool is_users_image(const IsfInput *input) {
  return input && input->type == ISF_IMAGE && !input->is_imported;
}

// The names that ISF gives a meaning come first, wherever the header lists them.
static int rank_of(const IsfInput *input) {
  size_t rank = 0;
  while (rank < COUNT_OF(MAIN_IMAGES) && strcmp(MAIN_IMAGES[rank], input->parameter.name) != 0) rank++;
  return (int)rank;
}

static int slot_of(const IsfHeader *header, const IsfInput *input) {
  int slot = 1, rank = rank_of(input);
  ARRAY_EACH (other, header->inputs)
    slot += is_users_image(other) && (rank_of(other) < rank || (rank_of(other) == rank && other < input));
  return slot;
}

static EffectInput describe_sampler(const Shader *shader, const IsfInput *input) {
  EffectInput sampler = {.sampler = string_copy(input->parameter.name), .filter = SAMPLE_LINEAR};
  if (input->type == ISF_CUBE) {
    sampler.stand_in = STAND_IN_SKY;
    if (input->is_imported)
      log_warning(shader->request->path, shader->header.line,
                  "imported cube maps are not loaded, so %s shows a generated sky", sampler.sampler);
  } else if (input->is_imported) {
    sampler.path = find_import(shader, input);
    sampler.stand_in = STAND_IN_NOISE;
  } else if (input->type == ISF_IMAGE) {
    effect_open_input(&sampler, slot_of(&shader->header, input));
  } else {
    describe_audio(input, &sampler);
  }
  return sampler;
}

// ISF hosts run a filter at the size of its image, and many filters count on the two having the same pixels.
static bool assumes_image_fits(const Shader *shader) {
  const char *code = shader->request->text;
  return dialect_mentions(code, "IMG_PIXEL") && !dialect_mentions(code, "IMG_SIZE") &&
         (dialect_mentions(code, "gl_FragCoord") || dialect_mentions(code, "RENDERSIZE") ||
          shader->vertex_path);
}

static bool add_fitting_pass(EffectSpec *spec, Shader *shader, const IsfInput *input, Error *error) {
  EffectPass *pass = effect_add_pass(spec, (int)(shader->header.buffers.count + shader->fitted.count),
                                     shader->request->options);
  ARRAY_PUSH(shader->fitted, input);
  ARRAY_PUSH(pass->inputs, describe_sampler(shader, input));
  const char *name = input->parameter.name;
  char *text = string_format("uniform sampler2D %s;\nvoid main() { gl_FragColor = texture2D(%s, v_uv); }\n",
                             name, name);
  bool added = glsl_add_text(pass->fragment, text, NULL, 1, NULL, error);
  free(text);
  return added;
}

static bool add_fitting_passes(EffectSpec *spec, Shader *shader, Error *error) {
  if (!shader->request->stands_alone || !assumes_image_fits(shader)) return true;
  for (size_t i = 0; i < COUNT_OF(MAIN_IMAGES); i++) {
    const IsfInput *input = isf_header_input(&shader->header, MAIN_IMAGES[i]);
    if (is_users_image(input) && !add_fitting_pass(spec, shader, input, error)) return false;
  }
  return true;
}

static EffectInput read_target(const char *sampler, size_t target) {
  return (EffectInput){
      .sampler = string_copy(sampler), .feed = FEED_TARGET, .target = (int)target, .filter = SAMPLE_LINEAR};
}

static EffectInput describe_input(const Shader *shader, const IsfInput *input) {
  for (size_t i = 0; i < shader->fitted.count; i++)
    if (shader->fitted.items[i] == input)
      return read_target(input->parameter.name, shader->header.buffers.count + i);
  return describe_sampler(shader, input);
}

// A buffer that is not persistent is empty until a pass of the same frame has filled it.
static EffectInput describe_buffer(const IsfHeader *header, int buffer, int pass) {
  const char *name = header->buffers.items[buffer].target.name;
  bool filled = header->buffers.items[buffer].persistent;
  for (int earlier = 0; earlier < pass; earlier++) filled |= header->passes.items[earlier] == buffer;
  if (filled) return read_target(name, buffer);
  return (EffectInput){.sampler = string_copy(name), .texels = {TEXELS_FLAT, 1, 1, 1, memory_new(1, 4)}};
}

static bool add_pass(EffectSpec *spec, const Shader *shader, int index, Error *error) {
  const IsfHeader *header = &shader->header;
  EffectPass *pass = effect_add_pass(spec, header->passes.items[index], shader->request->options);
  ARRAY_EACH (input, header->inputs)
    if (input->type >= ISF_IMAGE) ARRAY_PUSH(pass->inputs, describe_input(shader, input));
  for (int buffer = 0; buffer < (int)header->buffers.count; buffer++)
    ARRAY_PUSH(pass->inputs, describe_buffer(header, buffer, index));
  StageCode code = {shader->request->text, shader->request->path, shader->request->first_line, false};
  return add_stage(pass->fragment, shader, code, index, error) &&
         add_vertex_stage(pass, shader, index, error);
}

static bool add_passes(EffectSpec *spec, Shader *shader, Error *error) {
  shader->vertex_path = find_vertex_file(shader->request);
  if (shader->vertex_path &&
      !watch_read(shader->request->watch, shader->vertex_path, GLSL_MAX_BYTES, &shader->vertex, error))
    return false;
  if (!shader_text_check(&shader->vertex, shader->vertex_path, error) ||
      !add_fitting_passes(spec, shader, error))
    return false;
  int last = (int)shader->header.passes.count - 1;
  for (int index = 0; index <= last; index++) {
    bool is_lost = index < last && shader->header.passes.items[index] == EFFECT_OUTPUT;
    if (!is_lost && !add_pass(spec, shader, index, error)) return false;
  }
  int shown = shader->header.passes.items[last];
  if (shown != EFFECT_OUTPUT) effect_add_showing_pass(spec, shown, false);
  return true;
}

static bool is_transition(const IsfHeader *header) {
  const IsfInput *progress = isf_header_input(header, "progress");
  return progress && progress->type == ISF_FLOAT && is_users_image(isf_header_input(header, "startImage")) &&
         is_users_image(isf_header_input(header, "endImage"));
}

// Its default would hold the sweep still.
static void drop_progress_parameter(EffectSpec *spec) {
  size_t index = 0;
  while (strcmp(spec->parameters.items[index].name, "progress") != 0) index++;
  effect_parameter_free(&spec->parameters.items[index]);
  ARRAY_REMOVE(spec->parameters, index);
}

static bool describe(const DialectRequest *request, EffectSpec *spec, Error *error) {
  Shader shader = {.request = request};
  bool described =
      isf_header_read(&shader.header, request->text, request->path, request->first_line, error) &&
      add_passes(spec, &shader, error);
  bool sweeps = is_transition(&shader.header);
  spec->uniforms = sweeps ? UNIFORMS : UNIFORMS + 1;
  isf_header_hand_over(&shader.header, spec);
  for (size_t i = 0; i < shader.fitted.count; i++)
    ARRAY_PUSH(spec->targets,
               (EffectTarget){.name = string_format("fitted %zu", i), .precision = PRECISION_HALF});
  ARRAY_FREE(shader.fitted);
  if (sweeps) drop_progress_parameter(spec);
  free(shader.vertex_path);
  free(shader.vertex.bytes);
  return described;
}

const Dialect ISF_DIALECT = {"isf", detect, describe};
