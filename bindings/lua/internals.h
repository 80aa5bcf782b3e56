// All that Luster assumes of Lua beyond its reference manual: private layouts, bytecode, undocumented
// behaviour and the wording of messages. Only this header and the internals*.c files change for another
// version of Lua. tests/unit/lua_internals.c holds each assumption to the public API.
#pragma once

#include <lua.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

_Static_assert(LUA_VERSION_NUM == 504, "lua/internals.h describes Lua 5.4");

// The stack. Reading arguments straight off it saves a fifth of a drawing call's time. These are the first
// members of the structures in lstate.h and lobject.h.

enum { SLOT_TYPE = 15 }; // the bits of a tag that lua_type returns
enum {
  SLOT_INTEGER = LUA_TNUMBER,
  SLOT_FLOAT = LUA_TNUMBER | 1 << 4,
  SLOT_USERDATA = LUA_TUSERDATA | 1 << 6
};

typedef struct {
  union {
    void *pointer;
    lua_Integer integer;
    lua_Number real;
  };
  unsigned char tag;
} Slot;

typedef struct {
  void *next;
  unsigned char tag, marked, status, allows_hooks;
  unsigned short call_count;
  const Slot *top;
  void *globals;
  const struct { const Slot *function; } * call;
} ThreadStart;

// As lua_gettop.
static inline int stack_count(lua_State *L) {
  const ThreadStart *thread = (const void *)L;
  return (int)(thread->top - thread->call->function) - 1;
}

static inline const Slot *stack_slot(lua_State *L, int index) {
  const ThreadStart *thread = (const void *)L;
  return (index < 0 ? thread->top : thread->call->function) + index;
}

// False for anything but a number at a positive index, a string of digits included.
static inline bool stack_number(lua_State *L, int index, double *number) {
  const ThreadStart *thread = (const void *)L;
  const Slot *slot = thread->call->function + index;
  if (index < 1 || slot >= thread->top) return false;
  if (slot->tag == SLOT_FLOAT)
    *number = slot->real;
  else if (slot->tag == SLOT_INTEGER)
    *number = (double)slot->integer;
  else
    return false;
  return true;
}

// For a C function's results, for which Lua has made room.
static inline void stack_push(lua_State *L, lua_Integer bits, unsigned char tag) {
  ThreadStart *thread = (void *)L;
  Slot *slot = (Slot *)thread->top++;
  slot->integer = bits;
  slot->tag = tag;
}

static inline void stack_push_number(lua_State *L, double number) {
  stack_push(L, (Slot){.real = number}.integer, SLOT_FLOAT);
}

// A full userdata that has no user values.
typedef struct {
  void *next;
  unsigned char tag, marked;
  unsigned short user_values;
  size_t size;
  void *metatable;
  union {
    LUAI_MAXALIGN;
  } bytes[];
} Userdata;

// As lua_touserdata, but only for a full userdata that has no user values. The index is not a pseudo-index.
static inline void *stack_plain_userdata(lua_State *L, int index) {
  const Slot *slot = stack_slot(L, index);
  if (slot >= ((const ThreadStart *)(const void *)L)->top || slot->tag != SLOT_USERDATA) return NULL;
  Userdata *userdata = slot->pointer;
  return userdata->user_values ? NULL : userdata->bytes;
}

// Pushes a userdata with the metatable of `other`. Neither has user values. The metatable must have no
// finalizer and be held by the registry, since the collector is not told.
static inline void *internals_new_userdata_like(lua_State *L, const void *other, size_t size) {
  char *bytes = lua_newuserdatauv(L, size, 0);
  const Userdata *model = (const void *)((const char *)other - offsetof(Userdata, bytes));
  ((Userdata *)(void *)(bytes - offsetof(Userdata, bytes)))->metatable = model->metatable;
  return bytes;
}

// Memory.

// As lua_newstate, but strings hash alike on every run, and so tables grow alike and are collected alike.
lua_State *internals_new_state(lua_Alloc allocate);

// The block in which Lua keeps the table, closure, full userdata or thread of a slot.
static inline void *slot_block(const Slot *slot) {
  return (char *)slot->pointer - ((slot->tag & SLOT_TYPE) == LUA_TTHREAD ? LUA_EXTRASPACE : 0);
}

// The standard libraries.

// Makes luaL_openlibs ignore LUA_PATH and the like, as `lua -E` does.
void internals_ignore_environment(lua_State *L);

enum { RANDOM_STATE_WORDS = 4 };
// The generator of the standard `math.random`, which must still be that global. It lives as long as `L`.
uint64_t *internals_random_state(lua_State *L);

// Pushes the coroutine that a result of `coroutine.wrap` resumes.
void internals_push_wrapped_thread(lua_State *L, int index);

// Runs a standard function in the current call's own frame, on its whole stack, so that an error keeps that
// call's name and line. The function must have no upvalues.
static inline int internals_run_in_frame(lua_State *L, int index) { return lua_tocfunction(L, index)(L); }

// The virtual machine.

// Makes the thread call `hook` before each instruction. A signal handler may call this. No hook fires in a
// finalizer, or in the message handler of an error that a hook has raised, but one does in a coroutine that
// either starts.
static inline void internals_interrupt(lua_State *thread, lua_Hook hook) {
  lua_sethook(thread, hook, LUA_MASKCOUNT, 1);
}

// Whether a dead thread was interrupted. If its hook raised, hooks stay off while its variables are closed.
static inline bool internals_was_interrupted(lua_State *thread) {
  return lua_gethookmask(thread) & LUA_MASKCOUNT;
}

// Whether a finalizer is running, in which case the collector takes no orders.
static inline bool internals_is_finalizing(lua_State *L) { return lua_gc(L, LUA_GCCOUNT) < 0; }

typedef enum { LOCAL_NAMED, LOCAL_LOOP_STATE, LOCAL_TEMPORARY } LocalKind;
// What a name from lua_getlocal stands for.
LocalKind internals_local_kind(const char *name);

// Messages.

// The "name:line: " at the start of a message.
typedef struct {
  char name[LUA_IDSIZE];
  int line;
  const char *rest; // of the message
} MessagePosition;

// Finds the shortest one, or the next longer one if `position->rest` is set, since a name may hold colons
// too.
bool internals_next_position(const char *message, MessagePosition *position);
// Whether a position's name is the file at `path`, whose start Lua cuts off if it is long.
bool internals_names_file(const char *name, const char *path);

typedef enum {
  CULPRIT_UNNAMED,
  CULPRIT_GLOBAL,
  CULPRIT_LOCAL, // or an upvalue
  CULPRIT_FIELD,
  CULPRIT_METHOD,
} CulpritKind;

typedef struct {
  CulpritKind kind;
  char name[96];
} Culprit;

// Whether the message is about a nil operand or argument. Fills in the variable that held it.
bool internals_blames_nil(const char *message, Culprit *culprit);
bool internals_blames_memory(const char *message);

typedef enum { LEXING_OTHER, LEXING_STRAY_BYTE, LEXING_BAD_NUMBER, LEXING_OPEN_STRING } LexingFault;
// What a syntax error's message says of the last token.
LexingFault internals_lexing_fault(const char *message);
// For text that does not compile, returns the byte after that token. Lua's messages have no column.
const char *internals_where_compiling_stops(lua_State *L, const char *text, size_t size);

// Bytecode. Each of these reads the Lua function on top of the stack.

// Identifies the function's code, wherever in its file it stands. It is chained to `seed`, and also takes a C
// function.
uint64_t internals_fingerprint(lua_State *L, uint64_t seed);
// The same, without the names of its upvalues.
uint64_t internals_hash_code(lua_State *L, uint64_t seed);

// Enough to tell a function from the others of its file, and all known to lua_getinfo.
typedef struct {
  int first_line, last_line, parameters, upvalues;
} FunctionShape;

typedef void (*UpvalueVisitor)(const FunctionShape *function, int upvalue, void *context);
// For a chunk, visits each upvalue of its functions that is a local of some function, not of the chunk
// itself.
void internals_visit_private_upvalues(lua_State *L, UpvalueVisitor visit, void *context);

typedef enum {
  USE_READ,       // of a global or a field
  USE_READ_LOCAL, // as a value of its own, such as a function to call
  USE_SET,        // of a global or a field
  USE_SET_LOCAL,  // or its declaration
  USE_STRING,     // a literal, whose text is the name
  USE_LAST_ZERO,  // a 0 that ends a list, a statement's arguments, or four arguments or more
} UseKind;

// Its strings last only as long as the visit.
typedef struct {
  UseKind kind;
  const char *name; // as in "unpack", "math.pow" or ".field", where the table has no name
  size_t length;    // of a literal, which may hold zero bytes
  const char *from; // the name that a set takes its value from, or ""
  bool is_function; // the set defines one, at this line
  bool is_top_level;
  const char *file;
  int line;
} Use;

typedef void (*UseVisitor)(const Use *use, void *context);
// For a chunk, visits all that its code reads, sets and spells out. `file` is passed on in each use.
void internals_visit_uses(lua_State *L, const char *file, UseVisitor visit, void *context);
