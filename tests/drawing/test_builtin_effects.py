"""Each built-in effect does what its name promises."""

import json
import re

import numpy as np
import pytest

from harness import ROOT, render, write

EFFECTS = sorted((ROOT / "shaders/effects").glob("*.fs"))
GREY = "gfx.clear(0.5, 0.5, 0.5)"
RIGHT_HALF = "gfx.rect(app.width / 2, 0, app.width, app.height)"
SPOT = "gfx.rect(app.width * 15 / 32, app.height * 15 / 32, app.width / 16, app.height / 16)"


@pytest.fixture
def drawn(tmp_path):
    """Returns rows of RGB pixels from 0 to 1."""
    def picture(scene, effect=None, values="", *options, size="64x64"):
        call = f"gfx.effect('{effect}', {{ {values} }})" if effect else ""
        write(tmp_path, {"main.lua": f"function draw()\n{scene}\n{call}\nend"})
        image = render("main.lua", "--size", size, "--samples", 1, *options, cwd=tmp_path)
        return np.asarray(image)[..., :3] / 255
    return picture


@pytest.fixture
def on_float_canvas(live):
    """Returns a function that reads a pixel of a clear 64x64 float canvas after `scene`."""
    def start(scene):
        session = live(f"canvas = gfx.new_canvas(64, 64, {{ format = 'rgba32f' }})\n"
                       f"function draw() gfx.canvas(canvas) gfx.clear(0, 0, 0, 0) {scene} end")
        session.step()
        assert session.errors() == []
        return lambda x, y: [float(word) for word in
                             session.eval(f"table.concat({{ canvas:get_pixel({x}, {y}) }}, ' ')").split()]
    return start


def test_bloom_spreads_only_what_is_bright(drawn):
    row = drawn(SPOT, "bloom")[32, :, 0]
    assert row[34] > row[36] > row[40] > 0 and row[34] > 0.1
    assert np.allclose(row, row[::-1], atol=0.02)
    dim = "gfx.color(0.3)" + SPOT
    assert np.array_equal(drawn(dim, "bloom"), drawn(dim))


def test_bloom_looks_the_same_at_twice_the_size(drawn):
    large = drawn(SPOT, "bloom", size="512x512").reshape(256, 2, 256, 2, 3).mean(axis=(1, 3))
    assert np.allclose(drawn(SPOT, "bloom", size="256x256")[:, 140:], large[:, 140:], atol=0.03)


def test_bloom_on_a_very_thin_picture(drawn):
    assert drawn(RIGHT_HALF, "bloom", size="8000x1")[0, 3990, 0] > 0.1


def test_bloom_keeps_values_over_one_and_gives_its_glow_cover(on_float_canvas):
    pixel = on_float_canvas("gfx.color(8, 0, 0) gfx.rect(28, 28, 8, 8) gfx.effect('bloom', { threshold = 2 })")
    assert pixel(32, 32)[0] > 8 and pixel(42, 32)[3] > 0.05


def test_bloom_leaves_no_dark_rim_on_a_very_bright_shape(on_float_canvas):
    pixel = on_float_canvas("gfx.color(6) gfx.rect(32, 0, 32, 64) gfx.color(1) gfx.rect(31, 0, 1, 64) "
                            "gfx.effect('bloom')")
    assert all(np.diff([pixel(x, 32)[0] for x in range(28, 34)]) > 0)


@pytest.mark.parametrize("radius", [1, 2.9, 6, 13])
def test_blur_has_the_stated_deviation_both_ways(drawn, radius):
    picture = drawn("gfx.rect(64, 64, 64, 64)", "blur", f"radius = {radius}", size="128x128")[..., 0]
    for profile in (picture[-1], picture[:, -1]):
        slope, places = np.diff(profile), np.arange(127) - 63
        assert slope.sum() == pytest.approx(1, abs=0.01)
        assert np.sqrt((slope * places ** 2).sum()) == pytest.approx(radius, rel=0.08)


def test_blur_on_a_clear_canvas_leaves_no_dark_fringe(on_float_canvas):
    red, _, _, alpha = on_float_canvas("gfx.color(3, 0, 0) gfx.rect(32, 0, 32, 64) gfx.effect('blur')")(31, 32)
    assert red / alpha == pytest.approx(3, abs=0.01) and 0.4 < alpha < 0.5


def test_tonemap_keeps_shadows_and_tells_highlights_apart(on_float_canvas):
    pixel = on_float_canvas("for x, level in ipairs{ 0.3, 1, 2, 8, 100 } do gfx.color(level) gfx.rect(x, 0, 1, 1) end "
                            "gfx.effect('tonemap')")
    levels = [pixel(x, 0)[0] for x in range(1, 6)]
    assert levels[0] == pytest.approx(0.3, abs=0.001)
    assert all(np.diff(levels) > 0.005) and 0.98 < levels[-1] <= 1


def test_tonemap_exposure_and_gamma(drawn):
    assert np.allclose(drawn(GREY, "tonemap", "exposure = 0.32, gamma = 2"), 0.4, atol=0.01)


FADING = "gfx.color(5, 2.3, 0.9, 0.15) gfx.rect(16, 16, 32, 32)"
VEIL = "gfx.color(1, 0.9, 0.8, 0.4) gfx.rect(16, 16, 32, 32)"
ADDED = "gfx.blend('add') gfx.color(0.7, 0.4, 0.2) gfx.rect(16, 16, 32, 32) gfx.blend('alpha')"


def through_a_canvas(backdrop, scene, effect):
    return (f"canvas = canvas or gfx.new_canvas{{ format = 'rgba16f' }} gfx.canvas(canvas) gfx.clear({backdrop}) "
            f"{scene} gfx.effect({effect}) gfx.canvas() gfx.color() gfx.image(canvas, 0, 0)")


@pytest.mark.parametrize("scene", [FADING, VEIL, ADDED], ids=["fading", "veil", "added"])
@pytest.mark.parametrize("effect", [*(f"'{path.stem}'" for path in EFFECTS if path.stem not in ("grain", "fxaa")),
                                    "'tonemap', { exposure = 3, gamma = 2.2 }",
                                    "'edges', { picture = 1, strength = 1 }"])
def test_a_clear_canvas_over_black_looks_like_a_black_one(drawn, scene, effect):
    clear, black = (drawn(through_a_canvas(backdrop, scene, effect)) for backdrop in ("", "0, 0, 0, 1"))
    assert black.max() > 0.2 and np.allclose(clear, black, atol=0.01)


@pytest.mark.parametrize("scene", [FADING, ADDED], ids=["fading", "added"])
def test_grain_reaches_light_that_is_brighter_than_its_alpha(drawn, scene):
    clear, black = (drawn(through_a_canvas(backdrop, scene, "'grain'"))[16:48, 16:48, 1].std()
                    for backdrop in ("", "0, 0, 0, 1"))
    assert clear > 0.5 * black > 0.01


def test_a_fading_light_keeps_its_hue_in_a_transparent_export(drawn):
    red, green, blue = drawn(through_a_canvas("", FADING, "'tonemap'"), None, "", "--transparent")[32, 32]
    assert [green / red, blue / red] == pytest.approx([2.3 / 5, 0.9 / 5], abs=0.02)


def test_tonemap_raises_alpha_only_as_far_as_the_colour(on_float_canvas):
    pixel = on_float_canvas("gfx.color(1, 0.25) gfx.rect(0, 0, 1, 1) gfx.color(0.2, 0.5) gfx.rect(1, 0, 1, 1) "
                            "gfx.effect('tonemap', { exposure = 2 })")
    assert pixel(0, 0) + pixel(1, 0) == pytest.approx([0.5] * 4 + [0.2, 0.2, 0.2, 0.5], abs=0.005)


def test_vignette_darkens_towards_the_corners(drawn):
    diagonal = drawn(GREY, "vignette")[..., 0].diagonal()
    assert diagonal[32] == pytest.approx(0.5, abs=0.01) and diagonal[0] < 0.2 and all(np.diff(diagonal[:32]) >= 0)


def test_chromatic_aberration_fringes_edges_away_from_the_centre(drawn):
    row = drawn("gfx.rect(32, 0, 24, 64)", "chromatic_aberration", "amount = 0.1")[32]
    assert np.ptp(row[31]) < 0.06 and row[56][0] > row[56][1] > row[56][2] and row[44].min() == 1


def test_grain_keeps_the_mean_and_changes_with_time(drawn):
    first, later = drawn(GREY, "grain"), drawn(GREY, "grain", "", "--frame", 6)
    assert first.mean() == pytest.approx(0.5, abs=0.01) and 0.02 < first.std() < 0.06
    assert abs(np.corrcoef(first.ravel(), later.ravel())[0, 1]) < 0.15


def test_pixelate_averages_square_blocks(drawn):
    scene = "gfx.circle(30, 28, 21)"
    means = drawn(scene).reshape(8, 8, 8, 8, 3).mean(axis=(1, 3))
    assert np.allclose(drawn(scene, "pixelate"), means.repeat(8, axis=0).repeat(8, axis=1), atol=0.01)


def test_crt_has_scan_lines_and_round_corners(drawn):
    column = drawn(GREY, "crt", "lines = 20, curvature = 0", size="120x120")[:, 60, 1]
    assert np.abs(np.fft.rfft(column - column.mean())).argmax() == 20
    curved = drawn(GREY, "crt")
    assert curved[0, 0].max() == 0 and curved[26:38, 26:38].mean() == pytest.approx(0.5, abs=0.03)


def test_edges_keeps_only_borders(drawn):
    row = drawn(RIGHT_HALF, "edges")[32, :, 0]
    assert list(np.flatnonzero(row > 0.02)) == [31, 32]


@pytest.mark.parametrize("fps", [10, 20])
def test_trails_fade_with_time_and_not_with_frames(drawn, fps):
    scene = "gfx.rect(app.frame == 0 and 0 or 32, 0, 8, 8)"
    row = drawn(scene, "trails", "duration = 2", "--fps", fps, "--frame", fps // 2)[4, :, 0]
    assert row[[4, 20, 36]] == pytest.approx([0.02 ** 0.25, 0, 1], abs=0.01)


@pytest.mark.parametrize("corners", ["0, 20, 64, 30, 64, 64, 0, 64", "20, 0, 33, 64, 64, 64, 64, 0"])
def test_fxaa_brings_a_slope_nearer_to_its_true_coverage(drawn, corners):
    scene = f"gfx.scale(app.width / 64) gfx.polygon{{ {corners} }}"
    truth = drawn(scene, size="512x512").reshape(64, 8, 64, 8, 3).mean(axis=(1, 3))
    assert ((drawn(scene, "fxaa") - truth) ** 2).sum() < 0.25 * ((drawn(scene) - truth) ** 2).sum()


def test_fxaa_leaves_an_upright_edge_sharp(drawn):
    assert np.allclose(drawn(RIGHT_HALF, "fxaa"), drawn(RIGHT_HALF), atol=0.01)


def parameters(path):
    return json.loads(re.match(r"/\*(.*?)\*/", path.read_text(), re.DOTALL)[1])["INPUTS"][1:]


@pytest.mark.parametrize("path", EFFECTS, ids=lambda path: path.stem)
def test_a_clear_canvas_stays_clear_at_the_ends_of_every_range(on_float_canvas, path):
    uses = [", ".join(f"{entry['NAME']} = {entry[end]}" for entry in parameters(path)) for end in ("MIN", "MAX")]
    pixel = on_float_canvas(" ".join(f"gfx.effect('{path.stem}', {{ {values} }})" for values in uses))
    assert pixel(0, 0) + pixel(30, 33) == pytest.approx([0] * 8, abs=1e-4)


def test_the_docs_list_every_parameter():
    page = (ROOT / "docs/effects.md").read_text()
    for path in EFFECTS:
        section = page.split(f"| `{path.stem}` |")[1].split("\n| `")[0]
        for entry in parameters(path):
            assert " `{NAME}` | {DEFAULT:g} | {MIN:g} to {MAX:g} |".format(**entry) in section
