-- The reference page, in Markdown.

local model = require("tools.api.model")
local notation = require("tools.api.notation")

local reference = {}

local HEADER = [[
<!-- Written by `make api` from bindings/api. Edit it there. -->

# Lua API reference

Everything that a sketch can call. For completion and type checks in an editor, add `share/luster.d.lua` to
lua-language-server's `workspace.library`.
]]

---@param text string
---@return string
local function code(text) return text:find("`") and "`` " .. text .. " ``" or "`" .. text .. "`" end

---@param text string
---@param heading string
---@return string
local function link(text, heading)
  local anchor = heading:lower():gsub("[^%w_ -]", ""):gsub(" ", "-")
  return ("[%s](#%s)"):format(text, anchor)
end

---The names under which an entry is looked up.
---@param entry api.Entry
---@return string[]
local function names_of(entry)
  local kind, name = model.kind_of(entry)
  if kind then return { name } end
  local names, seen = {}, {}
  for _, text in ipairs(entry) do
    local form = notation.form(text --[[@as string]])
    if form.kind == "operator" then return { form.owner .. " operators" } end
    name = form.owner and form.path or "Making a " .. form.path
    if not seen[name] then names[#names + 1] = name end
    seen[name] = true
  end
  return names
end

---@param entry api.Entry
---@return string
local function heading_of(entry) return table.concat(names_of(entry), ", ") end

---Links to the types that a text names, each once.
---@param api api.Model
---@param text string
---@return string[]
local function type_links(api, text)
  local links, seen = {}, {}
  for name in text:gmatch("%f[%w_](%u%w*)%f[^%w_:]") do
    if api.named[name] and not seen[name] then links[#links + 1] = link(name, name) end
    seen[name] = true
  end
  return links
end

---@param api api.Model
---@param member api.Value
---@return string
local function type_cell(api, member)
  local range = member.most and (", %s to %s"):format(member.least, member.most) or ""
  return (type_links(api, member.type)[1] or code((member.type:gsub("|", "\\|")))) .. range
end

---@param api api.Model
---@param definition api.Definition
---@return string
local function member_table(api, definition)
  local has_defaults = definition.kind == "options"
  local rows = { has_defaults and "| Option | Type | Default | Meaning |\n|---|---|---|---|"
    or "| Name | Type | Meaning |\n|---|---|---|" }
  for _, member in ipairs(definition.members) do
    local cells = { code(member.name), type_cell(api, member), member.doc }
    if has_defaults then table.insert(cells, 3, member.default and code(member.default) or "") end
    rows[#rows + 1] = "| " .. table.concat(cells, " | ") .. " |"
  end
  return table.concat(rows, "\n")
end

---@param words string[]
---@return string
local function word_list(words)
  local quoted = {}
  for i, word in ipairs(words) do quoted[i] = code(("%q"):format(word)) end
  return table.concat(quoted, " ")
end

---@param api api.Model
---@param entry api.Entry
---@return string
local function entry_text(api, entry)
  local kind, name = model.kind_of(entry)
  local definition, blocks = api.named[name], { "### " .. heading_of(entry) }
  local source = kind == "alias" and entry.is or not kind and table.concat(entry, "\n")
  if source then blocks[#blocks + 1] = "```lua\n" .. source .. "\n```" end
  if kind == "words" then blocks[#blocks + 1] = word_list(definition.words) end
  blocks[#blocks + 1] = entry.doc
  if kind and #entry > 0 then blocks[#blocks + 1] = member_table(api, definition) end
  local links = type_links(api, source or "")
  if #links > 0 then blocks[#blocks + 1] = "See " .. table.concat(links, ", ") .. "." end
  return table.concat(blocks, "\n\n")
end

---Whether an entry is worth a place in the index: a type is reached from the calls that take it.
---@param entry api.Entry
---@return boolean
local function is_indexed(entry)
  return not model.kind_of(entry) or (entry.heading or entry.glsl or entry.class) ~= nil
end

---@param api api.Model
---@return string
local function index(api)
  local rows = { "| Subject | Contents |\n|---|---|" }
  for _, subject in ipairs(api.subjects) do
    local links = {}
    for _, entry in ipairs(subject) do
      for _, name in ipairs(is_indexed(entry) and names_of(entry) or {}) do
        links[#links + 1] = link(name:find("[.:]") and code(name) or name, heading_of(entry))
      end
    end
    rows[#rows + 1] = ("| %s | %s |"):format(link(subject.title, subject.title), table.concat(links, ", "))
  end
  return table.concat(rows, "\n")
end

---@param api api.Model
---@return string
function reference.render(api)
  local blocks = { index(api) }
  for _, subject in ipairs(api.subjects) do
    blocks[#blocks + 1] = "## " .. subject.title
    blocks[#blocks + 1] = subject.intro
    for _, entry in ipairs(subject) do blocks[#blocks + 1] = entry_text(api, entry) end
  end
  return HEADER .. "\n" .. table.concat(blocks, "\n\n") .. "\n"
end

return reference
