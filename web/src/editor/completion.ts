// Completion, from the description of the API in bindings/api.

import {
  acceptCompletion,
  type Completion,
  type CompletionContext,
  type CompletionResult,
  completeAnyWord,
  completionKeymap,
  selectedCompletion,
  selectedCompletionIndex,
} from "@codemirror/autocomplete";
import { syntaxTree } from "@codemirror/language";
import type { EditorView, KeyBinding } from "@codemirror/view";
import entries from "luster-completions";

type Entry = (typeof entries)[number];

function plain(markdown: string): string {
  return markdown
    .replace(/\[([^\]]*)\]\([^)]*\)/g, "$1")
    .replace(/(?<!\n)\n(?![-\n])/g, " ")
    .replaceAll("`", "");
}

function describe(entry: Entry): Completion {
  const info = () => {
    const box = Object.assign(document.createElement("div"), { className: "api" });
    box.append(Object.assign(document.createElement("code"), { textContent: entry.forms }), plain(entry.doc));
    return box;
  };
  const type = { library: "namespace", field: "property", glsl: "variable" }[entry.kind] ?? "function";
  return { label: entry.name, type, detail: entry.forms.match(/\(.*?\)/)?.[0], info, boost: 1 };
}

function isInProse(context: CompletionContext): boolean {
  return /comment|string/i.test(syntaxTree(context.state).resolveInner(context.pos, -1).name);
}

/** Offers the entries, and the words of the text itself. */
function offer(context: CompletionContext, from: number, chosen: Entry[], withWords: boolean): CompletionResult {
  const words = withWords ? ((completeAnyWord(context) as CompletionResult | null)?.options ?? []) : [];
  const own = words.filter((word) => !chosen.some((entry) => entry.name === word.label));
  return { from, options: [...chosen.map(describe), ...own], validFor: /^\w*$/ };
}

export function completeLua(context: CompletionContext): CompletionResult | null {
  const before = context.matchBefore(/(\w*[.:])?\w*/);
  const [, owner = "", sign, name = ""] = before?.text.match(/^(?:(\w*)([.:]))?(\w*)$/) ?? [];
  const isLibrary = sign === "." && entries.some((entry) => entry.owner === owner && entry.kind !== "method");
  if (
    isInProse(context) ||
    /^\d/.test(owner || name) ||
    (!name && !context.explicit && !(owner && (isLibrary || sign === ":")))
  )
    return null;
  const fits = (entry: Entry) =>
    sign === ":"
      ? entry.kind === "method"
      : entry.kind !== "method" && entry.kind !== "glsl" && entry.owner === owner && Boolean(owner) === Boolean(sign);
  return offer(context, context.pos - name.length, entries.filter(fits), !isLibrary || owner === "math");
}

export function completeGlsl(context: CompletionContext): CompletionResult | null {
  const word = context.matchBefore(/[.\w]+/);
  if (isInProse(context) || /^\d|\./.test(word?.text ?? "") || (!word && !context.explicit)) return null;
  const names = entries.filter((entry) => entry.kind === "glsl");
  return offer(context, word?.from ?? context.pos, names, true);
}

/** Enter after a word such as `do` means a new line. It takes only an unfinished member, or what the arrows chose. */
function acceptIfMeant(view: EditorView): boolean {
  const { head } = view.state.selection.main;
  const typed = view.state.sliceDoc(view.state.doc.lineAt(head).from, head).match(/[.:](\w*)$/)?.[1];
  const chosen = selectedCompletion(view.state);
  const finishesMember = typed !== undefined && chosen?.info !== undefined && chosen.label !== typed;
  return (finishesMember || Boolean(selectedCompletionIndex(view.state))) && acceptCompletion(view);
}

export const COMPLETION_KEYS: KeyBinding[] = [
  { key: "Tab", run: acceptCompletion },
  { key: "Enter", run: acceptIfMeant },
  ...completionKeymap.filter((binding) => binding.key !== "Enter"),
];
