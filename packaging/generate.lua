-- Prints the man page or a shell's completion, from what the program says of itself.
-- Usage: generate.lua man|bash|zsh|fish PROGRAM PREFIX
package.path = arg[0]:gsub("[^/]*$", "?.lua", 1) .. ";" .. package.path

local usage = require("usage")(arg[2])
local writers = require("completion")
writers.man = function(described) return require("man")(described, arg[3]) end
assert(io.write(writers[arg[1]](usage)))
assert(io.stdout:flush())
