"""`luster check`: each diagnosis on a sketch that has the fault, and on healthy ones that resemble it.

The line that a warning must name ends in HERE.
"""

import json

import pytest

from checks import KEYS, VISIBLE, check, marked, sketch
from harness import ROOT, run, write

CAMERA = "gfx.perspective(1) gfx.look_at(0, 0, 5, 0, 0, 0)"
TRIANGLE = "a_position = { {10, 10}, {10, 40}, {50, 10} }"
WHITE = "gfx.new_texture(1, 1, { pixels = {1, 1, 1, 1} })"


def shaded(fragment, setup="", body="gfx.shader(s) gfx.rect(0, 0, 64, 48)"):
    return {"main.lua": sketch(body, f"local s = gfx.load_shader('s.frag')\n{setup}"), "s.frag": fragment}


def main_of(body, top=""):
    return f"{top}\nvoid main() {{\n{body}\n}}\n"


FAULTY = {
    "nan on the 8-bit screen": ("NaN", "'d'", "sqrt", shaded(main_of("""
        vec2 p = v_uv - 2.0;
        float d = sqrt(p.x); // HERE
        vec3 color = vec3(d) * 0.5;
        gl_FragColor = vec4(color, 1.0);"""))),
    "nan after a harmless one": ("NaN", "'wave'", shaded(main_of("""
        float unused = sqrt(-1.0 - v_uv.x);
        float wave = 0.5;
        if (v_uv.x > 2.0) wave = unused;
        if (v_uv.y > 0.5) wave *= log(v_uv.x - 3.0); // HERE
        else wave = 0.25;
        gl_FragColor = vec4(vec3(wave), 1.0);"""))),
    "nan in a function of a toy": ("NaN", "normalize", {"toy.glsl": """
        struct Hit { int id; vec3 normal; };
        vec3 facing(vec3 p) {
          return normalize(p * iMouse.x); // HERE
        }
        void mainImage(out vec4 color, in vec2 at) {
          Hit hit; hit.id = 1;
          hit.normal = facing(vec3(at, 1.0));
          for (int i = 0; i < 2; i++) hit.normal.x += 0.1;
          color = vec4(hit.normal, 1.0);
        }"""}),
    "nan in an include": ("NaN", {"s.frag": main_of("gl_FragColor = vec4(angle(v_uv.x + 2.0));", '#include "a.glsl"'),
                                  "a.glsl": "float angle(float x) {\n  return acos(x); // HERE\n}\n"}),
    "nan in isf": ("NaN", {"s.fs": '/*{ "INPUTS": [] }*/\n' + main_of(
        "float d = sqrt(isf_FragNormCoord.x - 0.5); // HERE\ngl_FragColor = vec4(d, d, d, 1.0);")}),
    "nan in a string": ("NaN", sketch("gfx.effect(s)", """local s = gfx.new_shader{ fragment = [[
        void main() {
          gl_FragColor = vec4(vec3(sqrt(-1.0 - v_uv.x)), 1.0); // HERE
        }]] }""")),
    "nan only where it starts": ("NaN", shaded(
        main_of("gl_FragColor = vec4(log(v_uv.x - 2.0)); // HERE"),
        "local c = gfx.new_canvas(8, 8, { format = 'rgba32f' })",
        "gfx.canvas(c) gfx.effect(s) gfx.canvas()\ngfx.image(c, 0, 0, 64, 48)")),
    "nan in a uniform": ("NaN", "'gain'", shaded(
        main_of("gl_FragColor = vec4(v_uv * gain, 0, 1);", "uniform float gain;"), "s:set('gain', 0 / 0)",
        "gfx.shader(s) gfx.rect(0, 0, 64, 48) -- HERE")),
    "nan that a clamp hides": ("NaN", "black", {"s.frag": main_of(
        "float d = sqrt(v_uv.x - 2.0); // HERE\ngl_FragColor = vec4(clamp(vec3(d), 0.0, 1.0), 1.0);")}),
    "no output": ("never writes", shaded("void main() { // HERE\nvec4 color = vec4(1.0);\n}")),
    "all discarded": ("discards", shaded(main_of("if (v_uv.x < 2.0) discard; // HERE\ngl_FragColor = vec4(1.0);"))),
    "zero alpha": ("zero alpha", sketch("gfx.color(1, 0.5, 0, 0) -- HERE\ngfx.circle(30, 20, 10)")),
    "zero alpha beside other things": ("zero alpha", sketch(
        f"{VISIBLE}\ngfx.color('#ff800000') -- HERE\ngfx.push() gfx.color(0, 0, 0) gfx.pop()\ngfx.rect(9, 9, 9, 9)")),
    "zero alpha from a shader": ("zero alpha", shaded(main_of(
        "vec3 c = vec3(v_uv, 1.0);\ngl_FragColor = vec4(c, 0.0); // HERE"))),
    "zero alpha from a sprite's shader, with depth": ("zero alpha", shaded(
        main_of("gl_FragColor = vec4(texture(u_texture, v_uv).rgb, 0.0); // HERE"), f"local t = {WHITE}",
        "gfx.depth('less') gfx.shader(s) gfx.image(t, 0, 0, 64, 48)")),
    "zero alpha from an unset uniform": ("zero alpha", "'opacity'", shaded(main_of(
        "gl_FragColor = vec4(v_uv, 1.0, opacity); // HERE", "uniform float opacity;"))),
    "bytes in a colour": ("255", sketch("gfx.color(250, 128, 30) -- HERE\ngfx.rect(5, 5, 20, 20)")),
    "bytes in a clear": ("255", sketch("gfx.clear(20, 20, 30) -- HERE")),
    "bytes in an alpha": ("255", sketch("gfx.color(1, 0, 0, 128) -- HERE\ngfx.rect(5, 5, 20, 20)")),
    "bytes in a shader": ("255", {"s.frag": main_of("gl_FragColor = vec4(255.0 * v_uv, 90.0, 1.0); // HERE")}),
    "bytes in part of a picture": ("255", {"s.frag": main_of(
        "gl_FragColor = vec4(v_uv.x < 0.2 ? vec3(255, 128, 0) : vec3(0), 1.0); // HERE")}),
    "bytes in a mesh": ("255", sketch(
        "gfx.draw(m) -- HERE",
        f"local m = gfx.new_mesh{{ {TRIANGLE}, a_color = {{ {{255, 0, 0}}, {{0, 255, 0}}, {{0, 0, 255}} }} }}")),
    "sampler": ("'noise'", "main.lua:4", shaded(main_of(
        "gl_FragColor = texture2D(u_texture, v_uv) + texture2D(noise, v_uv);", "uniform sampler2D noise; // HERE"))),
    "sampler of an effect": ("'mask'", shaded(
        main_of("gl_FragColor = texture2D(u_tex0, gl_FragCoord.xy) * texture2D(mask, gl_FragCoord.xy / u_resolution);",
                "uniform vec2 u_resolution;\nuniform sampler2D u_tex0;\nuniform sampler2D mask; // HERE"),
        body=f"{VISIBLE} gfx.effect(s)")),
    "own attribute": ("'a_size'", sketch("gfx.shader(s) gfx.draw(m) -- HERE", f"""
        local m = gfx.new_mesh{{ {TRIANGLE} }}
        local s = gfx.new_shader{{ vertex = [[attribute float a_size;
          void main() {{ gl_Position = u_mvp * (a_position + a_size); }}]] }}""")),
    "texture coordinates": ("'a_uv'", sketch(
        "gfx.texture(t) gfx.draw(m) -- HERE", f"local m, t = gfx.new_mesh{{ {TRIANGLE} }}, {WHITE}")),
    "normals": ("'a_normal'", shaded(main_of("gl_FragColor = vec4(v_normal, 1.0);"),
                                     f"local m = gfx.new_mesh{{ {TRIANGLE} }}", "gfx.shader(s) gfx.draw(m) -- HERE")),
    "misspelt in set": ("'sped'", "'speed'", shaded(
        main_of("gl_FragColor = vec4(speed, v_uv, 1.0);", "uniform float speed;"), "s:set('sped', 1) -- HERE")),
    "misspelt built-in": ("'u_resoluton'", "'u_resolution'", {"s.frag": main_of(
        "gl_FragColor = vec4(gl_FragCoord.xy / u_resoluton, 0.5, 1.0);", "uniform vec2 u_resoluton; // HERE")}),
    "built-in in another manner": ("'uTime'", "'u_time'", shaded(main_of(
        "gl_FragColor = vec4(v_uv, uTime, 1.0);", "uniform float uTime; // HERE"))),
    "black for want of a uniform": ("'tint'", shaded(main_of(
        "gl_FragColor = vec4(tint * v_uv.x, 1.0);", "uniform vec3 tint; // HERE"))),
    "behind": ("behind the camera", sketch(
        f"{CAMERA} gfx.translate(0, 0, 9) gfx.rotate(app.time, 1, 1, 0)\ngfx.cube() -- HERE")),
    "behind, beside other things": ("behind the camera", sketch(
        f"{CAMERA} gfx.sphere() gfx.translate(0, 0, 9) gfx.rotate(app.time, 1, 1, 0)\ngfx.cube() -- HERE")),
    "behind, by a vertex shader": ("behind the camera", sketch(
        f"{CAMERA} gfx.shader(s)\ngfx.cube() -- HERE", """local s = gfx.new_shader{ vertex = [[uniform float away[2];
          void main() { gl_Position = u_mvp * (a_position + vec4(0, 0, away[1], 0)); }]] } s:set('away', {0, 20})""")),
    "off screen": ("off screen", "505, 15", sketch(f"{VISIBLE}\ngfx.rect(500, 10, 10, 10) -- HERE")),
    "all of a moving crowd off screen": ("off screen", sketch(
        "for i = 1, 20 do\ngfx.circle(-100 - i - app.frame, 10, 3) -- HERE\nend")),
    "too far": ("far plane", sketch("gfx.perspective(1, 1, 1, 10) gfx.translate(0, 0, -50)\ngfx.cube() -- HERE")),
    "too near": ("near plane", sketch("gfx.perspective(1, 1, 10, 20) gfx.translate(0, 0, -5)\ngfx.cube() -- HERE")),
    "culled": ("culled", sketch(f"{CAMERA} gfx.cull('back')\ngfx.draw(m) -- HERE", """local m = gfx.new_mesh(
        { a_position = { {0, 0}, {0, 1}, {1, 0}, {1, 1} } }, { mode = 'triangle_strip' })""")),
    "inside a culled solid": ("culled", "camera is inside", sketch(f"{CAMERA} gfx.cull('back')\ngfx.cube(30) -- HERE")),
    "scissored": ("scissor", sketch("gfx.scissor(0, 0, 5, 5)\ngfx.circle(40, 30, 5) -- HERE")),
    "no area": ("no area", sketch("gfx.translate(20, 20) gfx.scale(0)\ngfx.rect(0, 0, 9, 9) -- HERE")),
    "nan in positions": ("positions are NaN", sketch(
        f"{VISIBLE} gfx.shader(s)\ngfx.rect(9, 9, 9, 9) -- HERE", """local s = gfx.new_shader{ vertex = [[
          void main() { gl_Position = u_mvp * a_position * sqrt(-a_position.x); }]] }""")),
    "no camera": ("without a camera", sketch("gfx.cube() -- HERE")),
    "canvas never shown": ("never shown", sketch(
        f"gfx.canvas(c) -- HERE\n{VISIBLE}\ngfx.canvas()\n{VISIBLE}", "local c = gfx.new_canvas(32, 32)")),
    "canvas only cleared": ("never shown", sketch(
        f"gfx.canvas(c) -- HERE\ngfx.clear(1, 0, 0) gfx.canvas() {VISIBLE}", "local c = gfx.new_canvas(32, 32)")),
    "only the end of a chain": ("never shown", sketch(
        f"gfx.canvas(a) {VISIBLE}\ngfx.canvas(b) -- HERE\ngfx.image(a, 0, 0) gfx.canvas()",
        "local a, b = gfx.new_canvas(), gfx.new_canvas()")),
    "canvas left bound": ("still the target", sketch(
        f"gfx.canvas(c) -- HERE\n{VISIBLE}\ngfx.image(c, 0, 0)", "local c = gfx.new_canvas()")),
    "push": ("gfx.pop", sketch(f"gfx.push() gfx.pop()\ngfx.push() -- HERE\n{VISIBLE}")),
    "push in a helper": ("gfx.pop", sketch(
        "gfx.push()\nbox()\ngfx.pop()", f"local function box()\ngfx.push() -- HERE\n{VISIBLE}\nend")),
    "texture every frame": ("texture", "every frame", sketch(f"local t = {WHITE} -- HERE\ngfx.image(t, 9, 9, 9, 9)")),
    "mesh every frame, in a coroutine": ("mesh", "every frame", sketch("make()", f"""
        local make = coroutine.wrap(function() while true do
          gfx.draw(gfx.new_mesh{{ {TRIANGLE} }}) -- HERE
          coroutine.yield()
        end end)""")),
    "local draw": ("local", f"\nlocal function draw() -- HERE\n{VISIBLE}\nend"),
    "Draw": ("'Draw'", f"\nfunction Draw() -- HERE\n{VISIBLE}\nend"),
    "drawn at the top level": ("top level", f"\n{VISIBLE} -- HERE"),
    "nothing drawn": ("nothing is drawn", "\nfunction draw() -- HERE\nfor _ in pairs{} do gfx.cube() end\nend"),
    "clear after drawing": ("wipes out", "line 3", sketch(f"{VISIBLE}\ngfx.clear(0.1, 0.1, 0.2) -- HERE")),
    "text under a camera": ("off screen", sketch(f"{CAMERA} gfx.sphere()\ngfx.text('Score', 20, 20) -- HERE")),
    "text under an orbit": ("off screen", sketch("gfx.orbit() gfx.cube()\ngfx.text('Score', 20, 20) -- HERE")),
    "zero alpha in a variable": ("zero alpha", "608 frames", "10.1 s", sketch(
        f"{VISIBLE}\ngfx.color(1, 0.5, 0, ALPHA) -- HERE\ngfx.circle(30, 20, 10)", "ALPHA = 0")),
    "zero alpha in a palette": ("zero alpha", sketch(
        f"{VISIBLE}\ngfx.color(sun) -- HERE\ngfx.circle(30, 20, 10)", "sun = {1, 0.8, 0, 0}")),
    "zero alpha written in a game": ("zero alpha", sketch(
        f"{KEYS} {VISIBLE}\ngfx.color(1, 1, 0, 0) -- HERE\ngfx.circle(30, 20, 10)")),
    "zero alpha in a mesh": ("zero alpha", sketch(f"{KEYS} {VISIBLE} gfx.draw(m) -- HERE", f"""
        local m = gfx.new_mesh{{ {TRIANGLE}, a_color = {{ {{1, 0, 0, 0}}, {{0, 1, 0, 0}}, {{0, 0, 1, 0}} }} }}""")),
    "zero alpha in particles": ("zero alpha", sketch(
        f"{VISIBLE} gfx.draw(p) -- HERE",
        "local p = gfx.new_particles{ position = {30, 20}, colors = { {1, 1, 0, 0} } } p:emit(3)")),
    "particles with a rule, off screen": ("off screen", sketch("gfx.draw(p) -- HERE", """
        local p = gfx.new_particles{ position = {9000, 20}, speed = 0, life = 99, step = 'velocity.y += dt;' } p:emit(3)
        function update(dt) p:update(dt) end""")),
    "particles with a rule, never drawn": ("nothing is drawn", """
        local p = gfx.new_particles{ life = 99, step = 'velocity.y += dt;' } p:emit(3)
        function update(dt) p:update(dt) end
        function draw() gfx.color(1, 1, 1) end -- HERE"""),
    "outside the clip": ("outside the clip", sketch(
        "gfx.clip(function() gfx.circle(9, 9, 5) end)\ngfx.rect(30, 20, 9, 9) -- HERE")),
    "an unset opacity beside other things": ("zero alpha", "'opacity'", shaded(
        main_of("gl_FragColor = vec4(v_uv, 1.0, opacity); // HERE", "uniform float opacity;"),
        body=f"{KEYS} {VISIBLE}\ngfx.shader(s) gfx.rect(30, 9, 9, 9)")),
    "behind an orbit": ("behind the camera", sketch(
        "gfx.orbit() gfx.sphere() gfx.translate(0, 0, 40)\ngfx.cube() -- HERE")),
    "alone and far off in a game": ("off screen", sketch(f"{KEYS}\ngfx.rect(5000, 9, 9, 9) -- HERE")),
    "far off, and input only in a comment": ("off screen", sketch(
        f"{VISIBLE} -- no input.\ngfx.rect(90, 9, 9, 9) -- HERE")),
    "far off and wobbling": ("off screen", sketch(
        f"{VISIBLE}\ngfx.circle(5000 - 50 * math.sin(app.time), 20, 5) -- HERE")),
    "just off and wobbling": ("off screen", sketch(
        f"{VISIBLE}\ngfx.circle(-50 + 3 * math.sin(app.time), 20, 5) -- HERE")),
    "culled and sliding": ("culled", sketch(
        f"{CAMERA} gfx.cull('back') gfx.sphere(0.3) gfx.translate(math.sin(app.time), 0, 0)\ngfx.draw(m) -- HERE",
        "local m = gfx.new_mesh{ a_position = { {-1, 0, 0}, {0, 1, 0}, {1, 0, 0} } }")),
    "depth test": ('"greater"', sketch(f"{CAMERA}\ngfx.depth('greater') -- HERE\ngfx.cube()")),
    "multiplied by black": ("multiplied", sketch(f"gfx.blend('multiply') -- HERE\n{VISIBLE}")),
    "black for want of gfx.texture": ("'u_texture'", shaded(main_of(
        "gl_FragColor = vec4(1.0 - texture2D(u_texture, v_uv).rgb, 1.0);", "uniform sampler2D u_texture; // HERE"))),
    "a shader that comes to black": ("black in every pixel", shaded(main_of(
        "gl_FragColor = vec4(vec3(step(2.0, v_uv.x)), 1.0); // HERE"))),
    "black over the picture": ("over what line 3", sketch(f"{VISIBLE}\ngfx.color(0)\ngfx.rect(0, 0, 64, 48) -- HERE")),
    "an image tinted black": ("image", "gfx.color()", sketch(
        "gfx.color(0) -- HERE\ngfx.image(t, 0, 0, 64, 48)", f"local t = {WHITE}")),
    "bytes in pixels": ("255", sketch(
        "gfx.image(t, 0, 0, 9, 9)", "local t = gfx.new_texture(1, 1, { pixels = {255, 128, 0, 255} }) -- HERE")),
    "bytes in a light": ("255", "light", sketch(
        f"{CAMERA}\ngfx.light{{ color = {{255, 240, 200}} }} -- HERE\ngfx.cube()")),
    "bytes in floats that are shown": ("255", "tonemap", sketch(
        "gfx.canvas(c)\ngfx.color(250, 110, 106)\ngfx.rect(0, 0, 64, 48)\n"
        "gfx.canvas() gfx.color() gfx.image(c, 0, 0) -- HERE", "local c = gfx.new_canvas{ format = 'rgba16f' }")),
    "nan that a clamp hides in half": ("NaN", "1536 of 3072", {"s.frag": main_of(
        "float d = sqrt(v_uv.x - 0.5); // HERE\ngl_FragColor = vec4(clamp(vec3(d), 0.0, 1.0), 1.0);")}),
    "nan from a vertex shader": ("NaN", "'k'", "sqrt", sketch("gfx.shader(s) gfx.rect(9, 9, 20, 20)", """
        local s = gfx.new_shader{ vertex = [[varying float k; void main() {
          k = sqrt(-a_position.x); // HERE
          gl_Position = u_mvp * a_position; }]],
          fragment = [[varying float k; void main() { gl_FragColor = vec4(k, k, k, 1); }]] }""")),
    "sampler of a shader alone": ("'noise'", "test picture", "photo.png", {"s.frag": main_of(
        "gl_FragColor = texture2D(noise, v_uv);", "uniform sampler2D noise; // HERE")}),
    "channel of a toy alone": ("'iChannel1'", {"toy.glsl": """
        void mainImage(out vec4 c, in vec2 p) { c = texture(iChannel1, p / iResolution.xy); } // HERE"""}),
    "sampler behind a true flag": ("'map'", shaded(
        main_of("gl_FragColor = use_map ? texture2D(map, v_uv) + 0.2 : vec4(1);",
                "uniform bool use_map;\nuniform sampler2D map; // HERE"), "s:set('use_map', true)")),
    "misspelt in a mesh": ("the mesh has 'position'", "exactly that name", sketch(
        "gfx.draw(m) -- HERE", "local m = gfx.new_mesh{ position = { {10, 10}, {10, 40}, {50, 10} } }")),
    "canvas never shown, with a slider": ("never shown", sketch(
        f"gfx.canvas(c) -- HERE\n{VISIBLE} gfx.canvas() gfx.circle(9, 9, param.slider('size', 5, 1, 9))",
        "local c = gfx.new_canvas(32, 32)")),
    "black on black": ("black", sketch("gfx.color(0, 0, 0) -- HERE\ngfx.circle(30, 20, 10)")),
}

HEALTHY = {
    "a nan that is never used": shaded(main_of(
        "float h = sqrt(v_uv.x - 0.5);\ngl_FragColor = vec4(v_uv.x > 0.6 ? h : 0.2, 0.3, 0.4, 1.0);")),
    "a fade from black with an unused nan": {"s.frag": main_of(
        "float h = sqrt(v_uv.x - 0.5);\ngl_FragColor = vec4(vec3(v_uv.x > 0.6 ? h : 0.2) * u_time, 1.0);")},
    "a shader for depth alone": shaded(
        "void main() {}", "local c = gfx.new_canvas()",
        f"gfx.canvas(c) gfx.shader(s) {CAMERA} gfx.cube() gfx.canvas() gfx.shader() gfx.image(c:get_depth(), 0, 0)"),
    "a cut-out": shaded(main_of("if (v_uv.x < 0.9) discard;\ngl_FragColor = vec4(1.0);")),
    "a draw function in a module": {"main.lua": "require 'brush'",
                                    "brush.lua": sketch("if input.down('a') then gfx.rect(0, 0, 9, 9) end")},
    "a fade from zero": sketch("gfx.color(1, 1, 1, app.time) gfx.circle(30, 20, 10)"),
    "a late fade": sketch("gfx.color(1, 1, 1, math.max(app.time - 2, 0)) gfx.circle(30, 20, 10)"),
    "a fade in a shader": shaded(main_of("gl_FragColor = vec4(v_uv, 1.0, smoothstep(1.0, 2.0, u_time));")),
    "a flash that awaits its turn": sketch(
        f"{KEYS} {VISIBLE}\ngfx.color(1, 1, 1, flash) gfx.rect(0, 0, 64, 48)", "flash = 0"),
    "an alpha on a slider": sketch(f"{VISIBLE}\ngfx.color(1, 0, 0, param.slider('a', 0, 0, 1)) gfx.rect(0, 0, 9, 9)"),
    "a clear colour in a picker": sketch(f"{VISIBLE}\ngfx.color(param.color('c', '#ff000000'))\ngfx.rect(0, 0, 9, 9)"),
    "an opacity on a slider": shaded(
        main_of("gl_FragColor = vec4(v_uv, 1.0, opacity);", "uniform float opacity; // = 0 [0, 1]"),
        body=f"{VISIBLE}\ngfx.shader(s) gfx.rect(30, 9, 9, 9)"),
    "a fade after six seconds": sketch("gfx.color(1, 1, 1, math.max(app.time - 6, 0)) gfx.circle(30, 20, 10)"),
    "a clear solid for its depth": sketch(f"gfx.canvas(c) gfx.clear() {CAMERA} gfx.color(0, 0, 0, 0)\ngfx.cube()\n"
                                          "gfx.canvas() gfx.color() gfx.image(c:get_depth(), 0, 0)",
                                          "local c = gfx.new_canvas()"),
    "a world that a module scrolls": {
        "main.lua": sketch(f"x = move(x) gfx.translate(-x, 0) {VISIBLE}\ngfx.circle(900, 20, 9)",
                           "local move, x = require 'keys', 0"),
        "keys.lua": "return function(x) return input.down('right') and x + 5 or x end"},
    "credits that take a while": sketch("gfx.text('The end', 2, 500 - app.time * 20)"),
    "text in a scene": sketch(f"{CAMERA} gfx.text('A long line that leaves the view', -1, 0, 1)"),
    "a moon that passes behind": sketch(f"{CAMERA} gfx.sphere() gfx.rotate(app.time / 20, 0, 1, 0)\n"
                                        "gfx.translate(0, 0, 9) gfx.cube()"),
    "a card with two sides": sketch(f"{CAMERA} gfx.cull('back') gfx.rect(-1, -1, 2, 2)\n"
                                    "gfx.rotate(math.pi, 0, 1, 0) gfx.rect(-1, -1, 2, 2)"),
    "a face that is turning": sketch(f"{CAMERA} gfx.cull('back') gfx.sphere(0.3) gfx.rotate(app.time / 20, 0, 1, 0)\n"
                                     "gfx.draw(m)",
                                     "local m = gfx.new_mesh{ a_position = { {-1, 0, 0}, {0, 1, 0}, {1, 0, 0} } }"),
    "a canvas that awaits a key": sketch(
        f"gfx.canvas(c) {VISIBLE} gfx.canvas() {VISIBLE} if input.pressed('m') then gfx.image(c, 0, 0) end",
        "local c = gfx.new_canvas()"),
    "a canvas that awaits a toggle": sketch(
        f"gfx.canvas(c) {VISIBLE} gfx.canvas() {VISIBLE} if param.toggle('map', false) then gfx.image(c, 0, 0) end",
        "local c = gfx.new_canvas()"),
    "a sampler behind a false flag": shaded(
        main_of("gl_FragColor = use_map ? texture2D(map, v_uv) : vec4(1);",
                "uniform bool use_map;\nuniform sampler2D map;"), "s:set('use_map', false)",
        "gfx.shader(s) gfx.rect(0, 0, 30, 30)"),
    "a filter alone": {"s.fs": '/*{ "INPUTS": [{ "NAME": "inputImage", "TYPE": "image" }] }*/\n' + main_of(
        "gl_FragColor = IMG_THIS_PIXEL(inputImage);")},
    "a transition alone": {
        "t.glsl": "vec4 transition(vec2 p) { return mix(getFromColor(p), getToColor(p), progress); }"},
    "a buffer of its own": {"s.frag": main_of(
        "#ifdef BUFFER_0\ngl_FragColor = vec4(v_uv, 1, 1);\n#else\ngl_FragColor = texture2D(u_buffer0, v_uv);\n#endif",
        "uniform sampler2D u_buffer0;")},
    "a nan that fails a test": {"s.frag": main_of(
        "float t = sqrt(v_uv.x - 0.5);\nvec3 c = vec3(0);\nif (t > 0.0) c = vec3(t);\ngl_FragColor = vec4(c, 1);")},
    "a nan that fails a choice": {"s.frag": main_of(
        "float t = sqrt(v_uv.x - 0.5);\ngl_FragColor = vec4(t > 0.0 ? vec3(t) : vec3(0), 1);")},
    "a copy that wraps round": sketch("local x = 20 + app.time\ngfx.circle(x, 9, 5)\ngfx.circle(x + 64, 9, 5)"),
    "a toy that awaits the mouse": {"toy.glsl": "void mainImage(out vec4 c, in vec2 p) { c = iMouse / 99.0; }"},
    "data in float pixels": sketch("gfx.color(0.004) gfx.image(t, 0, 0, 9, 9)",
                                   "t = gfx.new_texture(1, 1, { format = 'rgba32f', pixels = {200, 90, 0, 1} })"),
    "an empty canvas on show": sketch(f"{VISIBLE} gfx.image(c, 0, 0)", "local c = gfx.new_canvas()"),
    "a toy's alpha": {"toy.glsl": "void mainImage(out vec4 c, in vec2 p) { c = vec4(p / iResolution.xy, 0.5, 0.0); }"},
    "alpha on the opaque screen": {"s.frag": main_of("gl_FragColor = vec4(v_uv, 0.5, 0.0);")},
    "data in floats": shaded(main_of("gl_FragColor = vec4(v_uv * 200.0, 100.0, 0.0);"),
                             "local c = gfx.new_canvas(8, 8, { format = 'rgba32f' })",
                             "gfx.canvas(c) gfx.blend('none') gfx.shader(s) gfx.rect(0, 0, 8, 8) c:get_pixel(0, 0)"),
    "bright light": sketch("""gfx.color(4, 2, 1) gfx.rect(0, 0, 9, 9)
        gfx.color(20, 20, 20) gfx.rect(9, 9, 9, 9)
        gfx.canvas(c) gfx.clear(6, 6, 6) gfx.color(60, 40, 20) gfx.circle(30, 20, 9)
        gfx.effect('tonemap') gfx.canvas() gfx.color() gfx.image(c, 0, 0)""",
                           "local c = gfx.new_canvas{ format = 'rgba16f' }"),
    "a glow": {"s.frag": main_of("gl_FragColor = vec4(vec3(2.0 / length(v_uv - 0.5)), 1.0);")},
    "a sampler that is set later": shaded(
        main_of("gl_FragColor = texture2D(noise, v_uv);", "uniform sampler2D noise;"), f"local t = {WHITE}",
        "if app.frame == 20 then s:set('noise', t) end gfx.shader(s) gfx.rect(0, 0, 64, 48)"),
    "no texture for u_texture": shaded(main_of("gl_FragColor = texture2D(u_texture, v_uv) * 0.5;")),
    "a mesh of positions alone": shaded(main_of("gl_FragColor = v_color;"), f"local m = gfx.new_mesh{{ {TRIANGLE} }}",
                                        "gfx.draw(m) gfx.shader(s) gfx.draw(m)"),
    "uniforms like built-ins": shaded(
        main_of("gl_FragColor = vec4(v_uv * u_tile / u_times, u_timer + float(u_mode) + u_tint, 1.0);",
                "uniform float u_tile, u_tint;\nuniform float u_times = 2.0;\n"
                "uniform int u_mode;\nuniform float u_timer; // = 0.5"),
        "s:set('u_tile', 2)"),
    "a few of a crowd on screen": sketch("for i = 1, 3000 do gfx.circle(3000 - i, 20, 2) end"),
    "an entrance": sketch("gfx.circle(app.time * 100 - 200, 20, 5)"),
    "a slow entrance into a scene": sketch(f"{VISIBLE}\ngfx.circle(app.time - 200, 20, 5)"),
    "a world to scroll": sketch(f"if input.down('right') then x = x - 1 end gfx.translate(x, 0) {VISIBLE}\n"
                                "gfx.rect(900, 0, 9, 9)", "x = 0"),
    "a floor that passes under the camera": sketch(f"{CAMERA} gfx.translate(0, -1, 0) gfx.plane(900, 900)"),
    "culling of the far side": sketch(f"{CAMERA} gfx.cull('back') gfx.cube()\ngfx.draw(m)", """local m = gfx.new_mesh(
        { a_position = { {0, 0}, {1, 0}, {0, 1}, {1, 1} } }, { mode = 'triangle_strip' })"""),
    "a thing behind another": sketch(f"{CAMERA} gfx.cube(3)\ngfx.cube(1)"),
    "a world that scrolls without a transform": sketch(
        f"if {KEYS} then x = x + 5 end {VISIBLE}\ngfx.rect(5000 - x, 9, 9, 9)", "x = 0"),
    "a colour table that a key changes": sketch(
        f"if {KEYS} then flash[4] = 1 end {VISIBLE}\ngfx.color(flash) gfx.rect(0, 0, 9, 9)", "flash = {1, 1, 1, 0}"),
    "a solid just outside an orbit": sketch("gfx.orbit() gfx.sphere() gfx.translate(7, 0, 0)\ngfx.cube()"),
    "an empty bar": sketch(f"{VISIBLE}\ngfx.rect(2, 30, 0, 5)"),
    "a simulation that feeds the picture": sketch(
        f"gfx.canvas(b) gfx.image(a, 0, 0) {VISIBLE}\ngfx.canvas(c) gfx.image(a, 0, 0)\n"
        "gfx.canvas() gfx.image(c, 0, 0) a, b = b, a",
        "local a, b, c = gfx.new_canvas(), gfx.new_canvas(), gfx.new_canvas()"),
    "canvases that are read, saved or captured": sketch(
        f"gfx.canvas(a) {VISIBLE} a:get_pixel(1, 1)\n"
        f"gfx.canvas(b) {VISIBLE} if app.frame == 30 then b:save('b.png') end\n"
        f"gfx.canvas(c) {VISIBLE} t:capture() gfx.canvas() gfx.image(t, 0, 0)",
        "local a, b, c, t = gfx.new_canvas(), gfx.new_canvas(), gfx.new_canvas(), gfx.new_texture(64, 48)"),
    "a canvas for its depth": sketch(f"gfx.canvas(c) gfx.clear() {CAMERA} gfx.cube() gfx.canvas()\n"
                                     "gfx.image(c:get_depth(), 0, 0)", "local c = gfx.new_canvas()"),
    "a canvas shown before it is drawn": sketch(f"gfx.image(c, 0, 0) gfx.canvas(c) {VISIBLE}", "c = gfx.new_canvas()"),
    "pushes across functions": sketch(f"begin() {VISIBLE} finish()",
                                      "function begin() gfx.push() end\nfunction finish() gfx.pop() end"),
    "objects made once": sketch(f"t = t or {WHITE}\nif #list < 20 then list[#list + 1] = {WHITE} end\n"
                                "gfx.image(t, 9, 9, 9, 9)", "list = {}"),
    "a load in every frame": shaded(main_of("gl_FragColor = vec4(v_uv, 0.5, 1.0);"),
                                    body="gfx.effect(gfx.load_shader('s.frag'))"),
    "a clear after a capture": sketch(f"{VISIBLE} t:capture() gfx.clear() gfx.image(t, 0, 0)",
                                      "local t = gfx.new_texture(64, 48)"),
    "a picture that is kept": f"app.window{{ clear = false }} {VISIBLE}",
    "a painting that awaits the mouse": sketch("if input.down('mouse_left') then gfx.circle(9, 9, 9) end"),
    "bright light for an empty list": sketch(
        f"gfx.color(60, 40, 30) gfx.canvas(c) for _ in pairs{{}} do gfx.cube() end gfx.canvas()\n{VISIBLE}",
        "local c = gfx.new_canvas{ format = 'rgba16f' }"),
    "black on white": sketch("gfx.clear(1, 1, 1) gfx.color(0, 0, 0) gfx.circle(30, 20, 10)"),
}


@pytest.mark.parametrize("name", FAULTY)
def test_a_fault_gets_one_warning_at_its_line(tmp_path, name):
    *words, files = FAULTY[name]
    report = check(tmp_path, files)
    assert report["errors"] == []
    assert [(warning["file"], warning["line"]) for warning in report["warnings"]] == marked(files), report
    assert all(word in report["warnings"][0]["message"] for word in words), report


@pytest.mark.parametrize("line, rest", [
    ("gfx.color(255, 0, 0) gfx.rect(5, 5, 20, 20)", ""),
    ("gfx.color(255, 0, 0)", "gfx.rect(5, 5, 20, 20)"),
    ("gfx.color(250, 128, 30)", ""),
    ("gfx.push() gfx.color(255, 0, 0) gfx.rect(5, 5, 20, 20) gfx.pop()", ""),
    ("gfx.color(1, 0, 0, 0) gfx.rect(5, 5, 20, 20)", ""),
    ("gfx.color(0 / 0, 0, 0) gfx.rect(5, 5, 20, 20)", ""),
    ("gfx.clear(20, 20, 30)", ""),
    (f"{CAMERA} gfx.light{{ color = {{255, 240, 200}} }} gfx.cube()", ""),
    ("gfx.blend('multiply') gfx.rect(5, 5, 20, 20)", ""),
    (f"{CAMERA} gfx.depth('greater') gfx.cube()", ""),
    ("gfx.rect(500, 5, 20, 20)", ""),
    ("gfx.push()", VISIBLE),
])
def test_the_same_mistake_on_two_lines_is_reported_at_each(tmp_path, line, rest):
    warnings = check(tmp_path, f"function draw()\n{line}\n{line}\n{rest}\nend")["warnings"]
    assert [warning["line"] for warning in warnings] == [2, 3], warnings


@pytest.mark.parametrize("setter", ["gfx.color(255, 0, 0)", "gfx.color(1, 0, 0, 0)", "gfx.color(0 / 0, 0, 0)",
                                    "gfx.color(0)", "gfx.blend('multiply')", "gfx.depth('greater')"])
def test_two_lines_that_share_a_draw_call_are_both_reported(tmp_path, setter):
    code = f"function draw()\n{setter} box()\n{setter} box()\nend\nfunction box() gfx.rect(5, 5, 20, 20) end"
    warnings = check(tmp_path, code)["warnings"]
    assert [warning["line"] for warning in warnings] == [2, 3], warnings


@pytest.mark.parametrize("name", HEALTHY)
def test_a_healthy_sketch_gets_no_warning(tmp_path, name):
    assert check(tmp_path, HEALTHY[name]) == {"errors": [], "warnings": []}


# These read what their own vertex shaders or sketches give them, and are checked through their sketches.
PAIRED = ("halo.frag", "land.frag", "multitexture.frag", "particles.frag", "tint.frag")
SHADERS = [path for pattern in ("*.frag", "*.fs", "*.glsl") for path in (ROOT / "shaders/examples").rglob(pattern)
           if "void main" in path.read_text() and path.name not in PAIRED]
EXAMPLES = [*ROOT.glob("scripts/*.lua"), *ROOT.glob("templates/*/main.lua"),
            *ROOT.glob("scripts/assets/*.obj"), *ROOT.glob("shaders/effects/*.fs"),
            *SHADERS]


@pytest.mark.parametrize("path", sorted(EXAMPLES), ids=lambda path: path.name)
def test_every_example_is_healthy(path):
    done = run("check", path, "--size", "320x180")
    assert done.stdout.startswith(f"{path}: nothing found") and done.stderr == ""
    assert "black" not in done.stdout or path in SHADERS  # which may be black without its sketch


def test_the_built_in_effects_are_healthy_in_a_sketch(tmp_path):
    effects = "\n".join(f"gfx.effect('{path.stem}')" for path in ROOT.glob("shaders/effects/*.fs"))
    body = f"gfx.canvas(c) gfx.clear() {VISIBLE}\n{effects}\ngfx.canvas() gfx.image(c, 0, 0)\n{effects}"
    assert check(tmp_path, sketch(body, "local c = gfx.new_canvas()")) == {"errors": [], "warnings": []}


@pytest.mark.parametrize("files, word", [
    ("\nlocal x = = 1 -- HERE", "unexpected symbol"),
    (sketch("if app.frame == 3 then error('late') end -- HERE"), "late"),
    (sketch("while true do end -- HERE"), "endless"),
    (sketch("while true do for i = 1, 1e6 do end gfx.rect(0, 0, 9, 9) end -- HERE"), "endless"),
    ({"s.frag": main_of("gl_FragColor = missing; // HERE")}, "missing"),
])
def test_an_error_is_in_the_json(tmp_path, files, word):
    report = check(tmp_path, files, "--timeout", 1 if word == "endless" else 60, status=1)
    assert [(error["file"], error["line"]) for error in report["errors"]] == marked(files)
    assert word in report["errors"][0]["message"]
    assert report["warnings"] == []


def test_examining_takes_none_of_the_gpu_memory_allowed(tmp_path):
    # The canvas takes 4 MB, and floats of its size would take 16.
    files = shaded(main_of("gl_FragColor = vec4(sqrt(v_uv.x - 2.0)); // HERE"), "local c = gfx.new_canvas(1000, 1000)",
                   "gfx.canvas(c) gfx.shader(s) gfx.rect(0, 0, 9, 9) gfx.shader() gfx.canvas() gfx.image(c, 0, 0)")
    report = check(tmp_path, files, "--max-gpu-memory", 12)
    assert [(warning["file"], warning["line"]) for warning in report["warnings"]] == marked(files)


def test_a_black_picture_with_no_known_cause_is_called_black(tmp_path):
    write(tmp_path, {"main.lua": HEALTHY["a painting that awaits the mouse"]})
    assert "the picture is black" in run("check", "main.lua", "--size", "64x48", cwd=tmp_path).stdout


def test_a_folder_stands_for_its_main_file(tmp_path):
    write(tmp_path, {"art/main.lua": "\nlocal function draw() end"})
    report = json.loads(run("check", "art", "--json", "--size", "64x48", cwd=tmp_path).stdout)
    assert [(warning["file"], warning["line"]) for warning in report["warnings"]] == [("art/main.lua", 2)]


def test_a_missing_file_is_in_the_json(tmp_path):
    report = json.loads(run("check", "absent.lua", "--json", cwd=tmp_path, status=1).stdout)
    assert [error["file"] for error in report["errors"]] == ["absent.lua"]


def test_the_json_survives_prints_and_any_bytes(tmp_path):
    report = check(tmp_path, r"""print('{') io.write('[') os.execute('echo child') error('"\\\1\255é')""", status=1)
    assert report["errors"][0]["message"] == '"\\\1\ufffdé'


def test_a_failing_exit_is_an_error(tmp_path):
    assert "status 3" in check(tmp_path, sketch("os.exit(3)"), status=1)["errors"][0]["message"]


def test_without_json_a_warning_shows_its_source_and_advice(tmp_path):
    write(tmp_path, {"é a.lua": "\ufefffunction draw()\r\n  gfx.color(255, 0, 0)\r\n  gfx.rect(0, 0, 9, 9)\r\nend\r\n"})
    done = run("check", "é a.lua", "--size", "64x48", cwd=tmp_path)
    place, source, advice = done.stderr.splitlines()
    assert place.startswith("é a.lua:2: warning: ")
    assert (source, done.stdout) == ("    2 |   gfx.color(255, 0, 0)", "")
    assert "divide by 255" in advice


def test_examining_changes_no_pixel(tmp_path):
    fragment = main_of("gl_FragColor = texture2D(u_texture, v_uv) * 0.7 + vec4(v_uv, sqrt(v_uv.x - 0.5), 0.3) * 0.2;")
    files = shaded(fragment, "local c = gfx.new_canvas()", f"""
        gfx.push() gfx.canvas(c) gfx.blend('screen') gfx.shader(s) gfx.image(c, 1, 0) gfx.image(c, 0, 1) gfx.pop()
        gfx.image(c, 0, 0) gfx.text('Hi', 2, 2) {CAMERA} gfx.color(1, 0.5, 0.2, 0.5) gfx.sphere() gfx.cube(1.5)
        if app.frame == 7 then gfx.save('frame.png') end""")
    assert check(tmp_path, files)["warnings"]
    examined = (tmp_path / "frame.png").read_bytes()
    run("render", "main.lua", "--size", "64x48", "--frame", 7, "-o", "out.png", cwd=tmp_path)
    assert (tmp_path / "frame.png").read_bytes() == examined
