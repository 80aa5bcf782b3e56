// What a top level drew from the random generator, and from where in its code. A tape never changes once it
// is kept, so checkpoints share it.
#pragma once

#include "base/array.h"
#include "lua/internals.h"

typedef struct {
  uint64_t words[RANDOM_STATE_WORDS];
} RandomState;

typedef struct {
  RandomState state; // before the call
  int stream, chain;
} Draw;

// The numbers that follow one seeding.
typedef struct {
  uint64_t key;
  RandomState end; // past all that the tape holds of them
} RandomStream;

typedef struct {
  char *path, *text;
} TapeFile;

// A call in a file's text, numbered as by call_sites_find.
typedef struct {
  int file, site;
} Place;

// The calls that led to a draw, innermost first, as a stretch of the tape's places.
typedef struct {
  int first, count;
} Chain;

typedef struct {
  uint64_t salt; // which top level it is of
  ARRAY(TapeFile) files;
  ARRAY(Place) places;
  ARRAY(Chain) chains;
  ARRAY(RandomStream) streams;
  ARRAY(Draw) draws;
  size_t drawn; // by its own run; the rest are left over from earlier ones

  // The rest is random_tape.c's own.
  size_t users, bytes;
  size_t *draws_users; // most saves change no draw, so tapes share those too
} Tape;

// The one that this top level has left, or NULL.
const Tape *tapes_find(uint64_t salt);
// Takes over the tape's memory, and puts it in that one's place.
void tapes_keep(Tape tape);
void tapes_forget(void);
