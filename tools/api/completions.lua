-- Prints what the page's editor offers, as JSON. Run it from the project's root.

local model = require("tools.api.model")

---@param text string
---@return string
local function quote(text)
  return '"' .. text:gsub('[%c"\\]', function(char) return ("\\u%04x"):format(char:byte()) end) .. '"'
end

---@type string[]
local entries = {}

---@param kind string
---@param owner string
---@param name string
---@param forms string
---@param doc string
local function add(kind, owner, name, forms, doc)
  entries[#entries + 1] = ('{"kind":%s,"owner":%s,"name":%s,"forms":%s,"doc":%s}')
    :format(quote(kind), quote(owner), quote(name), quote(forms), quote(doc))
end

local api = model.read(require("bindings.api"))
for _, item in ipairs(api.items) do
  local forms = {}
  for index, form in ipairs(item.forms) do forms[index] = form.text end
  if item.kind ~= "operator" then add(item.kind, item.owner or "", item.name, table.concat(forms, "\n"), item.doc) end
end
for _, definition in ipairs(api.definitions) do
  if definition.kind == "library" then add("library", "", definition.name, "", definition.doc) end
  for _, member in ipairs(definition.kind == "glsl" and definition.members or {}) do
    add("glsl", "", member.name, member.text, member.doc or "")
  end
end
print("[" .. table.concat(entries, ",\n") .. "]")
