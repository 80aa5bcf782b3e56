// Keeps tuned parameters through a refresh. As in a save, one whose default has changed follows the code.
import type { Luster } from "../luster";
import { Edits } from "./storage";

/** In milliseconds. */
const PERIOD = 500;

export function keepTuning(luster: Luster): void {
  const edits = new Edits("parameter");
  const stored = edits.load();
  const seen = new Map<string, string>();
  const follow = () => {
    for (const parameter of luster.command("parameters").parameters ?? []) {
      const name = parameter.setting;
      const key = `${parameter.file}:${name}`;
      const now = { base: `${parameter.default}`, text: `${parameter.value}` };
      const isNew = !seen.has(key);
      const kept = stored.get(key);
      // A sketch may declare one long after its start, so each is restored when it is first seen.
      if (isNew && kept?.base === now.base) luster.command(`set ${name}=${kept.text}`);
      else if (isNew && luster.isGiven(`--set=${name}=`)) edits.forget(key);
      else if (seen.get(key) !== JSON.stringify(now)) edits.store(key, now);
      seen.set(key, JSON.stringify(now));
    }
  };
  follow();
  setInterval(follow, PERIOD);
  addEventListener("pagehide", follow);
}
