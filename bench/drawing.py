"""The drawing measures that `compare` leaves out. Needs a display. Exits with 1 if a target is missed."""

import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

HERE = Path(__file__).resolve().parent
BUILD = HERE.parent / os.environ.get("LUSTER_BUILD", "build")
SUBMIT = dict(os.environ, GALLIUM_NOOP="1")
ROUNDS = 5

Command = Callable[[int], list[str]]
Row = tuple[str, str, bool]


def luster(sketch: Path) -> Command:
    return lambda frames: [str(BUILD / "luster"), str(sketch), "--samples", "1", "--fps", "60", "--no-vsync",
                           "--timeout", "0", "--quit-after", str(frames)]


def run(command: list[str], env: dict[str, str]) -> tuple[float, float]:
    """Seconds, and peak resident memory in MB."""
    start = time.perf_counter()
    _, status, usage = os.wait4(subprocess.Popen(command, env=env, stdout=subprocess.DEVNULL).pid, 0)
    assert status == 0, command
    return time.perf_counter() - start, usage.ru_maxrss * 1024 / 1e6


def frame_ms(command: Command, frames: int, env: dict[str, str]) -> float:
    return (run(command(frames + 1), env)[0] - run(command(1), env)[0]) / frames * 1000


def medians(first: Callable[[], float], second: Callable[[], float]) -> tuple[float, float]:
    """Takes turns, so that both meet the same machine."""
    pairs = [(first(), second()) for _ in range(ROUNDS)]
    return statistics.median(a for a, _ in pairs), statistics.median(b for _, b in pairs)


def cubes() -> Iterator[Row]:
    def plain(frames: int) -> list[str]:
        return [str(BUILD / "plain_cubes"), str(frames)]

    ours = luster(HERE / "luster/cubes.lua")
    for mode, frames, env in (("submit", 200, SUBMIT), ("frame", 10, dict(os.environ))):
        c, lua = medians(lambda: frame_ms(plain, frames, env), lambda: frame_ms(ours, frames, env))
        yield f"cubes:{mode}", f"C {c:.1f} ms, Luster {lua:.1f} ms, {c / lua:.2f}x", mode == "frame" or c >= lua


def scaled(scene: str, factor: int, folder: Path) -> Command:
    """The scene with its count multiplied."""
    text = (HERE / f"luster/{scene}.lua").read_text()
    (folder / f"{scene}.lua").write_text(re.sub(r"\b\d+0000\b", lambda count: str(int(count[0]) * factor), text))
    return luster(folder / f"{scene}.lua")


def growth(folder: Path) -> Iterator[Row]:
    for scene in ("sprites", "shapes", "meshes", "cubes", "particles"):
        small, large = luster(HERE / f"luster/{scene}.lua"), scaled(scene, 10, folder)
        one, ten = medians(lambda: frame_ms(small, 200, SUBMIT), lambda: frame_ms(large, 20, SUBMIT))
        early, late = (run(large(frames), SUBMIT)[1] for frames in (10, 60))
        yield (f"{scene} x10", f"{ten / one:.1f} times the time; {early:.0f} MB at frame 10, {late:.0f} MB at 60",
               ten / one <= 15 and late <= 1.1 * early)


def memory(folder: Path) -> Iterator[Row]:
    empty = luster(HERE / "luster/empty.lua")
    beyond = run(scaled("particles", 5, folder)(5), SUBMIT)[1] - run(empty(5), SUBMIT)[1]
    yield "a million particles", f"{beyond:.0f} MB beyond an empty sketch, with the driver idle", beyond < 150
    theirs, ours = (run(command, dict(os.environ))[1]
                    for command in (["love", str(HERE / "love"), "empty", "1"], empty(1)))
    yield "memory at start", f"LÖVE {theirs:.0f} MB, Luster {ours:.0f} MB", ours < theirs


def rule(folder: Path) -> Iterator[Row]:
    """The same stream with and without its rule, and so on the GPU and on the processor."""
    text = (HERE / "luster/ruled.lua").read_text()
    (folder / "unruled.lua").write_text(re.sub(r'step = ".*"', "", text))
    ruled, plain = luster(HERE / "luster/ruled.lua"), luster(folder / "unruled.lua")
    gpu, processor = medians(lambda: frame_ms(ruled, 200, SUBMIT), lambda: frame_ms(plain, 200, SUBMIT))
    yield "a million by a rule", f"submit {gpu:.1f} ms, against {processor:.1f} with no rule", gpu < processor
    (folder / "undrawn.lua").write_text(text.replace("gfx.draw(system)", ""))
    drawn, held, empty = (run(command(3) + ["--history", "0"], dict(os.environ))[1]
                          for command in (ruled, luster(folder / "undrawn.lua"), luster(HERE / "luster/empty.lua")))
    yield "their memory", f"{held - empty:.0f} MB, and {drawn - empty:.0f} while they are drawn", held - empty < 200


def crowd() -> Iterator[Row]:
    submit = sorted(frame_ms(luster(HERE / "luster/crowd.lua"), 1000, SUBMIT) for _ in range(ROUNDS))[ROUNDS // 2]
    yield "100 skinned copies", f"submit {submit:.2f} ms", submit < 5


def main() -> int:
    missed = 0
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(shutil.copytree(HERE / "luster", f"{folder}/scenes"))
        for rows in (cubes(), growth(copy), memory(copy), rule(copy), crowd()):
            for measure, figure, met in rows:
                missed += not met
                print(f"{measure:20} {figure}  {'ok' if met else 'SHORT'}", flush=True)
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
