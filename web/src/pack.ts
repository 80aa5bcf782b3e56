// Reads what runtime/export/page/pack.c writes.
import { element } from "./dom";

export const ROOT = "/sketch/";

export interface Entry {
  /** It counts from the root, unless it is absolute. */
  path: string;
  size: number;
  /** What the file of that path has been converted to. */
  kind?: "model" | "mono" | "stereo" | "video";
  /** A sound's, in samples. */
  length?: number;
  facts?: [width: number, height: number, duration: number, rate: number, hasAlpha: number, hasSound: number];
  bytes: Uint8Array<ArrayBuffer>;
}

export interface Pack {
  arguments: string[];
  entries: Entry[];
}

export function wholePath(path: string): string {
  const parts: string[] = [];
  for (const part of (path.startsWith("/") ? path : ROOT + path).split(/[/\\]/)) {
    if (part === "..") parts.pop();
    else if (part && part !== ".") parts.push(part);
  }
  return `/${parts.join("/")}`;
}

export async function unpack(selector: string, format: CompressionFormat): Promise<Uint8Array<ArrayBuffer>> {
  const text = atob(element(selector).textContent ?? "");
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream(format));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

export async function readPack(): Promise<Pack> {
  const bytes = await unpack("#sketch", "deflate");
  let at = bytes.indexOf("\n".charCodeAt(0)) + 1;
  const pack: Pack = JSON.parse(new TextDecoder().decode(bytes.subarray(0, at)));
  for (const entry of pack.entries) {
    entry.bytes = bytes.subarray(at, at + entry.size);
    at += entry.size;
  }
  return pack;
}
