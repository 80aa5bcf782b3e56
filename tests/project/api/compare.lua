-- A sketch that prints each difference between the description and the running program.

local calls = require("tests.project.api.calls")
local description = require("tests.project.api.description")
local samples = require("tests.project.api.samples")
local known = require("known") -- plain Lua's globals, and every name that is quoted in the bindings
local api = description.api

local function set_of(list, field)
  local set = {}
  for _, item in ipairs(list) do set[field and item[field] or item] = true end
  return set
end

local function compare(where, described, live)
  for name in pairs(described) do
    if not live[name] then print(("%s: '%s' is described, but not live"):format(where, name)) end
  end
  for name in pairs(live) do
    if not described[name] then print(("%s: '%s' is live, but not described"):format(where, name)) end
  end
end

local function listed_in(message)
  local valid = {}
  for word in (message:match("valid: (.-)%)?$") or ""):gmatch("(%S%S-),?%f[%s\0]") do valid[word] = true end
  return valid
end

local function described_members(owner, kind)
  local names = {}
  for _, item in ipairs(api.items) do
    if item.owner == owner and item.kind == kind then names[item.name] = true end
  end
  return names
end

local function compare_globals()
  local described, live, standard = described_members(nil, "function"), {}, set_of(known.globals)
  for _, definition in ipairs(api.definitions) do
    if definition.kind == "library" and not definition.standard then described[definition.name] = true end
  end
  for name in pairs(_G) do live[name] = not standard[name] or nil end
  compare("globals", described, live)
end

-- Computed fields cannot be listed, so each likely name is tried.
local function live_fields(holder, candidates)
  local live = {}
  for name in pairs(candidates) do
    local found, value = pcall(function() return holder[name] end)
    if found and value ~= nil and type(value) ~= "function" then live[name] = true end
  end
  return live
end

local function compare_fields(name, holder, candidates)
  local described = described_members(name, "field")
  for field in pairs(described) do candidates[field] = true end
  local live = live_fields(holder, candidates)
  compare(name, described, live)
  for field in pairs(described) do
    local declared = api.at[name .. "." .. field].forms[1].results[1]
    if live[field] and not description.fits(holder[field], declared) then print(declared.text .. ": wrong type") end
  end
end

local function compare_library(name)
  compare(name, described_members(name, "function"), type(_G[name]) == "table" and _G[name] or {})
end

local function compare_additions(name)
  local live, plain = {}, set_of(known.members)
  for member in pairs(_G[name]) do live[member] = not plain[name .. "." .. member] or nil end
  compare(name, described_members(name, "function"), live)
end

local PLUMBING = set_of({ "__index", "__newindex", "__name", "__metatable", "__gc", "__tostring" })

local function compare_class(name)
  local object = samples.of(name, { type = name }, 1)[1]
  local metatable, operators = debug.getmetatable(object), {}
  local methods = metatable.__index
  if type(methods) == "function" then methods = listed_in(select(2, pcall(methods, object, "no_such_name"))) end
  compare(name, described_members(name, "method"), methods)
  for event in pairs(metatable) do operators[event] = not PLUMBING[event] or nil end
  compare(name, described_members(name, "operator"), operators)
  compare_fields(name, object, set_of({ "x", "y", "z", "w" }))
end

-- The errors give the live words, options and ranges.
local function compare_place(form, position, declared, option)
  local where = form.path .. " " .. declared.name
  local function refusal(value)
    local _, message = calls.attempt(form, samples.arguments_with(form, position, value, option))
    return message or ""
  end
  local words, options = description.definition(declared, "words"), description.definition(declared, "options")
  if words then compare(where, set_of(words.words), listed_in(refusal("no_such_word"))) end
  if options then compare(where, set_of(options.members, "name"), listed_in(refusal({ no_such_option = 1 }))) end
  if declared.type ~= "number" then return end
  local least, most = refusal(-1e300):match("expected a number from (%S+) to (%S+),")
  if tonumber(least) ~= declared.least or (declared.most and tonumber(most) ~= declared.most) then
    print(("%s: the live range is %s..%s, but it is described as '%s'"):format(where, least, most, declared.text))
  end
end

-- What a sketch could see of a call: its results, the matrices and the picture.
local function effect(form, arguments)
  local seen = {}
  gfx.clear(0.3, 0.4, 0.5, 0.6)
  gfx.push()
  gfx.translate(3.3, 3.4)
  local results, message = calls.attempt(form, arguments, function() seen[1] = tostring(gfx.get_matrix("mvp")) end)
  for i, result in ipairs(results or { message }) do seen[i + 1] = tostring(result):gsub("0x%x+", "") end
  gfx.save("effect.png")
  local file <close> = assert(io.open("effect.png", "rb"))
  return table.concat(seen, " ") .. file:read("a")
end

local function compare_default(form, position, declared, option)
  local function effect_of(value)
    samples.forget(form.owner or "")
    local arguments = samples.arguments_with(form, position, value, option)
    if not option then arguments.n = value == nil and position - 1 or position end
    return effect(form, arguments)
  end
  if effect_of(nil) ~= effect_of(load("return " .. declared.default)()) then
    print(("%s: leaving out '%s' does something else"):format(form.path, declared.text))
  end
end

local function compare_results(form)
  local results = calls.attempt(form, samples.arguments(form))
  for i, declared in ipairs(results and form.results or {}) do
    local record = description.definition(declared, "record")
    if record then compare(form.path, set_of(record.members, "name"), results[i]) end
  end
end

compare_globals()
for _, definition in ipairs(api.definitions) do
  local kind = not definition.standard and definition.kind
  if definition.standard then compare_additions(definition.name) end
  if kind == "library" or kind == "class" then compare_library(definition.name) end
  if kind == "library" then compare_fields(definition.name, _G[definition.name], set_of(known.names)) end
  if kind == "class" then compare_class(definition.name) end
end
for _, item in ipairs(api.items) do
  for _, form in ipairs(item.kind ~= "field" and item.path ~= "app.quit" and item.forms or {}) do
    compare_results(form)
    samples.each_place(form, function(position, declared, option)
      compare_place(form, position, declared, option)
      if declared.default then compare_default(form, position, declared, option) end
    end)
  end
end
print("done")
app.quit()
