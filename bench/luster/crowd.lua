-- A hundred copies of a skinned character, each in a pose of its own.
local walker = gfx.load_model("../../scripts/assets/walker.glb")

function draw()
  gfx.perspective(0.8)
  gfx.look_at(0, 9, 14, 0, 0, 0)
  for i = 0, 99 do
    walker:pose("walk", app.time + i * 0.07, "wave", app.time, i / 99)
    gfx.push()
    gfx.translate(i % 10 - 4.5, 0, i // 10 - 4.5)
    gfx.draw(walker)
    gfx.pop()
  end
end
