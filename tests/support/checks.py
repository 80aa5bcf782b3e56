"""Runs `luster check` on small sketches. The line that a warning must name ends in HERE."""

import json

from harness import run, write

VISIBLE = "gfx.color(0.2, 0.4, 0.6) gfx.rect(2, 2, 20, 20)"
KEYS = "input.down('right')"


def check(folder, files, *options, status=0):
    files = files if isinstance(files, dict) else {"main.lua": files}
    write(folder, files)
    done = run("check", next(iter(files)), "--json", "--size", "64x48", *options, cwd=folder, status=status)
    return json.loads(done.stdout)


def sketch(body, top=""):
    return f"{top}\nfunction draw()\n{body}\nend\n"


def marked(files):
    files = files if isinstance(files, dict) else {"main.lua": files}
    return [(name, number) for name, text in files.items() for number, line in enumerate(text.splitlines(), 1)
            if line.endswith("HERE")]
