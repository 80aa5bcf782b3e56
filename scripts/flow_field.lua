-- A million particles in a flow field. Their rule is in GLSL, so they cost no Lua: edit it while they run.
local style = require("lib.style")

local zoom = math.min(style.zoom(), 1) -- a window too small to show them all gets fewer
local flow = gfx.new_particles { count = 1 + 999999 * zoom ^ 2, life = 3, speed = 0, size = 1 / zoom,
  colors = { "#fff0", "#fff2", "#fff3", "#fff2", "#fff0" }, step = "assets/flow_field.glsl" }

function update(dt)
  if app.frame == 0 then -- a head start, so that the first picture is not empty
    for _ = 1, 12 do flow:update(0.25) end
  end
  flow:update(dt)
end

function draw()
  style.backdrop()
  style.stage()
  gfx.blend("add")
  gfx.draw(flow)
  gfx.blend()
  gfx.effect("bloom", { threshold = 0.45 })
  style.caption("Flow field", "Up to a million particles, moved by a few lines of GLSL")
end
