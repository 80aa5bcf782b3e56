-- Parses the declarations of bindings/api, whose notation init.lua there explains.

local notation = {}

---A parameter, result, field or option.
---@class api.Value
---@field name string
---@field type string
---@field optional boolean
---@field default? string A Lua expression.
---@field least? number
---@field most? number
---@field text string As written.
---@field doc? string

---One way to make a call, or a field, whose one result is its value.
---@class api.Form
---@field kind "function"|"method"|"operator"|"field"
---@field path string Such as "gfx.rect", "Texture:save", "vec3" or "mat4.__mul".
---@field owner? string The library or class.
---@field name string
---@field parameters api.Value[] Without the object, for a method or an operator.
---@field results api.Value[]
---@field text string As written.

local BINARY = { ["+"] = "add", ["-"] = "sub", ["*"] = "mul", ["/"] = "div", ["%"] = "mod", ["=="] = "eq" }
local UNARY = { ["-"] = "unm", ["#"] = "len" }

---Splits at a character, except inside brackets.
---@param text string
---@param separator string
---@return string[]
function notation.split(text, separator)
  local parts, depth, start = {}, 0, 1
  for at, char in (text .. separator):gmatch("()(.)") do
    depth = depth + (char:find("[({<]") and 1 or char:find("[)}>]") and -1 or 0)
    if char == separator and depth == 0 and text ~= "" then
      parts[#parts + 1] = text:sub(start, at - 1):match("^%s*(.-)%s*$")
      start = at + 1
    end
  end
  return parts
end

---@param text string
---@return api.Value
function notation.value(text)
  local head, default = text:match("^(.-) = (.+)$")
  local declared, least, most = (head or text):match("^(.-) in (%S-)%.%.(%S*)$")
  local name, mark, rest = (declared or head or text):match("^([%w_.]+)(%??)(.*)$")
  local type_name = rest == "" and "number" or (rest or ""):match("^: (%S+)$")
  assert(type_name, "cannot read the declaration '" .. text .. "'")
  return { name = name, type = type_name, optional = mark == "?" or default ~= nil, default = default,
    least = tonumber(least), most = tonumber(most), text = text }
end

---@param text string
---@return api.Value[]
local function values(text)
  local list = {}
  for i, part in ipairs(notation.split(text, ",")) do list[i] = notation.value(part) end
  return list
end

---@param text string
---@return api.Form?
local function call(text)
  local path, parameters, tail = text:match("^([%w_.:]+)(%b())(.*)$")
  local results = tail == "" and "" or (tail or ""):match("^ %-> (.+)$")
  if not results then return nil end
  local owner, mark, name = path:match("^(.+)([.:])(.+)$")
  return { kind = mark == ":" and "method" or "function", path = path, owner = owner, name = name or path,
    parameters = values(parameters:sub(2, -2)), results = values(results), text = text }
end

---@param text string
---@return api.Form?
local function operator(text)
  local owner, symbol, operand, result = text:match("^(%w+) (%p+) (%S+) %-> (%S+)$")
  if not owner then symbol, owner, result = text:match("^(%p)(%w+) %-> (%S+)$") end
  local name = (operand and BINARY or UNARY)[symbol]
  if not name then return nil end
  return { kind = "operator", path = owner .. ".__" .. name, owner = owner, name = "__" .. name,
    parameters = values(operand and "other: " .. operand or ""), results = values("result: " .. result), text = text }
end

---@param text string
---@return api.Form?
local function field(text)
  local owner, name = text:match("^([%w_]+)%.([%w_]+): %S+$")
  if not owner then return nil end
  return { kind = "field", path = owner .. "." .. name, owner = owner, name = name, parameters = {},
    results = values(text), text = text }
end

---@param text string
---@return api.Form
function notation.form(text)
  return call(text) or operator(text) or field(text) or error("cannot read the form '" .. text .. "'")
end

return notation
