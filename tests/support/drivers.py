"""`pytest --driver NAME` runs the drawing tests on another of Mesa's drivers, or in a window on Wayland."""

import os
import re
import shutil
import tempfile
from pathlib import Path
from typing import NamedTuple

import pytest

from compositor import open_compositor
from harness import LUSTER, run

IN_USE = pytest.StashKey()


class Driver(NamedTuple):
    variables: dict
    proof: str  # a pattern for the line of `luster --devices` that shows it to be in use
    marker: str  # of the tests to run


DRIVERS = {
    # Vulkan's layer for choosing a device prints errors where there is no desktop session.
    "zink": Driver({"LIBGL_ALWAYS_SOFTWARE": "1", "GALLIUM_DRIVER": "zink", "NODEVICE_SELECT": "1"},
                   r"Headless: zink\b.*", "drawing"),
    "opengl-3.3": Driver({"MESA_GL_VERSION_OVERRIDE": "3.3", "MESA_GLSL_VERSION_OVERRIDE": "330"},
                         r"Headless: .*, OpenGL 3\.3", "drawing"),
    "wayland": Driver({}, r"Window: .*, on Wayland through .*", "wayland"),
}


def pytest_addoption(parser):
    parser.addoption("--driver", choices=DRIVERS, help="run only the drawing tests, on this driver or platform")
    parser.addoption("--glfw", type=Path, help="with --driver, a libglfw.so.3 to load in place of the system's")


def devices(driver):
    if driver.marker != "wayland":
        return run("--devices").stdout
    with open_compositor() as compositor:
        return run("--devices", env=compositor.env).stdout


def use_glfw(config, library):
    """The copy is alone in its folder, so that the library's neighbours do not replace the system's too."""
    folder = tempfile.TemporaryDirectory()
    config.add_cleanup(folder.cleanup)
    shutil.copy(library, Path(folder.name) / "libglfw.so.3")
    os.environ["LD_LIBRARY_PATH"] = os.pathsep.join(filter(None, [folder.name, os.environ.get("LD_LIBRARY_PATH")]))


def pytest_configure(config):
    """Refuses to start on anything but the chosen driver, where a pass would prove nothing."""
    name = config.getoption("driver")
    if not name or hasattr(config, "workerinput"):  # workers inherit the environment
        return
    shader_cache = LUSTER.parent / "drivers" / name
    shader_cache.mkdir(parents=True, exist_ok=True)
    os.environ.update(DRIVERS[name].variables, MESA_SHADER_CACHE_DIR=str(shader_cache))
    if library := config.getoption("glfw"):
        use_glfw(config, library)
    report = devices(DRIVERS[name])
    if not (found := re.search(f"^{DRIVERS[name].proof}$", report, re.MULTILINE)):
        raise pytest.UsageError(f"Luster is not running on {name}:\n{report}")
    config.stash[IN_USE] = found[0]


def pytest_report_header(config):
    return config.stash.get(IN_USE, [])


def select_for_driver(config, items):
    name = config.getoption("driver")

    def is_chosen(item):
        return item.get_closest_marker(DRIVERS[name].marker) if name else not item.get_closest_marker("wayland")

    config.hook.pytest_deselected(items=[item for item in items if not is_chosen(item)])
    items[:] = filter(is_chosen, items)
