-- A million particles that a rule moves and colours, in a steady stream.
local system = gfx.new_particles({ count = 1000000, life = 4, area = { 1280, 720 }, position = { 640, 360 }, size = 1,
  step = "velocity.xy = rotate(velocity.xy, dt); color.rg = position.xy / 1280.0;" })
system:update(4)

function update(dt) system:update(dt) end

function draw() gfx.draw(system) end
