#!/usr/bin/python3
"""Probes the Shadertoy shaders in a folder, and reports on how many the probed output is the real pixel.

    /usr/bin/python3 tools/probe_corpus.py FOLDER --sample 200

Each shader that runs is probed at three pixels of its third frame, on the last line of its Image pass that assigns to
mainImage's colour. The output of the probed run must be within one level of the screenshot, at all three.
"""

import argparse
import json
import random
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import numpy
from PIL import Image

from corpus import COMMENT, LUSTER, find_shaders

SIZE, PIXELS = "128x72", [(64, 36), (31, 50), (101, 13)]
EQUAL, EXPLAINED, WRONG, BROKEN = VERDICTS = ("equal", "explained", "wrong", "does not run")


def image_pass(path: Path) -> str:
    text = path.read_text(encoding="utf-8", errors="replace")
    if path.suffix != ".json":
        return text
    shader = json.loads(text)
    shader = shader[0] if isinstance(shader, list) else shader.get("Shader", shader)
    return str(next(each["code"] for each in shader["renderpass"] if each["type"] == "image"))


def lines_to_try(code: str) -> list[int]:
    """Those that assign to the colour, from the last, and then the line of mainImage itself."""
    code = COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), re.sub(r"\r\n?", "\n", code))
    entry = re.search(r"mainImage\s*\(\s*(?:out\s+)?(?:vec4\s+)?(\w+)", code)
    places = [found.start() for found in re.finditer(rf"\b{entry[1]}(\.\w+)?\s*[-+*/]?=[^=]", code)] if entry else []
    starts = places[::-1][:3] + [found.start() for found in re.finditer(r"\bmainImage\b", code)][::-1]
    last = code.count("\n") + 1
    return [code.count("\n", 0, start) + 1 for start in starts] + list(range(last, max(last - 8, 0), -1))


def converse(path: Path, commands: list[str], limit: float) -> list[dict[str, object]]:
    done = subprocess.run([LUSTER, path, "--headless", "--control", "--size", SIZE, "--fps", "1"], timeout=limit,
                          input="\n".join(commands) + "\n", capture_output=True, text=True, errors="replace")
    return [json.loads(line) for line in done.stdout.splitlines()]


def matches(answer: dict[str, object], pixel: tuple[int, ...]) -> bool:
    draws = answer.get("draws")
    output = draws[-1].get("probed_output") if isinstance(draws, list) and draws else None
    if not output:
        return False
    levels = numpy.clip(numpy.nan_to_num(numpy.array([float(channel) for channel in output[:3]])), 0, 1) * 255
    return bool(abs(levels - pixel[:3]).max() <= 1)


def discard_in(answer: dict[str, object]) -> str:
    draws = answer.get("draws")
    return "discarded" if isinstance(draws, list) and draws and draws[-1]["outcome"] == "discarded" else ""


def judge(path: Path, limit: float) -> tuple[str, str]:
    with tempfile.TemporaryDirectory() as folder:
        try:
            start = converse(path, ["step 3", "status", f"screenshot {folder}/real.png"], limit)
        except subprocess.TimeoutExpired:
            return BROKEN, f"over {limit:g} s"
        if len(start) < 3 or start[1]["errors"]:
            return BROKEN, ""
        real = numpy.asarray(Image.open(f"{folder}/real.png").convert("RGB"))
    cause = "no line to probe was found"
    for line in lines_to_try(image_pass(path)):
        try:
            answers = converse(path, ["step 3", *(f"probe {path}:{line} {x} {y}" for x, y in PIXELS)], 5 * limit)[1:]
        except subprocess.TimeoutExpired:
            return WRONG, f"line {line}: over {5 * limit:g} s"
        if len(answers) < len(PIXELS):
            return WRONG, f"line {line}: the program ended"
        cause = str(answers[0].get("error", ""))
        if "has no statement" in cause:
            continue
        unequal = [answer for answer, (x, y) in zip(answers, PIXELS) if not matches(answer, tuple(real[y, x]))]
        reasons = [answer.get("error") or answer.get("note") or discard_in(answer) for answer in unequal]
        if not unequal:
            return EQUAL, ""
        return (EXPLAINED, str(reasons[0])) if all(reasons) else (WRONG, f"line {line}: {str(unequal[0])[-300:]}")
    return WRONG, cause


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument("--sample", type=int, default=200, metavar="N", help="stops after N shaders that run")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--limit", type=float, default=60, metavar="S", help="seconds for a shader to run in")
    options = parser.parse_args()
    names = find_shaders(options.folder)
    random.Random(options.seed).shuffle(names)
    counts: Counter[str] = Counter()
    for name in names:
        verdict, cause = judge(options.folder.absolute() / name, options.limit)
        counts[verdict] += 1
        if verdict != EQUAL:
            print(f"{verdict:13}{name}: {cause}", flush=True)
        if counts.total() - counts[BROKEN] == options.sample:
            break
    print(", ".join(f"{verdict} {counts[verdict]}" for verdict in VERDICTS))
    return int(counts[WRONG] > 0)


if __name__ == "__main__":
    sys.exit(main())
