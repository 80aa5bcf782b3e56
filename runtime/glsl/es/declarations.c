#include "glsl/es/private.h"

enum { NO_TOKEN = -1, NO_LOCATION = -1 };

// All that comes before a declaration's names.
typedef struct {
  size_t first, type_first, type_last;
  ptrdiff_t const_token;
  bool is_in, is_out, is_uniform;
  int location;
  Type type;
  bool defines_struct;
} Specifier;

// Older versions allow the later ones as names, which no other name follows.
static bool sees_qualifier(const Translator *translator) {
  return glsl_listed("const in out inout uniform layout flat smooth centroid noperspective invariant lowp "
                     "mediump highp",
                     peek(translator, 0)) ||
         (glsl_listed("precise sample patch coherent volatile restrict readonly writeonly",
                      peek(translator, 0)) &&
          word_at(translator, translator->at + 1)->role != ROLE_OTHER);
}

bool es_sees_declaration(const Translator *translator) {
  if (sees_qualifier(translator) || sees(translator, "struct")) return true;
  if (!es_type_named(translator, word_at(translator, translator->at)).base) return false;
  size_t ahead = 1;
  for (int open = 0; *peek(translator, ahead) && (open || *peek(translator, ahead) == '['); ahead++)
    open += (*peek(translator, ahead) == '[') - (*peek(translator, ahead) == ']');
  return *peek(translator, ahead) != '(';
}

static void bind(Translator *translator, Binding binding) {
  int *slot = map_slot(&translator->scope, (uintptr_t)binding.name);
  binding.hidden = *slot;
  *slot = (int)translator->bindings.count;
  ARRAY_PUSH(translator->bindings, binding);
}

void es_leave_scope(Translator *translator, size_t bindings) {
  for (; translator->bindings.count > bindings; translator->bindings.count--)
    *map_slot(&translator->scope, (uintptr_t)ARRAY_LAST(translator->bindings).name) =
        ARRAY_LAST(translator->bindings).hidden;
}

// Keeps only what says how a block is laid out. A location is written again where it is allowed.
static void read_layout(Translator *translator, Specifier *specifier) {
  size_t first = advance(translator);
  bool by_rows = false, is_std140 = false;
  take(translator, "(");
  do {
    size_t name = advance(translator);
    const char *text = word_at(translator, name)->text;
    Expression value = take(translator, "=") ? es_read_assignment(translator) : (Expression){0};
    if (strcmp(text, "location") == 0 && value.numbers && *value.numbers >= 0 && *value.numbers < 32)
      specifier->location = (int)*value.numbers;
    if (glsl_listed("origin_upper_left pixel_center_integer", text))
      es_refuse(translator, name, es_format(translator, "'%s'", text),
                "work the position out from the plain gl_FragCoord");
    by_rows |= strcmp(text, "row_major") == 0;
    is_std140 |= strcmp(text, "std140") == 0;
  } while (take(translator, ","));
  take(translator, ")");
  es_drop(translator, first, translator->at - 1);
  if (by_rows || is_std140)
    translator->changes[first].instead = !by_rows    ? "layout(std140)"
                                         : is_std140 ? "layout(std140, row_major)"
                                                     : "layout(row_major)";
}

static void read_qualifiers(Translator *translator, Specifier *specifier) {
  while (sees_qualifier(translator)) {
    if (sees(translator, "layout")) {
      read_layout(translator, specifier);
      continue;
    }
    if (sees(translator, "const")) specifier->const_token = (ptrdiff_t)translator->at;
    if (sees(translator, "noperspective"))
      es_refuse(translator, translator->at, "'noperspective'",
                "multiply the value by gl_Position.w, and by gl_FragCoord.w in the fragment shader");
    specifier->is_in |= sees(translator, "in");
    specifier->is_out |= sees(translator, "out") || sees(translator, "inout");
    specifier->is_uniform |= sees(translator, "uniform");
    if (glsl_listed("precise sample invariant", peek(translator, 0)))
      es_drop(translator, translator->at, translator->at);
    advance(translator);
  }
}

static Specifier read_specifier(Translator *translator);

static void add_member(Translator *translator, Structure *structure, Member member, size_t position) {
  enum { DEEPEST = 4 };
  Structure inner =
      member.type.base == BASE_STRUCT ? translator->structures.items[member.type.structure] : (Structure){0};
  if (inner.depth >= structure->depth) structure->depth = inner.depth + 1;
  if (structure->depth > DEEPEST)
    es_refuse(translator, position, "structs nested five deep", "flatten one of them");
  structure->has_array |= inner.has_array || member.type.length;
  structure->has_odd_name |= inner.has_odd_name || strstr(member.name->text, "__");
  ARRAY_PUSH(structure->members, member);
}

// The members of a block of inputs or outputs become variables with its `storage`.
static void read_members(Translator *translator, Structure *structure, const char *storage) {
  while (!at_end(translator) && !take(translator, "}")) {
    Specifier specifier = read_specifier(translator);
    if (storage && !specifier.is_in && !specifier.is_out)
      es_surround(translator, specifier.type_first, specifier.type_first, storage, "");
    do {
      size_t name = advance(translator);
      Member member = {word_at(translator, name), specifier.type};
      es_read_brackets(translator, &member.type);
      add_member(translator, structure, member, name);
      if (storage)
        translator->changes[name].instead =
            es_format(translator, OURS "%s_x%s", structure->name, member.name->text);
    } while (take(translator, ","));
    take(translator, ";");
  }
}

static const char *spelling_at(const Translator *translator, size_t position) {
  const char *instead = translator->changes[position].instead;
  return instead ? instead : word_at(translator, position)->text;
}

// Starts at its name, if it has one.
static Type read_structure(Translator *translator, const char *storage) {
  Structure structure = {.name = sees(translator, "{") ? "" : spelling_at(translator, advance(translator)),
                         .is_flattened = storage != NULL};
  if (translator->nesting++ < ES_MAX_NESTING && take(translator, "{"))
    read_members(translator, &structure, storage);
  translator->nesting--;
  ARRAY_PUSH(translator->structures, structure);
  return (Type){
      .base = BASE_STRUCT, .structure = (int)translator->structures.count - 1, .name = structure.name};
}

static Specifier read_specifier(Translator *translator) {
  Specifier specifier = {.first = translator->at, .const_token = NO_TOKEN, .location = NO_LOCATION};
  read_qualifiers(translator, &specifier);
  specifier.type_first = specifier.type_last = translator->at;
  const Word *word = word_at(translator, translator->at);
  if (take(translator, "struct")) {
    const Word *name = word_at(translator, translator->at);
    specifier.type = read_structure(translator, NULL);
    specifier.defines_struct = true;
    if (*specifier.type.name) bind(translator, (Binding){name, {.type = specifier.type}, .is_type = true});
  } else if (*peek(translator, 1) != '{' && !sees(translator, ";")) {
    specifier.type = es_type_named(translator, word);
    if (!specifier.type.base && !specifier.is_uniform) es_check_name(translator, translator->at, word);
    advance(translator);
  }
  es_read_brackets(translator, &specifier.type);
  if (translator->at > specifier.type_first) specifier.type_last = translator->at - 1;
  return specifier;
}

// The name of a varying that the other stage has at the same location; NULL for anything else.
static const char *name_by_location(Translator *translator, const Specifier *specifier) {
  bool is_varying = translator->stage == GLSL_VERTEX ? specifier->is_out : specifier->is_in;
  if (!is_varying || translator->function >= 0 || specifier->location == NO_LOCATION) return NULL;
  translator->result.locations |= 1U << specifier->location;
  return translator->shared_locations >> specifier->location & 1
             ? es_format(translator, OURS "location_%d", specifier->location)
             : NULL;
}

static void read_block(Translator *translator, const Specifier *specifier) {
  bool flattens = !specifier->is_uniform, is_built_in = sees(translator, "gl_PerVertex");
  size_t name = translator->at;
  const char *shared_name = name_by_location(translator, specifier);
  if (shared_name) translator->changes[name].instead = shared_name;
  Type type = read_structure(translator, !flattens ? NULL : specifier->is_in ? "in " : "out ");
  size_t brace = translator->at - 1;
  if (!sees(translator, ";")) {
    const Word *instance = word_at(translator, advance(translator));
    es_read_brackets(translator, &type);
    bind(translator, (Binding){instance, {type, .is_shared = true}, .is_type = false});
  } else if (!is_built_in) {
    ARRAY_EACH (member, translator->structures.items[type.structure].members)
      bind(translator, (Binding){member->name,
                                 {member->type, .is_shared = true},
                                 .spelling = flattens ? es_format(translator, OURS "%s_x%s", type.name,
                                                                  member->name->text)
                                                      : NULL});
  }
  take(translator, ";");
  if (!flattens) return;
  es_drop(translator, specifier->first, is_built_in ? brace : name + 1);
  es_drop(translator, brace, translator->at - 1);
}

static void read_parameters(Translator *translator, Function *function) {
  if (sees(translator, "void")) advance(translator);
  while (!sees(translator, ")") && (!function->parameters.count || take(translator, ","))) {
    Specifier specifier = read_specifier(translator);
    const Word *name =
        sees(translator, ",") || sees(translator, ")") ? NULL : word_at(translator, advance(translator));
    es_read_brackets(translator, &specifier.type);
    ARRAY_PUSH(function->parameters, specifier.type);
    function->has_effects |= specifier.is_out;
    if (name)
      bind(translator, (Binding){name, {specifier.type, .is_shared = specifier.is_out}, .is_type = false});
  }
  take(translator, ")");
}

static void read_function(Translator *translator, const Specifier *specifier) {
  int *last = map_slot(&translator->overloads, (uintptr_t)word_at(translator, advance(translator)));
  Function function = {.result = specifier->type, .earlier = *last};
  size_t bindings = translator->bindings.count;
  advance(translator);
  read_parameters(translator, &function);
  function.has_effects |= !sees(translator, "{"); // its body is not known yet
  int outer = translator->function;
  translator->function = *last = (int)translator->functions.count;
  ARRAY_PUSH(translator->functions, function);
  es_read_statement(translator);
  translator->function = outer;
  es_leave_scope(translator, bindings);
}

// What goes before a global's name: only these two kinds may have a location, and colours must have one.
static const char *place(Translator *translator, Specifier *specifier, Type type) {
  bool is_color = translator->stage == GLSL_FRAGMENT && specifier->is_out;
  if (is_color && specifier->location == NO_LOCATION)
    specifier->location = __builtin_ctz(~translator->result.outputs);
  int location = specifier->location;
  specifier->location = NO_LOCATION;
  if (location == NO_LOCATION || !(is_color || (translator->stage == GLSL_VERTEX && specifier->is_in)))
    return "";
  for (int i = location; is_color && i < location + (type.length > 0 ? type.length : 1) && i < 31; i++)
    translator->result.outputs |= 1U << i;
  return es_format(translator, "layout(location = %d) ", location);
}

// An array may have taken its length from the initialiser that it loses.
static void state_length(Translator *translator, size_t first, size_t last, int length) {
  for (size_t i = first; i < last; i++)
    if (*word_at(translator, i)->text == '[' && *word_at(translator, i + 1)->text == ']')
      translator->changes[i].after = es_format(translator, "%d", length);
}

// A global's initialiser must be constant, and a uniform can have none.
static void move_initialiser(Translator *translator, const Specifier *specifier, size_t name,
                             const Expression *value) {
  size_t equals = value->first - 1;
  state_length(translator, specifier->type_first, specifier->type_last, value->type.length);
  state_length(translator, name, equals, value->type.length);
  if (specifier->is_uniform) {
    es_keep_initial_value(translator, spelling_at(translator, name), value);
    es_drop(translator, equals, value->last);
    return;
  }
  translator->changes[equals].instead =
      es_format(translator, "; void " OURS "initialise_%d() { %s =", translator->initialisers++,
                spelling_at(translator, name));
  es_surround(translator, value->last, value->last, "", "; }");
}

typedef struct {
  Type type;
  bool is_constant;
  bool ends_in_function;
} Variable;

static Variable read_variable(Translator *translator, const Specifier *specifier) {
  size_t name = advance(translator);
  Expression variable = {specifier->type, .is_shared = translator->function < 0};
  es_read_brackets(translator, &variable.type);
  variable.is_color = variable.is_shared && specifier->is_out && translator->stage == GLSL_FRAGMENT;
  bool has_odd_name = strstr(word_at(translator, name)->text, "__") ||
                      (variable.type.base == BASE_STRUCT &&
                       translator->structures.items[variable.type.structure].has_odd_name);
  if (specifier->is_uniform && has_odd_name)
    es_refuse(translator, name, "names with two underscores in a row", "rename the uniform or its member");
  const char *spelling = name_by_location(translator, specifier);
  // GLSL ES lets no global hide a built-in function.
  if (!spelling && translator->function < 0 && es_is_built_in_function(word_at(translator, name)->text))
    spelling = es_format(translator, OURS "user_%s", word_at(translator, name)->text);
  if (spelling) translator->changes[name].instead = spelling;
  bool has_initialiser = take(translator, "="), moves = false;
  if (has_initialiser) {
    Expression value = es_read_initialiser(translator, variable.type);
    if (variable.type.length && value.type.length > 0) variable.type.length = value.type.length;
    variable.is_constant = specifier->const_token != NO_TOKEN && value.is_constant;
    if (variable.is_constant) variable.numbers = value.numbers, variable.count = value.count;
    moves = translator->function < 0 && value.type.base && (specifier->is_uniform || !value.is_constant);
    if (moves) move_initialiser(translator, specifier, name, &value);
  }
  if (!has_initialiser && strcmp(word_at(translator, translator->at - 2)->text, "[") == 0)
    es_refuse(translator, name, "arrays without a length", "write the length in the brackets");
  bind(translator, (Binding){word_at(translator, name), variable, .spelling = spelling});
  return (Variable){variable.type, variable.is_constant || !has_initialiser, moves && !specifier->is_uniform};
}

// Each global or constant gets a statement of its own, since they may need different qualifiers.
static void read_variables(Translator *translator, Specifier *specifier) {
  bool is_global = translator->function < 0, has_const = specifier->const_token != NO_TOKEN;
  if (has_const) es_drop(translator, (size_t)specifier->const_token, (size_t)specifier->const_token);
  bool splits = (is_global || has_const) && !translator->is_in_brackets &&
                (!specifier->defines_struct || *specifier->type.name);
  const char *type = !splits ? ""
                     : specifier->defines_struct
                         ? specifier->type.name
                         : es_text(translator, specifier->first, specifier->type_last);
  for (size_t start = specifier->first;;) {
    size_t name = translator->at;
    Variable variable = read_variable(translator, specifier);
    const char *qualifiers =
        es_format(translator, "%s%s", is_global ? place(translator, specifier, variable.type) : "",
                  has_const && variable.is_constant && !translator->is_in_brackets ? "const " : "");
    if (!sees(translator, ",") && !sees(translator, ";")) return;
    bool ends = sees(translator, ";");
    size_t mark = advance(translator);
    if (splits) translator->changes[mark].instead = variable.ends_in_function ? "" : ";";
    if (is_global && specifier->is_in && !specifier->defines_struct)
      ARRAY_PUSH(translator->inputs,
                 (Input){word_at(translator, name), start, mark,
                         es_format(translator, "%s%s",
                                   es_text(translator, specifier->type_first, specifier->type_last),
                                   es_text(translator, name, mark))});
    if (start == specifier->first || splits)
      es_surround(translator, start, start,
                  es_format(translator, "%s%s ", qualifiers, start == name ? type : ""), "");
    if (ends) return;
    start = translator->at;
  }
}

void es_read_declaration(Translator *translator) {
  Specifier specifier = read_specifier(translator);
  bool says_nothing = !specifier.type.base && sees(translator, ";");
  const Word *type = word_at(translator, specifier.type_first);
  bool is_lacking = specifier.is_uniform && !specifier.type.base && es_fix_for(type->text);
  if (says_nothing || is_lacking || string_starts_with(peek(translator, 0), "gl_Frag")) {
    while (!at_end(translator) && !take(translator, ";")) {
      const Word *name = word_at(translator, advance(translator));
      if (is_lacking && name->role == ROLE_NAME && !es_find(translator, name))
        bind(translator, (Binding){name, .lacking_type = type});
    }
    es_drop(translator, specifier.first, translator->at - 1);
  } else if (*peek(translator, 1) == '{') {
    read_block(translator, &specifier);
  } else if (!sees(translator, ";") && *peek(translator, 1) == '(') {
    read_function(translator, &specifier);
  } else if (!take(translator, ";")) {
    read_variables(translator, &specifier);
  }
  if (specifier.defines_struct && *specifier.type.name && translator->function < 0)
    translator->structures.items[specifier.type.structure].end = translator->at - 1;
}
