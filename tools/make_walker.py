"""Writes the examples' rigged robot to scripts/assets/walker.glb. Run: /usr/bin/python3 tools/make_walker.py"""

import json
import math
import struct
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Point = tuple[float, float, float]
# A joint's angles about x, y and z at a phase of the cycle, given -1 or 1 for its side.
Motion = Callable[[str, int, float], Point]

PATH = Path(__file__).resolve().parent.parent / "scripts/assets/walker.glb"
SIDES, KEYS = 16, 25
SHELL, BRASS, RUBBER, GLOW = range(4)
MATERIALS = [
    {"name": "shell", "pbrMetallicRoughness": {"baseColorFactor": [0.9, 0.84, 0.74, 1], "metallicFactor": 0,
                                               "roughnessFactor": 0.3}},
    {"name": "brass", "pbrMetallicRoughness": {"baseColorFactor": [1, 0.62, 0.22, 1], "roughnessFactor": 0.3}},
    {"name": "rubber", "pbrMetallicRoughness": {"baseColorFactor": [0.02, 0.03, 0.09, 1], "metallicFactor": 0,
                                                "roughnessFactor": 0.35}},
    {"name": "glow", "pbrMetallicRoughness": {"baseColorFactor": [0, 0, 0, 1]}, "emissiveFactor": [0.1, 1, 0.85]}]

# Each has its parent and its place at rest. The robot faces +z.
JOINTS: dict[str, tuple[str, Point]] = {"hips": ("", (0, 0.9, 0)), "chest": ("hips", (0, 1.08, 0)),
                                        "head": ("chest", (0, 1.44, 0))}
for side, mark in ((1, ".L"), (-1, ".R")):
    JOINTS |= {"thigh" + mark: ("hips", (0.11 * side, 0.86, 0)),
               "shin" + mark: ("thigh" + mark, (0.11 * side, 0.48, 0)),
               "foot" + mark: ("shin" + mark, (0.11 * side, 0.1, 0)), "arm" + mark: ("chest", (0.27 * side, 1.33, 0)),
               "forearm" + mark: ("arm" + mark, (0.27 * side, 1.05, 0))}
NAMES = list(JOINTS)


def blob(centre: Point, radii: Point, squareness: float = 1, taper: float = 0, rings: int = 8) -> tuple[Array, Array]:
    """The points and normals of an egg, in rows from the bottom. A squareness below 1 blunts its ends."""
    up, turn = np.meshgrid(np.linspace(-1, 1, rings + 1) * (math.pi / 2 - 1e-3),
                           np.arange(SIDES) * math.tau / SIDES, indexing="ij")
    width = np.cos(up) ** squareness * (1 + taper * np.sin(up))
    points = np.stack([width * np.sin(turn), np.sin(up), width * np.cos(turn)], -1) * radii + centre
    normals = np.cross(np.roll(points, -1, 1) - np.roll(points, 1, 1), np.gradient(points, axis=0))
    return points, normals / np.linalg.norm(normals, axis=-1, keepdims=True)


def parts() -> list[tuple[int, tuple[Array, Array], str, str]]:
    """Each has a material, a shape, and the joints that move its top and its bottom."""
    found = [(SHELL, blob((0, 1.64, 0), (0.23, 0.19, 0.2), 0.7, rings=12), "head", "head"),
             (RUBBER, blob((0, 1.635, 0.085), (0.185, 0.115, 0.135), 0.7), "head", "head"),
             (RUBBER, blob((0, 1.16, 0), (0.085, 0.34, 0.075), 0.4, rings=12), "chest", "hips"),
             (SHELL, blob((0, 1.24, 0), (0.2, 0.185, 0.145), 0.6, 0.2, 12), "chest", "chest"),
             (GLOW, blob((0, 1.28, 0.14), (0.04, 0.04, 0.02), rings=4), "chest", "chest"),
             (SHELL, blob((0, 0.92, 0), (0.16, 0.09, 0.115), 0.7, 0.15), "hips", "hips")]
    for side, mark in ((1, ".L"), (-1, ".R")):
        leg, arm = 0.11 * side, 0.27 * side
        thigh, shin, foot, upper, fore = (name + mark for name in ("thigh", "shin", "foot", "arm", "forearm"))
        found += [(GLOW, blob((0.07 * side, 1.645, 0.203), (0.024, 0.042, 0.012), 0.6, rings=4), "head", "head"),
                  (BRASS, blob((0.225 * side, 1.63, 0), (0.035, 0.07, 0.07), rings=6), "head", "head"),
                  (BRASS, blob((leg, 0.49, 0), (0.052, 0.4, 0.052), 0.25, rings=12), thigh, shin),
                  (SHELL, blob((leg, 0.7, 0), (0.078, 0.17, 0.085), 0.45, 0.15), thigh, thigh),
                  (SHELL, blob((leg, 0.28, 0), (0.076, 0.16, 0.082), 0.45, -0.12), shin, shin),
                  (RUBBER, blob((leg, 0.055, 0.045), (0.078, 0.055, 0.145), 0.6, -0.2, 6), foot, foot),
                  (BRASS, blob((arm - 0.01 * side, 1.33, 0), (0.075, 0.075, 0.075), rings=6), upper, upper),
                  (RUBBER, blob((arm, 1.05, 0), (0.036, 0.28, 0.036), 0.25, rings=12), upper, fore),
                  (SHELL, blob((arm, 0.92, 0), (0.056, 0.11, 0.058), 0.45, -0.15, 6), fore, fore),
                  (BRASS, blob((arm, 0.765, 0), (0.042, 0.06, 0.052), rings=6), fore, fore)]
    return found


def walk(joint: str, side: int, phase: float) -> Point:
    swing, lift = side * math.sin(phase), max(side * math.cos(phase + 0.5), 0)
    return {"hips": (0.05, -0.1 * swing, 0.03 * math.cos(phase)), "chest": (0.03, 0.24 * swing, 0),
            "head": (-0.08, -0.12 * swing, 0), "thigh": (-0.48 * swing - 0.22 * lift - 0.08, 0, 0),
            "shin": (0.12 + 1.05 * lift ** 2, 0, 0), "foot": (0.12 * swing - 0.05, 0, 0),
            "arm": (0.5 * swing, 0, 0.12 * side), "forearm": (-0.55 + 0.3 * swing, 0, 0)}[joint]


def wave(joint: str, side: int, phase: float) -> Point:
    raised = {"arm": (0, 0, -2.0), "forearm": (0, 0, -0.55 + 0.45 * math.sin(2 * phase))} if side < 0 else {}
    return {"chest": (0, 0, -0.05), "head": (0, 0, 0.1 * math.sin(phase)), "arm": (0, 0, 0.14),
            "forearm": (-0.2, 0, 0), **raised}.get(joint, (0, 0, 0))


def quaternion(angles: Point) -> Sequence[float]:
    (sx, sy, sz), (cx, cy, cz) = np.sin(np.divide(angles, 2)), np.cos(np.divide(angles, 2))
    return (sx * cy * cz + cx * sy * sz, cx * sy * cz - sx * cy * sz, cx * cy * sz + sx * sy * cz,
            cx * cy * cz - sx * sy * sz)


class Document:
    def __init__(self) -> None:
        self.buffer = b""
        self.views: list[dict[str, int]] = []
        self.accessors: list[dict[str, Any]] = []

    def add(self, items: Any, dtype: str = "f4", **more: Any) -> int:
        array = np.asarray(items, dtype)
        array = array.reshape(len(array), -1)
        self.views.append({"buffer": 0, "byteOffset": len(self.buffer), "byteLength": array.nbytes})
        self.buffer += array.tobytes() + bytes(-array.nbytes % 4)
        self.accessors.append({"bufferView": len(self.views) - 1, "count": len(array),
                               "componentType": {"u1": 5121, "u2": 5123, "f4": 5126}[dtype],
                               "type": {1: "SCALAR", 3: "VEC3", 4: "VEC4", 16: "MAT4"}[array.shape[1]],
                               "min": array.min(0).tolist(), "max": array.max(0).tolist(), **more})
        return len(self.accessors) - 1

    def primitive(self, material: int) -> dict[str, Any]:
        vertices: list[tuple[Array, Array, list[int], list[int]]] = []
        indices: list[int] = []
        for (points, normals), top, bottom in (part[1:] for part in parts() if part[0] == material):
            for row, column in np.ndindex(len(points) - 1, SIDES):
                a, b = (len(vertices) + row * SIDES + each % SIDES for each in (column, column + 1))
                indices += [a, b, b + SIDES, a, b + SIDES, a + SIDES]
            bend = max(JOINTS[top][1][1], JOINTS[bottom][1][1]) if top == "chest" else JOINTS[bottom][1][1]
            for point, normal in zip(points.reshape(-1, 3), normals.reshape(-1, 3)):
                share = 255 if top == bottom else round(255 * min(max(0.5 + (point[1] - bend) / 0.16, 0), 1))
                joints = [NAMES.index(top) if share else 0, NAMES.index(bottom) if share < 255 else 0, 0, 0]
                vertices.append((point, normal, joints, [share, 255 - share, 0, 0]))
        columns = list(zip(*vertices))
        return {"material": material, "indices": self.add(indices, "u2"), "attributes": {
            "POSITION": self.add(columns[0]), "NORMAL": self.add(columns[1]), "JOINTS_0": self.add(columns[2], "u1"),
            "WEIGHTS_0": self.add(columns[3], "u1", normalized=True)}}

    def animation(self, motion: Motion, seconds: float, bob: float) -> dict[str, Any]:
        phases, times = np.linspace(0, math.tau, KEYS), self.add(np.linspace(0, seconds, KEYS))
        tracks = [(index, "rotation", [quaternion(motion(name.split(".")[0], -1 if name.endswith(".R") else 1, phase))
                                       for phase in phases]) for index, name in enumerate(NAMES)]
        tracks.append((0, "translation", [(0, 0.9 - bob * math.sin(phase) ** 2, 0) for phase in phases]))
        return {"name": motion.__name__,
                "samplers": [{"input": times, "output": self.add(keys)} for *_, keys in tracks],
                "channels": [{"sampler": index, "target": {"node": node, "path": path}}
                             for index, (node, path, _) in enumerate(tracks)]}


def joint_node(name: str) -> dict[str, Any]:
    parent, place = JOINTS[name]
    children = [index for index, other in enumerate(NAMES) if JOINTS[other][0] == name]
    return {"name": name, "translation": np.subtract(place, JOINTS[parent][1] if parent else 0).tolist(),
            **({"children": children} if children else {})}


def main() -> None:
    document = Document()
    binds = [np.vstack([np.eye(4)[:3], [*np.negative(place), 1]]) for _, place in JOINTS.values()]
    text = json.dumps({
        "asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0, len(NAMES)]}], "materials": MATERIALS,
        "nodes": [*map(joint_node, NAMES), {"name": "walker", "mesh": 0, "skin": 0}],
        "meshes": [{"primitives": [document.primitive(material) for material in range(len(MATERIALS))]}],
        "skins": [{"joints": list(range(len(NAMES))), "inverseBindMatrices": document.add(binds)}],
        "animations": [document.animation(walk, 1.2, 0.06), document.animation(wave, 1.6, 0)],
        "accessors": document.accessors, "bufferViews": document.views,
        "buffers": [{"byteLength": len(document.buffer)}]}, separators=(",", ":")).encode()
    chunks = b"".join(struct.pack("<I4s", len(body), kind) + body
                      for kind, body in ((b"JSON", text + b" " * (-len(text) % 4)), (b"BIN", document.buffer)))
    PATH.write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks)


if __name__ == "__main__":
    main()
