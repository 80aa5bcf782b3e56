std = "lua54"
max_line_length = 120
-- The reload cases are broken on purpose.
exclude_files = { "build", "tests/reload/cases" }

stds.luster = { read_globals = { "gfx", "app", "input", "param", "vec2", "vec3", "vec4", "mat4",
  math = { fields = { "noise", "mix", "clamp", "smoothstep", "remap", "ease", "gaussian" } } } }

-- A sketch defines, and Luster calls, `update` and `draw`.
local sketch = { std = "+luster", globals = { "update", "draw" } }
files["scripts"] = sketch
files["templates"] = sketch
files["bench"] = sketch
files["bench/love"] = { std = "luajit+love" }
files["bench/luster/floor.lua"] = { globals = { "gfx" } }
-- Tests also read a sketch's globals from outside, so one may look unused (131).
files["tests"] = { std = "+luster", allow_defined_top = true, globals = sketch.globals, ignore = { "131" } }
