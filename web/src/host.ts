// The functions of runtime/os/web/browser.h. Their pointers are addresses in the runtime's memory.
import type { Runtime } from "luster-runtime";
import { Device } from "./devices";
import { pollGamepads } from "./gamepads";
import type { Input, Send } from "./input";
import { Speaker } from "./sound";
import { canvas, chooseSize, toggleFullscreen, view } from "./stage";
import { Camera, type Pictures, type Video } from "./videos";

export interface Surroundings {
  input: Input;
  send: Send;
  /** By their whole paths. */
  videos: Map<string, Video>;
  report(line: string): void;
}

export function makeHost(runtime: Runtime, { input, send, videos, report }: Surroundings): object {
  const speaker = new Speaker();
  const devices = new Map<string, Device>();
  // Each is known by one more than its position.
  const opened: (Pictures | undefined)[] = [];
  const text = (address: number) => runtime.UTF8ToString(address);
  const putDoubles = (address: number, numbers: number[]) => runtime.HEAPF64.set(numbers, address / 8);

  return {
    browser_measure: (sizes: number) => putDoubles(sizes, [canvas.width, canvas.height, view.density]),
    browser_set_size: chooseSize,
    browser_set_title(title: number) {
      document.title = text(title);
    },
    browser_toggle_fullscreen: toggleFullscreen,
    browser_is_fullscreen: () => document.fullscreenElement !== null,
    browser_capture_pointer: (on: number) => input.capturePointer(on !== 0),
    browser_set_clipboard: (address: number) => navigator.clipboard?.writeText(text(address)).catch(console.warn),
    browser_poll_gamepads: () => pollGamepads(send),

    browser_read_device(job: number, bytes: number, size: number) {
      const device = devices.get(text(job)) ?? new Device(text(job));
      devices.set(text(job), device);
      if (!device.failure) return device.read(runtime.HEAPU8.subarray(bytes, bytes + size));
      runtime.stringToUTF8(device.failure, bytes, size);
      return -1;
    },
    // One that was refused is kept, so that the reader is not asked again and again.
    browser_close_device(job: number) {
      const device = devices.get(text(job));
      device?.close();
      if (!device?.failure) devices.delete(text(job));
    },

    browser_speaker_lead: () => speaker.lead(),
    browser_play: (stereo: number, count: number) =>
      speaker.play(runtime.HEAPF32.subarray(stereo / 4, stereo / 4 + 2 * count)),

    browser_open_video(path: number, facts: number) {
      const video = videos.get(text(path));
      if (video) putDoubles(facts, video.facts);
      return video ? opened.push(video) : 0;
    },
    browser_open_camera: (width: number, height: number) =>
      navigator.mediaDevices ? opened.push(new Camera(width, height, report)) : 0,
    browser_close_video(number: number) {
      opened[number - 1]?.close();
      opened[number - 1] = undefined;
    },
    browser_steer_video: (number: number, position: number, loops: number) =>
      opened[number - 1]?.steer(position, loops !== 0),
    browser_read_video: (number: number, time: number, pixels: number) =>
      runtime.HEAPU8.set(opened[number - 1]?.read(time) ?? [], pixels),
  };
}
