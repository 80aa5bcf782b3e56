-- Exports each example that a page can run, with its editor and a picture, and prints the page that lists them.
-- Usage: gallery.lua LUSTER FOLDER

local luster, folder = arg[1], arg[2]

---@param word string
---@return string
local function quote(word) return "'" .. word:gsub("'", [['\'']]) .. "'" end

---@param text string
---@return string
local function escape(text) return (text:gsub('[&<>"]', function(char) return ("&#%d;"):format(char:byte()) end)) end

---@param path string
---@return string # Empty if there is no such file.
local function read(path)
  local file <close> = io.open(path, "rb")
  return file and file:read("a") or ""
end

---@param arguments string
---@return file*
local function start(arguments) return assert(io.popen(("%s examples %s 2>&1"):format(quote(luster), arguments))) end

---@param child file*
---@return string
local function finish(child)
  local printed = child:read("a")
  assert(child:close(), printed)
  return printed
end

local cards = {}
for name, summary in finish(start("")):gmatch("\n  ([%w_]+) +([^\n]+)") do
  if not read("scripts/" .. name .. ".lua"):find("if not gfx.supports", 1, true) then
    local output = ("%s -o %s/%s"):format(name, quote(folder), name)
    local page = start(output .. ".html --editor --frame 0")
    local picture = start(output .. ".png --size 560x315 --fps 10 --frame 5")
    finish(page)
    finish(picture)
    cards[#cards + 1] = ('<a href="%s.html"><img src="%s.png" alt="" loading="lazy"><b>%s</b>%s</a>')
      :format(name, name, name:gsub("_", " "), escape(summary))
  end
end
io.write(read("web/gallery.html"), table.concat(cards, "\n"), "\n</main>\n")
