#include "host/random.h"

#include "base/hash.h"
#include "base/root.h"
#include "host/environment.h"
#include "host/random_chains.h"
#include "lua/library.h"
#include "session/app.h"

#include <assert.h>

// Past these, draws follow each other as in a fresh run.
enum { MOST_DRAWS = 1 << 20, MOST_CHAINS = 1 << 16, MOST_STREAMS = 1 << 17 };
enum { GENERATOR = 1, ORIGINAL }; // the upvalues of `math.random`

// Each of the last tape's draws waits in the queue of its own place, and if an edit has removed a call that
// led to it, also in that of the orphans.
enum { OWN, ORPHANS, QUEUE_KINDS };
typedef struct {
  int next[QUEUE_KINDS];
  bool is_taken;
} Waiting;

typedef struct TopLevel {
  struct TopLevel *outer;
  lua_State *L;
  RandomState displaced;
  Tape tape;
  Chains chains;

  uint64_t stream_key;
  int stream;         // -1 until its first draw
  RandomState unused; // where the stream has numbers that no call has had
  bool is_drawing_unused, is_full;
  Map seedings;     // how often each seed has been given
  Map last_streams; // positions in the last tape, by key

  unsigned queues_revision;
  Map queues[QUEUE_KINDS]; // the first draw of each, by stream and key
  Waiting *waiting;
  ARRAY(uint64_t) keys; // of the new tape's chains
} TopLevel;

static struct {
  RandomState *generator; // Lua's own, which is in its heap and so is rewound
  TopLevel *top_level;
} randoms;
ROOT_STATE(randoms, LIFETIME_RUN, NULL)

static uint64_t queue_key(uint64_t stream, uint64_t chain) {
  return (stream * 0x9E3779B97F4A7C15U + chain) | 1;
}

static void enqueue(TopLevel *run, int kind, uint64_t key, int draw) {
  int *first = map_slot(&run->queues[kind], key);
  run->waiting[draw].next[kind] = *first;
  *first = draw;
}

static void make_queues(TopLevel *run) {
  const Tape *last = run->chains.last;
  run->queues_revision = run->chains.revision;
  for (int kind = 0; kind < QUEUE_KINDS; kind++) map_free(&run->queues[kind]);
  ARRAY_FREE(run->keys);
  ChainKey *keys = memory_new(last->chains.count, sizeof *keys);
  for (size_t i = 0; i < last->chains.count; i++) keys[i] = chains_last_key(&run->chains, (int)i);
  for (int i = (int)last->draws.count - 1; i >= 0; i--) {
    uint64_t stream = last->streams.items[last->draws.items[i].stream].key;
    ChainKey key = keys[last->draws.items[i].chain];
    enqueue(run, OWN, queue_key(stream, key.hash), i);
    if (key.lacks_calls && i < (int)last->drawn) enqueue(run, ORPHANS, stream, i);
  }
  free(keys);
}

static int first_waiting(TopLevel *run, int kind, uint64_t key) {
  int *first = map_slot(&run->queues[kind], key);
  while (*first >= 0 && run->waiting[*first].is_taken) *first = run->waiting[*first].next[kind];
  return *first;
}

// A new call may be one that has been rewritten, so an orphan goes before what earlier runs have left over.
static const Draw *take_last_draw(TopLevel *run, int chain) {
  const Tape *last = run->chains.last;
  if (!last) return NULL;
  if (run->queues_revision != run->chains.revision || !run->queues[OWN].count) make_queues(run);
  while (run->keys.count <= (size_t)chain)
    ARRAY_PUSH(run->keys, chains_key(&run->chains, (int)run->keys.count));
  assert(run->keys.items);
  int draw = first_waiting(run, OWN, queue_key(run->stream_key, run->keys.items[chain]));
  int orphan = draw >= 0 && draw < (int)last->drawn ? -1 : first_waiting(run, ORPHANS, run->stream_key);
  if (orphan >= 0) draw = orphan;
  if (draw < 0) return NULL;
  run->waiting[draw].is_taken = true;
  return &last->draws.items[draw];
}

// The generator is read only now, since a call may raise after it has drawn.
static void catch_up(TopLevel *run) {
  if (run->is_drawing_unused) run->unused = *randoms.generator;
  run->is_drawing_unused = false;
  if (run->stream >= 0 && !run->is_full) run->tape.streams.items[run->stream].end = run->unused;
}

static void prepare_draw(TopLevel *run, lua_State *L) {
  catch_up(run);
  Tape *tape = &run->tape;
  run->is_full = tape->draws.count == MOST_DRAWS || tape->chains.count >= MOST_CHAINS ||
                 tape->streams.count == MOST_STREAMS;
  const Draw *last = NULL;
  if (!run->is_full) {
    int chain = chains_find(&run->chains, L);
    if (run->stream < 0) ARRAY_PUSH(tape->streams, (RandomStream){run->stream_key, run->unused});
    run->stream = (int)tape->streams.count - 1;
    last = take_last_draw(run, chain);
    ARRAY_PUSH(tape->draws, (Draw){last ? last->state : run->unused, run->stream, chain});
  }
  *randoms.generator = last ? last->state : run->unused;
  run->is_drawing_unused = !last;
}

// The generator has just been seeded. The same seed given again starts the same numbers again.
static void begin_stream(TopLevel *run) {
  run->unused = *randoms.generator;
  run->stream = -1;
  uint64_t seed = hash_bytes(0, &run->unused, sizeof run->unused) | 1;
  int repeats = run->is_full ? -1 : ++*map_slot(&run->seedings, seed);
  run->stream_key = hash_bytes(seed, &repeats, sizeof repeats) | 1;
  int last = map_get(&run->last_streams, run->stream_key);
  if (last >= 0) run->unused = run->chains.last->streams.items[last].end;
}

static int l_random(lua_State *L) {
  if (randoms.top_level) prepare_draw(randoms.top_level, L);
  return internals_run_in_frame(L, lua_upvalueindex(ORIGINAL));
}

// With no argument Lua would seed from the clock, and no run would repeat.
static int l_randomseed(lua_State *L) {
  TopLevel *run = randoms.top_level;
  if (lua_isnone(L, 1)) {
    if (run) prepare_draw(run, L);
    lua_pushinteger(L, (lua_Integer)randoms.generator->words[1]);
  }
  luaL_checknumber(L, 1);
  if (run) catch_up(run);
  int results = library_call_original(L);
  if (run) begin_stream(run);
  return results;
}

// Lua's own function finds its generator as the first upvalue of the running one.
void random_open(lua_State *L) {
  randoms.generator = (RandomState *)internals_random_state(L);
  library_wrap(L, "math", "randomseed", l_randomseed);
  lua_getglobal(L, "math");
  lua_getfield(L, -1, "random");
  lua_getupvalue(L, -1, GENERATOR);
  lua_insert(L, -2);
  lua_pushcclosure(L, l_random, ORIGINAL);
  lua_setfield(L, -2, "random");
  lua_pop(L, 1);
}

static void seed(lua_State *L, lua_Integer salt) {
  environment_push_template(L);
  lua_getfield(L, -1, "math");
  lua_getfield(L, -1, "randomseed");
  lua_getupvalue(L, -1, 1);
  lua_pushinteger(L, app.options->seed);
  lua_pushinteger(L, salt);
  lua_call(L, 2, 0);
  lua_pop(L, 3);
}

void random_enter_top_level(lua_State *L, lua_Integer salt) {
  TopLevel *run = memory_new(1, sizeof *run);
  const Tape *last = tapes_find((uint64_t)salt);
  if (randoms.top_level) catch_up(randoms.top_level);
  *run = (TopLevel){.outer = randoms.top_level,
                    .L = L,
                    .displaced = *randoms.generator,
                    .tape.salt = (uint64_t)salt,
                    .chains = {.last = last, .tape = &run->tape},
                    .waiting = last ? memory_new(last->draws.count, sizeof(Waiting)) : NULL};
  for (size_t i = 0; last && i < last->streams.count; i++)
    *map_slot(&run->last_streams, last->streams.items[i].key) = (int)i;
  seed(L, salt);
  begin_stream(run);
  randoms.top_level = run;
}

// The numbers that no call has asked for stay on the tape, so that undoing an edit brings the same ones back.
static void carry_over(TopLevel *run) {
  const Tape *last = run->chains.last;
  Tape *tape = &run->tape;
  Map streams = {0};
  for (size_t i = 0; i < tape->streams.count; i++) *map_slot(&streams, tape->streams.items[i].key) = (int)i;
  chains_update(&run->chains, run->L);
  for (size_t i = 0; i < last->draws.count && tape->draws.count < MOST_DRAWS; i++) {
    if (run->waiting[i].is_taken) continue;
    const Draw *draw = &last->draws.items[i];
    int stream = map_get(&streams, last->streams.items[draw->stream].key);
    if (stream >= 0)
      ARRAY_PUSH(tape->draws, (Draw){draw->state, stream, chains_carry_over(&run->chains, draw->chain)});
  }
  map_free(&streams);
}

void random_leave_top_level(bool resume) {
  TopLevel *run = randoms.top_level;
  catch_up(run);
  *randoms.generator = resume ? run->displaced : run->unused;
  if (run->tape.draws.count > 0) {
    run->tape.drawn = run->tape.draws.count;
    if (run->chains.last) carry_over(run);
    tapes_keep(run->tape);
  }
  randoms.top_level = run->outer;
  chains_free(&run->chains);
  map_free(&run->seedings);
  map_free(&run->last_streams);
  for (int kind = 0; kind < QUEUE_KINDS; kind++) map_free(&run->queues[kind]);
  free(run->keys.items);
  free(run->waiting);
  free(run);
}

void random_start_over(void) { tapes_forget(); }

RandomState random_mark(void) { return *randoms.generator; }
void random_go_back(RandomState mark) { *randoms.generator = mark; }
