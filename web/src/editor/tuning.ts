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
      // Under the export's --set even the default is worth keeping, so that is part of the base.
      const given = luster.givenFor(parameter);
      const now = { base: `${parameter.default}${given ?? ""}`, text: `${parameter.value}` };
      const isNew = !seen.has(name);
      const kept = stored.get(name);
      // A sketch may declare one long after its start, so each is restored when it is first seen.
      if (isNew && kept?.base === now.base) luster.command(`set ${name}=${kept.text}`);
      else if (seen.get(name) !== JSON.stringify(now)) edits.store(name, now);
      seen.set(name, JSON.stringify(now));
    }
  };
  follow();
  setInterval(follow, PERIOD);
  addEventListener("pagehide", follow);
}
