"""Fonts and text, held against Pillow's rendering and against what the font files themselves say."""

import random
import struct
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from fonts import MONO, SANS, SERIF
from harness import render, run, write

# PostScript outlines, and kerning in GPOS alone.
CENTURY = Path("/usr/share/fonts/opentype/urw-base35/C059-Roman.otf")
BOTH_KINDS = pytest.mark.parametrize("path", [SERIF, pytest.param(CENTURY, marks=pytest.mark.skipif(
    not CENTURY.exists(), reason="needs the URW fonts"))], ids=["ttf", "otf"])
WITH_FONT = 'font = gfx.load_font("Schöne Schrift.TTF")\nfunction draw() gfx.font(font) %s end'


def files(font, drawing=""):
    return {"main.lua": WITH_FONT % drawing, "Schöne Schrift.TTF": font}


def tables(font):
    """Maps each table's tag to where its entry is, where it starts, and its length."""
    entries = range(12, 12 + 16 * struct.unpack_from(">H", font, 4)[0], 16)
    return {font[at:at + 4]: (at, *struct.unpack_from(">II", font, at + 8)) for at in entries}


def without(font, *tags):
    font = bytearray(font)
    for tag in tags:
        font[tables(bytes(font))[tag][0] + 3] = ord("~")
    return bytes(font)


def drawn(folder, drawing, font=SANS, size="96x64"):
    write(folder, files(font.read_bytes(), drawing))
    return np.asarray(render("main.lua", "--size", size, cwd=folder))[..., 0].astype(int)


def width(session, text, font="font"):
    return float(session.eval(f'gfx.font({font}) return gfx.text_size("{text}", 1000)'))


def by_pillow(path, text, size, origin, anchor="ls", picture=(96, 64), finer=16):
    """Drawn large and then shrunk, so that hinting does not show."""
    image = Image.new("L", (picture[0] * finer, picture[1] * finer))
    ImageDraw.Draw(image).text((origin[0] * finer, origin[1] * finer), text, 255,
                               ImageFont.truetype(str(path), round(size * finer)), anchor=anchor)
    return np.asarray(image.reduce(finer)).astype(int)


def mismatch(first, second):
    return abs(first - second).sum() / second.sum()


def blur(levels):
    """The mean width of an edge in pixels: those that are partly covered, over the length of the outline."""
    return ((levels > 12) & (levels < 243)).sum() / (np.hypot(*np.gradient(levels)).sum() / 255)


@BOTH_KINDS
def test_a_font_looks_as_pillow_draws_it(path, tmp_path):
    picture = drawn(tmp_path, 'gfx.text_align("left", "baseline") gfx.text("Rgé7", 4, 44, 32)', path)
    assert mismatch(picture, by_pillow(path, "Rgé7", 32, (4, 44))) < 0.1
    assert mismatch(picture, by_pillow(SANS, "Rgé7", 32, (4, 44))) > 0.3


@BOTH_KINDS
def test_widths_and_kerning_follow_the_font(path, live):
    session, reference = live(files(path.read_bytes())), ImageFont.truetype(str(path), 1000)
    assert width(session, "Hm") == pytest.approx(reference.getlength("Hm"), abs=2)
    assert width(session, "AV") < width(session, "A") + width(session, "V") - 20


@pytest.mark.parametrize("dropped, kerns", [([b"GPOS"], True), ([b"kern"], True), ([b"GPOS", b"kern"], False)])
def test_either_table_gives_kerning(dropped, kerns, live):
    session = live(files(without(SERIF.read_bytes(), *dropped)))
    assert (width(session, "A") + width(session, "V") - width(session, "AV") > 20) == kerns


@BOTH_KINDS
def test_a_missing_glyph_comes_from_the_built_in_font(path, live, tmp_path):
    picture = drawn(tmp_path, 'gfx.text_align("left", "baseline") gfx.text("♞", 4, 50, 48)', path)
    assert mismatch(picture, by_pillow(SANS, "♞", 48, (4, 50))) < 0.1
    session = live(files(path.read_bytes()))
    assert width(session, "H♞♞H") == pytest.approx(2 * width(session, "H") + 2 * width(session, "♞", ""), abs=0.1)
    assert width(session, "שלום") == pytest.approx(width(session, "שלום", ""), abs=0.1)


def test_an_accent_may_be_typed_apart(tmp_path):
    assert (drawn(tmp_path, 'gfx.text("e\\u{301}", 4, 4, 40)') == drawn(tmp_path, 'gfx.text("é", 4, 4, 40)')).all()


def test_the_font_is_pushed_state_and_resets_each_frame(live):
    session = live({"font.lua": """
        local mono = gfx.load_font("mono.ttf")
        assert(mono == gfx.load_font("mono.ttf"))
        local function is_mono() return gfx.text_size("iii") == gfx.text_size("MMM") end
        function draw()
          assert(not is_mono())
          gfx.push() gfx.font(mono) assert(is_mono())
          gfx.push() gfx.font() assert(not is_mono()) gfx.pop()
          assert(is_mono()) gfx.pop() assert(not is_mono())
          gfx.font(mono)
        end""", "mono.ttf": MONO.read_bytes()})
    session.step(2)
    assert session.errors() == []


@pytest.mark.parametrize("horizontal", ["left", "center", "right"])
@pytest.mark.parametrize("vertical, anchor", [("top", "a"), ("middle", "m"), ("baseline", "s"), ("bottom", "d")])
def test_alignment_is_that_of_pillows_anchors(horizontal, vertical, anchor, tmp_path):
    picture = drawn(tmp_path, f'gfx.text_align("{horizontal}", "{vertical}") gfx.text("Lj", 48, 32, 24.1)')
    anchor = {"left": "l", "center": "m", "right": "r"}[horizontal] + anchor
    assert mismatch(picture, by_pillow(SANS, "Lj", 24.1, (48, 32), anchor)) < 0.25


def test_each_line_is_aligned_by_itself(tmp_path):
    picture = drawn(tmp_path, 'gfx.text_align("right") gfx.text("HHHH\\r\\nH", 90, 4, 20)')
    first, second = (np.flatnonzero(rows.max(axis=0) > 128) for rows in (picture[:27], picture[27:]))
    assert abs(first[-1] - second[-1]) <= 1 and second[0] > first[0] + 40


@pytest.mark.parametrize("drawing", [
    'gfx.translate(0.3, 0.4) gfx.text("Hill", 4, 4, 14)',
    'gfx.translate(-0.3, 0.7) gfx.text("Hill", 4.4, 3.4, 14)',
    'gfx.translate(0.25, 0.25) gfx.scale(2) gfx.text("Hill", 2, 2, 7)',
])
def test_a_fractional_translate_does_not_blur(drawing, tmp_path):
    assert abs(drawn(tmp_path, drawing) - drawn(tmp_path, 'gfx.text("Hill", 4, 4, 14)')).max() <= 2


def test_a_huge_glyph_is_right_and_has_no_seams(tmp_path):
    picture = drawn(tmp_path, 'gfx.text_align("left", "baseline") gfx.text("8", -150, 700, 1100)', size="400x400")
    expected = by_pillow(SANS, "8", 1100, (-150, 700), picture=(400, 400), finer=4)
    assert mismatch(picture, expected) < 0.01 and abs(picture - expected).max() < 128


@pytest.mark.parametrize("drawing", [
    'gfx.text("V", -1200, -2500, 9000)',
    'gfx.translate(-1200, -2500) gfx.scale(900) gfx.text("V", 0, 0, 10)',
    'gfx.translate(50, 0) gfx.rotate(0.4) gfx.text("Vo", 0, 0, 90)',
    'gfx.perspective(1) gfx.translate(0, -0.2, 0) gfx.rotate(-1.3, 1, 0, 0) gfx.text("V", -2.1, 9, 12)',
], ids=["large", "scaled", "turned", "through the eye's plane"])
def test_edges_stay_about_a_pixel_wide(drawing, tmp_path):
    picture = drawn(tmp_path, drawing, size="200x150")
    assert 0.02 < (picture > 128).mean() < 0.98 and blur(picture) < 1.7


def test_what_is_drawn_later_behind_text_shows_round_its_letters(tmp_path):
    picture = drawn(tmp_path, """gfx.perspective(1) gfx.translate(0, 0, -2) gfx.text("O", -0.8, 1.2, 2)
      gfx.translate(0, 0, -1) gfx.color(0.4) gfx.rect(-9, -9, 18, 18)""")
    assert picture.max() == 255 and abs(picture[32, 48] - 102) <= 2 and (picture < 100).mean() < 0.03


def test_more_glyphs_than_the_atlas_holds(tmp_path):
    last = 'gfx.text("Rg", 4, 4, 40)'
    flood = 'gfx.color(0) for size = 100, 200 do gfx.text("ABCDEFGH", 0, 70, size) end gfx.color()'
    assert (drawn(tmp_path, f"{last} {flood} gfx.translate(48, 0) {last}") ==
            drawn(tmp_path, f"{last} gfx.translate(48, 0) {last}")).all()


def test_a_saved_font_reloads_in_place_and_a_broken_one_is_kept_out(live):
    session = live(files(SERIF.read_bytes(), 'gfx.text("Rg", 4, 4, 32)'))
    session.step()
    serif = session.picture()
    session.save("Schöne Schrift.TTF", MONO.read_bytes()[:100000])
    session.step()
    assert "cut short" in session.errors()[0]["message"] and session.picture() == serif
    session.save("Schöne Schrift.TTF", MONO.read_bytes())
    session.step()
    assert session.errors() == [] and session.picture() != serif and width(session, "i") == width(session, "M")


def load_each(folder, fonts):
    """Returns the error of each font, or "fine" if it loaded and drew."""
    write(folder, {f"{index}.ttf": font for index, font in enumerate(fonts)})
    write(folder, {"main.lua": """for index = 0, %d do
          local ok, font = pcall(gfx.load_font, index .. ".ttf")
          if ok then gfx.font(font) gfx.text("AVé office\\t♞", 0, 0) gfx.text("g", 0, 0, 300.5) font:release() end
          print(ok and "fine" or font)
        end""" % (len(fonts) - 1)})
    outcomes = run("render", "main.lua", "--size", "32x32", "-o", "out.png", cwd=folder).stdout.splitlines()
    assert len(outcomes) == len(fonts)
    return outcomes


@BOTH_KINDS
def test_a_cut_font_is_always_an_error(path, tmp_path):
    font = path.read_bytes()
    end = max(start + length for _, start, length in tables(font).values())
    for outcome in load_each(tmp_path, [font[:size] for size in (4, 11, 30, *range(100, end, end // 30), end - 1)]):
        assert "cut short" in outcome


@BOTH_KINDS
def test_damage_in_any_table_does_no_harm(path, tmp_path):
    font, chance, damaged = path.read_bytes(), random.Random(1), []
    for _, start, length in 2 * list(tables(font).values()):
        damaged.append(bytearray(font))
        for _ in range(1 + length // 50):
            damaged[-1][start + chance.randrange(length)] = chance.randrange(256)
    outcomes = load_each(tmp_path, list(map(bytes, damaged)))
    assert {outcome == "fine" for outcome in outcomes} == {True, False}
    assert all(outcome == "fine" or "damaged" in outcome for outcome in outcomes)


def test_what_is_no_font_is_refused(tmp_path):
    for outcome in load_each(tmp_path, [b"<html>Not found</html>", bytes(5000), without(SERIF.read_bytes(), b"head")]):
        assert "not a TrueType or OpenType font" in outcome
