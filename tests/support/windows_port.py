"""Under `pytest --port windows` the harness runs the unpacked zip, under Wine on a private X server."""

import contextlib
import os
import shlex
import subprocess
import tempfile
import zipfile
from pathlib import Path

import pytest

import harness
from desktop import open_desktop

BUILD = harness.LUSTER.parent / "windows"
# The zip goes where a user with such a name would put it.
INSTALLED = "Zoë's 工具"
HOME_VARIABLE = "LUSTER_WINE_HOME"


def home():
    return Path(os.environ[HOME_VARIABLE])


def unpacked():
    return home() / INSTALLED / "luster"


def on_drive(path):
    """As Windows spells it. Wine's drive Z is the root."""
    return "Z:" + str(path).replace("/", "\\")


def write_starter(path, command, variables):
    settings = "".join(f"export {name}={shlex.quote(str(value))}\n" for name, value in variables.items())
    path.write_text(f'#!/bin/sh\n{settings}exec {command} "$@"\n')
    path.chmod(0o755)


def wine_command():
    """Debian's Wine fails about one start in thousands, when its heap lands at random on an address that it needs."""
    fixed = ["setarch", "--addr-no-randomize"]
    return [*fixed, "wine"] if subprocess.run([*fixed, "true"], capture_output=True).returncode == 0 else ["wine"]


def start_wine(cleanup, folder):
    """Leaves two commands in the folder: `wine`, and `luster`, which runs luster.exe with it."""
    screen = cleanup.enter_context(open_desktop(folder))
    variables = {"WINEPREFIX": folder / "prefix", "WINEDEBUG": "-all", "DISPLAY": screen.display, "LC_ALL": "C.UTF-8",
                 "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe=", "XDG_CACHE_HOME": folder}
    env = harness.environment(**{name: str(value) for name, value in variables.items()})
    wine = wine_command()
    write_starter(folder / "wine", shlex.join(wine), variables)
    write_starter(folder / "luster", shlex.join([*wine, on_drive(unpacked() / "luster.exe")]), variables)
    os.environ.update(LUSTER_WINE_DISPLAY=screen.display, WINEPATH=on_drive(BUILD / "ffmpeg"))

    def quietly(*command):
        """Wine's services outlive the command that starts them, and would keep its pipes open."""
        subprocess.run(command, env=env, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL,
                       stderr=subprocess.DEVNULL, timeout=3 * harness.PATIENCE, check=command[-1] != "--kill")

    (folder / "prefix").mkdir()
    quietly("wineserver", "--persistent")
    cleanup.callback(quietly, "wineserver", "--kill")
    quietly(*wine, "wineboot", "--init")
    # The desktop's process ends soon after the last window, and each start of it takes a second.
    keeper = subprocess.Popen([folder / "luster", "keeper.lua", "--headless", "--size", "8x8", "--control"], cwd=folder,
                              stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
    cleanup.callback(keeper.communicate, timeout=harness.PATIENCE)
    keeper.stdin.write(b"pause\n")
    keeper.stdin.flush()
    assert keeper.stdout.readline(), "luster.exe does not start"


def pytest_configure(config):
    if not hasattr(config, "workerinput"):  # workers inherit the environment
        if not (BUILD / "luster-windows.zip").exists():
            raise pytest.UsageError("There is no zip to test: run `make test-windows`")
        cleanup = contextlib.ExitStack()
        config.add_cleanup(cleanup.close)
        os.environ[HOME_VARIABLE] = cleanup.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))
        with zipfile.ZipFile(BUILD / "luster-windows.zip") as archive:
            archive.extractall(home() / INSTALLED)
        harness.write(home(), {"keeper.lua": "\n"})
        start_wine(cleanup, home())
    harness.LUSTER = home() / "luster"


@pytest.fixture(scope="session")
def programs(tmp_path_factory):
    """A folder with each of tests/windows/programs as a program for Windows."""
    folder = tmp_path_factory.mktemp("programs")
    for source in (harness.ROOT / "tests/windows/programs").glob("*.c"):
        subprocess.run(["x86_64-w64-mingw32-gcc-posix", "-DWIN32_LEAN_AND_MEAN", source, "-o",
                        folder / f"{source.stem}.exe"], check=True)
    return folder
