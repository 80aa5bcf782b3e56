// How CodeMirror looks and behaves.
import { autocompletion, closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import {
  bracketMatching,
  HighlightStyle,
  indentOnInput,
  StreamLanguage,
  syntaxHighlighting,
} from "@codemirror/language";
import { shader } from "@codemirror/legacy-modes/mode/clike";
import { lua } from "@codemirror/legacy-modes/mode/lua";
import { lintGutter } from "@codemirror/lint";
import { highlightSelectionMatches, searchKeymap } from "@codemirror/search";
import type { Extension } from "@codemirror/state";
import { drawSelection, EditorView, highlightActiveLine, keymap, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { COMPLETION_KEYS, completeGlsl, completeLua } from "./completion";

const THEME = EditorView.theme(
  {
    "&": { height: "100%", backgroundColor: "var(--card)", fontSize: "13px" },
    "&.cm-focused": { outline: "none" },
    ".cm-scroller": { fontFamily: "ui-monospace, 'DejaVu Sans Mono', Consolas, monospace", lineHeight: "1.55" },
    ".cm-gutters": { backgroundColor: "var(--card)", color: "#565d75", border: "none" },
    ".cm-activeLine": { backgroundColor: "#ffffff08" },
    ".cm-tooltip": { backgroundColor: "var(--raised)", border: "1px solid var(--line)", borderRadius: "6px" },
    ".cm-completionDetail": { color: "var(--dim)", fontStyle: "normal" },
  },
  { dark: true },
);

const COLORS = HighlightStyle.define([
  { tag: [tags.keyword, tags.meta], color: "#b79cff" },
  { tag: tags.comment, color: "#737b96" },
  { tag: tags.string, color: "#6fdccf" },
  { tag: [tags.number, tags.atom], color: "#ffc15e" },
  { tag: [tags.typeName, tags.standard(tags.variableName)], color: "#7db4ff" },
]);

export function setupFor(path: string): Extension {
  const isLua = /\.lua$/i.test(path);
  return [
    THEME,
    syntaxHighlighting(COLORS),
    StreamLanguage.define(isLua ? lua : shader),
    autocompletion({ override: [isLua ? completeLua : completeGlsl], defaultKeymap: false }),
    EditorView.lineWrapping,
    lineNumbers(),
    lintGutter(),
    history(),
    drawSelection(),
    indentOnInput(),
    bracketMatching(),
    closeBrackets(),
    highlightActiveLine(),
    highlightSelectionMatches(),
    EditorView.contentAttributes.of({ "aria-label": path }),
    keymap.of([
      ...COMPLETION_KEYS,
      indentWithTab,
      ...closeBracketsKeymap,
      ...defaultKeymap,
      ...searchKeymap,
      ...historyKeymap,
    ]),
  ];
}
