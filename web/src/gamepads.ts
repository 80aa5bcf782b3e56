import { Kind, type Send } from "./input";

// These are in the order of the browser's standard mapping.
const BUTTONS =
  "a b x y left_bumper right_bumper left_trigger right_trigger back start left_thumb right_thumb " +
  "up down left right guide";
const DEAD_ZONE = 0.1;
const MOST_GAMEPADS = 4;

const sent = new Map<string, number>();

function readControls(pad: Gamepad | null | undefined): Record<string, number> {
  const controls: Record<string, number> = { connected: pad ? 1 : 0 };
  BUTTONS.split(" ").forEach((name, index) => {
    const value = pad?.buttons[index]?.value ?? 0;
    controls[name] = name.endsWith("trigger") ? value : Math.round(value);
  });
  ["left", "right"].forEach((stick, index) => {
    const [x = 0, y = 0] = pad?.axes.slice(2 * index) ?? [];
    const reach = Math.hypot(x, y);
    const scale = reach > DEAD_ZONE ? Math.min((reach - DEAD_ZONE) / (1 - DEAD_ZONE), 1) / reach : 0;
    controls[`${stick}_x`] = x * scale + 0;
    controls[`${stick}_y`] = y * scale + 0;
  });
  return controls;
}

export function pollGamepads(send: Send): void {
  const pads = navigator.getGamepads?.() ?? [];
  for (let number = 0; number < MOST_GAMEPADS; number++) {
    for (const [name, value] of Object.entries(readControls(pads[number]))) {
      if (value !== (sent.get(number + name) ?? 0)) send(Kind.Gamepad, name, value, number);
      sent.set(number + name, value);
    }
  }
}
