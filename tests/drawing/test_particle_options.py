"""Each option of a particle system, its rule, and ribbons, against values worked out by hand."""

import math

import numpy as np
import pytest

from harness import near, render, run, write

# One white square that stands still and never fades.
STILL = "rate = 0, life = 10, speed = 0, colors = 1, position = { 50, 50 }, size = 20, texture = white"
WHITE = "local white = gfx.new_texture(1, 1, { pixels = { 1, 1, 1, 1 } })"
# An empty rule moves a system to the GPU, where every option must mean the same.
STORES = pytest.mark.parametrize("store", ["", "step = '',"], ids=["processor", "gpu"])


def numbers(folder, code, status=0, **files):
    write(folder, {"main.lua": f"local function show(list) print(table.concat(list, ' ')) end {code}", **files})
    done = run("render", "main.lua", "--size", "8x8", "-o", "out.png", cwd=folder, status=status)
    assert status or done.stderr == ""
    return done.stderr if status else np.array(done.stdout.split(), float)


def drawn(folder, options, before="", act="p:emit(1)", first=""):
    write(folder, {"main.lua": f"""{WHITE} {first} local p = gfx.new_particles{{ {STILL} }} p:set{{ {options} }} {act}
        function draw() {before} gfx.draw(p) end"""})
    return np.asarray(render("main.lua", "--size", "100x100", cwd=folder), int)[..., :3]


def extent(picture):
    """The left, top, right and bottom of what is lit."""
    rows, columns = np.nonzero(picture.max(2) > 127)
    return columns.min(), rows.min(), columns.max() + 1, rows.max() + 1


def shader(colour):
    return f"gfx.shader(gfx.new_shader{{ fragment = 'void main() {{ gl_FragColor = {colour}; }}' }})"


@STORES
@pytest.mark.parametrize("seconds, colour",
                         [(0, (255, 0, 0)), (2.6, (0, 255, 0)), (5.1, (0, 0, 255)), (9.9, (255, 255, 0))])
def test_a_flipbook_plays_row_by_row_with_clean_edges(tmp_path, store, seconds, colour):
    sheet = "gfx.new_texture(2, 2, { pixels = { 1, 0, 0, 1, 0, 1, 0, 1, 0, 0, 1, 1, 1, 1, 0, 1 } })"
    picture = drawn(tmp_path, f"{store} frames = {{ 2, 2 }}, texture = {sheet}", act=f"p:emit(1) p:update({seconds})")
    assert (picture[40:60, 40:60] == colour).all()


@STORES
@pytest.mark.parametrize("options",
                         ["rotation = math.pi / 2", "spin = math.pi / 4", "rotation = 1, spin = math.pi / 4 - 0.5"])
def test_rotation_and_spin_turn_as_gfx_rotate_does(tmp_path, store, options):
    picture = drawn(tmp_path, store + options, shader("vec4(v_uv, 0, 1)"), "p:emit(1) p:update(2)")
    assert near(picture[59, 40], (249, 6, 0)) and near(picture[40, 59], (6, 249, 0))


def test_ranges_give_each_particle_its_own_value(tmp_path):
    places = "p:emit{ position = { {10, 50}, {30, 50}, {50, 50}, {70, 50}, {90, 50} } }"
    scaled = drawn(tmp_path, "size = 8, scale = { 0.5, 2 }", act=places)[..., 0]
    sides = [math.sqrt(scaled[:, x:x + 20].sum() / 255) for x in range(0, 100, 20)]
    assert 3.9 < min(sides) < max(sides) - 3 and max(sides) < 16.1
    turned = drawn(tmp_path, "size = 12, rotation = { 0, 3 }", shader("vec4(v_uv.x, 0, 0, 1)"), places)[50, 14::20, 0]
    assert len(set(turned)) >= 4
    assert extent(drawn(tmp_path, "scale = 1.5")) == (35, 35, 65, 65)


@STORES
def test_stretch_reaches_back_along_the_motion(tmp_path, store):
    picture = drawn(tmp_path, store + "size = 4, stretch = 0.5", act="p:emit{ velocity = { {0, 60} } }")
    assert extent(picture) == (48, 18, 52, 52)


@pytest.mark.parametrize("steps", [1, 7, 240])
def test_a_trail_is_as_long_as_its_seconds_and_tapers(tmp_path, steps):
    picture = drawn(tmp_path, "trail = 1, size = 12, position = { -30, 50 }",
                    act=f"p:emit{{ velocity = {{ {{60, 0}} }} }} for _ = 1, {steps} do p:update(2 / {steps}) end")
    assert picture[:, [20, 28, 45, 60, 75, 90], 0].sum(0) / 255 == pytest.approx([0, 0, 3.1, 6.1, 9.1, 12], abs=0.3)


def test_a_trail_follows_a_curve_and_starts_at_the_birth(tmp_path):
    picture = drawn(tmp_path, "trail = 5, size = 6, position = { 10, 90 }, gravity = { 0, 160 }",
                    act="p:emit{ velocity = { {40, -160} } } for _ = 1, 120 do p:update(1 / 60) end")[..., 0]
    assert picture[10, 50] > 200 and picture[30, 70] > 200 and not picture[50:, 40:60].any()
    assert not picture[:, :9].any()


def test_a_trail_leaves_out_a_jump(tmp_path):
    picture = drawn(tmp_path,
                    "trail = 1, size = 6, position = { 70, 50 }, step = 'position.x = mod(position.x, 100.0);'",
                    act="p:emit{ velocity = { {60, 0} } } for _ = 1, 45 do p:update(1 / 60) end")[50, :, 0]
    assert picture[8] and picture[90] and not picture[25:65].any()


@STORES
def test_a_mesh_is_scaled_and_points_along_the_velocity(tmp_path, store):
    mesh = "gfx.new_mesh({ a_position = { {0, -1}, {8, -1}, {0, 1}, {8, 1} } }, { mode = 'triangle_strip' })"
    picture = drawn(tmp_path, f"{store} size = 3, colors = '#f80', mesh = {mesh}",
                    act="p:emit{ velocity = { {0, -5} } }")
    assert extent(picture) == (47, 26, 53, 50) and near(picture[40, 50], (255, 136, 0))


def test_meshes_in_3d_are_lit_and_hide_each_other(tmp_path):
    write(tmp_path, {"quad.obj": "v 0 -1 -1\nv 0 1 -1\nv 0 1 1\nv 0 -1 1\nf 1 2 3 4\n"})
    picture = drawn(tmp_path, "size = 20, mesh = gfx.load_model('quad.obj')",
                    "gfx.depth('less') gfx.light{ direction = { 0, 0, -1 }, color = 0.5, ambient = 0 }",
                    """p:emit{ position = { {40, 50, 5}, {60, 50, 0} }, velocity = { {0, 0, 1}, {0, 0, 1} },
                       color = { '#f00', '#0f0' } }""")
    assert picture[50, 50, 0] > 90 and picture[50, 50, 1] == 0 and picture[50, 70, 1] == picture[50, 50, 0] <= 128


def born(folder, options):
    found = numbers(folder, f"""local p = gfx.new_particles{{ count = 4000, speed = 2, {options} }} p:emit(4000)
        show(p:get("position")) show(p:get("velocity"))""")
    return found.reshape(2, -1, 3)


def test_round_shapes_emit_evenly_and_outwards(tmp_path):
    places, velocities = born(tmp_path, "shape = 'sphere', position = { 1, 2, 3 }, area = 8")
    assert places - (1, 2, 3) == pytest.approx(2 * velocities, abs=1e-4)
    assert np.linalg.norm(velocities, axis=1) == pytest.approx(2)
    assert np.mean(places[:, 2] > 5) == pytest.approx(0.25, abs=0.03)
    radii = np.linalg.norm(born(tmp_path, "shape = 'sphere', area = { 20, 20 }")[0], axis=1)
    assert radii.max() <= 10 and np.mean(radii < 5) == pytest.approx(0.25, abs=0.03)
    places, velocities = born(tmp_path, "shape = 'ring', area = { 6, 0, 2 }, direction = { 0, 1, 0 }")
    assert np.hypot(places[:, 0] / 3, places[:, 2]) == pytest.approx(1) and (velocities == (0, 2, 0)).all()
    assert np.linalg.norm(born(tmp_path, "shape = 'ring'")[0], axis=1) == pytest.approx(50)


def test_a_mesh_emits_by_area_along_its_normals(tmp_path):
    places, velocities = born(tmp_path, """shape = gfx.new_mesh{
        a_position = { {0, 0, 1}, {1, 0, 1}, {0, 1, 1}, {0, 0, 5}, {0, 3, 5}, {1, 0, 5} } }""")
    small = places[:, 2] == 1
    assert small.mean() == pytest.approx(0.25, abs=0.03)
    assert places[small].mean(0) == pytest.approx((1 / 3, 1 / 3, 1), abs=0.03)
    assert (velocities[small] == (0, 0, 2)).all() and (velocities[~small] == (0, 0, -2)).all()


def test_turbulence_is_the_curl_of_math_noise(tmp_path):
    found = numbers(tmp_path,
                    """local p = gfx.new_particles{ turbulence = { 40, 10 }, speed = 0, position = { 13, -42 } }
        p:emit(1) p:update(0.5) show(p:get("velocity"))
        local function slope(x, y) return (math.noise(1.3 + x, -4.2 + y) - math.noise(1.3 - x, -4.2 - y)) / 2e-3 end
        print(30 * slope(0, 1e-3), -30 * slope(1e-3, 0), 0)""")
    assert found[:3] == pytest.approx(found[3:], abs=0.01) and abs(found[:3]).max() > 3


@pytest.mark.parametrize("steps", [7, 200])
@pytest.mark.parametrize("options, place, velocity", [
    ("position = { 0, 0 }, gravity = { 0, 10 }, floor = 5, bounce = 0.5", (4.2, 5 - 1.2, 0), (3, -1, 0)),
    ("position = { 0, 7, 0 }, gravity = { 0, -10, 0 }, floor = 2, bounce = 1", (4.2, 2 + 3.2, 0), (3, 6, 0)),
    ("position = { 0, 7, 0 }, gravity = { 0, -10, 0 }, floor = 2", (4.2, 2, 0), (3, 0, 0))])
def test_a_floor_is_hit_after_one_second_at_any_frame_rate(tmp_path, steps, options, place, velocity):
    assert numbers(tmp_path, f"""local p = gfx.new_particles{{ {options} }} p:emit{{ velocity = {{ {{3, 0}} }} }}
        for _ = 1, {steps} do p:update(1.4 / {steps}) end show(p:get("position")) show(p:get("velocity"))
        """) == pytest.approx([*place, *velocity], abs=2e-3)


@STORES
def test_sorting_draws_the_farthest_first(tmp_path, store):
    act = "p:emit{ position = { {50, 50, 9} } } p:update(9) p:emit{ position = { {50, 50, -9} } }"
    for sort, red in (("true", 230), ("false", 0)):
        assert near(drawn(tmp_path, f"{store} sort = {sort}, colors = {{ '#00f', '#f00' }}", act=act)[50, 50, :1],
                    [red])


@pytest.mark.parametrize("paint", ["", shader("vec4(1)")])
@pytest.mark.parametrize("soft, gap, level", [("4", 1, 64), ("4", 6, 255), ("true", 5, 128), ("false", 1, 255)])
def test_soft_particles_fade_near_geometry(tmp_path, paint, soft, gap, level):
    scene = f"""gfx.perspective(1, 1, 1, 99) gfx.translate(0, 0, -30)
        gfx.color(0) gfx.rect(-50, -50, 50, 99) gfx.color(1) {paint}"""
    picture = drawn(tmp_path, f"soft = {soft}, position = {{ 0, 0, {gap} }}", scene)
    assert near(picture[50, 45], [level] * 3) and near(picture[50, 55], [255] * 3)


@STORES
@pytest.mark.parametrize("vertex", ["", "vertex = 'in vec3 a_position; void main() "
                                        "{ gl_Position = u_mvp * vec4(a_position, 1); }',"])
def test_any_shader_sees_the_age_and_the_seed(tmp_path, store, vertex):
    paint = shader("vec4(v_age, v_seed, 0, 1)").replace("{ f", "{ " + vertex + " f")
    picture = drawn(tmp_path, store, paint + " gfx.rect(0, 0, 9, 9)", """p:emit{ position = { {20, 50}, {80, 50} } }
        p:update(0) local seeds = p:get("seed") p:update(2.5) io.open("seeds", "w"):write(seeds[1], " ",
        seeds[2]):close()""")
    seeds = [255 * float(seed) for seed in (tmp_path / "seeds").read_text().split()]
    assert near(picture[50, 20], (64, seeds[0])) and near(picture[50, 80], (64, seeds[1]))
    assert abs(seeds[0] - seeds[1]) > 4
    assert not picture[4, 4].any()


@STORES
def test_a_moving_emitter_leaves_an_even_stream(tmp_path, store):
    found = numbers(tmp_path, f"""local p = gfx.new_particles{{ {store} rate = 100, speed = 0, life = 9 }} p:update(0)
        for i = 1, 5 do p:set{{ position = {{ 50 * i, 0 }} }} p:update(0.1) end show(p:get("position"))""")
    assert found[::3] == pytest.approx(np.arange(5, 251, 5), abs=1e-3)


def test_the_gpu_moves_and_counts_as_the_processor_does(tmp_path):
    def sample(store):
        found = numbers(tmp_path,
                        f"""local p = gfx.new_particles{{ {store} count = 3000, rate = 2000, life = {{ 0.2, 1 }},
            gravity = {{ 9, 50 }}, drag = 3, speed = {{ 20, 90 }} }}
            for _ = 1, 40 do p:update(0.037) end show(p:get("position")) assert(#p:get("age")
            == p:count())""").reshape(-1, 3)
        return np.sort(found, 0)
    assert sample("step = '',") == pytest.approx(sample(""), abs=1e-3)


def test_particles_alive_carry_over_to_the_gpu_and_to_another_count(tmp_path):
    assert list(numbers(tmp_path, """local p = gfx.new_particles{ count = 3, life = math.huge }
        p:emit{ position = { 1, 2, 0, 3, 4, 0 }, velocity = { {1, 0}, {0, 1} } } p:update(1)
        p:set{ step = "velocity *= 2.0;" } p:update(1) p:set{ count = 5000 } p:update(1)
        show(p:get("position")) show(p:get("age")) print(p:get("life")[1] == math.huge and 1)""")) == [8, 2, 0, 3, 11,
                                                                                                       0, 3, 3, 1]


def test_a_rule_reads_and_changes_what_the_manual_says(tmp_path):
    found = numbers(tmp_path, """local p = gfx.new_particles{ life = 8, size = { 4, 20 }, step = [[
          velocity = position_of((id + 1) % count) + velocity_of(0);
          data += vec4(id, count, age, dt);
          color.rg = vec2(0.25, life);
          size += 1.0;]] }
        p:emit{ position = { {1, 2}, {10, 20} }, velocity = { {100, 0}, {0, 0} } } p:update(0.5)
        show(p:get("position")) p:update(1.5) show(p:get("data")) show(p:get("color")) show(p:get("size"))""")
    assert found == pytest.approx([56, 12, 0, 60.5, 21, 0, 0, 4, 0.5, 2, 2, 4, 0.5, 2, *[0.25, 8, 1, 0.75] * 2, 10, 10])


def test_a_rules_colour_and_size_are_drawn(tmp_path):
    picture = drawn(tmp_path, "step = 'color = vec4(hsv(0.0, 1.0, 1.0), 1); size = 40.0;'",
                    act="p:emit(1) p:update(0.1)")
    assert extent(picture) == (30, 30, 70, 70) and near(picture[50, 50], (255, 0, 0))


def test_the_dead_are_no_neighbours_and_their_ids_are_used_again(tmp_path):
    assert list(numbers(tmp_path, """local p = gfx.new_particles{ speed = 0, step = [[data = vec4(id, count, 0, 0);
          for (int i = 0; i < count; i++) data.zw += vec2(distance(position_of(i), position) < 9.0, is_alive(i));]] }
        p:emit{ life = { 1, 9, 1, 9 } } p:update(2) p:emit(1) p:update(0) print(p:count()) show(p:get("data"))
        """)) == [3, 0, 4, 3, 3, 1, 4, 3, 3, 3, 4, 3, 3]


def test_a_rule_takes_uniforms_functions_and_includes(tmp_path):
    rule = """#include "mine.glsl"
        #define TWICE(x) \\
          ((x) * 2.0)
        uniform float pull; // = 3 [0, 9]
        uniform float noise, given;
        const float HALF = 0.5;
        struct Pair { float a, b; };
        float angle(Pair pair) { return pair.a + pair.b * HALF; }
        if (id < 0) return; else position.x = angle(Pair(TWICE(pull), given)) + noise + mine();
        #if 1
        position.yz = wind + spots[1] * seed + texture(map, vec2(0.5)).xy * float(on) + luminance(vec3(0));
        #endif"""
    assert list(numbers(tmp_path, """local p = gfx.new_particles{ speed = 0, step = "rule.glsl",
        uniforms = { given = 4, wind = vec2(10, 20),
          spots = { {0, 0}, {1, 2} }, seed = 100, on = true, map = gfx.new_texture(1, 1, { pixels = { 1, 0, 0,
          1 } }) } }
        p:emit(1) p:set{ uniforms = { noise = 0.25 } } p:update(1) show(p:get("position"))""", **{
        "rule.glsl": "\ufeff" + rule.replace("\n", "\r\n"), "mine.glsl": "float mine() "
                                                                         "{ return 1000.0; }"})) == [1008.25, 111, 220]


@pytest.mark.parametrize("code, files, message", [
    ("\ngfx.new_particles{ step = [[\nfloat a = 1.0;\nposition += b;]] }", {}, "main.lua:4"),
    ("gfx.new_particles{ step = 'a.glsl' }", {"a.glsl": "size = 1.0;\nfloat f() {\n return q; }\n"}, "a.glsl:3"),
    ("gfx.new_particles{ step = 'a.glsl' }", {"a.glsl": "size = 1.0;\nsize = 2.0\n\n"}, "a.glsl:2"),
    ("gfx.new_particles{ step = 'gone.glsl' }", {}, "gone.glsl"),
    ("gfx.new_particles{ uniforms = { a = 1 } }", {}, "they are for a 'step'"),
    ("gfx.new_particles{ shape = 'rign' }", {}, "did you mean 'ring'"),
    ("gfx.new_particles():emit{ position = { {1, 2} }, size = { 1, 2 } }", {}, "'size' has 2 particles, "
                                                                               "but 'position' has 1"),
    ("gfx.new_particles():emit{ position = { 1, 2 } }", {}, "a flat one with 3 numbers for each")])
def test_mistakes_name_their_place(tmp_path, code, files, message):
    assert message in numbers(tmp_path, code, status=1, **files)


RULE = "uniform float pace; // = 60 [0, 99]\nposition.x += pace * dt;"


@pytest.mark.parametrize("in_file", [False, True])
def test_a_rule_reloads_is_tuned_and_rewinds(live, in_file):
    def files(rule):
        step = "'rule.glsl'" if in_file else f"[[\n{rule}]]"
        return {"main.lua": f"""p = gfx.new_particles{{ life = math.huge, speed = 0, trail = 1,
            step = {step} }} p:emit(1)
            function update(dt) p:update(dt) end function draw() gfx.draw(p) end""", "rule.glsl": rule}

    def place():
        return [round(float(session.eval(f"p:get('position')[{i}]")), 2) for i in (1, 2)]
    session = live(files(RULE))
    session.step(20)
    for name, text in files(RULE + " position.y += 2.0;").items():
        session.save(name, text)
    session.step(5)
    assert place() == [25, 10]
    session.command("set pace=30")
    session.step(4)
    assert place() == [27, 18]
    session.command("seek 7")
    assert place() == [7, 0]
    session.step(3)
    assert place() == [10, 6] and session.errors() == []


def test_a_save_keeps_the_uniforms_that_frames_set(live):
    code = """map = gfx.new_canvas(1, 1)
        p = gfx.new_particles{ life = 99, speed = 0, step = "position = vec3(a, b, texture(map, vec2(0)).x);",
          uniforms = { a = 1, b = 2, map = map } } p:emit(1)
        function update(dt) p:update(dt) end"""
    session = live(code)
    session.eval("p:set{ uniforms = { a = 10, b = 20 } } gfx.canvas(map) gfx.clear(1)")
    session.step()
    session.save("main.lua", code.replace("b = 2", "b = 3"))
    session.step()
    assert session.eval("table.concat(p:get('position'), ' ')") == "10.0 3.0 1.0"


def test_a_million_with_a_rule_fit_in_200_megabytes(tmp_path):
    used, count, red = numbers(tmp_path, """local before = gfx.stats().gpu_bytes
        local p = gfx.new_particles{ count = 1000000, life = math.huge, speed = 0, size = 1,
          step = "position.x = id == 999999 ? 4.5 : -9.0; position.y = 4.5; color.g = data.x; size += 1.0;" }
        p:update(0.1) gfx.draw(p) print(gfx.stats().gpu_bytes - before, p:count(), (gfx.get_pixel(4, 4)))""")
    assert used < 200e6 and count == 1e6 and red > 0.5


def ribbon(folder, code):
    write(folder, {"main.lua": f"function draw() {code} end"})
    return np.asarray(render("main.lua", "--size", "100x100", cwd=folder), int)[..., :3]


def test_a_ribbon_spreads_its_widths_colours_and_texture(tmp_path):
    picture = ribbon(tmp_path,
                     "gfx.ribbon({ 0, 50, 100, 50 }, { width = { 0, 40, 20 }, colors = { '#f00', '#f0f', '#ff0' } })")
    assert picture[:, [25, 50, 75], 0].sum(0) / 255 == pytest.approx([20.4, 39.8, 29.8], abs=0.3)
    assert near(picture[50, 25], (255, 0, 130)) and near(picture[50, 75], (255, 130, 125))
    picture = ribbon(tmp_path, shader("vec4(v_uv, 0, 1)") + "gfx.ribbon({ 10, 20, 20, 20, 20, 20, 70, 20, 70, 60 }, "
                                                            "{ width = 10 })")
    assert extent(np.sign(picture) * 255) == (10, 15, 75, 60) and near(picture[17, 15], (14, 191, 0), 4)


def test_a_ribbon_faces_the_viewer(tmp_path):
    for eye in ("0, 0, 10", "10, 0, 0", "7.071, 0, -7.071"):
        assert extent(ribbon(tmp_path, f"""gfx.perspective(math.pi / 2) gfx.look_at({eye}, 0, 0, 0)
            gfx.ribbon({{ vec3(0, -4, 0), vec3(0, 4, 0) }}, {{ width = 2 }})""")) == (45, 30, 55, 70)


@pytest.mark.parametrize("rate", [30, 60, 100])
def test_age_is_zero_in_one_update_only(tmp_path, rate):
    found = numbers(tmp_path, f"""local p = gfx.new_particles{{ rate = {rate}, life = 9, speed = 0,
        step = "if (age == 0.0) data.x += 1.0;" }}
        p:emit(1) p:update(0) for _ = 1, 60 do p:update(1 / 60) end show(p:get("data"))""")
    assert len(found) >= 4 * rate and set(found[::4]) == {1}


def test_a_particle_that_does_not_exist_is_far_away(tmp_path):
    assert numbers(tmp_path, """local p = gfx.new_particles{ speed = 0,
        step = "data = vec4(position_of(-1).x, position_of(count).x, position_of(0).x, 0);" }
        p:emit(1) p:update(0.1) show(p:get("data"))""") == pytest.approx([1e18, 1e18, 0, 0])


def test_a_rule_cannot_write_what_it_only_reads(tmp_path):
    error = numbers(tmp_path, 'gfx.new_particles{ step = [[\nsize = 1.0;\nlife = 0.0;]] }', status=1)
    assert "main.lua:3" in error and "life" in error


def test_a_misspelt_uniform_of_a_rule_is_reported(tmp_path):
    write(tmp_path,
          {"main.lua": "gfx.new_particles{ uniforms = { pul = 2 }, step = 'uniform float pull; size = pull;' }"})
    assert "did you mean 'pull'" in run("render", "main.lua", "--size", "8x8", "-o", "o.png", cwd=tmp_path).stderr


def test_a_ribbon_keeps_its_width_into_a_hairpin(tmp_path):
    picture = ribbon(tmp_path, "gfx.ribbon({ 10, 20, 90, 20, 10, 60 }, { width = 20 })")
    assert picture[11, 85].all() and not picture[9, 80].any()


def test_data_outlasts_a_rule_that_does_not_name_it(tmp_path):
    assert numbers(tmp_path, """local p = gfx.new_particles{ life = 9, step = "data.x += 1.0;" } p:emit(1) p:update(1)
        p:set{ step = "" } p:update(1) p:set{ step = "data.x += 1.0;" } p:update(1) show(p:get("data"))""")[0] == 2
