"""Paths, line styles, gradients and clips, against Chromium's canvas and against arithmetic."""

import math

import numpy as np
import pytest

from chromium import canvas_pictures
from harness import near, render, run, write

SIDE = 200
STAR = "M100 10 L153 180 L14 74 L186 74 L47 180 Z"
ZIGZAG = "M25 170 L50 60 L75 170 L110 120 L175 130 L120 40"
LOOP = "M20 160 C300 -40 -100 -40 180 160"
SCRIBBLE = "M100 100" + "".join(f"L{100 + (20 + i / 14) * math.cos(i * 0.09):.2f} {100 + 80 * math.sin(i * 0.031):.2f}"
                                for i in range(900))
DATA = {
    "star": STAR,
    "hole": "M20 20H180V180H20Z M60 60V140H140V60Z",
    "same way": "M20 20H150V150H20Z M60 60H180V180H60Z",
    "relative": "m20,30 60,0 -10,40h50v60l-30,-20c-20,60-60,60-70,10s30-20 0-40z m120,0q40,0 40,40t-20,80z",
    "smooth": "M10 100C10 10 60 10 70 100S130 190 130 100Q150 10 170 100T190 190S100 190 10 100",
    "arcs": "M30 60A40 25 30 1 0 80 70ZM120 30A40 25 -20 0 1 180 60Z"
            "M30 130A30 50 0 1 1 70 170ZM110 130A9 5 0 0 0 190 170",
    "terse": "M2e1,20L1.8E2.5.5 180a40 40 0 0160 0a0 9 0 0 0 90-30",
    "after close": "M20 20L90 20L20 90ZL180 100L100 180",
}


def filled(data, rule="nonzero"):
    return f"gfx.draw(gfx.new_path('{data}', {{ rule = '{rule}' }}))", f"c.fill(new Path2D('{data}'), '{rule}');"


def style(width, cap="butt", join="miter", dashes=(), offset=0, alpha=1):
    lengths = ", ".join(map(str, dashes))
    return (f"gfx.outline(true) gfx.line_width({width}) gfx.line_cap('{cap}') gfx.line_join('{join}') "
            f"gfx.line_dash({{{lengths}}}, {offset}) gfx.color(1, {alpha})",
            f"c.lineWidth = {width}; c.lineCap = '{cap}'; c.lineJoin = '{join}'; c.setLineDash([{lengths}]);"
            f"c.lineDashOffset = {offset}; c.globalAlpha = {alpha};")


def both(*parts):
    return tuple(" ".join(side) for side in zip(*parts))


def stroked(data, *arguments, **options):
    return both(style(*arguments, **options),
                (f"gfx.draw(gfx.new_path('{data}'))", f"c.stroke(new Path2D('{data}'));"))


def gradient(lua, made, stops):
    colors, places = (", ".join(map(repr, side)) for side in (stops.values(), stops))
    return (f"gfx.gradient{{ {lua}, colors = {{ {colors} }}, stops = {{ {places} }} }}",
            f"const g = c.{made};" + "".join(f"g.addColorStop({at}, '{color}');" for at, color in stops.items())
            + "c.fillStyle = c.strokeStyle = g;")


def clipped(data):
    return f"gfx.clip(function() gfx.draw(gfx.new_path('{data}')) end)", f"c.clip(new Path2D('{data}'));"


LINEAR = gradient("from = {40, 30}, to = {150, 170}", "createLinearGradient(40, 30, 150, 170)",
                  {0: "#f00", 0.3: "#ff0", 0.4: "#00ff8040", 1: "#40f"})
RADIAL = gradient("center = {90, 110}, radius = 80", "createRadialGradient(90, 110, 0, 90, 110, 80)",
                  {0.1: "#fff", 0.6: "#f08", 1: "#0000ff00"})
TURNED = ("gfx.translate(100, -20) gfx.rotate(0.7) gfx.scale(0.9, 0.6)",
          "c.translate(100, -20); c.rotate(0.7); c.scale(0.9, 0.6);")
EVERYWHERE = "gfx.rect(0, 0, 200, 200)", "c.fillRect(0, 0, 200, 200);"
DRAWINGS = {
    **{f"fill {name}": filled(data) for name, data in DATA.items()},
    **{f"stroke {name}": stroked(data, 7, alpha=0.5) for name, data in DATA.items()},
    **{f"{cap} {join} {alpha}": stroked(ZIGZAG, 22, cap, join, alpha=alpha) for alpha in (1, 0.5)
       for cap, join in (("butt", "miter"), ("round", "round"), ("square", "bevel"))},
    "evenodd": filled(STAR, "evenodd"),
    "zoomed": both(("gfx.scale(1000)", "c.scale(1000, 1000);"),
                   filled("M.02 .1C.02 -.05 .18 -.05 .18 .1S.1 .2 .02 .1")),
    "wide curve": stroked(LOOP, 30, alpha=0.6),
    "cusp": stroked("M30 160C190 20 10 20 170 160", 24, "round"),
    "turning back": stroked("M30 100H160H60", 40, join="round", alpha=0.5),
    "scribble": stroked(SCRIBBLE, 4, join="round", alpha=0.5),
    "default mitre": ("gfx.outline(true) gfx.line_width(9) gfx.draw(gfx.new_path('M70 190L100 50L130 190'))",
                      "c.lineWidth = 9; c.stroke(new Path2D('M70 190L100 50L130 190'));"),
    "mitre limit": both(style(12), ("gfx.line_join('miter', 2.5)", "c.miterLimit = 2.5;"),
                        (f"gfx.draw(gfx.new_path('{ZIGZAG}'))", f"c.stroke(new Path2D('{ZIGZAG}'));")),
    "dashes": stroked(ZIGZAG, 10, dashes=(31, 12), offset=7),
    "odd dashes": stroked(LOOP, 12, "round", dashes=(25, 18, 4), offset=-30, alpha=0.5),
    "dots": stroked(STAR, 9, "round", dashes=(0, 17)),
    "dash over the seam": stroked("M40 40H160V160H40Z", 16, dashes=(50, 20), offset=20),
    "dashes from afar": stroked("M-10010 60H10000 M100 -5003V5000", 10, "square", dashes=(20, 25)),
    "dashed rect": both(style(10, dashes=(35, 11)), ("gfx.rect(30, 40, 140, 120)", "c.strokeRect(30, 40, 140, 120);")),
    "dashed circle": both(style(24, dashes=(30, 14)),
                          ("gfx.circle(100, 100, 70)", "c.arc(100, 100, 70, 0, 2 * Math.PI); c.stroke();")),
    "polyline": both(style(18, "round", "round", alpha=0.5),
                     ("gfx.line{30, 160, 70, 40, 120, 150, 170, 50}",
                      "c.stroke(new Path2D('M30 160 70 40 120 150 170 50'));")),
    "bezier": both(style(8, "square"), ("gfx.bezier(vec2(20, 160), vec2(300, -40), vec2(-100, -40), vec2(180, 160))",
                                        f"c.stroke(new Path2D('{LOOP}'));")),
    "calls": ("""gfx.draw(gfx.new_path():move(20, 20):line(vec2(90, 30)):curve(190, 0, 170, 80):arc(120, 130, 50, 0,
        2.5)
                 :curve(0, 200, 60, 90, 20, 70):close():move(140, 130):arc(120, 130, 20, 0, -7))""",
              """c.moveTo(20, 20); c.lineTo(90, 30); c.quadraticCurveTo(190, 0, 170, 80); c.arc(120, 130, 50, 0, 2.5);
                 c.bezierCurveTo(0, 200, 60, 90, 20, 70); c.closePath(); c.moveTo(140, 130);
                 c.arc(120, 130, 20, 0, -7, true); c.fill();"""),
    **{f"polygon {name}": (f"gfx.color(1, 0.5) gfx.polygon{{{points}}}",
                           f"c.globalAlpha = 0.5; c.fill(new Path2D('M{points}'));") for name, points in {
        "star": "100,10, 153,180, 14,74, 186,74, 47,180", "bow": "20,20, 180,180, 180,20, 20,180",
        "through a corner": "20,20, 100,100, 180,180, 180,20, 100,100, 20,180",
        "band": "10,60, 180,60, 180,180, 60,180, 60,10, 90,10, 90,150, 150,150, 150,90, 10,90",
        "long": SCRIBBLE[1:].replace("L", ",").replace(" ", ",")}.items()},
    "linear": both(LINEAR, EVERYWHERE),
    "radial": both(RADIAL, filled(STAR)),
    "gradient follows the matrix": both(RADIAL, TURNED, EVERYWHERE),
    "gradient stroke": both(LINEAR, stroked(LOOP, 20, "round", alpha=0.8)),
    "clip": both(clipped(STAR), LINEAR, EVERYWHERE),
    "nested clips": both(clipped(DATA["hole"]), ("gfx.push()", "c.save();"), TURNED, clipped(STAR), EVERYWHERE,
                         ("gfx.pop()", "c.restore();"), stroked(ZIGZAG, 14, alpha=0.5)),
}


@pytest.fixture(scope="module")
def references(tmp_path_factory):
    scripts = [script for _, script in DRAWINGS.values()]
    return dict(zip(DRAWINGS, canvas_pictures(tmp_path_factory.mktemp("browser"), scripts, SIDE, SIDE)))


def drawn(folder, code, *options):
    write(folder, {"main.lua": f"function draw() {code} end"})
    return render("main.lua", "--size", f"{SIDE}x{SIDE}", *options, cwd=folder)


def printed(folder, code, status=0):
    write(folder, {"main.lua": code})
    done = run("render", "main.lua", "--size", "8x8", "-o", "out.png", cwd=folder, status=status)
    return done.stderr if status else [float(word) for word in done.stdout.split()]


def outside_neighbours(picture, other):
    """How far each channel lies outside the range of the other picture's nine pixels round it."""
    around = np.lib.stride_tricks.sliding_window_view(np.pad(other, ((1, 1), (1, 1), (0, 0)), "edge"), (3, 3), (0, 1))
    return np.maximum(around.min((3, 4)) - picture, picture - around.max((3, 4))).max(2)


@pytest.mark.parametrize("name", DRAWINGS)
def test_it_matches_chromium_within_antialiasing(tmp_path, references, name):
    ours, theirs = (np.asarray(picture, int) for picture in (drawn(tmp_path, DRAWINGS[name][0]), references[name]))
    assert theirs[..., :3].mean() > 3
    assert abs(ours - theirs)[..., :3].mean() < 2
    assert max((outside_neighbours(a, b) > 64).sum() for a, b in ((ours, theirs), (theirs, ours))) <= 2


def test_measuring(tmp_path):
    assert printed(tmp_path, """local corner = gfx.new_path("M10 10h30v40 M100 0h30")
        print(corner:length(), corner:point(0.5)) print(corner:point(0.85)) print(corner:point(-1))
        print(corner:angle(0), corner:angle(0.5), corner:point(2))
        local ring = gfx.new_path():arc(5, 0, 100, 0, 2 * math.pi)
        print(ring:length(), ring:point(0.125))
        local least, most = gfx.new_path("M0 0Q50 100 100 0z"):bounds() print(vec4(least, most):unpack())
        print(gfx.new_path("M0 0h3v4z"):length(), corner:line(130, 5):length(), gfx.new_path():point(0.5))
        """) == pytest.approx([100, 40, 30, 115, 0, 10, 10, 0, math.pi / 2, 130, 0, 200 * math.pi, 5 + 50 * 2**0.5,
                               50 * 2**0.5, 0, 0, 100, 50, 12, 105, 0, 0], abs=0.005)


@pytest.mark.parametrize("data, message", [
    ("M10 10 L20 x", "at character 12, 'x': a number expected"), ("M1 1 L5", "ends at character 8: a number"),
    ("L1 1", "character 1, 'L1 1': a path must start with M"),
    ("M0 0A5 5 0 2 0 9 9", "character 12, '2 0 9 9': an arc's"),
    ("M0 0 B1 1", "character 6, 'B1 1': one of the commands"), ("M0 0 L1e99 0", "character 7, '1e99 0': this number"),
    ("<svg>", "this is SVG markup"), ("M0 0 L\u22125 5", "character 7, '\u22125 5'"), ("M0 0z 5", "character 7, '5'")])
def test_bad_data_names_its_position(tmp_path, data, message):
    error = printed(tmp_path, f"\ngfx.new_path('{data}')", status=1)
    assert "main.lua:2" in error and message in error


def test_too_many_crossings_are_refused(tmp_path):
    assert "crosses itself more than 250000 times" in printed(tmp_path, """local points = {}
        for i = 1, 200000 do points[i] = math.random() end gfx.polygon(points)""", status=1)


def test_a_text_path_covers_what_the_text_does(tmp_path):
    text, path = (np.asarray(drawn(tmp_path, f"gfx.text_align('center', 'middle') gfx.translate(100, 100) {code}"), int)
                  for code in ("gfx.text('B8 g@', 0, 0, 70, { width = 150 })",
                               "gfx.draw(gfx.text_path('B8 g@', 70, { width = 150 }))"))
    assert text[..., 0].mean() > 20
    assert outside_neighbours(path, text).max() <= 64


SHADER = """gfx.shader(gfx.new_shader{ fragment = [[uniform float g; // = 0.5
    void main() { gl_FragColor = vec4(1, g, 0, 1); }]] })"""


@pytest.mark.parametrize("code, inside, outside", [
    ("gfx.clear(1, 0, 0)", (255, 0, 0), (0, 0, 255)),
    ("gfx.clear(0, 1, 0, 0.5)", (0, 128, 0), (0, 0, 255)),
    (f"{SHADER} gfx.rect(0, 0, 200, 200)", (255, 128, 0), (0, 0, 255)),
    ("gfx.effect(gfx.new_shader{ fragment = 'void main() { gl_FragColor = vec4(1, 1, 0, 1); }' })", (255, 255, 0),
     (0, 0, 255)),
    ("gfx.blend('none') gfx.rect(0, 0, 200, 200)", (255, 255, 255), (0, 0, 255)),
    ("gfx.blend('multiply') gfx.color(0.5) gfx.rect(0, 0, 200, 200)", (0, 0, 128), (0, 0, 255)),
    ("gfx.light(false) gfx.translate(100, 100) gfx.cube(300)", (255, 255, 255), (0, 0, 255)),
    ("gfx.stencil{ test = 'equal', value = 1 } gfx.rect(0, 0, 200, 200)", (0, 0, 255), (0, 0, 255)),
    ("gfx.clip() gfx.rect(0, 0, 200, 200)", (255, 255, 255), (255, 255, 255)),
    ("gfx.push() gfx.canvas(gfx.new_canvas(9, 9)) gfx.pop() gfx.rect(0, 0, 200, 200)", (255, 255, 255), (0, 0, 255))])
def test_a_clip_confines_everything(tmp_path, code, inside, outside):
    picture = drawn(tmp_path, f"""gfx.clear(0, 0, 1) gfx.color(1, 0.1)
        gfx.clip(function() gfx.translate(60, 50) gfx.circle(0, 0, 30) end) gfx.color() {code}""")
    assert near(picture.getpixel((60, 50)), inside) and near(picture.getpixel((60, 150)), outside)


def test_a_gradient_replaces_the_colour_and_keeps_its_alpha(tmp_path):
    picture = drawn(tmp_path,
                    f"""gfx.color(1, 0, 0, 0.5) gfx.gradient{{ from = {{0, 0}}, to = {{200, 0}}, colors = {{0, 1}} }}
        gfx.rect(0, 0, 200, 50) gfx.color(0, 1, 0) gfx.rect(0, 50, 200, 50)
        gfx.push() {SHADER} gfx.rect(0, 100, 200, 50) gfx.pop() gfx.gradient() gfx.rect(0, 150, 200, 50)""")
    for y, wanted in ((25, (96, 96, 96)), (75, (192, 192, 192)), (125, (192, 96, 0)), (175, (0, 255, 0))):
        assert near(picture.getpixel((150, y)), wanted)


def test_shapes_under_one_gradient_are_one_draw(tmp_path):
    assert printed(tmp_path, """gfx.gradient{ center = {0, 0}, radius = 9, colors = {0, 1} }
        for i = 1, 50 do gfx.line(i, 0, 0, i) gfx.circle(i, i, 2) end print(gfx.stats().draw_calls)""") == [1]


def test_a_path_is_kept_by_a_save_and_rewound(live):
    code = """trail = gfx.new_path('M0 0') function update() trail:line(app.frame + 1, 0) end
        function draw() gfx.draw(trail) end"""
    session = live(code)
    session.step(30)
    session.save("main.lua", code + " -- edited")
    session.step(10)
    assert float(session.eval("trail:length()")) == 40
    session.command("seek 12")
    assert float(session.eval("trail:length()")) == 12
    session.save("main.lua", code.replace("M0 0", "M0 5 V0"))
    session.step()
    assert float(session.eval("trail:length()")) == 18


def test_paths_that_are_garbage_do_not_pile_up(tmp_path):
    write(tmp_path, {"main.lua": """local data = "M0 0" .. ("l1 1"):rep(20000)
        for _ = 1, 300 do gfx.new_path(data) end print(gfx.stats().gpu_bytes < 40e6)"""})
    assert run("render", "main.lua", "--size", "8x8", "-o", "out.png", cwd=tmp_path).stdout == "true\n"


def test_a_caught_error_in_a_clip_s_function_leaves_the_state_as_it_was(tmp_path):
    picture = drawn(tmp_path, "pcall(gfx.clip, function() gfx.push() error('x') end) gfx.rect(0, 0, 200, 200)")
    assert np.asarray(picture).min() == 255


def test_a_clip_s_function_may_clip_other_targets(tmp_path):
    picture = np.asarray(drawn(tmp_path, """gfx.clip(function()
          gfx.rect(0, 0, 50, 200)
          for i = 0, 12 do
            gfx.canvas(gfx.new_canvas(200 - i, 200)) gfx.clip(function() gfx.rect(99, 0, 9, 9) end) gfx.rect(0, 0, 9, 9)
          end
        end) gfx.rect(0, 0, 200, 200)"""))
    assert picture[:, :50].min() == 255 and not picture[:, 50:, :3].any()


def test_forty_thousand_separate_outlines_fill_but_not_as_holes(tmp_path):
    dots = """local p = gfx.new_path()
        for i = 0, 39999 do
          local x, y = i % 200, i // 200 p:move(x, y):line(x + 0.9, y):line(x + 0.9, y + 0.9):line(x, y + 0.9)
        end"""
    assert np.asarray(drawn(tmp_path, dots + " gfx.draw(p)", "--samples", 1)).min() == 255
    assert "40001 outlines" in printed(tmp_path, dots + " gfx.draw(p:move(-9, -9):line(999, -9):line(-9, 999))", 1)


def test_dashes_finer_than_their_caps_make_a_solid_line(tmp_path):
    line = "gfx.color(1, 1, 1, 0.5) gfx.line_cap('round') gfx.line_width(60) gfx.line(50, 100, 150, 100)"
    assert drawn(tmp_path, f"gfx.line_dash(0.3) {line}").tobytes() == drawn(tmp_path, line).tobytes()
