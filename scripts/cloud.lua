-- A volumetric cloud. One shader bakes its density into a 3D texture, layer by layer, and another marches through it.
-- Drag to orbit.
local style = require("lib.style")

local SIZE = 64
local bake = gfx.load_shader("../shaders/examples/cloud/bake.frag")
local march = gfx.load_shader("../shaders/examples/cloud/march.frag")

local cloud = gfx.new_volume(SIZE, SIZE, SIZE, { format = "rg16f", wrap = "repeat" })
for layer = 0, SIZE - 1 do
  gfx.canvas(cloud, layer)
  gfx.effect(bake, { u_depth = (layer + 0.5) / SIZE })
end

function draw()
  gfx.orbit { distance = 2.9, pitch = -0.08, yaw = app.time * 0.12 }
  style.perspective(math.rad(30))
  gfx.effect(march, { u_cloud = cloud, u_unproject = gfx.get_matrix("mvp"):inverse() })
  style.caption("Cloud", "Ray marching through a 3D texture")
end
