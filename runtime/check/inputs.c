// Looks for what a shader reads and is never given: textures, misspelt built-ins, and standard attributes.
#include "check/private.h"

#include "assets/feeds.h"
#include "base/hash.h"
#include "base/path.h"
#include "base/text.h"
#include "base/words.h"

#include <ctype.h>

typedef struct {
  char *name; // NULL if it had a value from the first
  uint64_t program;
  Spot declared, used;
  bool is_given;
  bool expects_sketch;    // its shader reads the drawing state
  bool is_tried, matters; // another texture has been tried in a sampler; that changed the output
  const char *reads;      // for a sampler: what it gets in place of a texture
  const char *meant;      // the built-in that it is nearly
} Wanted;

typedef struct {
  Spot spot;
  const char *attribute, *reader;
} Lack;

static TABLE(Wanted) wanted;
static TABLE(Lack) lacks;

static Wanted *wanted_by(const Shader *shader, const char *name) {
  return TABLE_AT(wanted, hash_string(shader->compiled.hash, name) | 1);
}

void check_each_texture(const Shader *shader, const DrawInputs *inputs,
                        void (*visit)(const Texture *texture, void *context), void *context) {
  const Texture *current = inputs ? inputs->texture : state.setup.texture;
  ARRAY_EACH (slot, shader->slots) {
    if (slot->input->type->kind != VALUE_SAMPLER && slot->input->type->kind != VALUE_IMAGE) continue;
    if (!slot->value && slot->builtin && current) visit(current, context);
    for (size_t i = 0; slot->value && i < slot->value->resources.count; i++)
      if (slot->value->resources.items[i]) visit(slot->value->resources.items[i], context);
  }
}

// In lower case, without underscores, and without the `u` or `i` that marks a uniform.
static void reduce(const char *name, char stem[UNIFORM_MAX_NAME]) {
  if (strchr("ui", name[0]) && (name[1] == '_' || isupper((unsigned char)name[1]))) name++;
  size_t length = 0;
  for (; *name && length < UNIFORM_MAX_NAME - 1; name++)
    if (*name != '_') stem[length++] = (char)tolower((unsigned char)*name);
  stem[length] = '\0';
}

// Whether they are equal but for a letter that is added, dropped, changed or swapped with the next.
static bool is_one_slip(const char *a, const char *b) {
  while (*a && *a == *b) a++, b++;
  if (!*a || !*b) return strlen(a) + strlen(b) <= 1;
  return strcmp(a + 1, b) == 0 || strcmp(a, b + 1) == 0 || strcmp(a + 1, b + 1) == 0 ||
         (a[0] == b[1] && a[1] == b[0] && strcmp(a + 2, b + 2) == 0);
}

static bool is_nearly(const char *name, const char *builtin) {
  enum { LONG_WORD = 8 };
  char given[UNIFORM_MAX_NAME], meant[UNIFORM_MAX_NAME];
  reduce(name, given);
  reduce(builtin, meant);
  if (is_one_slip(given, meant)) return true;
  size_t length = strlen(meant);
  return length >= LONG_WORD && strlen(given) + 2 >= length && strlen(given) <= length + 1 &&
         given[0] == meant[0] && words_nearest((const char *[]){meant, NULL}, given);
}

static const char *own_name_near(const ProgramInput *uniform) {
  static const char *const OWN[][2] = {{"u_time", "float"},      {"u_delta", "float"},
                                       {"u_frame", "int float"}, {"u_resolution", "vec2 vec3"},
                                       {"u_mouse", "vec2 vec4"}, {"u_model", "mat4"},
                                       {"u_view", "mat4"},       {"u_projection", "mat4"},
                                       {"u_mvp", "mat4"},        {"u_normal_matrix", "mat3 mat4"},
                                       {"u_color", "vec4"},      {"u_texture", "sampler2D"}};
  for (size_t i = 0; i < COUNT_OF(OWN); i++)
    if (strstr(OWN[i][1], uniform->type->name) && is_nearly(uniform->name, OWN[i][0])) return OWN[i][0];
  return NULL;
}

static const char *dialects_name_near(const HostUniform *host, const ProgramInput *uniform) {
  for (; host && host->name && uniform->type->kind != VALUE_SAMPLER; host++)
    if (!string_starts_with(host->name, GLSL_RESERVED_PREFIX) && is_nearly(uniform->name, host->name))
      return host->name;
  return NULL;
}

// Has no file where the user's text lacks the name.
static Spot find_declaration(const Compiled *compiled, const char *name, Spot otherwise) {
  char *variable = string_slice(name, strcspn(name, ".["));
  GlslPlace place = {0};
  for (int stage = 0; !place.file && stage < 3; stage++)
    if (compiled->listings[stage]) place = glsl_listing_find(compiled->listings[stage], variable);
  free(variable);
  return place.file ? check_spot_in_shader(place, otherwise) : (Spot){0};
}

// A shader that uses the built-in too means something else by this name.
static const char *builtin_meant(const Compiled *compiled, const ProgramInput *uniform, Spot spot) {
  const char *own = own_name_near(uniform), *dialects = dialects_name_near(compiled->host_uniforms, uniform);
  const char *meant = own && (!dialects || string_starts_with(uniform->name, "u_")) ? own : dialects;
  return meant && !(compiled_uniform(compiled, meant) && find_declaration(compiled, meant, spot).file) ? meant
                                                                                                       : NULL;
}

static const char TEST_PICTURE[] = "a test picture";

static const char *read_instead(const ShaderSlot *slot, const CheckDraw *draw) {
  if (!slot->value && !slot->builtin) return "black";
  if (!slot->value) {
    bool has_texture = draw ? draw->submission->texture : state.setup.texture;
    return has_texture || strcmp(slot->input->name, "u_texture") == 0 ? NULL : "white";
  }
  const void *texture = slot->value->resources.items[0];
  bool is_stand_in = pass_info.output && (texture == feeds_stand_in(STAND_IN_PICTURE) ||
                                          texture == feeds_stand_in(STAND_IN_OTHER_PICTURE));
  return is_stand_in ? TEST_PICTURE : NULL;
}

static bool reads_drawing_state(const Compiled *compiled, Spot spot) {
  return find_declaration(compiled, "u_texture", spot).file ||
         find_declaration(compiled, "u_color", spot).file;
}

static void look_at_uniform(const Shader *shader, const ShaderSlot *slot, const CheckDraw *draw, Spot spot) {
  const ProgramInput *uniform = slot->input;
  bool is_sampler = uniform->type->kind == VALUE_SAMPLER;
  const char *reads = is_sampler ? read_instead(slot, draw) : NULL;
  Wanted *entry = wanted_by(shader, uniform->name);
  entry->is_given |= is_sampler ? !reads : slot->value || slot->builtin;
  if (entry->is_given || entry->name) return;
  Spot declared = find_declaration(&shader->compiled, uniform->name, spot);
  // It may be Luster's own, or have an initialiser.
  bool needs_nothing =
      !is_sampler && (!declared.file || !program_holds_zeros(shader->compiled.program, uniform));
  *entry = (Wanted){.name = string_copy(uniform->name),
                    .program = shader->compiled.hash,
                    .declared = declared.file ? declared : spot,
                    .used = spot,
                    .is_given = needs_nothing,
                    .expects_sketch = is_sampler && reads_drawing_state(&shader->compiled, spot),
                    .reads = reads,
                    .meant = builtin_meant(&shader->compiled, uniform, spot)};
}

static bool mesh_has(const Submission *submission, const ProgramInput *attribute, const char *name) {
  ProgramInput renamed = *attribute;
  renamed.name = (char *)name;
  VertexStream unused;
  return submission->find_stream(submission->geometry, attribute, &unused) ||
         submission->find_stream(submission->geometry, &renamed, &unused);
}

// The built-in vertex shader passes everything on, whether or not it is needed.
static const char *find_reader(const CheckDraw *draw, const char *attribute, const char *varying) {
  const Compiled *compiled = &draw->shader->compiled;
  if (glsl_listing_find(compiled->listings[GLSL_VERTEX], attribute).file) return "the vertex shader";
  if (glsl_listing_find(compiled->listings[GLSL_FRAGMENT], varying).file) return "the fragment shader";
  return !compiled->own_fragment && draw->submission->texture && strcmp(varying, "v_uv") == 0 ? "the texture"
                                                                                              : NULL;
}

// Those with other names are warned of in every run.
static void look_at_attributes(const CheckDraw *draw, Spot spot) {
  static const char *const STANDARD[][3] = {
      {"a_uv", "a_uv", "v_uv"}, {"a_texcoord", "a_uv", "v_texcoord"}, {"a_normal", "a_normal", "v_normal"}};
  const Submission *submission = draw->submission;
  if (submission->find_stream == interleaved_find_stream || pass_info.output) return;
  ARRAY_EACH (attribute, draw->shader->compiled.program->attributes) {
    for (size_t i = 0; i < COUNT_OF(STANDARD); i++) {
      if (strcmp(attribute->name, STANDARD[i][0]) != 0 || mesh_has(submission, attribute, STANDARD[i][1]))
        continue;
      Lack *lack = TABLE_AT(lacks, check_key(spot, draw->shader->compiled.hash + i));
      if (!lack->attribute)
        *lack = (Lack){spot, STANDARD[i][0], find_reader(draw, STANDARD[i][0], STANDARD[i][2])};
    }
  }
}

// A filter or a transition is made to be given these, and shows itself on test pictures meanwhile.
static bool is_standard_input(const char *sampler) {
  static const char *const NAMES[] = {"inputImage", "startImage", "endImage", "from",
                                      "to",         "u_texture",  NULL};
  return words_find(NAMES, sampler) >= 0 || string_starts_with(sampler, GLSL_RESERVED_PREFIX);
}

// Its last pass is drawn last, so the others' samplers are known by now.
static void excuse_own_inputs(const Shader *shader) {
  const Effect *effect = shader->effect;
  for (size_t i = 0; i < effect->spec.passes.count; i++) {
    const Shader *pass = i < effect->earlier.count ? effect->earlier.items[i] : shader;
    ARRAY_EACH (input, effect->spec.passes.items[i].inputs)
      if (!input->takes_picture || (exam.subject != CHECK_SKETCH && is_standard_input(input->sampler)))
        wanted_by(pass, input->sampler)->is_given = true;
  }
}

static bool has_flag(const Shader *shader) {
  ARRAY_EACH (slot, shader->slots)
    if (!slot->builtin && slot->input->type->kind < VALUE_SAMPLER && slot->input->type->rows == 1)
      return true;
  return false;
}

static bool is_empty_sampler(const Shader *shader, const ShaderSlot *slot) {
  const ValueType *type = slot->input->type;
  return type->kind == VALUE_SAMPLER && string_starts_with(type->name, "sampler") && !type->compares &&
         type->shape <= SHAPE_CUBE && slot->input->length == 1 &&
         !wanted_by(shader, slot->input->name)->is_given;
}

static void fill_sampler(const ProgramInput *sampler, bool with_something) {
  TextureShape shape = sampler->type->shape;
  Texture *texture =
      with_something ? feeds_stand_in(shape == SHAPE_CUBE ? STAND_IN_SKY : STAND_IN_NOISE) : NULL;
  texture_bind(texture, sampler->unit, shape, (Sampling){0});
}

// A flag may turn a sampler off. All are filled at once, since an empty one can cancel another.
void check_inputs_probe(const CheckDraw *draw, Rect area) {
  const Shader *shader = draw->shader;
  if (!shader->compiled.own_fragment || draw->submission->pass->canvases[1] || !has_flag(shader)) return;
  bool any = false;
  ARRAY_EACH (slot, shader->slots) {
    if (!is_empty_sampler(shader, slot)) continue;
    any |= !wanted_by(shader, slot->input->name)->matters;
    fill_sampler(slot->input, true);
  }
  Fragments filled = any ? check_probe(draw, area, false) : (Fragments){0};
  ARRAY_EACH (slot, shader->slots) {
    if (filled.count == 0 || !is_empty_sampler(shader, slot)) continue;
    fill_sampler(slot->input, false);
    Fragments emptied = check_probe(draw, area, false);
    fill_sampler(slot->input, true);
    Wanted *entry = wanted_by(shader, slot->input->name);
    entry->is_tried = true;
    entry->matters |= emptied.count != filled.count || memcmp((void *)emptied.pixels, (void *)filled.pixels,
                                                              filled.count * sizeof *filled.pixels) != 0;
    free(emptied.pixels);
  }
  free(filled.pixels);
}

void check_inputs_draw(const Shader *shader, const CheckDraw *draw, Spot spot) {
  const Compiled *compiled = &shader->compiled;
  if (draw) look_at_attributes(draw, spot);
  if (shader->effect && pass_info.output) excuse_own_inputs(shader);
  if (!compiled->own_fragment && !compiled->own_vertex && !compiled->is_compute) return;
  ARRAY_EACH (slot, shader->slots)
    if (slot->input->type->kind <= VALUE_SAMPLER) look_at_uniform(shader, slot, draw, spot);
}

static void report_sampler(const Wanted *sampler) {
  char *use = sampler->used.line
                  ? string_format(" in the draw at %s:%d", path_name(sampler->used.file), sampler->used.line)
                  : string_copy("");
  char *guess = sampler->meant ? string_format(" (did you mean '%s'?)", sampler->meant) : string_copy("");
  bool is_alone = exam.subject != CHECK_SKETCH;
  bool is_idle = sampler->is_tried && !sampler->matters && !exam.always_blank;
  Spot unused;
  bool is_part = exam.subject == CHECK_PART && !exam.always_black &&
                 (sampler->expects_sketch || check_unset_uniform(sampler->program, &unused));
  check_report(sampler->declared,
               is_idle || is_part ? EXCUSED
               : is_alone         ? CERTAIN
                                  : MAY_PASS,
               is_alone
                   ? "Name an image after the shader, as in luster shader.frag photo.png, or give it one "
                     "from a sketch with s:set(name, texture)."
                   : "Give it one by that name with s:set(name, texture); gfx.texture fills u_texture.",
               "the sampler '%s' is never given a texture, so it reads %s%s%s", sampler->name, sampler->reads,
               use, guess);
  free(guess);
  free(use);
}

void check_inputs_conclude(void) {
  ARRAY_EACH (entry, wanted.records) {
    // A shader that is run alone cannot be given every kind of texture, and may do well without.
    bool is_unfillable = entry->reads && entry->reads != TEST_PICTURE && exam.subject != CHECK_SKETCH;
    if (entry->is_given || (is_unfillable && !exam.always_black)) continue;
    if (entry->reads)
      report_sampler(entry);
    else if (entry->meant)
      check_report(entry->declared, MAY_PASS, "Built-in uniforms are filled in only under their exact names.",
                   "the uniform '%s' is never set, so it is 0 (did you mean '%s'?)", entry->name,
                   entry->meant);
  }
  ARRAY_EACH (lack, lacks.records)
    if (lack->reader)
      check_report(lack->spot, CERTAIN,
                   "Every vertex gets the same value in its place: add the attribute to the mesh.",
                   "%s needs the attribute '%s', which the mesh lacks", lack->reader, lack->attribute);
}

const char *check_unset_uniform(uint64_t program, Spot *declared) {
  ARRAY_EACH (entry, wanted.records) {
    *declared = entry->declared;
    if (!entry->is_given && !entry->reads && entry->program == program) return entry->name;
  }
  return NULL;
}

void check_inputs_close(void) {
  ARRAY_EACH (entry, wanted.records) free(entry->name);
  TABLE_FREE(wanted);
  TABLE_FREE(lacks);
}
