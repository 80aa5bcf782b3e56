-- A fountain of sparks. Hold the mouse button to carry it, and press Space for a burst. Change anything, and save.
local sparks = gfx.new_particles {
  count = 20000,
  life = { 1.5, 3 },
  spread = 0.35,
  speed = { 520, 900 },
  gravity = { 0, 520 },
  drag = 0.4,
  size = { 5, 4, 2 }, -- from birth to death, as are the colours
  colors = { "#fff0c040", "#ffb040c0", "#fa4e6ac0", "#7a5bff90", "#3060ff00" },
}

local phase = 0 -- keeps its value when you save

local function spray(dt)
  phase = phase + dt * param.slider("sway", 2.5, 0, 10)
  sparks:set { direction = { 0.4 * math.sin(phase), -1 }, rate = param.slider("rate", 4000, 0, 6000) }
  sparks:update(dt)
end

local function zoom() return app.height / 720 end

function update(dt)
  local x, y = input.mouse()
  sparks:set { position = input.down("mouse_left") and { (x - app.width / 2) / zoom(), y / zoom() } or { 0, 680 } }
  if input.pressed("space") then sparks:emit(3000) end
  if app.frame == 0 then -- a head start, so that the first picture is not empty
    for _ = 1, 150 do spray(1 / 60) end
  end
  spray(dt)
end

function draw()
  gfx.clear("#0c0f20")
  gfx.translate(app.width / 2, 0)
  gfx.scale(zoom())
  gfx.blend("add")
  gfx.draw(sparks)
  gfx.effect("bloom", { threshold = 0.4 })
end
