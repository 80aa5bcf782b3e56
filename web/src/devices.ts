// The microphone and MIDI, as the streams of bytes that runtime/os/devices_wire.h describes.
import { SAMPLE_RATE } from "./sound";

const MIDI_PORTS = 0xf4;
const MIDI_KINDS = [0x80, 0x90, 0xb0];
const MOST_CHUNKS = 256;

type Give = (bytes: Uint8Array) => void;
type Close = () => void;

async function openMicrophone(give: Give): Promise<Close> {
  const audio = { echoCancellation: false, noiseSuppression: false, autoGainControl: false };
  const stream = await navigator.mediaDevices.getUserMedia({ audio });
  const context = new AudioContext({ sampleRate: SAMPLE_RATE });
  // A worklet would have to be fetched, which the page may not do.
  const listener = context.createScriptProcessor(1024, 1, 1);
  listener.onaudioprocess = (event) => give(new Uint8Array(event.inputBuffer.getChannelData(0).slice().buffer));
  context.createMediaStreamSource(stream).connect(listener).connect(context.destination);
  return () => {
    for (const track of stream.getTracks()) track.stop();
    context.close();
  };
}

async function openMidi(give: Give): Promise<Close> {
  const access = await navigator.requestMIDIAccess();
  const listen = (handler: ((event: MIDIMessageEvent) => void) | null) =>
    access.inputs.forEach((port) => {
      port.onmidimessage = handler;
    });
  const count = () => {
    listen(({ data }) => data?.length === 3 && MIDI_KINDS.includes((data[0] ?? 0) & 0xf0) && give(data));
    give(Uint8Array.of(MIDI_PORTS, access.inputs.size, 0));
  };
  access.onstatechange = count;
  count();
  return () => {
    access.onstatechange = null;
    listen(null);
  };
}

export class Device {
  failure = "";
  private chunks: Uint8Array[] = [];
  private opening: Promise<Close>;

  constructor(job: string) {
    const give: Give = (bytes) => {
      if (this.chunks.push(bytes) > MOST_CHUNKS) this.chunks.shift();
    };
    this.opening = (job === "midi" ? openMidi : openMicrophone)(give).catch((cause) => {
      this.failure = `the browser does not give it to the page (${cause.message})`;
      return () => {};
    });
  }

  /** Returns how many bytes it has put there. */
  read(room: Uint8Array): number {
    let filled = 0;
    while (filled < room.length) {
      const chunk = this.chunks.shift();
      if (!chunk) break;
      const part = chunk.subarray(0, room.length - filled);
      room.set(part, filled);
      filled += part.length;
      if (part.length < chunk.length) this.chunks.unshift(chunk.subarray(part.length));
    }
    return filled;
  }

  close(): void {
    this.opening.then((close) => close());
  }
}
