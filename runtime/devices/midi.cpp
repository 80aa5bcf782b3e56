// RtMidi reports no arrivals and departures, so the ports of each of its systems are listed several times a
// second.
#include "devices/devices.h"
#include "os/devices_wire.h"

#include <RtMidi.h>
#include <map>
#include <memory>

namespace {

class Port {
public:
  explicit Port(RtMidi::Api api) : input(new RtMidiIn(api, "Luster")) {
    input->setErrorCallback(note_error, this);
    input->setCallback(pass_on, this);
  }
  Port(const Port &) = delete;
  Port &operator=(const Port &) = delete;

  // A keyboard that is unplugged lets go of its notes.
  ~Port() {
    input.reset();
    for (int i = 0; i < MIDI_CHANNELS * MIDI_NUMBERS; i++)
      if (held[i]) send(MIDI_NOTE_OFF | i / MIDI_NUMBERS, i % MIDI_NUMBERS, 0);
  }

  static void send(int status, int number, int value) {
    const unsigned char message[] = {static_cast<unsigned char>(status), static_cast<unsigned char>(number),
                                     static_cast<unsigned char>(value)};
    send_to_luster(message, sizeof message);
  }

  RtMidiIn *operator->() { return input.get(); }
  bool works() const { return !has_failed; }

private:
  static void note_error(RtMidiError::Type, const std::string &, void *port) {
    static_cast<Port *>(port)->has_failed = true;
  }

  static void pass_on(double, std::vector<unsigned char> *bytes, void *port) {
    if (bytes->size() != 3) return;
    int status = (*bytes)[0], kind = status & 0xF0, number = (*bytes)[1] & 0x7F, value = (*bytes)[2] & 0x7F;
    if (kind != MIDI_NOTE_ON && kind != MIDI_NOTE_OFF && kind != MIDI_CONTROL) return;
    if (kind != MIDI_CONTROL)
      static_cast<Port *>(port)->held[(status & 15) * MIDI_NUMBERS + number] = kind == MIDI_NOTE_ON && value;
    send(status, number, value);
  }

  bool held[MIDI_CHANNELS * MIDI_NUMBERS] = {}, has_failed = false;
  std::unique_ptr<RtMidiIn> input;
};

struct System {
  std::unique_ptr<Port> own; // which other programs can connect to, except on Windows
  std::map<std::string, std::unique_ptr<Port>> ports;
};

void follow_ports(System &system, RtMidi::Api api) {
  if (!system.own) {
    system.own = std::make_unique<Port>(api);
    if (api != RtMidi::WINDOWS_MM) (*system.own)->openVirtualPort("in");
    if (!system.own->works()) throw RtMidiError("its server is not running");
  }
  std::map<std::string, std::unique_ptr<Port>> present;
  for (unsigned i = 0, count = (*system.own)->getPortCount(); i < count; i++) {
    std::string name = (*system.own)->getPortName(i);
    std::unique_ptr<Port> port = std::move(system.ports[name]);
    if (!port) {
      port = std::make_unique<Port>(api);
      (*port)->openPort(i, "in");
      if (!port->works() || (*port)->getPortName(i) != name) continue;
    }
    present[name] = std::move(port);
  }
  system.ports = std::move(present);
}

// Every system with ALSA has a port that only passes messages through.
int count_devices(System &system, RtMidi::Api api) {
  try {
    follow_ports(system, api);
  } catch (const RtMidiError &) {
    system = System();
  }
  int count = 0;
  for (const auto &port : system.ports) count += port.first.find("Midi Through") == std::string::npos;
  return count;
}

} // namespace

void serve_midi(void) {
  std::vector<RtMidi::Api> apis;
  RtMidi::getCompiledApi(apis);
  std::map<RtMidi::Api, System> systems;
  for (int told = -1; told < 0 || !luster_has_left(0.25);) {
    int count = 0;
    for (RtMidi::Api api : apis) count += count_devices(systems[api], api);
    if (count != told) Port::send(MIDI_PORTS, std::min(told = count, 127), 0);
  }
}
