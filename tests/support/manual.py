"""Reads the manual's code blocks, runs its commands, and follows its tutorial."""

import contextlib
import re
import shlex

from harness import ROOT, Session, run, write

TUTORIAL = ROOT / "docs/tutorial.md"
FENCE = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
SIZE = "64x48"


def blocks(page):
    return FENCE.findall(page.read_text())


def commands(script):
    """The arguments of each line that starts with `luster`."""
    return [shlex.split(line, comments=True)[1:] for line in script.splitlines() if line.startswith("luster ")]


def run_briefly(arguments, folder):
    """Runs a command as it is written, but small, short and with no window."""
    brief = ["--size", SIZE]
    if "-o" in arguments:
        output = arguments[arguments.index("-o") + 1]
        if "--seconds" in arguments:
            arguments[arguments.index("--seconds") + 1] = "0.04"
        elif output.endswith(".mp4"):
            brief += ["--seconds", "0.04"]
        done = run(*arguments, *brief, cwd=folder)
        assert (folder / (output % 0 if "%" in output else output)).stat().st_size > 0
        return done
    if arguments[0] == "new" or arguments == ["examples"] or "--copy" in arguments:
        return run(*arguments, cwd=folder)
    if arguments[0] != "check":
        brief += ["--headless", "--quit-after", 2]
    return run(*arguments, *brief, "--timeout", 0, cwd=folder)


def apply_diff(diff, folder):
    old, new = ("".join(line[1:] for line in diff.splitlines(True) if line[0] in marks) for marks in (" -", " +"))
    path, = (path for path in (folder / "main.lua", *folder.glob("*.frag")) if old in path.read_text())
    assert path.read_text().count(old) == 1
    path.write_text(path.read_text().replace(old, new))


def follow_the_tutorial(folder, petals=300):
    """Does each step to one running sketch. A step prints what the page quotes after it, and no other complaint."""
    (_, start), *steps = blocks(TUTORIAL)
    create, (sketch,) = commands(start)
    run(*create, cwd=folder)
    with contextlib.closing(Session(folder, sketch, "--headless", "--size", SIZE, "--timeout", 0)) as session:
        session.step()
        for (language, code), (next_language, quoted) in zip(steps, [*steps[1:], ("", "")]):
            seen, printed = len(session.log), ""
            if language == "diff":
                apply_diff(code.replace("SEEDS = 300", f"SEEDS = {petals}"), folder / sketch)
            elif language == "glsl":
                write(folder / sketch, {"petal.frag": code})
            elif language == "sh":
                printed = "".join(run_briefly(arguments, folder).stderr for arguments in commands(code))
            session.step()
            printed += session.log[seen:]
            if next_language == "text":
                assert re.sub(r"[\d.]+ ms", "", quoted) in re.sub(r"[\d.]+ ms", "", printed)
            else:
                assert not re.search("error|warning", printed)
        assert session.errors() == []
    return folder / sketch
