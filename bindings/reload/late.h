// Modules that a sketch first requires while it runs. What each builds joins the base, and it runs again with
// every save, so that it follows the same rule as the rest.
#pragma once

#include "graph/graph.h"

// Makes `require` run each such module as a top level of its own.
void late_open(lua_State *L);
// Pushes the list of their names, in the order in which they were required.
void late_push_names(lua_State *L);
// The base with what they have added, which the caller frees; NULL where there are none.
Graph *late_join(void);
