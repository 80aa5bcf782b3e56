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
faces the viewer, and that the matrices scale but do not rotate. [Particles](particles.md) explains the options, rules
in GLSL, and what a shader sees.]],
  { "gfx.new_particles(options?: ParticleOptions) -> particles: Particles",
    doc = "Makes a particle system, which runs no Lua for each particle. Its random numbers follow `--seed`." },
  { class = "Particles", doc = "An emitter and its particles." },
  { "Particles:emit(count in 0..1000000000)", "Particles:emit(lists: ParticleLists)",
    doc = "Emits a burst: `count` particles, or one for each item of the lists, or as many as there is room for." },
  { "Particles:update(dt in 0..1000000)",
    doc = "Advances the particles by `dt` seconds, and emits new ones at `rate`." },
  { "Particles:set(options: ParticleOptions)", doc = [[
Changes the options given. Forces and looks also apply to the particles already alive. Uniforms that it does not name
keep their values.]] },
  { "Particles:count() -> count: integer", doc = "Returns the number of live particles." },
  { "Particles:get(field: ParticleField) -> values: number[]", doc = [[
Returns a field of every live particle as a flat list: three numbers for a position or a velocity, and four for a colour
or data. For a system on the GPU, this waits for it.]] },
  { "Particles:release()", doc = "Frees it without waiting for the garbage collector." },
  { "gfx.ribbon(points: Points, options?: RibbonOptions)",
    doc = "Draws a strip through up to 1,048,576 points. It faces the viewer, and the matrices scale its width." },
  { alias = "Numbers", is = "number|number[]|Vector", doc = "One number, or a list." },
  { alias = "Place", is = "vec2|vec3|number[]", doc = "A vector, or a list of two or three numbers." },
  { words = "EmitterShape", is = "box sphere ring", doc = [[
The inside of a box; the surface of a sphere, which in 2D is a disc; or a circle, which in 3D lies in the xz plane.]] },
  { words = "ParticleField", is = "position velocity color size data life age seed",
    doc = "As a [rule](particles.md#a-rule-in-glsl) has them." },
  { options = "ParticleOptions", doc = "For `gfx.new_particles` and `Particles:set`. A range is `{min, max}`.",
    { "count? in 1..16777216", "The most particles that can be alive; 1000 by default" },
    { "rate? in 0..1000000000", "Particles emitted a second; by default enough to stay full, until the first `emit`" },
    { "life?: Numbers", "The lifetime in seconds, or a range; 2 by default. `math.huge` never ends" },
    { "position?: Place", "The centre of the shape in which particles spawn; the origin by default" },
    { "shape?: EmitterShape|Mesh|Model", "Where they spawn; a box by default. They cover a mesh's triangles evenly" },
    { "area?: Place|number",
      "The shape's full extent; none for a box, and otherwise 100 in 2D and 1 in 3D by default" },
    { "direction?: Place|number",
      "The direction of emission, or an angle in 2D; up from a box, and otherwise outwards" },
    { "spread? in 0..6.2832", "The full angle of the fan or cone of emission; all round for a box, and otherwise 0" },
    { "speed?: Numbers", "Units a second, or a range; 100 in 2D and 1 in 3D by default" },
    { "gravity?: Place", "Acceleration; none by default" },
    { "drag? in 0..1000000", "Speed falls by a factor of `math.exp(drag)` each second; 0 by default" },
    { "turbulence?: Numbers", "The acceleration of curl noise, or that and its swirls' size (100 in 2D, 1 in 3D)" },
    { "floor?: number|boolean", "The y at which particles land, or `false`; below is +y in 2D and -y in 3D" },
    { "bounce? in 0..1", "The share of its falling speed that a particle keeps at the floor; 0 by default" },
    { "size?: Numbers", "A width, or up to 16 to interpolate over a lifetime; 8 in 2D and 0.05 in 3D by default" },
    { "scale?: Numbers", "Multiplies the size: a number, or a range from which each particle has its own" },
    { "rotation?: Numbers", "The angle at birth, or a range" },
    { "spin?: Numbers", "Radians a second, or a range" },
    { "colors?: Color|Color[]", "A colour, or up to 16 to interpolate over a lifetime; fading white by default" },
    { "texture?: Texture|boolean",
      "Each particle's texture; by default or if `false`, that of `gfx.texture`, or else a round dot" },
    { "frames?: number[]", "`{columns, rows}`: the texture is a flipbook, which plays row by row over each life" },
    { "stretch? in 0..1000", "Seconds of motion that each is drawn along, in place of its rotation" },
    { "trail? in 0..1000", "Seconds of tapering ribbon behind each" },
    { "mesh?: Mesh|Model|boolean", "Drawn for each, scaled by its size, with +x along its velocity; or `false`" },
    { "sort?: boolean", "Draws them from back to front; off by default" },
    { "soft?: number|boolean", "The distance over which they fade into geometry; `true` is half the largest size" },
    { "step?: string|boolean", "A rule in GLSL, or the path of a file that holds one, or `false`" },
    { "uniforms?: Uniforms", "Values for the rule" } },
  { options = "ParticleLists", doc = [[
For `Particles:emit`. Each has an item for every particle, or is flat as from `Particles:get`, where a vector is always
three numbers. What is left out comes from the system's options.]],
    { "position?: Place[]|number[]", "Where each starts, whatever the system's position is" },
    { "velocity?: Place[]|number[]", "Its velocity" },
    { "color?: Color[]", "Its colour at birth, which then changes by as much as `colors` does" },
    { "size?: number[]", "Its size at birth, likewise" },
    { "data?: number[]|vec4[]", "Four numbers for the rule" },
    { "life?: number[]", "Its lifetime" } },
  { options = "RibbonOptions", doc = "A list has a value for each point, or else is spread evenly along the length.",
    { "width?: number|number[]", "8 by default, or 0.05 under a perspective" },
    { "colors?: Color|Color[]", "They multiply the drawing colour" },
    { "texture?: Texture", "Its u runs along the ribbon; by default that of `gfx.texture`" } },
}
