// The types of expressions, by GLSL's rules. Whatever is in doubt stays unknown.
#include "glsl/rewrite/values.h"

enum { MAX_PATH_LENGTH = 512, MAX_MEMBERS = 1024 };

Shape glsl_shape_named(const char *type) {
  Scalar scalar = *type == 'b'                    ? SCALAR_BOOL
                  : *type == 'i' || *type == 'u'  ? SCALAR_INTEGER
                  : *type && strchr("fvm", *type) ? SCALAR_FLOAT
                                                  : SCALAR_UNKNOWN;
  if (glsl_listed("bool int uint float", type)) return (Shape){scalar, 1, 1};
  type += scalar == SCALAR_BOOL || scalar == SCALAR_INTEGER;
  if (glsl_listed("vec2 vec3 vec4", type)) return (Shape){scalar, type[3] - '0', 1};
  if (glsl_listed("mat2 mat3 mat4 mat2x2 mat2x3 mat2x4 mat3x2 mat3x3 mat3x4 mat4x2 mat4x3 mat4x4", type))
    return (Shape){scalar, type[strlen(type) - 1] - '0', type[3] - '0'};
  return (Shape){0};
}

static const char *extend(Rewrite *rewrite, const char *path, const char *sign, const char *more) {
  if (!path || strnlen(path, MAX_PATH_LENGTH) == MAX_PATH_LENGTH) return NULL;
  return glsl_own(rewrite->source, string_format("%s%s%s", path, sign, more));
}

// The text of a size may name a constant that is hidden by now, so the array itself is asked where it can be.
static Value with_length(Rewrite *rewrite, Value value) {
  if (!value.dimensions || !value.declaration) return value;
  bool can_ask = value.path && !targets_es2(rewrite);
  int dimension = value.declaration->dimensions - value.dimensions;
  value.length = can_ask ? extend(rewrite, value.path, ".", "length()")
                         : glsl_array_size(rewrite, value.declaration, dimension);
  return value;
}

Value glsl_declared_value(Rewrite *rewrite, const Declaration *declaration, const char *path) {
  Value value = {.declaration = declaration, .dimensions = declaration->dimensions, .path = path};
  if (declaration->type->word->role == ROLE_VALUE_TYPE)
    value.shape = glsl_shape_named(declaration->type->word->text);
  return with_length(rewrite, value);
}

Value glsl_literal_value(const char *number) {
  bool is_float = strpbrk(number, ".eEfF") && !strpbrk(number, "xX");
  if (strpbrk(number, "lL")) return (Value){0};
  return (Value){.shape = {is_float ? SCALAR_FLOAT : SCALAR_INTEGER, 1, 1},
                 .nonzero = strcspn(number, "123456789") < strcspn(number, "eE")};
}

Value glsl_element_value(Rewrite *rewrite, Value whole) {
  Value element = whole;
  element.length = NULL;
  if (whole.dimensions) {
    element.dimensions--;
    element.path = extend(rewrite, whole.path, "[0]", "");
    return with_length(rewrite, element);
  }
  element.shape = (Shape){whole.shape.scalar, whole.shape.columns > 1 ? whole.shape.rows : 1, 1};
  return element;
}

static const Declaration *find_member(const Rewrite *rewrite, size_t structure, const Word *name) {
  const Declarations *all = &rewrite->declarations;
  for (size_t i = structure; i < all->count && i < structure + MAX_MEMBERS; i++) {
    if (all->items[i].kind != DECLARES_MEMBER) break;
    if (all->items[i].name->word == name) return all->items[i].name->branch ? NULL : all->items + i;
  }
  return NULL;
}

Value glsl_member_value(Rewrite *rewrite, Value whole, const Token *member) {
  const Declaration *owner = whole.declaration;
  size_t structure = !owner ? 0 : owner->block ? owner->block : owner->structure;
  const Declaration *declaration = structure ? find_member(rewrite, structure, member->word) : NULL;
  size_t components = strlen(member->word->text);
  Value value = {0};
  if (declaration)
    value = glsl_declared_value(rewrite, declaration,
                                extend(rewrite, whole.path, ".", spelling_of(rewrite, member)));
  else if (whole.shape.scalar && components <= 4 && !member->word->macro.changes)
    value = (Value){.shape = {whole.shape.scalar, (int)components, 1}, .nonzero = whole.nonzero};
  value.global = owner && owner->block ? member->word : whole.global;
  value.varies = whole.varies;
  return value;
}

static Shape combined_shape(Shape left, const char *symbol, Shape right) {
  if (glsl_listed("< > <= >= == != && || ^^", symbol)) return (Shape){SCALAR_BOOL, 1, 1};
  if (!left.scalar || !right.scalar) return (Shape){0};
  Shape shape = left.rows == 1 ? right : left;
  if (*symbol == '*' && left.rows > 1 && right.rows > 1 && left.columns + right.columns > 2)
    shape = left.columns == 1 ? (Shape){.rows = right.columns, .columns = 1}
                              : (Shape){.rows = left.rows, .columns = right.columns};
  shape.scalar = left.scalar > right.scalar ? left.scalar : right.scalar;
  return shape;
}

Value glsl_combined_value(Value left, const char *symbol, Value right) {
  Shape shape = combined_shape(left.shape, symbol, right.shape);
  bool keeps_nonzero = *symbol == '*' || (*symbol == '/' && shape.scalar == SCALAR_FLOAT);
  return (Value){.shape = shape,
                 .varies = left.varies || right.varies,
                 .nonzero = keeps_nonzero && left.nonzero && right.nonzero};
}

// Most built-in functions work on each component of their widest argument.
Shape glsl_built_in_result(const Call *call) {
  static const struct {
    const char *names;
    Scalar scalar; // unknown for that of the arguments
    int rows;      // 0 for those of the arguments
  } RESULTS[] = {
      {"length distance dot determinant", SCALAR_FLOAT, 1},
      {"any all", SCALAR_BOOL, 1},
      {"radians degrees sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh pow exp log exp2 log2 "
       "sqrt "
       "inversesqrt floor trunc round roundEven ceil fract mod modf mix step smoothstep fma cross normalize "
       "faceforward reflect refract dFdx dFdy fwidth intBitsToFloat uintBitsToFloat matrixCompMult inverse",
       SCALAR_FLOAT, 0},
      {"floatBitsToInt floatBitsToUint", SCALAR_INTEGER, 0},
      {"lessThan lessThanEqual greaterThan greaterThanEqual equal notEqual not isnan isinf", SCALAR_BOOL, 0},
      {"abs sign min max clamp", SCALAR_UNKNOWN, 0},
  };
  const char *name = call->name->word->text;
  if (!call->count || call->count > GLSL_MAX_ARGUMENTS) return (Shape){0};
  Shape first = call->arguments[0].shape, widest = first;
  for (int i = 1; i < call->count; i++) widest = combined_shape(widest, "+", call->arguments[i].shape);
  for (size_t i = 0; i < COUNT_OF(RESULTS); i++) {
    if (!glsl_listed(RESULTS[i].names, name)) continue;
    if (RESULTS[i].rows) return (Shape){RESULTS[i].scalar, RESULTS[i].rows, 1};
    if (widest.scalar && RESULTS[i].scalar) widest.scalar = RESULTS[i].scalar;
    return widest;
  }
  if (strcmp(name, "transpose") == 0) return (Shape){first.scalar, first.columns, first.rows};
  const Declaration *declaration = call->arguments[0].declaration;
  const char *sampler = declaration ? declaration->type->word->text : "";
  if (!glsl_listed("sampler2D sampler3D samplerCube", sampler)) return (Shape){0};
  if (strcmp(name, "textureSize") == 0) return (Shape){SCALAR_INTEGER, strchr(sampler, '3') ? 3 : 2, 1};
  return string_starts_with(name, "tex") && !strstr(name, "Query") ? (Shape){SCALAR_FLOAT, 4, 1} : (Shape){0};
}
