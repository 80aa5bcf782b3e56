"""Times a 1080p export against rendering alone and encoding alone. Exits with 1 if any case misses the target."""

import argparse
import os
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
LUSTER = ROOT / os.environ.get("LUSTER_BUILD", "build") / "luster"
WIDTH, HEIGHT, TARGET = 1920, 1080, 1.1
CORES = len(os.sched_getaffinity(0))

# Stands in for ffmpeg once, to keep the very arguments and frames that an export gives it. It passes the trial.
TAP = """#!/bin/sh
case $* in *"-f null"*) exit ;; esac
printf '%s\\0' "$@" > arguments
exec cat > frames
"""


@dataclass
class Case:
    name: str
    source: str
    environment: dict[str, str] = field(default_factory=dict)


CASES = [
    Case("2D sketch", "scripts/particles.lua"),
    Case("Heavy shader", "shaders/examples/raymarch.glsl"),
    # Mesa's do-nothing driver stands in for a fast GPU. Its frames are blank, and so cheap to encode.
    Case("2D sketch, no driver", "scripts/particles.lua", {"GALLIUM_NOOP": "1"}),
    Case("Waiting, no driver", "bench/waiting.lua", {"GALLIUM_NOOP": "1"}),
]


@dataclass
class Timing:
    wall: float
    cpu: float

    def __str__(self) -> str:
        return f"{self.wall:.2f} ({self.cpu:.2f})"


def children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def timed(command: list[str], folder: Path, environment: dict[str, str], source: Path = Path(os.devnull)) -> Timing:
    with source.open("rb") as standard_input:
        wall, cpu = time.perf_counter(), children_cpu()
        subprocess.run(command, cwd=folder, env={**os.environ, **environment}, stdin=standard_input, check=True)
        return Timing(time.perf_counter() - wall, children_cpu() - cpu)


def tapped_encoder(export: list[str], folder: Path, environment: dict[str, str]) -> list[str]:
    """Leaves the export's frames in `folder`/frames, and returns its ffmpeg command. Also warms the shader cache."""
    tap = folder / "tap" / "ffmpeg"
    tap.parent.mkdir()
    tap.write_text(TAP)
    tap.chmod(0o755)
    timed(export, folder, {**environment, "PATH": f"{tap.parent}{os.pathsep}{os.environ['PATH']}"})
    os.sync()  # or the frames go to disk during a timed run
    return ["ffmpeg", *(folder / "arguments").read_text().split("\0")[:-1]]


def median(timings: tuple[Timing, ...]) -> Timing:
    return Timing(statistics.median(each.wall for each in timings), statistics.median(each.cpu for each in timings))


def measure(case: Case, frames: int, rounds: int, extension: str) -> list[Timing]:
    """Rendering, encoding and the export take turns, so that whatever else the machine is doing weighs on all."""
    scene = [str(ROOT / case.source), "--size", f"{WIDTH}x{HEIGHT}", "--fps", "50"]
    render = [str(LUSTER), *scene, "--headless", "--no-vsync", "--timeout", "0", "--quit-after", str(frames)]
    export = [str(LUSTER), "render", *scene, "--frames", f"0:{frames}", "-o", f"out.{extension}"]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        encode = tapped_encoder(export, folder, case.environment)
        assert (folder / "frames").stat().st_size == frames * WIDTH * HEIGHT * 4
        runs = [(timed(render, folder, case.environment), timed(encode, folder, {}, folder / "frames"),
                 timed(export, folder, case.environment)) for _ in range(rounds)]
    return [median(timings) for timings in zip(*runs)]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--frames", type=int, default=60, help="each takes 8 MB in the temporary folder")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--format", choices=["mp4", "webm", "gif"], default="mp4")
    parser.add_argument("--case", choices=[case.name for case in CASES])
    options = parser.parse_args()
    if not shutil.which("ffmpeg"):
        parser.error("ffmpeg is not installed")
    print(f"{options.frames} frames of {WIDTH}x{HEIGHT} {options.format} on {CORES} cores; seconds (CPU seconds).")
    print(f"Ratio: the export over the slower of the two alone; the target is {TARGET:.2f}.")
    print("Work: the export's CPU seconds over those of the two together.")
    print("Floor: the least ratio that these cores allow, given the CPU seconds of the two.\n")
    print(f"{'Case':24}{'Rendering':16}{'Encoding':16}{'Export':16}{'Work':7}{'Floor':7}Ratio")
    missed = False
    for case in CASES:
        if options.case not in (None, case.name):
            continue
        render, encode, export = measure(case, options.frames, options.rounds, options.format)
        slower, both_cpu = max(render.wall, encode.wall), render.cpu + encode.cpu
        ratio, work, floor = export.wall / slower, export.cpu / both_cpu, max(both_cpu / CORES / slower, 1)
        print(f"{case.name:24}{render!s:16}{encode!s:16}{export!s:16}{work:<7.2f}{floor:<7.2f}{ratio:.2f}"
              f"{'' if ratio <= TARGET else '  MISSED'}", flush=True)
        missed |= ratio > TARGET
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
