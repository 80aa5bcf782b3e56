-- Shadow mapping. The scene is drawn twice: from the sun for its depth alone, then from the eye. Drag to orbit.
local style = require("lib.style")

local sunlit = gfx.load_shader("../shaders/examples/sunlit.frag")
local shadow_map = gfx.new_canvas(1024, 1024, { format = "r8" })

local function draw_scene()
  gfx.push()
  gfx.rotate(app.time * 0.15, 0, 1, 0)
  style.place(style.paper, vec3(0, -0.15, 0), 1, gfx.cylinder, 4.7, 0.3)
  for i = 0, 23 do
    local turn = i / 24 * 2 * math.pi
    local height = 1.3 + 0.7 * math.sin(2 * turn + app.time * 0.8)
    gfx.push()
    gfx.rotate(turn, 0, 1, 0)
    style.place(style.ramp(math.abs(i / 12 - 1)), vec3(3.2, height / 2, 0), vec3(0.45, height, 0.24), gfx.cube)
    gfx.pop()
  end
  gfx.translate(0, 1.75, 0)
  style.place(style.amber, vec3(0), 1, gfx.sphere, 0.6)
  for ring, color in ipairs { style.coral, style.paper } do
    gfx.rotate(0.9 + app.time * 0.5, ring - 1, 0, 2 - ring)
    style.place(color, vec3(0), 1, gfx.torus, 1.9 - 0.45 * ring, 0.11)
  end
  gfx.pop()
end

function draw()
  local sun = vec3(param.slider("sun x", -0.8, -1, 1), param.slider("sun height", 0.7, 0.3, 2), 0.35):normalize()
  gfx.canvas(shadow_map)
  gfx.clear()
  gfx.ortho(-5.2, 5.2, -4, 5, 4, 16)
  gfx.look_at(sun * 10, vec3(0))
  gfx.depth("less")
  sunlit:set { u_sun = sun, u_sun_matrix = gfx.get_matrix("mvp"), u_shadow_map = shadow_map:get_depth() }
  draw_scene()

  gfx.canvas()
  style.backdrop()
  gfx.orbit { distance = 16.5, pitch = 0.55 }
  style.perspective(math.rad(27))
  gfx.shader(sunlit)
  draw_scene()
  gfx.shader()
  style.caption("Shadows", "A canvas's depth as a shadow map")
end
