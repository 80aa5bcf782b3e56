"""Mixed directions. Each line's order was worked out by hand from Unicode's UAX 9, and is drawn piece by piece."""

import numpy as np
import pytest

from harness import found, render, write

ALEF, BET, GIMEL, DALET = "אבגד"
# Arabic beh, then its forms at the start, middle and end of a word, which need no shaping.
BEH, FIRST, MIDDLE, LAST = "\u0628", "\ufe91", "\ufe92", "\ufe90"
ONE, TWO = "\u0661", "\u0662"
RLM, RLO, PDF, RLI, PDI = "\u200f", "\u202e", "\u202c", "\u2067", "\u2069"

ORDERS = {
    "digits after Hebrew": (f"{ALEF}{BET} 180", f"180 {BET}{ALEF}"),
    "a decimal and its unit": (f"{ALEF} 3.5% {BET}", f"{BET} 3.5% {ALEF}"),
    "Hebrew within Latin": (f"x {ALEF}{BET} {GIMEL}{DALET} n!", f"x {DALET}{GIMEL} {BET}{ALEF} n!"),
    "Latin within Hebrew": (f"{ALEF} hi m {BET}!", f"!{BET} hi m {ALEF}"),
    "mirrored brackets": (f"{ALEF} ({BET}] <", f"> [{BET}) {ALEF}"),
    "a pair of brackets": (f"{ALEF} h(i)", f"h(i) {ALEF}"),
    "Arabic after Latin": (f"hi {BEH * 3}", f"hi {LAST}{MIDDLE}{FIRST}"),
    "Arabic after Hebrew": (f"{ALEF} {BEH * 2}", f"{LAST}{FIRST} {ALEF}"),
    "Arabic digits": (f"{BEH * 2} {ONE}{TWO}", f"{ONE}{TWO} {LAST}{FIRST}"),
    "Arabic digits alone": (f"{ONE}{TWO} {TWO}{TWO}", f"{TWO}{TWO} {ONE}{TWO}"),
    "a directional mark": (f"{RLM}hi!", "!hi"),
    "an override": (f"h{RLO}123{PDF}i", "h321i"),
    "an isolate": (f"h {RLI}{ALEF}!{PDI} 1", f"h !{ALEF} 1"),
}
ONE_BY_ONE = """local x = 4
for _, code in utf8.codes("%s") do
  gfx.text(utf8.char(code), x, %d, 32)
  x = x + gfx.text_size(utf8.char(code), 32)
end
"""


def drawn(folder, drawing):
    write(folder, {"main.lua": f"function draw() {drawing} end"})
    return np.asarray(render("main.lua", "--size", "256x96", cwd=folder))[..., 0].astype(int)


def assert_alike(first, second):
    """A piece drawn alone may be half a pixel from its place in a line."""
    def blurred(picture):
        return sum(np.roll(picture, shift, axis=1) for shift in range(4)) / 4
    assert second.max() == 255 and abs(blurred(first) - blurred(second)).max() < 64


@pytest.mark.parametrize("text, seen", ORDERS.values(), ids=ORDERS)
def test_a_line_is_drawn_in_unicodes_order(text, seen, tmp_path):
    assert_alike(drawn(tmp_path, f'gfx.text("{text}", 4, 4, 32)'), drawn(tmp_path, ONE_BY_ONE % (seen, 4)))


def test_what_a_font_lacks_keeps_its_order_and_joins(tmp_path):
    drawing = f'gfx.font(gfx.load_font("{found("DejaVuSerif.ttf")}")) '
    assert_alike(drawn(tmp_path, drawing + f'gfx.text("{ALEF}{BET} (12) {BEH * 2}", 4, 4, 32)'),
                 drawn(tmp_path, drawing + ONE_BY_ONE % (f"{LAST}{FIRST} (12) {BET}{ALEF}", 4)))


def test_each_line_has_its_own_direction(tmp_path):
    together = drawn(tmp_path, f'gfx.text("{ALEF} h!\\r\\nh {ALEF}!", 4, 4, 32)')
    assert_alike(together, drawn(tmp_path, ONE_BY_ONE % (f"!h {ALEF}", 4) + ONE_BY_ONE % (f"h {ALEF}!", 41)))


def test_tab_stops_count_from_where_a_line_starts(tmp_path):
    right = 'gfx.text_align("right") '
    assert_alike(drawn(tmp_path, right + f'gfx.text("{ALEF}\\th 1", 200, 4, 32)'),
                 drawn(tmp_path, right + f'gfx.text("{ALEF}", 200, 4, 32) '
                       'gfx.text("h 1", 200 - gfx.text_size("    ", 32), 4, 32)'))


def test_the_measured_width_is_that_of_the_joined_letters(live):
    session = live("")

    def width(text):
        return float(session.eval(f'gfx.text_size("{text}", 1000)'))
    assert width(f"hi {BEH * 3}") == pytest.approx(sum(map(width, f"hi {FIRST}{MIDDLE}{LAST}")), abs=0.1)
    assert width(BEH * 2000) == pytest.approx(width(FIRST) + 1998 * width(MIDDLE) + width(LAST), abs=50)
    assert width("x" + "\u0301" * 30000) == pytest.approx(width("x"), abs=0.1)


def test_a_line_with_thousands_of_brackets_is_right_to_its_end(tmp_path):
    line = f'("{ALEF} h(i) "):rep(1500) .. "{BET} 12"'
    assert_alike(drawn(tmp_path, f"gfx.text({line}, 4, 4, 32)")[:, :240],
                 drawn(tmp_path, ONE_BY_ONE % (f"12 {BET} " + f"h(i) {ALEF} " * 3, 4))[:, :240])
