#include "controllers/osc.h"

#include "base/hash.h"
#include "base/log.h"
#include "base/root.h"
#include "controllers/readings.h"
#include "formats/osc/message.h"
#include "formats/osc/packet.h"
#include "os/clock.h"
#include "os/udp.h"
#include "render/frame.h"
#include "tuning/parameters.h"

// These bound what a flood can take. The system drops the packets that find its queue full.
enum { MAX_ADDRESSES = 1024, MAX_WARNINGS = 16 };
static const double SECONDS_A_TURN = 0.004;

#define PARAMETER_PREFIX "/param/"

typedef struct {
  char *address, *values;
  bool is_new; // since the last poll
} Message;

static struct {
  Udp *socket;
  char *packet;
  ARRAY(Message) last; // one for each address
  Map by_address;
  size_t next_victim;
  int warnings;
} osc;

static void release(void) {
  udp_close(osc.socket);
  free(osc.packet);
  ARRAY_EACH (message, osc.last) free(message->address), free(message->values);
  ARRAY_FREE(osc.last);
  map_free(&osc.by_address);
}
ROOT_STATE(osc, LIFETIME_CONTEXT, release)

bool osc_listen(const char *host, int port, Error *error) {
  if (!osc_message_prepare(error) || !(osc.socket = udp_listen(host, port, error)))
    return error_set(error, "cannot listen for OSC on %s, port %d: %s", host, port, error->message);
  osc.packet = memory_new(UDP_MAX_PACKET, 1);
  return true;
}

static uint64_t key_of(const char *address) { return hash_string(0, address) | 1; }

static Message *find(const char *address) {
  int position = map_get(&osc.by_address, key_of(address));
  return position < 0 ? NULL : &osc.last.items[position];
}

// The values become the text of a setting only for a parameter to read, so none can name a file.
static void set_parameter(Message *message) {
  const char *name = message->address + strlen(PARAMETER_PREFIX), *list = message->values;
  bool is_due = message->is_new && string_starts_with(message->address, PARAMETER_PREFIX);
  message->is_new = false;
  if (!is_due || strchr(name, '=')) return;
  Text assignment = {0};
  text_addf(&assignment, "%s=", name);
  OscValue value;
  for (const char *comma = ""; osc_value_read(&list, &value); comma = ",") {
    if (value.type == OSC_TEXT)
      text_addf(&assignment, "%s%s", comma, value.text);
    else
      text_addf(&assignment, "%s%.17g", comma, value.number);
  }
  Error error;
  if (!parameters_assign(assignment.chars, true, &error) && osc.warnings < MAX_WARNINGS) {
    osc.warnings++;
    log_warning("luster", 0, "an OSC message to %s is ignored: %s", message->address, error.message);
  }
  free(assignment.chars);
}

// An address that the sketch reads keeps its place.
static Message *make_room(void) {
  if (osc.last.count < MAX_ADDRESSES) {
    ARRAY_PUSH(osc.last, (Message){0});
    return &ARRAY_LAST(osc.last);
  }
  Message *victim = NULL;
  for (int tries = 0;
       tries < MAX_ADDRESSES && (!victim || reading_log_track(readings_log(), READING_OSC, victim->address));
       tries++)
    victim = &osc.last.items[osc.next_victim++ % MAX_ADDRESSES];
  set_parameter(victim);
  map_remove(&osc.by_address, key_of(victim->address));
  free(victim->address);
  return victim;
}

static void keep(const char *address, const char *values) {
  Message *message = find(address);
  if (!message) {
    message = make_room();
    message->address = string_copy(address);
    *map_slot(&osc.by_address, key_of(address)) = (int)(message - osc.last.items);
  }
  free(message->values);
  message->values = string_copy(values);
  message->is_new = true;
}

void osc_poll(void) {
  if (!osc.socket) return;
  double end = clock_now() + SECONDS_A_TURN;
  for (ptrdiff_t size; (size = udp_receive(osc.socket, osc.packet)) >= 0;) {
    osc_packet_read(osc.packet, (size_t)size, keep);
    if (clock_now() > end) break;
  }
  ARRAY_EACH (message, osc.last) set_parameter(message);
}

void osc_record(int frame) {
  ARRAY_EACH (message, osc.last)
    if (reading_log_track(readings_log(), READING_OSC, message->address))
      readings_update(READING_OSC, message->address, frame, message->values);
}

bool osc_read(const char *address, Reading *reading) {
  if (frame_is_top_level()) return false;
  const Message *message = find(address);
  if (message && !frame_now()->is_recorded && !reading_log_track(readings_log(), READING_OSC, address))
    readings_add(READING_OSC, address, frame_now()->number, message->values);
  return readings_get(READING_OSC, address, frame_now()->number, reading);
}
