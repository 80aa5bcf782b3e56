"""A private Wayland compositor, Sway with no display, and real Luster windows on it.

A test module imports the `compositor` and `on_wayland` fixtures.
"""

import contextlib
import io
import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

from desktop import LiveWindow, running, wait_for
from harness import PATIENCE, environment, open_picture, write

OUTPUT, SCREEN = "HEADLESS-1", (1400, 800)
KEY_F11 = 87  # Linux's code
# Windows float, as they do on most desktops, so that each may choose its size. One titled "tiled" does not.
SETTINGS = f"""
xwayland disable
swaybg_command -
default_border none
default_floating_border none
output * mode {SCREEN[0]}x{SCREEN[1]}
for_window [title="^(?!tiled)"] floating enable
"""


def descendants(node):
    yield node
    for child in node["nodes"] + node["floating_nodes"]:
        yield from descendants(child)


class Compositor:
    def __init__(self, process, folder):
        self.process, self.folder = process, folder
        self.control, self.display = (wait_for(lambda: next(folder.glob(name), None), (folder / "log").read_text)
                                      for name in ("sway-ipc.*", "wayland-?"))

    @property
    def env(self):
        return environment(XDG_RUNTIME_DIR=str(self.folder), XDG_SESSION_TYPE="wayland", SWAYSOCK=str(self.control),
                           WAYLAND_DISPLAY=self.display.name)

    def tool(self, *command):
        return subprocess.run(list(map(str, command)), env=self.env, check=True, capture_output=True,
                              timeout=PATIENCE).stdout

    def sway(self, *words):
        return json.loads(self.tool("swaymsg", "--raw", *words))

    def windows(self):
        return [node for node in descendants(self.sway("-t", "get_tree")) if "pid" in node]

    def set_scale(self, scale, output=OUTPUT):
        self.sway("output", output, "scale", scale)

    def reset(self):
        wait_for(lambda: not self.windows())
        self.set_scale(1)
        self.sway("workspace 1")


class Window(LiveWindow):
    """A run under --control, and its window."""

    def __init__(self, compositor, folder, *arguments):
        super().__init__(folder, *arguments, env=compositor.env)
        self.compositor = compositor

    def find(self):
        self.command("status")
        assert wait_for(self.compositor.windows)[0]["shell"] == "xdg_shell"

    def box(self):
        """In logical units."""
        box = self.compositor.windows()[0]["rect"]
        return box["x"], box["y"], box["width"], box["height"]

    def size(self):
        return self.box()[2:]

    def wait_for_size(self, *size):
        wait_for(lambda: self.size() == size, lambda: f"its size is {self.size()}\n{self.log}")

    def shown(self):
        """The pixels that the compositor displays in the window."""
        file = self.compositor.tool("grim", "-t", "ppm", "-g", "{},{} {}x{}".format(*self.box()), "-")
        return open_picture(io.BytesIO(file)).convert("RGB")

    def press_f11(self):
        """GLFW goes by key codes, which wtype hands out in order, so other keys are released to use up the first."""
        others = [word for code in range(1, KEY_F11) for word in ("-p", f"U{0x100 + code:04X}")]
        self.compositor.tool("wtype", *others, "-k", "F11")

    def hide(self):
        self.compositor.sway("workspace 9")
        wait_for(lambda: not self.compositor.windows()[0]["visible"])

    def reveal(self):
        self.compositor.sway("workspace 1")


@contextlib.contextmanager
def open_compositor(outputs=1):
    # Sway will not run as root, and another user cannot reach pytest's folders.
    user = {"user": 65534, "group": 65534, "extra_groups": []} if os.geteuid() == 0 else {}
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write(folder, {"config": SETTINGS})
        if user:
            shutil.chown(folder, user["user"], user["group"])
        env = {"PATH": os.environ["PATH"], "XDG_RUNTIME_DIR": name, "WLR_BACKENDS": "headless",
               "WLR_HEADLESS_OUTPUTS": str(outputs), "WLR_RENDERER": "pixman", "WLR_LIBINPUT_NO_DEVICES": "1"}
        command = ["sway", "--config", folder / "config"]
        with open(folder / "log", "w") as log, running(*command, env=env, stderr=log, **user) as process:
            sway = Compositor(process, folder)
            # A keyboard that stays, so that windows are already listening when another one types.
            with running("wtype", "-s", str(24 * 3600 * 1000), env=sway.env):
                wait_for(lambda: sway.sway("-t", "get_inputs"))
                yield sway


@pytest.fixture(scope="module")
def compositor():
    with open_compositor() as sway:
        yield sway


@contextlib.contextmanager
def open_window(compositor, folder, main, *options):
    """`main` is main.lua's text, or the path of a file to run."""
    if isinstance(main, str):
        write(folder, {"main.lua": main})
    window = Window(compositor, folder, "main.lua" if isinstance(main, str) else main, "--timeout", PATIENCE, *options)
    with contextlib.closing(window):
        window.find()
        yield window


@pytest.fixture
def on_wayland(compositor, tmp_path):
    """Opens a window, as open_window does."""
    compositor.reset()
    with contextlib.ExitStack() as cleanup:
        yield lambda *arguments: cleanup.enter_context(open_window(compositor, tmp_path, *arguments))
