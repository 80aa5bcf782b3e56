// The page that is the playground: the code beside the picture.
import "./editor.css";
import { element } from "./dom";
import { downloadSketch } from "./download";
import { Tabs } from "./editor/tabs";
import { keepTuning } from "./editor/tuning";
import { Luster, reportFailure } from "./luster";
import { type Pack, readPack } from "./pack";

const CONSOLE_LINES = 200;
/** How often the page asks how the sketch is doing, in milliseconds. */
const STATUS_PERIOD = 150;

const printed: string[] = [];
let isPrintedShown = true;

function report(line: string): void {
  console.log(line);
  if (printed.push(line) > CONSOLE_LINES) printed.shift();
  isPrintedShown = false;
}

function showStatus(luster: Luster, tabs: Tabs): void {
  const status = luster.command("status");
  const label = status.paused ? "Play" : "Pause";
  if (element("#pause").textContent !== label) element("#pause").textContent = label;
  tabs.showFaults(status.errors ?? []);
  tabs.takeChangesOfRuntime();
  if (isPrintedShown) return;
  isPrintedShown = true;
  const pane = element("#console");
  pane.textContent = printed.join("\n");
  pane.scrollTop = pane.scrollHeight;
}

function wireButtons(luster: Luster, tabs: Tabs, pack: Pack): void {
  const keys = { pause: ["f6"], back: ["shift", "f7"], step: ["f7"], restart: ["f5"], inspect: ["f1"] };
  for (const [name, pressed] of Object.entries(keys)) element(`#${name}`).onclick = () => luster.input.tap(...pressed);
  element("#code").onkeydown = (event) => {
    if (!["F1", "F2", "F5", "F6", "F7"].includes(event.key)) return;
    event.preventDefault();
    luster.input.tap(...(event.shiftKey ? ["shift"] : []), event.key.toLowerCase());
  };
  element("#revert").onclick = () => tabs.revert();
  element("#remove").onclick = () => tabs.remove();
  element("#add").onclick = () => tabs.add(prompt("The new file's name, such as glow.frag or tools.lua") ?? "");
  element("#download").onclick = () => {
    tabs.apply();
    downloadSketch(luster, pack);
  };
}

function wireDivider(): void {
  const divider = element("#divider");
  divider.onpointerdown = (event) => divider.setPointerCapture(event.pointerId);
  divider.onpointermove = (event) => {
    const share = Math.min(Math.max(event.clientX / innerWidth, 0.1), 0.9);
    if (divider.hasPointerCapture(event.pointerId)) element("main").style.setProperty("--split", `${100 * share}%`);
  };
}

async function main(): Promise<void> {
  const pack = await readPack();
  const luster = await Luster.load(pack, report);
  const tabs = new Tabs(luster, pack, report);
  wireButtons(luster, tabs, pack);
  wireDivider();
  await luster.start();
  if (!luster.playsTake) keepTuning(luster);
  setInterval(() => showStatus(luster, tabs), STATUS_PERIOD);
}

main().catch(reportFailure);
