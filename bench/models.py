"""Loads a million-triangle OBJ with Luster and with Assimp. Prints a table, and exits with 1 if a target is missed."""

import ctypes
import ctypes.util
import math
import os
import re
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

LUSTER = Path(__file__).resolve().parent.parent / os.environ.get("LUSTER_BUILD", "build") / "luster"
ROUNDS = 7
# Assimp's post-processing steps. It needs all three to give what Luster's reader does.
TRIANGULATE, JOIN_VERTICES, SMOOTH_NORMALS = 0x8, 0x2, 0x40


@dataclass
class Cost:
    seconds: float
    mib: float


def write_terrain(path: Path, columns: int, rows: int, bare: bool) -> int:
    """Writes rolling ground, with texture coordinates and normals unless bare. Returns its count of triangles."""
    with path.open("w") as stream:
        for row in range(rows + 1):
            for column in range(columns + 1):
                x, z = column / 50, row / 50
                slope_x, slope_z = math.cos(x) * math.cos(z), -math.sin(x) * math.sin(z)
                length = math.hypot(slope_x, 1, slope_z)
                stream.write(f"v {x:.6f} {math.sin(x) * math.cos(z):.6f} {z:.6f}\n")
                if not bare:
                    stream.write(f"vt {column / columns:.6f} {row / rows:.6f}\n"
                                 f"vn {-slope_x / length:.4f} {1 / length:.4f} {-slope_z / length:.4f}\n")
        for row in range(rows):
            for near in range(row * (columns + 1) + 1, (row + 1) * (columns + 1)):
                a, b, c, d = (str(i) if bare else f"{i}/{i}/{i}"
                              for i in (near, near + 1, near + columns + 2, near + columns + 1))
                stream.write(f"f {a} {d} {c}\nf {a} {c} {b}\n")
    return 2 * columns * rows


def status_mib(process: int, field: str) -> float:
    found = re.search(rf"{field}:\s*(\d+) kB", Path(f"/proc/{process}/status").read_text())
    assert found
    return int(found[1]) / 1024


def processor_seconds(process: int) -> float:
    """Over all threads, and in the kernel too."""
    clock = ctypes.c_int()
    assert ctypes.CDLL(None).clock_getcpuclockid(process, ctypes.byref(clock)) == 0
    return time.clock_gettime(clock.value)


def measure(command: list[str], folder: Path, request: str, success: str) -> Cost:
    """Times one request to a program that has already answered an empty one, and sees how far its memory rose."""
    with subprocess.Popen(command, cwd=folder, text=True, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        assert process.stdin and process.stdout
        print("step", file=process.stdin, flush=True)
        process.stdout.readline()
        before, start = status_mib(process.pid, "VmRSS"), processor_seconds(process.pid)
        print(request, file=process.stdin, flush=True)
        answer = process.stdout.readline()
        cost = Cost(processor_seconds(process.pid) - start, status_mib(process.pid, "VmHWM") - before)
    assert success in answer, answer
    return cost


def with_luster(model: Path, triangles: int) -> Cost:
    (model.parent / "main.lua").write_text("function draw() end\n")
    return measure([str(LUSTER), "main.lua", "--headless", "--control", "--size", "64x48"], model.parent,
                   f"eval gfx.load_model('{model.name}'):triangle_count()", f'"{triangles}"')


def with_assimp(model: Path, steps: int) -> Cost:
    return measure([sys.executable, str(Path(__file__).resolve()), "--assimp", str(steps)], model.parent, model.name,
                   "loaded")


def serve_assimp(steps: int) -> None:
    library = ctypes.CDLL(ctypes.util.find_library("assimp"))
    library.aiImportFile.restype = ctypes.c_void_p
    for line in sys.stdin:
        print("loaded" if library.aiImportFile(line.strip().encode(), steps) else "failed", flush=True)


def least(costs: tuple[Cost, ...]) -> Cost:
    return Cost(min(cost.seconds for cost in costs), min(cost.mib for cost in costs))


def compare(bare: bool) -> tuple[Cost, Cost, Cost, float]:
    """Prints and returns the costs for Luster, Assimp and Luster on the small file; and the files' ratio in size."""
    with tempfile.TemporaryDirectory() as folder:
        large, small = Path(folder, "large.obj"), Path(folder, "small.obj")
        many, few = write_terrain(large, 1000, 500, bare), write_terrain(small, 250, 200, bare)
        rounds = [(with_luster(large, many), with_assimp(large, TRIANGULATE), with_luster(small, few))
                  for _ in range(ROUNDS)]
        thorough = with_assimp(large, TRIANGULATE | JOIN_VERTICES | SMOOTH_NORMALS)
        file_ratio = large.stat().st_size / small.stat().st_size
    luster, assimp, tenth = map(least, zip(*rounds))
    print("Positions alone" if bare else "With texture coordinates and normals")
    for name, cost in (("Luster", luster), ("Assimp, triangles only", assimp), ("Assimp, the same work", thorough),
                       ("Luster, a tenth of the triangles", tenth)):
        print(f"  {name:34}{cost.seconds:7.3f} s{cost.mib:7.0f} MiB")
    return luster, assimp, tenth, file_ratio


def main() -> int:
    compare(bare=True)
    luster, assimp, tenth, file_ratio = compare(bare=False)
    speed, memory, growth = assimp.seconds / luster.seconds, luster.mib / assimp.mib, luster.seconds / tenth.seconds
    linear = 1.25 * file_ratio
    results = [("Speed against triangles only", speed, "at least 4", speed >= 4),
               ("Memory against triangles only", memory, "at most 0.5", memory <= 0.5),
               (f"Time for {file_ratio:.1f} times the file", growth, f"at most {linear:.1f}", growth <= linear)]
    for name, ratio, target, met in results:
        print(f"  {name:34}{ratio:7.2f} x   {target:14}{'met' if met else 'MISSED'}")
    return 0 if all(met for *_, met in results) else 1


if __name__ == "__main__":
    if sys.argv[1:2] == ["--assimp"]:
        serve_assimp(int(sys.argv[2]))
    else:
        sys.exit(main())
