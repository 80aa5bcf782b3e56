"""Luster's own `io`, held to Lua's."""

import shutil
import subprocess

from harness import ROOT, environment, found, run


def test_a_script_that_uses_files_prints_what_it_does_under_lua(tmp_path):
    shutil.copy(ROOT / "tests/sketches/support/files.lua", tmp_path / "main.lua")
    expected = subprocess.run([found("lua"), "main.lua"], cwd=tmp_path, env=environment(TZ="UTC"), check=True,
                              capture_output=True, text=True, errors="replace").stdout
    done = run("render", "main.lua", "--size", "8x8", "--timeout", 0, "-o", "out.png", cwd=tmp_path)
    assert len(expected) > 1000 and done.stdout.splitlines() == expected.splitlines()


def test_a_doubled_slash_after_a_dot_does_not_lead_to_the_root(tmp_path):
    (tmp_path / "here.txt").write_text("found")
    (tmp_path / "main.lua").write_text("print(io.open('.//here.txt'):read('a'))")
    assert run("render", "main.lua", "--size", "8x8", "-o", "a.png", cwd=tmp_path).stdout == "found\n"
