"""`make install`, `make uninstall` and `make deb`, always into temporary folders."""

import os
import re
import shlex
import shutil
import stat
import subprocess
from pathlib import Path

import pytest

from harness import LUSTER, ROOT, environment, files_in, open_picture, run, write

# What the make that runs the tests would hand down to ours.
INHERITED = ("MAKEFLAGS", "MFLAGS", "MAKELEVEL", "BUILD", "CFLAGS", "EXTRA_SOURCES", "PREFIX", "DESTDIR")
MODEL = "solid\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\nendloop\nendfacet\nendsolid\n"


def call(*command, cwd=None, **variables):
    kept = {name: value for name, value in environment().items() if name not in INHERITED}
    done = subprocess.run(list(map(str, command)), cwd=cwd, env={**kept, **variables}, stdin=subprocess.DEVNULL,
                          capture_output=True, text=True, timeout=1200, umask=0o077)
    assert done.returncode == 0, done.stdout + done.stderr
    return done


def install(**variables):
    """Installs the build that is under test, with no make to build it again."""
    return call("sh", "packaging/install.sh", "install", LUSTER.parent, cwd=ROOT, **variables)


def check_a_first_session(prefix, folder):
    """What a new user does, with nothing but the installed files."""
    write(folder, {"model.stl": MODEL})

    def luster(*arguments):
        done = call("luster", *arguments, cwd=folder, PATH=f"{prefix}/bin:{os.environ['PATH']}")
        assert done.stderr == ""
        return done.stdout

    assert "fireworks" in luster("examples")
    luster("examples", "particles", "--headless", "--size", "64x36", "--quit-after", 2)
    luster("examples", "model", "--size", "64x36", "-o", "example.png")
    luster("examples", "ink", "--copy", "ink")
    luster("render", "ink/ink.frag", "--size", "64x36", "-o", "copy.png")
    luster("render", "model.stl", "--size", "64x36", "-o", "imported.png")
    for name in ("example", "copy", "imported"):
        assert len(open_picture(folder / f"{name}.png").getcolors(64 * 36)) > 1
    luster("new", "hello")
    luster("render", "hello", "--size", "64x36", "--frames", "0:3", "-o", "hello.mp4")
    assert call("ffprobe", "-v", "error", "-show_entries", "stream=codec_name,width,nb_frames", "-of", "csv=p=0",
                folder / "hello.mp4").stdout.strip() == "h264,64,3"


def clone_the_working_tree(folder):
    git = ["git", f"--git-dir={folder}/origin.git", f"--work-tree={ROOT}", "-c", "user.name=test", "-c", "user.email="]
    plain = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_SYSTEM": os.devnull}
    call("git", "init", "--bare", folder / "origin.git", **plain)
    call(*git, "add", "--all", cwd=ROOT, **plain)
    call(*git, "commit", "--message=Luster", cwd=ROOT, **plain)
    call("git", "clone", (folder / "origin.git").as_uri(), folder / "a clone", **plain)
    return folder / "a clone"


def check_the_package(package, folder):
    def field(name):
        return call("dpkg-deb", "--field", package, name).stdout.strip()

    assert run("--version").stdout.strip() == f"luster {field('Version')}"
    assert "ffmpeg" in field("Recommends").split(", ")
    assert re.search(r"libglfw3 \(>= ([\d.]+)\) \| libglfw3-wayland \(>= \1\)", field("Depends"))
    assert all(line.split()[1] == "root/root" for line in call("dpkg-deb", "-c", package).stdout.splitlines())

    root = folder / "root"
    write(root, {"var/lib/dpkg/status": ""})
    dpkg = ["dpkg", f"--root={root}", f"--log={folder}/dpkg.log", "--force-depends,not-root,bad-path"]
    call(*dpkg, "--install", package)
    check_a_first_session(root / "usr", folder / "with the package")
    assert (root / "usr/lib/luster/luster-web/editor.html").read_text() == "an editor"
    assert "Bitstream" in (root / "usr/share/doc/luster/copyright").read_text()

    depends = {entry.split()[0] for entry in field("Depends").split(", ")}
    assert {"libgl1", "libgl1-mesa-dri", "libegl-mesa0"} <= depends
    headers = call("objdump", "-p", root / "usr/bin/luster", root / "usr/lib/luster/luster-import").stdout
    libraries = set(re.findall(r"NEEDED +(\S+)", headers))
    assert any("assimp" in library for library in libraries)
    for library in libraries:
        owners = call("dpkg-query", "--search", f"*/{library}").stdout.splitlines()
        assert depends & {owner.split(":")[0] for owner in owners}, library

    call(*dpkg, "--purge", "luster")
    assert not (root / "usr").exists()


# One test, so that there is one build however the tests are shared out.
@pytest.mark.skipif("ASAN_OPTIONS" in os.environ, reason="makes a build of its own, with no sanitizer")
@pytest.mark.slow
def test_installed_from_a_clone_and_from_its_package_with_the_checkout_gone(tmp_path):
    clone, prefix, stage = clone_the_working_tree(tmp_path), tmp_path / "Zoë's  prefix", tmp_path / "a stage"
    packs = shutil.which("dpkg-shlibdeps")
    call("sh", "tools/setup.sh", "--check", "build", cwd=clone)
    # With these mocks every package counts as installed, so make leaves the machine alone.
    real = shlex.quote(shutil.which("dpkg-query") or "false")  # dpkg-shlibdeps must still learn who owns a library
    write(tmp_path, {"mocks/dpkg-query": f"""#!/bin/sh
        case $* in *Status*) echo installed ;; *) exec {real} "$@" ;; esac"""})
    (tmp_path / "mocks/dpkg-query").chmod(0o755)

    def make(*words):
        call("make", *words, cwd=clone, PATH=f"{tmp_path}/mocks:{os.environ['PATH']}")

    make("install", f"PREFIX={prefix}", "CFLAGS=-O0")
    make("install", f"DESTDIR={stage}")
    assert files_in(stage) == {f"usr/local/{name}" for name in files_in(prefix)}
    make("uninstall", f"DESTDIR={stage}")
    assert files_in(stage) == set()
    if packs:
        write(tmp_path, {"player/player.html": "a player", "player/editor.html": "an editor"})
        make("deb", f"WEB_PLAYER={tmp_path}/player")
        (package,) = (shutil.move(path, tmp_path) for path in clone.glob("build/luster_*.deb"))
    assert call("git", "status", "--porcelain", cwd=clone).stdout == ""
    shutil.rmtree(clone)

    check_a_first_session(prefix, tmp_path / "with make install")
    if not packs:
        pytest.skip("the package needs dpkg-dev")
    check_the_package(package, tmp_path)


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """An installation that was staged, and then moved."""
    folder = tmp_path_factory.mktemp("installed")
    install(DESTDIR=f"{folder}/a stage", PREFIX="/opt/my tools")
    assert os.listdir(folder / "a stage/opt") == ["my tools"]
    return Path(shutil.move(folder / "a stage/opt/my tools", folder / "moved"))


def test_an_installation_can_be_moved(prefix, tmp_path):
    check_a_first_session(prefix, tmp_path)


def test_everyone_can_read_it_whatever_the_umask(prefix):
    assert {stat.S_IMODE(path.stat().st_mode) for path in prefix.rglob("*")} == {0o644, 0o755}


def test_the_licence_and_the_notices_are_installed(prefix):
    assert "The Luster authors" in (prefix / "share/doc/luster/LICENSE").read_text()
    notice = (prefix / "share/doc/luster/NOTICE").read_text()
    assert all(owner in notice for owner in ("Bitstream", "Tavmjong Bah", "PUC-Rio", "Omar Cornut", "Khronos"))


def test_the_manual_s_links_lead_to_installed_files(prefix):
    manual = prefix / "share/doc/luster"
    targets = [page.parent / target for page in [manual / "README.md", *(manual / "docs").rglob("*.md")]
               for target in re.findall(r'(?:\]\(|src=")([\w./-]+)[)#"]', page.read_text())]
    assert len(targets) > 50 and [target for target in targets if not target.exists()] == []


def test_a_stage_in_the_home_folder_is_found_with_no_help_from_the_shell(tmp_path):
    install(DESTDIR="~/stage", HOME=str(tmp_path))
    assert (tmp_path / "stage/usr/local/bin/luster").exists()


def test_an_update_and_a_removal_take_only_what_was_installed(tmp_path):
    theirs = {"bin/other": "", "share/luster/scripts/mine.lua": "", "share/man/man1/other.1": ""}
    write(tmp_path / "local", {**theirs, "share/luster/scripts/retired.lua": "",
                               "lib/luster/installed-files": "share/luster/scripts/retired.lua\n"})
    assert f"add {tmp_path}/local/bin to your PATH" in install(PREFIX="~/local", HOME=str(tmp_path)).stdout
    assert not (tmp_path / "local/share/luster/scripts/retired.lua").exists()
    for _ in range(2):
        call("make", "uninstall", f"PREFIX={tmp_path}/local", cwd=ROOT)
        assert files_in(tmp_path / "local") == set(theirs) and not (tmp_path / "local/lib/luster").exists()


def test_the_folder_of_programs_may_be_a_link(tmp_path):
    for folder in ("local", "kept/elsewhere"):
        (tmp_path / folder).mkdir(parents=True)
    (tmp_path / "local/bin").symlink_to(tmp_path / "kept/elsewhere")
    install(PREFIX=f"{tmp_path}/local")
    assert "fireworks" in call(tmp_path / "local/bin/luster", "examples").stdout


def test_the_man_page_says_all_that_the_help_does(prefix):
    page = call("groff", "-man", "-ww", "-Tascii", "-P-cbou", "-rHY=0", "-rLL=300n", prefix / "share/man/man1/luster.1")
    assert page.stderr == ""
    text = " ".join(page.stdout.split())
    for line in run("--help").stdout.replace("`", "").replace("Keys: ", "").splitlines()[3:]:
        for phrase in re.split(r"  +", line):
            assert phrase.strip(" :") in text


@pytest.mark.parametrize("folder", ["/usr/", "/opt/Zoë's  100% `odd` a\\b-c"])
def test_the_man_page_gives_the_path_of_the_manual(folder, tmp_path):
    install(DESTDIR=str(tmp_path), PREFIX=folder)
    page = call("groff", "-man", "-ww", "-Tutf8", "-P-cbou", f"{tmp_path}{folder}/share/man/man1/luster.1")
    assert page.stderr == "" and f" {Path(folder)}/share/doc/luster/README.md\n" in page.stdout


def complete(prefix, *words, cwd=None):
    """Returns bash's completions of the last word, and any options with which it falls back on paths."""
    script = '''compopt() { echo "($2)"; }; source "$0"; COMP_WORDS=(luster "$@"); COMP_CWORD=$#
        $(complete -p luster | cut -d " " -f 3); printf "%s\\n" "${COMPREPLY[@]}"'''
    done = call("bash", "-c", script, prefix / "share/bash-completion/completions/luster", *words, cwd=cwd)
    assert done.stderr == ""
    return set(done.stdout.splitlines()) - {""}


@pytest.mark.parametrize("command", [(), ("render",), ("check",), ("new",), ("examples",)])
def test_bash_offers_just_the_options_that_a_command_accepts(command, prefix):
    def is_accepted(flag, value):
        # An unknown option ends the run as soon as the one before it has been judged.
        return " is for " not in run(*command, flag, *(["1"] if value else []), "--unknown", status=2).stderr

    flags = re.findall(r"^ +(?:-\w, )?(--\S+) (\S*)", run("--help").stdout, re.MULTILINE)
    answer_at_once = ("--help", "--version", "--devices")
    accepted = {flag for flag, value in flags if flag in answer_at_once or is_accepted(flag, value)}
    assert complete(prefix, *command, "--") == accepted > {"--help", "--version"}


@pytest.mark.parametrize("words, offers", [
    (["re"], {"render", "red sky.lua", "(default)", "(filenames)"}),
    (["red"], {"(default)"}),
    (["render", "re"], {"(default)"}),
    (["render", "a.lua", "-o", ""], {"(default)"}),
    (["new", ""], {"(dirnames)"}),
    (["new", "a", "--template", "p"], {"particles", "post"}),
    (["new", "a", "--template", "=", "s"], {"shader"}),
    (["--dialect", "s"], {"shadertoy", "sandbox"}),
    (["examples", "fi"], {"fireworks"}),
    (["examples", "cube", "--copy", ""], {"(dirnames)"}),
    (["--size", ""], set()),
])
def test_bash_completes_commands_and_values(words, offers, prefix, tmp_path):
    write(tmp_path, {"red sky.lua": ""})
    assert complete(prefix, *words, cwd=tmp_path) == offers


@pytest.mark.parametrize("file, pattern", [("zsh/site-functions/_luster", r"'\*--([\w-]+)"),
                                           ("fish/vendor_completions.d/luster.fish", r"' .*?-l ([\w-]+)")])
def test_the_other_shells_know_every_option(file, pattern, prefix):
    options = set(re.findall(r"^ +(?:-\w, )?--(\S+)", run("--help").stdout, re.MULTILINE))
    assert set(re.findall(pattern, (prefix / "share" / file).read_text())) == options > {"size"}
