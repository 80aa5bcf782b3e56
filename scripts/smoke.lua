-- A fluid on float canvases, each of which is read while it is drawn into. Five jets stir it, and so does dragging.
local style = require("lib.style")

app.window { samples = 1 }

local function pass(name) return gfx.load_shader("../shaders/examples/smoke/" .. name .. ".frag") end
local carry, puff, relax, project, show = pass("carry"), pass("puff"), pass("relax"), pass("project"), pass("show")

-- Velocity is in cells of this grid a second. The smoke that rides on it is finer.
local GRID = vec2(128, 72)
local velocity = gfx.new_canvas(GRID.x, GRID.y, { format = "rg32f" })
local pressure = gfx.new_canvas(GRID.x, GRID.y, { format = "r32f" })
local smoke = gfx.new_canvas(GRID.x, GRID.y, { format = "rgba32f", scale = 5 })
local HEAD_START = 2.1 -- seconds that the first frame runs, so there is smoke from the start
local clock = -HEAD_START

local function run(shader, target, uniforms)
  gfx.canvas(target)
  gfx.blend("none")
  gfx.shader(shader)
  shader:set(uniforms)
  gfx.image(target, 0, 0)
end

local function add(target, position, radius, amount)
  gfx.canvas(target)
  gfx.blend { src = "one", dst = "one" }
  gfx.shader(puff)
  puff:set("u_amount", amount)
  gfx.scale(target:get_size() / GRID.x)
  gfx.rect(position.x - radius, position.y - radius, 2 * radius, 2 * radius)
end

local function blow(position, push, color)
  add(velocity, position, 5, vec4(push.x, -push.y, 0, 0))
  add(smoke, position, 4.5, vec4(color, 0))
end

local function simulate(step)
  for jet, color in ipairs { style.coral, style.sky, style.amber, style.violet, style.teal } do
    local angle = jet * 2 * math.pi / 5 + clock * 0.25
    local aim = angle + 0.3 + 0.5 * math.sin(clock * 2.2 + jet * 2)
    local position = GRID / 2 + vec2(math.cos(angle), math.sin(angle)) * GRID * 0.36
    local thickness = 11 + 9 * math.sin(clock * 14 + jet)
    blow(position, vec2(math.cos(aim), math.sin(aim)) * -520 * step, color * color * thickness * step)
  end
  for _ = 1, 8 do run(relax, pressure, { u_velocity = velocity }) end
  run(project, velocity, { u_pressure = pressure, u_clock = clock, u_step = step })
  run(carry, smoke, { u_velocity = velocity, u_step = step, u_fade = 0.55 })
  run(carry, velocity, { u_velocity = velocity, u_step = step, u_fade = 0.35 })
end

function draw()
  -- The grid covers the window, and is cropped where their shapes differ.
  local window = vec2(app.width, app.height)
  local cell = math.max((window / GRID):unpack())
  local corner = (window - GRID * cell) / 2

  local drag = vec2(input.drag()) / cell
  if drag:length() > 0 then
    blow((vec2(input.mouse()) - corner) / cell, drag * 20, style.paper * 0.4 * math.min(drag:length(), 1))
  end
  clock = math.max(clock, app.time - HEAD_START)
  while clock < app.time do
    local step = math.min(app.time - clock, 0.075)
    simulate(step)
    clock = clock + step
  end

  gfx.canvas()
  gfx.blend()
  gfx.shader(show)
  gfx.image(smoke, corner.x, corner.y, (GRID * cell):unpack())
  gfx.shader()
  style.caption("Smoke", "Float canvases   ·   Drag to stir")
end
