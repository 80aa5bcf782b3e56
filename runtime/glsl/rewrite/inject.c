// Adds Luster's own code to a shader: it may work out the attributes, and filter the colour.
#include "glsl/rewrite/private.h"

#define OURS GLSL_RESERVED_PREFIX

static const char *const PARTICLE_INPUTS[][2] = {{"v_age", "a_age"}, {"v_seed", "a_seed"}};

bool glsl_is_supplied(const char *varying) { return glsl_listed("v_age v_seed", varying); }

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

// Anything that is not a particle has zeros.
void glsl_supply_particle_inputs(Rewrite *vertex, const Rewrite *fragment) {
  for (size_t i = 0; i < COUNT_OF(PARTICLE_INPUTS); i++) {
    const char *varying = PARTICLE_INPUTS[i][0], *attribute = PARTICLE_INPUTS[i][1];
    const Word *read = glsl_find_word(fragment->source, varying),
               *own = glsl_find_word(vertex->source, varying);
    if (!read || !read->use.used || (own && own->use.used)) continue;
    text_addf(&vertex->head, "%s float %s;\n", targets_es2(vertex) ? "varying" : "out", varying);
    if (glsl_is_computed(vertex, attribute))
      text_addf(&vertex->start_of_main, " %s = float(" OURS "%s);", varying, attribute);
    else
      text_addf(&vertex->start_of_main, " %s = 0.0;", varying);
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
  for (int i = 0; i < GLSL_MAX_INJECTIONS && rewrite->injections.each[i]; i++) {
    const GlslInjection *injection = rewrite->injections.each[i];
    if (rewrite->stage == GLSL_VERTEX && injection->vertex) text_add(&rewrite->head, injection->vertex);
    if (rewrite->stage != GLSL_FRAGMENT || !injection->fragment) continue;
    text_add(&rewrite->head, injection->fragment);
    if (rewrite->colour)
      text_addf(&rewrite->end_of_main, " %s =" GLSL_MARK " %s(%s);", rewrite->colour, injection->filter,
                rewrite->colour);
    else
      text_addf(&rewrite->end_of_main, " %s(vec4(1));", injection->filter); // it may still discard
  }
  if (generator_of(rewrite)) compute_attributes(rewrite, generator_of(rewrite));
}
