"""The parts of Lua's libraries that Luster has its own versions of, held to Lua itself."""

import shutil
import subprocess

import pytest

from harness import ROOT, environment, found, run


@pytest.mark.parametrize("script", sorted((ROOT / "tests/sketches/standard").glob("*.lua")), ids=lambda path: path.stem)
def test_a_script_prints_what_it_does_under_lua(tmp_path, script):
    shutil.copy(script, tmp_path / "main.lua")
    expected = subprocess.run([found("lua"), "main.lua"], cwd=tmp_path, env=environment(TZ="UTC"), check=True,
                              capture_output=True, text=True, errors="replace").stdout
    done = run("render", "main.lua", "--size", "8x8", "--timeout", 0, "-o", "out.png", cwd=tmp_path)
    assert len(expected) > 1000 and done.stdout.splitlines() == expected.splitlines()
