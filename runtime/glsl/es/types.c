#include "glsl/es/private.h"

static const struct {
  const char *scalar, *vector;
} NAMES[] = {[BASE_BOOL] = {"bool", "bvec"},
             [BASE_INT] = {"int", "ivec"},
             [BASE_UINT] = {"uint", "uvec"},
             [BASE_FLOAT] = {"float", "vec"}};

static bool is_size(char digit) { return digit >= '2' && digit <= '4'; }

static Type matrix_named(const char *size) {
  bool is_oblong = is_size(size[0]) && size[1] == 'x' && is_size(size[2]) && !size[3];
  if (!is_oblong && (!is_size(size[0]) || size[1])) return (Type){0};
  return (Type){.base = BASE_FLOAT, .rows = size[is_oblong ? 2 : 0] - '0', .columns = size[0] - '0'};
}

Type es_type_named(const Translator *translator, const Word *word) {
  const Binding *binding = es_find(translator, word);
  if (binding) return binding->is_type ? binding->value.type : (Type){0};
  const char *name = word->text;
  for (Base base = BASE_BOOL; base <= BASE_FLOAT; base++) {
    if (strcmp(name, NAMES[base].scalar) == 0) return es_vector(base, 1);
    const char *size = string_starts_with(name, NAMES[base].vector) ? name + strlen(NAMES[base].vector) : "";
    if (is_size(size[0]) && !size[1]) return es_vector(base, size[0] - '0');
  }
  if (string_starts_with(name, "mat")) return matrix_named(name + strlen("mat"));
  if (glsl_listed("sampler2D sampler3D samplerCube sampler2DArray sampler2DShadow samplerCubeShadow "
                  "sampler2DArrayShadow",
                  name + (*name == 'i' || *name == 'u')))
    return (Type){.base = BASE_SAMPLER, .name = name};
  return (Type){.base = strcmp(name, "void") == 0 ? BASE_VOID : BASE_UNKNOWN};
}

const char *es_name_of(Translator *translator, Type type) {
  if (type.base < BASE_BOOL || type.base > BASE_FLOAT) return type.name ? type.name : "";
  if (type.columns > 1) return es_format(translator, "mat%dx%d", type.columns, type.rows);
  return type.rows > 1 ? es_format(translator, "%s%d", NAMES[type.base].vector, type.rows)
                       : NAMES[type.base].scalar;
}

Type es_part_of(const Translator *translator, Type type, size_t index) {
  if (type.length) return type.length = 0, type;
  if (type.base != BASE_STRUCT) return es_vector(type.base, type.columns > 1 ? type.rows : 1);
  const Structure *structure = translator->structures.items + type.structure;
  return index < structure->members.count ? structure->members.items[index].type : (Type){0};
}

void es_convert(Translator *translator, Expression *value, Base base) {
  if (!es_is_number(value->type) || base <= value->type.base || base > BASE_FLOAT) return;
  value->type.base = base;
  es_surround(translator, value->first, value->last,
              es_format(translator, "%s(", es_name_of(translator, value->type)), ")");
}

// What is unknown fits anything, so that one mistake does not hide the rest.
int es_cost_of_converting(Type from, Type to) {
  if (!from.base || !to.base) return 0;
  bool lengths_agree =
      from.length == to.length || (from.length && to.length && (from.length < 0 || to.length < 0));
  if (!lengths_agree || from.rows != to.rows || from.columns != to.columns) return -1;
  if (from.base == to.base) return !from.name || strcmp(from.name, to.name) == 0 ? 0 : -1;
  return es_is_number(from) && es_is_number(to) && from.base < to.base ? (int)(to.base - from.base) : -1;
}
