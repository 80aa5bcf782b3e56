// A browser has no signals, so the player's Lua looks at the timer from its loops, calls and patterns.
// mk/cross/lua_poll.sed puts it there.
#pragma once

extern int signals_countdown;
void signals_poll(void);

#define SIGNALS_POLL() (--signals_countdown < 0 ? signals_poll() : (void)0)
