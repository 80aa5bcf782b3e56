---@type api.Subject
return {
  title = "Vectors and matrices",
  intro = "These values are immutable, work as GLSL's do, and print their numbers. `vecN` is `vec2`, `vec3` or `vec4`.",
  { class = "vecN", doc = [[
Its components are `x y z w`, `r g b a`, `s t p q` or `[1]` to `[4]`, as far as its size goes. Two to four letters of
one set are a swizzle, which gives a vector, as in `v.zyx`.]] },
  { "vecN() -> vector: vecN", "vecN(all) -> vector: vecN",
    "vecN(...: number|Vector|number[]) -> vector: vecN", doc = [[
No argument gives zeros, and one number fills every component. Otherwise the arguments give them in order, as in
`vec4(v.xy, 0, 1)`; the last may be a vector that is too long.]] },
  { "vecN.x: number", "vecN.y: number", "vec3.z: number", "vec4.z: number", "vec4.w: number", doc = "The components." },
  { "vecN + vecN|number -> vecN", "vecN - vecN|number -> vecN", "vecN * vecN|number -> vecN",
    "vecN / vecN|number -> vecN", "vecN % vecN|number -> vecN", "vec4 * mat4 -> vec4", "-vecN -> vecN",
    "#vecN -> integer", "vecN == any -> boolean",
    doc = [[
These work component-wise, and the number may be on either side. On the left of a matrix, a `vec4` is a row vector.]] },
  { "vecN:length() -> length", "vecN:distance(other: vecN) -> distance",
    doc = "They return the Euclidean length and distance." },
  { "vecN:dot(other: vecN) -> product", "vec3:cross(other: vec3) -> product: vec3",
    doc = "The dot product, and the right-handed cross product." },
  { "vecN:normalize() -> unit: vecN",
    doc = "Returns the unit vector in the same direction. A zero vector stays zero." },
  { "vecN:mix(other: vecN, amount: number|vecN) -> mixed: vecN",
    doc = "Interpolates linearly (lerp), from this vector at 0 to the other at 1. The amount is not clamped." },
  { "vecN:unpack() -> ...", doc = "Returns the components as numbers." },
  { alias = "Vector", is = "vec2|vec3|vec4", doc = "A vector of any size." },
  { class = "mat4", doc = "Sixteen 32-bit floats, `m[1]` to `m[16]`, in column-major order." },
  { "mat4() -> matrix: mat4", "mat4(diagonal) -> matrix: mat4", "mat4(other: mat4) -> matrix: mat4",
    "mat4(...: number|Vector|number[]) -> matrix: mat4",
    doc = [[
Makes the identity, a multiple of it, a copy, or a matrix of 16 numbers in column-major order. The numbers may come
singly, in a list or as four `vec4`.]] },
  { "mat4 * mat4|number -> mat4", "mat4 * vec4 -> vec4", "mat4 * vec3 -> vec3", "mat4 + mat4|number -> mat4",
    "mat4 - mat4|number -> mat4", "mat4 / mat4|number -> mat4", "mat4 % mat4|number -> mat4", "-mat4 -> mat4",
    "#mat4 -> integer", "mat4 == any -> boolean", doc = [[
`*` with a matrix or a vector is the matrix product, and the rest work component-wise. A `vec3` is a point: it goes in
with w = 1, and comes out divided by w unless that is 0.]] },
  { "mat4:inverse() -> inverse: mat4", doc = "Returns the inverse. A singular matrix is an error." },
  { "mat4:transpose() -> transposed: mat4", doc = "Returns the transpose." },
  { "mat4:unpack() -> ...", doc = "Returns the 16 numbers." },
  { "mat4.translation(x, y, z = 0) -> matrix: mat4", "mat4.translation(offset: vec2|vec3) -> matrix: mat4",
    doc = "Returns the matrix of `gfx.translate`." },
  { "mat4.rotation(angle) -> matrix: mat4", "mat4.rotation(angle, x, y, z) -> matrix: mat4",
    "mat4.rotation(angle, axis: vec3) -> matrix: mat4", doc = "Returns the matrix of `gfx.rotate`." },
  { "mat4.scaling(factor) -> matrix: mat4", "mat4.scaling(x, y, z = 1) -> matrix: mat4",
    "mat4.scaling(factors: vec2|vec3) -> matrix: mat4", doc = "Returns the matrix of `gfx.scale`." },
  { "mat4.look_at(ex, ey, ez, cx, cy, cz) -> matrix: mat4",
    "mat4.look_at(ex, ey, ez, cx, cy, cz, ux, uy, uz) -> matrix: mat4",
    "mat4.look_at(eye: vec3, center: vec3, up: vec3 = vec3(0, 1, 0)) -> matrix: mat4",
    doc = "Returns the matrix of `gfx.look_at`." },
  { "mat4.perspective(fovy, aspect?, near = 0.1, far = 1000) -> matrix: mat4",
    doc = "Returns the matrix of `gfx.perspective`." },
  { "mat4.frustum(left, right, bottom, top, near, far) -> matrix: mat4", doc = "Returns the matrix of `gfx.frustum`." },
  { "mat4.ortho(left, right, bottom, top, near = -1, far = 1) -> matrix: mat4",
    doc = "Returns the matrix of `gfx.ortho`." },
  { "mat4.project(x, y, z, modelview: mat4, projection: mat4, viewport: Viewport) -> x?, y?, depth?",
    "mat4.project(point: vec3, modelview: mat4, projection: mat4, viewport: Viewport) -> x?, y?, depth?",
    doc = "Works like `gluProject`, so y runs up from the bottom. It returns nil where there is no answer." },
  { "mat4.unproject(x, y, depth, modelview: mat4, projection: mat4, viewport: Viewport) -> x?, y?, z?",
    "mat4.unproject(point: vec3, modelview: mat4, projection: mat4, viewport: Viewport) -> x?, y?, z?",
    doc = "Works like `gluUnProject`, so y runs up from the bottom. It returns nil where there is no answer." },
  { alias = "Viewport", is = "number[]|vec4", doc = "x, y, width and height." },
}
