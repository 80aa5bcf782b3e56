// Starts the runtime on the pack's files, and gives it its turns.
import create, { type Runtime } from "luster-runtime";
import { makeHost } from "./host";
import { Input, type Send } from "./input";
import { type Pack, ROOT, unpack, wholePath } from "./pack";
import { decodeSound } from "./sound";
import { canvas, fit, showMessage } from "./stage";
import { Video } from "./videos";

const DEFAULT_FPS = 60;
/** How long steps may keep the browser waiting, in milliseconds. */
const LONGEST_STRETCH = 100;
/** Below this width the parameters do not open by themselves, since they would hide the picture. */
const NARROW = 480;

export interface Fault {
  file: string;
  line: number;
  message: string;
}

export interface Parameter {
  name: string;
  setting: string;
  value: unknown;
  default: unknown;
}

/** What a command of --control answers. */
export interface Answer {
  ok: boolean;
  errors?: Fault[];
  paused?: boolean;
  parameters?: Parameter[];
}

export class Luster {
  readonly input = new Input((text) => this.call("window_offer_clipboard", text));
  private videos = new Map<string, Video>();
  private hasStopped = false;
  private send: Send = (...event) => this.call("window_add_event", ...event);

  private constructor(
    private runtime: Runtime,
    private pack: Pack,
  ) {}

  /** `report` gets each line that the sketch or the runtime prints. */
  static async load(pack: Pack, report: (line: string) => void): Promise<Luster> {
    let lastComplaint = "";
    const runtime = await create({
      wasmBinary: await unpack("#runtime", "gzip"),
      stdin: () => null,
      print: report,
      printErr(line) {
        lastComplaint = line;
        report(line);
      },
      quit(status, cause) {
        if (status !== 0)
          throw cause instanceof Error && cause.name !== "ExitStatus" ? cause : new Error(lastComplaint);
      },
    });
    const luster = new Luster(runtime, pack);
    runtime.host = makeHost(runtime, { input: luster.input, send: luster.send, videos: luster.videos, report });
    await luster.unpackFiles();
    return luster;
  }

  get files(): Runtime["FS"] {
    return this.runtime.FS;
  }

  get playsTake(): boolean {
    return this.pack.arguments.some((word) => word.startsWith("--take="));
  }

  /** The export's --set that may name it, if there is one. */
  givenFor({ name, setting }: Parameter): string | undefined {
    return this.pack.arguments.find(
      (word) => word.startsWith(`--set=${setting}=`) || word.startsWith(`--set=${name}=`),
    );
  }

  /** The running sketch takes it as a save. */
  write(path: string, contents: Uint8Array | string): void {
    const whole = wholePath(path);
    this.files.mkdirTree(whole.slice(0, whole.lastIndexOf("/")));
    this.files.writeFile(whole, contents);
  }

  command(line: string): Answer {
    return this.hasStopped ? { ok: false } : JSON.parse(this.call("player_command", line));
  }

  /** With `?frame=N` in the address, it stops after that frame. */
  async start(): Promise<void> {
    const wanted = new URLSearchParams(location.search).get("frame");
    if (wanted !== null && !/^\d+$/.test(wanted)) throw new Error(`?frame= needs a whole number, not '${wanted}'`);
    const given = this.pack.arguments.find((word) => word.startsWith("--fps="));
    const fps = Number(given?.split("=")[1] ?? DEFAULT_FPS);
    fit();
    canvas.addEventListener("webglcontextlost", () =>
      this.stop("The browser has taken the GPU away. Load the page again."),
    );
    const fixesStep = wanted !== null && !this.playsTake;
    this.runtime.callMain([...this.pack.arguments, ...(fixesStep ? [`--fps=${fps}`] : [])]);
    showMessage("");
    if (wanted !== null) await this.stepTo(Number(wanted), fps);
    this.turn();
    if (canvas.clientWidth < NARROW) this.command("inspector off");
    Object.assign(window, { luster: this });
    document.documentElement.dataset.state = wanted === null ? "running" : "stopped";
  }

  stop(cause: unknown): void {
    if (!this.hasStopped) reportFailure(cause);
    this.hasStopped = true;
  }

  private call(name: string, ...values: (string | number)[]): string {
    const types = values.map((value) => typeof value);
    return this.runtime.ccall(name, name === "player_command" ? "string" : null, types, values);
  }

  private async unpackFiles(): Promise<void> {
    // A sketch that was written on Windows may have backslashes in its paths.
    const lookUp = this.files.lookupPath;
    this.files.lookupPath = (path, options) => lookUp(path.replaceAll("\\", "/"), options);
    this.files.mkdirTree(ROOT);
    this.files.chdir(ROOT);
    for (const entry of this.pack.entries) {
      const converted = `/converted${wholePath(entry.path)}.${entry.kind}`;
      if (entry.kind === "video") {
        const video = new Video(entry);
        await video.load(() => this.call("player_redraw"));
        this.videos.set(wholePath(entry.path), video);
      } else if (entry.kind) {
        this.write(converted, entry.kind === "model" ? entry.bytes : await decodeSound(entry));
      } else {
        this.write(entry.path, entry.bytes);
      }
    }
  }

  private async stepTo(last: number, fps: number): Promise<void> {
    for (let frame = 0, since = performance.now(); frame <= last; frame++) {
      for (const video of this.videos.values()) await video.prepare(frame / fps);
      this.command("step");
      this.command("inspector off");
      if (performance.now() - since < LONGEST_STRETCH) continue;
      await new Promise((resolve) => setTimeout(resolve));
      since = performance.now();
    }
  }

  private turn = (): void => {
    if (this.hasStopped) return;
    try {
      fit();
      this.input.flush(this.send);
      this.call("player_turn");
      requestAnimationFrame(this.turn);
    } catch (cause) {
      this.stop(cause);
    }
  };
}

export function reportFailure(cause: unknown): void {
  console.error(cause);
  canvas.style.opacity = "0.2";
  showMessage(`Luster has stopped. ${cause instanceof Error ? cause.message : cause}`);
  document.documentElement.dataset.state = "failed";
}
