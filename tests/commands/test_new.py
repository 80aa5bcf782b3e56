"""`luster new`: its templates, and its care for files that are there already."""

import json
import os
import resource
import shlex
import shutil
import signal
import subprocess

import pytest
from PIL import ImageChops

from harness import LUSTER, PATIENCE, ROOT, Session, render, run, write

TEMPLATES = sorted(path.name for path in (ROOT / "templates").iterdir())
LUALS = shutil.which(os.environ.get("LUALS", "lua-language-server"))


def contents(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def expected(template):
    return {**contents(ROOT / "templates" / template), "luster.d.lua": (ROOT / "share/luster.d.lua").read_bytes(),
            ".luarc.json": (ROOT / "share/luarc.json").read_bytes()}


@pytest.mark.parametrize("template", TEMPLATES)
def test_a_template_draws_a_moving_picture_and_takes_a_save(template, tmp_path):
    run("new", "sketch", "--template", template, cwd=tmp_path)
    assert contents(tmp_path / "sketch") == expected(template)
    session = Session(tmp_path, "sketch", "--headless", "--size", "160x90", "--fps", 5)
    try:
        session.step()
        first = session.picture().convert("RGB")
        assert session.log == "" and len(first.getcolors(160 * 90)) > 50
        session.save("sketch/main.lua", (tmp_path / "sketch/main.lua").read_text() + "edited = true\n")
        session.step(2)
        assert session.errors() == [] and session.eval("edited") == "true" and "warning" not in session.log
        assert ImageChops.difference(first, session.picture().convert("RGB")).getbbox()
    finally:
        session.close()


@pytest.mark.skipif(not LUALS, reason="needs lua-language-server, on the path or in LUALS")
@pytest.mark.parametrize("template", TEMPLATES)
def test_the_language_server_passes_a_template_and_knows_the_api(template, tmp_path):
    run("new", "sketch", "--template", template, cwd=tmp_path)
    write(tmp_path, {"sketch/faulty.lua": 'gfx.circle(1, 2, "wide")\n'})
    subprocess.run([LUALS, "--check=sketch", "--checklevel=Hint", "--check_format=json", f"--logpath={tmp_path}",
                    f"--metapath={tmp_path}/meta"], cwd=tmp_path, capture_output=True)
    report = json.loads((tmp_path / "check.json").read_text())
    found = {os.path.basename(uri): [finding["code"] for finding in report[uri]] for uri in report}
    assert found == {"faulty.lua": ["param-type-mismatch"]}, report


@pytest.mark.parametrize("template", [name for name in TEMPLATES if name != "shader"])
def test_a_template_without_its_backdrop_exports_transparent(template, tmp_path):
    run("new", tmp_path, "--template", template)
    write(tmp_path, {"main.lua": (tmp_path / "main.lua").read_text().replace('gfx.clear("#0c0f20")', "gfx.clear()")})
    least, most = render(tmp_path, "--size", "160x90", "--fps", 5, "--frame", 3, "--transparent").getextrema()[3]
    assert least < 10 and most > 100


@pytest.mark.parametrize("word, template", [
    (None, "2d"), ("2D", "2d"), ("3-D", "3d"), ("GLSL", "shader"), ("Particle", "particles"),
    ("post-processing", "post"), ("Post Processing", "post"), ("post_process", "post"),
])
def test_a_template_goes_by_other_spellings(word, template, tmp_path):
    run("new", tmp_path, *(["--template", word] if word else []))
    assert contents(tmp_path) == expected(template)


def test_an_unknown_template_is_wrong_usage(tmp_path):
    message = run("new", "sketch", "--template", "partcles", cwd=tmp_path, status=2).stderr
    assert "did you mean 'particles'" in message
    assert sorted(message.split("valid: ")[1].splitlines()[0].split(", ")) == TEMPLATES
    assert os.listdir(tmp_path) == []


@pytest.mark.parametrize("folder", ["examples", "-dash", "Zoë's 100%s $HOME", "two/levels//down/", "."])
def test_the_suggested_command_can_be_pasted(folder, tmp_path):
    command = next(line for line in run("new", "--", folder, cwd=tmp_path).stdout.splitlines() if line[:2] == "  ")
    assert shlex.split(command)[0] == str(LUSTER)
    subprocess.run(["sh", "-c", f"{command} --headless --size 16x16 --quit-after 1"], cwd=tmp_path, check=True,
                   timeout=PATIENCE)


@pytest.mark.parametrize("name", ["main.lua", "ripple.frag", "main.lua/inside"])
def test_a_file_in_the_way_stops_everything(name, tmp_path):
    write(tmp_path, {name: "mine"})
    done = run("new", ".", "--template", "post", cwd=tmp_path, status=1)
    assert f"{name.split('/')[0]}: error: it exists already" in done.stderr and done.stdout == ""
    assert contents(tmp_path) == {name: b"mine"}


def test_a_link_to_nowhere_is_not_written_through(tmp_path):
    (tmp_path / "main.lua").symlink_to("elsewhere.lua")
    run("new", tmp_path, status=1)
    assert os.listdir(tmp_path) == ["main.lua"]


def test_other_files_and_editor_settings_are_kept(tmp_path):
    write(tmp_path, {".luarc.json": "{}", "notes.txt": "mine"})
    assert "Kept  ./.luarc.json" in run("new", ".", cwd=tmp_path).stdout
    assert contents(tmp_path) == {**expected("2d"), ".luarc.json": b"{}", "notes.txt": b"mine"}


@pytest.mark.parametrize("folder, cause", [("file", "a file has its name"), ("file/inside", "a file has its name"),
                                           ("", "name is empty"), ("fresh/" + "n" * 300, "too long")])
def test_a_folder_that_cannot_be_made(folder, cause, tmp_path):
    write(tmp_path, {"file": "mine"})
    assert cause in run("new", folder, cwd=tmp_path, status=1).stderr
    assert os.listdir(tmp_path) == ["file"] and contents(tmp_path) == {"file": b"mine"}


def test_a_failed_write_leaves_no_half_of_a_sketch(tmp_path):
    def leave_room_for_main_only():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (8192, 8192))

    done = subprocess.run([LUSTER, "new", "a/b"], cwd=tmp_path, preexec_fn=leave_room_for_main_only, text=True,
                          capture_output=True, timeout=PATIENCE)
    assert done.returncode == 1 and "a/b/luster.d.lua: error: cannot write it" in done.stderr
    assert os.listdir(tmp_path) == []
