// Adds Luster's own code to a shader: it may work out the attributes, and filter the colour.
#include "glsl/rewrite/private.h"

#define OURS GLSL_RESERVED_PREFIX

// The varyings that any vertex stage writes for a fragment stage that reads them. Each takes the stage's
// `own` output if it has that, or else what a generator has worked out, or else zeros.
static const struct {
  const char *type, *name, *generated, *own;
} SUPPLIES[] = {{"float", "v_age", "a_age", NULL},
                {"float", "v_seed", "a_seed", NULL},
                {"vec4", "v_tangent", "world_tangent", NULL},
                {"vec2", "v_uv2", "a_uv2", NULL},
                {"vec3", "v_rest", "rest", NULL},
                {"vec3", OURS "surface_position", "world_position", "v_position"},
                {"vec3", OURS "surface_normal", "world_normal", "v_normal"},
                {"vec4", OURS "surface_tangent", "world_tangent", "v_tangent"},
                {"vec4", OURS "surface_color", "tinted", "v_color"},
                {"vec2", OURS "surface_uv", "a_uv", "v_uv"},
                {"vec2", OURS "surface_uv2", "a_uv2", "v_uv2"},
                {"vec4", OURS "vertex_color", "linear_color", NULL}};
enum { FIRST_OF_SURFACE = 2 };

bool glsl_is_supplied(const char *varying) {
  for (size_t i = 0; i < COUNT_OF(SUPPLIES); i++)
    if (strcmp(SUPPLIES[i].name, varying) == 0) return true;
  return false;
}

bool glsl_reads_surface(const GlslSource *vertex, const GlslSource *fragment) {
  for (size_t i = FIRST_OF_SURFACE; i < COUNT_OF(SUPPLIES); i++)
    if (glsl_mentions(fragment, SUPPLIES[i].name) && !glsl_mentions(vertex, SUPPLIES[i].name)) return true;
  return false;
}

// Only the first can have one.
static const GlslInjection *generator_of(const Rewrite *rewrite) {
  const GlslInjection *first = rewrite->injections.each[0];
  return rewrite->stage == GLSL_VERTEX && first && first->generator ? first : NULL;
}

bool glsl_computes(const GlslInjection *injection, const char *attribute) {
  return injection && injection->computed && glsl_listed(injection->computed, attribute);
}

bool glsl_is_computed(const Rewrite *rewrite, const char *attribute) {
  return glsl_computes(generator_of(rewrite), attribute);
}

static bool has_global(const Rewrite *rewrite, const char *name, bool is_input) {
  const Word *word = glsl_find_word(rewrite->source, name);
  if (!word || !word->use.used) return false;
  ARRAY_EACH (declaration, rewrite->declarations)
    if (declaration->kind == DECLARES_VARIABLE && declaration->name->word == word &&
        !declaration->name->depth)
      return !is_input || declaration->storage == STORAGE_IN || declaration->storage == STORAGE_VARYING;
  return !word->use.declared;
}

void glsl_find_supplies(Rewrite *vertex, const Rewrite *fragment) {
  for (size_t i = 0; i < COUNT_OF(SUPPLIES); i++)
    if (has_global(fragment, SUPPLIES[i].name, true) && !has_global(vertex, SUPPLIES[i].name, false))
      vertex->supplies |= 1U << i;
}

// The stage's own output may have fewer components.
static void supply_varyings(Rewrite *vertex) {
  const GlslInjection *generator = generator_of(vertex);
  if (vertex->supplies >> FIRST_OF_SURFACE)
    text_add(&vertex->head, "vec4 " OURS "widened(vec2 v) { return vec4(v, 0.0, 1.0); }\n"
                            "vec4 " OURS "widened(vec3 v) { return vec4(v, 1.0); }\n"
                            "vec4 " OURS "widened(vec4 v) { return v; }\n");
  for (size_t i = 0; i < COUNT_OF(SUPPLIES); i++) {
    const char *type = SUPPLIES[i].type, *name = SUPPLIES[i].name, *generated = SUPPLIES[i].generated,
               *own = SUPPLIES[i].own;
    if (!(vertex->supplies >> i & 1)) continue;
    text_addf(&vertex->head, "%s %s %s;\n", targets_es2(vertex) ? "varying" : "out", type, name);
    if (own && has_global(vertex, own, false) &&
        (!vertex->guards || glsl_find_word(vertex->source, own)->use.is_written))
      text_addf(&vertex->end_of_main, " %s = %s(" OURS "widened(%s));", name, type, own);
    else if (glsl_computes(generator, generated) ||
             (generator && generator->supplied && glsl_listed(generator->supplied, generated)))
      text_addf(&vertex->end_of_main, " %s = %s(" OURS "%s);", name, type, generated);
    else
      text_addf(&vertex->end_of_main, " %s = %s(0.0);", name, type);
  }
}

// The user's declaration is left to declare an attribute that nothing reads, and a plain variable takes its
// name. Returns the type, or NULL if the text does not declare it.
static const char *displace_attribute(Rewrite *rewrite, const Word *name) {
  const char *type = NULL;
  ARRAY_EACH (declaration, rewrite->declarations) {
    if (declaration->kind != DECLARES_VARIABLE || declaration->storage != STORAGE_IN ||
        declaration->name->word != name)
      continue;
    edit_of(rewrite, declaration->name)->instead =
        glsl_own(rewrite->source, string_format(OURS "displaced_%s", name->text));
    type = glsl_resolve(rewrite->source, declaration->type->word)->text;
  }
  if (type) text_addf(&rewrite->head, "%s %s;\n", type, name->text);
  return type;
}

static void compute_attributes(Rewrite *rewrite, const GlslInjection *injection) {
  Text start = {0};
  text_addf(&start, " %s();", injection->generator);
  for (const char *at = injection->computed; *at; at += *at == ' ') {
    size_t length = strcspn(at, " ");
    const Word *name = glsl_intern(rewrite->source, at, length);
    const char *type = displace_attribute(rewrite, name);
    if (!type && glsl_undeclared(rewrite->source, name->text)) type = glsl_built_in_type(name->text);
    if (type) text_addf(&start, " %s =" GLSL_MARK " %s(" OURS "%s);", name->text, type, name->text);
    at += length;
  }
  text_append(&start, rewrite->start_of_main.chars, rewrite->start_of_main.length);
  free(rewrite->start_of_main.chars);
  rewrite->start_of_main = start;
}

void glsl_inject(Rewrite *rewrite) {
  unsigned features = 0;
  for (int i = 0; i < GLSL_MAX_INJECTIONS && rewrite->injections.each[i]; i++) {
    const GlslInjection *injection = rewrite->injections.each[i];
    features |= injection->features;
    if (rewrite->stage == GLSL_VERTEX && injection->vertex) text_add(&rewrite->head, injection->vertex);
    if (rewrite->stage != GLSL_FRAGMENT || !injection->fragment) continue;
    text_add(&rewrite->head, injection->fragment);
    if (rewrite->colour)
      text_addf(&rewrite->end_of_main, " %s =" GLSL_MARK " %s(%s);", rewrite->colour, injection->filter,
                rewrite->colour);
    else
      text_addf(&rewrite->end_of_main, " %s(vec4(1));", injection->filter); // it may still discard
  }
  if (glsl_undeclared(rewrite->source, OURS "features"))
    text_addf(&rewrite->head, "const int " OURS "features = %u;\n", features);
  supply_varyings(rewrite);
  if (generator_of(rewrite)) compute_attributes(rewrite, generator_of(rewrite));
}
