// Open Sound Control's packets.
#pragma once

#include <stddef.h>

enum { OSC_MAX_ADDRESS = 256 };

// Gives each message of a packet, with its values as a take spells them. One that is malformed or too long,
// or has a number that is not finite, is passed over. A bundle's time is ignored.
void osc_packet_read(char *bytes, size_t size, void (*take)(const char *address, const char *values));
