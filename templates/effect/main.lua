-- An explosion. For a game: luster render . --size 256x256 --seconds 1.6 --sheet 8x6 --transparent -o sheet.png
local puff = gfx.new_shader { fragment = [[#include "luster/noise.glsl"
  void main() {
    float body = (1.0 - 2.0 * length(v_uv - 0.5)) * (1.0 + 1.5 * fbm(vec3(v_uv * 3.0, v_seed * 99.0 + v_age), 3));
    gl_FragColor = v_color * vec4(vec3(0.8 + 0.4 * body), smoothstep(0.1 + 0.4 * v_age, 0.6, body));
  }]] }
local fire = gfx.new_particles { rate = 0, life = { 0.7, 1.5 }, speed = { 40, 650 }, drag = 5, gravity = { 0, -240 },
  size = { 90, 190, 210, 230 }, scale = { 0.6, 1.2 }, rotation = { 0, 6 }, spin = { -1, 1 }, turbulence = 500,
  colors = { "#fff8d0", "#ffb030", "#d0401c", "#584044", "#484450c0", "#48445060", "#48445000" } }
local sparks = gfx.new_particles { rate = 0, life = { 0.4, 1.4 }, speed = { 500, 1150 }, drag = 3.3,
  gravity = { 0, 120 }, size = { 7, 2 }, stretch = 0.05, colors = { "#fff", "#ffd060", "#ff602000" } }

function update(dt)
  local is_due = app.frame == 0 or app.time % 2 < (app.time - dt) % 2
  if is_due or input.pressed("space") then fire:emit(70) sparks:emit(160) end
  fire:update(dt) sparks:update(dt)
end

function draw()
  gfx.translate(app.width / 2, app.height / 2)
  gfx.scale(math.min(app.width, app.height) / 720)
  gfx.shader(puff) gfx.draw(fire) gfx.shader()
  gfx.blend("add") gfx.draw(sparks)
end
