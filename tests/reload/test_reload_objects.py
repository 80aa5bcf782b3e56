"""The reload rule for canvases, meshes, uniforms and the screen."""

import pytest

from edits import run_edits
from harness import near

PAINTING = """
    local a, b = gfx.new_canvas(8, 8), gfx.new_canvas(<<8|8|16|8>>, 8)
    gfx.canvas(a); gfx.color(0, 0, <<0.4|0.4|0.4|0.8>>); gfx.rect(0, 0, 8, 8)
    function draw() -- <<0|1|2|3>>
      gfx.blend("add")
      gfx.canvas(a); gfx.color(10 / 255, 0, 0); gfx.rect(0, 0, 8, 8)
      gfx.canvas(b); gfx.color(0, 10 / 255, 0); gfx.rect(0, 0, 8, 8)
    end
    function report()
      return ("%.0f %.0f"):format(a:get_pixel(0, 0) * 255, select(2, b:get_pixel(0, 0)) * 255)
    end"""


@pytest.mark.parametrize("saves, expected", [(1, "60 60"), (2, "90 30"), (3, "30 30")])
def test_a_canvas_is_kept_unless_how_it_is_made_changes(live, saves, expected):
    assert run_edits(live, PAINTING, saves).eval("report()") == expected


def test_swapped_canvases_stay_two(live):
    session = run_edits(live, """
        local front, back = gfx.new_canvas(<<8|16>>, 8), gfx.new_canvas(8, 8)
        function update() if app.frame < 3 then front, back = back, front end end
        function report() return front:get_size() .. " " .. back:get_size() end""")
    assert session.eval("report()") == "16 8"


def test_a_mesh_keeps_its_updates_unless_its_data_changes(live):
    session = run_edits(live, """
        local function make(x) return gfx.new_mesh({a_position = {{x, 0}}, a_other = {1}}) end
        local kept, edited = make(1), make(<<1|2>>)
        function update()
          if app.frame == 0 then kept:set("a_position", {{9, 0}}); edited:set("a_position", {{9, 0}}) end
        end
        function report() return kept:bounds().x .. " " .. edited:bounds().x end""")
    assert session.eval("report()") == "9.0 2.0"


TINT = "uniform float r, g, b; void main() { gl_FragColor = vec4(r, g, b, 1.0); }"


@pytest.mark.parametrize("making", ['gfx.load_shader("tint.lua")', f'gfx.new_shader{{fragment = "{TINT}"}}',
                                    f'gfx.new_shader{{fragment = "<<|const int edited = 1; >>{TINT}"}}'])
def test_uniforms_follow_the_rule(live, making):
    session = run_edits(live, f"""
        local shader = {making}
        shader:set{{r = 0.1, g = <<0.1|0.4>>}}
        function draw()
          if app.frame == 1 then shader:set{{r = 0.2, g = 0.2, b = 0.6}} end
          gfx.shader(shader); gfx.rect(0, 0, 64, 48)
        end""", tint=TINT)
    assert near(session.picture().getpixel((1, 1)), (51, 102, 153))


def test_an_undone_save_leaves_the_uniforms_alone(live):
    session = run_edits(live, """
        local shader = gfx.load_shader("tint.lua")
        shader:set("r", <<0.2|0.9>>)
        function draw() <<|shader:set("g", 0.9); error("no")>>; gfx.shader(shader); gfx.rect(0, 0, 64, 48) end""",
                        tint=TINT)
    assert near(session.picture().getpixel((1, 1)), (51, 0, 0))


def test_a_uniform_goes_on_sampling_the_canvas_that_is_kept(live):
    session = run_edits(live, """
        local canvas = gfx.new_canvas(4, 4)
        local shader = gfx.new_shader{fragment = "uniform sampler2D t; void main() { <<|;>>" ..
                                                 "gl_FragColor = texture2D(t, v_uv); }"}
        shader:set("t", canvas)
        function draw()
          gfx.canvas(canvas); gfx.clear(app.frame / 10, 0, 0); gfx.canvas()
          gfx.shader(shader); gfx.rect(0, 0, 64, 48)
        end""")
    assert near(session.picture().getpixel((1, 1)), (128, 0, 0))


@pytest.mark.parametrize("saves, trail, background", [(1, 255, 51), (2, 102, 102)])
def test_trails_are_kept_unless_the_top_level_paints_differently(live, saves, trail, background):
    session = run_edits(live, """
        app.window{clear = false}
        gfx.clear(<<0.2|0.2|0.4>>) -- <<a|b|c>>
        function draw() gfx.rect(app.frame * 4, 0, 4, 4) end""", saves)
    assert near(session.picture().getpixel((1, 1)), [trail] * 3)
    assert near(session.picture().getpixel((1, 20)), [background] * 3)


def test_a_canvas_that_a_late_module_painted_is_kept(live):
    session = run_edits(live, "function draw() require('late') end -- <<a|b>>", late="""
        local canvas = gfx.new_canvas(4, 4)
        gfx.canvas(canvas); gfx.rect(0, 0, 4, 4); gfx.canvas()
        return canvas""")
    assert "reloaded" in session.log and "started over" not in session.log


@pytest.mark.parametrize("paint", ["gfx.circle(9, 9, 5)", "gfx.rect(0, 0, 50, 20)", "gfx.text('a', 0, 0)"])
def test_a_canvas_that_the_top_level_painted_with_triangles_is_kept(live, paint):
    session = run_edits(live, f"""
        local canvas = gfx.new_canvas()
        gfx.canvas(canvas); {paint}; gfx.canvas() -- <<a|b>>
        function draw()
          if app.frame == 0 then gfx.canvas(canvas); gfx.rect(50, 40, 9, 7); gfx.canvas() end
          gfx.image(canvas, 0, 0)
        end""")
    assert "reloaded" in session.log and near(session.picture().getpixel((55, 44)), (255, 255, 255))
