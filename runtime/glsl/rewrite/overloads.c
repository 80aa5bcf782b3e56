// Renames functions that share a built-in's name. On the desktop such a function hides the built-in, where a
// browser adds an overload, so the renamed one gets overloads that forward to the built-in.
#include "glsl/rewrite/private.h"

// A signature is a result and its parameters, one letter each; see type_named.
static const struct {
  const char *names, *since_100, *since_300;
} BUILT_INS[] = {
    {"radians degrees sin cos tan asin acos exp log exp2 log2 sqrt inversesqrt floor ceil fract normalize",
     "GG", ""},
    {"abs sign", "GG", "II"},
    {"atan", "GG GGG", ""},
    {"pow reflect", "GGG", ""},
    {"mod", "GGG GGf", ""},
    {"min max", "GGG GGf", "III IIi UUU UUu"},
    {"clamp", "GGGG GGff", "IIII IIii UUUU UUuu"},
    {"mix", "GGGG GGGf", "GGGB"},
    {"step", "GGG GfG", ""},
    {"smoothstep", "GGGG GffG", ""},
    {"length", "fG", ""},
    {"distance dot", "fGG", ""},
    {"cross", "333", ""},
    {"faceforward", "GGGG", ""},
    {"refract", "GGGf", ""},
    {"matrixCompMult", "mmm", ""},
    {"lessThan lessThanEqual greaterThan greaterThanEqual equal notEqual", "cvv cww", ""},
    {"any all", "bc", ""},
    {"not", "cc", ""},
    {"sinh cosh tanh asinh acosh atanh trunc round roundEven", "", "GG"},
    {"isnan isinf", "", "BG"},
    {"transpose inverse", "", "mm"},
    {"determinant", "", "fm"},
    {"outerProduct", "", "mvv"},
    {"texture", "", "4S2 4C3"},
    {"textureLod", "", "4S2f 4C3f"},
    {"modf frexp ldexp fma noise1 noise2 noise3 noise4 dFdx dFdy fwidth ftransform floatBitsToInt "
     "floatBitsToUint "
     "intBitsToFloat uintBitsToFloat packHalf2x16 unpackHalf2x16 packUnorm2x16 unpackUnorm2x16 packSnorm2x16 "
     "unpackSnorm2x16 packUnorm4x8 unpackUnorm4x8 packSnorm4x8 unpackSnorm4x8 bitCount bitfieldExtract "
     "bitfieldInsert bitfieldReverse findLSB findMSB uaddCarry usubBorrow umulExtended imulExtended barrier "
     "texelFetch textureSize textureProj textureGrad textureOffset textureGather textureProjLod "
     "textureProjGrad "
     "texture1D texture2D texture3D textureCube texture2DLod textureCubeLod texture2DProj shadow2D imageLoad "
     "imageStore imageSize",
     "", ""},
};

// NULL where the letter has no type of this size, which runs from 1 to 4.
static const char *type_named(char letter, int size) {
  static const char letters[] = "GIUBvwcmfiub234SC";
  static const char *const types[][4] = {
      {"float", "vec2", "vec3", "vec4"},   {"int", "ivec2", "ivec3", "ivec4"},
      {"uint", "uvec2", "uvec3", "uvec4"}, {"bool", "bvec2", "bvec3", "bvec4"},
      {NULL, "vec2", "vec3", "vec4"},      {NULL, "ivec2", "ivec3", "ivec4"},
      {NULL, "bvec2", "bvec3", "bvec4"},   {NULL, "mat2", "mat3", "mat4"}};
  static const char *const fixed[] = {"float", "int",  "uint",      "bool",       "vec2",
                                      "vec3",  "vec4", "sampler2D", "samplerCube"};
  size_t index = (size_t)(strchr(letters, letter) - letters);
  return index < COUNT_OF(types) ? types[index][size - 1] : fixed[index - COUNT_OF(types)];
}

// Signatures already taken, each as its parameter types run together, with spaces between signatures.
static Text signatures_of(const Rewrite *rewrite, const Word *name) {
  Text taken = {0};
  text_add(&taken, "");
  bool collecting = false;
  ARRAY_EACH (declaration, rewrite->declarations) {
    if (declaration->kind != DECLARES_PARAMETER) {
      collecting = declaration->kind == DECLARES_FUNCTION && declaration->name->word == name;
      if (collecting) text_add(&taken, " ");
    } else if (collecting) {
      text_add(&taken, glsl_resolve(rewrite->source, declaration->type->word)->text);
      if (declaration->dimensions) text_add(&taken, "[]");
    }
  }
  return taken;
}

static void forward(Rewrite *rewrite, const Word *name, const char *signature, int size, Text *taken) {
  Text key = {0}, parameters = {0}, arguments = {0};
  bool exists = type_named(signature[0], size) != NULL;
  for (int i = 1; exists && signature[i] && signature[i] != ' '; i++) {
    const char *type = type_named(signature[i], size), *comma = i > 1 ? ", " : "";
    exists = type != NULL;
    if (!exists) break;
    text_add(&key, type);
    text_addf(&parameters, "%s%s p%d", comma, type, i);
    text_addf(&arguments, "%sp%d", comma, i);
  }
  if (exists && key.chars && !glsl_listed(taken->chars, key.chars)) {
    text_addf(taken, " %s", key.chars);
    text_addf(&rewrite->head, "%s %s(%s) { return %s(%s); }\n", type_named(signature[0], size),
              name->use.as_call, parameters.chars, name->text, arguments.chars);
  }
  free(key.chars);
  free(parameters.chars);
  free(arguments.chars);
}

static void forward_all(Rewrite *rewrite, const Word *name, const char *signatures, Text *taken) {
  for (const char *at = signatures; *at; at += strcspn(at, " "), at += *at == ' ')
    for (int size = 1; size <= 4; size++) forward(rewrite, name, at, size, taken);
}

static void rename_function(Rewrite *rewrite, Word *name) {
  for (size_t i = 0; i < COUNT_OF(BUILT_INS); i++) {
    if (!glsl_listed(BUILT_INS[i].names, name->text)) continue;
    glsl_respell(name, glsl_renamed(rewrite->source, name->text));
    Text taken = signatures_of(rewrite, name);
    forward_all(rewrite, name, BUILT_INS[i].since_100, &taken);
    if (!targets_es2(rewrite)) forward_all(rewrite, name, BUILT_INS[i].since_300, &taken);
    free(taken.chars);
  }
}

// A constant can only call the built-in.
static void keep_built_in_calls(Rewrite *rewrite, const Declaration *constant) {
  if (constant->name->depth > 0 && rewrite->source->version.number >= 420) return;
  for (const Token *token = constant->initialiser; token < constant->last; token++)
    if (token->word->use.is_function && token_is(token + 1, "("))
      edit_of(rewrite, token)->instead = token->word->text;
}

void glsl_rename_overloads(Rewrite *rewrite) {
  ARRAY_EACH (declaration, rewrite->declarations) {
    if (declaration->kind == DECLARES_FUNCTION && !declaration->name->word->use.as_call)
      rename_function(rewrite, declaration->name->word);
    if (declaration->storage == STORAGE_CONST && declaration->initialiser)
      keep_built_in_calls(rewrite, declaration);
  }
  ARRAY_EACH (token, rewrite->source->tokens) { // an array's .length() is no function
    const Token *end = rewrite->source->tokens.items + rewrite->source->tokens.count;
    if (end - token > 2 && token_is(token, ".") && token_is(token + 1, "length") && token_is(token + 2, "("))
      edit_of(rewrite, token + 1)->instead = "length";
  }
}
