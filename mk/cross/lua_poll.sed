# Has Lua look at the watchdog's timer wherever a signal could have stopped it: see runtime/os/web/poll.h.
s/^#define updatetrap(ci) .*/#define updatetrap(ci) (SIGNALS_POLL(), trap = ci->u.l.trap)/
s/^ startfunc:$/& SIGNALS_POLL();/
s/^static const char \*match (MatchState .*{$/& SIGNALS_POLL();/
