// The built-in functions and variables: their types, and what becomes of those that only desktop GLSL has.
#include "base/embedded.h"
#include "glsl/es/private.h"

// Each form is a result and then the parameters. F, I, U and B are floats, ints, uints and bools, all of one
// size, and the small letters are their scalars. 2 to 4 are vectors of floats. `x` is floats of any shape,
// and `y` is anything, so long as it comes. As results, `y` has the first argument's type, `t` is a texel,
// `z` a texture's size, `m` a transposed matrix and `o` an outer product.
static const struct {
  const char *names, *forms;
} SIGNATURES[] = {
    {"radians degrees sin cos tan asin acos sinh cosh tanh asinh acosh atanh exp log exp2 log2 sqrt "
     "inversesqrt "
     "floor trunc round roundEven ceil fract normalize dFdx dFdy fwidth dFdxFine dFdyFine fwidthFine "
     "dFdxCoarse "
     "dFdyCoarse fwidthCoarse",
     "FF"},
    {"atan", "FF FFF"},
    {"pow reflect modf", "FFF"},
    {"abs sign", "FF II"},
    {"mod", "FFF FFf"},
    {"min max", "FFF FFf III IIi UUU UUu"},
    {"clamp", "FFFF FFff IIII IIii UUUU UUuu"},
    {"mix", "FFFF FFFf FFFB IIIB UUUB BBBB"},
    {"step", "FFF FfF"},
    {"smoothstep", "FFFF FffF"},
    {"faceforward fma", "FFFF"},
    {"refract", "FFFf"},
    {"isnan isinf", "BF"},
    {"floatBitsToInt", "IF"},
    {"floatBitsToUint", "UF"},
    {"intBitsToFloat", "FI"},
    {"uintBitsToFloat", "FU"},
    {"packSnorm2x16 packUnorm2x16 packHalf2x16", "u2"},
    {"unpackSnorm2x16 unpackUnorm2x16 unpackHalf2x16", "2u"},
    {"packSnorm4x8 packUnorm4x8", "u4"},
    {"unpackSnorm4x8 unpackUnorm4x8", "4u"},
    {"length", "fF"},
    {"distance dot", "fFF"},
    {"cross", "333"},
    {"matrixCompMult", "yyy"},
    {"inverse", "yy"},
    {"transpose", "my"},
    {"outerProduct", "oxx"},
    {"determinant", "fy"},
    {"lessThan lessThanEqual greaterThan greaterThanEqual equal notEqual", "BFF BII BUU BBB"},
    {"any all", "bB"},
    {"not", "BB"},
    {"ldexp frexp", "FFI"},
    {"bitCount findLSB findMSB", "II IU"},
    {"bitfieldReverse", "II UU"},
    {"bitfieldExtract", "IIii UUii"},
    {"bitfieldInsert", "IIIii UUUii"},
    {"texture textureProj textureLod textureProjLod", "tyx tyxx"},
    {"textureOffset textureProjOffset", "tyxy tyxyx"},
    {"textureLodOffset textureProjLodOffset", "tyxxy"},
    {"textureGrad textureProjGrad", "tyxxx"},
    {"textureGradOffset textureProjGradOffset", "tyxxxy"},
    {"textureGather", "tyx tyxy"},
    {"texelFetch", "tyyy"},
    {"texelFetchOffset", "tyyyy"},
    {"textureSize", "zyy"},
};

static const struct {
  const char *names, *fix;
} LACKING[] = {
    {"double dvec2 dvec3 dvec4 dmat2 dmat3 dmat4", "use floats"},
    {"sampler1D sampler1DArray sampler2DRect samplerBuffer sampler2DMS samplerCubeArray", "use a sampler2D"},
    {"sampler1DShadow sampler1DArrayShadow sampler2DRectShadow samplerCubeArrayShadow",
     "use a sampler2DShadow"},
    {"gl_HelperInvocation", "leave out the test, since such a fragment's colour is thrown away"},
    {"gl_Layer gl_ViewportIndex", "draw once for each layer or viewport"},
    {"image1D image2D image3D image2DArray imageCube imageLoad imageStore imageSize imageAtomicAdd "
     "imageAtomicMin "
     "imageAtomicMax imageAtomicExchange buffer atomic_uint",
     "draw into a float canvas, and sample that"},
    {"gl_ClipDistance", "pass the distance on as a varying, and discard where it is below 0; "
                        "gfx.supports(\"clip_distance\") tells which"},
    {"gl_PrimitiveID", "give the mesh an attribute that numbers its triangles"},
    {"gl_SampleID gl_SamplePosition gl_SampleMask gl_SampleMaskIn gl_NumSamples interpolateAtSample "
     "interpolateAtCentroid interpolateAtOffset",
     "a fragment shader runs once for each pixel, so use the plain varying"},
    {"textureQueryLod textureQueryLevels", "work the level out from textureSize, dFdx and dFdy"},
    {"textureGatherOffset textureGatherOffsets", "use textureGather, or texelFetch"},
    {"uaddCarry usubBorrow umulExtended imulExtended", "split the numbers into halves of 16 bits"},
    {"noise1 noise2 noise3 noise4", "write a noise function, or include one"},
};

Type es_built_in_variable(const char *name) {
  if (glsl_listed("gl_Position gl_FragCoord", name)) return es_vector(BASE_FLOAT, 4);
  if (glsl_listed("gl_PointSize gl_FragDepth", name)) return es_vector(BASE_FLOAT, 1);
  if (glsl_listed("gl_VertexID gl_InstanceID", name) || string_starts_with(name, "gl_Max"))
    return es_vector(BASE_INT, 1);
  if (strcmp(name, "gl_FrontFacing") == 0) return es_vector(BASE_BOOL, 1);
  return strcmp(name, "gl_PointCoord") == 0 ? es_vector(BASE_FLOAT, 2) : (Type){0};
}

const char *es_fix_for(const char *name) {
  bool has_prefix = (*name == 'i' || *name == 'u') &&
                    (string_starts_with(name + 1, "image") || string_starts_with(name + 1, "sampler"));
  for (size_t i = 0; i < COUNT_OF(LACKING); i++)
    if (glsl_listed(LACKING[i].names, name + has_prefix)) return LACKING[i].fix;
  return NULL;
}

void es_check_name(Translator *translator, size_t position, const Word *name) {
  const char *fix = es_fix_for(name->text);
  if (fix) es_refuse(translator, position, es_format(translator, "'%s'", name->text), fix);
}

// `given` is the argument in that place.
static Type type_of_letter(char letter, int size, Type given) {
  static const char LETTERS[] = "BIUFbiuf";
  const char *found = strchr(LETTERS, letter);
  if (found) return es_vector(BASE_BOOL + (Base)(found - LETTERS) % 4, found - LETTERS < 4 ? size : 1);
  if (letter == 'x') given.base = BASE_FLOAT;
  return letter == 'x' || letter == 'y' ? given : es_vector(BASE_FLOAT, letter - '0');
}

static Type result_of(char letter, int size, const Expressions *arguments) {
  Type first = arguments->items[0].type;
  if (letter == 'm') return (Type){.base = first.base, .rows = first.columns, .columns = first.rows};
  if (letter == 'o')
    return (Type){.base = BASE_FLOAT, .rows = first.rows, .columns = arguments->items[1].type.rows};
  if (letter != 't' && letter != 'z') return type_of_letter(letter, size, first);
  if (first.base != BASE_SAMPLER) return (Type){0};
  if (letter == 'z')
    return es_vector(BASE_INT, strstr(first.name, "3D") || strstr(first.name, "Array") ? 3 : 2);
  return es_vector(*first.name == 'i'   ? BASE_INT
                   : *first.name == 'u' ? BASE_UINT
                                        : BASE_FLOAT,
                   strstr(first.name, "Shadow") ? 1 : 4);
}

static int cost_of_form(const char *form, int size, const Expressions *arguments) {
  if (strcspn(form, " ") != arguments->count + 1) return -1;
  int total = 0;
  ARRAY_EACH (argument, *arguments) {
    int cost = es_cost_of_converting(argument->type, type_of_letter(*++form, size, argument->type));
    if (cost < 0) return -1;
    total += cost;
  }
  return total;
}

static Type resolve(Translator *translator, const char *forms, Expressions *arguments) {
  const char *best = NULL;
  int best_size = 0, least = 0;
  for (const char *form = forms; *form; form += strcspn(form, " "), form += *form == ' ') {
    for (int size = 1; size <= 4; size++) {
      int cost = cost_of_form(form, size, arguments);
      if (cost >= 0 && (!best || cost < least)) best = form, best_size = size, least = cost;
    }
  }
  if (!best) return (Type){0};
  for (size_t i = 0; i < arguments->count; i++)
    es_convert(translator, arguments->items + i,
               type_of_letter(best[i + 1], best_size, arguments->items[i].type).base);
  return result_of(*best, best_size, arguments);
}

// Writes a line of the library for one size of its generic types.
static void add_sized(Translator *translator, const char *line, size_t length, int size) {
  for (const char *at = line; at < line + length; at++) {
    if (string_starts_with(at, "gen"))
      text_add(&translator->head, es_name_of(translator, type_of_letter(at[3], size, (Type){0}))), at += 3;
    else
      text_append(&translator->head, at, 1);
  }
  text_add(&translator->head, "\n");
}

// Returns whether the library has the function.
static bool supply(Translator *translator, const Word *name) {
  if (map_get(&translator->supplied, (uintptr_t)name) >= 0)
    return map_get(&translator->supplied, (uintptr_t)name);
  const char *definition = es_format(translator, " " OURS "%s(", name->text);
  bool found = false;
  for (const char *line = embedded_find("shaders/builtin/es_library.glsl")->bytes; *line;) {
    size_t length = strcspn(line, "\n");
    const char *generic = strstr(line, "gen");
    if (string_starts_with(line + strcspn(line, " \n"), definition)) {
      while (line[length] && line[length + 1] == ' ') length += 1 + strcspn(line + length + 1, "\n");
      for (int size = 1; size <= (generic && generic < line + length ? 4 : 1); size++)
        add_sized(translator, line, length, size);
      found = true;
    }
    line += length + (line[length] == '\n');
  }
  *map_slot(&translator->supplied, (uintptr_t)name) = found;
  return found;
}

static const char *forms_of(const char *name) {
  for (size_t i = 0; i < COUNT_OF(SIGNATURES); i++)
    if (glsl_listed(SIGNATURES[i].names, name)) return SIGNATURES[i].forms;
  return NULL;
}

bool es_is_built_in_function(const char *name) { return forms_of(name) != NULL; }

Expression es_call_built_in(Translator *translator, size_t name, Expressions *arguments) {
  const Word *word = word_at(translator, name);
  const char *forms = forms_of(word->text);
  if (!forms) return es_check_name(translator, name, word), (Expression){0};
  Expression result = {.type = resolve(translator, forms, arguments),
                       .has_effects = glsl_listed("modf frexp", word->text)};
  if (strcmp(word->text, "mix") == 0 && result.type.base && result.type.base != BASE_FLOAT)
    word = glsl_word(translator->source, "select");
  bool is_supplied = supply(translator, word);
  result.is_constant = !is_supplied && !glsl_listed("dFdx dFdy fwidth", word->text);
  if (is_supplied) translator->changes[name].instead = es_format(translator, OURS "%s", word->text);
  es_fold_call(translator, &result, word->text, arguments);
  return result;
}
