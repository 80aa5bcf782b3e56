"""Measures the history against its targets. Prints a table, and exits with 1 if any is missed."""

import os
import random
import statistics
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from unittest import mock

from reload import Result, Sketch, alternated, running

SCENES = Path(__file__).resolve().parent / "luster"
FULL_SIZE = ("--size", "1280x720", "--samples", "1", "--timeout", "0")
MINUTE = 3600
TABLES = """
local dots = {}
for i = 1, 10000 do dots[i] = { x = math.random(), y = math.random(), dx = 0.1, dy = 0.2 } end
function update(dt)
  for i = 1, #dots do
    local dot = dots[i]
    dot.x, dot.y = dot.x + dot.dx * dt, dot.y + dot.dy * dt
  end
end
function draw() gfx.circle(dots[1].x, dots[1].y, 5) end
"""
PAINTING = """
local canvas, trail = gfx.new_canvas(), {}
function update() trail[app.frame % 1000 + 1] = { x = math.random(1280), y = math.random(720) } end
function draw()
  local dot = trail[app.frame % 1000 + 1]
  gfx.canvas(canvas); gfx.circle(dot.x, dot.y, 5); gfx.canvas(); gfx.image(canvas, 0, 0)
end
"""


@contextmanager
def started(main: str, *options: str, does_nothing: bool = False) -> Iterator[Sketch]:
    """`does_nothing` chooses Mesa's do-nothing driver, which leaves the script's and the engine's cost."""
    with mock.patch.dict(os.environ, {"GALLIUM_NOOP": "1"} if does_nothing else {}):
        with running(main, *FULL_SIZE, *options) as sketch:
            yield sketch


def scene(name: str) -> str:
    """Its text, with the modules that it shares with the others."""
    modules = [f"package.preload.{module} = function() {(SCENES / f'{module}.lua').read_text()} end\n"
               for module in ("points", "white")]
    return "".join(modules) + (SCENES / f"{name}.lua").read_text()


def recording(mode: str, rounds: int) -> Iterator[Result]:
    """A round is as long as the usual gap between checkpoints, and the sums count the rounds that take one."""
    for name in "sprites", "shapes", "meshes", "cubes", "particles", "shader":
        with started(scene(name), does_nothing=mode == "submit") as recorded, \
                started(scene(name), "--history", "0", does_nothing=mode == "submit") as plain:
            alternated(recorded, plain, "step 2", 1)
            with_history, without = map(sum, zip(*alternated(recorded, plain, "step 30", rounds)))
        share = 100 * (with_history / without - 1)
        yield Result(f"Recording's share of a frame, {name}:{mode}", f"{share:.1f}%", "5%", share <= 5)


def submit() -> Iterator[Result]:
    """Both runs share one core, since two cores differ by more than is being measured."""
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    yield from recording("submit", 60)
    os.sched_setaffinity(0, cores)


def frame() -> Iterator[Result]:
    return recording("frame", 4)


def seek_ms(sketch: Sketch) -> list[float]:
    """Each seek starts from the present, so that none finds the checkpoints of one beside it."""
    present, times = sketch.command("status")["frame"], []
    for back in random.Random(1).sample(range(1, MINUTE), 40):
        times.append(sketch.cpu_ms(f"seek {present - back}"))
        sketch.command(f"seek {present}")
    return times


def seeking() -> Iterator[Result]:
    with started(TABLES, does_nothing=True) as sketch:
        for minutes in 1, 10:
            sketch.command(f"step {minutes * MINUTE - sketch.command('status')['frame']}")
            times = seek_ms(sketch)
            yield Result(f"Seek in the last minute of {minutes}, 10,000 tables",
                         f"{statistics.median(times):.0f} ms, worst {max(times):.0f}", "100 ms", max(times) <= 100)


def memory() -> Iterator[Result]:
    """The do-nothing driver allocates textures, but leaves their pages untouched, so this uses the real one."""
    most, resident = 0.0, []
    with started(PAINTING, "--size", "320x180", "--history", "64") as sketch:
        for _ in range(60):
            sketch.command(f"step {MINUTE}")
            most = max(most, sketch.command("history")["bytes"] / 2**20)
            resident.append(sketch.resident_mib())
    with started(PAINTING, "--size", "320x180", "--history", "0") as sketch:
        sketch.command(f"step {MINUTE}")
        extra = max(resident) - sketch.resident_mib()
    yield Result("An hour's checkpoints, --history 64", f"{most:.0f} MiB", "64 MiB", most <= 64)
    yield Result("  resident memory, beyond --history 0", f"{extra:.0f} MiB", "64 MiB", extra <= 64)


def main() -> int:
    """Arguments choose among the measures."""
    missed = False
    print(f"{'Measure':52}{'Figure':20}Target")
    for measure in submit, frame, seeking, memory:
        for result in measure() if measure.__name__ in sys.argv[1:] or not sys.argv[1:] else ():
            print(f"{result.measure:52}{result.figure:20}{result.target}{'' if result.met else '  MISSED'}", flush=True)
            missed |= not result.met
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
