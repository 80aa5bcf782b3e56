"""Runs the program as a user would: from the command line, or through --control."""

import functools
import io
import json
import os
import select
import subprocess
import tempfile
import time
from pathlib import Path

import numpy
from PIL import Image

ROOT = Path(__file__).resolve().parents[2]
LUSTER = ROOT / os.environ.get("LUSTER_BUILD", "build") / "luster"
# Each of these sketches asserts, at its top level or in its first frames.
ASSERTING_SKETCHES = sorted((ROOT / "tests/sketches").glob("*.lua"))
# Only a hang takes this long, even under a sanitizer on a busy machine.
PATIENCE = 60
# Mesa answers a call that OpenGL forbids with this warning from Luster.
DRIVER_REFUSAL = "the driver refused a call"


def found(what):
    """Where this system keeps a font, or what it calls Lua, as the build found it."""
    return subprocess.check_output(["sh", ROOT / "tools/find.sh", what], text=True).rstrip("\n")


def environment(**extra):
    """Keeps a test away from the user's display, speaker, microphone and JACK server."""
    kept = {name: value for name, value in os.environ.items() if name not in ("DISPLAY", "WAYLAND_DISPLAY")}
    return {**kept, "SDL_AUDIODRIVER": "dummy", "JACK_DEFAULT_SERVER": "luster-none", **extra}


def run(*arguments, cwd=None, status=0, env=None):
    """Runs to the end, checks the exit status, and returns the finished process."""
    done = subprocess.run([LUSTER, *map(str, arguments)], cwd=cwd, env=env or environment(), text=True,
                          errors="replace", stdin=subprocess.DEVNULL, capture_output=True, timeout=PATIENCE)
    assert done.returncode == status, done.stderr
    assert DRIVER_REFUSAL not in done.stderr
    return done


def open_picture(path):
    with Image.open(path) as picture:
        return picture.convert("RGBA")


def render(*arguments, cwd=None):
    """Returns the picture of `luster render`."""
    with tempfile.TemporaryDirectory() as folder:
        run("render", *arguments, "-o", f"{folder}/out.png", cwd=cwd)
        return open_picture(f"{folder}/out.png")


def write(folder, files):
    for name, contents in files.items():
        path = Path(folder) / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(contents if isinstance(contents, bytes) else contents.encode())


@functools.cache
def supports(feature):
    with tempfile.TemporaryDirectory() as folder:
        write(folder, {"main.lua": f"print(gfx.supports('{feature}'))"})
        return run("render", "main.lua", "--size", "8x8", "-o", "out.png", cwd=folder).stdout == "true\n"


def files_in(folder):
    """Every file and link below it, by its path from there."""
    return {str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_symlink() or not path.is_dir()}


def png(pixels):
    """A PNG file's bytes, from rows of pixels, or 16x16 of one colour."""
    is_plain = isinstance(pixels, (str, tuple))
    picture = Image.new("RGB", (16, 16), pixels) if is_plain else Image.fromarray(numpy.asarray(pixels, numpy.uint8))
    picture.save(file := io.BytesIO(), "png")
    return file.getvalue()


def near(pixel, expected, tolerance=2):
    return all(abs(channel - wanted) <= tolerance for channel, wanted in zip(pixel, expected))


def wait_until_busy(process):
    """Returns once its main thread has run for five more ticks, which takes it well past a print."""
    def ticks():
        assert process.poll() is None
        return int(Path(f"/proc/{process.pid}/task/{process.pid}/stat").read_text().rpartition(")")[2].split()[11])
    start = ticks()
    while ticks() < start + 5:
        time.sleep(0.01)


class Session:
    """A live run under --control, in `folder`."""

    def __init__(self, folder, *arguments, env=None):
        self.folder = Path(folder)
        self.errors_file = tempfile.NamedTemporaryFile()
        self.process = subprocess.Popen([LUSTER, *map(str, arguments), "--control"], cwd=folder,
                                        env=env or environment(), stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                                        stderr=self.errors_file)

    @property
    def log(self):
        return Path(self.errors_file.name).read_text(errors="replace")

    def send(self, line):
        self.process.stdin.write(line.encode() + b"\n")
        self.process.stdin.flush()
        assert select.select([self.process.stdout], [], [], PATIENCE)[0], f"no answer to {line}\n{self.log}"
        answer = self.process.stdout.readline()
        assert answer, f"the program ended at {line}\n{self.log}"
        return json.loads(answer)

    def command(self, line):
        answer = self.send(line)
        assert answer["ok"], answer
        return answer

    def step(self, count=1):
        self.command(f"step {count}")

    def eval(self, code):
        return self.command(f"eval {code}")["value"]

    def errors(self):
        return self.command("status")["errors"]

    def picture(self):
        with tempfile.TemporaryDirectory() as folder:
            self.command(f"screenshot {folder}/shot.png")
            return open_picture(f"{folder}/shot.png")

    def save(self, name, contents):
        write(self.folder, {name: contents})

    def close(self, status=0):
        """Ends the input, and checks that the program leaves cleanly."""
        if self.process.stdin.closed:
            return
        try:
            self.process.communicate(timeout=PATIENCE)
        finally:
            self.process.kill()
        assert self.process.returncode == status, self.log
        assert DRIVER_REFUSAL not in self.log
