"""Times each template in a window, at default settings, against the first release's build in the same run.

Needs a display, and the repository's history. Exits with 1 if a target is missed.
"""

import statistics
import subprocess
import sys
import time
from pathlib import Path

from drawing import BUILD, HERE

FIRST_RELEASE = "e13895e"
# The most that a frame may take, as a share of the first release's. Two equal runs differ by up to 5%.
TARGETS = {"2d": 0.6, "particles": 0.6, "post": 0.6, "3d": 1.05, "shader": 1.05}
FRAMES, ROUNDS = 40, 7


def build_first_release() -> Path:
    folder = BUILD / FIRST_RELEASE
    if not (folder / "Makefile").exists():
        source = subprocess.check_output(["git", "archive", FIRST_RELEASE], cwd=HERE.parent)
        folder.mkdir(exist_ok=True)
        subprocess.run(["tar", "-x", "-C", folder], input=source, check=True)
    subprocess.run(["make", "-C", folder, "BUILD=build"], check=True, stdout=subprocess.DEVNULL)
    return folder


def seconds(build: Path, sketch: Path, frames: int) -> float:
    start = time.perf_counter()
    subprocess.run([build / "luster", sketch, "--fps", "60", "--no-vsync", "--quit-after", str(frames)], check=True)
    return time.perf_counter() - start


def frame_ms(build: Path, sketch: Path) -> float:
    return (seconds(build, sketch, FRAMES + 1) - seconds(build, sketch, 1)) / FRAMES * 1000


def main() -> int:
    first, missed = build_first_release(), 0
    for name, target in TARGETS.items():
        sides = [(first / "build", first / "templates" / name), (BUILD, HERE.parent / "templates" / name)]
        for side in sides:
            seconds(*side, 1)  # warms the shader cache
        turns = [[frame_ms(*side) for side in sides] for _ in range(ROUNDS)]
        then, now = (statistics.median(column) for column in zip(*turns))
        share = statistics.median(ours / theirs for theirs, ours in turns)
        missed += share > target
        print(f"{name:10} first release {then:6.1f} ms  now {now:6.1f} ms  {share:.2f}  target {target}  "
              f"{'ok' if share <= target else 'SHORT'}", flush=True)
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
