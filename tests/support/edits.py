"""Sketches that are edited as they run: `<<a|b>>` is `a` before the save and `b` after it."""

import re
import textwrap


def side(template, index):
    return re.sub(r"<<(.*?)>>", lambda edit: edit[1].split("|")[index], textwrap.dedent(template), flags=re.S)


def run_edits(live, template, saves=1, **modules):
    """Runs three frames before the first save and after each, and returns the session."""
    files = {"main.lua": template, **{f"{name}.lua": text for name, text in modules.items()}}
    session = live({name: side(text, 0) for name, text in files.items()}, "--fps", 1)
    session.step(3)
    for index in range(1, saves + 1):
        for name, text in files.items():
            session.save(name, side(text, index))
        session.step(3)
    return session
