---@type api.Subject
return {
  title = "Noise",
  { library = "math", standard = true, doc = "Lua's own library, with one more function." },
  { "math.noise(x, y = 0, z = 0) -> level", doc = [[
Returns smooth gradient noise from 0 to 1, with features about one unit apart. It does not depend on the random seed,
and is the same on every machine. A coordinate that is NaN or beyond 2^62 counts as 0.]] },
}
