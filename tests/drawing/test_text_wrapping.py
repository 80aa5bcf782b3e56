"""Wrapping, and the fonts that the system lends."""

import numpy as np
import pytest

from harness import environment, render, run, write


def drawn(folder, code):
    write(folder, {"main.lua": f"function draw() {code} end"})
    return np.asarray(render("main.lua", "--size", "240x160", cwd=folder), int)[..., :3]


@pytest.mark.parametrize("text, widest, lines", [
    ("one two three four", "three four", "one two\\nthree four"), ("one   two", "one ", "one\\ntwo"),
    ("well-known fact", "known f", "well-\\nknown\\nfact"), ("a 10\u00a0kg", "10 kg", "a\\n10\u00a0kg"),
    ("mmmmmmm", "mmm", "mmm\\nmmm\\nm"), ("a b\\r\\n\\r\\nc d e", "a b", "a b\\n\\nc d\\ne"),
    ("日本語です。はい", "日本語です", "日本語で\\nす。はい"), ("אבג דהו abc!", "אבג דהו", "אבג דהו\\n\u200fabc!")])
def test_lines_break_where_unicode_says(tmp_path, text, widest, lines):
    start = f"gfx.text_align('center') local options = {{ width = gfx.text_size('{widest}', 24) }}"
    wrapped = drawn(tmp_path, f"""{start} gfx.text('{text}', 120, 0, 24, options)
        assert(vec2(gfx.text_size('{text}', 24, options)) == vec2(gfx.text_size('{lines}', 24)))""")
    assert wrapped.any() and (wrapped == drawn(tmp_path, f"{start} gfx.text('{lines}', 120, 0, 24)")).all()


def test_line_height_is_a_multiple_of_the_size(tmp_path):
    picture = drawn(tmp_path, """gfx.text("H\\nH", 0, 0, 20, { line_height = 2.5 })
        assert(select(2, gfx.text_size("H\\nH", 20, { line_height = 2.5 })) == 100)""")
    assert picture[:50].any() and (picture[:50] == picture[50:100]).all()


def test_missing_scripts_come_from_the_system(tmp_path):
    one, three, missing = (drawn(tmp_path, f"gfx.text('{text}', 20, 20, 100)")[..., 0] for text in "一三\U0010fffd")
    strokes = [int((np.diff((picture[:, 60] > 128).astype(int)) == 1).sum()) for picture in (one, three, missing)]
    assert strokes[:2] == [1, 3] and not (missing == one).all()


def test_emoji_have_their_own_colours(tmp_path):
    def middle(text, color="0, 0, 1"):
        return drawn(tmp_path,
                     f"gfx.color({color}) gfx.text_align('center', 'middle') gfx.text('{text}', 120, 80, 100)")[
            70:90, 110:130].mean((0, 1))
    red, green, blue = middle("😀")
    assert red > 180 and green > 140 and blue < 100
    assert middle("😀", "0, 0, 1, 0.5") == pytest.approx(middle("😀") / 2, abs=2)
    assert middle("❤\ufe0f")[0] > 200 and list(middle("❤")) == [0, 0, 255]
    drawn(tmp_path,
          "for _, joined in ipairs{ '👩‍🚀', '🇯🇵', '👍🏽' } do assert(gfx.text_size(joined) == gfx.text_size('😀')) end")


def test_a_system_with_no_fonts_draws_what_is_built_in(tmp_path):
    write(tmp_path, {"fonts.conf": "<fontconfig/>", "main.lua": "print(gfx.text_size('😀日') > 0)"})
    assert run("render", "main.lua", "-o", "out.png", "--size", "8x8", cwd=tmp_path,
               env=environment(FONTCONFIG_FILE=str(tmp_path / "fonts.conf"))).stdout == "true\n"
