"""Films the README's live edit in a real window: /usr/bin/python3 tools/pictures/live_edit_picture.py

The sketch is typed into and saved while one Luster runs it. The right half of each frame is what the X server shows of
that window; the left is the text being typed, over the last line that Luster printed.
"""

import contextlib
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "tests/support"))

from desktop import Window, open_desktop
from harness import ROOT, found, write

PANE, SIDE, BAR, ROW, LEFT = 480, 480, 32, 19, 44
FPS, STEPS, SECONDS, FAINTEST = 20, 3, 12, 7
SKETCH = """\
local trail = {}  -- survives every save
local arms = 1

function update()
  local t = app.time * 0.45
  local reach = 128 + 88 * math.sin(t * 5)
  local way = vec2(math.cos(t * 2), math.sin(t * 2))
  table.insert(trail, way * reach)
end

function draw()
  gfx.clear("#0c0f20")
  gfx.translate(app.width / 2, app.height / 2)
  for _ = 1, arms do
    gfx.rotate(2 * math.pi / arms)
    for i, dot in ipairs(trail) do
      local size = 1.6 + 7 * 0.92 ^ (#trail - i)
      gfx.color(1, 0.8, 0.4)
      gfx.circle(dot.x, dot.y, size)
    end
  end
end
"""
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

    def wait(self, count):
        for _ in range(count):
            self.window.step(STEPS)
            self.window.command("status")  # answered once the frame has been presented
            if fresh := self.window.log[self.log_read:]:
                self.printed, self.log_read = fresh.splitlines()[0], self.log_read + len(fresh)
            frame = Image.new("RGB", (PANE + SIDE, SIDE), PAPER)
            self.draw_editor(ImageDraw.Draw(frame))
            frame.paste(self.window.shown(), (PANE, 0))
            self.frames.append(frame)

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


def perform(film):
    film.wait(14)
    film.retype("arms = ", "1", "7")
    film.save()
    film.wait(30)
    film.retype("gfx.color(", "1, 0.8, 0.4", "2 - i / 400, 0.6, i / 400")
    film.save()
    film.wait(28)
    film.retype("    end\n  end", "", '\n  gfx.effect("blom")')
    film.save()
    film.wait(46)
    assert film.window.errors()
    film.retype('"blo', "", "o")
    film.save()
    film.wait(FPS * SECONDS - len(film.frames))
    assert not film.window.errors()


def steadied(frames):
    """Each frame's bytes, without the faint changes that would double the file's size."""
    held = np.array(frames[0])
    for frame in map(np.array, frames):
        changed = np.abs(frame.astype(np.int16) - held).max(axis=2) > FAINTEST
        held[changed] = frame[changed]
        yield held.tobytes()


def save_gif(frames, path):
    palette = "split[a][b];[a]palettegen[p];[b][p]paletteuse=dither=none"
    subprocess.run(["ffmpeg", "-v", "error", "-y", "-f", "rawvideo", "-pix_fmt", "rgb24", "-r", str(FPS),
                    "-s", f"{PANE + SIDE}x{SIDE}", "-i", "-", "-vf", palette, path],
                   input=b"".join(steadied(frames)), check=True)


def main():
    with tempfile.TemporaryDirectory() as name, open_desktop(Path(name), (2 * SIDE, 2 * SIDE)) as desktop:
        write(name, {"main.lua": SKETCH})
        options = ("--size", f"{SIDE}x{SIDE}", "--fps", FPS * STEPS, "--timeout", 0)
        with contextlib.closing(Window(desktop, name, "main.lua", *options)) as window:
            window.find()
            window.step(120)  # so that the first frame has a trail
            film = Film(window)
            perform(film)
    save_gif(film.frames, ROOT / "docs/images/live-edit.gif")


if __name__ == "__main__":
    main()
