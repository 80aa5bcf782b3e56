"""Public models and images, against figures that other readers gave for them."""

import csv
import json

import numpy
import pytest

from harness import ROOT, open_picture, run, write

SAMPLES = ROOT.parent / "shared/data"
REFUSED = {"made/depth16.ppm": "Netpbm PPM files are not supported",
           "bmpsuite/pal8rle.bmp": "run-length (RLE) compression is not supported"}


def table(kind):
    path = SAMPLES / kind / "expected.tsv"
    if not path.exists():
        return [pytest.param(None, marks=pytest.mark.skip(reason=f"there is no {path}"))]
    with path.open(newline="") as stream:
        return [pytest.param(row, id=row["file"]) for row in csv.DictReader(stream, delimiter="\t")]


def run_sketch(folder, code, status=0):
    write(folder, {"main.lua": code})
    return run("render", "main.lua", "--size", "8x8", "-o", "out.png", cwd=folder, status=status)


@pytest.mark.parametrize("row", table("models"))
def test_a_model_has_its_triangles_and_bounds(tmp_path, row):
    done = run_sketch(tmp_path, f"""
        local model = gfx.load_model({json.dumps(str(SAMPLES / "models" / row["file"]), ensure_ascii=False)})
        local least, most = model:bounds()
        print(model:triangle_count(), least.x, least.y, least.z, most.x, most.y, most.z)
        function draw() gfx.draw(model) end""")
    triangles, *bounds = map(float, done.stdout.split())
    expected = [float(row[f"{end}_{axis}"]) for end in ("min", "max") for axis in "xyz"]
    assert triangles == int(row["triangles"])
    assert bounds == pytest.approx(expected, abs=1e-4 * max(map(abs, expected)))


@pytest.mark.parametrize("row", table("images"))
def test_an_image_has_its_size_and_colours(tmp_path, row):
    sketch = f"""
        local image = gfx.load_texture({json.dumps(str(SAMPLES / "images" / row["file"]), ensure_ascii=False)})
        image:save("copy.png")
        function draw() end"""
    if row["file"] in REFUSED:
        assert REFUSED[row["file"]] in run_sketch(tmp_path, sketch, status=1).stderr
        return
    run_sketch(tmp_path, sketch)
    pixels = numpy.asarray(open_picture(tmp_path / "copy.png"))
    height, width = int(row["height"]), int(row["width"])
    corner = pixels[:max(height // 2, 1), :max(width // 2, 1), :3]
    assert pixels.shape == (height, width, 4)
    assert list(pixels.mean((0, 1))) == pytest.approx([float(row[f"mean_{name}"]) for name in "rgba"], abs=1.5)
    assert list(corner.mean((0, 1))) == pytest.approx([float(row[f"tl_{name}"]) for name in "rgb"], abs=1.5)
