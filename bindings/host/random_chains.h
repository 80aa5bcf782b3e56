// Where in the code each of a top level's random numbers is drawn, and which draws of its last run were made
// from the same place, though the code has been edited since.
#pragma once

#include "base/map.h"
#include "host/call_sites.h"
#include "host/random_tape.h"

typedef struct {
  CallSites sites;
  int *became;  // for each site of the last run's text; NULL where that is the same
  bool is_used; // by a chain of this run, so its text is settled
} FileCalls;

// All zeros but the two tapes is a new one.
typedef struct {
  const Tape *last;  // may be NULL
  Tape *tape;        // gets the files, places and chains
  unsigned revision; // differs once keys do

  // The rest is random_chains.c's own.
  ARRAY(FileCalls) files; // as the tape's, which begin with the last tape's
  Map by_callers, by_address, by_places, ranks, kept_places;
  ARRAY(Place) addresses;
} Chains;

// The tape's chain for the running call.
int chains_find(Chains *chains, lua_State *L);
// Two chains are of the same place if they have the same key. It is made of the calls that both runs have, so
// it outlasts moving code into a function, or out of one.
uint64_t chains_key(const Chains *chains, int chain);
typedef struct {
  uint64_t hash;
  bool lacks_calls; // that it had in the last run
} ChainKey;
ChainKey chains_last_key(const Chains *chains, int last_chain);
// The tape's chain for what is left of one of the last tape's.
int chains_carry_over(Chains *chains, int last_chain);
// Takes up the texts that have been loaded since.
void chains_update(Chains *chains, lua_State *L);
void chains_free(Chains *chains);
