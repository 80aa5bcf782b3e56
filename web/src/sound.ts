// Decoding the pack's sounds, and the speaker.
import { element } from "./dom";
import type { Entry } from "./pack";

export const SAMPLE_RATE = 44100;
/** What is queued any nearer than this might start late, and click. */
const LEAST_LEAD = 0.015;

/** Gives stereo floats. */
export async function decodeSound(entry: Entry): Promise<Uint8Array> {
  const sound = await new OfflineAudioContext(2, 1, SAMPLE_RATE).decodeAudioData(entry.bytes.slice().buffer);
  const length = entry.length ?? 0;
  const stereo = new Float32Array(2 * length);
  for (const channel of [0, 1]) {
    const samples = sound.getChannelData(channel);
    for (let i = 0; i < length; i++) stereo[2 * i + channel] = samples[i] ?? 0;
  }
  return new Uint8Array(stereo.buffer);
}

export class Speaker {
  private context?: AudioContext;
  /** In samples of the context's clock. */
  private queuedUntil = 0;

  /** A browser allows sound only after a click or a key. */
  private open(): AudioContext {
    const context = new AudioContext({ sampleRate: SAMPLE_RATE });
    for (const type of ["pointerup", "keydown", "click"]) addEventListener(type, () => context.resume(), true);
    return context;
  }

  lead(): number {
    this.context ??= this.open();
    const isRunning = this.context.state === "running";
    element("#unmute").hidden = isRunning || navigator.userActivation?.hasBeenActive === true;
    if (!isRunning) return -1;
    const now = this.context.currentTime;
    if (this.queuedUntil / SAMPLE_RATE < now) this.queuedUntil = Math.ceil((now + LEAST_LEAD) * SAMPLE_RATE);
    return this.queuedUntil / SAMPLE_RATE - now;
  }

  play(stereo: Float32Array): void {
    if (!this.context) return;
    const buffer = new AudioBuffer({ numberOfChannels: 2, length: stereo.length / 2, sampleRate: SAMPLE_RATE });
    for (const channel of [0, 1])
      buffer.copyToChannel(
        stereo.filter((_, i) => i % 2 === channel),
        channel,
      );
    const source = new AudioBufferSourceNode(this.context, { buffer });
    source.connect(this.context.destination);
    source.start(this.queuedUntil / SAMPLE_RATE);
    this.queuedUntil += buffer.length;
  }
}
