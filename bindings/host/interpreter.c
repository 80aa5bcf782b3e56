#include "host/interpreter.h"

#include "base/log.h"
#include "base/memory.h"
#include "base/object.h"
#include "base/root.h"
#include "gpu/device.h"
#include "host/environment.h"
#include "host/modules.h"
#include "host/report.h"
#include "host/standard.h"
#include "host/watchdog.h"
#include "lua/box.h"
#include "lua/garbage.h"
#include "lua/heap.h"
#include "lua/internals.h"
#include "lua/order.h"
#include "session/app.h"

#include <lauxlib.h>
#include <lualib.h>
#include <stdlib.h>

static struct {
  size_t used, cap, allowed;
  size_t gpu_allowed;
  bool is_open, refused;
} memory;
ROOT_STATE(memory, LIFETIME_RUN, NULL)

typedef struct {
  HeapCopy *heap; // NULL where no sketch was open
  size_t used, allowed, gpu_allowed;
} MemoryCopy;

static void *copy_memory(void) {
  MemoryCopy copy = {memory.is_open ? heap_copy() : NULL, memory.used, memory.allowed, memory.gpu_allowed};
  return memory_copy(&copy, sizeof copy);
}

static void restore_memory(const void *copied) {
  const MemoryCopy *copy = copied;
  if (!copy->heap) return;
  boxes_drop_objects();
  heap_restore(copy->heap);
  boxes_retain_objects();
  memory.used = copy->used;
  memory.allowed = copy->allowed;
  gpu_set_memory_cap(memory.gpu_allowed = copy->gpu_allowed);
}

static void free_memory_copy(void *copied) {
  MemoryCopy *copy = copied;
  if (copy->heap) heap_free_copy(copy->heap);
  free(copy);
}

static size_t memory_copy_cost(void) { return memory.is_open ? heap_copy_cost() : 0; }

static const Rewinder MEMORY = {.copy = copy_memory,
                                .restore = restore_memory,
                                .free = free_memory_copy,
                                .bytes = heap_copies_bytes,
                                .cost = memory_copy_cost};
ROOT_REWOUND_BY(MEMORY)

// A reload needs room beside the state that it is to mend.
enum { CAPS_FOR_A_RELOAD = 3 };

static const char WORKER_KEY;

// The cap binds the script alone, so that the host's own calls need no protection.
static void *allocate(void *context, void *block, size_t old_size, size_t size) {
  (void)context;
  // For a new block, Lua gives the type of what it will hold in place of a size.
  bool is_object = !block && old_size >= LUA_TTABLE && old_size <= LUA_TTHREAD;
  if (!block) old_size = 0;
  if (size == 0) {
    if (block) heap_free(block);
    memory.used -= old_size;
    return NULL;
  }
  if (size > old_size && memory.used + (size - old_size) > memory.allowed && watchdog_running()) {
    memory.refused = true;
    return NULL;
  }
  void *resized = block       ? heap_resize(block, old_size, size)
                  : is_object ? heap_new_object(size)
                              : heap_new(size);
  if (resized) memory.used += size - old_size;
  return resized;
}

static void locate_current_call(Error *place) {
  if (watchdog_running()) report_locate(watchdog_running(), place);
}

static void open_standard_libraries(lua_State *L) {
  internals_ignore_environment(L);
  luaL_openlibs(L);
  order_open(L);
  watchdog_guard_libraries(L);
  standard_open(L);
  modules_open(L);
}

lua_State *interpreter_open(void (*open_libraries)(lua_State *L)) {
  memory.cap = memory.allowed = app.options->max_memory;
  gpu_set_memory_cap(memory.gpu_allowed = app.options->max_gpu_memory);
  heap_open(CAPS_FOR_A_RELOAD * memory.cap);
  memory.is_open = true;
  boxes_open();
  lua_State *L = internals_new_state(allocate);
  open_standard_libraries(L);
  open_libraries(L);
  environment_keep_template(L);
  log_set_locator(locate_current_call);
  return L;
}

void interpreter_close(lua_State *L) {
  log_set_locator(NULL);
  lua_close(L);
  heap_close();
  memory.is_open = false;
}

size_t interpreter_memory_used(void) { return memory.used; }

bool interpreter_is_near_cap(void) { return memory.used > memory.cap / 2; }

// Lua catches a finalizer's errors, so the call needs no protection.
void interpreter_collect(lua_State *L) {
  watchdog_arm(L);
  lua_gc(L, LUA_GCCOLLECT);
  watchdog_disarm();
  lua_sethook(L, NULL, 0, 0);
}

struct Look {
  HeapCopy *heap;
  size_t used;
};

// A heap that history cannot hold is never rewound. With the collector stopped, no box changes.
Look *interpreter_begin_look(lua_State *L) {
  if (watchdog_running() || heap_copy_cost() > app.options->history) return NULL;
  Look look = {heap_copy(), memory.used};
  lua_gc(L, LUA_GCSTOP);
  return memory_copy(&look, sizeof look);
}

void interpreter_end_look(Look *look) {
  if (!look) return;
  heap_restore(look->heap);
  heap_free_copy(look->heap);
  memory.used = look->used;
  free(look);
}

// What a mended leak has already taken stays in the state, so the sketch needs some room above it.
static size_t allowance(size_t cap, size_t used, bool reloading) {
  size_t wanted = used + cap / 8;
  if (reloading || wanted > CAPS_FOR_A_RELOAD * cap) return CAPS_FOR_A_RELOAD * cap;
  return wanted > cap ? wanted : cap;
}

void interpreter_set_reloading(bool reloading) {
  objects_collect();
  memory.allowed = allowance(memory.cap, memory.used, reloading);
  // Unused assets give way first, or a full cache would raise the cap at every save.
  gpu_set_memory_cap(app.options->max_gpu_memory);
  Error ignored;
  if (!reloading) gpu_memory_admit(app.options->max_gpu_memory / 8, &ignored);
  memory.gpu_allowed = allowance(app.options->max_gpu_memory, gpu_memory_used(), reloading);
  gpu_set_memory_cap(memory.gpu_allowed);
}

// A coroutine keeps its stack after an error, even a memory error, for which Lua calls no handler.
static lua_State *worker(lua_State *L) {
  if (lua_rawgetp(L, LUA_REGISTRYINDEX, &WORKER_KEY) == LUA_TNIL) {
    lua_pop(L, 1);
    lua_newthread(L);
    lua_pushvalue(L, -1);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &WORKER_KEY);
  }
  lua_State *thread = lua_tothread(L, -1);
  lua_pop(L, 1);
  return thread;
}

static void describe_failure(lua_State *L, lua_State *thread, Fault *fault) {
  *fault = (Fault){0};
  if (watchdog_unwound()) return;
  report_failure(L, thread, fault);
  if (memory.refused && internals_blames_memory(fault->error.message))
    error_at(&fault->error, fault->error.file, fault->error.line,
             "not enough memory: the sketch has passed Lua's cap of %zu MiB (--max-memory raises it)",
             memory.cap >> 20);
}

bool interpreter_call(lua_State *L, lua_CFunction entry, int arguments, int results, Fault *fault) {
  garbage_collect_if_due(L);
  lua_State *thread = worker(L);
  lua_pushcfunction(thread, entry);
  lua_xmove(L, thread, arguments);
  memory.refused = false;
  int returned;
  watchdog_arm(thread);
  bool done = lua_resume(thread, L, arguments, &returned) == LUA_OK;
  watchdog_disarm();
  if (done) {
    lua_settop(thread, results);
    lua_xmove(thread, L, results);
    return true;
  }
  bool stopped = internals_was_interrupted(thread);
  describe_failure(L, thread, fault);
  // Closing its variables runs script code, which nothing could stop: an error in a hook turns hooks off.
  if (!stopped) {
    watchdog_arm(thread);
    lua_resetthread(thread);
    watchdog_disarm();
  }
  lua_pushnil(L);
  lua_rawsetp(L, LUA_REGISTRYINDEX, &WORKER_KEY);
  return false;
}
