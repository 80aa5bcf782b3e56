"""Holds bindings/api against the generated files and the running program, and sweeps every binding with bad input."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from PIL import Image

from harness import ROOT, found, run, write
from media import animation, sine, wav
from model_files import Gltf, animate

LOCK = "bindings/api/api.lock"
GENERATED = ["docs/api.md", "share/luster.d.lua", LOCK]
LUA = found("lua")
LUALS = shutil.which(os.environ.get("LUALS", "lua-language-server"))


@pytest.fixture
def project(tmp_path):
    """A copy of the description, its tools and its outputs, for a test to change."""
    for folder in ("bindings/api", "tools/api", "tests/project/api"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    write(tmp_path, {name: (ROOT / name).read_bytes() for name in GENERATED})
    return tmp_path


def edit(project, subject, old, new):
    path = project / f"bindings/api/{subject}.lua"
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))


def generate(folder, *flags):
    return subprocess.run([LUA, "tools/api/generate.lua", *flags], cwd=folder, capture_output=True, text=True)


def known_names():
    plain = subprocess.check_output([LUA, "-e", "for name in pairs(_G) do print(name) end"], text=True).split()
    members = subprocess.check_output([LUA, "-e", "for name in pairs(math) do print('math.' .. name) end"],
                                      text=True).split()
    quoted = {name for path in ROOT.glob("bindings/*/*.c") for name in re.findall(r'"(\w+)"', path.read_text(), re.A)}
    lists = [", ".join(map(json.dumps, names)) for names in (plain, members, quoted)]
    return "return { globals = { %s }, members = { %s }, names = { %s } }" % tuple(lists)


def complaints(project, sketch, prelude=""):
    """Runs one of tests/project/api's sketches, and returns the lines that it printed."""
    write(project, {
        "main.lua": f"{prelude}\nrequire('tests.project.api.{sketch}')",
        "known.lua": known_names(),
        "model.obj": "v 0 0 0\nv 9 0 0\nv 0 9 0\nv 9 9 0\nf 1 2 4 3\n",
        "model.glb": animate(Gltf(), "scale", [0, 1], [(1, 1, 1), (2, 2, 2)], name="grow").binary(),
        "font.ttf": Path(found("DejaVuSansMono.ttf")).read_bytes(),
        "sound.wav": wav(sine(440, 0.1)),
        "video.webp": animation("webp", [40, 40]),
        "rule.glsl": "position.x += 1.0;",
        "shader.vert": "attribute vec4 a_position; void main() { gl_Position = a_position; }",
        "shader.frag": "void main() { gl_FragColor = vec4(0.5); }",
        "shader.comp": "layout(local_size_x = 1) in; void main() {}",
        "shader.geom": "layout(triangles) in; layout(points, max_vertices = 1) out; void main() {}",
        "shader.tesc": "layout(vertices = 3) out; void main() {}",
        "shader.tese": "layout(triangles) in; void main() {}",
    })
    Image.frombytes("RGB", (2, 2), bytes(range(20, 260, 20))).save(project / "picture.png")
    Image.new("RGB", (4, 2), "teal").save(project / "panorama.png")
    done = run("main.lua", "--headless", "--no-vsync", "--size", "16x16", "--samples", 1, "--timeout", 0,
               "--quit-after", 1000, cwd=project)
    *lines, last = done.stdout.splitlines() or [""]
    assert last == "done", done.stderr
    return lines


def test_generated_files_are_fresh():
    done = generate(ROOT, "--check")
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("name", GENERATED)
def test_a_stale_file_is_noticed_and_mended(project, name):
    fresh = (project / name).read_text()
    (project / name).write_text("".join(fresh.splitlines(keepends=True)[:-1]))
    done = generate(project, "--check")
    assert (done.returncode, done.stderr) == (1, f"{name}: error: stale; run `make api`\n")
    assert generate(project).returncode == 0
    assert (project / name).read_text() == fresh


@pytest.mark.parametrize("subject, old, new, line", [
    ("drawing", "radius = 0)", "radius = 2)", "function gfx.rect(x, y, w, h, radius = 0)"),
    ("matrices", '"gfx.push()", ', "", "function gfx.push()"),
    ("textures", "clamp repeat mirror", "clamp repeat", "words Wrap mirror"),
    ("textures", "flip: boolean", "flipped: boolean", "options LoadTextureOptions flip: boolean = false"),
])
def test_a_locked_line_goes_only_with_the_flag(project, subject, old, new, line):
    edit(project, subject, old, new)
    for flags in ([], ["--check"]):
        done = generate(project, *flags)
        assert done.returncode == 1 and done.stderr.endswith(f"allows:\n  {line}\n")
    assert all((project / name).read_bytes() == (ROOT / name).read_bytes() for name in GENERATED)
    assert generate(project, "--break-lock").returncode == 0
    assert line not in (project / LOCK).read_text().splitlines()


def test_an_addition_needs_no_flag(project):
    edit(project, "drawing", '{ "gfx.cube(', '{ "gfx.star(x, y, points = 5)", doc = "Shines." },\n{ "gfx.cube(')
    assert generate(project).returncode == 0
    assert all("gfx.star(x, y, points" in (project / name).read_text() for name in GENERATED)


@pytest.mark.parametrize("new, message", [("size: Lenght", "unknown type Lenght"), ("size 1", "'size 1'")])
def test_a_malformed_entry_is_named(project, new, message):
    edit(project, "drawing", "gfx.cube(size = 1, options?: SolidOptions)", f"gfx.cube({new})")
    done = generate(project, "--break-lock")
    assert done.returncode == 1 and message in done.stderr


def test_every_link_in_the_reference_has_one_heading():
    page = (ROOT / "docs/api.md").read_text()
    anchors = [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in re.findall(r"(?m)^#+ (.*)", page)]
    targets = set(re.findall(r"\]\(#(.*?)\)", page))
    assert "gfxrect" in targets
    assert [target for target in targets if anchors.count(target) != 1] == []


def test_shader_names_are_those_of_the_runtime():
    sources = [(ROOT / name).read_text() for name in ("runtime/render/builtins.c", "runtime/glsl/rewrite/interface.c")]
    assert set(re.findall(r"(?m)^glsl (\w+)", (ROOT / LOCK).read_text())) == set(
        re.findall(r"\b[uav]_[a-z_2]+\b", "".join(sources)))


def test_the_editor_is_told_of_every_built_in_effect():
    assert set(re.findall(r"(?m)^words EffectName (\w+)", (ROOT / LOCK).read_text())) == {
        path.stem for path in ROOT.glob("shaders/effects/*.fs")}


def test_the_live_api_is_as_described(project):
    assert complaints(project, "compare") == []


def test_each_kind_of_difference_is_noticed(project):
    edit(project, "drawing", '"gfx.cube(size = 1, options?: SolidOptions)"',
         '"gfx.cube(size = 2, options?: SolidOptions)", "gfx.star()"')
    edit(project, "drawing", '"vertices: integer"', '"corners: integer"')
    edit(project, "app", '"app.density: number"', '"app.zoom: number"')
    edit(project, "app", "samples? in 0..64", "samples? in 0..32")
    edit(project, "geometry", "Mesh:bounds()", "Mesh:box()")
    edit(project, "geometry", "line_loop", "line_ring")
    edit(project, "textures", "flip: boolean = false", "flop?: boolean")
    edit(project, "values", '"-mat4 -> mat4",', "")
    described = [("gfx", "star"), ("gfx.stats", "corners"), ("app", "zoom"), ("Mesh", "box"),
                 ("gfx.new_mesh mode", "line_ring"), ("gfx.load_texture options", "flop")]
    live = [("gfx", "extra"), ("globals", "sound"), ("gfx.stats", "vertices"), ("app", "density"), ("Mesh", "bounds"),
            ("gfx.new_mesh mode", "line_loop"), ("gfx.load_texture options", "flip"), ("mat4", "__unm")]
    assert set(complaints(project, "compare", prelude="gfx.extra, sound = print, {}")) == {
        *(f"{where}: '{name}' is described, but not live" for where, name in described),
        *(f"{where}: '{name}' is live, but not described" for where, name in live),
        "gfx.cube: leaving out 'size = 2' does something else",
        "app.window samples: the live range is 0..64, but it is described as 'samples? in 0..32'",
    }


@pytest.mark.parametrize("part", range(4))
def test_every_binding_survives_the_sweep(project, part):
    assert complaints(project, "sweep", prelude=f"PART, PARTS = {part}, 4") == []


def test_the_sweep_notices_a_careless_binding(project):
    write(project, {"bindings/api/init.lua": """
        local calls = { "app.quit()", "app.lax(x)", "app.broken()", "app.muddled(x)", "app.mute() -> x", doc = "" }
        return { { { library = "app", doc = "" }, calls } }"""})
    found = complaints(project, "sweep", prelude="""
        app.lax, app.mute = function() end, function() end
        function app.broken() error("no", 0) end
        function app.muddled(x) x = -x end""")
    assert {"app.lax(true): a wrong call was accepted", "app.lax(1, 1): a wrong call was accepted",
            "app.broken(): a valid call failed: no", "app.mute(): the results are not as described"} <= set(found)
    assert any(line.startswith("app.muddled(nil): an unclear error") for line in found)


def test_the_typed_sketch_runs(tmp_path):
    sketch = ROOT / "tests/project/api/typed_sketch.lua"
    assert run("render", sketch, "--size", "64x48", "--frame", 1, "-o", tmp_path / "out.png").stderr == ""


@pytest.mark.skipif(not LUALS, reason="needs lua-language-server, on the path or in LUALS")
def test_the_annotations_pass_a_sound_sketch_and_catch_mistakes(tmp_path):
    mistakes = ['gfx.rect(1, 2, "wide", 4)', 'gfx.cull("sideways")', "gfx.cirle(1, 2, 3)", "gfx.circle(1, 2)",
                "gfx.texture(vec3())", "gfx.new_canvas():get_width()", "print(app.tiem)",
                "gfx.circle(vec3().xy, 2, 3)", "vec4().bgr:lenght()", "vec4().wwww:cross(vec3())", "print(vec2().xz)"]
    write(tmp_path, {
        "sketch/.luarc.json": json.dumps({"runtime.version": "Lua 5.4", "workspace.checkThirdParty": False}),
        "sketch/luster.d.lua": (ROOT / "share/luster.d.lua").read_text(),
        "sketch/sound.lua": (ROOT / "tests/project/api/typed_sketch.lua").read_text(),
        "sketch/faulty.lua": "\n".join(mistakes),
    })
    subprocess.run([LUALS, "--check=sketch", "--checklevel=Warning", "--check_format=json", f"--logpath={tmp_path}",
                    f"--metapath={tmp_path}/meta"], cwd=tmp_path, capture_output=True)
    report = json.loads((tmp_path / "check.json").read_text())
    lines = {os.path.basename(uri): {found["range"]["start"]["line"] for found in report[uri]} for uri in report}
    assert lines == {"faulty.lua": set(range(len(mistakes)))}, report
