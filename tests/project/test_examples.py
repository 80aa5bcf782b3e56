"""Every script in scripts/ runs without a warning and looks like its picture in tests/project/golden.

After a change that is meant to alter a picture, run tools/pictures/golden_pictures.py and look at what it wrote.
"""

import shutil

import numpy as np
import pytest
from PIL import Image, ImageChops, ImageOps

from goldens import (FPS, FRAME, GOLDEN, GOLDEN_REDUCTION, NAMES, RENDER_SIZE, alike, difference, golden,
                     render_example, snapshot)
from harness import ROOT, Session, environment, near

pytestmark = pytest.mark.drawing


def test_scripts_and_goldens_pair_up():
    assert "particles" in NAMES
    assert sorted(path.stem for path in GOLDEN.glob("*.png")) == NAMES


@pytest.mark.quick
@pytest.mark.parametrize("name", NAMES)
def test_example_matches_its_golden(name, tmp_path):
    picture = snapshot(name)
    picture.save(tmp_path / "actual.png")
    assert alike(picture, golden(name)), f"worst, mean = {difference(picture, golden(name))}; see {tmp_path}"


@pytest.mark.parametrize("name", NAMES)
def test_comparison_rejects_a_stale_frame(name):
    assert not alike(snapshot(name, FRAME - 2), golden(name))


FAULTS = {
    "flipped": ImageOps.flip,
    "mirrored": ImageOps.mirror,
    "shifted right": lambda picture: ImageChops.offset(picture, 1, 0),
    "shifted down": lambda picture: ImageChops.offset(picture, 0, 1),
    "red and blue swapped": lambda picture: Image.merge("RGB", picture.split()[::-1]),
    "a tenth darker": lambda picture: picture.point(lambda level: round(level * 0.9)),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_comparison_rejects_a_faulty_picture(fault):
    assert [name for name in NAMES if alike(FAULTS[fault](golden(name)), golden(name))] == []


@pytest.mark.parametrize("name", NAMES)
def test_comparison_accepts_other_rounding(name):
    levels = np.asarray(golden(name)).astype(int)
    noisy = levels + np.random.default_rng(0).integers(-3, 5, levels.shape)
    assert alike(Image.fromarray(noisy.clip(0, 255).astype(np.uint8)), golden(name))


@pytest.mark.parametrize("name", NAMES)
def test_example_runs_in_a_tiny_tall_window(name):
    assert len(render_example(name, "9x31", 1).getcolors(9 * 31)) > 1


def test_the_flock_shows_a_message_where_there_is_no_compute(tmp_path):
    old = environment(MESA_GL_VERSION_OVERRIDE="3.3", MESA_GLSL_VERSION_OVERRIDE="330")
    session = Session(tmp_path, ROOT / "scripts/flock.lua", "--headless", "--size", RENDER_SIZE, env=old)
    try:
        session.step()
        if session.eval('gfx.supports("compute")') == "true":
            pytest.skip("only Mesa can play an older driver")
        assert session.log == ""
        left, top, right, bottom = session.picture().convert("L").point(lambda level: level > 128).getbbox()
        assert left < 320 < right and 165 < top < bottom < 195
    finally:
        session.close()


def make_the_readme_edit(script):
    old, new = (line[1:] for line in (ROOT / "README.md").read_bytes().split(b"```diff\n")[1].splitlines()[:2])
    assert script.count(old) == 1
    return script.replace(old, new)


@pytest.mark.parametrize("path, edit", [
    ("scripts/particles.lua", make_the_readme_edit),
    ("shaders/examples/particles.frag", lambda data: data.replace(b"u_color.rgb", b"u_color.bgr")),
    ("scripts/assets/spark.png", lambda data: (ROOT / "scripts/assets/tiles.png").read_bytes()),
    ("scripts/assets/spark.png", lambda data: data),
], ids=["script", "shader", "texture", "unchanged"])
def test_an_edit_to_the_demo_shows_on_the_next_frame(path, edit, tmp_path):
    for folder in ("scripts", "shaders/examples"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    session = Session(tmp_path, "scripts/particles.lua", "--headless", "--size", RENDER_SIZE, "--fps", FPS)
    try:
        session.step(FRAME)
        original = (tmp_path / path).read_bytes()
        session.save(path, edit(original))
        session.step()
        assert session.errors() == []
        picture = session.picture().convert("RGB").reduce(GOLDEN_REDUCTION)
        assert alike(picture, golden("particles")) == (edit(original) == original)
    finally:
        session.close()


def test_the_readme_sketch_draws_a_coral_cube(live):
    session = live((ROOT / "README.md").read_text().split("```lua\n")[1].split("```")[0])
    session.step()
    picture = session.picture()
    red, green, blue, _ = picture.getpixel((32, 24))
    assert near(picture.getpixel((0, 0)), (0x23, 0x2A, 0x52)) and red > 2 * max(green, blue)
