-- A compute shader steers the birds in storage buffers, and the same buffers place the instances that draw them.
-- Hold the mouse button to scatter them.
local style = require("lib.style")

if not gfx.supports("compute") then
  function draw()
    style.backdrop()
    style.stage()
    style.label("This example needs compute shaders, which come with OpenGL 4.3.", 0, 0, 20)
  end
  return
end

local COUNT, GROUP = 2560, 64
local steer = gfx.load_shader("../shaders/examples/flock/steer.comp")
local paint = gfx.load_shader("../shaders/examples/flock/bird.vert", "../shaders/examples/tint.frag")
local HEAD_START = 1.5 -- seconds that the first frame runs, so the flock is already in flight
local clock = -HEAD_START

-- Each item of a buffer is a bird's position and velocity. A step reads one buffer and writes the other.
local function new_flock()
  local birds = gfx.new_buffer("vec4", COUNT)
  local half = { { 1, 0 }, { -0.6, 0 }, { 0.3, 0.2 }, { 0.55, 0 }, { -0.15, 0 }, { 0.3, 0.6 },
    { 0.3, 0.6 }, { 0, 0.25 }, { -0.55, 1.3 }, { 0, 0 }, { -0.55, 0 }, { -1.1, 0.3 } }
  for i = 1, #half do table.insert(half, { half[i][1], -half[i][2] }) end
  return { birds = birds, mesh = gfx.new_mesh({ a_position = half, a_bird = birds }, { instanced = { "a_bird" } }) }
end

local now, before = new_flock(), new_flock()

function update()
  local hawk = (vec2(input.mouse()) - vec2(app.width, app.height) / 2) / style.zoom()
  steer:set { u_hawk = hawk, u_fear = input.down("mouse_left") and 1 or 0 }
  clock = math.max(clock, app.time - HEAD_START)
  while clock < app.time do
    local step = math.min(app.time - clock, 0.05)
    now, before = before, now
    steer:set { Before = before.birds, Now = now.birds, u_clock = clock, u_step = step }
    steer:dispatch(COUNT // GROUP)
    clock = clock + step
  end
end

function draw()
  style.backdrop()
  style.stage()
  paint:set("u_count", COUNT)
  gfx.shader(paint)
  gfx.draw_instanced(now.mesh, COUNT)
  gfx.shader()
  style.caption("Flock", COUNT .. " birds, steered by a compute shader   ·   Press to scatter them")
end
