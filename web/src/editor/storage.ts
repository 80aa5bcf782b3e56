// The reader's edits, in the browser's storage. Each remembers the text that it was made from.

export interface Edit {
  base: string;
  text: string;
}

export class Edits {
  private prefix: string;

  /** Pages that are opened from disk may all share one storage, so the keys hold the page's path. */
  constructor(subject: "file" | "parameter") {
    this.prefix = `luster-${subject}:${location.pathname}:`;
  }

  load(): Map<string, Edit> {
    try {
      const keys = Object.keys(localStorage).filter((key) => key.startsWith(this.prefix));
      return new Map(keys.map((key) => [key.slice(this.prefix.length), JSON.parse(localStorage[key])]));
    } catch {
      return new Map();
    }
  }

  /** Returns false if the browser will not keep it. */
  store(name: string, edit: Edit): boolean {
    try {
      if (edit.text === edit.base) localStorage.removeItem(this.prefix + name);
      else localStorage.setItem(this.prefix + name, JSON.stringify(edit));
      return true;
    } catch {
      return edit.text === edit.base;
    }
  }

  forget(name: string): void {
    this.store(name, { base: "", text: "" });
  }

  /** `take` hears of what the same page stores from another of the browser's tabs. Undefined is no edit. */
  watch(take: (name: string, edit?: Edit) => void): void {
    addEventListener("storage", ({ key, newValue }) => {
      if (key?.startsWith(this.prefix))
        take(key.slice(this.prefix.length), newValue === null ? undefined : JSON.parse(newValue));
    });
  }
}
