-- Writes the files that come from bindings/api. Run it from the project's root.

local annotations = require("tools.api.annotations")
local lock = require("tools.api.lock")
local model = require("tools.api.model")
local reference = require("tools.api.reference")

local USAGE = [[
usage: lua5.4 tools/api/generate.lua [--check | --break-lock]
  --check       writes nothing, and fails if a file is stale
  --break-lock  lets locked lines change or go
]]
local LOCK = "bindings/api/api.lock"
local OUTPUTS = {
  { path = "docs/api.md", render = reference.render },
  { path = "share/luster.d.lua", render = annotations.render },
  { path = LOCK, render = lock.render },
}

---@param path string
---@return string # Empty if there is no such file.
local function read(path)
  local file <close> = io.open(path, "rb")
  return file and file:read("a") or ""
end

---@param path string
---@param text string
local function write(path, text)
  local file = assert(io.open(path, "wb"))
  assert(file:write(text))
  assert(file:close())
end

---@param message string
---@param status integer
local function fail(message, status)
  io.stderr:write(message)
  os.exit(status)
end

local flag = arg[1]
if #arg > 1 or (flag and flag ~= "--check" and flag ~= "--break-lock") then fail(USAGE, 2) end

local api = model.read(require("bindings.api"))
local lost = lock.lost(read(LOCK), lock.render(api))
if #lost > 0 and flag ~= "--break-lock" then
  fail(("%s: error: these locked lines would change or go, which only --break-lock allows:\n  %s\n")
    :format(LOCK, table.concat(lost, "\n  ")), 1)
end

local stale = {}
for _, output in ipairs(OUTPUTS) do
  local text = output.render(api)
  if flag ~= "--check" then
    write(output.path, text)
  elseif read(output.path) ~= text then
    stale[#stale + 1] = output.path .. ": error: stale; run `make api`\n"
  end
end
if #stale > 0 then fail(table.concat(stale), 1) end
