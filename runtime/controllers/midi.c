#include "controllers/midi.h"

#include "base/log.h"
#include "base/root.h"
#include "controllers/readings.h"
#include "os/clock.h"
#include "os/process.h"
#include "render/frame.h"
#include "tuning/knobs.h"

#include <stdio.h>

enum { MESSAGE_BYTES = 3, MESSAGES_A_TURN = 8192, NAME_BYTES = 32 };
enum { CONTROLS = 2 * (MIDI_CHANNELS + 1) * MIDI_NUMBERS };

// A JACK server stalls for a client that goes without a word.
static const double RETRY_SECONDS = 1, LEAVING_SECONDS = 1;

typedef struct {
  uint8_t value;
  uint8_t struck; // a note's since the last frame, so that a short tap is seen
  bool is_known;
} Control;

static struct {
  Process helper;
  bool is_read, has_complained, has_counted;
  int devices;
  double retry_at;
  uint8_t message[MESSAGE_BYTES];
  size_t message_bytes;
  Control *controls;
  ARRAY(int) known; // positions in `controls`
} midi;

static void release(void) {
  process_stop(&midi.helper, LEAVING_SECONDS);
  free(midi.controls);
  ARRAY_FREE(midi.known);
}
ROOT_STATE(midi, LIFETIME_CONTEXT, release)

static int position_of(MidiBank bank, int number, int channel) {
  return ((int)bank * (MIDI_CHANNELS + 1) + channel) * MIDI_NUMBERS + number;
}

static const char *name_of(int position, char name[NAME_BYTES]) {
  int channel = position / MIDI_NUMBERS % (MIDI_CHANNELS + 1);
  int length =
      snprintf(name, NAME_BYTES, "%s%d", position < CONTROLS / 2 ? "cc" : "note", position % MIDI_NUMBERS);
  if (channel) snprintf(name + length, (size_t)(NAME_BYTES - length), ".%d", channel);
  return name;
}

static Control *control_at(int position) {
  if (!midi.controls) midi.controls = memory_new(CONTROLS, sizeof *midi.controls);
  Control *control = &midi.controls[position];
  if (!control->is_known) ARRAY_PUSH(midi.known, position);
  control->is_known = true;
  return control;
}

static bool take_message(const uint8_t message[MESSAGE_BYTES]) {
  if (message[0] == MIDI_PORTS) {
    midi.devices = message[1];
    midi.has_counted = true;
    return true;
  }
  int kind = message[0] & 0xF0, channel = (message[0] & 15) + 1, number = message[1] % MIDI_NUMBERS;
  uint8_t value = kind == MIDI_NOTE_OFF ? 0 : message[2] % MIDI_NUMBERS;
  for (int i = 0; i < 2; i++) {
    Control *control =
        control_at(position_of(kind == MIDI_CONTROL ? MIDI_KNOBS : MIDI_NOTES, number, i * channel));
    control->value = value;
    if (kind == MIDI_NOTE_ON && value) control->struck = value;
  }
  return kind == MIDI_CONTROL &&
         knobs_turn((Knob){true, (uint8_t)number, (uint8_t)channel}, value / (MIDI_NUMBERS - 1.0));
}

static void complain(const char *cause) {
  if (!midi.has_complained)
    log_warning("luster", 0, "no MIDI input: %s. A device will be used once it appears", cause);
  midi.has_complained = true;
}

// The notes that were held will never be let go.
static void lose_helper(const Error *error) {
  complain(process_last_word(&midi.helper, error));
  midi.retry_at = clock_now() + RETRY_SECONDS;
  midi.devices = 0;
  midi.message_bytes = 0;
  ARRAY_EACH (position, midi.known)
    if (*position >= CONTROLS / 2) midi.controls[*position].value = 0;
}

bool midi_poll(void) {
  Error error = {0};
  if (!midi.helper.child) {
    if ((!midi.is_read && !knobs_are_bound() && !knobs_are_listening()) || clock_now() < midi.retry_at)
      return false;
    if (!process_start_devices(&midi.helper, "midi", NULL, &error)) lose_helper(&error);
    return false;
  }
  uint8_t bytes[MESSAGES_A_TURN * MESSAGE_BYTES];
  ptrdiff_t count = process_read_some(&midi.helper, bytes, sizeof bytes, false, &error);
  if (count < 0) lose_helper(&error);
  bool moved = false;
  for (ptrdiff_t i = 0; i < count; i++) {
    midi.message[midi.message_bytes++] = bytes[i];
    midi.message_bytes %= MESSAGE_BYTES;
    if (midi.message_bytes == 0) moved |= take_message(midi.message);
  }
  if (midi.has_counted && !midi_has_device() && (midi.is_read || knobs_are_bound()))
    complain("no device is connected");
  return moved;
}

bool midi_has_device(void) { return midi.devices > 0; }

void midi_lift_notes(int frame) {
  char name[NAME_BYTES];
  Reading reading;
  for (int position = CONTROLS / 2; readings_log()->tracks.count && position < CONTROLS; position++)
    if (readings_get(READING_MIDI, name_of(position, name), frame, &reading)) control_at(position);
}

void midi_record(int frame) {
  ARRAY_EACH (position, midi.known) {
    Control *control = &midi.controls[*position];
    char name[NAME_BYTES], value[NAME_BYTES];
    snprintf(value, sizeof value, "%d", control->value ? control->value : control->struck);
    readings_update(READING_MIDI, name_of(*position, name), frame, value);
    control->struck = 0;
  }
}

double midi_read(MidiBank bank, int number, int channel) {
  midi.is_read |= !frame_now()->is_recorded;
  char name[NAME_BYTES];
  Reading reading;
  if (frame_is_top_level() || !readings_get(READING_MIDI, name_of(position_of(bank, number, channel), name),
                                            frame_now()->number, &reading))
    return 0;
  return strtod(reading.text, NULL) / (MIDI_NUMBERS - 1);
}
