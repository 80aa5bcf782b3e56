#include "os/terminal.h"

#include "os/descriptor.h"

#include <string.h>
#include <uv.h>

bool terminal_is_behind(int descriptor) { return uv_guess_handle(descriptor) == UV_TTY; }

void terminal_print_now(const char *text) { descriptor_write_all(DESCRIPTOR_ERROR, text, strlen(text)); }
