// Finds the variables and fields that an edit has renamed, or moved between locals, globals, tables and
// files, and those that come back after being set aside.
#pragma once

#include "reload/match.h"

// Adds the renamed fields of a fresh table that has its counterpart.
void moves_find_in_table(Match *match, int fresh);
// Adds those whose two ends lie in different holders. It may find more once their values have been paired.
void moves_find(Match *match);
