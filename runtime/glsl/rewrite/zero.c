// Starts variables, `out` parameters, outputs and results at zero, as browsers do and desktop drivers do not.
#include "glsl/rewrite/private.h"

// Nested structs multiply; past these the rest is left as the driver has it.
enum { MAX_DEPTH = 8, MAX_STEPS = 1 << 16, MAX_TARGET_LENGTH = 512 };

typedef struct {
  Rewrite *rewrite;
  Text *out;
  int steps;
  bool leaves_header; // the statement that is being read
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
  Rewrite *rewrite = zeroing->rewrite;
  const char *type = value_type(rewrite, declaration);
  if (depth > MAX_DEPTH || strlen(target) > MAX_TARGET_LENGTH || (!type && !declaration->structure)) return;
  if (dimensions) {
    const char *size = targets_es2(rewrite) // its arrays have no length()
                           ? glsl_array_size(rewrite, declaration, 0)
                           : glsl_own(rewrite->source, string_format("%s.length()", target));
    if (!size) return;
    char *index = string_format(GLSL_RESERVED_PREFIX "i%d", depth),
         *element = string_format("%s[%s]", target, index);
    text_addf(zeroing->out, " for (int %s = 0; %s < (%s); %s++) {", index, index, size, index);
    zero(zeroing, declaration, element, dimensions - 1, depth + 1);
    text_add(zeroing->out, " }");
    free(element);
    free(index);
  } else if (type) {
    text_addf(zeroing->out, " %s =" GLSL_MARK " %s(0);", target, type);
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

// A loop's header has no room for statements, so its declaration has to move out.
static bool can_leave_header(const Declaration *declaration) {
  const Token *first = declaration->first, *last = declaration->loop_last;
  return last && token_is(first - 2, "for") && first[-2].branch == declaration->end->branch &&
         last->branch == declaration->end->branch && glsl_listed("; }", last->word->text);
}

// Turns `for (A; B; C) D` into `{ A; for (; B; C) D }`.
static void leave_header(Rewrite *rewrite, const Declaration *declaration) {
  edit_of(rewrite, declaration->first - 2)->instead = "{";
  edit_of(rewrite, declaration->first - 1)->instead = " ";
  glsl_append(rewrite, declaration->end, string_copy(" for (;"));
  glsl_append(rewrite, declaration->loop_last, string_copy(" }"));
}

static bool is_stage_output(const Rewrite *rewrite, const Declaration *variable) {
  return variable->storage == STORAGE_OUT ||
         (variable->storage == STORAGE_VARYING && rewrite->stage == GLSL_VERTEX);
}

static bool more_share_end(const Rewrite *rewrite, const Declaration *declaration) {
  return declaration < &ARRAY_LAST(rewrite->declarations) && declaration[1].end == declaration->end;
}

// In `float a[2], b = a[0];` the array must be zeroed before `b`, so the declaration is split in two.
static void split_after(Rewrite *rewrite, const Declaration *declaration, Text *statements) {
  const Token *comma = declaration->last + 1, *type = declaration->type;
  if (!statements->chars || !token_is(comma, ",") || !token_is_identifier(type + 1)) return;
  edit_of(rewrite, comma)->instead = ";";
  glsl_append(rewrite, comma, string_format("%s %s ", statements->chars, spelling_of(rewrite, type)));
  free(statements->chars);
  *statements = (Text){0};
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
    edit_of(rewrite, declaration->name)->after =
        glsl_own(rewrite->source, string_format(" =" GLSL_MARK " %s(0)", type));
  } else if (declaration->name->depth > 0) {
    if (declaration->in_loop_header && !(ordinary && can_leave_header(declaration))) return;
    zeroing->leaves_header |= declaration->in_loop_header;
    if (ordinary) zero_into(zeroing, declaration, statements);
    if (more_share_end(rewrite, declaration)) split_after(rewrite, declaration, statements);
  } else if (!declaration->name->branch && (ordinary || is_stage_output(rewrite, declaration))) {
    zero_into(zeroing, declaration, &rewrite->start_of_main);
  }
}

void glsl_zero_variables(Rewrite *rewrite) {
  Zeroing zeroing = {.rewrite = rewrite};
  Text statements = {0};
  ARRAY_EACH (declaration, rewrite->declarations) {
    zero_declared(&zeroing, declaration, &statements);
    if (more_share_end(rewrite, declaration)) continue;
    if (statements.chars) glsl_append(rewrite, declaration->end, statements.chars);
    if (zeroing.leaves_header) leave_header(rewrite, declaration);
    zeroing.leaves_header = false;
    statements = (Text){0};
  }
}

// The brace that ends a function which returns on some paths but maybe not on all; otherwise NULL. One that
// never returns is an error, in browsers too.
static const Token *open_end(const Rewrite *rewrite, const Declaration *function) {
  bool returns = false, always = false;
  const Token *before = function->end;
  for (const Token *token = before + 1; token <= &ARRAY_LAST(rewrite->source->tokens); token++) {
    if (token->in_directive) continue;
    if (!token->depth) return returns && !always && token_is(token, "}") ? token : NULL;
    if (token_is(token, "return")) {
      returns = true;
      always |= token->depth == 1 && !token->branch && glsl_listed("; { }", before->word->text);
    }
    before = token;
  }
  return NULL;
}

void glsl_supply_returns(Rewrite *rewrite) {
  Zeroing zeroing = {.rewrite = rewrite};
  ARRAY_EACH (function, rewrite->declarations) {
    if (function->kind != DECLARES_FUNCTION || !function->end) continue;
    const char *type = value_type(rewrite, function);
    const char *size = function->dimensions ? glsl_array_size(rewrite, function, 0) : NULL;
    const Token *end = type || function->structure ? open_end(rewrite, function) : NULL;
    if (!end || function->dimensions != (size != NULL) || end->branch != function->type->branch) continue;
    Text text = {0};
    text_addf(&text, "%s " GLSL_RESERVED_PREFIX "result", spelling_of(rewrite, function->type));
    if (size) text_addf(&text, "[%s]", size);
    text_add(&text, ";");
    zeroing.out = &text;
    zero(&zeroing, function, GLSL_RESERVED_PREFIX "result", function->dimensions, 0);
    text_add(&text, " return " GLSL_RESERVED_PREFIX "result; ");
    edit_of(rewrite, end)->before = glsl_own(rewrite->source, text.chars);
  }
}
