"""What Linux is held to: every example's golden picture, the sketches that assert, and the reload cases."""

import pytest

from goldens import NAMES, alike, difference, golden, snapshot
from harness import ASSERTING_SKETCHES, run
from reload_cases import CASES, report_after_save


@pytest.mark.parametrize("name", NAMES)
def test_example_matches_its_golden(name, tmp_path):
    picture = snapshot(name)
    picture.save(tmp_path / "actual.png")
    assert alike(picture, golden(name)), f"worst, mean = {difference(picture, golden(name))}; see {tmp_path}"


@pytest.mark.parametrize("sketch", ASSERTING_SKETCHES, ids=lambda path: path.stem)
def test_sketch_passes(sketch, tmp_path):
    assert run("render", sketch, "--size", "64x48", "--frame", 2, "-o", tmp_path / "out.png").stderr == ""


@pytest.mark.parametrize("case", CASES, ids=lambda path: path.name)
def test_reload_case(case, live):
    report, log = report_after_save(case, live)
    assert report == (case / "expect.txt").read_text().strip(), log
