---@type api.Subject
return {
  title = "Particle systems",
  intro = [[
```lua
local sparks = gfx.new_particles{ position = { 640, 500 }, spread = 0.8, speed = { 200, 400 }, gravity = { 0, 300 } }

function update(dt) sparks:update(dt) end
function draw() gfx.blend("add") gfx.draw(sparks) end
```

A system is 3D once any of its vectors has three numbers. `gfx.draw` shows each particle as a billboard: a square that
faces the viewer, and that the matrices scale but do not rotate. Particles write depth only under `gfx.blend("none")`. A
custom shader sees each particle as it would an image, with the particle's colour in `v_color`. A shader that uses
`gl_PointSize` or `gl_PointCoord` gets point sprites instead, with the attributes `a_position`, `a_color`, `a_size` and
`a_age`, which runs from 0 to 1.]],
  { "gfx.new_particles(options?: ParticleOptions) -> particles: Particles",
    doc = "Makes a particle system, which runs no Lua for each particle. Its random numbers follow `--seed`." },
  { class = "Particles", doc = "An emitter and its particles." },
  { "Particles:emit(count in 0..1000000000)",
    doc = "Emits a burst of `count` particles, or as many as there is room for." },
  { "Particles:update(dt in 0..1000000)",
    doc = "Advances the particles by `dt` seconds, and emits new ones at `rate`." },
  { "Particles:set(options: ParticleOptions)",
    doc = [[
Changes the options given. Gravity, drag, size, colours and texture also apply to the particles already alive.]] },
  { "Particles:count() -> count: integer", doc = "Returns the number of live particles." },
  { "Particles:release()", doc = "Frees it without waiting for the garbage collector." },
  { alias = "Numbers", is = "number|number[]|Vector", doc = "One number, or a list." },
  { alias = "Place", is = "vec2|vec3|number[]", doc = "A vector, or a list of two or three numbers." },
  { options = "ParticleOptions", doc = "For `gfx.new_particles` and `Particles:set`.",
    { "count? in 1..16777216", "The most particles that can be alive; 1000 by default" },
    { "rate? in 0..1000000000", "Particles emitted a second; by default enough to stay full, until the first `emit`" },
    { "life?: Numbers", "The lifetime in seconds, or `{min, max}`; 2 by default" },
    { "position?: Place", "The centre of the box in which particles spawn; the origin by default" },
    { "area?: Place", "The full extent of that box; none by default" },
    { "direction?: Place|number", "The direction of emission, or an angle in 2D; up by default" },
    { "spread? in 0..6.2832", "The full angle of the fan or cone of emission; all directions by default" },
    { "speed?: Numbers", "Units a second, or `{min, max}`; 100 in 2D and 1 in 3D by default" },
    { "gravity?: Place", "Acceleration; none by default" },
    { "drag? in 0..1000000", "Speed falls by a factor of `math.exp(drag)` each second; 0 by default" },
    { "size?: Numbers", "A width, or up to 16 to interpolate over a lifetime; 8 in 2D and 0.05 in 3D by default" },
    { "colors?: Color|Color[]", "A colour, or up to 16 to interpolate over a lifetime; fading white by default" },
    { "texture?: Texture", "Each particle's texture; by default that of `gfx.texture`, or else a round dot" } },
}
