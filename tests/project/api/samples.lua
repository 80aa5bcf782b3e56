-- Valid values. A number is its parameter's position, which makes a sound camera and a 1x2 texture.

local description = require("tests.project.api.description")

local samples = {}

local VERTEX = "attribute vec4 a_position; uniform mat4 u_mvp; void main() { gl_Position = u_mvp * a_position; }"
local FRAGMENT = [[
  uniform float level; uniform int count; uniform bool on; uniform vec4 tint; uniform vec2 path[3];
  uniform mat4 warp; uniform sampler2D map;
  void main() {
    if (on) discard;
    gl_FragColor = warp * tint * level * float(count) + texture2D(map, path[0] + path[2]);
  }]]
local COMPUTE = "layout(local_size_x = 1) in; void main() {}"
local PASS_ON = "void main() { gl_Position = gl_in[0].gl_Position; }"
local PIXELS = { 0.2, 0.4, 0.6, 1, 0.8, 0.6, 0.4, 1 }
local CORNERS = { { 0, 0 }, { 9, 0 }, { 0, 9 }, { 9, 9 }, { 9, 1 }, { 1, 9 } }

local MAKERS = {
  Texture = function() return gfx.new_canvas(1, 2, { pixels = PIXELS }) end,
  Shader = function() return gfx.new_shader({ fragment = FRAGMENT }) end,
  Mesh = function() return gfx.new_mesh({ a_position = CORNERS }) end,
  Buffer = function() return gfx.new_buffer("vec2", 6) end,
  Particles = function()
    local particles = gfx.new_particles({ count = 8, position = { 8, 8 } })
    particles:emit(6)
    return particles
  end,
  Path = function() return gfx.new_path("M1 1L9 2Q9 9 4 9") end,
  Font = function() return gfx.load_font("font.ttf") end,
  Sound = function() return app.load_sound("sound.wav") end,
  Model = function() return gfx.load_model("model.glb") end,
}
local objects = {}

function samples.new_object(class) return MAKERS[class] and MAKERS[class]() end

-- For after a call that may have changed or released one.
function samples.forget(class) objects[class] = nil end

local function object(class)
  objects[class] = objects[class] or samples.new_object(class)
  return objects[class]
end

local BY_TYPE = {
  any = { 1 },
  boolean = { true, false },
  string = { "Text" },
  mat4 = { mat4.rotation(0.5) },
  Color = { 0.5, "#c84", "#cc884480", { 0.2, 0.4, 0.6 }, vec4(0.5), { r = 0.2, g = 0.4, b = 0.6 } },
  Points = { { 1, 1, 9, 2, 4, 9 }, CORNERS, { vec2(1), vec2(9, 2), vec2(4, 9) }, { vec3(1), vec3(9), vec3(0, 9, 0) } },
  Pixels = { PIXELS, { { 1, 0, 0, 1 }, { 0, 1, 0, 1 } }, { vec4(0.5), vec4(1) }, "abcdefgh" },
  Attributes = { { a_position = CORNERS }, { a_position = { vec3(0), vec3(1), vec3(9, 0, 0) }, a_uv = { 1, 2, 3 } },
    { a_position = { mat4(), mat4(2), mat4(3) } } },
  BufferData = { { 1, 2, 3, 4 }, ("ff"):pack(1, 2) },
  Operand = { 2, vec2(1, 3) },
  Numbers = { 2, { 1, 3 } },
  ["number[]"] = { { 1, 3 } },
  ["string[]"] = { { "Text", "More" } },
  Point = { vec2(1, 2), { 3, 4 } },
  ["Color[]"] = { { "#c84", { 0.2, 0.4, 0.6 } } },
  ["function"] = { function() gfx.circle(8, 8, 8) end },
  GradientOptions = { { from = { 0, 0 }, to = { 9, 9 }, colors = { 0, 1 } } },
  Place = { vec2(1, 2), vec3(1), { 1, 2 } },
  ["Color|Color[]"] = { "#c84", { "#c84", { 0.2, 0.4, 0.6 } } },
  VertexData = { { 1, 2 }, { { 1, 2 }, { 3, 4 } }, { vec2(5) } },
  Viewport = { { 0, 0, 64, 48 }, vec4(0, 0, 64, 48) },
  ShaderSources = { { vertex = VERTEX } },
}

-- For where not every value of the type will do. The key is a parameter or option, after its call's path if need be.
local BY_NAME = {
  path = { "picture.png" },
  compute = { COMPUTE },
  instanced = { {} },
  ["gfx.canvas second"] = { gfx.new_canvas(1, 2) },
  ["gfx.canvas ..."] = { gfx.new_canvas(1, 2) },
  ["gfx.canvas volume"] = { gfx.new_volume(1, 2, 3) },
  layer = { 0 },
  ["gfx.new_particles step"] = { "velocity.x += dt;", false },
  ["Particles:set step"] = { "velocity.x += dt;", false },
  ["gfx.new_particles texture"] = { MAKERS.Texture(), false },
  ["Particles:set texture"] = { MAKERS.Texture(), false },
  floor = { 2, false },
  mesh = { MAKERS.Mesh(), false },
  ["Particles:emit position"] = { { 1, 2, 3 }, { { 1, 2 } }, { vec3(1) } },
  ["Particles:emit velocity"] = { { 1, 2, 3 }, { vec2(1) } },
  ["Particles:emit data"] = { { 1, 2, 3, 4 }, { vec4(1) } },
  animation = { "grow", 1 },
  ["Model:pose other"] = { "grow", 1 },
  ["gfx.environment cubemap"] = { gfx.load_cubemap("panorama.png") },
  ["gfx.lights lights"] = { { { direction = { 1, 2, 3 } }, { position = vec3(1), cone = { 0.1, 1 }, range = 9 } } },
  stops = { { 0.2, 0.9 } },
  ["gfx.new_path data"] = { "M1 1L9 2Z" },
  ["gfx.new_volume pixels"] = { ("abcdefgh"):rep(3) },
  cube = { false },
  ["gfx.depth offset"] = { -1, { 1, 2 } },
  ["gfx.load_shader paths"] = { { vertex = "shader.vert" } },
  ["gfx.load_shader vertex"] = { "shader.vert" },
  ["gfx.load_shader fragment"] = { "shader.frag" },
  ["gfx.load_shader compute"] = { "shader.comp" },
  ["gfx.load_shader geometry"] = { "shader.geom" },
  ["gfx.load_shader tess_control"] = { "shader.tesc" },
  ["gfx.load_shader tess_evaluation"] = { "shader.tese" },
  ["gfx.new_shader geometry"] = { "layout(triangles) in; layout(points, max_vertices = 1) out;" .. PASS_ON },
  tess_control = { "layout(vertices = 3) out; void main() {}" },
  tess_evaluation = { "layout(triangles) in;" .. PASS_ON },
  ["Mesh:get name"] = { "a_position", "indices" },
  ["Model:get name"] = { "a_position", "indices" },
  ["gfx.new_buffer data"] = { { 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12 }, ("\0"):rep(48) },
  effect = { "shader.frag" },
  vertex = { VERTEX },
  fragment = { FRAGMENT },
  vertex_path = { "shader.vert" },
  fragment_path = { "shader.frag" },
  indices = { { 1, 2, 3 }, { { 3, 2, 1 } } },
  direction = { vec3(1, 2, 3), { 3, 2, 1 } },
  ["param.slider name"] = { "speed" },
  ["param.color name"] = { "tint" },
  ["param.toggle name"] = { "wire" },
  ["param.choice name"] = { "shape" },
  ["gfx.load_model path"] = { "model.obj" },
  ["app.load_sound path"] = { "sound.wav" },
  ["gfx.load_video path"] = { "video.webp" },
  address = { "/fader" },
  ["gfx.load_font path"] = { "font.ttf" },
  ["gfx.load_cubemap path"] = { "panorama.png",
    { "picture.png", "picture.png", "picture.png", "picture.png", "picture.png", "picture.png" } },
  ["gfx.orbit target"] = { vec3(1, 2, 3), { 3, 2, 1 } },
  ["gfx.save path"] = { "saved.png", "saved.hdr" },
  ["Texture:save path"] = { "saved.png", "saved.hdr" },
  ["Texture:set_pixels x"] = { 0 },
  ["Texture:set_pixels y"] = { 0 },
  ["Texture:set_pixels w"] = { 1 },
  ["Texture:set_pixels h"] = { 2 },
  ["Mesh:set name"] = { "a_position" },
  ["Shader:set name"] = { "tint" },
  ["Shader:set ..."] = { vec4(0.5), "#c84", { 1, 2, 3, 4 } },
  ["vec2 ..."] = { vec2(1), { 1, 2 }, vec4(1) },
  ["vec3 ..."] = { vec3(1), { 1, 2, 3 }, vec4(1) },
  ["vec4 ..."] = { vec4(1), { 1, 2, 3, 4 } },
  ["mat4 ..."] = { { mat4():unpack() } },
}

local function uniform_tables()
  return { { level = 0.5 }, { count = 2 }, { on = false }, { tint = "#c84" }, { warp = mat4() },
    { path = { { 0, 1 }, vec2(1), { 2, 3 } } }, { ["path[2]"] = vec2(1) }, { map = object("Texture") } }
end

local function of_choice(choice, position)
  local definition = description.api.named[choice]
  if BY_TYPE[choice] then return BY_TYPE[choice] end
  if MAKERS[choice] then return { object(choice) } end
  if choice == "number" then return { position } end
  if choice:find("^vec%d$") then return { _G[choice](vec4(position, position ^ 2, 2, 1)) } end
  if definition and definition.kind == "words" then return definition.words end
  if definition and definition.kind == "options" then return { {} } end
  error("tests/project/api/samples.lua needs a sample of " .. choice)
end

-- At least one valid value for each choice in a parameter's or option's type.
function samples.of(path, declared, position)
  if declared.type == "Path" then return { object("Path") } end
  local listed = BY_NAME[path .. " " .. tostring(declared.name)] or BY_NAME[declared.name] or BY_TYPE[declared.type]
  if listed then return listed end
  if declared.type == "Uniforms" then return uniform_tables() end
  local values = {}
  for _, choice in ipairs(description.choices(declared.type)) do
    local more = of_choice(choice, position)
    table.move(more, 1, #more, #values + 1, values)
  end
  return values
end

-- Packed arguments, with a method's or an operator's object under `self`.
function samples.arguments(form)
  local arguments = { n = #form.parameters }
  for i, parameter in ipairs(form.parameters) do arguments[i] = samples.of(form.path, parameter, i)[1] end
  if form.kind ~= "function" then arguments.self = samples.of(form.path, { type = form.owner }, 3)[1] end
  if form.path == "Shader:dispatch" then arguments.self = gfx.new_shader({ compute = COMPUTE }) end
  return arguments
end

-- The same with one changed, or with one option added to its table.
function samples.arguments_with(form, position, value, option)
  local arguments = samples.arguments(form)
  if option then
    local options = { [option] = value }
    for name, given in pairs(arguments[position]) do
      if name ~= option and option ~= "compute" then options[name] = given end
    end
    if options.from and (option == "center" or option == "radius") then
      options.from, options.to = nil, nil
      options[option == "center" and "radius" or "center"] = option == "center" and 4 or { 1, 1 }
    end
    if option == "uniforms" then options.step = "rule.glsl" end
    if option == "channel" then options.midi = 1 end
    if option == "patch" then options.mode = "patches" end
    if option == "tess_control" then
      options.tess_evaluation = samples.of(form.path, { name = "tess_evaluation" })[1]
    end
    value = options
  end
  arguments[position] = value
  arguments.n = math.max(arguments.n, position)
  return arguments
end

-- Calls `visit(position, declared, option)` for every parameter, and every option of each.
function samples.each_place(form, visit)
  for position, parameter in ipairs(form.parameters) do
    visit(position, parameter)
    for _, member in ipairs((description.definition(parameter, "options") or { members = {} }).members) do
      local needs_size = member.name == "pixels" and position == 1
      if not needs_size then visit(position, member, member.name) end
    end
  end
end

return samples
