"""The version of OpenGL that Luster asks for, `--devices` and `--device`."""

import os
import re
import subprocess

import pytest

from desktop import desktop
from harness import ROOT, environment, near, open_picture, run, write

__all__ = ["desktop"]
pytestmark = pytest.mark.usefixtures("sketch")

SKETCH = "print(gfx.supports('compute')) function draw() gfx.clear(0.2, 0.4, 0.6) end"
RENDER = ["render", "main.lua", "--size", "8x8", "-o", "out.png"]
# Mesa's software renderer has OpenGL 4.5, and these choose it whatever else the machine has.
SOFTWARE = {"LIBGL_ALWAYS_SOFTWARE": "1", "__GLX_VENDOR_LIBRARY_NAME": "mesa"}


@pytest.fixture
def sketch(in_own_folder):
    write(".", {"main.lua": SKETCH})


@pytest.fixture(scope="module")
def other_driver(tmp_path_factory):
    """The variables that put other_driver.c between Luster and Mesa."""
    library = tmp_path_factory.mktemp("driver") / "other_driver.so"
    subprocess.run(["cc", "-D_GNU_SOURCE", "-shared", "-fPIC", ROOT / "tests/support/preload/other_driver.c",
                    "-o", library], check=True)
    return {**SOFTWARE, "LD_PRELOAD": str(library),
            "ASAN_OPTIONS": os.environ.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0"}


def software_device(env=None):
    return re.search(r"^  (\d+)  (\w+).*, software$", run("--devices", env=env).stdout, re.MULTILINE).groups()


@pytest.mark.parametrize("version, compute", [("4.5", "true"), ("4.3", "true"), ("4.1", "false"), ("3.3", "false")])
def test_a_driver_that_gives_the_exact_version_gives_its_highest(other_driver, desktop, version, compute):
    env = {**desktop.env, **other_driver, "HIGHEST_GL": version.replace(".", "")}
    window, headless = run("--devices", env=env).stdout.splitlines()[:2]
    assert f"OpenGL {version}, on X11 through GLFW 3." in window and headless.endswith(f"OpenGL {version}")
    assert run(*RENDER, env=env).stdout == f"{compute}\n"
    assert run("main.lua", "--size", "8x8", "--quit-after", 1, env=env).stdout == f"{compute}\n"


def test_the_devices_are_listed_with_no_display():
    window, headless, heading, *devices = run("--devices").stdout.splitlines()
    assert window.startswith("Window: unavailable: cannot open a window") and heading == "Devices:"
    assert any(headless.removeprefix("Headless: ") in device for device in devices)


def test_the_list_fails_where_nothing_can_draw():
    done = run("--devices", status=1, env=environment(__EGL_VENDOR_LIBRARY_FILENAMES="none.json"))
    assert done.stdout.endswith("Headless: unavailable: found no EGL driver.\nDevices: none\n")


def test_a_device_is_chosen_by_number_by_name_or_as_software(other_driver):
    env = environment(**other_driver)
    number, name = software_device(env)
    assert int(number) > 0
    for choice in (number, name[1:].upper(), "software"):
        run(*RENDER, "--device", choice, env=env)
        assert near(open_picture("out.png").getpixel((4, 4)), (51, 102, 153))
        os.remove("out.png")


@pytest.mark.parametrize("command", [RENDER, ["check", "main.lua"], ["main.lua", "--headless"]], ids=lambda c: c[0])
@pytest.mark.parametrize("choice", ["99", "-1", "voodoo", "%s"])
def test_a_device_that_is_not_there_gets_the_list(command, choice):
    done = run(*command, "--device", choice, status=1)
    assert f"--device '{choice}' fits no device" in done.stderr
    assert "\n  {}  {}".format(*software_device()) in done.stderr


def test_a_faulty_device_is_not_quietly_replaced(other_driver):
    message = run(*RENDER, "--device", 0, status=1, env=environment(**other_driver)).stderr
    assert "\n  0  unavailable: " in message and not os.path.exists("out.png")


def test_wrong_uses_of_the_option():
    assert "--device needs --headless" in run("main.lua", "--device", "software", status=2).stderr
    assert "--device needs a number" in run(*RENDER, "--device=", status=2).stderr
