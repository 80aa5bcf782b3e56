---@type api.Subject
return {
  title = "Particle systems",
  intro = [[
```lua
local sparks = gfx.new_particles{ position = { 640, 500 }, spread = 0.8, speed = { 200, 400 }, gravity = { 0, 300 } }

function update(dt) sparks:update(dt) end
function draw() gfx.blend("add") gfx.draw(sparks) end
```

A system is 3D once any of its vectors has three numbers. `gfx.draw` shows each particle as a square that faces the
viewer, is scaled but not turned by the matrices, and writes depth only under `gfx.blend("none")`. A custom
shader sees each as it would an image, with the
particle's colour in `v_color`. One that uses `gl_PointSize` or `gl_PointCoord` gets points instead, with the attributes
`a_position`, `a_color`, `a_size` and `a_age`, which runs from 0 to 1.]],
  { "gfx.new_particles(options?: ParticleOptions) -> particles: Particles",
    doc = "A system that needs no Lua for each particle. It follows `--seed`." },
  { class = "Particles", doc = "An emitter and its particles." },
  { "Particles:emit(count in 0..1000000000)",
    doc = "Starts that many at the emitter, or as many as there is room for." },
  { "Particles:update(dt in 0..1000000)", doc = "Moves and ages them by so many seconds, and emits at the rate." },
  { "Particles:set(options: ParticleOptions)",
    doc = "Changes the options given. Gravity, drag, size, colours and texture reach the particles already alive." },
  { "Particles:count() -> count: integer", doc = "How many are alive." },
  { "Particles:release()", doc = "Frees it without waiting for the collector." },
  { alias = "Numbers", is = "number|number[]|Vector", doc = "One number, or a list." },
  { alias = "Place", is = "vec2|vec3|number[]", doc = "A vector, or a list of two or three numbers." },
  { options = "ParticleOptions", doc = "For `gfx.new_particles` and `Particles:set`.",
    { "count? in 1..16777216", "The most that can be alive; 1000 by default" },
    { "rate? in 0..1000000000", "Births a second. By default enough to stay full, until `emit` is first called" },
    { "life?: Numbers", "Seconds, or `{min, max}`; 2 by default" },
    { "position?: Place", "The middle of the box that they start in; the origin by default" },
    { "area?: Place", "The full extent of that box; none by default" },
    { "direction?: Place|number", "Where they head, or an angle in 2D; up by default" },
    { "spread? in 0..6.2832", "The full angle of the fan or cone round it; every way by default" },
    { "speed?: Numbers", "Units a second, or `{min, max}`; 100 in 2D and 1 in 3D by default" },
    { "gravity?: Place", "Acceleration; none by default" },
    { "drag? in 0..1000000", "Speed falls by a factor of `math.exp(drag)` each second; 0 by default" },
    { "size?: Numbers", "Width, or up to 16 to run through over a life; 8 in 2D and 0.05 in 3D by default" },
    { "colors?: Color|Color[]", "One, or up to 16 to run through; white that fades by default" },
    { "texture?: Texture", "The picture of each; else `gfx.texture`, else a round dot" } },
}
