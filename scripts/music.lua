-- A tune drives everything: its spectrum makes the rays, its wave the ring, and each beat a ripple. Hold M to hear
-- the microphone in its place.
local style = require("lib.style")

local RAYS, RADIUS = 56, 112
local song = app.load_sound("assets/night_drive.ogg")
song:play { loop = true }

local ripples = {}

local function source() return input.down("m") and input.microphone() or song end

function update()
  song:set_volume(source() == song and param.slider("volume", 0.8, 0, 1) or 0)
  if source():beat() then table.insert(ripples, { born = app.time, strength = source():level() }) end
  if ripples[1] and app.time - ripples[1].born > 2 then table.remove(ripples, 1) end
end

local function draw_ripples(radius)
  gfx.outline(true)
  for _, ripple in ipairs(ripples) do
    local age = math.min((app.time - ripple.born) / 2, 1)
    gfx.color(style.ramp(age), math.min(ripple.strength * 2.5, 0.6) * (1 - age) ^ 2)
    gfx.line_width(1 + 2 * (1 - age))
    gfx.circle(0, 0, radius + 460 * math.ease("out_cubic", age))
  end
  gfx.outline(false)
end

-- The bass is at the bottom, and the two sides mirror each other.
local function draw_rays(bands, radius)
  local reach = param.slider("reach", 190, 40, 300)
  gfx.line_width(3.6)
  for ray = 1, RAYS do
    local along = (ray - 0.5) / RAYS
    local length = 3 + reach * (bands[ray + 6] * (0.9 + 0.8 * along)) ^ 2.5
    gfx.color(style.ramp(along))
    for side = -1, 1, 2 do
      local direction = vec2(0, 1):rotate(side * along * math.pi)
      local from, to = direction * radius, direction * (radius + length)
      gfx.line(from.x, from.y, to.x, to.y)
    end
  end
end

local function draw_wave(samples, radius)
  local points = {}
  for i = 1, #samples, 4 do
    local along = (i - 1) / (#samples - 4)
    table.insert(points, vec2((2 * along - 1) * radius, samples[i] * radius * 1.2 * math.sin(along * math.pi)))
  end
  gfx.color(style.paper)
  gfx.line_width(2)
  gfx.line(points)
end

function draw()
  local sound = source()
  local radius = RADIUS + 45 * sound:level()
  gfx.effect("../shaders/examples/halo.frag", { u_sound = sound:texture() })
  style.stage()
  gfx.line_cap("round")
  draw_ripples(radius)
  draw_rays(sound:spectrum(RAYS + 10), radius)
  gfx.color(style.night)
  gfx.circle(0, 0, radius - 9)
  draw_wave(sound:waveform(1024), radius - 20)
  style.caption("Music", "Spectrum, waveform and beats")
end
