"""Writes the examples' textures and models into scripts/assets. Run: /usr/bin/python3 tools/make_assets.py"""

import math
import random
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageColor

Field = NDArray[np.float64]
Point = tuple[float, float, float]
Profile = Sequence[tuple[float, float]]

ASSETS = Path(__file__).resolve().parent.parent / "scripts" / "assets"
SUPERSAMPLING = 4


def rgb(code: str) -> Field:
    return np.array(ImageColor.getrgb(code)) / 255


# The palette of scripts/lib/style.lua.
DUSK, PAPER, CORAL, AMBER = rgb("#232a52"), rgb("#f6eee0"), rgb("#fa6e6a"), rgb("#ffc15e")
TEAL, SKY, VIOLET = rgb("#3ccfbf"), rgb("#58a6ff"), rgb("#9a7bff")


def grid(size: int) -> tuple[Field, Field]:
    """Returns x and y from -1 to 1, with y up, at the centres of a supersampled picture's pixels."""
    count = size * SUPERSAMPLING
    steps = (np.arange(count) + 0.5) * 2 / count - 1
    x, y = np.meshgrid(steps, -steps)
    return x, y


def smoothstep(start: float, end: float, value: Field) -> Field:
    t = np.clip((value - start) / (end - start), 0, 1)
    return t * t * (3 - 2 * t)


def paint(ground: Field, *layers: tuple[NDArray[np.bool_], Field]) -> Field:
    for mask, color in layers:
        ground = np.where(mask[..., None], color, ground)
    return ground


def save(name: str, picture: Field) -> None:
    size = len(picture) // SUPERSAMPLING
    pixels = picture.reshape(size, SUPERSAMPLING, size, SUPERSAMPLING, -1).mean(axis=(1, 3))
    Image.fromarray(np.round(pixels.clip(0, 1) * 255).astype(np.uint8)).save(ASSETS / name, optimize=True)


def white_with_alpha(alpha: Field) -> Field:
    return np.dstack([np.ones((*alpha.shape, 3)), alpha])


def spark() -> Field:
    x, y = grid(64)
    radius = np.hypot(x, y)
    rays = np.exp(-np.abs(x * y) * 90) * 0.35
    return white_with_alpha((np.exp(-22 * radius**2) + 0.22 * np.exp(-4 * radius**2) + rays) * smoothstep(1, 0, radius))


def glow() -> Field:
    return white_with_alpha(smoothstep(1, 0, np.hypot(*grid(128))) ** 2)


def eight_pointed_star(x: Field, y: Field) -> Field:
    return np.minimum(np.maximum(abs(x), abs(y)), (abs(x) + abs(y)) / math.sqrt(2))


def tiles() -> Field:
    """A glazed star-and-cross tile that repeats."""
    x, y = grid(256)
    star, corner = eight_pointed_star(x, y), eight_pointed_star(1 - abs(x), 1 - abs(y))
    petals = np.hypot(x, y) / (0.55 + 0.45 * abs(np.cos(4 * np.arctan2(y, x))))
    return paint(TEAL * 0.72, (star < 0.73, PAPER), (star < 0.67, DUSK * 1.5), (star < 0.53, PAPER),
                 (star < 0.49, CORAL), (petals < 0.42, PAPER), (np.hypot(x, y) < 0.13, AMBER),
                 (corner < 0.22, PAPER), (corner < 0.18, AMBER))


def lantern() -> Field:
    """The light that a pierced lantern throws: a bright pool inside a ring of petals."""
    x, y = grid(256)
    radius, angle = np.hypot(x, y), np.arctan2(y, x)
    petal = np.hypot((radius - 0.7) / 0.2, np.arcsin(np.sin(angle * 8)) * radius / 0.75)
    light = smoothstep(0.54, 0.36, radius) * 0.75 + smoothstep(1.1, 0.6, petal) * 0.7 + smoothstep(1, 0.2, radius) * 0.2
    warmth = smoothstep(0.1, 1.1, radius)[..., None]
    return np.dstack([(PAPER * (1 - warmth) + AMBER * warmth) * light[..., None], light])


def sunset() -> Field:
    """A framed picture with a clear top and left, so that it shows which way a face is mapped."""
    x, y = grid(512)
    band = (np.floor((y + 0.2) * 6) / 6).clip(0, 1)[..., None]
    sky = CORAL * (1 - band) + VIOLET * 0.8 * band
    ridge = np.maximum(0.42 - abs(x + 0.45) * 1.1, 0.1 - abs(x - 0.05) * 0.9)
    waves = [(y < -0.2 - 0.17 * n + 0.035 * np.sin(x * 9 + n * 2), TEAL * (1 - n / 5) + DUSK * n / 5) for n in range(4)]
    edge = np.maximum(abs(x), abs(y))
    return paint(sky, (np.hypot(x - 0.3, y - 0.22) < 0.33, AMBER), (y < ridge, DUSK * 1.3), *waves, (edge > 0.9, PAPER))


def clouds() -> Field:
    """Grey bands that wrap around a sphere, for tinting."""
    x, y = grid(128)
    latitude = y + 0.05 * np.sin(x * 3 * np.pi + y * 7) + 0.03 * np.sin(x * 5 * np.pi - y * 11)
    shade = 0.86 + 0.09 * np.tanh(4 * np.sin(latitude * 13)) + 0.05 * np.tanh(4 * np.sin(latitude * 29))
    return np.dstack([shade] * 3)


def tower() -> Field:
    x, y = grid(256)
    across, up = abs((x + 1) % 1 - 0.5), abs((y + 1.1) % 0.6 - 0.45)
    return paint(PAPER, ((y * 1.5 + x * 0.5) % 1 < 0.5, CORAL),
                 ((across < 0.075) & (up < 0.085), PAPER), ((across < 0.055) & (up < 0.065), DUSK))


class Model:
    """Collects surfaces of revolution as the lines of an OBJ file."""

    def __init__(self, library: str) -> None:
        self.lines = [f"mtllib {library}"]
        self.count = 0
        self.random = random.Random(4)

    def lathe(self, material: str, profile: Profile, sides: int, at: Point = (0, 0, 0), rough: float = 0) -> None:
        """Turns (radius, height) pairs, listed upwards, about y. A single band of 20 sides or more is smooth."""
        self.lines += [f"usemtl {material}", "s 1" if sides >= 20 and len(profile) == 2 else "s off"]
        first = self.count + 1
        for row, (radius, height) in enumerate(profile):
            for side in range(sides):
                angle = (side + 0.5) * math.tau / sides
                reach = radius * (1 + self.random.uniform(-rough, rough))
                x, y, z = at[0] + reach * math.sin(angle), at[1] + height, at[2] + reach * math.cos(angle)
                self.lines.append(f"v {x:.3f} {y:.3f} {z:.3f}")
            self.lines += [f"vt {side / sides:.4f} {row / (len(profile) - 1):.4f}" for side in range(sides + 1)]
            if row:
                self.join_rings(first + (row - 1) * sides, sides)
        self.count += len(profile) * sides

    def join_rings(self, lower: int, sides: int) -> None:
        # Negative indices count back through the two rings of coordinates just written.
        for side in range(sides):
            corners = [(0, side), (0, side + 1), (1, side + 1), (1, side)]
            self.lines.append("f " + " ".join(f"{lower + ring * sides + n % sides}/{n - (2 - ring) * (sides + 1)}"
                                              for ring, n in corners))


def add_island(model: Model) -> None:
    model.lathe("sea", [(0, -0.22), (2.3, -0.22), (2.4, -0.12), (2.4, 0), (0, 0)], 64)
    model.lathe("foam", [(1.88, 0), (1.84, 0.015), (0, 0.015)], 26, rough=0.05)
    model.lathe("rock", [(1.65, 0), (1.5, 0.25), (1.3, 0.5), (0, 0.5)], 15, rough=0.09)
    model.lathe("grass", [(1.42, 0.48), (1.4, 0.56), (0.9, 0.66), (0, 0.68)], 15, rough=0.04)
    for x, z, size in [(1.75, 0.9, 0.24), (1.45, 1.4, 0.14), (-1.9, 0.6, 0.2), (-0.4, -2, 0.22)]:
        model.lathe("rock", [(size, 0), (size * 0.7, size), (0, size * 1.3)], 6, (x, 0, z), rough=0.2)
    for x, z, size in [(-0.95, 0.35, 0.8), (-0.62, 0.85, 0.55), (-0.85, -0.4, 1), (0.3, -1, 0.7)]:
        model.lathe("iron", [(0.04, 0), (0.04, size * 0.4)], 5, (x, 0.58, z))
        tiers = [(0, 0.22), (0.33, 0.22), (0.13, 0.55), (0.24, 0.55), (0, 1.05)]
        model.lathe("pine", [(radius * size, height * size) for radius, height in tiers], 7, (x, 0.58, z))


def add_buildings(model: Model) -> None:
    model.lathe("plaster", [(0.58, 0.6), (0.58, 0.8), (0, 0.8)], 12)
    model.lathe("tower", [(0.5, 0.8), (0.3, 2.7)], 32)
    model.lathe("iron", [(0.3, 2.62), (0.48, 2.74), (0.48, 2.8), (0, 2.8)], 16)
    model.lathe("iron", [(0.44, 2.95), (0.47, 2.95), (0.47, 2.98), (0.44, 2.98), (0.44, 2.95)], 16)
    for post in range(12):
        angle = post * math.tau / 12
        model.lathe("iron", [(0.012, 2.8), (0.012, 2.95)], 4, (0.45 * math.sin(angle), 0, 0.45 * math.cos(angle)))
    model.lathe("lamp", [(0.24, 2.8), (0.24, 3.2)], 8)
    model.lathe("roof", [(0, 3.2), (0.37, 3.2), (0.04, 3.5), (0.02, 3.68), (0, 3.68)], 8)
    model.lathe("plaster", [(0.36, 0), (0.36, 0.45)], 4, (0.8, 0.55, 0.45))
    model.lathe("roof", [(0, 0.45), (0.46, 0.45), (0, 0.76)], 4, (0.8, 0.55, 0.45))
    model.lathe("lamp", [(0.1, 0), (0.1, 0.16)], 4, (0.8, 0.75, 0.645))


def save_lighthouse() -> None:
    model = Model("lighthouse.mtl")
    add_island(model)
    add_buildings(model)
    (ASSETS / "lighthouse.obj").write_text("\n".join(model.lines) + "\n")
    colors = {"sea": SKY * 0.7, "foam": rgb("#b5dcf5"), "rock": rgb("#7c78a8"), "grass": TEAL * 0.9, "pine": TEAL * 0.6,
              "plaster": PAPER, "iron": DUSK * 2, "lamp": AMBER, "roof": CORAL}
    materials = [f"newmtl {name}\nKd {r:.3f} {g:.3f} {b:.3f}\n" for name, (r, g, b) in colors.items()]
    (ASSETS / "lighthouse.mtl").write_text("\n".join([*materials, "newmtl tower\nKd 1 1 1\nmap_Kd tower.png\n"]))


def save_knot(rings: int = 150, sides: int = 12, radius: float = 0.52) -> None:
    """A tube round a trefoil knot, with u along it and v round it."""
    t = np.arange(rings) * math.tau / rings
    path = np.stack([np.sin(t) + 2 * np.sin(2 * t), np.cos(t) - 2 * np.cos(2 * t), -1.1 * np.sin(3 * t)], axis=1)
    ahead = np.roll(path, -1, axis=0) - np.roll(path, 1, axis=0)
    across = np.cross(ahead, (0, 0, 1))
    axes = [axis / np.linalg.norm(axis, axis=1, keepdims=True) for axis in (across, np.cross(ahead, across))]
    angles = np.arange(sides)[:, None] * math.tau / sides
    points = path[:, None] + radius * (np.cos(angles) * axes[0][:, None] + np.sin(angles) * axes[1][:, None])
    lines = ["s 1", *(f"v {x:.3f} {y:.3f} {z:.3f}" for x, y, z in points.reshape(-1, 3))]
    lines += [f"vt {ring / rings:.4f} {side / sides:.4f}" for ring, side in np.ndindex(rings + 1, sides + 1)]
    for ring, side in np.ndindex(rings, sides):
        corners = [(ring, side), (ring, side + 1), (ring + 1, side + 1), (ring + 1, side)]
        lines.append("f " + " ".join(f"{r % rings * sides + s % sides + 1}/{r * (sides + 1) + s + 1}"
                                     for r, s in corners))
    (ASSETS / "knot.obj").write_text("\n".join(lines) + "\n")


def main() -> None:
    ASSETS.mkdir(exist_ok=True)
    for picture in (spark, glow, tiles, lantern, sunset, clouds, tower):
        save(f"{picture.__name__}.png", picture())
    save_lighthouse()
    save_knot()


if __name__ == "__main__":
    main()
