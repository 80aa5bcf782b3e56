"""F2 in a real window."""

import re

from desktop import desktop, wait_for, windowed
from inspector import Inspector

__all__ = ["desktop", "windowed"]

SIZE = ("--size", "640x440")
HEALTHY = """steps = 0
local a, b = gfx.new_canvas(), gfx.new_canvas()
function update()
  steps = steps + 1
  a, b = b, a
end
function draw()
  gfx.canvas(a) gfx.clear(0.2, 0.4, 0.6)
  gfx.color(0.8, 0.6, 0.2)
  gfx.circle(50, 50, 30)
  gfx.canvas() gfx.color() gfx.image(b, 0, 0)
end
"""
FAULTY = """local s = gfx.new_shader{ fragment = "void main() { gl_FragColor = v_color; }" }
s:set("sped", 1)
function draw()
  gfx.color(1, 0.5, 0, 0)
  gfx.circle(50, 50, 30)
  gfx.new_canvas(4, 4)
end
"""


def examine(window):
    wait_for(lambda: window.command("status")["frame"] > 2)
    window.keys("F2")
    return Inspector(window)


def test_the_key_shows_and_prints_findings_until_a_save_mends_them(windowed):
    window = windowed(FAULTY, *SIZE)
    inspector = examine(window)
    for text in ("main.lua:2", "main.lua:4", re.compile("zero alpha"), re.compile(r"4 +gfx.color\(1, 0.5, 0, 0\)"),
                 re.compile("1 is opaque"), re.compile("3 warnings")):
        inspector.find(text)
    assert "main.lua:4: warning: this colour has zero alpha" in window.log
    assert "main.lua:6: warning: a new canvas object is made every frame" in window.log
    assert window.log.count("'sped'") == 1

    window.save("main.lua", HEALTHY)
    window.wait_until("steps and steps > 2")
    inspector.find("Nothing found.")


def test_the_key_also_lists_what_may_be_meant(windowed):
    window = windowed("function draw()\n  input.down('left') gfx.circle(50, 50, 30)\n  gfx.rect(700, 9, 9, 9)\nend",
                      *SIZE)
    inspector = examine(window)
    for text in ("main.lua:3", re.compile("may be meant"), re.compile("off screen"), re.compile("0 warnings")):
        inspector.find(text)
    assert "main.lua:3: note: this geometry is off screen" in window.log


def test_a_paused_frame_is_examined_without_advancing(windowed):
    window = windowed(HEALTHY, *SIZE)
    window.step(3)
    before = window.command("status")["frame"], window.eval("steps"), window.picture().tobytes()
    examine(window).find("Nothing found.")
    assert (window.command("status")["frame"], window.eval("steps"), window.picture().tobytes()) == before
    assert window.eval("debug.gethook()") == "nil"


def test_a_shader_alone_is_examined(windowed):
    window = windowed({"s.frag": "void main() {\n  float d = sqrt(-v_uv.x);\n  gl_FragColor = vec4(d);\n}\n"}, *SIZE)
    examine(window).find("s.frag:2")


def test_a_broken_sketch_shows_its_error(windowed):
    window = windowed("function draw()\n  error('broken')\nend", *SIZE)
    window.keys("F2")
    Inspector(window).find("main.lua:2")
    assert "no frame could be examined" in window.log


def test_a_restart_ends_an_examination(windowed):
    window = windowed(HEALTHY, *SIZE, "--fps", 1)
    window.keys("F2")
    inspector = Inspector(window)
    inspector.find("Examining...")
    window.command("restart")
    window.command("pause")
    inspector.wait_to_lose("Examining...")
