// What the rest of runtime/os needs from the system and libuv lacks. A port supplies these, and whatever else
// the files in linux/ define.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// Whether a result of libuv's is no error. If it is one, errno says which.
bool port_succeeded(long long result);

// Swaps two files, in one step if it can. On failure errno is ENOTSUP if the file system cannot swap.
bool port_exchange_files(const char *first, const char *second);
// Opens an empty file that has no name, or returns -1.
int port_open_nameless_file(void);
// Opens a pipe's reading end and its writing end, of which only ours never blocks. It holds a megabyte if it
// may, as docs/performance.md measures.
bool port_open_pipe(int ends[2], bool we_read);

// Calls `start`, so that the thread which it starts receives no signals.
bool port_without_signals(bool (*start)(void *argument), void *argument);
// These two bracket the start of a child. They keep its end, or a write to it afterwards, from going
// unnoticed or ending this process, and its streams from reaching a child that another thread starts.
void port_begin_spawn(void);
void port_end_spawn(void);
// Whether this process was started to outlive its terminal, as by nohup.
bool port_ignores_hang_up(void);
// Whether a rescue has begun, during which nothing may allocate or free.
bool port_is_leaving_suddenly(void);
// Ends a child outright, and its whole group if it leads one.
void port_kill(int process_id, bool leads_group);
size_t port_resident_bytes(int process_id);
const char *port_signal_name(int number);

// Makes the C library read the environment's time zone again.
void port_read_time_zone(void);
