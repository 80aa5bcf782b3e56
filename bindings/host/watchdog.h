// Stops a script that holds the frame too long. Its hook is set by a signal, so a healthy script pays
// nothing.
#pragma once

#include <lua.h>
#include <stdbool.h>

// `timeout` is in seconds; 0 stops a script only when the program is asked to leave.
void watchdog_open(double timeout);
void watchdog_close(void);
// Wraps the standard functions through which a script could slip away from the hook.
void watchdog_guard_libraries(lua_State *L);

// These two bracket each call into the script.
void watchdog_arm(lua_State *thread);
void watchdog_disarm(void);
// Unwinds the whole script, past every pcall, because the program is leaving.
_Noreturn void watchdog_unwind(lua_State *L);
// Does the same as an error with this message, at the script's current line.
_Noreturn void watchdog_fail(lua_State *L, const char *message);
// No hook fires in a library call. A long one asks whether the script is being stopped, or has the error
// raised.
bool watchdog_is_stopping(void);
void watchdog_check(lua_State *L);
// Whether the current or last call was stopped because the program is leaving.
bool watchdog_unwound(void);
// If the last call was stopped inside a pattern, the message to show in place of the matcher's; else NULL.
const char *watchdog_true_message(void);
// The coroutine that is running now, or NULL.
lua_State *watchdog_running(void);
// Whether an error ended the coroutine.
bool watchdog_saw_crash(lua_State *thread);
// Makes another one the running one, or none, and returns the last.
lua_State *watchdog_follow(lua_State *thread);
