// One tab for each file of code. An edit is stored at once, and reaches the sketch when the typing pauses.
import { currentCompletions } from "@codemirror/autocomplete";
import { setDiagnostics } from "@codemirror/lint";
import { EditorState, type TransactionSpec } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { button, element } from "../dom";
import type { Fault, Luster } from "../luster";
import { type Pack, ROOT, wholePath } from "../pack";
import { setupFor } from "./setup";
import { Edits } from "./storage";

const CODE = /\.(lua|glsl|frag|fs|fsh|fragment|glslf|vert|vs|vsh|vertex|glslv|h|inc|hlsl)$/i;
/** In milliseconds. */
const TYPING_PAUSE = 400;
const CHOOSING_PAUSE = 1200;

interface Tab {
  path: string;
  /** As the page holds it. */
  base: string;
  /** As the sketch has it. */
  applied: string;
  isStored: boolean;
  /** The page has no such file. */
  isAdded: boolean;
  /** Gives a text the byte-order mark and the line ends that the file had. */
  encode: (text: string) => string;
  state: EditorState;
  label: HTMLButtonElement;
}

function decode(bytes: Uint8Array): string {
  return new TextDecoder().decode(bytes).replace(/\r\n?/g, "\n");
}

function encoderLike(bytes: Uint8Array = new Uint8Array()): (text: string) => string {
  const original = new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes);
  const mark = original.startsWith("\ufeff") ? "\ufeff" : "";
  return (text) => mark + (original.includes("\r\n") ? text.replaceAll("\n", "\r\n") : text);
}

export class Tabs {
  private all = new Map<string, Tab>();
  private edits = new Edits("file");
  private current?: Tab;
  private view = new EditorView({ parent: element("#text") });
  private timer?: number;
  /** Set while it takes an edit that is stored already. */
  private isFollowing = false;
  private shownFaults = "[]";
  /** The main file's, with its last slash. */
  private folder: string;

  constructor(
    private luster: Luster,
    pack: Pack,
    private report: (line: string) => void,
  ) {
    const main = wholePath(pack.arguments[0] ?? "");
    this.folder = main.slice(0, main.lastIndexOf("/") + 1);
    const files = pack.entries
      .filter((entry) => !entry.kind)
      .map((entry) => ({ ...entry, path: wholePath(entry.path) }));
    const isCode = (path: string) =>
      CODE.test(path) || (path === main && !/\.(obj|gl[bt]f?|fbx|ply|stl|3ds)$/i.test(path));
    files.sort((a, b) => Number(b.path === main) - Number(a.path === main));
    for (const file of files) if (isCode(file.path)) this.open(file.path, file.bytes);
    this.restoreEdits();
    this.select(this.all.values().next().value);
    // Two of the browser's tabs show one text, so that neither writes over the other's work.
    this.edits.watch((path, edit) => {
      const tab = this.all.get(path) ?? (edit?.base === "" ? this.open(path) : undefined);
      if (!tab || (edit && edit.base !== tab.base)) return;
      this.isFollowing = true;
      this.replace(tab, edit?.text ?? tab.base);
      this.isFollowing = false;
    });
    addEventListener("keydown", (event) => {
      if (!(event.ctrlKey || event.metaKey) || event.key !== "s") return;
      event.preventDefault();
      this.apply();
    });
    addEventListener("beforeunload", (event) => {
      if ([...this.all.values()].some((tab) => !tab.isStored)) event.preventDefault();
    });
  }

  /** Gives the sketch every edit so far. */
  apply(): void {
    clearTimeout(this.timer);
    for (const tab of this.all.values()) {
      const text = tab.state.doc.toString();
      if (text !== tab.applied) this.luster.write(tab.path, tab.encode(text));
      tab.applied = text;
    }
  }

  add(name: string): void {
    if (!name) return;
    const path = wholePath(this.folder + name);
    if (!CODE.test(path)) this.report(`'${name}' needs the extension of a Lua or GLSL file, such as .lua or .frag`);
    else if (!path.startsWith(ROOT) || [...this.all.keys()].some((file) => path.startsWith(`${file}/`)))
      this.report(`'${name}' is in no folder of the sketch's`);
    else this.select(this.all.get(path) ?? this.open(path));
  }

  revert(): void {
    if (this.current) this.replace(this.current, this.current.base);
  }

  /** Undo cannot bring it back, so the reader is asked. */
  remove(): void {
    const tab = this.current;
    if (!tab?.isAdded || (tab.state.doc.length && !confirm(`Remove ${tab.label.textContent} for good?`))) return;
    this.all.delete(tab.path);
    this.edits.forget(tab.path);
    tab.label.remove();
    if (this.read(tab.path) !== undefined) this.luster.files.unlink(tab.path);
    this.select(this.all.values().next().value);
  }

  /** The inspector writes tuned parameters into the source. */
  takeChangesOfRuntime(): void {
    for (const tab of this.all.values()) {
      const text = this.read(tab.path);
      if (text === undefined || text === tab.applied || tab.state.doc.toString() !== tab.applied) continue;
      tab.applied = text;
      this.replace(tab, text);
    }
  }

  showFaults(faults: Fault[]): void {
    if (JSON.stringify(faults) === this.shownFaults) return;
    this.shownFaults = JSON.stringify(faults);
    for (const tab of this.all.values()) {
      const own = faults.filter((fault) => wholePath(fault.file) === tab.path);
      const marks = own.map((fault) => {
        const line = this.lineOf(tab, fault);
        return { from: line.from, to: line.to, severity: "error" as const, message: fault.message };
      });
      tab.label.classList.toggle("faulty", own.length > 0);
      this.change(tab, setDiagnostics(tab.state, marks));
    }
    const describe = (fault: Fault) => `${fault.file}${fault.line ? `:${fault.line}` : ""}: ${fault.message}`;
    element("#faults").replaceChildren(...faults.map((fault) => button(describe(fault), () => this.goTo(fault))));
  }

  private read(path: string): string | undefined {
    try {
      return decode(this.luster.files.readFile(path));
    } catch {
      return undefined;
    }
  }

  private open(path: string, original?: Uint8Array): Tab {
    const base = original ? decode(original) : "";
    const listener = EditorView.updateListener.of((update) => this.update(tab, update.state));
    const state = EditorState.create({ doc: base, extensions: [setupFor(path), listener] });
    const label = button(
      path.slice(path.startsWith(this.folder) ? this.folder.length : path.lastIndexOf("/") + 1),
      () => this.select(tab),
    );
    Object.assign(label, { role: "tab", title: path.replace(ROOT, "") });
    const tab: Tab = {
      path,
      base,
      applied: base,
      isStored: true,
      isAdded: !original,
      encode: encoderLike(original),
      state,
      label,
    };
    this.all.set(path, tab);
    element("#tabs").append(label);
    return tab;
  }

  /** An edit of a file that the page's maker has since changed gets a tab of its own, so both are there. */
  private restoreEdits(): void {
    const edits = this.edits.load();
    for (const [path, edit] of edits) {
      let place = path;
      if (edit.base !== (this.all.get(path)?.base ?? "")) {
        while (this.all.has(place) || edits.has(place)) place = place.replace(/([^/]*)$/, "earlier-$1");
        this.report(
          `${path.replace(ROOT, "")} has changed since you edited it. Your version is ${place.replace(ROOT, "")}.`,
        );
      }
      const tab = this.all.get(place) ?? this.open(place);
      this.replace(tab, edit.text);
      if (place !== path && tab.isStored) this.edits.forget(path);
    }
    this.apply();
  }

  private select(tab?: Tab): void {
    this.current = tab;
    for (const each of this.all.values()) each.label.ariaSelected = String(each === tab);
    element("#revert").hidden = !tab || tab.isAdded;
    element("#remove").hidden = !tab?.isAdded;
    this.view.setState(tab?.state ?? EditorState.create());
  }

  private change(tab: Tab, change: TransactionSpec): void {
    if (tab === this.current) this.view.dispatch(change);
    else this.update(tab, tab.state.update(change).state);
  }

  /** Only what differs is replaced, so that the cursor and the scroll stay. */
  private replace(tab: Tab, text: string): void {
    const old = tab.state.doc.toString();
    const shorter = Math.min(old.length, text.length);
    let head = 0;
    let tail = 0;
    while (head < shorter && old[head] === text[head]) head++;
    while (head + tail < shorter && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
    this.change(tab, { changes: { from: head, to: old.length - tail, insert: text.slice(head, text.length - tail) } });
  }

  private update(tab: Tab, state: EditorState): void {
    const isEdited = state.doc !== tab.state.doc;
    tab.state = state;
    if (!isEdited) return;
    const text = state.doc.toString();
    const wasStored = tab.isStored;
    tab.isStored = this.isFollowing || this.edits.store(tab.path, { base: tab.base, text });
    if (wasStored && !tab.isStored)
      this.report("This browser will not keep your edits. Download them before you leave.");
    tab.label.classList.toggle("edited", text !== tab.base);
    this.applySoon();
  }

  /** A word that is still being chosen would only give an error, so it gets longer. */
  private applySoon(): void {
    clearTimeout(this.timer);
    const isChoosing = () => currentCompletions(this.view.state).length > 0;
    this.timer = setTimeout(() => {
      this.timer = setTimeout(() => this.apply(), isChoosing() ? CHOOSING_PAUSE : 0);
    }, TYPING_PAUSE);
  }

  private lineOf(tab: Tab, fault: Fault): { from: number; to: number } {
    return tab.state.doc.line(Math.min(Math.max(fault.line, 1), tab.state.doc.lines));
  }

  private goTo(fault: Fault): void {
    const tab = this.all.get(wholePath(fault.file));
    if (!tab) return;
    this.select(tab);
    this.view.dispatch({ selection: { anchor: this.lineOf(tab, fault).to }, scrollIntoView: true });
    this.view.focus();
  }
}
