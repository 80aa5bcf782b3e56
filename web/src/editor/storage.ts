// The reader's edits, in the browser's storage. Each remembers the text that it was made from.

export interface Edit {
  base: string;
  text: string;
}

// Pages that are opened from disk may all share one storage.
const PREFIX = `luster:${location.pathname}:`;

/** By path. */
export function loadEdits(): Map<string, Edit> {
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
    return new Map(keys.map((key) => [key.slice(PREFIX.length), JSON.parse(localStorage[key])]));
  } catch {
    return new Map();
  }
}

/** Returns false if the browser will not keep it. */
export function storeEdit(path: string, edit: Edit): boolean {
  try {
    if (edit.text === edit.base) localStorage.removeItem(PREFIX + path);
    else localStorage.setItem(PREFIX + path, JSON.stringify(edit));
    return true;
  } catch {
    return edit.text === edit.base;
  }
}

/** `take` hears of what the same page stores from another of the browser's tabs. Undefined is no edit. */
export function watchEdits(take: (path: string, edit?: Edit) => void): void {
  addEventListener("storage", ({ key, newValue }) => {
    if (key?.startsWith(PREFIX)) take(key.slice(PREFIX.length), newValue === null ? undefined : JSON.parse(newValue));
  });
}
