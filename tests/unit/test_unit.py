"""Runs the cmocka program built from each file in tests/unit."""

import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / os.environ.get("LUSTER_BUILD", "build")


@pytest.mark.quick
@pytest.mark.parametrize("name", sorted(source.stem for source in ROOT.glob("tests/unit/*.c")))
def test_unit(name):
    result = subprocess.run([BUILD / "tests" / name], cwd=ROOT, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                            stderr=subprocess.STDOUT, text=True, errors="replace", timeout=300)
    assert result.returncode == 0, result.stdout
    assert "[       OK ]" in result.stdout, "no test ran"
