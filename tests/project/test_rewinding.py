"""Over every example: random seeks, failed saves and saves of comments alone leave no trace in the pixels.

LUSTER_SEEDS=N tries N seeds for each example, and longer runs.
"""

import os
import random
import shutil

import pytest

from goldens import NAMES, skip_if_unsupported
from harness import ROOT, Session

SHADERS = ["ink.frag", "reaction_diffusion/coral.glsl"]
EXAMPLES = [f"scripts/{name}.lua" for name in NAMES] + [f"shaders/examples/{name}" for name in SHADERS]
SEEDS = int(os.environ.get("LUSTER_SEEDS", 1))
FRAMES, UPSETS = (6, 3) if SEEDS == 1 else (14, 6)

# Each fails only once it has done some damage.
BAD_LUA = [
    "\nfunction (",
    "\nmath.random() gfx.clear(1, 0, 1) error('top level')",
    "\nlocal good = draw function draw() good() good() math.random() error('first frame') end",
    "\nlocal good = update function update(step) if good then good(1) end error('update') end",
]
BAD_GLSL = ["\nfloat broken(", "\nvoid broken() { missing(); }"]


def perform(session, chance):
    """Returns the picture of each frame."""
    pictures = []
    for _ in range(FRAMES):
        session.command(f"mouse {chance.randrange(48)} {chance.randrange(27)}")
        session.command(f"{chance.choice(['press', 'press', 'release'])} mouse_left")
        session.step()
        pictures.append(session.picture().tobytes())
    return pictures


@pytest.mark.parametrize("seed", range(SEEDS))
@pytest.mark.parametrize("example", EXAMPLES, ids=lambda path: path.split("/")[-1])
def test_upsets_leave_no_trace(example, seed, tmp_path):
    is_sketch = example.endswith(".lua")
    if is_sketch:
        skip_if_unsupported(example[8:-4])
    for folder in ("scripts", "shaders/examples"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    chance, source = random.Random(f"{example} {seed}"), (ROOT / example).read_text()
    session = Session(tmp_path, example, "--headless", "--size", "48x27", "--fps", 8, "--seed", seed, "--timeout", 0)
    try:
        undisturbed = perform(session, chance)
        story, edits = [], chance.sample(["comment", "bad"], 2) + [None]
        for upset in range(UPSETS):
            frame = chance.randrange(FRAMES)
            session.command(f"seek {frame}")
            comment = f"{'--' if is_sketch else '//'} note {upset}\n"
            edit = edits[upset % len(edits)]
            if edit:
                ending = chance.choice(BAD_LUA if is_sketch else BAD_GLSL) if edit == "bad" else ""
                session.save(example, comment * (upset + 1) + source + ending)
                story.append(f"save {ending!r}")
            story.append(f"play from {frame}")
            for number in range(frame, FRAMES if upset == UPSETS - 1 else frame + 1):
                session.step()
                assert session.picture().tobytes() == undisturbed[number], f"frame {number}: {story}\n{session.log}"
            if edit:
                assert bool(session.errors()) == (edit == "bad")
    finally:
        session.close()
