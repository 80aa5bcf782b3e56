#include "host/random_tape.h"

#include "base/root.h"

typedef ARRAY(Tape *) Shelf;

static struct {
  Shelf now;
  size_t bytes; // of all the tapes, which checkpoints may hold after a restart
} tapes;

static size_t bytes_of_draws(const Tape *tape) { return tape->draws.capacity * sizeof(Draw); }

static void drop(Tape *tape) {
  if (--tape->users > 0) return;
  tapes.bytes -= tape->bytes;
  if (--*tape->draws_users == 0) {
    tapes.bytes -= bytes_of_draws(tape);
    free(tape->draws.items);
    free(tape->draws_users);
  }
  ARRAY_EACH (file, tape->files) {
    free(file->path);
    free(file->text);
  }
  free(tape->files.items);
  free(tape->places.items);
  free(tape->chains.items);
  free(tape->streams.items);
  free(tape);
}

static void empty(Shelf *shelf) {
  ARRAY_EACH (tape, *shelf) drop(*tape);
  ARRAY_FREE(*shelf);
}

void tapes_forget(void) { empty(&tapes.now); }

__attribute__((constructor)) static void add_to_root(void) {
  static RootEntry root_entry = {.state = &tapes.now, .size = sizeof tapes.now, .release = tapes_forget};
  root_add(&root_entry, LIFETIME_RUN);
}

static Shelf share(const Shelf *shelf) {
  Shelf copy = {0};
  ARRAY_EACH (tape, *shelf) {
    (*tape)->users++;
    ARRAY_PUSH(copy, *tape);
  }
  return copy;
}

static void *copy(void) {
  Shelf shelf = share(&tapes.now);
  return memory_copy(&shelf, sizeof shelf);
}

static void restore(const void *shelf) {
  empty(&tapes.now);
  tapes.now = share(shelf);
}

static void free_copy(void *shelf) {
  empty(shelf);
  free(shelf);
}

static size_t bytes_of_copies(void) {
  size_t running = 0;
  ARRAY_EACH (tape, tapes.now) running += (*tape)->bytes + bytes_of_draws(*tape);
  return tapes.bytes - running;
}

static const Rewinder TAPES = {.copy = copy, .restore = restore, .free = free_copy, .bytes = bytes_of_copies};
ROOT_REWOUND_BY(TAPES)

static Tape **find(uint64_t salt) {
  ARRAY_EACH (tape, tapes.now)
    if ((*tape)->salt == salt) return tape;
  return NULL;
}

const Tape *tapes_find(uint64_t salt) { return find(salt) ? *find(salt) : NULL; }

void tapes_keep(Tape tape) {
  Tape **place = find(tape.salt), *last = place ? *place : NULL;
  if (last && last->draws.count == tape.draws.count &&
      memcmp(last->draws.items, tape.draws.items, tape.draws.count * sizeof(Draw)) == 0) {
    free(tape.draws.items);
    tape.draws = last->draws;
    tape.draws_users = last->draws_users;
  } else {
    tape.draws.items = memory_resize(tape.draws.items, tape.draws.count, sizeof(Draw));
    tape.draws.capacity = tape.draws.count;
    tape.draws_users = memory_new(1, sizeof(size_t));
    tapes.bytes += bytes_of_draws(&tape);
  }
  ++*tape.draws_users;
  tape.users = 1;
  tape.bytes = tape.places.capacity * sizeof(Place) + tape.chains.capacity * sizeof(Chain) +
               tape.streams.capacity * sizeof(RandomStream);
  ARRAY_EACH (file, tape.files) tape.bytes += strlen(file->text);
  tapes.bytes += tape.bytes;
  if (last) drop(last);
  if (place)
    *place = memory_copy(&tape, sizeof tape);
  else
    ARRAY_PUSH(tapes.now, memory_copy(&tape, sizeof tape));
}
