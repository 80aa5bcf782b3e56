"""Takes the inspector's screenshots in a real window: /usr/bin/python3 tools/pictures/inspector_pictures.py"""

import contextlib
import re
import shutil
import sys
import tempfile
import time
from pathlib import Path

from PIL import Image

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "tests/support"))

from desktop import Window, open_desktop, wait_for
from harness import ROOT, write
from inspector import Inspector

IMAGES = ROOT / "docs" / "images"
WIDTH, HEIGHT, GAP = 880, 495, 6
SKETCH = """
app.window{ samples = 1 }
local knot = gfx.load_model("knot.obj")
local neon = gfx.load_shader("neon.frag")
local scene = gfx.new_canvas{ format = "rgba16f", samples = 4 }
local camera = { yaw = 0.25, pitch = 0.15, target = vec3(2.6, 0, 0) }
local turn = 0

function update(dt)
  if param.toggle("spin", true) then turn = turn + dt * param.slider("speed", 0.2, 0, 1) end
end

function draw()
  gfx.canvas(scene)
  gfx.clear(param.color("sky", "#101530"))
  gfx.perspective(math.rad(param.slider("lens", 30, 10, 60)))
  gfx.look_at(camera.target + vec3(0, 2, 15), camera.target)
  gfx.rotate(camera.yaw, 0, 1, 0)
  gfx.rotate(turn)
  gfx.shader(neon)
  gfx.draw(knot)
  gfx.shader()
  gfx.effect("bloom", { threshold = 0.7, spread = 0.75, intensity = param.slider("glow", 1, 0, 3) })
  gfx.effect(param.choice("finish", { "tonemap", "crt", "pixelate" }))
  gfx.canvas()
  gfx.image(scene, 0, 0, app.width, app.height)
end
"""


@contextlib.contextmanager
def inspected(desktop, folder, main, size, density):
    desktop.reset()
    desktop.set_dpi(96 * density)
    options = ("--size", "{}x{}".format(*size), "--fps", 60, "--timeout", 0)
    with contextlib.closing(Window(desktop, folder, main, *options)) as window:
        window.find()
        yield window, Inspector(window)


def shot(window, mouse=(4, 4)):
    window.move_mouse(*mouse)
    time.sleep(2)  # for what is measured in the background
    return window.shown()


def edge_of_light(picture):
    """A spot at the lower left where the magnifier has something to show."""
    grey = picture.convert("L")
    spots = ((x, y) for x in range(90, 190) for y in range(260, 340))
    return max(spots, key=lambda at: grey.getpixel(at) - grey.getpixel((at[0] + 2, at[1] + 2)))


def shoot_parameters(window, inspector):
    while window.status("frame") < 260:
        window.step(10)
    window.command("seek 250")
    inspector.find("Play")
    inspector.click("glow", 0.55, index=1)
    return shot(window)


def shoot_panels(window, inspector):
    inspector.open("Cost")
    for frame in range(10, 200, 10):
        wait_for(lambda: window.command("status")["frame"] >= frame)
    cost = shot(window)
    window.command("pause")
    inspector.open("Textures").click("bloom: bright")
    textures = shot(window)
    inspector.click("screen")
    inspector.open("Pixels")
    window.step()
    pixels = shot(window, edge_of_light(window.picture()))
    inspector.open("Lua").click("camera")
    inspector.find("yaw")
    inspector.click(re.compile("Type Lua"))
    inspector.type("camera.yaw = -0.5\nknot:triangle_count()\n")
    sheet = Image.new("RGB", (2 * WIDTH + GAP, 2 * HEIGHT + GAP), "white")
    for index, picture in enumerate([pixels, textures, cost, shot(window)]):
        sheet.paste(picture, (index % 2 * (WIDTH + GAP), index // 2 * (HEIGHT + GAP)))
    return sheet


def shoot_probe(window, inspector):
    window.step()
    inspector.open("Shader")
    window.move_mouse(640, 330)
    inspector.xdotool("click", 1)
    inspector.find(re.compile(" = "))
    window.move_mouse(900, 500)
    inspector.xdotool("click", "--repeat", 6, "--delay", 20, 5)
    time.sleep(2)
    inspector.click(re.compile("^travelled = "), 0.1, index=1)
    inspector.find("Trim")
    return shot(window)


def main():
    with tempfile.TemporaryDirectory() as name, open_desktop(Path(name), (3 * WIDTH, 3 * HEIGHT)) as desktop:
        write(name, {"main.lua": SKETCH})
        shutil.copy(ROOT / "scripts/assets/knot.obj", name)
        shutil.copytree(ROOT / "shaders/examples", name, dirs_exist_ok=True)
        for file, shoot, *how in (("inspector.jpg", shoot_parameters, "main.lua", (WIDTH, HEIGHT), 2),
                                  ("inspector-panels.jpg", shoot_panels, "main.lua", (WIDTH, HEIGHT), 1),
                                  ("probe.jpg", shoot_probe, "raymarch.glsl", (1280, 720), 1)):
            with inspected(desktop, name, *how) as (window, inspector):
                shoot(window, inspector).save(IMAGES / file, quality=82, subsampling=0, optimize=True)


if __name__ == "__main__":
    main()
