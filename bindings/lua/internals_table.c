#include "lua/internals_table.h"

#include "base/memory.h"

bool internals_prevents_watching(const char *key) {
  static const char *const FLAGGED[] = {"__index", "__newindex", "__gc", "__mode", "__len", "__eq"};
  for (size_t i = 0; i < COUNT_OF(FLAGGED); i++)
    if (strcmp(key, FLAGGED[i]) == 0) return true;
  return false;
}

// These are the first members of CallInfo, LClosure and Proto.
typedef struct Call {
  const Slot *function, *top;
  const struct Call *previous, *next;
  const uint32_t *next_instruction;
} Call;

typedef struct {
  void *next;
  unsigned char tag, marked, parameters, is_vararg, registers;
  int upvalue_count, constant_count, code_size, line_count, child_count, local_count, anchor_count, lines[2];
  const Slot *constants;
  const uint32_t *code;
  const void *children, *upvalues, *line_steps, *line_anchors;
  const struct {
    const void *name;
    int start, end;
  } * locals;
} Prototype;

typedef struct {
  void *next;
  unsigned char tag, marked, upvalue_count;
  void *gray_list;
  const Prototype *prototype;
} Closure;

enum { SLOT_LUA_FUNCTION = LUA_TFUNCTION | SLOT_COLLECTED };

// From lopcodes.h.
enum {
  OP_SETUPVAL = 10,
  OP_SETTABUP = 15,
  OP_MMBIN = 46,
  OP_MMBINK = 48,
  OP_NOT = 51,
  OP_JMP = 56,
  OP_EQK = 60,
  OP_TEST = 66,
  OP_CALL = 68,
  OP_RETURN = 70,
  OP_RETURN1 = 72,
  OP_EXTRAARG = 82,
};

typedef struct {
  int op, a, k, b, c, jump;
} Instruction;

static Instruction decode(uint32_t word) {
  int rest = (int)(word >> 7);
  return (Instruction){(int)(word & 0x7F), rest & 0xFF, rest >> 8 & 1,
                       rest >> 9 & 0xFF,   rest >> 17,  rest - 0xFFFFFF};
}

// Whether this can be the last instruction of an expression whose value goes to that register.
static bool may_yield_value(Instruction last, int target) {
  if ((last.op >= OP_MMBIN && last.op <= OP_MMBINK) || last.op == OP_EXTRAARG) return true;
  bool ends_statement = last.op == OP_SETUPVAL || last.op == OP_SETTABUP || last.op == OP_JMP ||
                        (last.op >= OP_RETURN && last.op <= OP_RETURN1) ||
                        (last.op == OP_CALL && last.c == 1);
  return last.a == target && !ends_statement;
}

bool internals_result_is_only_tested(lua_State *L) {
  const Call *own = (const void *)((const ThreadStart *)(const void *)L)->call, *caller = own->previous;
  if (caller->function->tag != SLOT_LUA_FUNCTION) return false;
  const Prototype *function = ((const Closure *)caller->function->pointer)->prototype;
  const uint32_t *after = caller->next_instruction;
  if (after == function->code || !function->line_count) return false; // stripped code names no locals
  Instruction call = decode(after[-1]);
  if (call.op != OP_CALL || call.c != 2 || caller->function + 1 + call.a != own->function) return false;
  for (int i = 0; i < function->local_count; i++)
    if (function->code + function->locals[i].start == after) return false;
  Instruction use = decode(after[0]);
  if (use.op == OP_NOT) return use.b == call.a;
  if (use.op == OP_EQK) return use.a == call.a && tag_is_nil(function->constants[use.b].tag);
  if (use.op != OP_TEST || use.a != call.a) return false;
  // A true value takes the jump in `if not f() then`, but also in `f() or x`, which keeps it.
  int jump = decode(after[1]).jump;
  return !use.k || jump < 0 || !may_yield_value(decode(after[1 + jump]), call.a);
}
