"""Films the README's live edit in a real window: /usr/bin/python3 tools/pictures/live_edit_picture.py

A gesture is painted, rewound and looped in one Luster, while the sketch is typed into and saved. The right half of each
frame is what the X server shows of that window, with the pointer drawn in. The left is the text being typed, over the
last line that Luster printed.
"""

import contextlib
import math
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "tests/support"))

from desktop import Window, open_desktop, wait_for
from harness import ROOT, found, write
from inspector import Inspector

PANE, SIDE, BAR, ROW, LEFT = 480, 480, 32, 19, 44
FPS, STEPS, FAINTEST = 20, 2, 9
MIDDLE, GESTURE = (240, 308), 56  # the gesture's length is in frames of the film
SKETCH = """\
local ink = require("ink")  -- a drifting canvas
local middle, last = vec2(240, 308)

function draw()
  ink.flow()
  gfx.translate(middle.x, middle.y)
  local mouse = vec2(input.mouse()) - middle
  if last and input.down("mouse_left") then
    local arms = 1
    for _ = 1, arms do
      gfx.rotate(2 * math.pi / arms)
      gfx.color(1, 0.35, 0.05)
      ink.brush(last, mouse)
    end
  end
  last = mouse
  ink.show()
end
"""
INK = """
app.window{ samples = 1 }
local drift, show = gfx.load_shader("drift.frag"), gfx.load_shader("show.frag")
local water, ink = gfx.new_canvas{ format = "rgba16f" }, {}
function ink.flow()
  gfx.canvas(water)
  gfx.blend("none")
  gfx.shader(drift)
  drift:set{ u_clock = app.time, u_step = 1 / 40, u_current = 0.3, u_fade = 0.3 }
  gfx.image(water, 0, 0)
  gfx.shader()
  gfx.blend("add")
  gfx.push()
end
local function bristle(index, time)
  return vec2(math.cos(index * 2.4 + time * 2), math.sin(index * 2.4 + time * 2)) * 5 * math.sqrt(index)
end
function ink.brush(from, to)
  gfx.line_width(2)
  for index = 1, 6 do
    local start, finish = from + bristle(index, app.time - 1 / 40), to + bristle(index, app.time)
    gfx.line(start.x, start.y, finish.x, finish.y)
  end
end
function ink.hue(turn)
  return vec3(1 + math.cos(turn), 1 + math.cos(turn - 2.1), 1.2 + math.cos(turn + 2.1)) * 0.4
end
function ink.show()
  gfx.pop()
  gfx.canvas()
  gfx.clear("#0c0f20")
  gfx.color(1, 1, 1)
  gfx.shader(show)
  gfx.image(water, 0, 0)
end
return ink
"""
POINTER = [(0, 0), (0, 16), (4, 12), (7, 19), (10, 18), (7, 11), (12, 11)]
FONT = ImageFont.truetype(found("DejaVuSansMono.ttf"), 13)
ADVANCE = FONT.getlength("m")
PAPER, CURRENT, CHROME, SELECTED = "#171b30", "#222845", "#10132a", "#41508f"
PLAIN, FAINT, GOOD, BAD = "#d5d9ec", "#6f7799", "#3ccfbf", "#fa6e6a"
# Later patterns paint over earlier ones.
SYNTAX = [(r"\b\w+(?=\()", "#74b4ff"), (r"\b(local|function|for|in|do|if|then|end)\b", "#b69cff"),
          (r"\b\d[\d.]*", "#ffc15e"), (r'"[^"]*"?', GOOD), (r"--.*", FAINT)]


def draw_line(pen, line, y):
    colors = [PLAIN] * len(line)
    for pattern, color in SYNTAX:
        for match in re.finditer(pattern, line):
            colors[match.start():match.end()] = [color] * len(match[0])
    for column, (letter, color) in enumerate(zip(line, colors)):
        pen.text((round(LEFT + column * ADVANCE), y + 2), letter, color, FONT)


class Film:
    """An editor on main.lua, in which every keystroke and wait adds frames."""

    def __init__(self, window):
        self.window, self.frames = window, []
        self.text = self.saved = SKETCH
        self.cursor, self.selected = SKETCH.index("\n\n"), 0
        self.printed, self.log_read = "", len(window.log)
        self.pointer = None

    def draw_editor(self, pen):
        before = self.text[:self.cursor].split("\n")
        x, y = LEFT + len(before[-1]) * ADVANCE, 6 + (len(before) - 1) * ROW
        pen.rectangle((0, y, PANE, y + ROW - 1), CURRENT)
        pen.rectangle((x - self.selected * ADVANCE, y, x, y + ROW - 1), SELECTED)
        for number, line in enumerate(self.text.splitlines()):
            pen.text((LEFT - 14, 8 + number * ROW), str(number + 1), FAINT, FONT, anchor="ra")
            draw_line(pen, line, 6 + number * ROW)
        pen.rectangle((x, y, x + 1, y + ROW - 1), "white")
        pen.rectangle((0, SIDE - BAR, PANE, SIDE), CHROME)
        message, color = self.printed, BAD if "error" in self.printed else GOOD
        if self.text != self.saved or not message:
            message, color = "main.lua" + " (not saved)" * (self.text != self.saved), FAINT
        pen.text((14, SIDE - BAR + 8), message if len(message) < 58 else message[:56] + "…", color, FONT)

    def shoot(self, count=1):
        for _ in range(2):
            self.window.command("status")  # answered once the frame has been presented
        if fresh := self.window.log[self.log_read:]:
            self.printed, self.log_read = fresh.splitlines()[0], self.log_read + len(fresh)
        frame = Image.new("RGB", (PANE + SIDE, SIDE), PAPER)
        pen = ImageDraw.Draw(frame)
        self.draw_editor(pen)
        frame.paste(self.window.shown(), (PANE, 0))
        if self.pointer:
            pen.polygon([(PANE + self.pointer[0] + x, self.pointer[1] + y) for x, y in POINTER], "white", "black")
        self.frames += [frame] * count

    def wait(self, count):
        for _ in range(count):
            self.window.step(STEPS)
            self.shoot()

    def paint(self):
        for moment in range(GESTURE * STEPS):
            along = moment / (GESTURE * STEPS)
            reach, angle = 30 + 100 * along + 26 * math.sin(along * 19), 2.2 + 5.2 * along + 0.3 * math.cos(along * 19)
            self.pointer = MIDDLE[0] + reach * math.cos(angle), MIDDLE[1] + reach * math.sin(angle)
            self.window.command("mouse {} {}".format(*self.pointer))
            if moment == 1:
                self.window.command("press mouse_left")
            self.window.step()
            if moment % STEPS == 0:
                self.shoot()
        self.window.command("release mouse_left")

    def drag(self, widget, start, end, count, has_followed):
        """Holds the button from one time on the ten-second bar to another."""
        for index in range(count + 1):
            seconds = start + (end - start) * (1 - math.cos(math.pi * index / count)) / 2
            self.pointer = round(widget.x + 5 + (widget.width - 10) * seconds / 10), widget.y + widget.height // 2
            self.window.move_mouse(*self.pointer)
            if index == 0:
                self.window.desktop.xdotool("mousedown", 1)
            wait_for(lambda: has_followed(seconds))
            self.shoot(4 if index in (0, count) else 1)
        self.window.desktop.xdotool("mouseup", 1)

    def retype(self, before, old, new):
        """Selects the `old` that follows `before`, and types over it."""
        self.cursor, self.selected = self.text.index(before + old) + len(before + old), len(old)
        self.wait(6)
        for letter in new:
            start = self.cursor - self.selected
            self.text = self.text[:start] + letter + self.text[self.cursor:]
            self.cursor, self.selected = start + 1, 0
            self.wait(letter != " ")
        self.wait(4)

    def save(self):
        self.saved = self.text
        self.window.save("main.lua", self.text)


def widen(inspector):
    """Folds it, and drags its edge across the window."""
    inspector.open().click("Parameters")
    bar = inspector.find("Time")
    inspector.window.move_mouse(bar.x - 8, bar.y)
    inspector.xdotool("mousedown", 1)
    inspector.window.move_mouse(0, bar.y)
    wait_for(lambda: inspector.find("Time").x < 30)
    inspector.xdotool("mouseup", 1)
    inspector.window.move_mouse(4, SIDE - 4)


def perform(film, inspector):
    window = film.window
    film.paint()
    film.wait(6)
    now = window.status("time")
    film.drag(inspector.find("Time"), now, 1, 22, lambda seconds: abs(window.status("time") - seconds) < 0.06)
    film.drag(inspector.find("Loop range"), 1, now, 10, lambda seconds: True)
    first, end = wait_for(lambda: window.command("history").get("loop"))
    window.command(f"seek {first}")
    window.move_mouse(4, SIDE - 4)
    film.pointer = None
    turn = (end - first) // STEPS
    start = len(film.frames)
    film.wait(turn - 11)
    film.retype("arms = ", "1", "6")
    film.save()
    film.wait(turn - 26)
    film.retype("gfx.color(", "1, 0.35, 0.05", "ink.hue(2 * app.time)")
    film.wait(start + 2 * turn + 3 - len(film.frames))
    film.save()
    film.wait(turn - 5)
    film.shoot(16)
    assert not window.errors()


def steadied(frames):
    """Each frame's bytes, without the faint changes that would double the file's size."""
    held = np.array(frames[0])
    for frame in map(np.array, frames):
        changed = np.abs(frame.astype(np.int16) - held).max(axis=2) > FAINTEST
        held[changed] = frame[changed]
        yield held.tobytes()


def save_gif(frames, path):
    palette = "split[a][b];[a]palettegen=max_colors=96[p];[b][p]paletteuse=dither=none"
    subprocess.run(["ffmpeg", "-v", "error", "-y", "-f", "rawvideo", "-pix_fmt", "rgb24", "-r", str(FPS),
                    "-s", f"{PANE + SIDE}x{SIDE}", "-i", "-", "-vf", palette, path],
                   input=b"".join(steadied(frames)), check=True)


def main():
    with tempfile.TemporaryDirectory() as name, open_desktop(Path(name), (2 * SIDE, 2 * SIDE)) as desktop:
        write(name, {"main.lua": SKETCH, "ink.lua": INK})
        shutil.copytree(ROOT / "shaders/examples/paint", name, dirs_exist_ok=True)
        options = ("--size", f"{SIDE}x{SIDE}", "--fps", FPS * STEPS, "--timeout", 0)
        with contextlib.closing(Window(desktop, name, "main.lua", *options)) as window:
            window.find()
            inspector = Inspector(window)
            widen(inspector)
            for line in "pause", "restart", f"step {FPS * STEPS}":
                window.command(line)
            film = Film(window)
            perform(film, inspector)
    save_gif(film.frames, ROOT / "docs/images/live-edit.gif")


if __name__ == "__main__":
    main()
