"""The cases in tests/reload/cases, run as their README says."""

import pytest

from reload_cases import CASES, report_after_save


@pytest.mark.parametrize("case", CASES, ids=lambda path: path.name)
def test_case(case, live):
    report, log = report_after_save(case, live)
    assert report == (case / "expect.txt").read_text().strip(), log
