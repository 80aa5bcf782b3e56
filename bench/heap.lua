-- The cases of bench/heap.py, which runs this file under both Luster and Lua itself.
local names, objects = {}, {}
for i = 1, 100001 do names[i], objects[i] = "key" .. i, {} end
local KEYS = {
  list = function(i) return i end,
  numbers = function(i) return i * 7919 end,
  strings = function(i) return names[i] end,
  objects = function(i) return objects[i] end,
}

local function filled(kind, count)
  local t, key = {}, KEYS[kind]
  for i = 1, count do t[key(i)] = i end
  return t
end

local function walk(t)
  local sum = 0
  for _, value in pairs(t) do sum = sum + value end
  return sum
end

-- Each prepares, and returns the work to be timed.
local cases = {}

function cases.steady(kind, count)
  local t = filled(kind, count)
  return function()
    for _ = 1, 300000 // count do walk(t) end
  end
end

function cases.changing(kind, count)
  local t, extra = filled(kind, count), KEYS[kind](count + 1)
  return function()
    for _ = 1, 300000 // count do
      t[extra] = 1
      t[extra] = nil
      walk(t)
    end
  end
end

function cases.fresh(kind, count)
  return function()
    for _ = 1, 100000 // count do walk(filled(kind, count)) end
  end
end

function cases.drain(kind, count)
  local t = filled(kind, count)
  return function()
    while next(t) do t[next(t)] = nil end
  end
end

function cases.fill(kind, count)
  local t, key = {}, KEYS[kind]
  return function()
    for i = 1, count do t[key(i)] = next(t) == nil end
  end
end

function cases.worklist(kind, count)
  local t, key = filled(kind, count), KEYS[kind]
  return function()
    for i = count + 1, count + 10000 do
      t[next(t)] = nil
      t[key(i)] = true
    end
  end
end

function cases.tables(_, count)
  local ring = {}
  return function()
    for i = 1, 200000 do ring[i % count + 1] = { x = i, y = i } end
    return ring
  end
end

function cases.append(_, count)
  return function()
    local text, list = "", {}
    for i = 1, count do text, list[i] = text .. "0123456789", i end
    return text, list
  end
end

-- Returns the seconds of processor time that a case takes.
function _G.measure(case, kind, count)
  local work = cases[case](kind, count)
  collectgarbage()
  local start = os.clock()
  work()
  return os.clock() - start
end
