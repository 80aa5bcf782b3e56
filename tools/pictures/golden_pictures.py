"""Renders the named examples' goldens, or all of them: /usr/bin/python3 tools/pictures/golden_pictures.py [NAME...]"""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "tests/support"))

from goldens import GOLDEN, NAMES, snapshot


def main() -> None:
    for name in sys.argv[1:] or NAMES:
        snapshot(name).save(GOLDEN / f"{name}.png", optimize=True)


if __name__ == "__main__":
    main()
