-- The description, and which values fit its types.

local notation = require("tools.api.notation")
local api = require("tools.api.model").read(require("bindings.api"))

local description = { api = api, released = {} }

-- The choices of a union, with aliases replaced by what they stand for.
function description.choices(type_name)
  local choices = {}
  for _, choice in ipairs(notation.split(type_name, "|")) do
    local definition = api.named[choice]
    local inner = definition and definition.kind == "alias" and description.choices(definition.is) or { choice }
    table.move(inner, 1, #inner, #choices + 1, choices)
  end
  return choices
end

function description.is_a(value, class) return type(value) == "userdata" and getmetatable(value) == class:lower() end

local function fits_definition(value, definition)
  if definition.kind == "class" then
    return description.is_a(value, definition.name) and not description.released[value]
  end
  for _, word in ipairs(definition.words) do
    if word == value then return true end
  end
  return definition.kind ~= "words" and type(value) == "table"
end

local function fits_choice(value, choice)
  if api.named[choice] then return fits_definition(value, api.named[choice]) end
  if choice == "integer" then return math.type(value) == "integer" end
  return choice == "any" or type(value) == (choice:find("%W") and "table" or choice)
end

local known_choices = {}

-- Any table fits any kind of table, so a value that does not fit is of a wholly wrong type.
function description.fits(value, declared)
  if value == nil and declared.optional then return true end
  known_choices[declared.type] = known_choices[declared.type] or description.choices(declared.type)
  for _, choice in ipairs(known_choices[declared.type]) do
    if fits_choice(value, choice) then return true end
  end
  return false
end

-- Whether packed values fit a list of parameters or results. Nils at the end count as absent.
function description.all_fit(values, declared)
  local count, last = values.n, declared[#declared]
  while count > 0 and values[count] == nil do count = count - 1 end
  local is_open = last and last.name == "..."
  for i = 1, math.max(count, #declared) do
    local wanted = declared[i] or is_open and last
    if not wanted or not description.fits(values[i], wanted) then return false end
  end
  return true
end

function description.allows(item, arguments)
  for _, form in ipairs(item.forms) do
    if description.all_fit(arguments, form.parameters) then return true end
  end
  return false
end

-- The definition of this kind that a parameter or option has as its type, if any.
function description.definition(declared, kind)
  local definition = api.named[declared.type]
  return definition and definition.kind == kind and definition or nil
end

return description
