"""Measures an exported page: its size, and its Lua against the desktop's. Exits with 1 if a small page is too large."""

import gzip
import statistics
import sys
import tempfile
import time
from pathlib import Path

from chromium import Chromium, Page
from harness import Session, run

ROUNDS = 5
MOST_BYTES = 2_500_000

JOBS = {
    "arithmetic": "local sum = 0 for i = 1, 3e6 do sum = sum + math.sin(i) * i % 3 end",
    "tables": "for i = 1, 1e6 do local point = { x = i, y = i } point.x = point.y end",
    "strings": "for i = 1, 2e5 do (('%d apples'):format(i)):gsub('p+', 'b') end",
    "vectors": "local at = vec2(0, 0) for i = 1, 5e5 do at = at + vec2(i, 1) * 0.5 end",
}


def seconds(luster: Session | Page, job: str) -> float:
    start = time.perf_counter()
    luster.eval(job)
    return time.perf_counter() - start


def export(folder: Path, name: str, *options: str) -> Path:
    run("render", "main.lua", "-o", name, *options, cwd=folder)
    return folder / name


def compare_speed(session: Session, page: Page) -> None:
    page.command("pause")
    print("| Job | Desktop | Page | Ratio |")
    for name, job in JOBS.items():
        rounds = [(seconds(session, job), seconds(page, job)) for _ in range(ROUNDS)]
        desktop, browser = map(statistics.median, zip(*rounds))
        print(f"| {name} | {desktop * 1000:.0f} ms | {browser * 1000:.0f} ms | {browser / desktop:.1f} |")


def main() -> int:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "main.lua").write_text("function draw() gfx.text('hello', 9, 9) end")
        pages = export(folder, "player.html", "--timeout", "60"), export(folder, "editor.html", "--editor")
        sizes = [len(gzip.compress(page.read_bytes(), 6)) for page in pages]
        for page, size in zip(pages, sizes):
            print(f"{page.name}: {page.stat().st_size / 1e6:.2f} MB, and {size / 1e6:.2f} MB gzipped")
        chromium = Chromium(folder / "profile")
        session = Session(folder, "main.lua", "--headless", "--timeout", 60)
        try:
            compare_speed(session, Page(chromium).load(pages[0]))
        finally:
            session.close()
            chromium.close()
    return int(sizes[0] > MOST_BYTES)


if __name__ == "__main__":
    sys.exit(main())
