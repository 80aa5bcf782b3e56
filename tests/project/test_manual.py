"""The manual's samples run, its names exist and its links lead somewhere."""

import contextlib
import json
import re
import shutil
import subprocess

import pytest
from PIL import Image, ImageChops, ImageStat

from harness import ROOT, Session, open_picture, render, run, write
from manual import FENCE, SIZE, TUTORIAL, blocks, commands, follow_the_tutorial, run_briefly

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
PORTING, REFERENCE = ROOT / "docs/porting.md", ROOT / "docs/api.md"
FRAGMENT = "void main() { gl_FragColor = vec4(0.5); }"
FILTER = "void mainImage(out vec4 color, in vec2 at) { color = texture(iChannel0, at / iResolution.xy); }"
ISF_FILTER = """/*{ "INPUTS": [{ "NAME": "inputImage", "TYPE": "image" }, { "NAME": "amount", "TYPE": "float" }] }*/
void main() { gl_FragColor = amount * IMG_THIS_PIXEL(inputImage); }"""
VERTEX = "attribute vec4 a_position; uniform mat4 u_mvp; void main() { gl_Position = u_mvp * a_position; }"
MODEL = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"
TOY_JSON = """{ "Shader": { "info": {}, "renderpass": [{ "type": "image", "inputs": [], "outputs": [], "code":
  "uniform float speed; void mainImage(out vec4 color, in vec2 at) { color = vec4(speed); }" }] } }"""
# What the samples call the reader's own files.
READERS_FILES = {
    "sketch.lua": "function draw() gfx.circle(9, 9, 9) end",
    "toy.glsl": FILTER, "filter.glsl": FILTER, "ripple.glsl": FILTER, "visual.glsl": FILTER,
    "toy.json": TOY_JSON, "saved.json": TOY_JSON,
    "filter.fs": ISF_FILTER, "glitch.fs": ISF_FILTER, "toon.frag": FRAGMENT, "toon.vert": VERTEX, "lit.vert": VERTEX,
    "lit.frag": "uniform sampler2D u_tex0; void main() { gl_FragColor = texture2D(u_tex0, vec2(0.5)); }",
    "teapot.obj": MODEL, "head.obj": MODEL, "paint.lua": "function draw() gfx.circle(9, 9, 9) end",
    "luster-001.take": "luster take 1\nsketch paint.lua\nseed 0\nstart pixels=64,48 density=1\n"
                       + "frame step=0.02\n" * 3 + "end 3 unchecked\n",
}


def prose(page):
    return FENCE.sub("", page.read_text())


def name_of(page):
    return str(page.relative_to(ROOT))


@pytest.fixture
def desk(tmp_path):
    """A folder with the checkout's examples and the reader's files."""
    write(tmp_path, READERS_FILES)
    for name in ("photo.jpg", "photo.png", "before.jpg", "after.jpg"):
        Image.new("RGB", (4, 4), "teal").save(tmp_path / name)
    for name in ("scripts", "shaders"):
        (tmp_path / name).symlink_to(ROOT / name)
    (tmp_path / "assets").symlink_to(ROOT / "scripts/assets")
    shutil.copy(ROOT / "shaders/examples/honeycomb.glsl", tmp_path)
    # ffmpeg goes by what a file holds.
    for name, source in (("song.ogg", "night_drive.ogg"), ("song.mp3", "night_drive.ogg"), ("clip.mp4", "lamp.webm")):
        shutil.copy(ROOT / "scripts/assets" / source, tmp_path / name)
    return tmp_path


def samples():
    for page in PAGES:
        for number, (language, code) in enumerate(blocks(page), 1):
            is_signature = page == REFERENCE and "function draw" not in code
            if language in ("lua", "glsl") and page != TUTORIAL and not is_signature:
                yield pytest.param(language, code, id=f"{name_of(page)}-{number}")


@pytest.mark.parametrize("language, code", samples())
def test_a_sample_draws_with_no_complaint(language, code, desk):
    write(desk, {f"sample.{language}": code})
    done = run("render", f"sample.{language}", "--size", "960x540", "--samples", 1, "--fps", 10, "--frame", 2,
               "-o", "out.png", cwd=desk)
    assert done.stderr == ""
    assert len(open_picture(desk / "out.png").getcolors(1 << 20)) > 1


def scripts(page):
    """Without the Slurm script, which tests/commands/test_export_repeats.py runs."""
    return "".join(code for language, code in blocks(page) if language == "sh" and "#SBATCH" not in code)


@pytest.mark.parametrize("page", [page for page in PAGES if commands(scripts(page)) and page != TUTORIAL], ids=name_of)
def test_a_page_s_commands_run_in_order(page, desk):
    for arguments in commands(scripts(page)):
        if not any(word.endswith(".html") for word in arguments):  # tests/web has the player for those
            assert run_briefly(arguments, desk).stderr == "", arguments


def test_the_control_example_gets_the_answers_shown(desk):
    example, = (code for language, code in blocks(ROOT / "docs/command-line.md")
                if language == "console" and "--control" in code)
    pattern = r"(?s)\$ printf '(.*?)\\n' \| luster (.*?) --control\n(.*)"
    typed, command, answers = re.fullmatch(pattern, example).groups()
    with contextlib.closing(Session(desk, *command.split(), "--size", SIZE, "--timeout", 0)) as session:
        assert [session.send(line) for line in typed.split(r"\n")] == list(map(json.loads, answers.splitlines()))


def test_the_tutorial_ends_in_a_flower_that_loops(tmp_path):
    sketch = follow_the_tutorial(tmp_path, petals=40)  # for speed
    first, middle, last = (render(sketch, "--size", "64x64", "--fps", 0.5, "--frame", frame) for frame in range(3))
    pink = sum(red > 120 and red > 1.3 * green for red, green, _, _ in first.getdata())
    assert pink > 300 and max(first.getpixel((0, 0))[:3]) < 30
    assert difference(first, last) < 0.05 and difference(first, middle) > 1


def difference(first, second):
    return max(ImageStat.Stat(ImageChops.difference(first, second)).mean)


def test_every_name_in_the_prose_is_in_the_api():
    known = set(re.findall(r"[\w.:]+(?<!:)", (ROOT / "bindings/api/api.lock").read_text()))
    pattern = r"\b(?:(?:gfx|app|input|param|mat4)\.|(?:Texture|Shader|Mesh|Model|Buffer|Particles|Path):)\w+"
    for page in PAGES:
        spans = " ".join(re.findall(r"`(.*?)`", prose(page)))
        assert set(re.findall(pattern, spans)) - known == set(), name_of(page)
    ours = " ".join(re.findall(r"(?m)^\|.*?\|(.*)\|$", PORTING.read_text())).replace('"Mine"', "")
    words = {"".join(found) for found in re.findall(r'"(\w+)"|(\w+) =|\b([au]_\w+)', ours)}
    assert "triangle_fan" in words and words - known == set()


def test_every_opengl_name_in_the_porting_tables_is_in_its_headers():
    headers = subprocess.check_output(["cc", "-E", "-dD", "-DGL_GLEXT_PROTOTYPES", "-"], text=True,
                                      input="#include <GL/glu.h>\n#include <GL/glext.h>\n")
    names = set(re.findall(r"\b(?:glu?[A-Z]|GL_)\w+", PORTING.read_text()))
    assert "gluLookAt" in names and names - set(re.findall(r"\w+", headers)) == set()


def anchors(page):
    titles = re.findall(r"(?m)^#+ (.*)", prose(page))
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def links(page):
    """Each relative link's file and anchor."""
    for found in re.findall(r'\]\((.*?)\)|src="(.*?)"', re.sub(r"`.*?`", "", prose(page))):
        path, _, anchor = "".join(found).partition("#")
        if "://" not in path:
            yield (page.parent / path).resolve() if path else page, anchor


def test_every_link_resolves():
    headings = {page: anchors(page) for page in PAGES}
    assert [f"{name_of(page)}: {target}#{anchor}" for page in PAGES for target, anchor in links(page)
            if not target.exists() or anchor and anchor not in headings.get(target, ())] == []


def test_the_readme_leads_to_every_page():
    assert set(ROOT.glob("docs/*.md")) - {target for target, _ in links(PAGES[0])} == set()


def test_the_pictures_are_all_shown_and_under_3_mb_together():
    pictures = set((ROOT / "docs/images").iterdir())
    assert pictures - {target for page in PAGES for target, _ in links(page)} == set()
    assert sum(picture.stat().st_size for picture in pictures) < 3_000_000
