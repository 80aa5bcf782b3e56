// Which save the running sketch is at. Each save makes a revision of the files, and restoring a checkpoint
// takes the sketch back to an earlier one.
#pragma once

#include <lua.h>
#include <stdbool.h>

// Looks for a save, and returns whether the sketch has yet to try the newest revision.
bool revisions_is_behind(void);
// The file whose save made that revision.
const char *revisions_saved_name(void);
// Comes before that revision is tried, so that it stands even if the try is undone.
void revisions_note_try(void);

typedef enum { VERDICT_NONE, VERDICT_GOOD, VERDICT_BAD } Verdict;
// How the last try of the newest revision ended.
Verdict revisions_verdict(void);
// Ends a try. The loaded texts of a `good` one are copied out of the heap, as the last good revision.
void revisions_judge(lua_State *L, bool good);

typedef enum { REVISION_NEWEST, REVISION_LAST_GOOD } Revision;
void revisions_note_running(Revision revision);
// Whether the last revision that the sketch tried is the one that it runs.
bool revisions_runs_last_tried(void);
bool revisions_lags_last_good(void);
// Makes the last good revision's texts the loaded ones.
void revisions_load_last_good(lua_State *L);
