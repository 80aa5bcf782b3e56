-- `pairs` and `next` against a sort written in Lua.
local ages = {}
local function object(value)
  ages[#ages + 1] = value
  ages[value] = #ages
  return value
end

local GROUPS = { number = 1, string = 2, boolean = 3 }
local function before(a, b)
  local group_a, group_b = GROUPS[type(a)] or 4, GROUPS[type(b)] or 4
  if group_a ~= group_b then return group_a < group_b end
  if group_a == 3 then return b and not a end
  if group_a == 4 then return ages[a] < ages[b] end
  return a < b
end

local pool = { true, false, math.mininteger, math.maxinteger, math.maxinteger - 1, 2.0 ^ 63, -2.0 ^ 64, 1 / 0, -1 / 0,
  "", "\0", "a\0", "a", "\255", "é", "__index", "__len" }
for i = 1, 40 do
  for _, key in ipairs { i, i + 40, 1 - i, i + 0.5, -i / 64, (1 << 60) + i,
    "key" .. i, ("x"):rep(i), ("long"):rep(12) .. i,
    object {}, object(function() return i end), object(coroutine.create(print)), object(vec2(i, i)) } do
    pool[#pool + 1] = key
  end
end
table.sort(pool, before)

local function expected(t)
  local keys = {}
  for _, key in ipairs(pool) do
    if rawget(t, key) ~= nil then keys[#keys + 1] = key end
  end
  return keys
end

local function check(t, each)
  local keys, count = expected(t), 0
  local first = next(t)
  assert(rawequal(first, keys[1]))
  for key, value in pairs(t) do
    count = count + 1
    assert(rawequal(key, keys[count]) and value == t[key], ("key %d is %s, not %s"):format(count, key, keys[count]))
    if each then each(key, keys, count) end
  end
  assert(count == #keys)
end

local function random_table(size, list)
  local t = {}
  for i = 1, list do t[i] = i end
  for i = 1, size do t[pool[math.random(#pool)]] = i end
  return t
end

for round = 1, 44 do
  local t = random_table(1 << round % 11, round % 3 * 35)
  check(t)
  for _ = 1, 4 do -- keys come and go between traversals
    for _ = 1, math.random(0, 3) do t[pool[math.random(#pool)]] = math.random(2) == 1 or nil end
    assert(#t >= 0) -- it may move the limit of the array part
    check(t)
  end
  check(t, function(key) rawset(t, key, 1) end)
  check(t, function(_, keys, count) -- other traversals of the same table, from anywhere
    local from = math.random(#keys)
    assert(rawequal(next(t, keys[from]), keys[from + 1]))
    if count % 64 == 1 then check(t) end
  end)
  if round % 2 == 0 then
    check(t, function(key, keys, count)
      t[key] = nil
      if count % 100 == 1 then collectgarbage() end
      assert(rawequal(next(t), keys[count + 1]))
    end)
  else
    for _, key in ipairs(expected(t)) do
      assert(rawequal(next(t), key))
      t[key] = nil
    end
  end
  assert(next(t) == nil)
end

-- Keys that are removed ahead of a traversal, and freed, are skipped.
local weak, kept = setmetatable({}, { __mode = "k" }), {}
for i = 1, 300 do kept[i] = {} weak[kept[i]] = i end
local seen = {}
for _, i in pairs(weak) do
  seen[#seen + 1] = i
  kept[i + 1] = false
  collectgarbage()
  assert(next(weak) == kept[1])
end
assert(#seen == 150 and seen[150] == 299)

-- Wherever the first key can be seen, it is the first in order, even just after an insertion.
local t = {}
for i = 1, 100 do t["k" .. i] = true end
local function same(value) return value end
for i, first_of in ipairs {
  function() local key = next(t) if key then return key end end,
  function() local key = next(t) if key ~= nil then return key end end,
  function() local key = next(t) if not key then return end return key end,
  function() return next(t) or 0 end,
  function() local key = next(t) or {} return key end,
  function() local key = next(t) or same(1) return key end,
  function() local key = next(t) or #t + 1 return key end,
  function() local key = next(t) or t == ages return key end,
  function() return same(t and next(t) or nil) end,
  function() local key key = next(t) or t return key end,
  function() return select(2, pcall(next, t)) end,
  function() return next(t) == "a91" or "a88" end,
} do
  local least = "a" .. 100 - i
  t[least] = true
  assert(first_of() == least, i)
end
local flags = { [false] = 1 }
for _ = 1, 100 do
  flags[{}] = 1
  assert(not next(flags))
  assert(next(flags) ~= nil)
end

assert(pairs({}) == next and select("#", next({})) == 1)
assert(select(2, pcall(next, { a = 1 }, "b")):find("invalid key"))
assert(select(2, pcall(next, { 1 }, 7)):find("invalid key"))
assert(select(2, pcall(next, 1)):find("table expected, got number"))
local proxy = setmetatable({}, { __pairs = function() coroutine.yield() return next, { b = 2, a = 1 } end })
local walk = coroutine.wrap(function()
  local names = ""
  for name in pairs(proxy) do names = names .. name end
  return names
end)
walk()
assert(walk() == "ab")

-- ipairs stops at a hole, goes on into the hash part and through __index, and sees changes.
local function listed(list, change)
  local items = {}
  for i, item in ipairs(list) do
    items[i] = item
    if change then change(list, i) end
  end
  return table.concat(items, " ")
end
assert(listed { 1, 2, nil, 4 } == "1 2" and listed { 1, 2, [3] = 3, [5] = 5 } == "1 2 3")
assert(listed(setmetatable({ 1, nil, 3 }, { __index = { [2] = "b", [4] = "d" } })) == "1 b 3 d")
assert(listed({ 1 }, function(list, i) list[i + 1] = i < 5 and 2 * list[i] or nil end) == "1 2 4 8 16")
assert(listed(vec3(1.5, 2.5, 3.5)) == "1.5 2.5 3.5")
assert(select(2, ipairs { true }({ true, false }, 1)) == false and ipairs {}({ 1 }, -1) == nil)
assert(select(2, pcall(ipairs)):find("value expected"))
