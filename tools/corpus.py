#!/usr/bin/python3
"""Renders the shaders in a folder, and reports how many work.

    /usr/bin/python3 tools/corpus.py FOLDER --sample 100 --sheet sheet.png -I library

Options that are not listed here go to `luster render`; write them after FOLDER. The exit status is 1 if any shader
ends in an error, a crash or a timeout.
"""

import argparse
import os
import random
import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from PIL import Image, ImageDraw

ROOT = Path(__file__).resolve().parent.parent
LUSTER = ROOT / os.environ.get("LUSTER_BUILD", "build") / "luster"

SHADER_SUFFIXES = {".frag", ".fs", ".fsh", ".glsl", ".glslf", ".fp", ".isf", ".shadertoy"}
# ISF's .vs is left out, since Luster finds it by itself.
VERTEX_SUFFIXES = (".vert", ".vsh", ".glslv")
MODEL_SUFFIXES = (".obj", ".ply", ".gltf", ".glb", ".stl")
COMMENT = re.compile(r"//[^\n]*|/\*.*?\*/", re.DOTALL)
ENTRY_POINT = re.compile(r"\b(void\s+(main|mainImage)|vec4\s+transition)\s*\(|#\s*define\s.*\bmainImage\b")

RENDERS, FLAT, ERROR, CRASH, TIMEOUT = VERDICTS = ("renders", "flat", "error", "crash", "timeout")
LABEL_COLORS = {RENDERS: "#d0d0d0", FLAT: "#ffc15e"}
COLUMNS, ROWS, LABEL_HEIGHT, GAP = 10, 12, 12, 2


@dataclass
class Result:
    name: str
    verdict: str
    detail: str = ""
    picture: Image.Image | None = None


def is_shader(path: Path) -> bool:
    """Leaves out vertex shaders, and libraries that have no entry point."""
    suffix = path.suffix.lower()
    if suffix not in SHADER_SUFFIXES | {".json"} or not path.is_file():
        return False
    text = path.read_text(encoding="utf-8", errors="replace")
    if suffix == ".json":
        return '"renderpass"' in text
    code = COMMENT.sub(" ", text)
    return bool(ENTRY_POINT.search(code)) and not re.search(r"\bgl_Position\b", code)


def find_shaders(folder: Path) -> list[str]:
    return sorted(str(path.relative_to(folder)) for path in folder.rglob("*") if is_shader(path))


def companions(shader: Path, default_model: Path | None) -> list[Path]:
    """Returns the vertex shader and the model that have the shader's name."""
    namesakes = {path.suffix.lower(): path for path in shader.parent.iterdir() if path.stem == shader.stem}
    vertex = [namesakes[suffix] for suffix in VERTEX_SUFFIXES if suffix in namesakes][:1]
    model = [namesakes[suffix] for suffix in MODEL_SUFFIXES if suffix in namesakes][:1]
    if default_model and not model:
        code = COMMENT.sub(" ", shader.read_text(encoding="utf-8", errors="replace"))
        model = [default_model] if vertex or re.search(r"\bv_(normal|position)\b", code) else []
    return vertex + model


def first_error(log: str) -> str:
    lines = log.splitlines()
    return next((line for line in lines if "error" in line.lower()), lines[0] if lines else "")


def judge_pictures(name: str, folder: Path) -> Result:
    pictures = [Image.open(path).convert("RGB") for path in sorted(folder.iterdir())]
    if not pictures:
        return Result(name, ERROR, "no picture was written")
    varied = [picture for picture in pictures if picture.getcolors(1) is None]
    if varied:
        return Result(name, RENDERS, picture=varied[-1])
    return Result(name, FLAT, "#" + pictures[-1].tobytes()[:3].hex(), pictures[-1])


def try_shader(name: str, options: argparse.Namespace, extra: Sequence[str]) -> Result:
    shader = options.folder.absolute() / name
    with tempfile.TemporaryDirectory() as folder:
        command = [options.luster, "render", shader, *companions(shader, options.model), "--size", options.size,
                   "--fps", options.fps, "--frames", options.frames, "-o", f"{folder}/%06d.png", *extra]
        try:
            done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace",
                                  timeout=options.limit)
        except subprocess.TimeoutExpired:
            return Result(name, TIMEOUT, f"over {options.limit:g} s")
        cause = first_error(done.stderr).replace(f"{options.folder.absolute()}/", "")
        if done.returncode == 0:
            return judge_pictures(name, Path(folder))
    if done.returncode in (1, 2):
        return Result(name, ERROR, cause)
    return Result(name, CRASH, f"status {done.returncode} {cause}")


def draw_tile(result: Result, width: int, height: int) -> Image.Image:
    tile = Image.new("RGB", (width, height + LABEL_HEIGHT), "#303030")
    draw = ImageDraw.Draw(tile)
    color = LABEL_COLORS.get(result.verdict, "#fa6e6a")
    if result.picture:
        tile.paste(result.picture)
    else:
        draw.text((4, 4), result.verdict, fill=color)
    label = os.path.splitext(result.name)[0].encode("ascii", "replace").decode()
    while draw.textlength(label) > width:
        label = label[1:]
    draw.text((0, height), label, fill=color)
    return tile


def write_sheets(results: Sequence[Result], path: Path, size: str) -> None:
    """Sheets after the first are numbered: sheet.png, sheet-2.png..."""
    width, height = map(int, size.lower().split("x"))
    across, down = width + GAP, height + LABEL_HEIGHT + GAP
    for number, start in enumerate(range(0, len(results), COLUMNS * ROWS), 1):
        page = results[start:start + COLUMNS * ROWS]
        sheet = Image.new("RGB", (across * min(COLUMNS, len(page)), down * -(-len(page) // COLUMNS)), "#181818")
        for index, result in enumerate(page):
            sheet.paste(draw_tile(result, width, height), (index % COLUMNS * across, index // COLUMNS * down))
        sheet.save(path if number == 1 else path.with_stem(f"{path.stem}-{number}"))


def parse_options() -> tuple[argparse.Namespace, list[str]]:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter,
                                     allow_abbrev=False)
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument("--sample", type=int, metavar="N", help="tries N shaders, chosen by the seed")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--only", nargs="+", metavar="FILE", help="tries these, named as in the report")
    parser.add_argument("--sheet", type=Path, metavar="OUT.png", help="writes labelled contact sheets")
    parser.add_argument("--model", type=Path, help="for shaders that expect a model and have none of their name")
    parser.add_argument("--size", default="128x72")
    parser.add_argument("--frames", default="0:3", metavar="A:B")
    parser.add_argument("--fps", default="1", help="1 by default, so that a shader that fades in is seen")
    parser.add_argument("--limit", type=float, default=60, metavar="S", help="seconds for each shader (default 60)")
    parser.add_argument("--luster", default=LUSTER, metavar="PROGRAM")
    options, extra = parser.parse_known_args()
    if options.sample is not None and options.sample < 1:
        parser.error("--sample must be at least 1")
    for name in options.only or []:
        if not (options.folder / name).is_file():
            parser.error(f"{options.folder} has no file {name}")
    return options, extra


def main() -> int:
    options, extra = parse_options()
    found = options.only or find_shaders(options.folder)
    if not found:
        sys.exit(f"{options.folder} holds no shaders")
    chosen = sorted(random.Random(options.seed).sample(found, min(options.sample or len(found), len(found))))
    results = []
    for name in chosen:
        result = try_shader(name, options, extra)
        results.append(result)
        if result.verdict != RENDERS:
            print(f"{result.verdict:8}{name}: {result.detail}", flush=True)
    if options.sheet:
        write_sheets(results, options.sheet, options.size)
    counts = Counter(result.verdict for result in results)
    ran = counts[RENDERS] + counts[FLAT]
    print(f"{len(chosen)} of {len(found)} shaders tried, {ran} ran ({ran / len(chosen):.1%}): "
          + ", ".join(f"{verdict} {counts[verdict]}" for verdict in VERDICTS))
    return int(ran < len(chosen))


if __name__ == "__main__":
    sys.exit(main())
