// Turns the browser's events into those of runtime/window/event.h.
import { canvas, view } from "./stage";

export enum Kind {
  Press,
  Repeat,
  Release,
  Character,
  Move,
  Leave,
  Scroll,
  Drop,
  Gamepad,
}

export type Send = (kind: Kind, name: string, x: number, y: number) => void;

const KEY_NAMES: Record<string, string> = {
  NumpadEnter: "enter",
  PageUp: "page_up",
  PageDown: "page_down",
  Control: "ctrl",
  Meta: "super",
  Minus: "-",
  Equal: "=",
  BracketLeft: "[",
  BracketRight: "]",
  Semicolon: ";",
  Quote: "'",
  Comma: ",",
  Period: ".",
  Slash: "/",
  Backslash: "\\",
  Backquote: "`",
};
const MOUSE_BUTTONS = ["mouse_left", "mouse_right", "mouse_middle"];
const BROWSERS_KEYS = ["F9", "F11", "F12"];
const PIXELS_IN_A_NOTCH = 100;
const LINES_IN_A_NOTCH = 3;

/** A letter is named by what it types, and any other key by its place. */
function nameOf(event: KeyboardEvent): string {
  if (/^[a-z]$/i.test(event.key)) return event.key.toLowerCase();
  const place = event.code.replace(/^(Shift|Control|Alt|Meta)(Left|Right)$/, "$1");
  return KEY_NAMES[place] ?? place.replace(/^(Key|Digit|Arrow|Numpad)/, "").toLowerCase();
}

export class Input {
  /** A null holds back what follows it until the next turn. */
  private waiting: (Parameters<Send> | null)[] = [];
  private heldKeys = new Map<string, string>();
  private heldButtons = 0;
  private mouse = { x: 0, y: 0 };
  private wantsPointer = false;

  constructor(onPaste: (text: string) => void) {
    canvas.onkeydown = (event) => this.pressKey(event);
    canvas.onkeyup = (event) => this.releaseKey(event.code);
    canvas.onblur = () => {
      for (const code of this.heldKeys.keys()) this.releaseKey(code);
    };
    for (const type of ["pointerdown", "pointermove", "pointerup", "pointercancel"] as const)
      canvas.addEventListener(type, (event) => this.point(event));
    canvas.onpointerleave = () => this.waiting.push(null, [Kind.Leave, "", 0, 0]);
    canvas.oncontextmenu = (event) => event.preventDefault();
    canvas.addEventListener("wheel", (event) => this.scroll(event), { passive: false });
    document.addEventListener("paste", (event) => onPaste(event.clipboardData?.getData("text") ?? ""));
  }

  /** Sends one turn's events. */
  flush(send: Send): void {
    for (let event = this.waiting.shift(); event; event = this.waiting.shift()) send(...event);
  }

  tap(...keys: string[]): void {
    for (const key of keys) this.add(Kind.Press, key);
    for (const key of keys) this.add(Kind.Release, key);
  }

  /** A browser grants the pointer only at a click, so the wish stands until then. */
  capturePointer(on: boolean): void {
    this.wantsPointer = on;
    if (on && navigator.userActivation?.isActive) canvas.requestPointerLock()?.catch(console.warn);
    else if (!on && document.pointerLockElement) document.exitPointerLock();
  }

  private add(kind: Kind, name: string, x = 0, y = 0): void {
    this.waiting.push([kind, name, x, y]);
  }

  private pressKey(event: KeyboardEvent): void {
    if (BROWSERS_KEYS.includes(event.code)) return;
    const isShortcut = (event.ctrlKey || event.metaKey) && !event.getModifierState("AltGraph");
    // Shift+Tab leaves the canvas, so that a keyboard is never trapped in it.
    if (!isShortcut && !(event.shiftKey && event.code === "Tab")) event.preventDefault();
    const name = this.heldKeys.get(event.code) ?? nameOf(event);
    this.heldKeys.set(event.code, name);
    this.add(event.repeat ? Kind.Repeat : Kind.Press, name);
    if (!isShortcut && [...event.key].length === 1) this.add(Kind.Character, "", 0, event.key.codePointAt(0));
  }

  private releaseKey(code: string): void {
    const name = this.heldKeys.get(code);
    this.heldKeys.delete(code);
    if (name) this.add(Kind.Release, name);
  }

  private move(event: PointerEvent): void {
    const box = canvas.getBoundingClientRect();
    this.mouse = document.pointerLockElement
      ? { x: this.mouse.x + event.movementX / view.zoom, y: this.mouse.y + event.movementY / view.zoom }
      : { x: (event.clientX - box.left) / view.zoom, y: (event.clientY - box.top) / view.zoom };
    this.add(Kind.Move, "", this.mouse.x, this.mouse.y);
  }

  /** The first finger is the mouse. */
  private point(event: PointerEvent): void {
    if (!event.isPrimary) return;
    if (event.type !== "pointercancel") this.move(event);
    if (event.type === "pointerdown") {
      canvas.focus();
      if (!document.pointerLockElement) canvas.setPointerCapture(event.pointerId);
      if (this.wantsPointer) this.capturePointer(true);
      // A finger comes from nowhere, and the inspector must first learn what lies under it.
      if (event.pointerType !== "mouse") this.waiting.push(null);
    }
    // A drag that began outside the canvas is not the sketch's.
    const held = event.type === "pointerdown" || this.heldButtons ? event.buttons : 0;
    MOUSE_BUTTONS.forEach((name, bit) => {
      if (((held ^ this.heldButtons) >> bit) & 1) this.add((held >> bit) & 1 ? Kind.Press : Kind.Release, name);
    });
    this.heldButtons = held;
  }

  private scroll(event: WheelEvent): void {
    event.preventDefault();
    const notch = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? PIXELS_IN_A_NOTCH : LINES_IN_A_NOTCH;
    this.add(Kind.Scroll, "", -event.deltaX / notch, -event.deltaY / notch);
  }
}
