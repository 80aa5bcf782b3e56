"""Parameters through seeks, loops and saves: the past keeps its values, and no tuning is lost."""

import pytest

SKETCH = {"main.lua": 'local early = param.slider("level", 1, 0, 9)\nfunction draw() gfx.clear(early / 255, 0, 0) end'}
LATE = {"main.lua": 'function draw() gfx.clear(param.slider("level", 1, 0, 9) / 255, 0, 0) end'}
SHADER = {"main.frag": "uniform float level; // = 1 [0, 9]\nvoid main() { gl_FragColor = vec4(level / 255.0); }"}


def levels(session, count):
    """What the next frames draw with."""
    seen = []
    for _ in range(count):
        session.step()
        seen.append(session.picture().getpixel((0, 0))[0])
    return seen


@pytest.mark.parametrize("files", [SKETCH, LATE, SHADER], ids=["top level", "draw", "shader"])
def test_tuning_is_part_of_the_performance(live, files):
    session = live(files, "--set", "level=2")
    for line in ["step 2", "set level=3", "step 2", "set level=4", "step", "set level=5", "seek 1"]:
        session.command(line)
    assert levels(session, 5) == [2, 3, 3, 4, 5]
    session.command("replay")
    assert levels(session, 1) == [5]

    # Taking over drops the frames ahead, but not the last value.
    session.command("seek 3")
    session.command("press a")
    assert levels(session, 2) == [5, 5]

    # Under a loop, a change holds for the whole stretch.
    session.command("loop 1:5")
    session.step(2)
    session.command("set level=6")
    assert levels(session, 1) == [6]
    session.step()
    assert levels(session, 3) == [6, 6, 6]
    session.command("loop off")
    session.command("seek 0")
    assert levels(session, 2) == [2, 6]
    session.command("seek 0")
    session.command("restart")
    assert levels(session, 1) == [6]


@pytest.mark.parametrize("files", [SKETCH, LATE, SHADER], ids=["top level", "draw", "shader"])
def test_a_new_default_wins_once_and_later_tuning_outlasts_seeks(live, files):
    session = live(files)
    (name, text), = files.items()
    session.step()
    session.command("set level=3")
    session.step(2)
    session.save(name, text.replace("1", "5", 1))
    assert levels(session, 2) == [5, 5]
    session.command("set level=7")
    session.step()
    for _ in range(2):
        session.command("seek 2")
        assert levels(session, 5) == [3, 5, 5, 7, 7]
    assert session.command("save-parameters")["saved"] == ["level"]
    session.step(2)
    session.command("seek 2")
    assert levels(session, 1) == [3] and levels(session, 8)[-1] == 7
    assert session.command("save-parameters")["saved"] == []
