"""The inspector's Pixels, Textures, Cost and Lua panels, in a real window."""

import re

import pytest

from desktop import desktop, wait_for, windowed
from harness import png
from inspector import Inspector

__all__ = ["desktop", "windowed"]

SIZE = ("--size", "640x400")
NAN, INFINITE, NEGATIVE, ABOVE_ONE = (255, 0, 255), (0, 255, 255), (51, 102, 255), (255, 153, 0)
# Four bands of 40 pixels from the left, in the top 50 rows.
BANDS = """
uniform float zero;
void main() {
  int band = gl_FragCoord.y > 350.0 ? int(gl_FragCoord.x) / 40 : 4;
  float red = band == 0 ? zero / zero : band == 1 ? 1.0 / zero : band == 2 ? -0.25 : band == 3 ? 12.5 : 0.123456;
  gl_FragColor = vec4(red, 0.4, 0.6, 1.0);
}"""
MARKS = {(20, 20): NAN, (60, 20): INFINITE, (100, 20): NEGATIVE, (140, 20): ABOVE_ONE}


def read_pixel(inspector, x, y, *texts):
    inspector.window.move_mouse(x, y)
    for text in texts:
        inspector.find(text)


def pause(window):
    window.command("step")


def test_the_edge_of_a_circle_reads_as_one_sample(windowed):
    window = windowed("function draw() gfx.clear(0.2) gfx.color(0.8) gfx.circle(30.5, 200.5, 9.7) end", *SIZE)
    inspector = Inspector(window).open("Pixels")
    read_pixel(inspector, 40, 200, "40, 200", "R 0.2", "A 1")
    read_pixel(inspector, 39, 200, "39, 200", "R 0.8", "A 1")


def test_a_paused_shader_gives_exact_values_and_marks(windowed):
    window = windowed({"bands.frag": BANDS}, *SIZE)
    pause(window)
    plain = window.picture().tobytes()
    inspector = Inspector(window).open("Pixels")
    read_pixel(inspector, 30, 200, "30, 200", "R 0.123456", "G 0.4", "stored #1f6699ff")
    read_pixel(inspector, 39, 49, "39, 49", "R NaN")
    read_pixel(inspector, 40, 49, "R infinity")
    read_pixel(inspector, 130, 0, "R 12.5", "stored #ff6699ff")
    inspector.find("2000 pixels", index=3)
    inspector.click("Mark bad values")
    window.wait_to_show(MARKS)
    assert window.picture().tobytes() == plain
    inspector.close()
    wait_for(lambda: window.shown().convert("RGBA").tobytes() == plain)


def test_the_magnifier_shows_whole_pixels(windowed):
    window = windowed({"checks.frag": """void main() {
        gl_FragColor = vec4(mod(gl_FragCoord.x + gl_FragCoord.y, 2.0), 0.4, 0.6, 1.0); }"""}, *SIZE)
    inspector = Inspector(window).open("Pixels")
    read_pixel(inspector, 20, 20)
    label = inspector.find("20, 20")

    def reds():
        row = window.shown().crop((label.x - 120, label.y + 27, label.x - 20, label.y + 28))
        return "".join({0: "-", 255: "#"}.get(pixel[0], "?") for pixel in row.getdata())

    wait_for(lambda: ("#" * 11 + "-" * 11) * 3 in reds(), reds)


def test_a_paused_sketch_is_drawn_again_once_for_its_bad_values(windowed):
    window = windowed({"main.lua": """
        function draw() print("drawn") gfx.effect("bands.frag") gfx.effect("vignette") end""",
                       "bands.frag": BANDS}, *SIZE)
    pause(window)
    draws = window.log.count("drawn")
    inspector = Inspector(window).open("Pixels")
    inspector.click("Before effects")
    inspector.click("Mark bad values")
    window.wait_to_show(MARKS)
    inspector.open("Textures").open("Pixels").find("2000 pixels")
    assert window.log.count("drawn") == draws + 1


def test_bad_values_are_unknown_in_a_canvas_that_is_not_drawn_into(windowed):
    window = windowed("""
        once = gfx.new_canvas(8, 8)
        local function spoil(canvas) gfx.canvas(canvas) gfx.clear() gfx.color(0 / 0, 0, 0) gfx.rect(0, 0, 3, 2) end
        spoil(once)
        always = gfx.new_canvas(8, 8)
        function draw() print("drawn") anew = gfx.new_canvas(8, 8) spoil(always) spoil(anew) end""", *SIZE)
    pause(window)
    inspector = Inspector(window)
    for name, text in ("once", "unknown"), ("always", "6 pixels"), ("anew", "unknown"):
        inspector.open("Textures").click(name)
        inspector.open("Pixels").find(text)
        assert ("none" in inspector.texts()) == (name == "always")
    draws = window.log.count("drawn")
    read_pixel(inspector, 150, 200, re.compile("^stored"))
    assert window.log.count("drawn") == draws


@pytest.mark.parametrize("side", ["right", "left"])
def test_the_magnifier_keeps_off_the_panel(windowed, side):
    window = windowed({"bands.frag": BANDS}, *SIZE)
    inspector = Inspector(window).open("Pixels")
    if side == "left":
        inspector.click("Other side")
        wait_for(lambda: inspector.find("Time").x < 100)
    bar = inspector.find("Time")
    for x, y in (30, 150), (170, 150), (255, 150), (255, 390):
        x = x if side == "right" else 640 - x
        read_pixel(inspector, x, y)
        place, widest = inspector.find(f"{x}, {y}"), inspector.find(re.compile("^uv "))
        left, right = place.x - 130, widest.x + widest.width  # the enlarged pixels come before the text
        assert right <= bar.x or left >= bar.x + bar.width, (x, y)


def test_an_opaque_shape_replaces_a_bad_value_and_a_veil_does_not(windowed):
    window = windowed("""
        app.window{ samples = 1 }
        local tile = gfx.new_mesh{ a_position = { { 0, 0 }, { 120, 0 }, { 0, 120 } } }
        local function band(y, ...) gfx.color(...) gfx.rect(0, y, 50, 40) end
        local function tile_at(y) gfx.push() gfx.translate(0, y) gfx.draw(tile) gfx.pop() end
        function draw()
          gfx.clear(0, 0, 0)
          band(0, 0 / 0, 0, 0) band(0, 0, 1, 0) band(0, 0, 0, 0, 0.5)
          band(40, 0 / 0, 0, 0) band(40, 0, 1, 0, 0.5)
          band(80, 2, 0, 0) band(80, 0, 0, 0, 0.5)
          band(120, 1 / 0, 0, 0) gfx.color(0, 0.75, 0) tile_at(120) tile_at(120)
          band(200, 0 / 0, 0, 0) gfx.color(0, 0.25, 0) tile_at(200)
          band(280, 0, 0, 0) gfx.color(0, 1, 0) tile_at(900) gfx.color(0, 0.25, 0, 0.5) tile_at(320)
        end""", "--size", "640x440")
    inspector = Inspector(window).open("Pixels")
    read_pixel(inspector, 20, 20, "20, 20", "R 0", "G 0.5")
    read_pixel(inspector, 20, 60, "20, 60", "R NaN")
    read_pixel(inspector, 20, 100, "20, 100", "R 1", re.compile("stored #(7f|80)0000ff"))
    read_pixel(inspector, 20, 140, "20, 140", "R 0", "G 0.75")
    read_pixel(inspector, 20, 220, "20, 220", "R 0", "G 0.25")
    read_pixel(inspector, 20, 340, "20, 340", "G 0.125")
    wait_for(lambda: [text for text in inspector.texts() if text.endswith(" pixels")] == ["2000 pixels"])
    inspector.find(re.compile("blended as floats"))


@pytest.mark.parametrize("flip", ["false", "true"])
def test_a_texture_is_named_and_shown_upright(windowed, flip):
    top, bottom = (200, 100, 50), (50, 100, 200)
    window = windowed({"main.lua": f"gfx.load_texture('50%s ##é.png', {{ flip = {flip} }})",
                       "50%s ##é.png": png([[top], [bottom]])}, *SIZE)
    inspector = Inspector(window).open("Textures")
    inspector.find("1×2 rgba8")
    name = inspector.find("50%s ##é.png")
    window.wait_to_show({(name.x - 60, name.y): top, (name.x - 60, name.y + 30): bottom})
    inspector.click("50%s ##é.png")
    window.wait_to_show({(150, 30): top, (150, 370): bottom})
    read_pixel(inspector, 150, 370, "0, 1", "stored #3264c8ff")
    inspector.open("Pixels").click("Back to the screen")
    window.wait_to_show({(150, 30): (0, 0, 0)})


def test_a_canvas_and_its_depth_stay_chosen_over_a_save(windowed):
    sketch = """local layers = { glow = gfx.new_canvas(%d, 8) }
        function draw()
          gfx.canvas(layers.glow) gfx.clear()
          gfx.ortho(-1, 1, -1, 1, 0, 4) gfx.depth("less") gfx.translate(0, 0, -1)
          gfx.color(3, 0.5, 0) gfx.rect(-1, 0, 2, 1)
        end"""
    window = windowed(sketch % 8, *SIZE)
    inspector = Inspector(window).open("Textures")
    inspector.find("main.lua:1")
    inspector.click("layers.glow")
    read_pixel(inspector, 150, 150, "R 3", "G 0.5")
    window.save("main.lua", sketch % 9)
    inspector.find("9×8 rgba8")
    inspector.find("R 3")
    inspector.click("depth of layers.glow")
    read_pixel(inspector, 150, 150, re.compile(r"^Z 0\.(25|24999)"))
    read_pixel(inspector, 150, 250, "Z 1")


def test_the_passes_of_a_shader_are_listed_and_timed(windowed):
    window = windowed({"toy.frag": """
        uniform sampler2D u_doubleBuffer0;
        void main() {
        #ifdef DOUBLE_BUFFER_0
          gl_FragColor = vec4(min(texture2D(u_doubleBuffer0, vec2(0.5)).r + 1.0, 3.0), 0.0, 0.0, 1.0);
        #else
          gl_FragColor = texture2D(u_doubleBuffer0, vec2(0.5)) / 8.0;
        #endif
        }"""}, *SIZE)
    inspector = Inspector(window).open("Textures")
    inspector.click("toy.frag: u_doubleBuffer0")
    read_pixel(inspector, 150, 200, "R 3")
    assert inspector.texts().count("640×400 rgba32f") == 1
    inspector.open("Cost").find("toy.frag: u_doubleBuffer0")
    texts = inspector.texts()
    assert texts[texts.index("Draw calls") + 1] == "2" and "Script" not in texts
    inspector.open("Lua").find(re.compile("not a sketch"))


def test_cost_shows_the_script_and_the_memory(windowed):
    window = windowed("""
        ballast, sheet = ("x"):rep(20 << 20), gfx.new_canvas(1024, 1024, { format = "rgba32f" })
        function draw()
          os.execute("sleep 0.05")
          gfx.canvas(sheet) gfx.rect(0, 0, 5, 7)
          gpu_bytes = gfx.stats().gpu_bytes
        end""", "--size", "640x480")
    inspector = Inspector(window).open("Cost")
    inspector.find("sheet")
    texts = inspector.texts()

    def figure(name, offset=1):
        return float(texts[texts.index(name) + offset].split()[0])

    assert figure("Script", 2) >= 50 and figure("Lua memory") >= 20
    assert figure("GPU memory") == pytest.approx(int(window.eval("gpu_bytes")) / 2 ** 20, abs=0.01)


@pytest.mark.parametrize("timeout", [0, 5])
def test_cost_names_the_slowest_lines_and_follows_a_save(windowed, timeout):
    work = """return coroutine.wrap(function() while true do
        for _ = 1, 3e6 do end
        coroutine.yield()
      end end)"""
    window = windowed({"main.lua": """local work = require("work")
        function draw()
          os.execute("sleep 0.2")
          work()
        end""", "work.lua": work}, *SIZE, "--timeout", timeout)
    inspector = Inspector(window).open("Cost")
    inspector.hover("Draw calls")
    window.desktop.xdotool("click", "--repeat", 8, 5)  # the wheel
    inspector.find(re.compile("work.lua:2  for _.*"))
    texts = inspector.texts()
    first = texts.index("Script time by line") + 1
    assert texts[first].startswith("main.lua:3  os.execute") and float(texts[first + 1].split()[0]) > 100
    window.save("main.lua", "\n\n" + (window.folder / "main.lua").read_text())
    inspector.find(re.compile("main.lua:5  os.execute.*"))
    assert not any(text.startswith("main.lua:3") for text in inspector.texts())


def test_cost_charges_arithmetic_to_its_own_function_and_ignores_a_failed_save(windowed):
    main = """local function cheap(x) return x end
        function draw() for i = 1, 50000 do
          local x = i ^ 1.3 + i ^ 0.7 + i ^ 1.1 + i ^ 2.3 + i ^ 0.1 + i ^ 0.3 cheap(x)
        end end"""
    window = windowed(main, *SIZE)
    window.save("main.lua", "\n\nerror('boom')\n" + main)
    wait_for(window.errors)
    inspector = Inspector(window).open("Cost")
    window.wait_for_frames(20)
    inspector.hover("graph", 0.1)

    def scroll_to_lines():
        window.desktop.xdotool("click", 5)
        window.wait_for_frames()
        return [text for text in inspector.texts() if text.startswith("main.lua:")]

    assert wait_for(scroll_to_lines)[0].startswith("main.lua:3  local x")


def test_an_endless_loop_is_stopped_while_cost_samples_it(windowed):
    window = windowed("function draw()\n  while stuck do end\nend", *SIZE, "--timeout", 0.5)
    Inspector(window).open("Cost").find("Script")
    window.eval("stuck = true")
    assert "is this loop endless" in str(wait_for(window.errors))


def test_the_prompt_changes_a_local_and_redraws_a_paused_frame(windowed):
    window = windowed("""
        local look = { red = 0.2, ["%s%n"] = "##%d" }
        function draw() gfx.clear(look.red, 0.4, 0.6) end""", *SIZE)
    pause(window)
    frame = window.command("status")["frame"]
    inspector = Inspector(window).open("Lua")
    inspector.click("look")
    inspector.find('["%s%n"]')
    inspector.find('"##%d"')
    inspector.click("Type Lua, and press Enter")
    inspector.type("look.red = look.red + 0.3\n")
    window.wait_to_show({(20, 20): (128, 102, 153)})
    window.keys("Up", "Return")
    window.wait_to_show({(20, 20): (204, 102, 153)})
    inspector.find("0.8")
    assert window.command("status")["frame"] == frame


def test_every_panel_works_while_the_script_is_broken(windowed):
    window = windowed("local lives = 3\nfunction draw() gfx.clear(0.2, 0.4, 0.6) assert(lives > 0) end", "--size",
                      "900x440")
    inspector = Inspector(window).open("Lua")
    inspector.click("Type Lua, and press Enter")
    inspector.type("lives = 0\n")
    wait_for(window.errors)
    inspector.type("lives - 7\nlives()\n")
    inspector.find("-7")
    inspector.find(re.compile("attempt to call a number"))
    read_pixel(inspector.open("Pixels"), 20, 20, "stored #336699ff", "unknown")
    inspector.open("Textures").find("screen")
    inspector.open("Cost").find("Lua memory")
