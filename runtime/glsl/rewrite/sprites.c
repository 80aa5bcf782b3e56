// Makes sprites as clean under the user's shaders as under the built-in ones: a part of a sheet shows none of
// its neighbours, and clear pixels write no depth.
#include "glsl/rewrite/private.h"

#define OURS GLSL_RESERVED_PREFIX

enum { MAX_COORDINATE_TOKENS = 32 };

// The last token of the coordinate, where `call` starts a look-up in u_texture that computes no offset.
static const Token *plain_coordinate_end(const GlslSource *source, const Token *call) {
  const Token *last = &ARRAY_LAST(source->tokens);
  if (last - call < 5 || !token_is(call + 2, "u_texture") || !token_is(call + 1, "(") ||
      !token_is(call + 3, ",") || call->word->use.is_function ||
      !glsl_listed("texture texture2D textureLod texture2DLod texture2DLodEXT textureGrad texture2DGradEXT",
                   call->word->text))
    return NULL;
  int open = 0;
  for (const Token *at = call + 4; at <= last && at - call < MAX_COORDINATE_TOKENS; at++) {
    if (at->in_directive || glsl_listed("+ - * /", at->word->text)) return NULL;
    if (!open && glsl_listed(", )", at->word->text)) return at > call + 4 ? at - 1 : NULL;
    open += token_is(at, "(") - token_is(at, ")");
  }
  return NULL;
}

static bool looks_up_sprite(const Rewrite *fragment) {
  ARRAY_EACH (declaration, fragment->declarations)
    if (declaration->name && token_is(declaration->name, "u_texture") &&
        !token_is(declaration->type, "sampler2D"))
      return false;
  ARRAY_EACH (token, fragment->source->tokens)
    if (plain_coordinate_end(fragment->source, token)) return true;
  return false;
}

static bool is_used(const Rewrite *rewrite, const char *name) {
  const Word *word = glsl_find_word(rewrite->source, name);
  return word && word->use.used;
}

static bool is_attribute(const Rewrite *vertex, const Word *name) {
  ARRAY_EACH (declaration, vertex->declarations)
    if (declaration->name && declaration->name->word == name && !declaration->name->depth)
      return declaration->storage == STORAGE_IN && !declaration->name->branch && !declaration->dimensions;
  return !name->use.declared;
}

// The attribute from which the vertex stage's code reads texture coordinates, or NULL.
static const char *coordinates_read(const Rewrite *vertex) {
  ARRAY_EACH (token, vertex->source->tokens) {
    if (!token->depth || !glsl_listed("a_uv a_texcoord gl_MultiTexCoord0", token->word->text)) continue;
    if (token_is(token, "gl_MultiTexCoord0")) return "a_uv";
    return is_attribute(vertex, token->word) ? token->word->text : NULL;
  }
  return NULL;
}

static void pass_part(Rewrite *vertex, const char *coordinates, bool has_bounds) {
  const char *in = targets_es2(vertex) ? "attribute" : "in", *out = targets_es2(vertex) ? "varying" : "out";
  text_addf(&vertex->head, "%s vec2 " OURS "own_uv;\n", out);
  text_addf(&vertex->start_of_main, " " OURS "own_uv = vec2(%s);", coordinates);
  if (has_bounds) return;
  text_addf(&vertex->head, "%s vec4 " GLSL_PART_ATTRIBUTE ";\n%s vec4 " OURS "bounds;\n", in, out);
  text_add(&vertex->start_of_main, " " OURS "bounds = " GLSL_PART_ATTRIBUTE ";");
}

// Only the sprite's own colour is kept inside its part, since any other look-up may be meant to leave it. The
// two are told apart by value, so it does not matter by what names the coordinates came.
static void clamp_lookups(Rewrite *fragment) {
  const char *in = targets_es2(fragment) ? "varying" : "in";
  text_addf(&fragment->head,
            "%s vec2 " OURS "own_uv;\n%s vec4 " OURS "bounds;\n"
            "vec2 " OURS "inside_part(vec2 uv) {\n"
            "  bool is_own = all(lessThan(abs(uv - " OURS "own_uv), vec2(1e-6)));\n"
            "  return is_own ? clamp(uv, " OURS "bounds.xy, " OURS "bounds.zw) : uv;\n"
            "}\n",
            in, in);
  ARRAY_EACH (call, fragment->source->tokens) {
    const Token *end = plain_coordinate_end(fragment->source, call);
    if (!end) continue;
    edit_of(fragment, call + 3)->instead = ", " OURS "inside_part(";
    edit_of(fragment, end + 1)->instead = token_is(end + 1, ",") ? ")," : "))";
  }
}

void glsl_keep_sprites_in_parts(Rewrite *vertex, Rewrite *fragment) {
  bool is_standard_vertex = is_used(vertex, GLSL_PART_ATTRIBUTE);
  if (!vertex->source->origin.file && !fragment->source->origin.file) return;
  if (is_standard_vertex && !is_used(fragment, "v_uv") && !is_used(fragment, "gl_TexCoord")) return;
  const char *coordinates = coordinates_read(vertex);
  if (!coordinates || !glsl_can_wrap_main(vertex) || !looks_up_sprite(fragment)) return;
  pass_part(vertex, coordinates, is_standard_vertex);
  clamp_lookups(fragment);
}

// The user's text may define any function's or swizzle's name as something else, so this uses none.
void glsl_cut_out_sprites(Rewrite *rewrite) {
  const char *colour = rewrite->colour;
  if (!colour || !rewrite->source->origin.file || !is_used(rewrite, "u_texture")) return;
  text_add(&rewrite->tail, "uniform int " GLSL_CUT_OUT_UNIFORM ";\n");
  text_addf(&rewrite->end_of_main,
            " if (" GLSL_ALPHA "(%s) <= 0.0 && (" GLSL_CUT_OUT_UNIFORM " == 1 || (" GLSL_CUT_OUT_UNIFORM
            " == 2 && %s == vec4(0.0)))) discard;",
            colour, colour);
}
