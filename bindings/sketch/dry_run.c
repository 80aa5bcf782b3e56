#include "sketch/dry_run.h"

void dry_run_open(lua_State *L) { (void)L; }
