"""Follows the tutorial and renders its flower: /usr/bin/python3 tools/pictures/tutorial_picture.py"""

import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "tests/support"))

from harness import ROOT, render
from manual import follow_the_tutorial


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        flower = render(follow_the_tutorial(Path(folder)), "--size", "640x640", "--supersample", 2)
    flower.convert("RGB").save(ROOT / "docs/images/tutorial.jpg", quality=88, subsampling=0, optimize=True)


if __name__ == "__main__":
    main()
