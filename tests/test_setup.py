"""Package set-up and `make run`, on a pretend machine whose PATH holds mocks and no real package manager."""

import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
ROWS = [line.split() for line in (ROOT / "tools/packages.txt").read_text().splitlines() if line[:1].isalpha()]
REAL_TOOLS = "sh echo env grep dirname find mkdir nproc make rm cp ln".split()

# A file in $HOME/absent stands for a package that is not installed.
MOCKS = {
    "id": "echo 0",
    "sudo": 'echo sudo >>"$HOME/log"; exec "$@"',
    "dpkg-query": 'if [ -e "$HOME/absent/$3" ]; then echo config-files; else echo installed; fi',
    "apt-get": '''echo "apt-get $*" >>"$HOME/log"
        [ -e "$HOME/broken-$1" ] && exit 100
        for package; do rm -f "$HOME/absent/$package"; done''',
    "pkg-config": '''case $* in *glfw3*)
          [ -e "$HOME/absent/libglfw3-dev" ] && exit 1
          [ "$1" = --libs ] && echo -lglfw ;;
        esac; true''',
    "glad": 'mkdir -p build/generated/src; : >build/generated/src/gl.c',
    "lua5.4": "",
    "cc": '''echo "cc $*" >>"$HOME/log"
        while [ "$1" != -o ]; do shift; done
        cp "$HOME/bin/program" "$2"''',
    "c++": "",
    "program": 'echo "$0 $*" >>"$HOME/log"',
}


class Machine:
    def __init__(self, home):
        self.home = home
        self.project = home / "my project"
        for folder in (home / "bin", home / "absent", self.project / "bindings", self.project / "runtime/import"):
            folder.mkdir(parents=True)
        for folder in ("mk", "tools"):
            shutil.copytree(ROOT / folder, self.project / folder)
        shutil.copy(ROOT / "Makefile", self.project)
        for file in (home / "log", home / "DejaVuSans.ttf", self.project / "bindings/main.c",
                     self.project / "runtime/import/main.c"):
            file.touch()
        for tool in REAL_TOOLS:
            (home / "bin" / tool).symlink_to(shutil.which(tool))
        for name, script in MOCKS.items():
            self.mock(name, script)

    def mock(self, name, script):
        path = self.home / "bin" / name
        path.write_text(f"#!/bin/sh\n{script}\n")
        path.chmod(0o755)

    def lacks_commands(self, *names):
        for name in names:
            (self.home / "bin" / name).unlink()

    def lacks_packages(self, *names):
        for name in names:
            (self.home / "absent" / name).touch()

    def run(self, *command, **variables):
        environment = {"PATH": str(self.home / "bin"), "HOME": str(self.home), "FONTS": str(self.home), **variables}
        return subprocess.run(command, cwd=self.project, env=environment, stdin=subprocess.DEVNULL,
                              capture_output=True, text=True, timeout=60)

    def set_up(self, *groups):
        return self.run("sh", "tools/setup.sh", *groups)

    def log(self):
        return (self.home / "log").read_text().splitlines()

    def installed(self):
        return {word for line in self.log() if line.startswith("apt-get install")
                for word in line.split()[2:] if not word.startswith("-")}


@pytest.fixture
def machine(tmp_path):
    return Machine(tmp_path)


def test_a_complete_machine_is_left_alone(machine):
    result = machine.set_up("build", "run", "test")
    assert (result.returncode, result.stdout, result.stderr, machine.log()) == (0, "", "", [])


def test_only_the_missing_packages_of_the_task_are_named_and_installed(machine):
    machine.lacks_packages("gcc", "libgl1-mesa-dri", "xvfb")
    result = machine.set_up("build", "run")
    assert result.returncode == 0
    assert "gcc libgl1-mesa-dri" in result.stdout
    assert machine.log()[0].startswith("apt-get update")
    assert "-y" in machine.log()[1].split()
    assert machine.installed() == {"gcc", "libgl1-mesa-dri"}
    assert "sudo" not in machine.log()


def test_a_package_that_dpkg_never_heard_of_is_missing(machine):
    machine.mock("dpkg-query", "echo 'no packages found' >&2; exit 1")
    result = machine.set_up("test")
    assert (result.returncode, result.stderr) == (0, "")
    assert machine.installed() == {row[1] for row in ROWS if row[0] == "test"} > {"xvfb"}


def test_other_users_go_through_sudo(machine):
    machine.mock("id", "echo 1000")
    machine.lacks_packages("gcc")
    assert machine.set_up("build").returncode == 0
    assert [line.split()[0] for line in machine.log()] == ["sudo", "apt-get", "sudo", "apt-get"]


def test_without_sudo_the_command_for_root_is_given(machine):
    machine.mock("id", "echo 1000")
    machine.lacks_commands("sudo")
    machine.lacks_packages("gcc")
    result = machine.set_up("build")
    assert (result.returncode, machine.log()) == (1, [])
    assert "as root" in result.stderr and "apt-get install gcc" in result.stderr


def test_a_failed_update_does_not_stop_the_install(machine):
    machine.lacks_packages("gcc")
    (machine.home / "broken-update").touch()
    assert machine.set_up("build").returncode == 0
    assert machine.installed() == {"gcc"}


@pytest.mark.parametrize("task, package", [("run", "libegl-mesa0"), ("test", "xdotool")])
def test_a_failed_install_stops_the_task(machine, task, package):
    machine.lacks_packages(package)
    (machine.home / "broken-install").touch()
    result = machine.run("make", task)
    assert result.returncode != 0
    assert f"apt-get install {package}" in result.stderr
    assert not (machine.project / "build").exists()


def test_other_systems_get_a_list_until_they_have_it_all(machine):
    machine.lacks_commands("apt-get", "dpkg-query")
    assert machine.set_up("build", "run").returncode == 0
    machine.lacks_commands("glad")
    machine.lacks_packages("libglfw3-dev")
    result = machine.set_up("build", "run")
    assert result.returncode == 1
    assert all(name in result.stderr for name in ("GLFW", "glad", "OpenGL 3.3 driver"))
    assert "cglm" not in result.stderr and "apt-get" not in result.stderr


def test_plain_make_names_a_missing_package_and_installs_nothing(machine):
    machine.lacks_packages("libglfw3-dev")
    result = machine.run("make")
    assert result.returncode != 0
    assert "Missing packages: libglfw3-dev\n" in result.stderr
    assert machine.log() == []


def test_plain_make_builds_once_and_runs_nothing(machine):
    assert machine.run("make").returncode == 0
    first = machine.log()
    assert all(any(f"-o build/{program} " in line for line in first) for program in ("luster", "luster-import"))
    assert all(line.startswith("cc ") and "-Werror" not in line for line in first)
    assert machine.run("make").returncode == 0
    assert machine.log() == first


def test_make_run_installs_then_builds_then_renders_without_a_display(machine):
    machine.lacks_packages("libglfw3-dev")
    result = machine.run("make", "run")
    assert (result.returncode, result.stderr) == (0, "")
    *steps, run = machine.log()
    assert "-lglfw" in next(line for line in steps if "-o build/luster " in line).split()
    assert run == "build/luster render scripts/particles.lua --frame 30 -o build/particles.png"
    assert "build/particles.png" in result.stdout.splitlines()[-1]


@pytest.mark.parametrize("variable", ["DISPLAY", "WAYLAND_DISPLAY"])
def test_make_run_opens_the_demo_on_a_display(machine, variable):
    assert machine.run("make", "run", **{variable: "pretend"}).returncode == 0
    assert machine.log()[-1] == "build/luster scripts/particles.lua"
