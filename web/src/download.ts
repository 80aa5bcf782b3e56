// The page's files, as a zip for the reader to keep.
import { strToU8, type Zippable, zipSync } from "fflate";
import type { FileSystem } from "luster-runtime";
import type { Luster } from "./luster";
import { type Pack, ROOT } from "./pack";

const NOTE = "how-to-run.txt";

/** The sketch's files that were written after that time, by their paths from its root. */
export function filesSince(files: FileSystem, time: number, folder = ""): string[] {
  const names = files.readdir(ROOT + folder).filter((name) => name !== "." && name !== "..");
  return names.flatMap((name) => {
    const { mode, mtime } = files.stat(ROOT + folder + name);
    if (files.isDir(mode)) return filesSince(files, time, `${folder}${name}/`);
    return mtime.getTime() > time ? [folder + name] : [];
  });
}

export function downloadFiles(files: FileSystem, paths: string[], more: Zippable = {}): void {
  const zip = zipSync({
    sketch: { ...more, ...Object.fromEntries(paths.map((path) => [path, files.readFile(path)])) },
  });
  const href = URL.createObjectURL(new Blob([zip.slice()], { type: "application/zip" }));
  Object.assign(document.createElement("a"), { href, download: "sketch.zip" }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function quote(word: string): string {
  return /^[\w=./,-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/** All of the sketch, with the command that runs it on the desktop as it is now tuned. */
export function downloadSketch(luster: Luster, pack: Pack): void {
  const tuned = (luster.command("parameters").parameters ?? []).filter((each) => `${each.value}` !== `${each.default}`);
  const words = new Set([...pack.arguments, ...tuned.map(({ setting, value }) => `--set=${setting}=${value}`)]);
  const whole = pack.entries.filter(({ kind, path }) => !kind && path.startsWith("/") && !path.startsWith("/fonts/"));
  const outside = Object.fromEntries(whole.map(({ path }) => [`whole-paths${path}`, luster.files.readFile(path)]));
  const note =
    `Run this in this folder:\n\n  luster ${[...words].map(quote).join(" ")}\n` +
    (whole.length
      ? "\nThe sketch names some files by whole paths. They are in whole-paths, so change it to look there.\n"
      : "");
  downloadFiles(luster.files, filesSince(luster.files, 0), { [NOTE]: strToU8(note), ...outside });
}
