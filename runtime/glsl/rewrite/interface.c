// Declares the inputs and varyings that a stage uses without declaring: Luster's and those of old GLSL.
#include "glsl/rewrite/private.h"

enum { MAX_VARYINGS = 128 }; // more than drivers allow

static const struct {
  const char *type, *name;
} BUILT_INS[] = {
    {"vec2", "v_uv"},       {"vec4", "v_color"},   {"vec3", "v_normal"},        {"vec3", "v_position"},
    {"float", "u_time"},    {"float", "u_delta"},  {"int", "u_frame"},          {"vec2", "u_resolution"},
    {"vec2", "u_mouse"},    {"mat4", "u_model"},   {"mat4", "u_view"},          {"mat4", "u_projection"},
    {"mat4", "u_mvp"},      {"vec4", "u_color"},   {"mat3", "u_normal_matrix"}, {"sampler2D", "u_texture"},
    {"vec4", "a_position"}, {"vec2", "a_uv"},      {"vec4", "a_color"},         {"vec3", "a_normal"},
    {"float", "u_density"}, {"float", "v_age"},    {"float", "v_seed"},         {"vec4", "a_tangent"},
    {"vec2", "a_uv2"},      {"vec4", "v_tangent"}, {"vec2", "v_uv2"},           {"vec3", "v_rest"},
};

// The fixed pipeline's names in GLSL 1.10 and 1.20. The first entry that suits the stage applies.
static const struct {
  const char *name, *meaning, *needs;
  bool vertex_only;
} FIXED_PIPELINE[] = {
    {"gl_Vertex", "a_position", "a_position", true},
    {"gl_Normal", "a_normal", "a_normal", true},
    {"gl_Color", "a_color", "a_color", true},
    {"gl_Color", "v_color", "v_color", false},
    {"gl_FrontColor", "v_color", "v_color", true},
    {"gl_MultiTexCoord0", "vec4(a_uv, 0.0, 1.0)", "a_uv", true},
    {"gl_ModelViewProjectionMatrix", "u_mvp", "u_mvp", false},
    {"gl_ModelViewMatrix", "(u_view * u_model)", "u_view u_model", false},
    {"gl_ProjectionMatrix", "u_projection", "u_projection", false},
    {"gl_NormalMatrix", "(mat3(u_view) * u_normal_matrix)", "u_view u_normal_matrix", false},
};

const char *glsl_built_in_type(const char *name) {
  for (size_t i = 0; i < COUNT_OF(BUILT_INS); i++)
    if (strcmp(BUILT_INS[i].name, name) == 0) return BUILT_INS[i].type;
  if (glsl_listed("gl_FragCoord gl_FragColor gl_Position gl_Vertex gl_Color", name)) return "vec4";
  if (strcmp(name, "gl_FragDepth") == 0) return "float";
  if (glsl_listed("gl_VertexID gl_InstanceID gl_PrimitiveID", name)) return "int";
  return strcmp(name, "gl_PointCoord") == 0 ? "vec2" : NULL;
}

static const char *qualifier_for(const Rewrite *rewrite, char kind) {
  bool vertex = rewrite->stage == GLSL_VERTEX;
  if (kind == 'u') return "uniform";
  if (rewrite->stage == GLSL_COMPUTE || (kind == 'a' && !vertex)) return NULL;
  if (targets_es2(rewrite)) return kind == 'a' ? "attribute" : "varying";
  return kind == 'v' && rewrite->stage != GLSL_FRAGMENT ? "out" : "in";
}

static void require(Rewrite *rewrite, const char *names) {
  for (size_t i = 0; i < COUNT_OF(BUILT_INS); i++)
    if (glsl_listed(names, BUILT_INS[i].name)) glsl_word(rewrite->source, BUILT_INS[i].name)->use.used = true;
}

// `macro` follows the name in a #define.
static bool supply_macro(Rewrite *rewrite, const char *name, const char *macro) {
  Word *word = glsl_undeclared(rewrite->source, name);
  if (!word) return false;
  glsl_respell(word, glsl_renamed(rewrite->source, name));
  text_addf(&rewrite->head, "#define %s%s\n", word->use.as_name, macro);
  return true;
}

int glsl_elements_used(const GlslSource *source, const Word *array) {
  int count = 1;
  for (size_t i = 0; i < source->tokens.count; i++) {
    const Token *token = source->tokens.items + i;
    if (token->word != array) continue;
    if (i + 3 >= source->tokens.count || !token_is(token + 3, "]")) return GLSL_MAX_DRAW_BUFFERS;
    const char *index = glsl_resolve(source, token[2].word)->text;
    if (!glsl_listed("0 1 2 3 4 5 6 7", index)) return GLSL_MAX_DRAW_BUFFERS;
    if (index[0] - '0' >= count) count = index[0] - '0' + 1;
  }
  return count;
}

static void declare_texture_coordinates(Rewrite *rewrite, const Rewrite *vertex) {
  Word *word = glsl_undeclared(rewrite->source, "gl_TexCoord");
  if (!word || !vertex) return;
  const Word *written = glsl_undeclared(vertex->source, "gl_TexCoord");
  if (written) {
    glsl_respell(word, GLSL_RENAMED "gl_TexCoord");
    text_addf(&rewrite->head, "%s vec4 %s[%d];\n", qualifier_for(rewrite, 'v'), word->use.as_name,
              glsl_elements_used(vertex->source, written));
  } else {
    glsl_respell(word, "vec4[1](vec4(v_uv, 0.0, 1.0))");
    require(rewrite, "v_uv");
  }
}

static void map_fixed_pipeline(Rewrite *rewrite, const Rewrite *vertex) {
  for (size_t i = 0; i < COUNT_OF(FIXED_PIPELINE); i++) {
    Word *word = glsl_undeclared(rewrite->source, FIXED_PIPELINE[i].name);
    if (!word || word->use.as_name || (FIXED_PIPELINE[i].vertex_only && rewrite->stage != GLSL_VERTEX))
      continue;
    glsl_respell(word, FIXED_PIPELINE[i].meaning);
    require(rewrite, FIXED_PIPELINE[i].needs);
  }
  if (supply_macro(rewrite, "ftransform", "() (u_mvp * a_position)")) require(rewrite, "u_mvp a_position");
  supply_macro(rewrite, "shadow2D", "(map, at) vec4(vec3(texture(map, at)), 1.0)");
  supply_macro(rewrite, "shadow2DProj", "(map, at) vec4(vec3(textureProj(map, at)), 1.0)");
  declare_texture_coordinates(rewrite, vertex);
}

static bool has_located_output(const Rewrite *vertex, const Declaration *input) {
  ARRAY_EACH (output, vertex->declarations)
    if (output->kind == DECLARES_VARIABLE && output->storage == STORAGE_OUT &&
        output->location != LOCATION_NONE &&
        (output->location == input->location || token_is(output->name, input->name->word->text)))
      return true;
  return false;
}

// An input with a location ignores an output with none, so such a pair is matched by name instead.
static void match_by_name(Rewrite *rewrite, const Rewrite *vertex) {
  int examined = 0;
  ARRAY_EACH (input, rewrite->declarations) {
    if (input->kind != DECLARES_VARIABLE || input->storage != STORAGE_IN || input->location < 0) continue;
    if (++examined > MAX_VARYINGS) return;
    const Word *output = glsl_find_word(vertex->source, input->name->word->text);
    if (!output || !output->use.used || has_located_output(vertex, input)) continue;
    const Token *layout = input->first;
    while (layout < input->type && !token_is(layout, "layout")) layout++;
    if (input->type - layout < 6 || !token_is(layout + 5, ")")) continue;
    for (int i = 0; i < 6; i++) edit_of(rewrite, layout + i)->instead = "";
  }
}

// Between the vertex and fragment stages, an input is an array with an element for each vertex.
static bool is_indexed(const GlslSource *source, const Word *word) {
  for (size_t i = 1; i < source->tokens.count; i++)
    if (source->tokens.items[i - 1].word == word) return token_is(source->tokens.items + i, "[");
  return false;
}

void glsl_declare_inputs(Rewrite *rewrite, const Rewrite *before) {
  if (before && rewrite->stage != GLSL_VERTEX) match_by_name(rewrite, before);
  map_fixed_pipeline(rewrite, before);
  for (size_t i = 0; i < COUNT_OF(BUILT_INS); i++) {
    const char *name = BUILT_INS[i].name, *qualifier = qualifier_for(rewrite, name[0]);
    const Word *word = glsl_undeclared(rewrite->source, name);
    if (!qualifier || !word) continue;
    if (glsl_is_computed(rewrite, name)) qualifier = "";
    bool is_array = name[0] == 'v' && rewrite->stage > GLSL_COMPUTE && is_indexed(rewrite->source, word);
    text_addf(&rewrite->head, "%s %s %s%s;\n", is_array ? "in" : qualifier, BUILT_INS[i].type, name,
              is_array ? "[]" : "");
  }
}
