// A UDP socket that only receives, and never waits.
#pragma once

#include "base/error.h"

#include <stddef.h>

enum { UDP_MAX_PACKET = 65536 };

typedef struct Udp Udp;

// Whether it is an IPv4 or IPv6 address in numbers.
bool udp_is_address(const char *host);
// `host` is such an address. Returns NULL on failure.
Udp *udp_listen(const char *host, int port, Error *error);
// Copies the next packet, and returns its size, or -1 if there is none.
ptrdiff_t udp_receive(Udp *udp, char packet[UDP_MAX_PACKET]);
// Accepts NULL.
void udp_close(Udp *udp);
