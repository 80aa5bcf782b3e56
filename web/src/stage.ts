// The canvas, and the room that it has.
import { element } from "./dom";

export const stage = element("#stage");
export const canvas = element<HTMLCanvasElement>("canvas");

/** `width` and `height` are logical units, of which each takes `zoom` of the page's pixels. */
export const view = { width: 1, height: 1, zoom: 1, density: 1 };
let chosen = { width: 0, height: 0 };

/** A chosen size shrinks to fit, and is kept even where the canvas could be larger. */
export function fit(): void {
  const room = { width: Math.max(stage.clientWidth, 1), height: Math.max(stage.clientHeight, 1) };
  const size = chosen.width && !document.fullscreenElement ? chosen : room;
  const zoom = Math.min(room.width / size.width, room.height / size.height, 1);
  const density = zoom < 1 ? Math.max(devicePixelRatio * zoom, 1) : devicePixelRatio;
  Object.assign(view, size, { zoom, density });
  canvas.style.width = `${size.width * zoom}px`;
  canvas.style.height = `${size.height * zoom}px`;
  // Setting a size wipes the picture, even if it is the same.
  const width = Math.max(Math.round(size.width * density), 1);
  const height = Math.max(Math.round(size.height * density), 1);
  if (canvas.width !== width) canvas.width = width;
  if (canvas.height !== height) canvas.height = height;
}

export function chooseSize(width: number, height: number): void {
  chosen = { width, height };
  fit();
}

export function toggleFullscreen(): void {
  (document.fullscreenElement ? document.exitFullscreen() : stage.requestFullscreen()).catch(console.warn);
}

export function showMessage(text: string): void {
  element("#message").textContent = text;
}
