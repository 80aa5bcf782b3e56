"""Package set-up and `make run`, on a pretend machine whose PATH holds mocks and no real package manager."""

import shutil
import subprocess

import pytest

from harness import ROOT, write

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
    "lua5.4": "echo Lua 5.4.4",
    "cc": '''case $* in *" -x c -") echo "-: $HOME/stb_image.h $HOME/cglm/cglm.h $HOME/unilbrk.h" \\
          "$HOME/meshoptimizer.h"; exit ;; esac
        echo "cc $*" >>"$HOME/log"
        while [ "$1" != -o ]; do shift; done
        cp "$HOME/bin/program" "$2"''',
    "c++": "",
    "program": 'echo "$0 $*" >>"$HOME/log"',
}


class Machine:
    def __init__(self, home):
        self.home = home
        self.project = home / "my project"
        for folder in (home / "bin", home / "absent", self.project / "bindings/sketch",
                       self.project / "runtime/import", self.project / "runtime/devices"):
            folder.mkdir(parents=True)
        for folder in ("mk", "tools"):
            shutil.copytree(ROOT / folder, self.project / folder)
        shutil.copy(ROOT / "Makefile", self.project)
        for file in (home / "log", home / "DejaVuSans.ttf", home / "DejaVuSansMono.ttf",
                     self.project / "bindings/sketch/main.c", self.project / "runtime/import/main.c",
                     self.project / "runtime/devices/main.c"):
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

    def link_command(self):
        return next(line for line in self.log() if "-o build/luster " in line)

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


@pytest.mark.parametrize("manager, command", [("dnf", "dnf install glfw-devel glad2 glibc-devel"),
                                              ("pacman", "pacman -S --needed glfw glad glibc")])
def test_fedora_and_arch_get_a_command_with_their_own_names(machine, manager, command):
    machine.lacks_commands("apt-get", "dpkg-query", "glad")
    machine.lacks_packages("libglfw3-dev")
    machine.mock(manager, 'echo ran >>"$HOME/log"')
    result = machine.set_up("build")
    assert (result.returncode, machine.log()) == (1, [])
    assert result.stderr.endswith(f"As root: {command}\n") and "Debian" not in result.stderr


def test_what_has_no_package_is_named_and_may_be_given_as_source(machine):
    machine.lacks_commands("apt-get", "dpkg-query")
    machine.mock("dnf", "")
    machine.mock("pkg-config", 'case $* in *imgui*) exit 1 ;; esac')
    result = machine.set_up("build")
    assert result.returncode == 1 and "IMGUI" in result.stderr and "dnf install" not in result.stderr
    parts = "imgui imgui_demo imgui_draw imgui_tables imgui_widgets backends/imgui_impl_opengl3"
    write(machine.home / "imgui", {f"{part}.cpp": "" for part in [*parts.split(), "misc/freetype/imgui_freetype"]})
    assert machine.run("make", f"IMGUI={machine.home}/imgui").returncode == 0
    assert "imgui_impl_opengl3.o" in machine.link_command()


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
    assert "-lglfw" in machine.link_command().split()
    assert machine.log()[-1] == "build/luster render scripts/particles.lua --frame 30 -o build/particles.png"
    assert "build/particles.png" in result.stdout.splitlines()[-1]


@pytest.mark.parametrize("variable", ["DISPLAY", "WAYLAND_DISPLAY"])
def test_make_run_opens_the_demo_on_a_display(machine, variable):
    assert machine.run("make", "run", **{variable: "pretend"}).returncode == 0
    assert machine.log()[-1] == "build/luster scripts/particles.lua"


def lua_package(name, version, folder):
    return {f"{name}.pc": f"libdir={folder}\nName: Lua\nDescription: Lua\nVersion: {version}\nLibs: -l{name} -lm\n"}


@pytest.mark.parametrize("name", ["lua", "lua5.4", "lua54", "lua-5.4"])
@pytest.mark.parametrize("has_archive", [False, True])
def test_lua_5_4_is_found_by_any_name_and_linked_statically_if_it_can_be(machine, name, has_archive):
    home = machine.home
    machine.lacks_commands("lua5.4")
    machine.mock("lua", "echo Lua 5.5.0")
    machine.mock(name, f"echo Lua 5.4.8 {name}")
    machine.mock("pkg-config", f'case $* in *glfw3*) ;; *lua*) exec {shutil.which("pkg-config")} "$@" ;; esac')
    write(home, {**lua_package("lua", "5.5.0", home), **lua_package(name, "5.4.8", home),
                 f"lib{name}.{'a' if has_archive else 'so'}": ""})
    assert machine.run("make", PKG_CONFIG_LIBDIR=str(home)).returncode == 0
    assert [word for word in machine.link_command().split() if "lua" in word or "static" in word] == \
        [f"{home}/lib{name}.a" if has_archive else f"-l{name}"]
    assert (machine.project / "build/generated/embedded.c").read_text() == f"Lua 5.4.8 {name}\n"


def test_another_version_of_lua_does_not_pass(machine):
    machine.mock("lua5.4", "echo Lua 5.3.6")
    assert "Missing packages: lua5.4\n" in machine.run("make").stderr


@pytest.mark.parametrize("folder", ["include", "include/stb"])
def test_stb_is_found_with_no_pkg_config_file(machine, folder):
    machine.mock("cc", f'exec {shutil.which("cc")} -nostdinc "$@"')
    write(machine.home / folder, {"stb_image.h": "", "stb_image_write.h": ""})
    assert machine.run("sh", "tools/find.sh", "stb").returncode == 1
    result = machine.run("sh", "tools/find.sh", "stb", CPPFLAGS=f"-I{machine.home}/include")
    assert result.stdout == f"{machine.home / folder}\n"


@pytest.mark.parametrize("sans, mono", [("dejavu-sans-fonts", "dejavu-sans-mono-fonts"), ("TTF", "TTF")])
def test_the_fonts_are_found_in_fedoras_and_archs_folders(machine, sans, mono):
    fonts = machine.home / "my fonts"
    write(fonts, {f"{sans}/DejaVuSans.ttf": "", f"{mono}/DejaVuSansMono.ttf": ""})
    machine.mock("lua5.4", """echo Lua 5.4.4; printf '%s\\n' "$@" """)
    assert machine.run("make", f"FONTS={fonts}").returncode == 0
    assert (machine.project / "build/generated/embedded.c").read_text().splitlines()[-2:] == \
        [f"fonts/sans={fonts}/{sans}/DejaVuSans.ttf", f"fonts/mono={fonts}/{mono}/DejaVuSansMono.ttf"]
