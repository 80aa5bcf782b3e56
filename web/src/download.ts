// The page's files, as a zip for the reader to keep.
import { strToU8, type Zippable, zipSync } from "fflate";
import type { FileSystem } from "luster-runtime";
import type { Luster } from "./luster";
import { type Pack, ROOT } from "./pack";

const NOTE = "how-to-run.txt";
/** Otherwise unzip takes the names for those of DOS, and not for UTF-8. */
const AS_ON_UNIX = { os: 3, attrs: 0o100644 * 0x10000 };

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
  const entries = [...Object.entries(more), ...paths.map((path) => [path, files.readFile(path)] as const)];
  const zip = zipSync(Object.fromEntries(entries.map(([path, bytes]) => [`sketch/${path}`, bytes])), AS_ON_UNIX);
  const href = URL.createObjectURL(new Blob([zip.slice()], { type: "application/zip" }));
  Object.assign(document.createElement("a"), { href, download: "sketch.zip" }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Double quotes also suit cmd.exe, but a Unix shell still acts on a few signs inside them. */
function quote(word: string): string {
  if (/^[\p{L}\d_=./,:-]+$/u.test(word)) return word;
  return /["$`\\!]/.test(word) ? `'${word.replaceAll("'", "'\\''")}'` : `"${word}"`;
}

/** All of the sketch, with the command that runs it on the desktop as it is now tuned. */
export function downloadSketch(luster: Luster, pack: Pack): void {
  let words = pack.arguments;
  for (const parameter of luster.command("parameters").parameters ?? []) {
    const start = `--set=${parameter.setting}=`;
    words = words.filter((word) => !word.startsWith(start));
    if (`${parameter.value}` !== `${parameter.default}` || luster.givenFor(parameter))
      words.push(start + parameter.value);
  }
  const whole = pack.entries.filter(({ kind, path }) => !kind && path.startsWith("/") && !path.startsWith("/fonts/"));
  const outside = Object.fromEntries(whole.map(({ path }) => [`whole-paths${path}`, luster.files.readFile(path)]));
  const note =
    `Run this in this folder:\n\n  luster ${words.map(quote).join(" ")}\n` +
    (whole.length
      ? "\nThe sketch names some files by whole paths. They are in whole-paths, so change it to look there.\n"
      : "");
  downloadFiles(luster.files, filesSince(luster.files, 0), { [NOTE]: strToU8(note), ...outside });
}
