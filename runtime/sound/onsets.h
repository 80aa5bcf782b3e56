// Finds where notes and drums begin. The answer depends on the samples alone.
#pragma once

#include "sound/signal.h"

// It reads this far past the times that it is asked about.
enum { ONSET_LOOKAHEAD = 512 };

// Remembers work from one call to the next. Its holder frees it.
typedef struct Onsets Onsets;

Onsets *onsets_new(void);
// Whether one falls after `from` and no later than `to`.
bool onsets_find(Onsets *onsets, const Signal *signal, int64_t from, int64_t to);
