-- The lock file: a sorted line for everything that a sketch may rely on.

local notation = require("tools.api.notation")

local lock = {}

local HEADER = "# Written by `make api`. Lines may be added; one that changes or goes breaks sketches.\n"

---@param definition api.Definition
---@param lines string[]
local function add_definition(definition, lines)
  local prefix = definition.kind == "glsl" and "glsl " or definition.kind .. " " .. definition.name .. " "
  for _, word in ipairs(definition.words) do lines[#lines + 1] = prefix .. word end
  for _, member in ipairs(definition.members) do lines[#lines + 1] = prefix .. member.text end
  if definition.kind ~= "alias" then return end
  for _, choice in ipairs(notation.split(definition.is, "|")) do lines[#lines + 1] = prefix .. choice end
end

---@param api api.Model
---@return string
function lock.render(api)
  local lines = {}
  for _, definition in ipairs(api.definitions) do add_definition(definition, lines) end
  for _, item in ipairs(api.items) do
    for _, form in ipairs(item.forms) do lines[#lines + 1] = form.kind .. " " .. form.text end
  end
  table.sort(lines)
  return HEADER .. table.concat(lines, "\n") .. "\n"
end

---The lines of the old text that the new one lacks.
---@param old string
---@param new string
---@return string[]
function lock.lost(old, new)
  local kept, lost = {}, {}
  for line in new:gmatch("[^\r\n]+") do kept[line] = true end
  for line in old:gmatch("[^\r\n]+") do
    if not kept[line] and not line:find("^#") then lost[#lost + 1] = line end
  end
  return lost
end

return lock
