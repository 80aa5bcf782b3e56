-- The look that the examples share: a palette, a backdrop, labels, and framing for any window size.
local style = {
  night = vec3(0.047, 0.059, 0.125),
  dusk = vec3(0.137, 0.165, 0.322),
  mist = vec3(0.6, 0.63, 0.78),
  paper = vec3(0.965, 0.933, 0.878),
  coral = vec3(0.98, 0.431, 0.416),
  amber = vec3(1, 0.757, 0.369),
  teal = vec3(0.235, 0.812, 0.749),
  sky = vec3(0.345, 0.651, 1),
  violet = vec3(0.604, 0.482, 1),
}

local WIDTH, HEIGHT = 960, 540
local RAMP = { style.amber, style.coral, style.violet, style.sky, style.teal }
local backdrop = gfx.load_shader("../shaders/examples/backdrop.frag")

---A colour from amber at 0, through coral, violet and sky, to teal at 1.
---@param t number
function style.ramp(t)
  local position = 1 + math.max(0, math.min(t, 1)) * (#RAMP - 1)
  return RAMP[math.floor(position)]:mix(RAMP[math.ceil(position)], position % 1)
end

---Fills the window. Call it first.
function style.backdrop()
  gfx.push()
  gfx.blend("none")
  backdrop:set { u_centre = style.dusk, u_edge = style.night }
  gfx.shader(backdrop)
  gfx.rect(0, 0, app.width, app.height)
  gfx.pop()
end

---The window's units in one unit of the stage.
---@return number
function style.zoom()
  return math.min(app.width / WIDTH, app.height / HEIGHT)
end

---Starts 2D drawing on a stage of 960 by 540 that fits the window, with the origin in its middle.
function style.stage()
  gfx.screen()
  gfx.translate(app.width / 2, app.height / 2)
  gfx.scale(style.zoom())
end

---Sets a perspective that widens in a tall window, so the sides of the scene stay in view.
---@param fovy number The field of view in a window of the stage's shape.
function style.perspective(fovy)
  gfx.perspective(2 * math.atan(math.tan(fovy / 2) * app.height / (HEIGHT * style.zoom())))
end

---Draws text centred on x, y.
---@param text string|number
---@param x number
---@param y number
---@param size? number
function style.label(text, x, y, size)
  local width, height = gfx.text_size(text, size or 15)
  gfx.text(text, x - width / 2, y - height / 2, size or 15)
end

---Calls a solid, such as `gfx.cube`, with the further arguments, and leaves the drawing state as it was.
---@param color Color
---@param position vec3
---@param size number|vec3
---@param solid function
function style.place(color, position, size, solid, ...)
  gfx.push()
  gfx.color(color)
  gfx.translate(position)
  gfx.scale(size)
  solid(...)
  gfx.pop()
end

---Writes a title and a note in the bottom left corner.
---@param title string
---@param note string
function style.caption(title, note)
  gfx.push()
  gfx.screen()
  gfx.texture()
  gfx.translate(0, app.height)
  gfx.scale(style.zoom())
  gfx.color(style.paper)
  gfx.text(title, 32, -70, 20)
  gfx.color(style.mist)
  gfx.text(note, 32, -42, 13)
  gfx.pop()
end

return style
