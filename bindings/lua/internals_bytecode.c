// Reads compiled functions, in the form that Lua's ldump.c writes.
#include "lua/internals_bytecode.h"

#include "base/array.h"
#include "base/hash.h"
#include "base/text.h"

#include <lauxlib.h>
#include <stdio.h>

typedef struct {
  const unsigned char *next;
} DumpReader;

typedef struct {
  const char *chars; // not terminated; NULL where there is no string
  size_t length;
} DumpString;

// A local of the enclosing function, or else one of its upvalues.
typedef struct {
  unsigned char is_local, index, kind;
} Capture;

// One of a function's lists, to be read from `start`.
typedef struct {
  DumpReader start;
  size_t count;
} DumpList;

typedef struct {
  FunctionShape shape;
  DumpString body; // its code and constants, which hold no line numbers and no slots of captured locals
  DumpList code, constants;
  const Capture *captures;
  size_t children;
  // dump_end_function fills these, which are empty if the dump is stripped.
  DumpList line_steps;    // a signed byte for each instruction
  DumpList line_anchors;  // two sizes each: an instruction and its line
  DumpList locals;        // a string and two sizes each: the first instruction in scope, and the one past it
  DumpList upvalue_names; // strings
} DumpFunction;

enum { HEADER_BYTES = 16 + sizeof(lua_Integer) + sizeof(lua_Number) };

static int collect(lua_State *L, const void *piece, size_t size, void *bytes) {
  (void)L;
  text_append(bytes, piece, size);
  return 0;
}

// Dumps the function on top of the stack into `bytes`, whose characters the caller frees.
static DumpReader dump_open(lua_State *L, Text *bytes, bool strip) {
  lua_dump(L, collect, bytes, strip);
  return (DumpReader){(const unsigned char *)bytes->chars + HEADER_BYTES};
}

static size_t dump_size(DumpReader *reader) {
  size_t size = 0;
  do size = size << 7 | (*reader->next & 0x7F);
  while (!(*reader->next++ & 0x80));
  return size;
}

static DumpString dump_string(DumpReader *reader) {
  size_t size = dump_size(reader);
  if (size == 0) return (DumpString){0};
  DumpString string = {(const char *)reader->next, size - 1};
  reader->next += string.length;
  return string;
}

// Steps over a constant of any type, and returns it if it is a string.
static DumpString dump_constant(DumpReader *reader) {
  int type = *reader->next++ & 0x0F;
  if (type == LUA_TNUMBER) reader->next += sizeof(lua_Number);
  return type == LUA_TSTRING ? dump_string(reader) : (DumpString){0};
}

// Steps over the items too, if each has `item_bytes`.
static DumpList read_list(DumpReader *reader, size_t item_bytes) {
  DumpList list = {.count = dump_size(reader)};
  list.start = *reader;
  reader->next += list.count * item_bytes;
  return list;
}

// The function's children lie between this and dump_end_function, and each must be read the same way.
static DumpFunction dump_begin_function(DumpReader *reader) {
  DumpFunction function = {0};
  dump_string(reader); // the source's name
  function.shape.first_line = (int)dump_size(reader);
  function.shape.last_line = (int)dump_size(reader);
  function.shape.parameters = *reader->next;
  function.body.chars = (const char *)reader->next;
  reader->next += 3; // parameters, varargs, stack size
  function.code = read_list(reader, sizeof(uint32_t));
  function.constants = read_list(reader, 0);
  for (size_t i = 0; i < function.constants.count; i++) dump_constant(reader);
  function.body.length = (size_t)((const char *)reader->next - function.body.chars);
  DumpList captures = read_list(reader, sizeof(Capture));
  function.shape.upvalues = (int)captures.count;
  function.captures = (const Capture *)captures.start.next;
  function.children = dump_size(reader);
  return function;
}

static void dump_end_function(DumpReader *reader, DumpFunction *function) {
  function->line_steps = read_list(reader, 1);
  function->line_anchors = read_list(reader, 0);
  for (size_t i = 0; i < 2 * function->line_anchors.count; i++) dump_size(reader);
  function->locals = read_list(reader, 0);
  for (size_t i = 0; i < function->locals.count; i++) {
    dump_string(reader);
    dump_size(reader);
    dump_size(reader);
  }
  function->upvalue_names = read_list(reader, 0);
  for (size_t i = 0; i < function->upvalue_names.count; i++) dump_string(reader);
}

// Even stripped bytecode holds line numbers, and the slots of captured locals, which an edit elsewhere moves.
// Only the rest is hashed. Lua limits the nesting of functions to 200.
// NOLINTNEXTLINE(misc-no-recursion)
static uint64_t hash_function(DumpReader *reader, uint64_t hash, bool outermost) {
  DumpFunction function = dump_begin_function(reader);
  hash = hash_bytes(hash, function.body.chars, function.body.length);
  if (!outermost)
    hash = hash_bytes(hash, function.captures, (size_t)function.shape.upvalues * sizeof(Capture));
  for (size_t i = 0; i < function.children; i++) hash = hash_function(reader, hash, false);
  dump_end_function(reader, &function);
  return hash;
}

uint64_t internals_hash_code(lua_State *L, uint64_t seed) {
  lua_CFunction c_function = lua_tocfunction(L, -1);
  if (c_function) return hash_bytes(seed, &c_function, sizeof c_function);
  Text dump = {0};
  DumpReader reader = dump_open(L, &dump, true);
  uint64_t hash = hash_function(&reader, seed, true);
  free(dump.chars);
  return hash;
}

uint64_t internals_fingerprint(lua_State *L, uint64_t seed) {
  uint64_t hash = internals_hash_code(L, seed);
  const char *name;
  for (int n = 1; !lua_iscfunction(L, -1) && (name = lua_getupvalue(L, -1, n)); n++) {
    hash = hash_string(hash, name);
    lua_pop(L, 1);
  }
  return hash;
}

// `outer` says which upvalues of the enclosing function are private. The chunk has depth 0.
// NOLINTNEXTLINE(misc-no-recursion)
static void survey(DumpReader *reader, int depth, const bool *outer, UpvalueVisitor visit, void *context) {
  DumpFunction function = dump_begin_function(reader);
  bool is_private[UINT8_MAX + 1] = {0};
  for (int i = 0; depth > 1 && i < function.shape.upvalues; i++) {
    is_private[i] = function.captures[i].is_local || outer[function.captures[i].index];
    if (is_private[i]) visit(&function.shape, i + 1, context);
  }
  for (size_t i = 0; i < function.children; i++) survey(reader, depth + 1, is_private, visit, context);
  dump_end_function(reader, &function);
}

void internals_visit_private_upvalues(lua_State *L, UpvalueVisitor visit, void *context) {
  Text dump = {0};
  DumpReader reader = dump_open(L, &dump, true);
  survey(&reader, 0, NULL, visit, context);
  free(dump.chars);
}

// From Lua 5.4's lopcodes.h, which is not installed.
enum {
  OP_MOVE = 0,
  OP_LOADI = 1,
  OP_LOADF = 2,
  OP_LOADK = 3,
  OP_LOADNIL = 8,
  OP_GETUPVAL = 9,
  OP_GETTABUP = 11,
  OP_GETTABLE = 12,
  OP_GETFIELD = 14,
  OP_SETTABUP = 15,
  OP_SETTABLE = 16,
  OP_SETI = 17,
  OP_SETFIELD = 18,
  OP_SELF = 20,
  OP_CALL = 68,
  OP_TAILCALL = 69,
  OP_RETURN = 70,
  OP_SETLIST = 78,
  OP_CLOSURE = 79
};
enum { REGISTERS = 256, ZERO_AS_SBX = 0xFFFF, LINE_IS_ANCHORED = 0x80, MAX_NAME = 96 };

// NOLINTNEXTLINE(misc-no-recursion): Lua limits the nesting of functions to 200
static void list_functions(Chunk *chunk, DumpReader *reader, bool is_inner) {
  const unsigned char *dump = (const unsigned char *)chunk->dump.chars;
  DumpReader start = *reader;
  DumpFunction function = dump_begin_function(reader);
  size_t index = chunk->functions.count;
  if (is_inner)
    ARRAY_PUSH(chunk->functions,
               (InnerFunction){function.shape, 0, (size_t)(start.next - dump),
                               (size_t)((const unsigned char *)function.captures - dump), 0});
  for (size_t i = 0; i < function.children; i++) list_functions(chunk, reader, true);
  dump_end_function(reader, &function);
  if (!is_inner) return;
  uint64_t hash = hash_function(&start, 0, true);
  for (size_t i = 0; i < function.upvalue_names.count; i++) {
    DumpString name = dump_string(&function.upvalue_names.start);
    hash = hash_bytes(hash, name.chars, name.length);
  }
  chunk->functions.items[index].fingerprint = hash;
  chunk->functions.items[index].end = (size_t)(reader->next - dump);
}

Chunk internals_read_chunk(lua_State *L) {
  Chunk chunk = {0};
  DumpReader reader = dump_open(L, &chunk.dump, false);
  list_functions(&chunk, &reader, false);
  return chunk;
}

// Writes a chunk whose registers are the function's upvalues: `local a, b, c; return function ... end`.
bool internals_push_closure_maker(lua_State *L, const Chunk *chunk, const InnerFunction *function) {
  enum { SMALL = 0x80, CLOSES_UPVALUES = 1 << 15 }; // the first marks the last byte of a size
  uint32_t count = (uint32_t)function->shape.upvalues;
  if (count > REGISTERS - 4) return false;
  const char *dump = chunk->dump.chars;
  DumpReader source = {(const unsigned char *)dump + HEADER_BYTES};
  dump_string(&source);
  const unsigned char start[] = {SMALL, SMALL, 0, 0, (unsigned char)(count + 2), SMALL | 3},
                      middle[] = {SMALL, SMALL, SMALL | 1}, end[] = {SMALL, SMALL, SMALL, SMALL};
  const uint32_t code[] = {OP_LOADNIL | count << 16, OP_CLOSURE | count << 7,
                           OP_RETURN | count << 7 | CLOSES_UPVALUES | 2 << 16};
  Text made = {0};
  text_append(&made, dump, (size_t)((const char *)source.next - dump));
  made.chars[HEADER_BYTES - 1] = 0; // the chunk's own upvalues
  text_append(&made, (const char *)start, sizeof start);
  text_append(&made, (const char *)code, sizeof code);
  text_append(&made, (const char *)middle, sizeof middle);
  size_t captures = made.length + function->captures - function->start;
  text_append(&made, dump + function->start, function->end - function->start);
  text_append(&made, (const char *)end, sizeof end);
  for (uint32_t i = 0; i < count; i++)
    memcpy(made.chars + captures + i * sizeof(Capture), &(Capture){1, (unsigned char)i, 0}, sizeof(Capture));
  bool loaded = luaL_loadbufferx(L, made.chars, made.length, "=", "b") == LUA_OK;
  if (!loaded) lua_pop(L, 1);
  free(made.chars);
  return loaded;
}

typedef struct {
  unsigned op, a, b, c, bx;
  bool c_is_constant;
} Instruction;

// What a register was last given. Jumps are not followed, so it is good within a statement only.
typedef struct {
  char name[MAX_NAME];
  DumpString literal;
  int function_line;
  bool is_zero;
} Origin;

typedef struct {
  DumpString name;
  size_t start, end;
} Variable;

typedef struct {
  UseVisitor visit;
  void *context;
  Use use; // its place is that of the instruction in hand
  ARRAY(DumpString) constants, upvalues;
  const int *child_lines;
  Variable locals[REGISTERS]; // those in scope, each at its register
  unsigned local_count;
  Origin origins[REGISTERS];
} Walk;

static Instruction decode(const DumpFunction *function, size_t index) {
  uint32_t word;
  memcpy(&word, function->code.start.next + index * sizeof word, sizeof word);
  return (Instruction){word & 0x7F, word >> 7 & 0xFF, word >> 16 & 0xFF,
                       word >> 24,  word >> 15,       word >> 15 & 1};
}

static Origin named(DumpString name) {
  Origin origin = {0};
  if (name.chars) snprintf(origin.name, MAX_NAME, "%.*s", (int)name.length, name.chars);
  return origin;
}

static Origin field_of(Origin table, DumpString key) {
  if (!key.chars) return (Origin){0};
  if (strcmp(table.name, "_ENV") == 0 || strcmp(table.name, "_G") == 0) return named(key);
  size_t length = strlen(table.name);
  snprintf(table.name + length, MAX_NAME - length, ".%.*s", (int)key.length, key.chars);
  return table;
}

static Origin in_register(const Walk *walk, unsigned index) {
  return index < walk->local_count ? named(walk->locals[index].name) : walk->origins[index];
}

static void report(const Walk *walk, UseKind kind, const char *name, const Origin *value) {
  Use use = walk->use;
  use.kind = kind;
  use.name = name;
  use.from = value ? value->name : "";
  use.is_function = value && value->function_line;
  if (use.is_function) use.line = value->function_line;
  walk->visit(&use, walk->context);
}

static Origin load_constant(Walk *walk, unsigned index) {
  DumpString literal = walk->constants.items[index];
  if (!literal.chars) return (Origin){0};
  Text text = {0};
  text_append(&text, literal.chars, literal.length);
  walk->use.length = literal.length;
  report(walk, USE_STRING, text.chars, NULL);
  free(text.chars);
  return (Origin){.literal = literal};
}

static Origin read_field(const Walk *walk, Origin table, DumpString key) {
  Origin field = field_of(table, key);
  if (field.name[0]) report(walk, USE_READ, field.name, NULL);
  return field;
}

static Origin read_local(const Walk *walk, DumpString name) {
  Origin local = named(name);
  report(walk, USE_READ_LOCAL, local.name, NULL);
  return local;
}

// Returns what the instruction leaves in its register A. Past 255 constants, keys go through registers.
static Origin evaluate(Walk *walk, Instruction at) {
  switch (at.op) {
  case OP_MOVE:
    return at.b < walk->local_count ? read_local(walk, walk->locals[at.b].name) : walk->origins[at.b];
  case OP_LOADI:
  case OP_LOADF: return (Origin){.is_zero = at.bx == ZERO_AS_SBX};
  case OP_LOADK: return load_constant(walk, at.bx);
  case OP_GETUPVAL: return read_local(walk, walk->upvalues.items[at.b]);
  case OP_GETTABUP: return read_field(walk, named(walk->upvalues.items[at.b]), walk->constants.items[at.c]);
  case OP_GETTABLE: return read_field(walk, in_register(walk, at.b), in_register(walk, at.c).literal);
  case OP_GETFIELD: return read_field(walk, in_register(walk, at.b), walk->constants.items[at.c]);
  case OP_SELF:
    return read_field(walk, in_register(walk, at.b),
                      at.c_is_constant ? walk->constants.items[at.c] : in_register(walk, at.c).literal);
  case OP_CLOSURE: return (Origin){.function_line = walk->child_lines[at.bx]};
  default: return (Origin){0};
  }
}

static void follow_store(Walk *walk, Instruction at) {
  Origin value = at.c_is_constant ? load_constant(walk, at.c) : in_register(walk, at.c);
  if (at.op == OP_SETI) return;
  Origin table = at.op == OP_SETTABUP ? named(walk->upvalues.items[at.a]) : in_register(walk, at.a);
  Origin field =
      field_of(table, at.op == OP_SETTABLE ? in_register(walk, at.b).literal : walk->constants.items[at.b]);
  if (field.name[0]) report(walk, USE_SET, field.name, &value);
}

// A call's B is one more than its count of arguments, and its C one more than its count of results.
static bool ends_in_zero(const Walk *walk, Instruction at) {
  if (at.op == OP_SETLIST) return at.b > 1 && walk->origins[at.a + at.b].is_zero;
  bool is_statement = at.op == OP_TAILCALL || at.c == 1;
  return (at.op == OP_CALL || at.op == OP_TAILCALL) && at.b > (is_statement ? 2 : 4) &&
         walk->origins[at.a + at.b - 1].is_zero;
}

static void follow(Walk *walk, Instruction at) {
  if (at.op >= OP_SETTABUP && at.op <= OP_SETFIELD) {
    follow_store(walk, at);
    return;
  }
  if (ends_in_zero(walk, at)) report(walk, USE_LAST_ZERO, "", NULL);
  Origin value = walk->origins[at.a] = evaluate(walk, at);
  if (at.a < walk->local_count && (value.name[0] || value.function_line))
    report(walk, USE_SET_LOCAL, in_register(walk, at.a).name, &value);
}

static void update_scope(Walk *walk, DumpList *locals, size_t index) {
  while (walk->local_count > 0 && walk->locals[walk->local_count - 1].end <= index) walk->local_count--;
  for (DumpReader reader = locals->start; locals->count > 0; locals->count--, locals->start = reader) {
    Variable local = {.name = dump_string(&reader)};
    local.start = dump_size(&reader);
    local.end = dump_size(&reader);
    if (local.start > index || walk->local_count == REGISTERS) return;
    report(walk, USE_SET_LOCAL, named(local.name).name, &walk->origins[walk->local_count]);
    walk->locals[walk->local_count++] = local;
  }
}

static int next_line(DumpFunction *function, size_t index, int line) {
  int step = function->line_steps.start.next[index];
  if (step != LINE_IS_ANCHORED) return line + (step < LINE_IS_ANCHORED ? step : step - 256);
  dump_size(&function->line_anchors.start);
  return (int)dump_size(&function->line_anchors.start);
}

static void walk_code(Walk *walk, DumpFunction *function) {
  walk->constants.count = walk->upvalues.count = walk->local_count = 0;
  memset(walk->origins, 0, sizeof walk->origins);
  for (size_t i = 0; i < function->constants.count; i++)
    ARRAY_PUSH(walk->constants, dump_constant(&function->constants.start));
  for (size_t i = 0; i < function->upvalue_names.count; i++)
    ARRAY_PUSH(walk->upvalues, dump_string(&function->upvalue_names.start));
  walk->use.line = function->shape.first_line;
  walk->use.is_top_level = function->shape.first_line == 0;
  for (size_t i = 0; i < function->code.count; i++) {
    update_scope(walk, &function->locals, i);
    walk->use.line = next_line(function, i, walk->use.line);
    follow(walk, decode(function, i));
  }
}

// Returns the function's first line. Lua limits the nesting of functions to 200.
static int walk_function(Walk *walk, DumpReader *reader) { // NOLINT(misc-no-recursion)
  DumpFunction function = dump_begin_function(reader);
  int *child_lines = memory_new(function.children + 1, sizeof *child_lines);
  for (size_t i = 0; i < function.children; i++) child_lines[i] = walk_function(walk, reader);
  dump_end_function(reader, &function);
  walk->child_lines = child_lines;
  walk_code(walk, &function);
  free(child_lines);
  return function.shape.first_line;
}

void internals_visit_uses(lua_State *L, const char *file, UseVisitor visit, void *context) {
  Walk *walk = memory_new(1, sizeof *walk);
  walk->visit = visit;
  walk->context = context;
  walk->use.file = file;
  Text bytes = {0};
  DumpReader reader = dump_open(L, &bytes, false);
  walk_function(walk, &reader);
  free(bytes.chars);
  ARRAY_FREE(walk->constants);
  ARRAY_FREE(walk->upvalues);
  free(walk);
}
