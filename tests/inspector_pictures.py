"""Takes the screenshots of docs/inspector.md from a real window: /usr/bin/python3 tests/inspector_pictures.py"""

import contextlib
import re
import shutil
import tempfile
import time
from pathlib import Path

from PIL import Image

from desktop import Window, open_desktop
from harness import ROOT, write
from inspector import Inspector

IMAGES = ROOT / "docs" / "images"
WIDTH, HEIGHT, DENSITY = 880, 495, 2
SKETCH = """
app.window{ samples = 1 }
local knot = gfx.load_model("knot.obj")
local neon = gfx.load_shader("neon.frag")
local scene = gfx.new_canvas{ format = "rgba16f", samples = 4 }
local camera = { yaw = 0.25, pitch = 0.15, target = vec3(2.3, 0, 0) }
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


def shot(window, at=(4, 4)):
    window.move_mouse(*(DENSITY * each for each in at))
    time.sleep(2)  # for what is measured in the background
    return window.shown()


def take_shots(window):
    inspector = Inspector(window)
    window.command("pause")
    window.command("restart")
    window.step()
    inspector.open("Cost")
    window.step(130)
    cost = shot(window)
    inspector.open("Parameters").click("glow", 0.55, index=1)
    parameters = shot(window)
    inspector.open("Textures").click(re.compile("^scene$"))
    textures = shot(window)
    inspector.open("Pixels")
    window.step()
    pixels = shot(window, (250, 270))
    inspector.open("Lua").click("camera")
    inspector.click(re.compile("Type Lua"))
    inspector.type("camera.yaw = -0.5\nknot:triangle_count()\n")
    return parameters, [pixels, textures, cost, shot(window)]


def save(picture, name, width):
    picture = picture.resize((width, width * picture.height // picture.width), Image.LANCZOS)
    picture.save(IMAGES / name, quality=90, subsampling=0, optimize=True)


def main():
    size, gap = (WIDTH * DENSITY, HEIGHT * DENSITY), 12
    with tempfile.TemporaryDirectory() as name, open_desktop(Path(name), (size[0] + 40, size[1] + 80)) as desktop:
        write(name, {"main.lua": SKETCH})
        shutil.copy(ROOT / "scripts/assets/knot.obj", name)
        shutil.copytree(ROOT / "shaders/examples", name, dirs_exist_ok=True)
        desktop.set_dpi(96 * DENSITY)
        options = ("--size", f"{WIDTH}x{HEIGHT}", "--fps", 30, "--timeout", 0)
        with contextlib.closing(Window(desktop, name, "main.lua", *options)) as window:
            window.find()
            first, others = take_shots(window)
    save(first, "inspector.jpg", size[0])
    sheet = Image.new("RGB", (2 * size[0] + gap, 2 * size[1] + gap), "white")
    for index, picture in enumerate(others):
        sheet.paste(picture, (index % 2 * (size[0] + gap), index // 2 * (size[1] + gap)))
    save(sheet, "inspector-panels.jpg", sheet.width // DENSITY)


if __name__ == "__main__":
    main()
