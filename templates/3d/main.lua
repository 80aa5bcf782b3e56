-- A ball over a pond of blocks. Drag to orbit and scroll to zoom. Change anything here, and save.
local RADIUS = 12 -- of the pond, in blocks
local DEEP, CREST = vec3(0.2, 0.2, 0.6), vec3(0.3, 1, 0.85)

local phase = 0 -- keeps its value when you save

function update(dt)
  phase = phase + dt * param.slider("speed", 2, 0, 6)
end

local function block(x, y, z)
  gfx.push()
  gfx.translate(x, y, z)
  gfx.scale(0.9, 2, 0.9)
  gfx.cube()
  gfx.pop()
end

function draw()
  gfx.clear("#0c0f20")
  gfx.orbit { distance = 30, yaw = 0.6 + phase / 30, pitch = 0.5 }
  gfx.light { direction = { -1, -3, -2 }, color = 0.8, ambient = 0.3 }

  local swell = param.slider("swell", 1, 0, 3)
  for x = -RADIUS, RADIUS do
    for z = -RADIUS, RADIUS do
      local distance = math.sqrt(x * x + z * z)
      if distance < RADIUS + 0.5 then
        local wave = math.cos(distance * 0.7 - phase)
        gfx.color(DEEP:mix(CREST, 0.5 + 0.5 * wave))
        block(x, swell * wave, z)
      end
    end
  end

  gfx.translate(0, 4.5 + swell * math.cos(phase), 0)
  gfx.color("#fa6e6a")
  gfx.sphere(2)
end
