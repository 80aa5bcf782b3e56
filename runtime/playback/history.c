#include "playback/history.h"

#include "base/log.h"
#include "base/root.h"
#include "base/versions.h"
#include "os/address_space.h"
#include "os/clock.h"
#include "playback/take.h"
#include "playback/timeline.h"
#include "session/app.h"

#include <math.h>
#include <stdio.h>

enum { MAX_CHECKPOINTS = 1024, USUAL_GAP_FRAMES = 30 };

static const double USUAL_GAP = 0.5;  // seconds of sketch time
static const double DENSE_GAP = 0.02; // seconds of work
static const double RECENT = 60;      // seconds of sketch time
// The frames between two checkpoints take at least this many times as long as one checkpoint does.
static const double WORK_FOR_EACH = 30;

typedef struct {
  int frame;
  double time;
  Checkpoint *checkpoint;
  Change follows; // a change since the entry before, so that no replay gives this one
} Entry;

typedef struct {
  ARRAY(Entry) entries;
  ARRAY(int) saves; // the frames that they came before
  Change change;
  int pinned;
} Branch;

static struct {
  Branch branch, aside;
  double work;    // in seconds, since the last checkpoint or restore
  double cost;    // of a checkpoint lately, in seconds
  size_t thinned; // bytes, since memory was last given back
  bool has_warned;
} history;

static void free_branch(Branch *branch) {
  ARRAY_EACH (entry, branch->entries) checkpoint_free(entry->checkpoint);
  ARRAY_FREE(branch->entries);
  ARRAY_FREE(branch->saves);
  *branch = (Branch){0};
}

static void release(void) {
  free_branch(&history.branch);
  free_branch(&history.aside);
}
ROOT_STATE(history, LIFETIME_RUN, release)

static Change greater(Change a, Change b) { return a > b ? a : b; }

void history_note(Change change) { history.branch.change = greater(history.branch.change, change); }

Change history_change(void) { return history.branch.change; }

// How many entries there are at or before that frame.
static size_t count_to(int frame) {
  size_t count = history.branch.entries.count;
  while (count > 0 && history.branch.entries.items[count - 1].frame > frame) count--;
  return count;
}

static Entry *entry_for(int frame) {
  size_t count = count_to(frame);
  return count > 0 ? &history.branch.entries.items[count - 1] : NULL;
}

// The gap that suits an entry so many seconds away, against the gap at the present.
static double spacing(double distance) { return distance < RECENT ? 1 : 4 * pow(distance / RECENT, 2); }

// How much the history would miss an entry. Without the first, a seek has to run from nothing.
static double worth(const Branch *branch, size_t index) {
  static const double WEIGHTS[] = {
      [CHANGE_NONE] = 1, [CHANGE_EVAL] = 2, [CHANGE_CODE] = 2, [CHANGE_SAVE] = 8};
  const Entry *entry = &branch->entries.items[index], *last = &ARRAY_LAST(branch->entries);
  if (index == 0 || entry->frame == branch->pinned) return INFINITY;
  int end = entry < last ? entry[1].frame : (int)fmax(take_length(), entry->frame + 1);
  double distance = fmin(fabs(entry->time - timeline_next().time), last->time - entry->time);
  return (end - entry[-1].frame) * WEIGHTS[entry->follows] / spacing(distance);
}

static void remove_entry(Branch *branch, size_t index) {
  Entry *entry = &branch->entries.items[index];
  if (index + 1 < branch->entries.count && entry->follows)
    entry[1].follows = greater(entry[1].follows, CHANGE_EVAL);
  checkpoint_free(entry->checkpoint);
  ARRAY_REMOVE(branch->entries, index);
}

static bool thin(void) {
  Branch *branch =
      history.aside.entries.count > history.branch.entries.count ? &history.aside : &history.branch;
  if (branch->entries.count == 0) return false;
  size_t cheapest = 0;
  double least = INFINITY;
  for (size_t i = 1; i < branch->entries.count; i++) {
    double its_worth = worth(branch, i);
    if (its_worth >= least) continue;
    least = its_worth;
    cheapest = i;
  }
  remove_entry(branch, cheapest);
  return true;
}

// An eighth is for the journal of what the sketch has read, and another for the take and malloc's gaps.
static size_t budget(void) { return app.options->history / 4 * 3; }

static bool make_room(size_t bytes) {
  if (bytes > budget()) return false;
  size_t before = checkpoints_bytes();
  while (checkpoints_bytes() + bytes > budget() || history.branch.entries.count >= MAX_CHECKPOINTS)
    if (!thin()) return false;
  // Thinning leaves gaps that a software driver's aligned textures do not fit, and those would pile up.
  history.thinned += before - checkpoints_bytes();
  if (history.thinned > budget() / 2) {
    history.thinned = 0;
    address_space_trim();
  }
  return true;
}

// A picture that depends on the frame alone can be drawn for any frame at once.
static bool is_wanted(void) {
  return app.options->command == COMMAND_RUN && !app.options->is_trial && app.options->history > 0 &&
         !app_is_stateless();
}

static void report_too_large(size_t bytes) {
  char message[256];
  snprintf(message, sizeof message,
           "the state takes %.1f MiB, which is too large for a checkpoint within --history %g, so going back "
           "runs the frames again from further off",
           (double)bytes / (1 << 20), (double)app.options->history / (1 << 20));
  log_warning(NULL, 0, "%s", message);
  app_notify("Note: %s.", message);
}

// Takes a checkpoint for the next frame, in place of any that it has.
static void add_checkpoint(Change follows) {
  if (!is_wanted()) return;
  Frame now = timeline_next();
  const Entry *old = entry_for(now.number);
  if (old && old->frame == now.number) {
    follows = greater(follows, old->follows);
    checkpoint_free(old->checkpoint);
    size_t index = count_to(now.number) - 1;
    ARRAY_REMOVE(history.branch.entries, index);
  }
  history.work = 0;
  size_t bytes = checkpoint_cost();
  double deferred = objects_copy_seconds(), start = clock_now();
  if (!make_room(bytes)) {
    if (!history.has_warned) report_too_large(bytes);
    history.has_warned = true;
    return;
  }
  Entry entry = {now.number, now.time, checkpoint_take(), follows};
  double cost = clock_now() - start + deferred;
  // One slow checkpoint would otherwise leave a long gap after it.
  history.cost += (cost - history.cost) / (history.cost > 0 ? 4 : 1);
  size_t index = count_to(now.number);
  ARRAY_PUSH(history.branch.entries, entry);
  Entry *place = &history.branch.entries.items[index];
  memmove(place + 1, place, (history.branch.entries.count - 1 - index) * sizeof entry);
  *place = entry;
}

static bool can_add(void) {
  const Entry *last = entry_for(timeline_next_number());
  return history.branch.change <= CHANGE_VALUES && !(last && last->frame == timeline_next_number());
}

static bool is_affordable(void) { return history.work >= WORK_FOR_EACH * history.cost; }

static bool is_due(void) {
  Frame now = timeline_next();
  const Entry *last = entry_for(now.number);
  return !last || now.time - last->time >= USUAL_GAP || now.number - last->frame >= USUAL_GAP_FRAMES;
}

static void keep_eval(void) {
  history_forget_after(timeline_next_number());
  add_checkpoint(CHANGE_EVAL);
  history.branch.change = CHANGE_NONE;
}

// Among recorded frames an eval is kept only if the user plays on from it.
void history_keep_up(void) {
  if (history.branch.change == CHANGE_EVAL && timeline_next_number() == take_length()) keep_eval();
  // Frame 0 often loads files, which a replay of it would read as they are today.
  bool is_start = timeline_next_number() <= 1;
  if ((is_start || is_affordable()) && can_add() && (is_start || is_due())) add_checkpoint(CHANGE_NONE);
}

void history_keep_dense(void) {
  if (history.work >= DENSE_GAP && is_affordable() && can_add()) add_checkpoint(CHANGE_NONE);
}

void history_keep_now(void) {
  if (can_add() && timeline_next_number() == take_length()) add_checkpoint(CHANGE_EVAL);
}

void history_pin(void) {
  history.branch.pinned = timeline_next_number();
  if (can_add()) add_checkpoint(CHANGE_NONE);
}

void history_forget_after(int frame) {
  Branch *branch = &history.branch;
  while (branch->entries.count > 0 && ARRAY_LAST(branch->entries).frame > frame)
    remove_entry(branch, branch->entries.count - 1);
  while (branch->saves.count > 0 && ARRAY_LAST(branch->saves) >= frame) branch->saves.count--;
}

void history_begin_step(void) {
  if (history.branch.change == CHANGE_EVAL) keep_eval();
  history_keep_up();
}

// A save is on trial until its first frame has run, so its checkpoint comes after that frame.
void history_end_step(void) {
  int frame = timeline_next_number() - 1;
  Change change = history.branch.change;
  const Entry *next = entry_for(frame + 1);
  bool passes_change = (next && next->frame > frame && next->follows) || history_has_save_at(frame);
  if (change || passes_change) history_forget_after(frame);
  history.branch.change = CHANGE_NONE;
  if (change == CHANGE_SAVE) ARRAY_PUSH(history.branch.saves, frame);
  if (change > CHANGE_VALUES) add_checkpoint(change);
  if (history.branch.entries.count > 0) make_room(0); // a checkpoint grows as objects are written
}

void history_add_work(double seconds) { history.work += seconds; }

int history_find(int frame) {
  const Entry *entry = entry_for(frame);
  return entry ? entry->frame : -1;
}

void history_restore(int frame) {
  checkpoint_restore(entry_for(frame)->checkpoint);
  history.branch.change = CHANGE_NONE;
  history.work = 0;
}

void history_put_back(const Checkpoint *present, Change change) {
  checkpoint_restore(present);
  history.branch.change = change;
}

void history_set_aside(void) {
  history.aside = history.branch;
  history.branch = (Branch){0};
  history.work = history.cost = 0;
}

void history_settle(bool keep_new) {
  free_branch(keep_new ? &history.aside : &history.branch);
  if (!keep_new) history.branch = history.aside;
  history.aside = (Branch){0};
}

int history_checkpoint_frame(size_t index) {
  return index < history.branch.entries.count ? history.branch.entries.items[index].frame : -1;
}

int history_save_frame(size_t index) {
  const Branch *branch = &history.branch;
  if (index < branch->saves.count) return branch->saves.items[index];
  bool is_pending = branch->change == CHANGE_SAVE && timeline_next_number() == take_length();
  return index == branch->saves.count && is_pending ? take_length() : -1;
}

bool history_has_save_at(int frame) {
  size_t count = history.branch.saves.count;
  while (count > 0 && history.branch.saves.items[count - 1] > frame) count--;
  return count > 0 && history.branch.saves.items[count - 1] == frame;
}
