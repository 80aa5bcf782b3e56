-- Prints what seeded patterns, well formed or not, find in seeded strings. Luster must print the same as Lua itself.
local seed = 1
local function pick(list)
  seed = (seed * 1103515245 + 12345) % (1 << 31)
  return list[(seed >> 8) % #list + 1]
end

local function join(list, lengths)
  local parts = {}
  for i = 1, pick(lengths) do parts[i] = pick(list) end
  return table.concat(parts)
end

local function describe(good, ...)
  if not good then return (...):gsub("^.-:%d+: ", ""):gsub(" in replacement string", ""):gsub(" in pattern", "") end
  local values = table.pack(...)
  for i = 1, values.n do values[i] = ("%q"):format(values[i]):gsub("\n", "n") end
  return table.concat(values, ",")
end

local function all_matches(text, pattern, start)
  local found = {}
  for first, second in text:gmatch(pattern, start) do found[#found + 1] = first .. "/" .. (second or "") end
  return table.concat(found, ";")
end

local BYTES = { "a", "a", "a", "b", "b", "B", "1", " ", "(", ")", "]", "-", "^", "%", "\0", "\1", "\200", "." }
local ITEMS = { "a", "a", "b", ".", ".", "*", "*", "+", "-", "?", "(", ")", "()", "(a*)", "(.-)", "(.)", "%1", "%2", "%0",
                "^", "$", "%a", "%A", "%d", "%s", "%S", "%w", "%l", "%u", "%p", "%c", "%g", "%x", "%z", "%.", "%%", "%",
                "%\1", "[ab]", "[^a]", "[a-z]", "[]a]", "[^]]", "[a-]", "[%a-]", "[%]]", "[a-%]", "[", "]", "%b()", "%baa",
                "%b", "%f[a]", "%f[^%w]", "%f[%z]", "%f", "\0", "\200", " " }
local REPLACEMENTS = { "x", "", "%0%0", "<%1>", "%2", "%%", "%", "%x", 7, { a = "A", b = false, [1] = 2.5, B = {} },
                       string.upper, function(_, second) return second end }
for _ = 1, 12000 do
  local text, pattern = join(BYTES, { 0, 1, 3, 6, 12 }), join(ITEMS, { 0, 1, 2, 2, 3, 3, 4, 6 })
  local start = pick{ 1, 1, 1, 1, 0, 2, 4, -2, -99, 7, 99, math.maxinteger, math.mininteger }
  print(("%q %q"):format(text, pattern), (describe(pcall(string.find, text, pattern, start, pick{ false, false, true }))),
        (describe(pcall(string.match, text, pattern, start))), (describe(pcall(all_matches, text, pattern, start))),
        (describe(pcall(string.gsub, text, pattern, pick(REPLACEMENTS), pick{ 99, 99, 1, 0 }))))
end
for _, count in ipairs{ 32, 33, 199, 200 } do
  print(describe(pcall(string.find, ("a"):rep(300), ("(a)"):rep(count))))
  print(describe(pcall(string.find, ("a"):rep(300), ("a?"):rep(count))))
end
print(string.gsub(12.5, 2, 3), string.gsub(12, "x", ""), (pcall(string.gsub, "a", "a")), (pcall(string.find)))
