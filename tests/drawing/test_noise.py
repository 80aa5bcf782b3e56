"""math.noise gives the very bits that its definition does in Python's exact arithmetic, and looks like noise."""

from fractions import Fraction

import numpy as np

from harness import run, write

ONE, WORD = 1 << 28, 1 << 64


def printed(folder, code):
    write(folder, {"main.lua": code})
    output = run("render", "main.lua", "--size", "8x8", "-o", "out.png", cwd=folder).stdout
    return np.array([float.fromhex(word) for word in output.split()])


def times(a, b):
    return int(Fraction(a * b, ONE))


def blend(places, corner=()):
    if len(corner) < 3:
        t = places[len(corner)][1]
        low, high = (blend(places, (*corner, side)) for side in (0, 1))
        return low + times(high - low, times(times(times(t, t), t), times(t, 6 * t - 15 * ONE) + 10 * ONE))
    bits, offsets = 1, [within - side * ONE for (_, within), side in zip(places, corner)]
    for (cell, _), side in zip(places, corner):
        bits = (bits + cell + side) % WORD
        for _ in range(2):
            bits = (bits ^ bits >> 31) * 0x9E3779B97F4A7C15 % WORD
    edge = (bits >> 32) * 12 >> 32
    return (-1) ** (edge & 1) * offsets[edge // 4] + (-1) ** (edge >> 1 & 1) * offsets[(edge // 4 + 1) % 3]


def exact(point):
    places = [divmod(int(Fraction(at) * ONE) + ONE * shift // 100 + ONE, ONE) for at, shift in zip(point, (37, 59, 23))]
    return (ONE // 2 + int(Fraction(blend(places) * 12, 25))) / ONE


def test_every_bit_is_as_defined(tmp_path):
    points = (np.random.default_rng(0).uniform(-1, 1, (200, 3)) * np.logspace(-3, 18, 200)[:, None]).tolist()
    code = "\n".join('print(("%a"):format(math.noise({!r}, {!r}, {!r})))'.format(*point) for point in points)
    assert printed(tmp_path, code).tolist() == [exact(point) for point in points]


def test_it_is_smooth_and_spreads_round_a_half(tmp_path):
    levels = printed(tmp_path, """for i = -20000, 20000 do
      print(("%a"):format(math.noise(i * 0.01, i * 0.007, i * -0.004))) end""")
    assert 0 <= levels.min() < 0.25 and 0.75 < levels.max() <= 1 and abs(levels.mean() - 0.5) < 0.03
    assert abs(np.diff(levels)).max() < 0.02 and abs(np.diff(levels, 2)).max() < 0.002


def test_whole_numbers_vary_and_are_unrelated_a_few_units_apart(tmp_path):
    levels = printed(tmp_path, 'for i = 1, 5000 do print(("%a"):format(math.noise(i))) end')
    assert levels.std() > 0.08
    assert all(abs(np.corrcoef(levels[lag:], levels[:-lag])[0, 1]) < 0.08 for lag in (2, 3, 16, 256, 1024))


def test_wild_coordinates_count_as_zero(tmp_path):
    levels = printed(tmp_path, """for _, x in ipairs { 0, 0 / 0, 1 / 0, -1 / 0, 1e300, math.mininteger, 5e-324 } do
      print(("%a %a"):format(math.noise(x), math.noise(x, x, x))) end""")
    assert levels.tolist() == 14 * [exact((0, 0, 0))]
