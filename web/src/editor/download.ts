// The sketch as it now stands, as a zip of a folder that runs on the desktop.
import { strToU8, type Zippable, zipSync } from "fflate";
import type { FileSystem } from "luster-runtime";
import type { Luster } from "../luster";
import { type Pack, ROOT } from "../pack";

const NOTE = "how-to-run.txt";

function gather(files: FileSystem, folder: string): Zippable {
  const names = files.readdir(folder).filter((name) => name !== "." && name !== "..");
  const read = (path: string) =>
    files.isDir(files.stat(path).mode) ? gather(files, `${path}/`) : files.readFile(path);
  return Object.fromEntries(names.map((name) => [name, read(folder + name)]));
}

function quote(word: string): string {
  return /^[\w=./,-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

export function download(luster: Luster, pack: Pack): void {
  const whole = pack.entries.filter(({ kind, path }) => !kind && path.startsWith("/") && !path.startsWith("/fonts/"));
  const outside = Object.fromEntries(whole.map(({ path }) => [`whole-paths${path}`, luster.files.readFile(path)]));
  const note =
    `Run this in this folder:\n\n  luster ${pack.arguments.map(quote).join(" ")}\n` +
    (whole.length ? "\nThe sketch names some files by whole paths. They are in whole-paths, so change it to look there.\n" : "");
  const zip = zipSync({ sketch: { [NOTE]: strToU8(note), ...outside, ...gather(luster.files, ROOT) } });
  const href = URL.createObjectURL(new Blob([zip.slice()], { type: "application/zip" }));
  Object.assign(document.createElement("a"), { href, download: "sketch.zip" }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
