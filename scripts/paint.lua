-- Paint with ink that drifts in water. Drag the time bar back, and the same strokes replay under your edits.
local style = require("lib.style")

app.window { samples = 1 }

local drift = gfx.load_shader("../shaders/examples/paint/drift.frag")
local show = gfx.load_shader("../shaders/examples/paint/show.frag")
local water = gfx.new_canvas { format = "rgba16f" }

local BRISTLES, WIDTH = 18, 40
local HEAD_START = 3 -- seconds that the first frame runs, so there is ink from the start
local clock = -HEAD_START
local brush, has_painted = nil, false

-- Where the brush goes while nobody holds it.
local function wander(time)
  return vec2(330 * math.sin(time * 1.7 + 0.6) + 40 * math.sin(time * 0.6), 140 * math.sin(time * 3.1 + 0.4) - 25)
end

-- Each bristle leaves a thread, and they twist about the brush as it goes.
local function bristle(index, time)
  local angle = index * 2.4 + time * 2
  return vec2(math.cos(angle), math.sin(angle)) * WIDTH * math.sqrt(index / BRISTLES)
end

local function paint(from, to, step)
  style.stage()
  gfx.blend("add")
  gfx.line_width(2.5 * style.zoom())
  for index = 1, BRISTLES do
    local start, finish = from + bristle(index, clock - step), to + bristle(index, clock)
    local color = style.ramp(0.5 + 0.55 * math.sin(clock * 1.7 + index * 0.07))
    gfx.color(color * color * color)
    gfx.line(start.x, start.y, finish.x, finish.y)
  end
end

local function flow(step)
  gfx.canvas(water)
  gfx.blend("none")
  gfx.color(1, 1, 1)
  gfx.shader(drift)
  drift:set { u_clock = clock, u_step = step, u_current = param.slider("current", 1, 0, 4), u_fade = 0.22 }
  gfx.image(water, 0, 0, app.width, app.height)
  gfx.shader()
end

local function aim(time)
  if input.down("mouse_left") then
    has_painted = true
    return (vec2(input.mouse()) - vec2(app.width, app.height) / 2) / style.zoom()
  end
  if not has_painted then return wander(time) end
end

function draw()
  if input.pressed("mouse_left") then brush = nil end
  clock = math.max(clock, app.time - HEAD_START)
  while clock < app.time do
    local step = math.min(app.time - clock, 0.2)
    flow(step)
    local parts = has_painted and 1 or math.ceil(step * 100)
    local finish = clock + step
    for part = parts - 1, 0, -1 do
      clock = finish - step * part / parts
      local target = aim(clock)
      if brush and target then paint(brush, target, step / parts) end
      brush = target
    end
  end

  gfx.canvas()
  style.backdrop()
  gfx.blend("add")
  gfx.color(1, 1, 1)
  gfx.shader(show)
  gfx.image(water, 0, 0, app.width, app.height)
  gfx.shader()
  gfx.blend()
  style.caption("Paint", "Feedback   ·   Drag to paint, then rewind")
end
