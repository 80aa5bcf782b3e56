"""`luster examples`: listing, running, rendering and copying out."""

import os
import shlex
import shutil
import subprocess

import pytest

from harness import LUSTER, PATIENCE, ROOT, files_in, open_picture, render, run, write

SHADERS = {"aurora": "aurora.frag", "honeycomb": "honeycomb.glsl", "ink": "ink.frag", "raymarch": "raymarch.glsl",
           "reaction_diffusion": "reaction_diffusion/coral.glsl", "silk": "silk.fs"}
EXAMPLES = {**{path.stem: path for path in sorted((ROOT / "scripts").glob("*.lua"))},
            **{name: ROOT / "shaders/examples" / file for name, file in SHADERS.items()}}
SMALL = ("--size", "64x36", "--frame", 1)


def test_the_list_has_a_line_about_each(tmp_path):
    lines = run("examples", cwd=tmp_path).stdout.splitlines()
    listed = dict(line.split(maxsplit=1) for line in lines if line.startswith("  "))
    assert list(listed) == list(EXAMPLES)
    assert listed["particles"] == "Fireworks from point sprites"
    assert listed["silk"] == "Threads of light that weave through one another"
    assert all(summary[0].isupper() and summary in EXAMPLES[name].read_text() for name, summary in listed.items())


@pytest.mark.parametrize("name", EXAMPLES)
def test_a_copy_runs_by_itself_and_looks_the_same(name, tmp_path):
    steps = [line for line in run("examples", name, "--copy", "my copy", cwd=tmp_path).stdout.splitlines()
             if line.startswith("  ")]
    assert os.listdir(tmp_path) == ["my copy"]
    assert (tmp_path / shlex.split(steps[0])[1]).is_file()
    assert run("render", "my copy", *SMALL, "-o", "copy.png", cwd=tmp_path).stderr == ""
    assert open_picture(tmp_path / "copy.png").tobytes() == render(EXAMPLES[name], *SMALL).tobytes()


@pytest.mark.parametrize("name, files", [
    ("model", "main.lua luster.d.lua .luarc.json lib/style.lua shaders/backdrop.frag assets/glow.png"
              " assets/lighthouse.obj assets/lighthouse.mtl assets/tower.png"),
    ("raymarch", "raymarch.glsl"),
    ("reaction_diffusion", "chemistry.glsl coral.glsl grow.glsl seed.glsl"),
])
def test_a_copy_holds_only_what_it_needs(name, files, tmp_path):
    run("examples", name, "--copy", tmp_path)
    assert files_in(tmp_path) == set(files.split())


def test_a_copy_never_overwrites(tmp_path):
    write(tmp_path, {"assets/glow.png": "mine"})
    assert "assets/glow.png: error: it exists already" in run("examples", "cube", "--copy", tmp_path, status=1).stderr
    assert files_in(tmp_path) == {"assets/glow.png"} and (tmp_path / "assets/glow.png").read_text() == "mine"


@pytest.mark.parametrize("word, name", [("draw_modes", "draw_modes"), ("Draw-Modes", "draw_modes"),
                                        ("scripts/triangle.lua", "triangle"), ("silk.fs", "silk")])
def test_an_example_is_rendered_by_name(word, name, tmp_path):
    run("examples", word, *SMALL, "-o", "out.png", cwd=tmp_path)
    assert open_picture(tmp_path / "out.png").tobytes() == render(EXAMPLES[name], *SMALL).tobytes()


def test_an_example_runs_live_and_leaves_nothing_behind(tmp_path):
    assert run("examples", "cube", "--headless", "--size", "32x32", "--quit-after", 2, cwd=tmp_path).stderr == ""
    assert os.listdir(tmp_path) == []


@pytest.mark.parametrize("rest", [(), ("--copy", "there")])
def test_an_unknown_name_gets_the_nearest(rest, tmp_path):
    assert "did you mean 'fireworks'" in run("examples", "firewroks", *rest, cwd=tmp_path, status=2).stderr
    assert os.listdir(tmp_path) == []


@pytest.mark.parametrize("words, message", [
    ("-o x.png", "--output needs the name of an example"),
    ("--headless", "--headless needs the name of an example"),
    ("--size 8x8", "--size needs the name of an example"),
    ("--copy there", "name the example to copy"),
    ("cube --copy there -o x.png", "--output is for running an example"),
    ("cube --seed 1 --copy there", "--seed is for running an example"),
    ("cube --copy there --fullscreen", "--fullscreen is for running an example"),
])
def test_an_option_that_would_do_nothing_is_wrong_usage(words, message, tmp_path):
    assert message in run("examples", *words.split(), cwd=tmp_path, status=2).stderr
    assert os.listdir(tmp_path) == []


def test_a_program_parted_from_its_examples_says_so(tmp_path):
    program = shutil.copy(LUSTER, tmp_path)
    done = subprocess.run([program, "examples"], capture_output=True, text=True, timeout=PATIENCE)
    assert done.returncode == 1 and "luster-examples: error: cannot find the examples" in done.stderr
