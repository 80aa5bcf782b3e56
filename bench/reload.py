"""Measures reloading against its targets. Prints a table, and exits with 1 if any is missed."""

import ctypes
import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

LUSTER = Path(__file__).resolve().parent.parent / os.environ.get("LUSTER_BUILD", "build") / "luster"


@dataclass
class Result:
    measure: str
    figure: str
    target: str
    met: bool


class Sketch:
    """A headless run of `folder`/main.lua, driven through --control."""

    def __init__(self, folder: Path, options: tuple[str, ...]) -> None:
        self.main, self.log = folder / "main.lua", folder / "log"
        with self.log.open("w") as log:
            self.process = subprocess.Popen([str(LUSTER), "main.lua", "--headless", "--control", "--size", "64x48",
                                             *options], cwd=folder, text=True, stdin=subprocess.PIPE,
                                            stdout=subprocess.PIPE, stderr=log)

    def command(self, line: str) -> dict[str, Any]:
        assert self.process.stdin and self.process.stdout
        print(line, file=self.process.stdin, flush=True)
        answer: dict[str, Any] = json.loads(self.process.stdout.readline())
        assert answer["ok"], answer
        return answer

    def number(self, expression: str) -> float:
        return float(self.command(f"eval {expression}")["value"])

    def cpu_ms(self, command: str) -> float:
        """The processor time that a command takes, over all threads."""
        clock = ctypes.c_int()
        assert ctypes.CDLL(None).clock_getcpuclockid(self.process.pid, ctypes.byref(clock)) == 0
        before = time.clock_gettime(clock.value)
        self.command(command)
        return (time.clock_gettime(clock.value) - before) * 1000

    def resident_mib(self) -> float:
        pages = int(Path(f"/proc/{self.process.pid}/statm").read_text().split()[1])
        return pages * os.sysconf("SC_PAGE_SIZE") / 2**20


@contextmanager
def running(main: str, *options: str, modules: int = 0) -> Iterator[Sketch]:
    """Yields the sketch after its first frame, beside the modules m1, m2 and so on."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "main.lua").write_text(main)
        for index in range(1, modules + 1):
            (folder / f"m{index}.lua").write_text("-- a line of a module\n" * 200 + "return {}")
        sketch = Sketch(folder, options)
        with sketch.process:
            sketch.command("step")
            assert not sketch.command("status")["errors"], sketch.log.read_text()
            yield sketch


def by_truncating(path: Path, text: str) -> None:
    path.write_text(text)


def by_renaming(path: Path, text: str) -> None:
    path.with_suffix(".new").write_text(text)
    path.with_suffix(".new").rename(path)


def by_deleting(path: Path, text: str) -> None:
    path.unlink()
    path.write_text(text)


def saves_seen() -> Iterator[Result]:
    text, count, seen = "function draw() drawn = {:4} end", 1000, 0
    styles: list[Callable[[Path, str], None]] = [by_truncating, by_renaming, by_deleting]
    with running(text.format(0)) as sketch:
        for version in range(1, count + 1):
            styles[version % 3](sketch.main, text.format(version))
            sketch.command("step")
            seen += sketch.number("drawn") == version
    yield Result("Saves drawn by the very next frame", f"{seen:,} of {count:,}", "all", seen == count)


TABLES = """
local particles, speed = {{}}, {speed}
local function fill()
  for i = 1, {count} do particles[i] = {{x = math.random(), y = math.random(), age = 0, size = {speed}}} end
end
{top_level}
function update() if #particles == 0 then fill() end; particles[1].x = particles[1].x + speed end
"""


def reload_ms(count: int, top_level: str) -> float:
    """The whole frame that takes a save, which edits a field of each table that the top level makes."""
    with running(TABLES.format(count=count, speed=0, top_level=top_level)) as sketch:
        times = []
        for speed in range(1, 12):
            sketch.main.write_text(TABLES.format(count=count, speed=speed, top_level=top_level))
            times.append(sketch.cpu_ms("step"))
        assert len(re.findall("reloaded in .* started over", sketch.log.read_text())) == len(times)
    return statistics.median(times)


def reload_work() -> Iterator[Result]:
    for maker, top_level in ("by the top level", "fill()"), ("while running", ""):
        times = {count: reload_ms(count, top_level) for count in (1000, 10_000, 100_000)}
        for count, taken in times.items():
            limit = {1000: 8, 100_000: 150}.get(count)
            yield Result(f"Reload, {count:,} tables made {maker}", f"{taken:.1f} ms", f"{limit} ms" if limit else "",
                         not limit or taken <= limit)
        # Linear work gives 10, and more once it outgrows the caches; quadratic work gives 100.
        growth = times[100_000] / times[10_000]
        yield Result("  growth from 10,000 to 100,000", f"{growth:.1f} times", "20 times", growth <= 20)


def late_require() -> Iterator[Result]:
    """The module is required by a frame. Work that copied the state would grow a hundredfold."""
    times = []
    for count in 1000, 100_000:
        with running(f"all = {{}} for i = 1, {count} do all[i] = {{x = i}} end\n"
                     "function update() if app.frame > 1 then require('m' .. app.frame) end end", modules=12) as sketch:
            times.append(statistics.median(sketch.cpu_ms("step") for _ in range(11)))
    yield Result("A late require: 100,000 tables, against 1,000", f"{times[1] / times[0]:.1f} times", "10 times",
                 times[1] <= 10 * times[0])


def alternated(first: Sketch, second: Sketch, command: str, rounds: int) -> list[tuple[float, float]]:
    """Takes turns, so that whatever else the machine is doing weighs on both."""
    return [(first.cpu_ms(command), second.cpu_ms(command)) for _ in range(rounds)]


def watching() -> Iterator[Result]:
    with running("for i = 1, 200 do require('m' .. i) end", modules=200) as many, running("--") as one:
        time.sleep(0.1)  # a file saved within the last tick of the clock is read, not just looked at
        cost = statistics.median(a - b for a, b in alternated(many, one, "step 100", 11)) / 100
    yield Result("Watching 200 files, a frame", f"{cost:.2f} ms", "1 ms", cost < 1)


SOAK = """
local canvas, sparks = gfx.new_canvas({size}, 8), {{}}
local mesh = gfx.new_mesh({{a_position = {{{{0, 0}}, {{{size}, 0}}, {{0, 9}}}}}})
local shader = gfx.new_shader{{fragment = "uniform float r; void main() {{ gl_FragColor = vec4(r); }}"}}
shader:set("r", 1 / {size})
{top_level}
function update() sparks[app.frame % 50 + 1] = {{version = {version}}} end
function draw() gfx.canvas(canvas); gfx.shader(shader); gfx.draw(mesh); {frame} end
"""
MISTAKES = [{"top_level": "end"}, {"top_level": "oops()"}, {"frame": "oops()"}]


def soak_text(version: int) -> str:
    mistake = MISTAKES[version // 3 % 3] if version % 3 == 2 else {}
    return SOAK.format_map({"version": version, "size": 8 + version % 7, "top_level": "", "frame": "", **mistake})


def soak() -> Iterator[Result]:
    readings = []
    with running(soak_text(0), "--history", "8") as sketch:  # which is full by the first reading
        for version in range(1, 10_001):
            sketch.main.write_text(soak_text(version))
            sketch.command("step")
            if version in (100, 10_000):
                readings.append((sketch.number("gfx.stats().objects"), sketch.number("collectgarbage('count')"),
                                 sketch.resident_mib()))
        log = sketch.log.read_text()
    assert (log.count("reloaded"), log.count("was undone")) == (6667, 3333), log[-2000:]
    objects, lua, resident = zip(*readings)
    yield Result("Soak: live GPU objects", "{:.0f} to {:.0f}".format(*objects), "the same", objects[0] == objects[1])
    for name, (before, after), unit in ("Lua's memory", lua, "KiB"), ("resident memory", resident, "MiB"):
        yield Result(f"Soak: {name}", f"{before:.0f} to {after:.0f} {unit}", "within 10%", after <= before * 1.1)


def watchdog() -> Iterator[Result]:
    busy = "function update() local sum = 0; for i = 1, 1e6 do sum = sum + math.sin(i) end end"
    with running(busy, "--timeout", "2") as watched, running(busy, "--timeout", "0") as free:
        ratio = statistics.median(a / b for a, b in alternated(watched, free, "step", 41))
    yield Result("A busy script with --timeout, against without", f"{ratio:.2f} times", "1.05 times", ratio <= 1.05)


def main() -> int:
    missed = False
    print(f"{'Measure':48}{'Figure':20}Target")
    for measure in saves_seen, reload_work, late_require, watching, soak, watchdog:
        for result in measure():
            print(f"{result.measure:48}{result.figure:20}{result.target}{'' if result.met else '  MISSED'}", flush=True)
            missed |= not result.met
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
