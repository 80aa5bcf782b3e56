// Clamps indices as browsers do, and keeps a divisor of zero away from a driver that would lose the infinity.
// Constant expressions are left alone, since they must stay constant and the compiler gets them right.
#include "glsl/rewrite/values.h"

#define OURS GLSL_RESERVED_PREFIX

static const char *const FLOAT_TYPES[] = {"float", "vec2", "vec3", "vec4"};

// Luster's own text needs no guard, and one must not straddle a branch that the driver decides.
static bool can_guard(const Rewrite *rewrite, unsigned guard, const Token *first, const Token *last) {
  return rewrite->guards & guard && first && last && first->place.file && first->branch == last->branch;
}

// The helpers come before the user's text, where `min` or `clamp` may well be a variable.
static void define_index(Rewrite *rewrite) {
  if (rewrite->defines_index) return;
  rewrite->defines_index = true;
  if (targets_es2(rewrite))
    text_add(&rewrite->head, "int " OURS "index(int i, int n) { return i < 0 ? 0 : i < n ? i : n - 1; }\n");
  else
    text_add(&rewrite->head, "int " OURS "index(int i, int n) { return clamp(i, 0, n - 1); }\n"
                             "uint " OURS "index(uint i, int n) { return min(i, uint(n - 1)); }\n");
}

// The drivers that let a loop choose a sampler need to see its counter.
static bool holds_resources(const Value *array) {
  const Declaration *declaration = array->declaration;
  return declaration && !array->shape.scalar && !declaration->structure;
}

void glsl_guard_index(Rewrite *rewrite, const Value *whole, const Value *index, const Token *open,
                      const Token *close) {
  // Clamping would make a compute shader's spare invocations overwrite the last element of its data.
  // Browsers have none of the other stages.
  if (!can_guard(rewrite, GLSL_AS_BROWSERS, open, close) || rewrite->stage > GLSL_FRAGMENT) return;
  if (!index->varies || holds_resources(whole) ||
      (whole->dimensions ? !whole->length : whole->shape.rows < 2))
    return;
  int size = whole->shape.columns > 1 ? whole->shape.columns : whole->shape.rows;
  define_index(rewrite);
  const char *length = glsl_own(rewrite->source, whole->dimensions ? string_format("int(%s)", whole->length)
                                                                   : string_format("%d", size));
  edit_of(rewrite, open)->after = OURS "index((";
  edit_of(rewrite, close)->before = glsl_own(rewrite->source, string_format("), %s)", length));
  if (index->counter && close == open + 2)
    ARRAY_PUSH(index->counter->indices, (CountedIndex){open, close, length});
}

// Drivers unroll a loop that walks an array only if they see the bare counter. So where the loop's limit
// shows that it stays in range, a constant condition drops the clamp.
void glsl_settle_counter(Rewrite *rewrite, Counter *counter) {
  if (!counter) return;
  Text limit = {0};
  for (const Token *token = counter->limit; token && token < counter->limit_end; token++)
    text_addf(&limit, "%s ", spelling_of(rewrite, token));
  for (size_t i = 0; counter->limit && i < counter->indices.count; i++) {
    const CountedIndex *index = counter->indices.items + i;
    edit_of(rewrite, index->open)->after =
        glsl_own(rewrite->source, string_format("(%s) %s %s ? %s : " OURS "index((", limit.chars,
                                                token_is(counter->limit - 1, "<") ? "<=" : "<", index->length,
                                                spelling_of(rewrite, index->open + 1)));
  }
  free(limit.chars);
  ARRAY_FREE(counter->indices);
  free(counter);
}

// llvmpipe's result is undefined where a divisor folds to the constant 0, even after inlining and unrolling.
// This swaps that for a zero that it cannot foresee, and folds away for every other constant.
static void define_divisor(Rewrite *rewrite) {
  static const char *const ZEROS[] = {[GLSL_VERTEX] = "float(gl_VertexID >> 31)",
                                      [GLSL_FRAGMENT] = "float(gl_FragCoord[0] < 0.0)",
                                      [GLSL_COMPUTE] = "float(int(gl_WorkGroupID[0]) >> 31)",
                                      [GLSL_TESS_CONTROL] = "float(gl_PrimitiveID >> 31)",
                                      [GLSL_TESS_EVALUATION] = "float(gl_PrimitiveID >> 31)",
                                      [GLSL_GEOMETRY] = "float(gl_PrimitiveIDIn >> 31)"};
  if (rewrite->defines_divisor) return;
  rewrite->defines_divisor = true;
  // The user's text may redeclare gl_FragCoord, which must come before any use of it.
  text_add(&rewrite->head, "float " OURS "zero();\n");
  text_addf(&rewrite->head,
            "float " OURS "divisor(float k) { float zero = " OURS "zero(); return %s ? zero : k; }\n",
            targets_es2(rewrite) ? "k == 0.0" : "floatBitsToInt(k) == 0"); // -0 keeps its sign
  text_addf(&rewrite->tail, "float " OURS "zero() { return %s; }\n", ZEROS[rewrite->stage]);
  for (int size = 2; size <= 4; size++) {
    const char *type = FLOAT_TYPES[size - 1];
    text_addf(&rewrite->head, "%s " OURS "divisor(%s k) { return %s(", type, type, type);
    for (int i = 0; i < size; i++) text_addf(&rewrite->head, "%s" OURS "divisor(k[%d])", i ? ", " : "", i);
    text_add(&rewrite->head, "); }\n");
  }
}

static bool can_guard_divisor(const Rewrite *rewrite, const Token *first, const Token *last) {
  bool has_zero = !(targets_es2(rewrite) && rewrite->stage == GLSL_VERTEX);
  return has_zero && !rewrite->source->depth && can_guard(rewrite, GLSL_HIDE_ZERO_DIVISORS, first, last);
}

void glsl_guard_division(Rewrite *rewrite, const Value *dividend, const Value *divisor) {
  Shape shape = divisor->shape;
  bool converts = shape.scalar == SCALAR_INTEGER && dividend->shape.scalar == SCALAR_FLOAT;
  if ((shape.scalar != SCALAR_FLOAT && !converts) || shape.columns > 1 || divisor->nonzero) return;
  if (!(dividend->varies || divisor->varies) || !can_guard_divisor(rewrite, divisor->first, divisor->last))
    return;
  define_divisor(rewrite);
  glsl_surround(rewrite, divisor->first, divisor->last, OURS "divisor(", ")");
}

static void define_smoothstep(Rewrite *rewrite) {
  if (rewrite->defines_smoothstep) return;
  rewrite->defines_smoothstep = true;
  define_divisor(rewrite);
  for (int i = 1; i < 2 * (int)COUNT_OF(FLOAT_TYPES); i++) {
    const char *type = FLOAT_TYPES[i / 2], *edge = i % 2 ? type : "float";
    text_addf(&rewrite->head,
              "%s " GLSL_RENAMED "smoothstep(%s a, %s b, %s x) { return smoothstep(%s(0), " OURS
              "divisor(b - a), x - a); }\n",
              type, edge, edge, type, edge);
  }
}

static bool is_number(const Value *value) {
  return value->first == value->last && !token_is_identifier(value->first);
}

// It divides by the gap between its edges.
void glsl_guard_smoothstep(Rewrite *rewrite, const Call *call) {
  const Value *low = call->arguments, *high = low + 1, *x = low + 2;
  if (call->count != 3 || strcmp(spelling_of(rewrite, call->name), "smoothstep") != 0) return;
  if (!(low->varies || high->varies || x->varies) || !can_guard_divisor(rewrite, call->name, x->last)) return;
  if (is_number(low) && is_number(high) &&
      strtod(low->first->word->text, NULL) != strtod(high->first->word->text, NULL))
    return;
  define_smoothstep(rewrite);
  edit_of(rewrite, call->name)->instead = GLSL_RENAMED "smoothstep";
}
