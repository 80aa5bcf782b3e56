"""Shows that a job's cost follows its size. Prints a table, and exits with 1 if any job grows too fast.

Each job runs at a quarter of its size and at its size, on Mesa's do-nothing driver. Names given on the
command line choose among the jobs.
"""

import os
import struct
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

LUSTER = Path(__file__).resolve().parent.parent / os.environ.get("LUSTER_BUILD", "build") / "luster"
ROUNDS = 5
# Four times the size should cost 4 times as much, or a little more as the processor's caches fill; 16 is quadratic.
MOST_RATIO = 8

PIXEL = struct.pack("<3B5x4H2B3B", 0, 0, 2, 0, 0, 1, 1, 24, 0, 0, 0, 255)  # a TGA file
MESH = "gfx.new_mesh{ a_position = { {0, 0}, {0, i}, {i, 0} } }"


@dataclass
class Job:
    name: str
    size: int
    sketch: str  # N is the size
    files: tuple[str, bytes] | None = None  # the extension and contents of 1.EXT to N.EXT
    frames: int = 1
    options: tuple[str, ...] = ()


def keeping(expression: str) -> str:
    return f"kept = {{}} for i = 1, N do kept[i] = {expression} end"


def each_frame(statement: str) -> str:
    return f" function draw() for i = 1, N do {statement} end end"


def then_saved(sketch: str) -> str:
    """The sketch edits its own file in the first frame, so that the second takes a save."""
    return sketch + " function draw() if app.frame == 0 then io.open('main.lua', 'a'):write(' --'):close() end end"


JOBS = [
    Job("meshes", 16_000, keeping(MESH)),
    Job("canvases", 10_000, keeping("gfx.new_canvas(64, 64)")),
    Job("canvases near the cap", 10_000, keeping("gfx.new_canvas(64, 64, { samples = 1 })"),
        options=("--max-gpu-memory", "200")),
    Job("buffers", 16_000, keeping("gfx.new_buffer('float', 1000)")),
    Job("meshes kept by a save", 16_000, then_saved(
        keeping("gfx.new_buffer('vec2', 3)") + " for i = 1, N do kept[-i] = gfx.new_mesh{ a_position = kept[i] } end"),
        frames=2),
    Job("textures by name", 4_000, keeping("i .. '.tga'") + each_frame("gfx.load_texture(kept[i])"), ("tga", PIXEL),
        frames=60),
    Job("textures released", 16_000, keeping("gfx.load_texture(i .. '.tga')") +
        " for i = 1, N do kept[i]:release() end", ("tga", PIXEL)),
    Job("shaders", 1_000, keeping("gfx.load_shader(i .. '.frag')"),
        ("frag", b"uniform float k; // = 1 [0, 2]\nvoid main() { gl_FragColor = vec4(k); }")),
    Job("modules", 8_000, keeping("require(tostring(i))"), ("lua", b"return { f = function() end }")),
    Job("parameters", 4_000, keeping("'p' .. i") + each_frame("param.slider(kept[i], 1, 0, 2)"), frames=200),
    Job("warnings", 40_000, "shader = gfx.new_shader{ fragment = 'void main() { gl_FragColor = vec4(1); }' }" +
        each_frame("shader:set('missing' .. i, 1)")),
    Job("combining marks", 30_000,
        "function draw() gfx.text(app.frame .. 'e' .. ('\\u{301}'):rep(N), 0, 30) end", frames=30),
]


def seconds(job: Job, size: int, folder: Path) -> float:
    """The processor time of one run."""
    (folder / "main.lua").write_text(f"local N = {size} {job.sketch}")
    command = [str(LUSTER), "main.lua", "--headless", "--size", "64x64", "--no-vsync", "--timeout", "0",
               "--quit-after", str(job.frames)]
    with (folder / "log").open("w") as log:
        process = subprocess.Popen([*command, *job.options], cwd=folder, stderr=log,
                                   env=dict(os.environ, GALLIUM_NOOP="1"))
        _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, (folder / "log").read_text()[-2000:]
    return usage.ru_utime + usage.ru_stime


def measure(job: Job) -> tuple[float, float]:
    """The least times at a quarter of the size and at the size, beyond that of the job with nothing to do."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        if job.files:
            for index in range(1, job.size + 1):
                (folder / f"{index}.{job.files[0]}").write_bytes(job.files[1])
        rounds = [[seconds(job, size, folder) for size in (0, job.size // 4, job.size)] for _ in range(ROUNDS)]
    empty, small, large = map(min, zip(*rounds))
    return small - empty, large - empty


def main() -> int:
    missed = False
    print(f"{'Job':24}{'Size':>8}{'A quarter':>12}{'Whole':>12}{'Ratio':>8}")
    for job in JOBS:
        if sys.argv[1:] and job.name not in sys.argv[1:]:
            continue
        small, large = measure(job)
        met = large <= MOST_RATIO * small
        missed |= not met
        print(f"{job.name:24}{job.size:8}{small * 1000:9.0f} ms{large * 1000:9.0f} ms{large / small:8.1f}"
              f"{'' if met else '  MISSED'}", flush=True)
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
