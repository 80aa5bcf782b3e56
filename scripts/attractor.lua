-- A strange attractor, made for tuning. Move the sliders until you like it, and Save to source keeps what you found.
local style = require("lib.style")

app.window { samples = 1 }

local orbit = gfx.new_shader { vertex = '#include "../shaders/examples/attractor/orbit.vert"' }
local develop = gfx.load_shader("../shaders/examples/attractor/develop.frag")
local film = gfx.new_canvas { format = "rgba16f" }

-- Moving a slider that the top level reads runs the top level again, which makes a new mesh.
local count = 1000 * param.slider("points (k)", 200, 20, 1000, 20)
local starts = {}
for i = 1, 2 * count do starts[i] = 2 * math.random() - 1 end
local cloud = gfx.new_mesh({ a_position = gfx.new_buffer("vec2", starts) }, { mode = "points" })

function draw()
  local shape = vec4(
    param.slider("a", -1.7, -3, 3),
    param.slider("b", 1.8, -3, 3),
    param.slider("c", -1.9, -3, 3),
    param.slider("d", -0.4, -3, 3))
  if param.toggle("drift", true) then
    shape = shape + 0.15 * vec4(math.sin(app.time * 0.7), math.sin(app.time * 0.5), math.sin(app.time), 0)
  end
  orbit:set {
    u_shape = shape,
    u_de_jong = param.choice("family", { "Clifford", "de Jong" }) == "de Jong",
    u_slow = param.color("slow", "#ff9a30"),
    u_middle = param.color("middle", "#f0406e"),
    u_fast = param.color("fast", "#3c6cff"),
  }

  gfx.canvas(film)
  gfx.clear()
  local width, height = film:get_size()
  local zoom = math.min(width / 960, height / 540)
  gfx.translate(width * 0.42, height * 0.46) -- clear of the inspector and the caption
  gfx.scale(285 * zoom, 205 * zoom)
  gfx.blend("add")
  gfx.shader(orbit)
  gfx.draw(cloud)

  gfx.canvas()
  gfx.shader()
  style.backdrop()
  gfx.blend("screen")
  develop:set("u_weight", 1e5 * zoom * zoom / count)
  gfx.shader(develop)
  gfx.image(film, 0, 0, app.width, app.height)
  gfx.shader()
  gfx.blend()
  style.caption("Attractor", "Sliders, colours and a menu   ·   F1 shows and hides them")
end
