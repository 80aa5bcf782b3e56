-- Tessellated terrain: flat patches that gain triangles as the camera nears. Click to look round, and fly with W, A, S
-- and D or a controller. Esc frees the pointer.
local style = require("lib.style")

if not gfx.supports("tessellation") then
  function draw()
    style.backdrop()
    style.stage()
    style.label("This example needs tessellation, which comes with OpenGL 4.0.", 0, 0, 20)
  end
  return
end

local FOLDER, REACH = "../shaders/examples/terrain/", 16
local sky = gfx.load_shader(FOLDER .. "sky.frag")
local land = gfx.load_shader { vertex = FOLDER .. "land.vert", tess_control = FOLDER .. "land.tesc",
  tess_evaluation = FOLDER .. "land.tese", fragment = FOLDER .. "land.frag" }

local corners = {}
for x = -REACH, REACH - 1 do
  for z = -REACH, REACH - 1 do
    for _, corner in ipairs { vec2(0, 0), vec2(1, 0), vec2(1, 1), vec2(0, 1) } do
      corners[#corners + 1] = corner + vec2(x, z)
    end
  end
end
local patches = gfx.new_mesh({ a_position = corners }, { mode = "patches", patch = 4 })

local eye, yaw, pitch = vec3(0, 1.5, 0), 0.3, -0.1

local function forward()
  return vec3(math.sin(yaw) * math.cos(pitch), math.sin(pitch), -math.cos(yaw) * math.cos(pitch))
end

local function axis(less, more, stick)
  return (input.down(more) and 1 or 0) - (input.down(less) and 1 or 0) + input.gamepad(stick)
end

function update(dt)
  if input.pressed("mouse_left") then input.capture(true) end
  local dx, dy = input.drag()
  yaw = yaw + dx * 0.003 + input.gamepad("right_x") * dt * 2
  pitch = math.max(-1.5, math.min(pitch - dy * 0.003 - input.gamepad("right_y") * dt * 2, 1.5))
  local right, drift = vec3(math.cos(yaw), 0, math.sin(yaw)), vec3(math.sin(yaw), 0, -math.cos(yaw)) * 0.15
  eye = eye + (drift + right * axis("a", "d", "left_x") - forward() * axis("w", "s", "left_y")) * 2 * dt
end

function draw()
  style.perspective(math.rad(45))
  gfx.look_at(eye, eye + forward())
  gfx.push()
  gfx.shader(land)
  land:set("u_eye", eye)
  gfx.outline(param.toggle("wireframe", false))
  gfx.draw(patches)
  gfx.outline(false)
  gfx.shader(sky)
  sky:set("u_eye", eye)
  gfx.translate(eye)
  gfx.sphere(50)
  gfx.pop()
  style.caption("Terrain", "Tessellation, and a free camera: click, then W, A, S and D")
end
