#!/usr/bin/python3
"""Exports the shaders in a folder as pages, and reports how many Chromium shows as the desktop does.

    /usr/bin/python3 tools/page_corpus.py FOLDER --sample 100 --sheet sheet.png

Run `make web` first. Options that are not listed here go to `luster render`. The sheet has each pair of pictures that
differ. The exit status is 1 if any export succeeds and its page then fails.
"""

import argparse
import random
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tests/support"))

from chromium import Chromium, Page
from corpus import LUSTER, Result, companions, find_shaders, first_error, write_sheets
from goldens import alike
from harness import open_picture

SIZE, FRAME = "128x72", "2"
ALIKE, DIFFERS, REFUSED, FAILS, BROKEN = VERDICTS = ("alike", "differs", "refused", "fails", "does not run")


def render(shader: Path, output: Path, extra: Sequence[str]) -> str:
    """Returns the error, if there is one."""
    done = subprocess.run([LUSTER, "render", shader, *companions(shader, None), "--size", SIZE, "--fps", "2.5",
                           "--frame", FRAME, "-o", output, *extra],
                          stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace")
    return first_error(done.stderr) or f"status {done.returncode}" if done.returncode else ""


def show(name: str, chromium: Chromium, path: Path) -> Result:
    try:
        with closing(Page(chromium)) as page:
            errors = page.load(path, f"?frame={FRAME}").command("status")["errors"]
            picture = page.picture().convert("RGB")
    except AssertionError as failure:
        return Result(name, FAILS, str(failure)[:300])
    return Result(name, FAILS, errors[0]["message"]) if errors else Result(name, "page", picture=picture)


def compare(shader: Path, chromium: Chromium, scratch: Path, extra: Sequence[str]) -> list[Result]:
    """The first result has the verdict, and a second has the page's picture."""
    if error := render(shader, scratch / "desktop.png", extra):
        return [Result(shader.name, BROKEN, error)]
    if error := render(shader, scratch / "page.html", extra):
        return [Result(shader.name, REFUSED, error)]
    shown, wanted = show(shader.name, chromium, scratch / "page.html"), open_picture(scratch / "desktop.png")
    if not shown.picture:
        return [shown]
    verdict = ALIKE if alike(shown.picture, wanted.convert("RGB")) else DIFFERS
    return [Result(shader.name, verdict, picture=wanted), shown]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter,
                                     allow_abbrev=False)
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument("--sample", type=int, metavar="N", help="tries N shaders, chosen by the seed")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--sheet", type=Path, metavar="OUT.png")
    options, extra = parser.parse_known_args()
    found = find_shaders(options.folder)
    chosen = sorted(random.Random(options.seed).sample(found, min(options.sample or len(found), len(found))))
    counts: Counter[str] = Counter()
    pairs: list[Result] = []
    with tempfile.TemporaryDirectory() as scratch, closing(Chromium(Path(scratch) / "profile")) as chromium:
        for name in chosen:
            results = compare(options.folder / name, chromium, Path(scratch), extra)
            counts[results[0].verdict] += 1
            pairs += results if results[0].verdict == DIFFERS else []
            if results[0].verdict != ALIKE:
                print(f"{results[0].verdict}: {name} {results[0].detail}", flush=True)
    if options.sheet:
        write_sheets(pairs, options.sheet, SIZE)
    print(f"{len(chosen)} of {len(found)} shaders tried: " + ", ".join(f"{each} {counts[each]}" for each in VERDICTS))
    return int(counts[FAILS] > 0)


if __name__ == "__main__":
    sys.exit(main())
