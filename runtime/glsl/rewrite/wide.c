#include "glsl/rewrite/wide.h"

#include "base/embedded.h"
#include "base/map.h"
#include "glsl/rewrite/values.h"

#define OURS GLSL_RESERVED_PREFIX
// A geometry shader's input and output cannot share a name.
#define WIDENED OURS "wide_"
// Before GLSL 4.30 a geometry shader can take an array only as a member of a block.
#define ARRAYS OURS "arrays"

enum { MAX_DEPTH = 8, MAX_CARRY_LENGTH = 1 << 20 }; // nested structs multiply

typedef struct {
  GlslSource *vertex, *fragment;
  Declarations outputs; // all that the vertex stage declares
  int corners;
  Map named;                // the words in the geometry stage's declarations
  Text declarations, carry; // for the geometry stage
  Text arrays, packing;     // the members of ARRAYS, and the vertex stage's statements that fill them
} Varyings;

// One value on its way through the geometry stage: `to` PART = `from`[corner] `member` PART.
typedef struct {
  const char *to, *from, *member;
  bool is_flat;
} Route;

static const char *meaning(const GlslSource *source, const Token *token) {
  return glsl_resolve(source, token->word)->text;
}

// A NULL `storage` keeps what is written.
static void add_tokens(Varyings *varyings, Text *text, const Token *first, const Token *end,
                       const char *storage) {
  for (const Token *token = first; token < end; token++) {
    const char *word = meaning(varyings->vertex, token);
    if (token->in_directive || strcmp(word, "invariant") == 0) continue;
    *map_slot(&varyings->named, (uintptr_t)glsl_resolve(varyings->vertex, token->word)) = 1;
    text_addf(text, "%s ", storage && strcmp(word, "out") == 0 ? storage : word);
  }
}

static const Declaration *struct_of(const Varyings *varyings, const Declaration *value) {
  return value->structure ? varyings->outputs.items + value->structure - 1 : NULL;
}

// The struct, if the variable's own statement defines it.
static const Declaration *inline_struct(const Varyings *varyings, const Declaration *variable) {
  const Declaration *structure = struct_of(varyings, variable);
  return structure && structure->first >= variable->first ? structure : NULL;
}

static void add_qualifiers(Varyings *varyings, Text *text, const Declaration *variable, const char *storage) {
  const Declaration *structure = inline_struct(varyings, variable);
  add_tokens(varyings, text, variable->first, structure ? structure->first : variable->type, storage);
}

// Writes the type, `name` and the sizes, whether those follow the type or the name.
static void add_typed(Varyings *varyings, Text *text, const Declaration *variable, const char *name) {
  const Declaration *structure = inline_struct(varyings, variable);
  const Token *sizes = (structure ? structure->last : variable->type) + 1, *end = sizes;
  for (int open = 0; end < variable->name && (open || token_is(end, "[")); end++)
    open += token_is(end, "[") - token_is(end, "]");
  add_tokens(varyings, text, variable->type, structure && !structure->name ? sizes : variable->type + 1,
             NULL);
  add_tokens(varyings, text, sizes, end, NULL);
  text_add(text, name);
  add_tokens(varyings, text, variable->name + 1, variable->last + 1, NULL);
  text_add(text, ";\n");
}

static bool is_qualified(const Varyings *varyings, const Declaration *value, const char *qualifier) {
  for (const Token *token = value->first; token < value->type; token++)
    if (strcmp(meaning(varyings->vertex, token), qualifier) == 0) return true;
  return false;
}

static void carry(Varyings *varyings, Route route, const Declaration *value, const char *part, int dimensions,
                  int depth);

static void carry_members(Varyings *varyings, Route route, const Declaration *whole, const char *part,
                          int depth) {
  for (const Declaration *member = whole + 1;
       member <= &ARRAY_LAST(varyings->outputs) && member->kind == DECLARES_MEMBER; member++) {
    Route own = route;
    own.is_flat |= is_qualified(varyings, member, "flat");
    char *field = string_format("%s.%s", part, member->name->word->text);
    carry(varyings, own, member, field, member->dimensions, depth + 1);
    free(field);
  }
}

// A flat value is the last corner's, as it is for the line or triangle itself.
static void carry(Varyings *varyings, Route route, const Declaration *value, const char *part, int dimensions,
                  int depth) {
  Text *text = &varyings->carry;
  if (depth > MAX_DEPTH || text->length > MAX_CARRY_LENGTH) {
    text_add(text, "#error the varyings are too deeply nested\n");
  } else if (dimensions) {
    char *index = string_format(OURS "i%d", depth), *element = string_format("%s[%s]", part, index);
    text_addf(text, "  for (int %s = 0; %s < %s%s.length(); %s++) {\n", index, index, route.to, part, index);
    carry(varyings, route, value, element, dimensions - 1, depth + 1);
    text_add(text, "  }\n");
    free(element);
    free(index);
  } else if (value->structure) {
    carry_members(varyings, route, struct_of(varyings, value), part, depth);
  } else {
    text_addf(text, "  %s%s = %s[%s]%s%s", route.to, part, route.from,
              route.is_flat ? OURS "corners - 1" : OURS "corner", route.member, part);
    if (!route.is_flat)
      text_addf(text, " * (1.0 - " OURS "share) + %s[" OURS "other]%s%s * " OURS "share", route.from,
                route.member, part);
    text_add(text, ";\n");
  }
}

static void pass_variable(Varyings *varyings, const Declaration *output) {
  const char *name = output->name->word->text;
  Word *input = glsl_find_word(varyings->fragment, name);
  if (!(input && input->use.used) && output->location == LOCATION_NONE) return;
  const char *widened = glsl_own(varyings->fragment, string_format(WIDENED "%s", name));
  if (input) input->use.as_name = widened;
  bool is_flat = is_qualified(varyings, output, "flat");
  Text *text = &varyings->declarations;
  char *member = string_format(".%s", name), *each = string_format("%s[]", name);
  Route route = {widened, name, "", is_flat};
  if (output->dimensions) {
    text_add(&varyings->arrays, is_flat ? "flat " : "");
    add_typed(varyings, &varyings->arrays, output, name);
    text_addf(&varyings->packing, "  " ARRAYS ".%s = %s;\n", name, name);
    route = (Route){widened, ARRAYS, member, is_flat};
  } else {
    add_qualifiers(varyings, text, output, "in");
    add_typed(varyings, text, output, each);
  }
  add_qualifiers(varyings, text, output, NULL);
  add_typed(varyings, text, output, widened);
  carry(varyings, route, output, "", output->dimensions, 0);
  free(each);
  free(member);
}

// Stages match an interface block by its own name, whatever they call the instance.
static void pass_block(Varyings *varyings, const Declaration *block) {
  const Token *last = block->type;
  if (!is_qualified(varyings, block, "out") || token_is(block->type, "gl_PerVertex")) return;
  while (last < &ARRAY_LAST(varyings->vertex->tokens) && !token_is(last, "}")) last++;
  char *from = string_format(OURS "from_%s", block->type->word->text),
       *to = string_format(OURS "to_%s", block->type->word->text);
  add_tokens(varyings, &varyings->declarations, block->first, last + 1, "in");
  text_addf(&varyings->declarations, "%s[];\n", from);
  add_tokens(varyings, &varyings->declarations, block->first, last + 1, NULL);
  text_addf(&varyings->declarations, "%s;\n", to);
  carry_members(varyings, (Route){to, from, "", false}, block, "", 0);
  free(from);
  free(to);
}

// The structs and constants that the varyings' types and sizes name, and those that they name in turn. Each
// can name only earlier ones, so one pass from the last finds them all.
static void add_definitions(Varyings *varyings, Text *text) {
  ARRAY(char *) definitions = {0};
  for (size_t i = varyings->outputs.count; i-- > 0;) {
    const Declaration *each = varyings->outputs.items + i;
    if (!each->name || each->name->depth || map_get(&varyings->named, (uintptr_t)each->name->word) < 0)
      continue;
    Text definition = {0};
    if (each->kind == DECLARES_STRUCT) {
      add_tokens(varyings, &definition, each->first, each->last + 1, NULL);
      text_add(&definition, ";\n");
    } else if (each->kind == DECLARES_VARIABLE && each->storage == STORAGE_CONST) {
      text_add(&definition, "const ");
      add_typed(varyings, &definition, each, each->name->word->text);
    }
    if (definition.chars) ARRAY_PUSH(definitions, definition.chars);
  }
  for (size_t i = definitions.count; i-- > 0;) {
    text_add(text, definitions.items[i]);
    free(definitions.items[i]);
  }
  ARRAY_FREE(definitions);
}

// The text up to the end of its #version and #extension lines.
static size_t preamble_length(const GlslListing *listing) {
  return (size_t)(string_find_line(listing->text, (int)listing->preamble + 1) - listing->text);
}

// A member, a swizzle or a function that is spelled like a varying keeps its name.
static char *write_fragment(const GlslListing *listing, const GlslSource *source, size_t preamble_tokens,
                            const Declarations *declarations) {
  bool *is_member = memory_new(source->tokens.count, sizeof *is_member);
  ARRAY_EACH (declaration, *declarations)
    if (declaration->kind == DECLARES_MEMBER) is_member[declaration->name - source->tokens.items] = true;
  Text text = {0};
  text_append(&text, listing->text, preamble_length(listing));
  text_add(&text, "in vec2 " OURS "point_coord;");
  for (size_t i = preamble_tokens; i < source->tokens.count; i++) {
    const Token *token = source->tokens.items + i;
    const char *name = token->word->use.as_name;
    if (token_is(token, "gl_PointCoord")) name = OURS "point_coord";
    bool is_called = i + 1 < source->tokens.count && token_is(token + 1, "(");
    if (!name || is_member[i] || is_called || token_is(token - 1, ".")) name = token->word->text;
    text_addf(&text, "%s%s", token->starts_line ? "\n" : token->spaced ? " " : "", name);
  }
  text_add(&text, "\n");
  free(is_member);
  return text.chars;
}

static char *write_geometry(const GlslListing *vertex, Varyings *varyings) {
  Text text = {0};
  text_append(&text, vertex->text, preamble_length(vertex));
  text_addf(&text, "#define " OURS "corners %d\n#define " OURS "max_vertices %d\n%s", varyings->corners,
            varyings->corners == 3 ? 12 : 4, embedded_find("shaders/builtin/wide.geom")->bytes);
  add_definitions(varyings, &text);
  if (varyings->arrays.length)
    text_addf(&text, "in " ARRAYS "_block {\n%s} " ARRAYS "[];\n", varyings->arrays.chars);
  text_addf(&text,
            "%svoid " OURS "carry(int " OURS "corner, int " OURS "other, float " OURS "share) {\n%s}\n",
            varyings->declarations.chars, varyings->carry.chars);
  return text.chars;
}

// The vertex stage with more declarations, and with statements that run after its main().
static char *extend_vertex(const GlslListing *listing, const char *declarations, const char *statements) {
  int preamble = (int)preamble_length(listing);
  return string_format("%.*s#define main " OURS "narrow_main\n%s\n#undef main\n%s"
                       "void main() {\n  " OURS "narrow_main();\n%s}\n",
                       preamble, listing->text, listing->text + preamble, declarations, statements);
}

static char *write_packing_vertex(const GlslListing *listing, const Varyings *varyings) {
  if (!varyings->arrays.length) return string_copy(listing->text);
  char *block = string_format("out " ARRAYS "_block {\n%s} " ARRAYS ";\n", varyings->arrays.chars);
  char *text = extend_vertex(listing, block, varyings->packing.chars);
  free(block);
  return text;
}

static GlslSource *read_with_macros(const GlslListing *listing) {
  static const GlslOptions NO_OPTIONS = {0};
  GlslSource *source = glsl_new(&NO_OPTIONS);
  Error unused;
  glsl_add_text(source, listing->text, NULL, 1, NULL, &unused);
  return source;
}

static char *write_scaled_vertex(const GlslListing *listing) {
  GlslSource *source = read_with_macros(listing);
  bool sets_size = glsl_mentions(source, "gl_PointSize");
  glsl_free(source);
  char *statements = string_format(
      "  gl_Position *= vec4(vec2(" GLSL_WIDE_UNIFORM "), 1.0, 1.0);\n%s",
      sets_size ? "  gl_PointSize = clamp(gl_PointSize, 1.0, " GLSL_WIDE_UNIFORM "[2]);\n" : "");
  char *text = extend_vertex(listing, "uniform vec3 " GLSL_WIDE_UNIFORM ";\n", statements);
  free(statements);
  return text;
}

GlslWideStages glsl_wide_stages(const GlslListing *vertex, const GlslListing *fragment,
                                GlslWidening widening) {
  if (widening == WIDEN_VIEWPORT)
    return (GlslWideStages){write_scaled_vertex(vertex), NULL, string_copy(fragment->text)};
  size_t preamble_tokens = 0;
  GlslSource *before = read_with_macros(vertex),
             *after = glsl_listing_read(fragment, false, &preamble_tokens);
  Declarations inputs = glsl_scan(after);
  Varyings varyings = {.vertex = before,
                       .fragment = after,
                       .outputs = glsl_scan(before),
                       .corners = 1 + (int)(widening - WIDEN_POINTS)};
  text_add(&varyings.declarations, "");
  text_add(&varyings.carry, "");
  ARRAY_EACH (output, varyings.outputs) {
    if (output->kind == DECLARES_VARIABLE && output->storage == STORAGE_OUT) pass_variable(&varyings, output);
    if (output->kind == DECLARES_STRUCT) pass_block(&varyings, output);
  }
  GlslWideStages stages = {write_packing_vertex(vertex, &varyings), write_geometry(vertex, &varyings),
                           write_fragment(fragment, after, preamble_tokens, &inputs)};
  free(varyings.declarations.chars);
  free(varyings.carry.chars);
  free(varyings.arrays.chars);
  free(varyings.packing.chars);
  map_free(&varyings.named);
  ARRAY_FREE(varyings.outputs);
  ARRAY_FREE(inputs);
  glsl_free(before);
  glsl_free(after);
  return stages;
}

static void add_load(Text *loads, const Declaration *attribute, int location) {
  const char *type = attribute->type->word->text;
  Shape shape = glsl_shape_named(type);
  text_addf(loads, "  %s = %s(", attribute->name->word->text, type);
  for (int column = 0; column < shape.columns; column++)
    text_addf(loads, "%s" OURS "%s(%d).%.*s", column ? ", " : "",
              shape.scalar == SCALAR_FLOAT ? "floats" : "words", location + column, shape.rows, "xyzw");
  text_add(loads, ");\n");
}

// The attributes become plain variables.
static char *write_pulling_vertex(const GlslListing *listing, int corners, GlslLocator locate,
                                  const void *context) {
  size_t preamble_tokens = 0;
  GlslSource *source = glsl_listing_read(listing, false, &preamble_tokens);
  Declarations declarations = glsl_scan(source);
  bool *is_dropped = memory_new(source->tokens.count, sizeof *is_dropped);
  Text text = {0}, loads = {0};
  text_add(&loads, "");
  ARRAY_EACH (input, declarations) {
    if (input->kind != DECLARES_VARIABLE || input->storage != STORAGE_IN) continue;
    for (const Token *token = input->first; token < input->type; token++)
      is_dropped[token - source->tokens.items] = true;
    int location = locate(context, input->name->word->text);
    if (location >= 0) add_load(&loads, input, location);
  }
  text_append(&text, listing->text, preamble_length(listing));
  text_addf(&text, "#define " OURS "corners %d\n%s", corners,
            embedded_find("shaders/builtin/wide.vert")->bytes);
  for (size_t i = preamble_tokens; i < source->tokens.count; i++) {
    const Token *token = source->tokens.items + i;
    const char *name = token_is(token, "main")          ? OURS "pulled_main"
                       : token_is(token, "gl_VertexID") ? OURS "vertex"
                                                        : token->word->text;
    text_addf(&text, "%s%s", token->starts_line ? "\n" : token->spaced ? " " : "", is_dropped[i] ? "" : name);
  }
  text_addf(&text, "\nvoid " OURS "run() {\n%s  " OURS "pulled_main();\n}\n", loads.chars);
  free(loads.chars);
  free(is_dropped);
  ARRAY_FREE(declarations);
  glsl_free(source);
  return text.chars;
}

GlslWideStages glsl_pulling_stages(const GlslListing *vertex, const GlslListing *fragment,
                                   GlslWidening widening, GlslLocator locate, const void *context) {
  size_t preamble_tokens = 0;
  GlslSource *after = glsl_listing_read(fragment, false, &preamble_tokens);
  Declarations inputs = glsl_scan(after);
  GlslWideStages stages = {write_pulling_vertex(vertex, 1 + (int)(widening - WIDEN_POINTS), locate, context),
                           NULL, write_fragment(fragment, after, preamble_tokens, &inputs)};
  ARRAY_FREE(inputs);
  glsl_free(after);
  return stages;
}
