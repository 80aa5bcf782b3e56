"""What Linux is held to: every example's golden picture, the sketches that assert, and the reload cases."""

import pytest

from goldens import NAMES, alike, difference, golden, snapshot
from harness import ASSERTING_SKETCHES, ROOT, run, write

CASES = sorted(path for path in (ROOT / "tests/reload/cases").iterdir() if path.is_dir())


@pytest.mark.parametrize("name", NAMES)
def test_example_matches_its_golden(name, tmp_path):
    picture = snapshot(name)
    picture.save(tmp_path / "actual.png")
    assert alike(picture, golden(name)), f"worst, mean = {difference(picture, golden(name))}; see {tmp_path}"


@pytest.mark.parametrize("sketch", ASSERTING_SKETCHES, ids=lambda path: path.stem)
def test_sketch_passes(sketch, tmp_path):
    assert run("render", sketch, "--size", "64x48", "--frame", 2, "-o", tmp_path / "out.png").stderr == ""


def files_of(case, side):
    modules = {path.name: path.read_bytes() for path in (case / side).glob("*.lua")}
    return {"main.lua": (case / f"{side}.lua").read_bytes(), **modules}


@pytest.mark.parametrize("case", CASES, ids=lambda path: path.name)
def test_reload_case(case, live):
    session = live(files_of(case, "before"), "--fps", 1)
    session.step(10)
    write(session.folder, files_of(case, "after"))
    session.step(10)
    assert session.eval("report()") == (case / "expect.txt").read_text().strip(), session.log
