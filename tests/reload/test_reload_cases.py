"""The cases in tests/reload/cases, run as their README says."""

import pytest

from harness import ROOT, write

CASES = sorted(path for path in (ROOT / "tests/reload/cases").iterdir() if path.is_dir())


def files_of(case, side):
    modules = {path.name: path.read_bytes() for path in (case / side).glob("*.lua")}
    return {"main.lua": (case / f"{side}.lua").read_bytes(), **modules}


@pytest.mark.parametrize("case", CASES, ids=lambda path: path.name)
def test_case(case, live):
    session = live(files_of(case, "before"), "--fps", 1)
    session.step(10)
    write(session.folder, files_of(case, "after"))
    session.step(10)
    assert session.eval("report()") == (case / "expect.txt").read_text().strip(), session.log
