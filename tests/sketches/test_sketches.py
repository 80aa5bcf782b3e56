"""Each file in tests/sketches is a sketch that asserts, at its top level or in its first frames."""

import pytest

from harness import ASSERTING_SKETCHES, run

pytestmark = pytest.mark.drawing


@pytest.mark.quick
@pytest.mark.parametrize("sketch", ASSERTING_SKETCHES, ids=lambda path: path.stem)
def test_sketch_passes(sketch, tmp_path):
    assert run("render", sketch, "--size", "64x48", "--frame", 2, "-o", tmp_path / "out.png").stderr == ""
