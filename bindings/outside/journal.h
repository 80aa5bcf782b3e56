// What the world outside the process answered in each frame, so that a replay hears the same. The oldest
// frames give way at a share of --history.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
  int64_t number; // minus errno for a failure
  const void *bytes;
  size_t size;
} Reply;

typedef enum { JOURNAL_FIRST_TOP_LEVEL = -2, JOURNAL_LAST_TOP_LEVEL } JournalTopLevel;

// Turns to the page of a frame's number or a JournalTopLevel. Writing on it anew drops it, and later frames'.
void journal_open(int page, bool anew);
void journal_close(void);
// Drops the first top level's page, so that the last one's stands in for it.
void journal_forget_first_top_level(void);

// A question is a hash. Asked again in one frame, it gets each of its replies in turn, and then none. The
// bytes are good until the next call.
bool journal_recall(uint64_t question, Reply *reply);
void journal_record(uint64_t question, Reply reply);
