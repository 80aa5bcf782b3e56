"""Renders the examples in scripts/, and compares them with their golden pictures."""

import functools
import re
import tempfile

import numpy as np
import pytest
from PIL import ImageChops

from harness import ROOT, supports, open_picture, run

GOLDEN = ROOT / "tests/project/golden"
SCRIPTS = ROOT / "scripts"
NAMES = sorted(path.stem for path in SCRIPTS.glob("*.lua"))
# At ten frames a second, a few frames make a visible difference and cost little.
FPS, FRAME = 10, 4
# Drivers disagree on edge pixels, so pictures are compared as the means of blocks of 8x8 rendered pixels.
RENDER_SIZE, GOLDEN_REDUCTION, BLOCK = "640x360", 2, 4
# In levels of 255: for the worst block and channel, and for the mean of them all.
WORST_LIMIT, MEAN_LIMIT = 24, 1.5


def skip_if_unsupported(name):
    for feature in re.findall(r'gfx\.supports\("(\w+)"\)', (SCRIPTS / f"{name}.lua").read_text()):
        if not supports(feature):
            pytest.skip(f"the driver has no {feature} shaders")


def render_example(name, size, frame):
    skip_if_unsupported(name)
    with tempfile.TemporaryDirectory() as folder:
        done = run("render", SCRIPTS / f"{name}.lua", "--size", size, "--fps", FPS, "--frame", frame,
                   "-o", f"{folder}/out.png")
        assert done.stderr == ""
        return open_picture(f"{folder}/out.png").convert("RGB")


@functools.cache
def snapshot(name, frame=FRAME):
    return render_example(name, RENDER_SIZE, frame).reduce(GOLDEN_REDUCTION)


def golden(name):
    return open_picture(GOLDEN / f"{name}.png").convert("RGB")


def difference(first, second):
    levels = np.asarray(ImageChops.difference(first.reduce(BLOCK), second.reduce(BLOCK)))
    return levels.max(), levels.mean()


def alike(first, second):
    worst, mean = difference(first, second)
    return first.size == second.size and worst <= WORST_LIMIT and mean <= MEAN_LIMIT
