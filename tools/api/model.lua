-- Reads the description into the shape that the generators and the tests work from.

local notation = require("tools.api.notation")

---An entry that has a name of its own.
---@class api.Definition
---@field kind "library"|"class"|"alias"|"words"|"options"|"record"|"glsl"|"heading"
---@field name string
---@field doc string
---@field is? string
---@field words string[]
---@field members api.Value[] Included ones first.
---@field includes? string
---@field standard? boolean

---Every form that has one path.
---@class api.Item
---@field path string
---@field kind string
---@field owner? string
---@field name string
---@field doc string
---@field forms api.Form[]

---@class api.Model
---@field subjects api.Subject[]
---@field definitions api.Definition[]
---@field items api.Item[]
---@field named table<string, api.Definition>
---@field at table<string, api.Item>

local model = {}

local KINDS = { "library", "class", "alias", "words", "options", "record", "glsl", "heading" }
local LUA_TYPES = { any = true, boolean = true, integer = true, number = true, string = true, table = true,
  ["function"] = true }

---What an entry defines, or nil for one that lists forms.
---@param entry api.Entry
---@return string? kind
---@return string name
function model.kind_of(entry)
  for _, kind in ipairs(KINDS) do
    local name = rawget(entry, kind)
    if name then return kind, name end
  end
  return nil, ""
end

---@param text string
---@return string[]
function model.for_each_size(text)
  if not text:find("vecN") then return { text } end
  return { (text:gsub("vecN", "vec2")), (text:gsub("vecN", "vec3")), (text:gsub("vecN", "vec4")) }
end

---@param api api.Model
---@param entry api.Entry
---@param kind any
---@param name string
local function define(api, entry, kind, name)
  assert(not api.named[name], name .. " is defined twice")
  local members, words = {}, {}
  if entry.includes then
    local included = assert(api.named[entry.includes], name .. " includes what is not defined above it").members
    table.move(included, 1, #included, 1, members)
  end
  for _, member in ipairs(entry) do
    members[#members + 1] = notation.value(member[1])
    members[#members].doc = member[2]
  end
  for word in (entry.words and entry.is or ""):gmatch("%S+") do words[#words + 1] = word end
  api.named[name] = { kind = kind, name = name, doc = entry.doc, is = entry.is, words = words, members = members,
    includes = entry.includes, standard = entry.standard }
  table.insert(api.definitions, api.named[name])
end

---@param api api.Model
---@param form api.Form
---@param doc string
local function add_form(api, form, doc)
  if not api.at[form.path] then
    api.at[form.path] = { path = form.path, kind = form.kind, owner = form.owner, name = form.name, doc = doc,
      forms = {} }
    table.insert(api.items, api.at[form.path])
  end
  table.insert(api.at[form.path].forms, form)
end

---@param api api.Model
---@param entry api.Entry
local function add_entry(api, entry)
  local kind, name = model.kind_of(entry)
  assert(entry.doc, (kind and name or tostring(entry[1])) .. " has no doc")
  for _, text in ipairs(kind and { name } or entry) do
    for _, sized in ipairs(model.for_each_size(text --[[@as string]])) do
      if kind then define(api, entry, kind, sized) else add_form(api, notation.form(sized), entry.doc) end
    end
  end
end

---@param api api.Model
---@param values api.Value[]
---@param where string
local function check_types(api, values, where)
  for _, value in ipairs(values) do
    for name in value.type:gmatch("[%w_]+") do
      assert(LUA_TYPES[name] or api.named[name], where .. " has the unknown type " .. name)
    end
  end
end

---Raises an error that names any entry that is malformed.
---@param subjects api.Subject[]
---@return api.Model
function model.read(subjects)
  local api = { subjects = subjects, definitions = {}, items = {}, named = {}, at = {} }
  for _, subject in ipairs(subjects) do
    for _, entry in ipairs(subject) do add_entry(api, entry) end
  end
  for _, definition in ipairs(api.definitions) do
    if definition.kind ~= "glsl" then check_types(api, definition.members, definition.name) end
  end
  for _, item in ipairs(api.items) do
    assert(not item.owner or api.named[item.owner], item.path .. " belongs to no library or class")
    for _, form in ipairs(item.forms) do
      check_types(api, form.parameters, form.text)
      check_types(api, form.results, form.text)
    end
  end
  return api
end

return model
