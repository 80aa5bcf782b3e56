-- A sunflower of dots. Change a number or a colour, and save: the picture follows without starting again.
local SEEDS = 900
local TURN = math.rad(137.5) -- from one seed to the next. Try 137.3, or 99.5

local phase = 0 -- keeps its value when you save

function update(dt)
  phase = phase + dt * param.slider("speed", 1.5, 0, 6)
end

function draw()
  gfx.clear("#0c0f20")
  gfx.translate(app.width / 2, app.height / 2)
  gfx.scale(math.min(app.width, app.height) / 720) -- so that it fits any window
  gfx.rotate(phase / 20)

  local heart, rim = param.color("heart", "#ffc15e"), param.color("rim", "#e0409a")
  for seed = 1, SEEDS do
    local reach, angle = math.sqrt(seed / SEEDS), seed * TURN
    local wave = 0.5 + 0.5 * math.sin(reach * 11 - phase + math.cos(angle * 5))
    gfx.color(heart:mix(rim, reach))
    gfx.circle(330 * reach * math.cos(angle), 330 * reach * math.sin(angle), 2 + 7 * wave)
  end
end
