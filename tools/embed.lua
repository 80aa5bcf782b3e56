-- Prints the C source that builds files into the program.
-- Usage: embed.lua NAME=PATH...

---@param path string
---@return string
local function assembler_string(path)
  return (path:gsub("[^%w/._-]", function(char) return ("\\\\%03o"):format(char:byte()) end))
end

local entries = {}
print('#include "base/embedded.h"')
for index, pair in ipairs(arg) do
  local name, path = pair:match("^(.-)=(.*)$")
  local file = assert(io.open(path, "rb"))
  print(('__asm__(".pushsection .rodata\\n.balign 8\\nembedded_%d: .incbin \\"%s\\"\\n.byte 0\\n.popsection");')
    :format(index, assembler_string(path)))
  print(('extern const char embedded_%d[] __attribute__((visibility("hidden")));'):format(index))
  entries[index] = ('  {"%s", embedded_%d, %d},\n'):format(name, index, file:seek("end"))
  file:close()
end
print("const EmbeddedFile embedded_files[] = {\n" .. table.concat(entries) .. "  {NULL, NULL, 0}};")
