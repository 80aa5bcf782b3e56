// What Luster and luster-devices say to each other, on that program's standard input and output. On a failure
// it leaves, with the cause as the last line of its standard error.
//
// `speaker`: it sends a byte for each block that it wants, and reads a block of stereo floats.
// `microphone [NAME]`: it sends mono floats.
// `midi`: it sends the three bytes of each note and control message, from every port.
#pragma once

#define DEVICES_PROGRAM "luster-devices"

enum { SAMPLE_RATE = 44100, DEVICE_BLOCK = 512 };

enum {
  MIDI_NOTE_OFF = 0x80,
  MIDI_NOTE_ON = 0x90,
  MIDI_CONTROL = 0xB0,
  MIDI_CHANNELS = 16,
  MIDI_NUMBERS = 128
};
// In place of a status. The next byte counts the ports, and comes at the start and whenever that changes.
enum { MIDI_PORTS = 0xF4 };
