// The page that only plays a sketch.
import "./stage.css";
import { element } from "./dom";
import { Luster, reportFailure } from "./luster";
import { readPack } from "./pack";
import { canvas, stage } from "./stage";

/** How long the button shows after the pointer has moved, in milliseconds. */
const STIRRED_TIME = 2000;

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

async function main(): Promise<void> {
  const luster = await Luster.load(await readPack(), console.log);
  await luster.start();
  offerInspector(luster);
  // A page inside another must not take the keys or the scroll from it.
  if (window === top) canvas.focus();
}

main().catch(reportFailure);
