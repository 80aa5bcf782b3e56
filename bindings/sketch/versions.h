// Which save the running sketch is at. Each save makes a version of the files, and restoring a checkpoint
// takes the sketch back to an earlier one.
#pragma once

#include <lua.h>
#include <stdbool.h>

// Looks for a save, and returns whether the sketch has yet to try the newest version.
bool versions_is_behind(void);
// The file whose save made that version.
const char *versions_saved_name(void);
// Comes before that version is tried, so that it stands even if the try is undone.
void versions_note_try(void);

typedef enum { VERDICT_NONE, VERDICT_GOOD, VERDICT_BAD } Verdict;
// How the last try of the newest version ended.
Verdict versions_verdict(void);
// Ends a try. The loaded texts of a `good` one are copied out of the heap, as the last good version.
void versions_judge(lua_State *L, bool good);

typedef enum { VERSION_NEWEST, VERSION_LAST_GOOD } Version;
void versions_note_running(Version version);
// Whether the last version that the sketch tried is the one that it runs.
bool versions_runs_last_tried(void);
bool versions_lags_last_good(void);
// Makes the last good version's texts the loaded ones.
void versions_load_last_good(lua_State *L);
