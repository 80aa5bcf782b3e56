-- A sketch that tries every described call with good and bad arguments, and prints what goes wrong. Each call has a
-- frame to itself and is named on standard error, so that a crash or the driver's refusal points to it.

local calls = require("tests.project.api.calls")
local description = require("tests.project.api.description")
local hostile = require("tests.project.api.hostile")
local samples = require("tests.project.api.samples")

local function must_succeed(form, arguments)
  local results, message = calls.attempt(form, arguments)
  if not results then
    calls.complain(form, arguments, "a valid call failed: " .. tostring(message))
  elseif not description.all_fit(results, form.results) then
    calls.complain(form, arguments, "the results are not as described")
  end
end

local MUDDLED = { "attempt to", "a metamethod ran", "(null)", "not enough memory", "driver refused" }

local function must_survive(form, arguments, is_wrong)
  local results, message = calls.attempt(form, arguments)
  if results and is_wrong then calls.complain(form, arguments, "a wrong call was accepted") end
  for _, phrase in ipairs(results and {} or MUDDLED) do
    if message:find(phrase, 1, true) then calls.complain(form, arguments, "an unclear error: " .. message) end
  end
end

local function try_valid(form, position, declared, option)
  for i = 1, #samples.of(form.path, declared, position) do
    local value = samples.of(form.path, declared, option and 1 or position)[i]
    must_succeed(form, samples.arguments_with(form, position, value, option))
  end
  if option or not declared.optional then return end
  local arguments = samples.arguments_with(form, position, nil)
  for count = position - 1, position do
    arguments.n = count
    must_succeed(form, arguments)
  end
end

local function try_hostile(item, form, position, declared, option)
  hostile.each(function(value)
    local arguments = samples.arguments_with(form, position, value, option)
    local is_wrong = not description.allows(item, arguments) or (option and not description.fits(value, declared))
    must_survive(form, arguments, is_wrong)
  end)
end

local function try_spoilt_tables(form, position, declared, option)
  for _, valid in ipairs(samples.of(form.path, declared, position)) do
    for depth = 1, 3 do
      hostile.each(function(value)
        local spoilt = hostile.spoil(valid, depth, value)
        if spoilt then must_survive(form, samples.arguments_with(form, position, spoilt, option)) end
      end)
    end
  end
end

local function try_every_number_at_once(form)
  for _, number in ipairs(hostile.NUMBERS) do
    local arguments = samples.arguments(form)
    for i = 1, arguments.n do arguments[i] = type(arguments[i]) == "number" and number or arguments[i] end
    must_survive(form, arguments)
  end
end

local function try_surplus(item, form)
  for _, value in ipairs({ 1, "extra", {}, true }) do
    local arguments = samples.arguments_with(form, #form.parameters + 1, value)
    must_survive(form, arguments, not description.allows(item, arguments))
  end
  local arguments = samples.arguments(form)
  for i = arguments.n + 1, 300 do arguments[i] = i end
  arguments.n = 300
  must_survive(form, arguments, not description.allows(item, arguments))
end

-- Two types may share a method, and releasing twice is harmless.
local function takes_object(form, value)
  local found, method = pcall(function() return value[form.name] end)
  local is_shared = found and method == samples.arguments(form).self[form.name]
  return is_shared and (form.name == "release" or not description.released[value])
end

local function try_wrong_object(form)
  hostile.each(function(value)
    local is_wrong = form.kind == "method" and not takes_object(form, value)
    local would_spoil_it = form.name == "release" and not is_wrong and not description.released[value]
    local arguments = samples.arguments(form)
    arguments.self = value
    if not would_spoil_it then must_survive(form, arguments, is_wrong) end
  end)
end

local function sweep(item)
  for _, form in ipairs(item.forms) do
    must_succeed(form, samples.arguments(form))
    samples.each_place(form, function(...)
      try_valid(form, ...)
      try_hostile(item, form, ...)
      try_spoilt_tables(form, ...)
    end)
    try_every_number_at_once(form)
    if form.kind ~= "operator" then try_surplus(item, form) end
    if form.kind ~= "function" then try_wrong_object(form) end
  end
end

-- They are taken from the end, so app.quit ends the run. app.restart would begin it again.
local waiting = { description.api.at["app.quit"] }
for i, item in ipairs(description.api.items) do
  local is_chosen = i % (_G.PARTS or 1) == (_G.PART or 0)
  if is_chosen and item.kind ~= "field" and item ~= waiting[1] and item.path ~= "app.restart" then
    table.insert(waiting, 2, item)
  end
end

function draw()
  local item = table.remove(waiting)
  io.stderr:write("sweeping ", item.path, "\n")
  local done, message = pcall(sweep, item)
  if not done then print(item.path .. ": " .. tostring(message)) end
  if #waiting > 0 then return end
  io.stderr:write(calls.count, " calls\n")
  print("done")
  app.quit()
end
