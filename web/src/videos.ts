// Videos and the camera. A video follows the sketch's clock: it plays while that runs, and is sought otherwise.
import type { Entry } from "./pack";

/** A playing video that is further than this from the clock, in seconds, is sought. */
const MOST_DRIFT = 0.3;
/** How long a video plays on after it was last asked for, in milliseconds. */
const IDLE_TIME = 400;

export interface Pictures {
  /** Returns the time of the frame that it has now. */
  steer(position: number, loops: boolean): number;
  read(time: number): Uint8ClampedArray;
  close(): void;
}

function newVideo(): HTMLVideoElement {
  return Object.assign(document.createElement("video"), { muted: true, playsInline: true, preload: "auto" });
}

class Grabber {
  private context: CanvasRenderingContext2D | null;

  constructor(
    private width: number,
    private height: number,
  ) {
    const canvas = Object.assign(document.createElement("canvas"), { width, height });
    this.context = canvas.getContext("2d", { willReadFrequently: true });
    this.context?.setTransform(1, 0, 0, -1, 0, height);
  }

  /** Crops it to the shape, and gives rows from the bottom. */
  grab(video: HTMLVideoElement): Uint8ClampedArray {
    const { width, height, context } = this;
    const scale = Math.max(width / video.videoWidth, height / video.videoHeight);
    const [across, up] = [video.videoWidth * scale, video.videoHeight * scale];
    context?.clearRect(0, 0, width, height);
    context?.drawImage(video, (width - across) / 2, (height - up) / 2, across, up);
    return context?.getImageData(0, 0, width, height).data ?? new Uint8ClampedArray();
  }
}

export class Video implements Pictures {
  readonly facts: NonNullable<Entry["facts"]>;
  private video = newVideo();
  private grabber: Grabber;
  private opening: Uint8ClampedArray = new Uint8ClampedArray();
  /** The number of the frame that the browser has decoded last. A seek may end before its frame is there. */
  private shown = -1;
  private onShown = () => {};
  private last = { position: 0, at: -Infinity, loops: true };
  private rest?: number;
  /** Set while the page steps through frames, and seeks ahead of each. */
  private isStepped = false;

  constructor(private entry: Entry) {
    this.facts = entry.facts ?? [1, 1, 1, 1, 0, 0];
    this.grabber = new Grabber(this.facts[0], this.facts[1]);
  }

  /** `onLateFrame` hears of each frame that comes while the video stands still. */
  async load(onLateFrame: () => void): Promise<void> {
    const { video } = this;
    const watch = (_: number, frame: VideoFrameCallbackMetadata) => {
      this.shown = Math.round(frame.mediaTime * this.facts[3]);
      this.onShown();
      if (this.opening.length && video.paused && !this.isStepped) onLateFrame();
      video.requestVideoFrameCallback(watch);
    };
    video.requestVideoFrameCallback(watch);
    // The clock may have moved on during the seek.
    video.onseeked = () => video.paused && !this.isStepped && this.opening.length && onLateFrame();
    video.src = URL.createObjectURL(new Blob([this.entry.bytes]));
    await this.reach(0);
    this.opening = this.grabber.grab(video);
  }

  /** Has the frame for that time of the sketch's ready. */
  async prepare(time: number): Promise<void> {
    this.isStepped = true;
    await this.reach(this.frameAt(this.last.loops ? time % this.facts[2] : time));
  }

  steer(position: number, loops: boolean): number {
    const isSameMoment = position === this.last.position && !this.video.paused;
    if (!this.isStepped && !isSameMoment) this.follow(position, loops);
    this.last = { position, at: performance.now(), loops };
    clearTimeout(this.rest);
    if (!this.video.paused) this.rest = setTimeout(() => this.follow(position, loops), IDLE_TIME);
    return this.shown / this.facts[3];
  }

  read(time: number): Uint8ClampedArray {
    return time === 0 ? this.opening : this.grabber.grab(this.video);
  }

  close(): void {
    this.video.pause();
  }

  private frameAt(position: number): number {
    const [, , duration, rate] = this.facts;
    return Math.min(Math.floor(position * rate + 1e-3), Math.max(Math.round(duration * rate) - 1, 0));
  }

  private seek(frame: number): void {
    this.video.currentTime = (frame + 0.5) / this.facts[3];
  }

  private reach(frame: number): Promise<void> {
    return new Promise((resolve, reject) => {
      this.video.onerror = () => reject(new Error(`This browser cannot play a video: ${this.video.error?.message}`));
      this.onShown = () => this.shown === frame && resolve();
      if (this.shown === frame) resolve();
      else this.seek(frame);
    });
  }

  private follow(position: number, loops: boolean): void {
    const { video, last } = this;
    const duration = this.facts[2];
    const wrap = (gap: number) => (loops ? gap - duration * Math.round(gap / duration) : gap);
    const moved = wrap(position - last.position);
    const isRunning = moved > 0 && moved < MOST_DRIFT && performance.now() - last.at < IDLE_TIME;
    const behind = wrap(position - video.currentTime);
    const frame = this.frameAt(position);
    video.loop = loops;
    if (!isRunning) video.pause();
    else if (video.paused) video.play().catch(() => {});
    if (isRunning) video.playbackRate = Math.min(Math.max(1 + Math.round(behind * 10) / 4, 0.25), 2);
    const isAstray = isRunning ? Math.abs(behind) > MOST_DRIFT : frame !== this.frameAt(video.currentTime);
    if (isAstray && !video.seeking) this.seek(frame);
  }
}

export class Camera implements Pictures {
  private video = newVideo();
  private grabber: Grabber;
  private stream: Promise<MediaStream>;

  constructor(width: number, height: number, report: (line: string) => void) {
    this.grabber = new Grabber(width, height);
    this.stream = navigator.mediaDevices.getUserMedia({ video: { width, height } });
    this.stream
      .then((stream) => Object.assign(this.video, { srcObject: stream }).play())
      .catch((cause) => report(`luster: warning: the browser gives the page no camera (${cause.message})`));
  }

  steer(): number {
    return this.video.readyState >= this.video.HAVE_CURRENT_DATA ? this.video.currentTime : -1;
  }

  read(): Uint8ClampedArray {
    return this.grabber.grab(this.video);
  }

  close(): void {
    const stop = (stream: MediaStream) => {
      for (const track of stream.getTracks()) track.stop();
    };
    this.stream.then(stop, () => {});
  }
}
