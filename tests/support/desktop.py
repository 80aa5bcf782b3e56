"""A private X server with a window manager, and real Luster windows on it.

A test module imports the `desktop` and `windowed` fixtures.
"""

import contextlib
import os
import re
import shlex
import subprocess
import time

import pytest
from PIL import ImageGrab

from harness import PATIENCE, Session, environment, near, write

SCREEN = (1440, 480)  # wider than the default window
# No key or mouse bindings, so that every event reaches the window, and no animation.
OPENBOX_SETTINGS = """<openbox_config xmlns="http://openbox.org/3.4/rc">
  <theme><animateIconify>no</animateIconify></theme><keyboard/><mouse/>
</openbox_config>"""


def wait_for(condition, explain=lambda: "it never happened"):
    """Returns the first true result of `condition`."""
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, explain()
        time.sleep(0.01)
    return result


@contextlib.contextmanager
def running(*command, **options):
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


class Desktop:
    def __init__(self, display, folder):
        self.display = display
        # With no runtime folder to look in, GLFW finds no Wayland compositor to prefer.
        self.env = environment(DISPLAY=display, XDG_RUNTIME_DIR=str(folder), XDG_CACHE_HOME=str(folder))

    def tool(self, *command):
        return subprocess.run(list(map(str, command)), env=self.env, check=True, capture_output=True, text=True,
                              timeout=PATIENCE).stdout

    def xdotool(self, *words):
        return self.tool("xdotool", *words)

    def managed_windows(self):
        return re.findall(r"0x[0-9a-f]+", self.tool("xprop", "-root", "_NET_CLIENT_LIST"))

    def set_dpi(self, dpi):
        """Applies to the windows that open afterwards."""
        self.tool("xprop", "-root", "-f", "RESOURCE_MANAGER", "8s", "-set", "RESOURCE_MANAGER", f"Xft.dpi: {dpi}")

    def reset(self):
        wait_for(lambda: not self.managed_windows())
        self.set_dpi(96)
        self.tool("setxkbmap", "us")
        self.xdotool("mousemove", 0, 0)


class LiveWindow(Session):
    """A run under --control, with a window on any system. A subclass supplies `shown`."""

    def wait_to_show(self, colors):
        """`colors` maps positions to what must be there."""
        def seen():
            picture = self.shown()
            return [picture.getpixel(at) if at[0] < picture.width and at[1] < picture.height else (-9,)
                    for at in colors]

        wait_for(lambda: all(map(near, seen(), colors.values())), lambda: f"it shows {seen()}\n{self.log}")

    def wait_until(self, code, value="true"):
        wait_for(lambda: self.eval(code) == value, lambda: f"{code} is {self.eval(code)}\n{self.log}")

    def status(self, field):
        return self.command("status")[field]

    def wait_for_frames(self, count=3):
        start = self.status("frame")
        wait_for(lambda: self.status("frame") >= start + count)


class Window(LiveWindow):
    """A run under --control, and its window, which has the focus. Positions are pixels from its top left."""

    def __init__(self, desktop, folder, *arguments):
        super().__init__(folder, *arguments, env=desktop.env)
        self.desktop = desktop

    def find(self):
        self.command("status")
        self.id = int(wait_for(self.desktop.managed_windows)[0], 16)
        self.activate()

    def activate(self):
        self.desktop.xdotool("windowactivate", "--sync", self.id)
        wait_for(lambda: f"{self.id:#x}" in self.desktop.tool("xprop", "-root", "_NET_ACTIVE_WINDOW"))

    def box(self):
        facts = self.desktop.tool("xwininfo", "-id", self.id)
        return [int(re.search(rf"{name}: +(-?\d+)", facts)[1])
                for name in ("Absolute upper-left X", "Absolute upper-left Y", "Width", "Height")]

    def size(self):
        return tuple(self.box()[2:])

    def property(self, name):
        return self.desktop.tool("xprop", "-notype", "-id", self.id, name)

    def shown(self):
        """What the X server displays in the window."""
        x, y, width, height = self.box()
        return ImageGrab.grab((x, y, x + width, y + height), xdisplay=self.desktop.display)

    def keys(self, *names):
        self.desktop.xdotool("key", "--delay", 4, *names)

    def move_mouse(self, x, y):
        left, top = self.box()[:2]
        self.desktop.xdotool("mousemove", left + x, top + y)

    def resize(self, width, height):
        self.desktop.xdotool("windowsize", self.id, width, height)

    def minimize(self):
        self.desktop.xdotool("windowminimize", self.id)
        wait_for(lambda: "Iconic" in self.property("WM_STATE"))

    def press_close_button(self):
        self.desktop.tool("wmctrl", "-i", "-c", hex(self.id))


@contextlib.contextmanager
def open_desktop(folder, size=SCREEN):
    write(folder, {"openbox.xml": OPENBOX_SETTINGS})
    reader, writer = os.pipe()
    with running("Xvfb", "-displayfd", str(writer), "-screen", "0", "{}x{}x24".format(*size), "-nolisten", "tcp",
                 "-noreset", pass_fds=[writer], env=environment()):
        os.close(writer)
        with open(reader) as announcement:
            number = announcement.readline().strip()
        assert number, "Xvfb did not start"
        screen = Desktop(f":{number}", folder)
        with running("openbox", "--sm-disable", "--config-file", folder / "openbox.xml",
                     "--startup", shlex.join(["touch", str(folder / "ready")]), env=screen.env):
            wait_for((folder / "ready").exists)
            yield screen


@pytest.fixture(scope="module")
def desktop(tmp_path_factory):
    with open_desktop(tmp_path_factory.mktemp("desktop")) as screen:
        yield screen


@pytest.fixture
def windowed(desktop, tmp_path):
    """Opens a window on `main`, which is main.lua's text or a dict of files led by the one to run."""
    desktop.reset()
    with contextlib.ExitStack() as cleanup:
        def start(main, *options):
            files = main if isinstance(main, dict) else {"main.lua": main}
            write(tmp_path, files)
            window = Window(desktop, tmp_path, next(iter(files)), "--timeout", PATIENCE, *options)
            cleanup.callback(window.close)
            window.find()
            return window

        yield start
