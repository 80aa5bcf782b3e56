---@type api.Subject
return {
  title = "Geometry",
  intro = [[
```lua
local quad = gfx.new_mesh(
  { a_position = { {0, 0}, {0, 100}, {100, 0}, {100, 100} }, a_weight = { 1, 2, 3, 4 } },
  { mode = "triangle_strip" })

function draw() gfx.draw(quad) end
```]],
  { "gfx.new_mesh(attributes: Attributes, options?: MeshOptions) -> mesh: Mesh",
    doc = "Puts up to 67,108,864 vertices on the GPU." },
  { "gfx.load_model(path: string) -> model: Model", doc = [[
Reads an OBJ, glTF, GLB, PLY, STL or 3DS file with its colours and textures, and again whenever any of its files is
saved. A big model reloads in the background, while the old one is still drawn. A missing material or texture is a
warning.]] },
  { "gfx.draw(geometry: Mesh|Model|Particles, first in 1.. = 1, count? in 0..)", doc = [[
Draws all of it, or a range of its indices (of its vertices, if it has none). A range that runs past the end is an
error. `gfx.texture` replaces a model's own textures.]] },
  { "gfx.draw_instanced(geometry: Mesh|Model, count in 0..67108864)", doc = [[
Draws it so many times in one call. A vertex shader tells the copies apart by `gl_InstanceID`, or by the mesh's
`instanced` attributes, each of which needs an item for every copy.]] },
  { "gfx.new_buffer(type: BufferType, count in 1..67108864) -> buffer: Buffer",
    "gfx.new_buffer(type: BufferType, data: BufferData) -> buffer: Buffer", doc = [[
Zeros, or the data given. It can be an attribute of any number of meshes, and `Shader:set` binds it to a
storage block by
the block's name. Items lie as in a `std430` array, so a `vec3` takes the room of four floats.]] },
  { class = "Buffer", doc = "A list of numbers or vectors on the GPU." },
  { "Buffer:set(data: BufferData, first in 1.. = 1)", doc = "Overwrites items from `first` on; they must fit." },
  { "Buffer:get() -> numbers: number[]", doc = "All of it as a flat list, waiting for the GPU." },
  { "Buffer:count() -> count: integer", doc = "Its items." },
  { "Buffer:release()", doc = "Frees it as soon as no mesh or shader holds it." },
  { words = "BufferType", is = "float vec2 vec3 vec4 int uint", doc = "What each item is." },
  { alias = "BufferData", is = "number[]|number[][]|Vector[]|mat4[]|string",
    doc = "A flat list, a list of items, or a string of four-byte numbers from `string.pack`." },
  { class = "Mesh", doc = "Vertices on the GPU." },
  { "Mesh:set(name: string, data: BufferData, first in 1.. = 1)",
    doc = "Overwrites an attribute from vertex `first` on. The data must end within the mesh." },
  { "Mesh:triangle_count() -> count: integer", doc = "0 for lines and points." },
  { "Mesh:bounds() -> least: vec3, most: vec3",
    doc = "Opposite corners of the box round `a_position`, which is read back from the GPU." },
  { "Mesh:release()", doc = "Frees it without waiting for the collector." },
  { class = "Model", doc = "Triangles from a file, with their materials; or lines or points, if it has no faces." },
  { "Model:triangle_count() -> count: integer", doc = "After larger faces are split; 0 for lines and points." },
  { "Model:bounds() -> least: vec3, most: vec3", doc = "Opposite corners of the box round it." },
  { "Model:release()", doc = "Frees it without waiting for the collector." },
  { alias = "Attributes", is = "table<string, VertexData|Buffer>", doc = [[
From 1 to 16 lists or buffers of one length, under the names that the vertex shader uses. The built-in shader reads
`a_position`, `a_uv`, `a_color` and `a_normal`.
One that a shader needs and the mesh lacks gets a warning.]] },
  { alias = "VertexData", is = "number[]|number[][]|Vector[]|mat4[]",
    doc = "An item for each vertex. All have the same size, from 1 to 16 numbers." },
  { options = "MeshOptions", doc = "For `gfx.new_mesh`.",
    { 'mode: DrawMode = "triangles"', "How the vertices are joined" },
    { "indices?: integer[]|integer[][]", "The order to draw them in, counting from 1. One out of range is an error" },
    { "instanced?: string[]", "The attributes that have an item for each instance, and not for each vertex" } },
  { words = "DrawMode", is = "triangles triangle_strip triangle_fan lines line_strip line_loop points",
    doc = "Those of `glDrawArrays`." },
}
