"""Measures `pairs`, `next` and allocation against Lua itself, and exits with 1 if a target is missed."""

import statistics
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from reload import running

ROOT = Path(__file__).resolve().parent.parent
CASES = ROOT / "bench/heap.lua"
ROUNDS = 5
SERVE = "for line in io.lines() do print(load('return ' .. line)()) io.flush() end"


def measures() -> Iterator[tuple[str, str, float | None]]:
    """Yields a title, the arguments of `measure`, and the greatest ratio that meets the target."""
    for kind in "list", "numbers", "strings", "objects":
        for case in "steady", "changing":
            for count in 4, 1000, 100_000:
                yield f"pairs, {case}: {kind}, {count:,}", f"'{case}', '{kind}', {count}", 1 if kind == "list" else 2
    yield "pairs, each table new: strings, 4", "'fresh', 'strings', 4", 2
    yield "Draining 10,000 strings with next", "'drain', 'strings', 10000", 2
    yield "next as a test while adding 100,000 strings", "'fill', 'strings', 100000", 2
    for count in 100, 2000:
        yield f"Taking next and adding a key, {count:,} strings", f"'worklist', 'strings', {count}", None
    yield "Making tables, 50,000 alive", "'tables', nil, 50000", 1
    yield "Growing a string and a list", "'append', nil, 5000", 1


def main() -> int:
    program = subprocess.check_output(["sh", "tools/find.sh", "lua"], cwd=ROOT, text=True).strip()
    missed = False
    print(f"{'Measure':48}{'Against Lua':20}Target")
    with running(CASES.read_text(), "--timeout", "0") as sketch, subprocess.Popen(
            [program, "-e", f"collectgarbage('incremental') dofile([==[{CASES}]==]) {SERVE}"], text=True,
            stdin=subprocess.PIPE, stdout=subprocess.PIPE) as lua:

        def ratio(call: str) -> float:
            assert lua.stdin and lua.stdout
            print(call, file=lua.stdin, flush=True)
            plain = float(lua.stdout.readline())
            return sketch.number(call) / plain

        for title, arguments, limit in measures():
            figure = statistics.median(ratio(f"measure({arguments})") for _ in range(ROUNDS))
            is_missed = limit is not None and figure > limit
            target = f"{limit} times" if limit else ""
            print(f"{title:48}{f'{figure:.2f} times':20}{target}{'  MISSED' if is_missed else ''}", flush=True)
            missed |= is_missed
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
