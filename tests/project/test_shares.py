"""CI runs one share of the tests at a time, so the shares together must leave none out."""

import subprocess
import sys

from harness import ROOT


def collect(*options):
    command = [sys.executable, "-m", "pytest", "--collect-only", "-q", "tests/project/test_strict_glsl.py", __file__]
    return subprocess.run([*command, *options], cwd=ROOT, capture_output=True, text=True)


def names(*options):
    return [line for line in collect(*options).stdout.splitlines() if "::" in line]


def test_the_shares_hold_each_test_once():
    first, second = names("--share=1/2"), names("--share=2/2")
    assert first and second
    assert sorted(first + second) == sorted(names())


def test_a_share_past_the_last_is_refused():
    assert "'3/2' is not K/N" in collect("--share=3/2").stderr
