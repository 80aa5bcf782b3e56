"""The desktop's own suites, in a page: the goldens, the Lua sketches that assert, the reload cases and GLSL."""

import json
import re
import subprocess
import sys

import pytest

from desktop_glsl import BLOCKS, CONVERTED, GREEN, shader
from goldens import FPS, FRAME, GOLDEN_REDUCTION, NAMES, RENDER_SIZE, SCRIPTS, alike, difference, golden
from harness import ASSERTING_SKETCHES, LUSTER, ROOT, open_picture, render, run, write
from reload_cases import CASES, files_of

SHADERS = re.findall(r"^  (\w+)", run("examples").stdout.partition("Shaders:")[2], re.MULTILINE)


def show(tab, tmp_path, *arguments, frame=FRAME):
    run(*arguments, "-o", tmp_path / "page.html", "--frame", 0)
    page = tab().load(tmp_path / "page.html", f"?frame={frame}")
    assert page.log == "" and page.command("status")["errors"] == []
    return page.picture().convert("RGB")


@pytest.mark.parametrize("name", NAMES)
def test_example_matches_its_golden(name, tab, tmp_path):
    arguments = ["render", SCRIPTS / f"{name}.lua", "--size", RENDER_SIZE, "--fps", FPS]
    picture = show(tab, tmp_path, *arguments).reduce(GOLDEN_REDUCTION)
    # One that asks for a feature draws something else where that is missing.
    asks = "gfx.supports" in (SCRIPTS / f"{name}.lua").read_text()
    wanted = render(*arguments[1:], "--frame", FRAME, "--webgl").convert("RGB").reduce(2) if asks else golden(name)
    assert alike(picture, wanted), difference(picture, wanted)


@pytest.mark.parametrize("name", SHADERS)
def test_example_shader_matches_the_desktop(name, tab, tmp_path):
    arguments = ["examples", name, "--size", "320x176", "--fps", FPS]
    run(*arguments, "--frame", FRAME, "-o", tmp_path / "desktop.png")
    picture, wanted = show(tab, tmp_path, *arguments), open_picture(tmp_path / "desktop.png").convert("RGB")
    assert alike(picture.reduce(2), wanted.reduce(2)), difference(picture.reduce(2), wanted.reduce(2))


@pytest.mark.parametrize("sketch", ASSERTING_SKETCHES, ids=lambda path: path.stem)
def test_sketch_passes(sketch, tab, tmp_path):
    show(tab, tmp_path, "render", sketch, "--size", "64x48", "--timeout", 60, frame=2)


@pytest.mark.parametrize("case", CASES, ids=lambda path: path.name)
def test_reload_case(case, tab, export):
    page = tab().load(export(files_of(case, "before"), "--fps", 1, "--size", "64x48"), "?frame=9")
    saves = files_of(case, "after").items()
    page.run(";".join(f"luster.write({json.dumps(name)}, {json.dumps(text.decode())})" for name, text in saves)
             + ";luster.command('step 10')")
    assert page.eval("report()") == (case / "expect.txt").read_text().strip(), page.log


@pytest.mark.parametrize("files", [*({"a.frag": shader(text)} for text in CONVERTED.values()), BLOCKS],
                         ids=[*CONVERTED, "blocks"])
def test_desktop_glsl_runs(files, tab, export):
    page = tab().load(export(files, "--size", "4x4"), "?frame=0")
    assert page.picture().getpixel((1, 1)) == GREEN, page.log


def test_the_gallery_links_every_example_that_a_page_can_run(tab):
    gallery = LUSTER.parent / "web/gallery"
    linked = re.findall(r'href="(\w+)\.html"><img src="\1\.png"', (gallery / "index.html").read_text())
    assert set(linked) == {*NAMES, *SHADERS} - {"flock", "terrain"}
    assert all((gallery / f"{name}.{kind}").is_file() for name in linked for kind in ("html", "png"))
    page = tab((1200, 700)).load(gallery / "triangle.html")
    assert page.run("document.querySelector('[role=tab]').textContent") == "triangle.lua"


def test_the_corpus_tool_tells_its_verdicts_apart(tmp_path):
    plain = "void main() { gl_FragColor = vec4(%s, 1, 0, 1); }"
    write(tmp_path, {"alike.frag": plain % 0, "broken.frag": plain % "missing",
                     "refused.frag": shader("bool ok() { return double(1) > 0; }"),
                     "date.frag": "uniform vec4 u_date;" + plain % "u_date.x > 2024.5"})
    done = subprocess.run([sys.executable, ROOT / "tools/page_corpus.py", tmp_path], capture_output=True, text=True)
    assert done.stdout.endswith("alike 1, differs 1, refused 1, fails 0, does not run 1\n"), done
