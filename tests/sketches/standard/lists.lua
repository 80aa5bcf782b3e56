-- Prints each read and write that moving a list's items makes. Luster must print the same as Lua itself.
local function try(name, length, ...)
  local events, items = {}, {}
  for i = 1, length do items[i] = i * 10 end
  local list = setmetatable({}, {
    __len = function() return length end,
    __index = function(_, key) events[#events + 1] = "get " .. key return items[key] end,
    __newindex = function(_, key, value) events[#events + 1] = key .. "=" .. tostring(value) items[key] = value end,
  })
  local good, result = pcall(table[name], list, ...)
  print(name, length, table.concat({ ... }, " "), table.concat(events, ", "),
        good and (result == list or result) or not good and (result:match("%((.*)%)$") or result))
end

for length = 0, 3 do
  try("insert", length)
  try("insert", length, "x")
  try("insert", length, 1, 2, 3)
  try("remove", length)
  for place = -1, 5 do
    try("insert", length, place, "x")
    try("remove", length, place)
    for to = 0, 4 do try("move", 3, length, place, to) end
  end
end
try("move", 3, math.mininteger, 0, 1)
try("move", 3, 1, 3, math.maxinteger - 1)
try("move", 3, 1, 2, math.maxinteger - 1)
print(table.concat(table.move({ 1, 2, 3 }, 1, 3, 2, { 9 }), " "), (pcall(table.insert, "text", 1)))
