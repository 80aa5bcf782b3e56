// The jobs of luster-devices. Each returns when Luster has left, or on a failure, which it has printed.
#pragma once

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

void serve_speaker(void);
void serve_microphone(const char *name);
void serve_midi(void);

// It leaves at once if Luster has gone.
void send_to_luster(const void *bytes, size_t size);
// Waits so long for the input to end.
bool luster_has_left(double seconds);

#ifdef __cplusplus
}
#endif
