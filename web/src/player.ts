// The page that only plays a sketch.
import "./stage.css";
import { element } from "./dom";
import { downloadFiles, filesSince } from "./download";
import { Luster, reportFailure } from "./luster";
import { readPack } from "./pack";
import { canvas, stage } from "./stage";

/** How long the button shows after the pointer has moved, in milliseconds. */
const STIRRED_TIME = 2000;
const WRITTEN_PERIOD = 1000;

function offerInspector(luster: Luster): void {
  let timer: number | undefined;
  const stir = () => {
    stage.classList.add("stirred");
    clearTimeout(timer);
    timer = setTimeout(() => stage.classList.remove("stirred"), STIRRED_TIME);
  };
  stage.onpointermove = stage.onpointerup = stir;
  element("#inspect").onclick = () => {
    luster.input.tap("f1");
    canvas.focus();
  };
}

/** A take or a tuned value that the reader saves would otherwise stay in the page's memory. */
function offerWrittenFiles(luster: Luster): void {
  const started = Date.now();
  const button = element("#download");
  button.onclick = () => downloadFiles(luster.files, filesSince(luster.files, started));
  setInterval(() => {
    button.hidden &&= filesSince(luster.files, started).length === 0;
  }, WRITTEN_PERIOD);
}

async function main(): Promise<void> {
  const luster = await Luster.load(await readPack(), console.log);
  await luster.start();
  offerInspector(luster);
  offerWrittenFiles(luster);
  // A page inside another must not take the keys or the scroll from it.
  if (window === top) canvas.focus();
}

main().catch(reportFailure);
