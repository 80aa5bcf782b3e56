-- Values that a binding must survive.

local description = require("tests.project.api.description")
local samples = require("tests.project.api.samples")

local hostile = {}

hostile.NUMBERS = { 0, -1, 0.5, 1e-40, 0 / 0, math.huge, -math.huge, 1e6, 2 ^ 31, -2 ^ 31 - 1, 1e30, 1e308,
  math.maxinteger, math.mininteger }

-- Lua finds a table's length by doubling, so these few items make it 2 ^ power.
local function sparse(power)
  local items = {}
  for i = power, 0, -1 do items[#items + 1] = ("[%d] = 1"):format(1 << i) end
  return load("return {" .. table.concat(items, ",") .. "}")()
end

local function tables()
  local cycle, traps = {}, {}
  cycle[1], cycle.self = cycle, cycle
  for _, event in ipairs({ "__index", "__len", "__pairs", "__tostring", "__call" }) do
    traps[event] = function() error("a metamethod ran") end
  end
  return { {}, { 1, nil, 3, 4 }, { {} }, { "text" }, { { 1, 2 }, { 1, 2, 3 } }, { [true] = 1, [0.5] = 2 }, cycle,
    sparse(24), sparse(40), setmetatable({}, traps), setmetatable({}, { __name = "texture" }) }
end

local function objects()
  local list = { gfx.new_texture(3, 3, { format = "r8" }), gfx.new_mesh({ a_position = {} }) }
  for _, definition in ipairs(description.api.definitions) do
    local released = samples.new_object(definition.name)
    if released then
      released:release()
      description.released[released] = true
      list[#list + 1] = released
      list[#list + 1] = samples.new_object(definition.name)
    end
  end
  return list
end

local function join(...)
  local all = {}
  for _, list in ipairs({ ... }) do table.move(list, 1, #list, #all + 1, all) end
  return all
end

local OTHERS = { true, false, "", "bogus", "%s%n%d", "linear\0", "\xff\xfe", ("long"):rep(300), os.clock,
  coroutine.create(print), io.stdout, vec2(0 / 0), vec3(math.huge), vec3(0), vec4(1e30), mat4(0), mat4(0 / 0) }
local ALL = join(hostile.NUMBERS, OTHERS, tables(), objects())

-- Calls `visit` with each value, nil included.
function hostile.each(visit)
  visit(nil)
  for _, value in ipairs(ALL) do visit(value) end
end

-- A copy of a valid table with its first item, so many tables deep, replaced. Nil if it is not that deep.
function hostile.spoil(valid, depth, value)
  if type(valid) ~= "table" or next(valid) == nil then return nil end
  local copy, first = {}, nil
  for key, item in pairs(valid) do
    copy[key] = item
    if first == nil or key < first then first = key end
  end
  if depth > 1 then value = hostile.spoil(valid[first], depth - 1, value) end
  copy[first] = value
  return (depth == 1 or value) and copy or nil
end

return hostile
