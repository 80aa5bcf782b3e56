// Starts variables, `out` parameters and outputs at zero, as browsers do and desktop drivers do not.
#include "media/glsl_private.h"

// Nested structs multiply; past these the rest is left as the driver has it.
enum { MAX_DEPTH = 8, MAX_STEPS = 1 << 16, MAX_TARGET_LENGTH = 512 };

typedef struct {
  Rewrite *rewrite;
  Text *out;
  int steps;
} Zeroing;

// The name of a scalar, vector or matrix type, or NULL.
static const char *value_type(const Rewrite *rewrite, const Declaration *declaration) {
  const Word *type = glsl_resolve(rewrite->source, declaration->type->word);
  return type->role == ROLE_VALUE_TYPE && !type->use.is_variable && !type->macro.changes ? type->text : NULL;
}

// A name that is a macro may stand for anything, and each branch of an #if may supply a different part.
static bool is_plain(const Declaration *declaration) {
  return declaration->name && !declaration->name->word->macro.changes && declaration->end &&
         declaration->first->branch == declaration->end->branch &&
         declaration->name->branch == declaration->end->branch;
}

static void zero(Zeroing *zeroing, const Declaration *declaration, const char *target, int dimensions,
                 int depth);

static void zero_members(Zeroing *zeroing, const Declaration *structure, const char *target, int depth) {
  const Declarations *all = &zeroing->rewrite->declarations;
  for (const Declaration *member = structure + 1;
       member < all->items + all->count && member->kind == DECLARES_MEMBER && ++zeroing->steps < MAX_STEPS;
       member++) {
    if (!is_plain(member) || member->name->branch) continue;
    char *field = string_format("%s.%s", target, spelling_of(zeroing->rewrite, member->name));
    zero(zeroing, member, field, member->dimensions, depth + 1);
    free(field);
  }
}

static void zero(Zeroing *zeroing, const Declaration *declaration, const char *target, int dimensions,
                 int depth) {
  const Rewrite *rewrite = zeroing->rewrite;
  const char *type = value_type(rewrite, declaration);
  if (depth > MAX_DEPTH || strlen(target) > MAX_TARGET_LENGTH || (!type && !declaration->structure)) return;
  if (dimensions && targets_es2(rewrite)) return; // its arrays have no length()
  if (dimensions) {
    char *index = string_format(GLSL_RESERVED_PREFIX "i%d", depth),
         *element = string_format("%s[%s]", target, index);
    text_addf(zeroing->out, " for (int %s = 0; %s < %s.length(); %s++) {", index, index, target, index);
    zero(zeroing, declaration, element, dimensions - 1, depth + 1);
    text_add(zeroing->out, " }");
    free(element);
    free(index);
  } else if (type) {
    text_addf(zeroing->out, " %s = %s(0);", target, type);
  } else {
    zero_members(zeroing, rewrite->declarations.items + declaration->structure - 1, target, depth);
  }
}

// An array with no size has no length yet.
static bool is_unsized(const Declaration *declaration) {
  for (const Token *token = declaration->type; token < declaration->name && token_is(token + 1, "[");
       token += 3)
    if (token_is(token + 2, "]")) return true;
  return declaration->last - declaration->name >= 2 && token_is(declaration->name + 2, "]");
}

static void zero_into(Zeroing *zeroing, const Declaration *declaration, Text *out) {
  if (declaration->dimensions && is_unsized(declaration)) return;
  zeroing->out = out;
  zero(zeroing, declaration, spelling_of(zeroing->rewrite, declaration->name), declaration->dimensions, 0);
}

static bool is_stage_output(const Rewrite *rewrite, const Declaration *variable) {
  return variable->storage == STORAGE_OUT ||
         (variable->storage == STORAGE_VARYING && rewrite->stage == GLSL_VERTEX);
}

// Statements that must follow the declaration's `end` go to `statements`.
static void zero_declared(Zeroing *zeroing, const Declaration *declaration, Text *statements) {
  Rewrite *rewrite = zeroing->rewrite;
  if (!is_plain(declaration) || declaration->initialiser) return;
  if (declaration->kind == DECLARES_PARAMETER && declaration->storage == STORAGE_OUT)
    zero_into(zeroing, declaration, statements);
  if (declaration->kind != DECLARES_VARIABLE ||
      string_starts_with(spelling_of(rewrite, declaration->name), "gl_"))
    return;
  const char *type = value_type(rewrite, declaration);
  bool ordinary = declaration->storage == STORAGE_NONE;
  if (ordinary && type && !declaration->dimensions) {
    edit_of(rewrite, declaration->name)->after = glsl_own(rewrite->source, string_format(" = %s(0)", type));
  } else if (declaration->name->depth > 0) {
    if (ordinary && !declaration->in_loop_header) zero_into(zeroing, declaration, statements);
  } else if (!declaration->name->branch && (ordinary || is_stage_output(rewrite, declaration))) {
    zero_into(zeroing, declaration, &rewrite->start_of_main);
  }
}

void glsl_zero_variables(Rewrite *rewrite) {
  Zeroing zeroing = {.rewrite = rewrite};
  Text statements = {0};
  ARRAY_EACH (declaration, rewrite->declarations) {
    zero_declared(&zeroing, declaration, &statements);
    bool more_share_end =
        declaration < &ARRAY_LAST(rewrite->declarations) && declaration[1].end == declaration->end;
    if (more_share_end || !statements.chars) continue;
    edit_of(rewrite, declaration->end)->after = glsl_own(rewrite->source, statements.chars);
    statements = (Text){0};
  }
}
