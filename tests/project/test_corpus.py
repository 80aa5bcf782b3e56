"""tools/corpus.py, on a folder of known shaders."""

import subprocess
import sys

import pytest

from harness import PATIENCE, ROOT, environment, near, open_picture, write

FILES = {
    "a ramp.FRAG": '#include "ramp.glsl"\nvoid main() { gl_FragColor = ramp(); }',
    "broken.frag": "void main() {\n  gl_FragColor = oops;\n}",
    "flat.glsl": "void mainImage(out vec4 color, in vec2 at) { color = vec4(0.8, 0.4, 0.2, 1.0); }",
    "library/ramp.glsl": "// void main() is the includer's\nvec4 ramp() { return vec4(v_uv, 0.0, 1.0); }",
    "pair.frag": "varying vec2 ink;\nvoid main() { gl_FragColor = vec4(ink, 0.0, 1.0); }",
    "pair.vert": "varying vec2 ink;\nvoid main() { ink = a_uv; gl_Position = a_position; }",
    "package.json": "{}",
}


def corpus(folder, *options):
    write(folder, FILES)
    done = subprocess.run([sys.executable, ROOT / "tools/corpus.py", folder, *map(str, options)], env=environment(),
                          text=True, capture_output=True, timeout=4 * PATIENCE)
    return done.returncode, done.stdout.splitlines()


def test_figures_and_sheet(tmp_path):
    status, lines = corpus(tmp_path, "-I", tmp_path / "library", "--sheet", tmp_path / "sheet.png")
    assert status == 1 and lines[0].startswith("error   broken.frag: broken.frag:2: error:")
    assert lines[1:] == ["flat    flat.glsl: #cc6633",
                         "4 of 4 shaders tried, 3 ran (75.0%): renders 2, flat 1, error 1, crash 0, timeout 0"]
    assert near(open_picture(tmp_path / "sheet.png").getpixel((2 * 130 + 64, 36)), (204, 102, 51))


def test_only_the_named_files(tmp_path):
    assert corpus(tmp_path, "--only", "pair.frag") == (
        0, ["1 of 1 shaders tried, 1 ran (100.0%): renders 1, flat 0, error 0, crash 0, timeout 0"])


@pytest.mark.parametrize("script, limit, verdict", [("kill -KILL $$", PATIENCE, "crash 2"),
                                                    ("exec sleep 600", 0.1, "timeout 2")])
def test_a_sample_repeats_and_reports_a_program_that_dies_or_hangs(tmp_path, script, limit, verdict):
    write(tmp_path, {"program": f"#!/bin/sh\n{script}\n"})
    (tmp_path / "program").chmod(0o755)
    first, second = (corpus(tmp_path, "--sample", 2, "--luster", tmp_path / "program", "--limit", limit) for _ in "12")
    assert first == second and first[0] == 1
    assert first[1][-1].startswith("2 of 4 shaders tried, 0 ran") and verdict in first[1][-1]
