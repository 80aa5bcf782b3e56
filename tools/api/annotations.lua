-- The definitions file for lua-language-server.

local annotations = {}

local HEADER = [[
---@meta luster
-- Luster's API, for lua-language-server. Written by `make api` from bindings/api.
-- luacheck: ignore
]]

---Capitalised names get a prefix, to keep clear of a sketch's own types.
---@param type_name string
---@return string
local function qualified(type_name) return (type_name:gsub("%f[%w_]%u%w*", "luster.%0")) end

---@param text string
---@return string
local function comment(text) return "---" .. text:gsub("\n", "\n---") end

---@param value api.Value
---@return string
local function declared(value) return value.name .. (value.optional and "? " or " ") .. qualified(value.type) end

---@param value api.Value
---@return string
local function remarks(value)
  local notes = { value.doc and value.doc .. "." }
  if value.most then notes[#notes + 1] = ("From %s to %s."):format(value.least, value.most) end
  if value.default then notes[#notes + 1] = "Default: `" .. value.default .. "`." end
  return #notes > 0 and " # " .. table.concat(notes, " ") or ""
end

---@param form api.Form
---@return string
local function overload(form)
  local parameters = {}
  for i, parameter in ipairs(form.parameters) do parameters[i] = declared(parameter):gsub(" ", ": ", 1) end
  return ("---@overload fun(%s): %s"):format(table.concat(parameters, ", "), qualified(form.results[1].type))
end

---@param form api.Form
---@param doc string
---@return string? # The line that it adds to its owner's class, if any.
local function class_line(form, doc)
  local result = form.results[1] and qualified(form.results[1].type)
  if form.kind == "field" then return ("---@field %s %s # %s"):format(form.name, result, (doc:gsub("\n", " "))) end
  if form.kind ~= "operator" or form.name == "__eq" then return nil end
  local operand = form.parameters[1] and "(" .. qualified(form.parameters[1].type) .. ")" or ""
  return ("---@operator %s%s: %s"):format(form.name:sub(3), operand, result)
end

---@param vector string
---@param length integer
---@return string
local function swizzle_alias(vector, length) return ("luster.%s_swizzle%d"):format(vector, length) end

---Adds each word that goes on from `start` by so many of the letters, in quotes.
---@param words string[]
---@param letters string
---@param start string
---@param more integer
local function spell(words, letters, start, more)
  if more == 0 then
    words[#words + 1] = ("%q"):format(start)
  else
    for letter in letters:gmatch(".") do spell(words, letters, start .. letter, more - 1) end
  end
end

---As keys of one field each, the swizzles have a type without crowding the list of completions.
---@param vector string
---@return string
local function swizzle_aliases(vector)
  local lines, size = {}, tonumber(vector:sub(-1))
  for length = 1, 4 do
    local words = {}
    for _, set in ipairs { "xyzw", "rgba", "stpq" } do spell(words, set:sub(1, size), "", length) end
    lines[length] = "---@alias " .. swizzle_alias(vector, length) .. " " .. table.concat(words, "|")
  end
  return table.concat(lines, "\n")
end

---@param api api.Model
---@param name string
---@return string[]
local function class_lines(api, name)
  local lines = { "---@class " .. (api.named[name].kind == "library" and "luster." .. name or qualified(name)) }
  for _, item in ipairs(api.items) do
    for _, form in ipairs(item.owner == name and item.forms or {}) do lines[#lines + 1] = class_line(form, item.doc) end
  end
  if api.at[name .. ".__len"] then lines[#lines + 1] = "---@field [integer] number" end
  if api.at[name .. ".x"] then
    for length = 1, 4 do
      local result = length == 1 and "number" or "vec" .. length
      lines[#lines + 1] = ("---@field [%s] %s"):format(swizzle_alias(name, length), result)
    end
  end
  return lines
end

---A class's methods hang on a local, since its name may be a global that makes one.
---@param name string
---@return string
local function holder(name) return name:find("^%u") and name or name .. "_value" end

---@type table<string, fun(definition: api.Definition, api: api.Model): string>
local DEFINE = {}

function DEFINE.library(definition, api)
  return table.concat(class_lines(api, definition.name), "\n") .. "\n" .. definition.name .. " = {}"
end

function DEFINE.class(definition, api)
  return table.concat(class_lines(api, definition.name), "\n") .. "\nlocal " .. holder(definition.name) .. " = {}"
end

function DEFINE.alias(definition) return "---@alias " .. qualified(definition.name .. " " .. definition.is) end

function DEFINE.words(definition)
  local lines = { "---@alias " .. qualified(definition.name) }
  for _, word in ipairs(definition.words) do lines[#lines + 1] = ("---| %q"):format(word) end
  return table.concat(lines, "\n")
end

function DEFINE.options(definition)
  local lines = { "---@class (exact) " .. qualified(definition.name) }
  for _, member in ipairs(definition.members) do
    lines[#lines + 1] = "---@field " .. declared(member) .. remarks(member)
  end
  return table.concat(lines, "\n")
end

DEFINE.record = DEFINE.options

---@param form api.Form
---@param doc string
---@return string
local function function_block(form, doc)
  local lines, names = { comment(doc) }, {}
  for i, parameter in ipairs(form.parameters) do
    names[i] = parameter.name
    lines[#lines + 1] = "---@param " .. declared(parameter) .. remarks(parameter)
  end
  for _, result in ipairs(form.results) do
    lines[#lines + 1] = "---@return " .. qualified(result.type) .. (result.optional and "? " or " ") .. result.name
  end
  local path = form.kind == "method" and holder(form.owner) .. ":" .. form.name or form.path
  lines[#lines + 1] = ("function %s(%s) end"):format(path, table.concat(names, ", "))
  return table.concat(lines, "\n")
end

---A table of functions that can itself be called, as `mat4` can.
---@param item api.Item
---@return string
local function callable_table(item)
  local lines = { comment(item.doc), "---@class luster." .. item.path }
  for _, form in ipairs(item.forms) do lines[#lines + 1] = overload(form) end
  return table.concat(lines, "\n") .. "\n" .. item.path .. " = {}"
end

---@param api api.Model
---@param path string
---@return boolean
local function has_functions(api, path)
  for _, item in ipairs(api.items) do
    if item.kind == "function" and item.owner == path then return true end
  end
  return false
end

---@param api api.Model
---@return string
function annotations.render(api)
  local blocks = {}
  for _, definition in ipairs(api.definitions) do
    local define = DEFINE[definition.kind]
    if define and not definition.standard then
      blocks[#blocks + 1] = comment(definition.doc) .. "\n" .. define(definition, api)
    end
    if api.at[definition.name .. ".x"] then blocks[#blocks + 1] = swizzle_aliases(definition.name) end
  end
  for _, item in ipairs(api.items) do
    if has_functions(api, item.path) then
      blocks[#blocks + 1] = callable_table(item)
    elseif item.kind == "function" or item.kind == "method" then
      for _, form in ipairs(item.forms) do blocks[#blocks + 1] = function_block(form, item.doc) end
    end
  end
  return HEADER .. "\n" .. table.concat(blocks, "\n\n") .. "\n"
end

return annotations
