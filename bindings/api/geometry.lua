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
    doc = "Uploads up to 67,108,864 vertices to the GPU." },
  { "gfx.load_model(path: string) -> model: Model", doc = [[
Reads a glTF, GLB, FBX, OBJ, PLY, STL or 3DS file with its materials, and reloads it whenever any of its files is
saved. A big model reloads in the background, while the old one is still drawn. A missing material or texture is a
warning.]] },
  { "gfx.draw(geometry: Mesh|Model|Particles, first in 1.. = 1, count? in 0..)", "gfx.draw(path: Path)", doc = [[
Draws the whole geometry, or a range of its indices (of its vertices, if it has none). A range that runs past the end is
an error. `gfx.texture` replaces a model's own textures.]] },
  { "gfx.draw_instanced(geometry: Mesh|Model, count in 0..67108864)", doc = [[
Draws `count` instances in one draw call. A vertex shader tells the instances apart by `gl_InstanceID`, or by the mesh's
`instanced` attributes, each of which needs an item for every instance.]] },
  { "gfx.new_buffer(type: BufferType, count in 1..67108864) -> buffer: Buffer",
    "gfx.new_buffer(type: BufferType, data: BufferData) -> buffer: Buffer", doc = [[
Makes a buffer that holds zeros or the given data. It can be a vertex attribute of any number of meshes, and
`Shader:set` binds it to a shader storage block (SSBO) by the block's name. Items are laid out as in a `std430` array,
so a `vec3` takes the room of four floats.]] },
  { class = "Buffer", doc = "A list of numbers or vectors on the GPU." },
  { "Buffer:set(data: BufferData, first in 1.. = 1)",
    doc = "Overwrites items from `first` on. The data must fit in the buffer." },
  { "Buffer:get() -> numbers: number[]", doc = "Reads the whole buffer back as a flat list, which waits for the GPU." },
  { "Buffer:count() -> count: integer", doc = "Returns the number of items." },
  { "Buffer:release()", doc = "Frees the buffer as soon as no mesh or shader holds it." },
  { words = "BufferType", is = "float vec2 vec3 vec4 int uint", doc = "The GLSL type of each item." },
  { alias = "BufferData", is = "number[]|number[][]|Vector[]|mat4[]|string",
    doc = "A flat list, a list of items, or a string of four-byte numbers from `string.pack`." },
  { class = "Mesh", doc = "Vertices on the GPU." },
  { "Mesh:set(name: string, data: BufferData, first in 1.. = 1)",
    doc = "Overwrites an attribute from vertex `first` on. The data must end within the mesh." },
  { "Mesh:get(name: string) -> numbers: number[]", doc = [[
Reads an attribute back as a flat list, which waits for the GPU. The name `"indices"` gives the vertices in the order
that they are drawn, counting from 1.]] },
  { "Mesh:triangle_count() -> count: integer",
    doc = "Returns the number of triangles, which is 0 for lines, points and patches." },
  { "Mesh:bounds() -> least: vec3, most: vec3",
    doc = "Returns the corners of the axis-aligned bounding box of `a_position`, which is read back from the GPU." },
  { "Mesh:release()", doc = "Frees it without waiting for the garbage collector." },
  { class = "Model", doc = "Triangles from a file, with their materials; or lines or points, if it has no faces." },
  { "Model:get(name: string) -> numbers: number[]", doc = [[
As `Mesh:get`. `a_position` and `a_normal` have three numbers for each vertex, `a_uv` and `a_uv2` two, and
`a_color` and `a_tangent` four. They are those of the rest pose. An attribute that the model lacks is an error.]] },
  { "Model:animations() -> animations: Animation[]", doc = "Returns the model's animations, in the file's order." },
  { "Model:pose(animation: string|number, time, other?: string|number, other_time?, mix = 0.5)", "Model:pose()",
    doc = [[
Poses the model for the draws that follow, by an animation's name or number. Time is in seconds, and loops. `mix` is the
share of the other animation, from 0 to 1, and `other_time` is `time` by default. With no argument the model rests.]] },
  { "Model:triangle_count() -> count: integer",
    doc = "Returns the number of triangles after triangulation, which is 0 for lines and points." },
  { "Model:bounds() -> least: vec3, most: vec3",
    doc = "Returns the corners of the model's axis-aligned bounding box, in the rest pose." },
  { "Model:release()", doc = "Frees it without waiting for the garbage collector." },
  { record = "Animation", doc = "From `Model:animations`.",
    { "name: string", 'As in the file, or such as "animation 1" if it has none' },
    { "duration: number", "In seconds" } },
  { alias = "Attributes", is = "table<string, VertexData|Buffer>", doc = [[
A mesh has 1 to 16 vertex attributes. They are lists or buffers of the same length, under the names that the vertex
shader uses. The built-in shader reads `a_position`, `a_uv`, `a_color` and `a_normal`. An attribute that a shader needs
and the mesh lacks gets a warning.]] },
  { alias = "VertexData", is = "number[]|number[][]|Vector[]|mat4[]",
    doc = "An item for each vertex. All have the same size, from 1 to 16 numbers." },
  { options = "MeshOptions", doc = "For `gfx.new_mesh`.",
    { 'mode: DrawMode = "triangles"', "The primitive type" },
    { "patch in 1..32 = 3", 'The vertices in each patch, with `mode = "patches"`' },
    { "indices?: integer[]|integer[][]", "The index buffer, counting from 1. An index out of range is an error" },
    { "instanced?: string[]", "The attributes that have an item for each instance, and not for each vertex" } },
  { words = "DrawMode", doc = "The primitive types of `glDrawArrays`.", is = [[
    triangles triangle_strip triangle_fan lines line_strip line_loop points triangles_adjacency
    triangle_strip_adjacency lines_adjacency line_strip_adjacency patches]] },
}
