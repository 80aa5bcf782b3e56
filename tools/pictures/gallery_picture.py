"""Renders the README's gallery of examples: /usr/bin/python3 tools/pictures/gallery_picture.py"""

import sys
from pathlib import Path

from PIL import Image

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "tests/support"))

from goldens import NAMES, render_example
from harness import ROOT, render

# The gallery starts with these.
SHOWPIECES = ["explosion", "terrain", "flow_field", "dissolve", "cloud", "materials", "plotter",
              "instanced_field", "fireworks", "deferred",
              "bloom", "portal", "magic_trail", "smoke", "flock", "shadows", "kinetic_type", "music", "video_filter"]
FRAMES = {"music": 13, "video_filter": 5}  # the rest show their first
# So that the rows are whole.
LEFT_OUT = ["triangle", "transform_order", "draw_modes", "mini_window", "multitexture", "cube"]
COLUMNS, WIDTH, HEIGHT, GAP = 4, 448, 252, 6


def main() -> None:
    size = f"{WIDTH * 2}x{HEIGHT * 2}"
    others = sorted(set(NAMES) - {*SHOWPIECES, *LEFT_OUT})
    tiles = [render_example(name, size, FRAMES.get(name, 0)) for name in SHOWPIECES + others]
    tiles.insert(len(SHOWPIECES), render(ROOT / "shaders/examples/raymarch.glsl", "--size", size))
    rows = -(-len(tiles) // COLUMNS)
    gallery = Image.new("RGB", (COLUMNS * (WIDTH + GAP) - GAP, rows * (HEIGHT + GAP) - GAP))
    for index, tile in enumerate(tiles):
        gallery.paste(tile.reduce(2), (index % COLUMNS * (WIDTH + GAP), index // COLUMNS * (HEIGHT + GAP)))
    gallery.save(ROOT / "docs/images/gallery.jpg", quality=78, subsampling=0, optimize=True)


if __name__ == "__main__":
    main()
