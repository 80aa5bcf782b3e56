-- Vectors and mat4. Expected values follow from GLSL's and OpenGL's definitions.

local function near(actual, expected)
  assert(#actual == #expected, ("got %d values, expected %d"):format(#actual, #expected))
  for i = 1, #expected do
    if math.abs(actual[i] - expected[i]) >= 1e-5 or actual[i] ~= actual[i] then
      error(("value %d is %s, expected %s"):format(i, actual[i], expected[i]), 2)
    end
  end
end

local function fails(text, call, ...)
  local ok, message = pcall(call, ...)
  if ok then error("no error, expected: " .. text, 2) end
  if not message:find(text, 1, true) then error(("'%s' lacks '%s'"):format(message, text), 2) end
end

local function get(value, key) return value[key] end
local function set(value, key) value[key] = 1 end
local function add(a, b) return a + b end
local function multiply(a, b) return a * b end
local nan, quarter = 0 / 0, math.pi / 2

-- Vector constructors
near(vec3(), { 0, 0, 0 })
near(vec4(2), { 2, 2, 2, 2 })
near(vec3(vec2(1, 2), 3), { 1, 2, 3 })
near(vec4(1, vec2(2, 3), 4), { 1, 2, 3, 4 })
near(vec2(vec4(1, 2, 3, 4)), { 1, 2 })
near(vec3 { 1, 2, 3 }, { 1, 2, 3 })
near(vec4({ 1, 2, 3 }, 4), { 1, 2, 3, 4 })
fails("vec3 needs 3 components, got 2", vec3, 1, 2)
fails("vec3 needs 3 components, got 2", vec3, vec2())
fails("surplus", vec2, 1, 2, 3)
fails("surplus", vec3, vec3(), 1)
fails("at most 2 numbers", vec2, { 1, 2, 3 })
fails("list", vec2, { 1, "x" })
fails("got nil", vec2, 1, nil)
fails("got mat4", vec4, mat4())

-- Components
local v = vec4(1, 2, 3, 4)
near({ v.x, v.y, v.z, v.w, v.r, v.g, v.b, v.a }, { 1, 2, 3, 4, 1, 2, 3, 4 })
assert(v.zyx == vec3(3, 2, 1) and v.ar == vec2(4, 1) and v.st == vec2(1, 2))
assert(vec2(5, 6).xxyy == vec4(5, 5, 6, 6))
assert(#v == 4 and #vec2() == 2 and v[4] == 4 and v[2.0] == 2)
assert(v[0] == nil and v[5] == nil and v[1.5] == nil and vec2()[3] == nil)
near({ v:unpack() }, { 1, 2, 3, 4 })
near({ table.unpack(v.xy) }, { 1, 2 })
fails("a vec2 has x and y", get, vec2(), "z")
for _, key in ipairs { "xg", "xxxxx", "", "x\0" } do fails("a vec4 has", get, v, key) end
fails("'normalize'", get, v, "normalise")
fails("with a boolean", get, v, true)
fails("a vec4 is immutable", set, v, "x")
assert(tostring(vec3(1, -0.0, 2.5)) == "vec3(1, 0, 2.5)")
assert(getmetatable(v) == "vec4" and getmetatable(mat4()) == "mat4")

-- Vector operators
local a, b = vec3(1, 2, 3), vec3(4, -5, 6)
near(a + b, { 5, -3, 9 })
near(a - b, { -3, 7, -3 })
near(a * b, { 4, -10, 18 })
near(b / a, { 4, -2.5, 2 })
near(b % 4, { 0, 3, 2 })
near(7 % b, { 3, -3, 1 })
near(-b, { -4, 5, -6 })
near(1 - a, { 0, -1, -2 })
near(6 / a, { 6, 3, 2 })
assert(2 * a == a * 2 and a + 1 == vec3(2, 3, 4))
assert(a ~= b and vec2(1, 2) ~= vec3(1, 2, 0) and a ~= mat4() and vec2(nan) ~= vec2(nan))
assert((vec2(3, 4) / vec2(1, 1)):length() == 5)
fails("cannot compute vec3 + vec2", add, a, vec2())
fails("cannot compute nil + vec3", add, nil, a)
fails("cannot compute vec3 * mat4", multiply, a, mat4())

-- Vector methods
assert(a:dot(b) == 12 and a:cross(b) == vec3(27, 6, -13))
assert(vec3(2, 3, 6):length() == 7 and vec2(1, 1):distance(vec2(4, 5)) == 5)
near(vec2(3, -4):normalize(), { 0.6, -0.8 })
assert(vec3():normalize() == vec3())
near(a:mix(b, 0.25), { 1.75, 0.25, 3.75 })
near(a:mix(b, vec3(0, 1, 2)), { 1, -5, 9 })
fails("vec3 expected, got vec2", a.dot, a, vec2())
fails("vec3 expected, got vec4", a.cross, v, v)
for _, other in ipairs { vec2(), v } do
  fails("unknown field or method 'cross'", function() return other:cross(other) end)
  assert(not select(2, pcall(function() return other.crosss end)):find("cross[^s]"))
end
fails("number or vec3 expected, got no value", a.mix, a, b)
fails("vector expected", a.length)
fails("surplus", a.length, a, 1)

-- Matrix constructors and components
local counting = { 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16 }
local m = mat4(counting)
near(mat4(), { 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1 })
near(m, counting)
near({ m:unpack() }, counting)
assert(mat4(m:unpack()) == m and mat4(m) == m and mat4(v, v + 4, v + 8, v + 12) == m)
assert(mat4(3) == mat4() * 3 and m ~= mat4() and m[0] == nil and m[17] == nil)
assert(tostring(mat4(0.1)) == "mat4(0.1, 0, 0, 0, 0, 0.1, 0, 0, 0, 0, 0.1, 0, 0, 0, 0, 0.1)")
fails("mat4 needs 16 numbers, got 3", mat4, { 1, 2, 3 })
fails("flat list", mat4, { counting })
fails("surplus", mat4, counting, 1)
fails("got string", mat4, "identity")
fails("a mat4 is immutable", set, m, 1)
fails("'inverse'", get, m, "invers")

-- Matrix operators and methods
near(m * vec4(1, 0, 2, -1), { 6, 8, 10, 12 })
near(vec4(1, 0, 2, -1) * m, { 3, 11, 19, 27 })
near(m * vec3(1, 0, 0), { 14 / 20, 16 / 20, 18 / 20 })
assert(m + m == 2 * m and m - m == mat4(0) and -m == m / -1 and (m + 1)[2] == 3 and (m % 5)[7] == 2)
near(m:transpose(), { 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15, 4, 8, 12, 16 })
local placed = mat4.translation(10, 20, 30) * mat4.rotation(quarter) * mat4.scaling(2)
near(placed * a, { 6, 22, 36 })
near(placed:inverse() * vec3(6, 22, 36), a)
fails("singular", m.inverse, m)
fails("cannot compute mat4 * vec2", multiply, m, vec2())
fails("cannot compute mat4 + vec4", add, m, v)

-- Transforms
near(mat4.translation(1, 2), { 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 1, 2, 0, 1 })
assert(mat4.translation(a) == mat4.translation(1, 2, 3) and mat4.translation(a.xy) == mat4.translation(1, 2))
near(mat4.rotation(quarter, 5, 0, 0) * a, { 1, -3, 2 })
near(mat4.rotation(quarter, vec3(0, 1, 0)) * a, { 3, 2, -1 })
near(mat4.rotation(1, nil, nil, nil), mat4.rotation(1, 0, 0, 1))
near(mat4.scaling(2, 3) * a, { 2, 6, 3 })
near(mat4.scaling(b) * a, { 4, -10, 18 })
for _, spoiled in ipairs { mat4.translation(nan, 0), mat4.rotation(nan), mat4.rotation(1, nan, 0, 0),
  mat4.scaling(nan) } do
  assert((spoiled * a).x ~= (spoiled * a).x)
  fails("no inverse", spoiled.inverse, spoiled)
end
fails("axis is zero", mat4.rotation, 1, 0, 0, 0)
fails("number expected", mat4.rotation, 1, 1, 0)
fails("surplus", mat4.rotation, 1, a, 1)
fails("surplus", mat4.translation, 1, 2, 3, 4)
fails("surplus", mat4.scaling, a, 1)
fails("number expected", mat4.translation, 1)

-- Cameras
local lens = mat4.perspective(quarter, 2, 1, 3)
near(lens, { 0.5, 0, 0, 0, 0, 1, 0, 0, 0, 0, -2, -1, 0, 0, -3, 0 })
near(mat4.frustum(-2, 2, -1, 1, 1, 3), lens)
assert(mat4.perspective(1, 2) == mat4.perspective(1, 2, 0.1, 1000))
assert(mat4.perspective(1)[6] == mat4.perspective(1, 2)[6])
near(mat4.ortho(0, 4, 2, 0) * vec3(1, 2, 0.5), { -0.5, -1, -0.5 })
near(mat4.look_at(5, 0, 0, 0, 0, 0) * a, { -3, 2, -4 })
assert(mat4.look_at(a, b) == mat4.look_at(1, 2, 3, b, 0, 1, 0))
near(mat4.look_at(vec3(0, 5, 0), vec3(), vec3(0, 0, -1)) * a, { 1, -3, -3 })
fails("looks like degrees; angles are radians, so write math.rad(60)", mat4.perspective, 60)
fails("above 0", mat4.perspective, 1, 1, 0)
fails("left and right", mat4.ortho, 1, 1, 0, 1)
fails("number expected", mat4.frustum, -1, 1, -1, 1)
fails("up direction", mat4.look_at, 0, 5, 0, 0, 0, 0)
fails("surplus", mat4.look_at, a, b, vec3(0, 1, 0), 1)
fails("surplus", mat4.perspective, 1, 1, 1, 2, 3)
fails("surplus", mat4.ortho, 0, 1, 0, 1, 0, 1, 2)

-- Projecting
local viewport, back = { 10, 20, 200, 100 }, mat4.translation(0, 0, -2)
near({ mat4.project(2, 1, 0, back, lens, viewport) }, { 160, 95, 0.75 })
near({ mat4.unproject(vec3(160, 95, 0.75), back, lens, vec4(viewport)) }, { 2, 1, 0 })
assert(mat4.project(0, 0, 2, back, lens, viewport) == nil)
assert(mat4.unproject(0, 0, 0, mat4.scaling(0), lens, viewport) == nil)
fails("mat4 expected, got table", mat4.project, a, counting, lens, viewport)
fails("viewport", mat4.project, a, back, lens, { 200, 100 })
fails("surplus", mat4.unproject, a, back, lens, viewport, 1)
