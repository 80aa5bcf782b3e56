"""The cases in tests/reload/cases, which every port runs as their README says."""

from harness import ROOT, write

CASES = sorted(path for path in (ROOT / "tests/reload/cases").iterdir() if path.is_dir())


def files_of(case, side):
    modules = {path.name: path.read_bytes() for path in (case / side).glob("*.lua")}
    return {"main.lua": (case / f"{side}.lua").read_bytes(), **modules}


def report_after_save(case, live):
    """Returns what the sketch reports, and the session's log."""
    session = live(files_of(case, "before"), "--fps", 1)
    session.step(10)
    write(session.folder, files_of(case, "after"))
    session.step(10)
    return session.eval("report()"), session.log
