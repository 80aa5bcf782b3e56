"""Batching is invisible: every picture is the same with --no-batching."""

import random

import numpy
import pytest

from harness import ROOT, render, write


def differing_share(*arguments, cwd=None):
    """The share of pixels that differ by more than rounding."""
    batched, plain = (numpy.asarray(render(*arguments, *extra, cwd=cwd), int) for extra in ([], ["--no-batching"]))
    assert batched.std() > 5, "nothing was drawn"
    return (abs(batched - plain).max(axis=2) > 3).mean()


@pytest.mark.parametrize("script", sorted((ROOT / "scripts").glob("*.lua")), ids=lambda path: path.stem)
def test_example(script):
    # An edge that is transformed on the other processor may round to the other side of a sample.
    assert differing_share(script, "--size", "240x135", "--frame", 2) < 0.002


SETUP = """
local pixels = {}
for i = 1, 64 do pixels[i] = i * 0.618 % 1 end
local textures = {gfx.new_texture(4, 4, {pixels = pixels}), gfx.new_canvas(4, 4, {pixels = pixels, mipmaps = true})}
local fan = gfx.new_mesh({a_position = {{0, 0}, {9, 0}, {7, 6}, {0, 8}}, a_uv = {{0, 0}, {1, 0}, {1, 1}, {0, 1}},
                          a_color = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {1, 1, 0}}}, {mode = "triangle_fan"})
local tint = gfx.new_shader{fragment = "uniform float k; void main() { gl_FragColor = v_color * vec4(k, v_uv, 1); }"}
gfx.clear(0.2)
"""


def random_call(chance):
    """Positions are in quarters of a pixel, so that edges often pass exactly through pixels' centres."""
    x, y = chance.randrange(-40, 400) / 4, chance.randrange(-40, 300) / 4
    side, texture = chance.choice([1, 2, 4, 7, 16, 32, 33, 2.5]), f"textures[{chance.randint(1, 2)}]"
    placed = f"gfx.push() gfx.translate({x}, {y}) %s gfx.pop()"
    return chance.choice([
        *[f"gfx.image({texture}, {x}, {y})", f"gfx.image({texture}, {x}, {y}, {side}, {side})"] * 3,
        *[f"gfx.rect({x}, {y}, {side}, {side})", placed % "gfx.draw(fan)"] * 3,
        placed % f"gfx.scale(2, {chance.choice([2, -2, 1])}) gfx.image({texture}, 0, 0)",
        placed % f"gfx.rotate({x}) gfx.draw(fan) gfx.translate(5, 5) gfx.draw(fan) gfx.draw(fan, 2, 3)",
        placed % f"gfx.depth('less') gfx.rotate({y}, 1, 1, 0) gfx.cube(9) gfx.scale(1, 0.3, 2) gfx.cube(12)",
        f"gfx.circle({x}, {y}, 3)", f"gfx.point({x + 0.1}, {y + 0.1})",
        f"gfx.color({chance.random()}, {chance.random()}, {chance.random()}, {chance.uniform(0.3, 1)})",
        f"gfx.blend('{chance.choice(['alpha', 'alpha', 'add', 'multiply', 'none'])}')",
        f"gfx.texture({chance.choice([texture, ''])})",
        f"gfx.shader({chance.choice(['tint', '', '', ''])}) tint:set('k', {chance.random()})",
        f"gfx.scissor({chance.choice(['', '', '10, 8, 50, 40'])})",
        f"gfx.viewport({chance.choice(['', '', '', '24, 18, 48, 36'])})",
        f"gfx.cull('{chance.choice(['off', 'off', 'back', 'front'])}')",
        f"fan:set('a_color', {{{{{chance.random()}, 0.5, 0.5}}}})",
        f"{texture}:set_pixels({{{chance.random()}, 0.2, 0.4, 1}}, 1, 1, 1, 1)",
    ])


@pytest.mark.parametrize("seed", range(12))
def test_random_calls(seed, tmp_path):
    chance = random.Random(seed)
    calls = "\n".join(random_call(chance) for _ in range(250))
    write(tmp_path, {"main.lua": f"function draw()\n{SETUP}\n{calls}\nend"})
    assert differing_share("main.lua", "--size", "96x72", "--samples", 4 if seed < 2 else 1, cwd=tmp_path) < 0.002


@pytest.mark.parametrize("call", ["gfx.rect(i % 60, i // 60 % 40, 2, 2)", "gfx.circle(i % 60, i // 60 % 40, 1)",
                                  "gfx.identity() gfx.translate(i % 60, i // 60 % 40) gfx.cube(2)"])
def test_many_calls_take_few_draws_drop_none_and_allocate_nothing(live, call):
    session = live(f"""function draw()
          collectgarbage("stop")
          local before = collectgarbage("count")
          for i = 1, 30000 do gfx.color(i / 30000, 0, 0) {call} end
          allocated = collectgarbage("count") - before
        end""", "--samples", 1, "--timeout", 0)
    session.step(2)
    assert session.eval("allocated") == "0.0" and int(session.eval("gfx.stats().draw_calls")) < 60
    assert int(session.eval("gfx.stats().vertices")) % 30000 == 0
