-- A sketch that must both run and satisfy lua-language-server, given share/luster.d.lua.

app.window({ title = "Typed", samples = 2 })

local canvas = gfx.new_canvas(32, 32, { format = "rgba16f", filter = "nearest" })
local follower = gfx.new_canvas({ scale = 0.5 })
local mesh = gfx.new_mesh({ a_position = { vec2(0), vec2(9, 0), vec2(0, 9) } }, { mode = "triangle_fan" })
local shader = gfx.new_shader({ fragment = "uniform vec3 tint; void main() { gl_FragColor = vec4(tint, 1.0); }" })
local eye = vec3(0, 2, 4)

function update(dt)
  eye = (mat4.rotation(dt, 0, 1, 0) * mat4()):inverse() * eye
  if input.down("space") then eye = -eye:normalize():cross(vec3(0, 1, 0)) * 4 + eye / 2 end
end

function draw()
  gfx.canvas(canvas)
  gfx.clear("#204060")
  gfx.color(1, 0.5, 0.25)
  gfx.color({ r = 1, g = 0.5, b = 0.25 }, 0.5)
  gfx.blend({ src = "one", dst = "one_minus_src_alpha" })
  gfx.line({ 0, 0, 9, 9, 20, 4 })
  gfx.line(eye.xy, vec2(eye.x, eye[2]))
  gfx.canvas()

  shader:set("tint", 1, 0.5, eye.z)
  shader:set({ tint = eye })
  gfx.shader(shader)
  gfx.draw(mesh, 1, mesh:triangle_count() * 3)
  gfx.shader()

  gfx.perspective(math.rad(60))
  gfx.look_at(eye, vec3())
  gfx.depth("less", { write = false })
  gfx.texture(canvas)
  gfx.cube()
  follower:capture()

  local x, y = gfx.project(0, 0, 0)
  gfx.screen()
  if x and y then gfx.text(gfx.stats().draw_calls + app.frame, x, y) end
end
