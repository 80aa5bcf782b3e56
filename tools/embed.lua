-- Prints the C source that builds files into the program.
-- Usage: embed.lua NAME=PATH...

---@type table<string, string>
local ESCAPES = {}
for byte = 0, 255 do ESCAPES[string.char(byte)] = ("\\%03o"):format(byte) end

print('#include "base/embedded.h"')
print("const EmbeddedFile embedded_files[] = {")
for _, pair in ipairs(arg) do
  local name, path = pair:match("^(.-)=(.*)$")
  local file = assert(io.open(path, "rb"))
  local bytes = file:read("a")
  file:close()
  print(('  {"%s", "%s", %d},'):format(name, bytes:gsub("[^%w ]", ESCAPES), #bytes))
end
print("  {NULL, NULL, 0}};")
