#include "outside/journal.h"

#include "base/array.h"
#include "base/hash.h"
#include "base/log.h"
#include "base/map.h"
#include "base/root.h"
#include "session/app.h"

enum { SHARE_OF_HISTORY = 8, BOOKKEEPING_BYTES = 64 }; // what malloc and the tables add to a page or a text

// Bytes that any number of replies share, since a sketch often reads the same file in every frame.
typedef struct {
  uint64_t hash;
  size_t size, users;
  char bytes[];
} Shared;

typedef struct {
  uint64_t question;
  int64_t number;
  Shared *shared;
} Entry;

typedef struct {
  int number;
  bool is_cut_short;
  ARRAY(Entry) entries;
} Page;

static struct {
  Page top_levels[2];
  bool lacks_first_top_level, has_last_top_level;
  ARRAY(Page) frames; // in order; a frame that asked nothing has none
  int first_kept;     // earlier frames have given way
  ARRAY(Shared *) shared;
  Map by_hash; // positions in `shared`
  size_t bytes;

  bool is_open, is_anew, is_indexed;
  int open;
  size_t added;      // to the open page
  Map unheard;       // the position in the open page of each question's next reply
  ARRAY(int) follow; // for each position, that of the same question's reply after it, or -1
} journal;

static size_t most_bytes(void) {
  return app.options->command == COMMAND_RUN ? app.options->history / SHARE_OF_HISTORY : 0;
}

static Shared *share(const void *bytes, size_t size) {
  uint64_t hash = hash_bytes(0, bytes, size) | 1;
  int *position = map_slot(&journal.by_hash, hash);
  if (*position < 0) {
    Shared *shared = memory_resize(NULL, 1, sizeof *shared + size);
    *shared = (Shared){hash, size, 0};
    memcpy(shared->bytes, bytes, size);
    *position = (int)journal.shared.count;
    ARRAY_PUSH(journal.shared, shared);
    journal.bytes += size + 2 * BOOKKEEPING_BYTES;
  }
  journal.shared.items[*position]->users++;
  return journal.shared.items[*position];
}

static void unshare(Shared *shared) {
  if (!shared || --shared->users > 0) return;
  int position = map_get(&journal.by_hash, shared->hash);
  Shared *last = journal.shared.items[position] = journal.shared.items[--journal.shared.count];
  *map_slot(&journal.by_hash, last->hash) = position;
  map_remove(&journal.by_hash, shared->hash);
  journal.bytes -= shared->size + 2 * BOOKKEEPING_BYTES;
  free(shared);
}

static size_t bytes_of(const Page *page) {
  return page->entries.capacity ? page->entries.capacity * sizeof(Entry) + 2 * BOOKKEEPING_BYTES : 0;
}

static void clear(Page *page) {
  ARRAY_EACH (entry, page->entries) unshare(entry->shared);
  journal.bytes -= bytes_of(page);
  ARRAY_FREE(page->entries);
  page->is_cut_short = false;
}

static void release(void) {
  journal_close();
  for (size_t i = 0; i < COUNT_OF(journal.top_levels); i++) clear(&journal.top_levels[i]);
  ARRAY_EACH (page, journal.frames) clear(page);
  ARRAY_FREE(journal.frames);
  ARRAY_FREE(journal.shared);
  map_free(&journal.by_hash);
}
ROOT_STATE(journal, LIFETIME_RUN, release)

static Page *open_page(bool make) {
  if (journal.open < 0) return &journal.top_levels[journal.open - JOURNAL_FIRST_TOP_LEVEL];
  size_t low = 0, high = journal.frames.count;
  while (low < high) {
    size_t middle = (low + high) / 2;
    if (journal.frames.items[middle].number < journal.open)
      low = middle + 1;
    else
      high = middle;
  }
  if (low < journal.frames.count && journal.frames.items[low].number == journal.open)
    return &journal.frames.items[low];
  if (!make) return NULL;
  ARRAY_RESERVE(journal.frames, 1);
  Page *page = &journal.frames.items[low];
  memmove(page + 1, page, (journal.frames.count++ - low) * sizeof *page);
  *page = (Page){.number = journal.open};
  return page;
}

// Until a save has run, the first top level is also the last, and the last one's page is not used.
static int top_level_page(int page, bool anew) {
  if (anew) {
    if (page == JOURNAL_FIRST_TOP_LEVEL) journal.lacks_first_top_level = false;
    journal.has_last_top_level = page == JOURNAL_LAST_TOP_LEVEL;
    clear(&journal.top_levels[1]);
    return page;
  }
  if (journal.lacks_first_top_level) return JOURNAL_LAST_TOP_LEVEL;
  return journal.has_last_top_level ? page : JOURNAL_FIRST_TOP_LEVEL;
}

void journal_open(int page, bool anew) {
  journal_close();
  journal.is_open = true;
  journal.is_anew = anew;
  journal.added = 0;
  journal.open = page < 0 ? top_level_page(page, anew) : page;
  if (!anew) return;
  if (page < 0) {
    clear(open_page(true));
    return;
  }
  while (journal.frames.count && ARRAY_LAST(journal.frames).number >= page)
    clear(&journal.frames.items[--journal.frames.count]);
  if (journal.first_kept > page) journal.first_kept = page;
}

void journal_close(void) {
  journal.is_open = journal.is_indexed = false;
  map_free(&journal.unheard);
  ARRAY_FREE(journal.follow);
}

void journal_forget_first_top_level(void) {
  clear(&journal.top_levels[0]);
  journal.lacks_first_top_level = true;
}

static void index_page(const Page *page) {
  journal.is_indexed = true;
  if (!page) return;
  ARRAY_RESERVE(journal.follow, page->entries.count);
  for (int i = (int)page->entries.count - 1; i >= 0; i--) {
    int *first = map_slot(&journal.unheard, page->entries.items[i].question | 1);
    journal.follow.items[i] = *first;
    *first = i;
  }
}

bool journal_recall(uint64_t question, Reply *reply) {
  if (!journal.is_open || journal.is_anew) return false;
  const Page *page = open_page(false);
  if (!journal.is_indexed) index_page(page);
  int position = page ? map_get(&journal.unheard, question | 1) : -1;
  bool is_lost = (journal.open >= 0 && journal.open < journal.first_kept) || (page && page->is_cut_short);
  if (position < 0 && is_lost)
    log_warning(NULL, 0,
                "what this call got the first time no longer fits in --history, so the replay may differ");
  if (position < 0) return false;
  *map_slot(&journal.unheard, question | 1) = journal.follow.items[position];
  const Entry *entry = &page->entries.items[position];
  *reply = (Reply){entry->number, entry->shared ? entry->shared->bytes : "",
                   entry->shared ? entry->shared->size : 0};
  return true;
}

// A good many go at once, so that the rest are seldom moved.
static void drop_oldest_frames(void) {
  size_t dropped = 0;
  for (; dropped < journal.frames.count && journal.bytes > most_bytes() / 8 * 7; dropped++) {
    Page *page = &journal.frames.items[dropped];
    if (page->number == journal.open) break;
    journal.first_kept = page->number + 1;
    clear(page);
  }
  if (dropped == 0) return;
  journal.frames.count -= dropped;
  memmove(journal.frames.items, journal.frames.items + dropped, journal.frames.count * sizeof(Page));
}

void journal_record(uint64_t question, Reply reply) {
  if (!journal.is_open || most_bytes() == 0) return;
  if (journal.open >= 0 && journal.open < journal.first_kept) return;
  if (journal.bytes > most_bytes()) drop_oldest_frames();
  Page *page = open_page(true);
  // Each top level has a quarter at most, or a large file that it reads would leave the frames nothing.
  page->is_cut_short |=
      journal.bytes > most_bytes() || (journal.open < 0 && journal.added > most_bytes() / 4);
  if (page->is_cut_short) return;
  journal.added += reply.size + sizeof(Entry);
  journal.bytes -= bytes_of(page);
  ARRAY_PUSH(page->entries,
             (Entry){question, reply.number, reply.size ? share(reply.bytes, reply.size) : NULL});
  journal.bytes += bytes_of(page);
}
