-- Prints what Lua's libraries for files do. Luster must print the same as Lua itself.
local function show(...)
  local values = table.pack(...)
  for i = 1, values.n do
    values[i] = io.type(values[i]) or ("%q"):format(math.type(values[i]) or "") .. tostring(values[i])
  end
  print(table.concat(values, " | "))
end

local function try(call, ...)
  local good, message = pcall(call, ...)
  show(good, not good and message:gsub("^.-:%d+: ", ""):gsub("to '.-'", ""))
end

local function holding(text)
  assert(io.open("file", "w")):write(text):close()
  return assert(io.open("file"))
end

local file = holding("one\ntwo\r\n\nlast")
show(file:read())
show(file:read("L", "l", 0, 2, "a"))
show(file:read("a"), file:read(0), file:read("l"), file:read(5))
show(file:seek("set", 4), file:read(1), file:seek(), file:seek("cur", -2), file:read("*l"), file:seek("end", -1))
show(file:seek("set", -1))
show(file:write("x"))
try(file.read, file, "x")
show(file:close(), io.type(file), tostring(file), io.type(1))
try(file.read, file)
try(io.open, "file", "rw")
try(io.popen, "true", "r+")
show(io.open("missing"))
show(io.open("."):read(1))
show(io.open(".", "w"))
show(io.stdout:close())
show(os.remove("missing"))
show(os.rename("missing", "other"))
show(pcall(io.lines, "missing") or false, pcall(io.input, "missing") or false)

for _, text in ipairs{ " 12 -0x1Fp1 .5e+1 3.", "1e", "0x", "--1", "+.e3", "0x.8 1e400", "12abc", ("9"):rep(200),
                       ("9"):rep(201), "", "\0001", "9223372036854775808 00.0" } do
  file = holding(text)
  show(file:read("n", "n", "n", "n"))
  show(file:read("a"))
end

file = holding(("long"):rep(5000) .. "\nab\0c\n")
for line in file:lines("L") do show(#line) end
show(io.type(file))
local count, iterate, _, _, handle = 0, io.lines("file", 4095, 2)
for first, second in iterate do count = count + #first + #(second or "") end
show(count, handle)
try(iterate)

for _, mode in ipairs{ "r+", "w+", "a+", "a", "w", "scratch" } do
  holding("0123456789"):close()
  file = mode == "scratch" and io.tmpfile() or io.open("file", mode .. "b")
  show(mode, file:seek(), file:read(2))
  show(file:seek(), file:write("ab", 1, " ", 1.0, " ", 0.1, " ", 2^63), file:seek())
  show(file:seek("set", 3), file:write("X"), file:seek(), file:read(3))
  show(file:seek("end", 2), file:write(("y"):rep(70000)), file:setvbuf("no"), file:write("z"), file:seek("end"))
  show(file:seek("set"), (file:read(50)))
  show(file:close(), io.open("file"):read(50))
end

io.output("file")
io.write("by ", "default\n", 7)
show(io.flush() and true, io.close())
try(io.write, "closed")
io.output(io.stdout)
io.input("file")
show(io.read("l", "n"))
for line in io.lines() do show(line) end

do
  local scoped <close> = io.open("file", "w")
  scoped:write("scoped")
  file = scoped
end
show(file, io.open("file"):read("a"))
file = io.open("file", "r+")
show(os.rename("file", "moved"), os.remove("moved"), file:write("S"), file:seek("set"), file:read("a"))

show(io.popen("echo 1; echo two"):read("n", "L", "a"))
show(io.popen("exit 3"):close())
show(io.popen("true"):seek())
show(os.execute("kill -TERM $$"))
show(io.popen("wc -c > count", "w"):write(("x"):rep(300000), "y"):close())
show(io.open("count"):read("n"), io.open("/dev/null", "w"):write("x"):close(), #io.open("/dev/zero"):read(9000))
file = io.open("/dev/full", "w")
show(file:write(("x"):rep(70000)))
show(os.date("!%Y", 0), os.time{ year = 2000, month = 1, day = 1, hour = 0 }, os.remove(os.tmpname()))
