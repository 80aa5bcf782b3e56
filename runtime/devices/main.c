// luster-devices JOB: the program that holds SDL and RtMidi. Luster starts without loading them, and their
// drivers can print, hang or crash at no cost to it.
#include "devices/devices.h"
#include "os/program.h"
#include "os/terminal.h"

#include <stdio.h>
#include <string.h>

int main(int argc, char **argv) {
  const char *job = argc > 1 ? argv[1] : "";
  program_become_helper();
  // ALSA and JACK complain at each look for ports, which Luster would keep without end.
  if (strcmp(job, "midi") == 0) terminal_drop_errors();
  if (strcmp(job, "speaker") == 0)
    serve_speaker();
  else if (strcmp(job, "microphone") == 0)
    serve_microphone(argc > 2 ? argv[2] : "");
  else if (strcmp(job, "midi") == 0)
    serve_midi();
  else
    fputs("luster-devices is started by luster, to play sound and to read microphones and MIDI.\n", stderr);
  return 1;
}
