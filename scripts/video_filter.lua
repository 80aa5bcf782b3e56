-- A clip is printed in three inks as it plays. Drag to move the edge of the page, and hold C to print the camera.
local style = require("lib.style")

local clip = gfx.load_video("assets/lamp.webm")
local edge = 0.36

function update()
  if input.down("mouse_left") then edge = input.mouse() / app.width end
end

function draw()
  local video = input.down("c") and input.camera() or clip
  local width, height = video:get_size()
  local scale = math.max(app.width / width, app.height / height)
  gfx.image(video, (app.width - width * scale) / 2, (app.height - height * scale) / 2, width * scale, height * scale)
  gfx.effect("../shaders/examples/halftone.fs", { edge = edge })
  style.caption("Video filter", "A clip under a halftone screen")
end
