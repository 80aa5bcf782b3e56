// Open Sound Control over UDP. No socket is open until osc_listen.
#pragma once

#include "formats/take/reading_values.h"

bool osc_listen(const char *host, int port, Error *error);
// For the live loop: takes what has come, and sets the parameters that it names.
void osc_poll(void);
// Logs, as that new frame's, the last messages to the addresses that the sketch has read.
void osc_record(int frame);
// The last message's values, as of the present frame. False if there has been none.
bool osc_read(const char *address, Reading *reading);
