-- Makes a described call, uses whatever came of it, and puts the drawing state back.

local samples = require("tests.project.api.samples")

local calls = { count = 0 }

local function target(form)
  if form.kind == "function" then return (form.owner and _G[form.owner] or _G)[form.name] end
  local object = samples.arguments(form).self
  return form.kind == "method" and object[form.name] or debug.getmetatable(object)[form.name]
end

local USES = {
  texture = function(texture) gfx.image(texture, 2, 2, 12, 12) end,
  shader = function(shader) gfx.shader(shader) end,
  mesh = function(mesh) gfx.draw(mesh) end,
  particles = function(particles)
    particles:emit(2)
    particles:update(0.1)
    gfx.draw(particles)
  end,
  buffer = function(buffer) gfx.draw(gfx.new_mesh({ a_position = buffer }), 1, 1) end,
  font = function(font) gfx.font(font) gfx.text("Ag", 1, 1, 9) end,
  model = function(model) gfx.draw(model) end,
}

-- A bad value may do its harm only when something is drawn with it.
local function draw_with(object)
  local use = type(object) == "userdata" and USES[getmetatable(object)]
  if use then pcall(use, object) end
  gfx.circle(11, 11, 3)
  gfx.line(1, 14, 14, 9)
  gfx.point(12, 3)
  gfx.translate(12, 6)
  gfx.cube(3)
end

local function run(form, arguments)
  local callee = target(form)
  if form.kind == "function" then return table.pack(callee(table.unpack(arguments, 1, arguments.n))) end
  return table.pack(callee(arguments.self, table.unpack(arguments, 1, arguments.n)))
end

-- Returns the packed results, or nil and the error. `observe` runs before the state is put back.
function calls.attempt(form, arguments, observe)
  calls.count = calls.count + 1
  gfx.push()
  gfx.push()
  local done, outcome = pcall(run, form, arguments)
  local is_graphical = form.owner == "gfx" or USES[tostring(form.owner):lower()]
  if done and is_graphical then draw_with(outcome[1] or arguments.self) end
  if observe then observe() end
  repeat until not pcall(gfx.pop)
  if form.name == "release" or form.path == "Particles:set" then samples.forget(form.owner) end
  if done then return outcome end
  return nil, outcome
end

local function show(value, depth)
  if type(value) == "string" then return ("%q"):format(value:sub(1, 20)) end
  if type(value) ~= "table" then return tostring(value) end
  local key, item = next(value)
  if key == nil or depth > 3 then return "{}" end
  return ("{ [%s] = %s, ... }"):format(show(key, depth + 1), show(item, depth + 1))
end

-- Standard output holds one line for each thing that is wrong.
function calls.complain(form, arguments, problem)
  local shown = {}
  for i = 1, arguments.n do shown[i] = show(arguments[i], 1) end
  print(("%s(%s): %s"):format(form.path, table.concat(shown, ", "), problem))
end

return calls
