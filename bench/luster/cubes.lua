local g = gfx
local list = require("points")(10000)

function draw()
  local time = app.time
  g.perspective(math.rad(60))
  g.look_at(0, 0, 650, 0, 0, 0)
  for i = 1, #list do
    local p = list[i]
    g.push()
    g.translate(p.x - 640, p.y - 360, 0)
    g.rotate(time + i, 1, 1, 0)
    g.color(p.k, 0.5, 1, 1)
    g.cube(5)
    g.pop()
  end
end
