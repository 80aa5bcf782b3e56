// Which save the running sketch is at. Each save makes an edition of the files, and restoring a checkpoint
// takes the sketch back to an earlier one.
#pragma once

#include <lua.h>
#include <stdbool.h>

// Looks for a save, and returns whether the sketch has yet to try the newest edition.
bool editions_is_behind(void);
// The file whose save made that edition.
const char *editions_saved_name(void);
// Comes before that edition is tried, so that it stands even if the try is undone.
void editions_note_try(void);

typedef enum { VERDICT_NONE, VERDICT_GOOD, VERDICT_BAD } Verdict;
// How the last try of the newest edition ended.
Verdict editions_verdict(void);
// Ends a try. The loaded texts of a `good` one are copied out of the heap, as the last good edition.
void editions_judge(lua_State *L, bool good);

typedef enum { EDITION_NEWEST, EDITION_LAST_GOOD } Edition;
void editions_note_running(Edition edition);
// Whether the last edition that the sketch tried is the one that it runs.
bool editions_runs_last_tried(void);
bool editions_lags_last_good(void);
// Makes the last good edition's texts the loaded ones.
void editions_load_last_good(lua_State *L);
