// Looks for what a shader reads and is never given: textures, misspelt built-ins, and standard attributes.
#include "check/private.h"

#include "assets/feeds.h"
#include "base/hash.h"
#include "base/path.h"
#include "base/text.h"
#include "base/words.h"

#include <ctype.h>
#include <stdio.h>

// A uniform of one program. Only `is_given` is filled in if it had a value from the first.
typedef struct {
  char name[UNIFORM_MAX_NAME];
  uint64_t program;
  Spot declared, used;
  bool is_given;
  bool expects_sketch;    // its shader reads the drawing state
  bool is_tried, matters; // a texture has been tried in the sampler, and that changed the output
  const char *reads;      // what a sampler gets in place of a texture
  const char *meant;      // the built-in whose name is nearly the same
} Wanted;

static const char TEST_PICTURE[] = "a test picture";

static Wanted *wanted_by(const Shader *shader, const char *name) {
  return check_record(UNIFORMS, hash_string(shader->compiled.hash, name), sizeof(Wanted));
}

// In lower case, without underscores, and without the `u` or `i` that marks a uniform.
static void reduce(const char *name, char stem[UNIFORM_MAX_NAME]) {
  if (strchr("ui", name[0]) && (name[1] == '_' || isupper((unsigned char)name[1]))) name++;
  size_t length = 0;
  for (; *name && length < UNIFORM_MAX_NAME - 1; name++)
    if (*name != '_') stem[length++] = (char)tolower((unsigned char)*name);
  stem[length] = '\0';
}

static bool is_nearly(const char *name, const char *builtin) {
  char given[UNIFORM_MAX_NAME], meant[UNIFORM_MAX_NAME];
  reduce(name, given);
  reduce(builtin, meant);
  return words_distance(given, meant) <= 1;
}

static const char *find_meant(const Draw *draw, const ProgramInput *uniform) {
  static const char *const OWN[][2] = {{"u_time", "float"},      {"u_delta", "float"},
                                       {"u_frame", "int float"}, {"u_resolution", "vec2 vec3"},
                                       {"u_mouse", "vec2 vec4"}, {"u_model", "mat4"},
                                       {"u_view", "mat4"},       {"u_projection", "mat4"},
                                       {"u_mvp", "mat4"},        {"u_normal_matrix", "mat3 mat4"},
                                       {"u_color", "vec4"},      {"u_texture", "sampler2D"}};
  const char *meant = NULL, *name = uniform->name;
  const HostUniform *host = uniform->type->kind == VALUE_SAMPLER ? NULL : draw->compiled->host_uniforms;
  for (; host && host->name && !meant; host++)
    if (!string_starts_with(host->name, GLSL_RESERVED_PREFIX) && is_nearly(name, host->name))
      meant = host->name;
  for (size_t i = 0; i < COUNT_OF(OWN) && (!meant || string_starts_with(name, "u_")); i++)
    if (strstr(OWN[i][1], uniform->type->name) && is_nearly(name, OWN[i][0])) meant = OWN[i][0];
  // A shader that uses the built-in too means something else by this name.
  return meant && compiled_uniform(draw->compiled, meant) && check_find_name(draw, meant).file ? NULL : meant;
}

// What a sampler reads in place of a texture, or NULL if it has one.
static const char *read_instead(const Draw *draw, const ShaderSlot *slot) {
  if (!slot->value && !slot->builtin) return "black";
  if (!slot->value) return (draw->inputs ? draw->submission->texture : state.setup.texture) ? NULL : "white";
  const void *texture = slot->value->resources.items[0];
  bool is_stand_in = pass_info.output && (texture == feeds_stand_in(STAND_IN_PICTURE) ||
                                          texture == feeds_stand_in(STAND_IN_OTHER_PICTURE));
  return is_stand_in ? TEST_PICTURE : NULL;
}

static void look_at_uniform(const Draw *draw, const ShaderSlot *slot) {
  const ProgramInput *uniform = slot->input;
  bool is_sampler = uniform->type->kind == VALUE_SAMPLER;
  const char *reads = is_sampler ? read_instead(draw, slot) : NULL;
  Wanted *entry = wanted_by(draw->shader, uniform->name);
  entry->is_given |= is_sampler ? !reads : slot->value || slot->builtin;
  if (entry->is_given || entry->program) return;
  char *variable = string_slice(uniform->name, strcspn(uniform->name, ".["));
  Spot declared = check_find_name(draw, variable);
  free(variable);
  // It needs no value if it is Luster's own, or has an initialiser.
  bool is_texture = strcmp(uniform->name, "u_texture") == 0;
  bool needs_nothing = is_sampler ? is_texture && !declared.file
                                  : !declared.file || !program_holds_zeros(draw->compiled->program, uniform);
  *entry = (Wanted){.program = draw->compiled->hash,
                    .declared = declared.file ? declared : draw->spot,
                    .used = draw->spot,
                    .is_given = needs_nothing,
                    .expects_sketch =
                        check_find_name(draw, "u_texture").file || check_find_name(draw, "u_color").file,
                    .reads = reads,
                    .meant = find_meant(draw, uniform)};
  snprintf(entry->name, sizeof entry->name, "%s", uniform->name);
}

static bool mesh_has(const Submission *submission, ProgramInput attribute, const char *name) {
  VertexStream unused;
  attribute.name = (char *)name;
  return submission->find_stream(submission->geometry, &attribute, &unused);
}

// The built-in vertex shader passes these on whether or not they are needed. Every run warns of any others.
static void look_at_attributes(const Draw *draw) {
  static const char *const STANDARD[][3] = {
      {"a_uv", "a_uv", "v_uv"}, {"a_texcoord", "a_uv", "v_texcoord"}, {"a_normal", "a_normal", "v_normal"}};
  const Submission *submission = draw->submission;
  if (submission->find_stream == interleaved_find_stream || pass_info.output) return;
  ARRAY_EACH (attribute, draw->compiled->program->attributes) {
    for (size_t i = 0; i < COUNT_OF(STANDARD); i++) {
      const char *name = STANDARD[i][0];
      if (strcmp(attribute->name, name) != 0 || mesh_has(submission, *attribute, name) ||
          mesh_has(submission, *attribute, STANDARD[i][1]))
        continue;
      bool *is_known = &wanted_by(draw->shader, name)->is_given;
      bool for_texture = i == 0 && submission->texture && !draw->compiled->own_fragment;
      if (!for_texture && !*is_known) {
        *is_known = !check_find_name(draw, name).file &&
                    !glsl_listing_find(draw->compiled->listings[GLSL_FRAGMENT], STANDARD[i][2]).file;
      }
      if (for_texture || !*is_known)
        check_note(draw->spot,
                   "Every vertex gets the same value in its place: add the attribute to the mesh.",
                   "the %s needs the attribute '%s', which the mesh lacks",
                   for_texture ? "texture" : "shader", name);
    }
  }
}

// An effect fills its own passes' samplers. A filter or a transition run alone shows itself on test pictures.
static void accept_own_inputs(const Shader *shader) {
  static const char *const STANDARD[] = {"inputImage", "startImage", "endImage", "from",
                                         "to",         "u_texture",  NULL};
  const Effect *effect = shader->effect;
  for (size_t i = 0; i < effect->spec.passes.count; i++) {
    const Shader *pass = i < effect->earlier.count ? effect->earlier.items[i] : shader;
    ARRAY_EACH (input, effect->spec.passes.items[i].inputs) {
      bool is_standard = words_find(STANDARD, input->sampler) >= 0 ||
                         string_starts_with(input->sampler, GLSL_RESERVED_PREFIX);
      if (!input->takes_picture || (check.subject != CHECK_SKETCH && is_standard))
        wanted_by(pass, input->sampler)->is_given = true;
    }
  }
}

void check_inputs_draw(const Draw *draw) {
  const Compiled *compiled = draw->compiled;
  if (draw->inputs) look_at_attributes(draw);
  if (draw->shader->effect && pass_info.output) accept_own_inputs(draw->shader);
  if (!compiled->own_fragment && !compiled->own_vertex && !compiled->is_compute) return;
  ARRAY_EACH (slot, draw->shader->slots)
    if (slot->input->type->kind <= VALUE_SAMPLER) look_at_uniform(draw, slot);
}

static uint64_t hash_output(const Draw *draw, const ProgramInput *sampler, Texture *texture) {
  texture_bind(texture, sampler->unit, sampler->type->shape, (Sampling){0});
  Fragments output = check_probe(draw, false);
  uint64_t hash = hash_bytes(0, output.pixels, output.count * sizeof *output.pixels);
  free(output.pixels);
  return hash;
}

// A uniform may turn a sampler off, so each empty one is tried with and without a texture.
void check_inputs_probe(const Draw *draw) {
  if (!draw->compiled->own_fragment || draw->pass->canvases[1]) return;
  ARRAY_EACH (slot, draw->shader->slots) {
    const ValueType *type = slot->input->type;
    if (slot->builtin || !string_starts_with(type->name, "sampler") || type->compares ||
        type->shape > SHAPE_CUBE || slot->input->length > 1)
      continue;
    Wanted *entry = wanted_by(draw->shader, slot->input->name);
    if (entry->is_given || entry->matters) continue;
    Texture *texture = feeds_stand_in(type->shape == SHAPE_CUBE ? STAND_IN_SKY : STAND_IN_NOISE);
    uint64_t without = hash_output(draw, slot->input, NULL);
    entry->matters = hash_output(draw, slot->input, texture) != without;
    entry->is_tried = true;
  }
}

static void report_sampler(const Wanted *sampler) {
  bool is_alone = check.subject != CHECK_SKETCH;
  // A shader that is run alone cannot be given every kind of texture, and may do well without.
  if (is_alone && sampler->reads != TEST_PICTURE && !check.is_black) return;
  Spot unused;
  bool is_idle = sampler->is_tried && !sampler->matters && !check.is_blank;
  bool is_part = check.subject == CHECK_PART && !check.is_black &&
                 (sampler->expects_sketch || check_unset_uniform(sampler->program, false, &unused));
  Text detail = {0};
  text_addf(&detail, "%s", sampler->reads);
  if (sampler->used.line)
    text_addf(&detail, " in the draw at %s:%d", path_name(sampler->used.file), sampler->used.line);
  if (sampler->meant) text_addf(&detail, " (did you mean '%s'?)", sampler->meant);
  Verdict warning = is_alone ? VERDICT_CERTAIN : VERDICT_SUSPECT;
  check_report(sampler->declared, is_idle || is_part ? VERDICT_NOTE : warning,
               is_alone
                   ? "Name an image after the shader, as in luster shader.frag photo.png, or give it one "
                     "from a sketch with s:set(name, texture)."
                   : "Give it one by that name with s:set(name, texture); gfx.texture fills u_texture.",
               "the sampler '%s' is never given a texture, so it reads %s", sampler->name, detail.chars);
  free(detail.chars);
}

// u_texture reads white without a texture, which is often what is wanted.
static bool is_optional(const Wanted *entry) {
  return strcmp(entry->name, "u_texture") == 0 && entry->reads != TEST_PICTURE;
}

void check_inputs_conclude(void) {
  EACH_RECORD(Wanted, entry, UNIFORMS) {
    if (entry->is_given || is_optional(entry)) continue;
    if (entry->reads)
      report_sampler(entry);
    else if (entry->meant)
      check_report(
          entry->declared, VERDICT_SUSPECT, "Built-in uniforms are filled in only under their exact names.",
          "the uniform '%s' is never set, so it is 0 (did you mean '%s'?)", entry->name, entry->meant);
  }
}

const char *check_unset_uniform(uint64_t program, bool or_texture, Spot *declared) {
  const Wanted *found = NULL;
  EACH_RECORD(Wanted, entry, UNIFORMS) {
    if (!program || entry->program != program || entry->is_given || (found && !found->reads)) continue;
    if (!entry->reads || (or_texture && is_optional(entry))) found = entry;
  }
  if (found) *declared = found->declared;
  return found ? found->name : NULL;
}
