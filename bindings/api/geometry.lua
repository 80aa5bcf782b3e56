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
  { "gfx.load_model(path: string) -> model: Model",
    doc = "Reads an OBJ file with its materials and their textures, and again whenever any of them is saved." },
  { "gfx.draw(geometry: Mesh|Model, first in 1.. = 1, count? in 0..)", doc = [[
Draws all of it, or a range of its indices (of its vertices, if it has none). A range that runs past the end is an
error. `gfx.texture` replaces a model's own textures.]] },
  { class = "Mesh", doc = "Vertices on the GPU." },
  { "Mesh:set(name: string, data: VertexData, first in 1.. = 1)",
    doc = "Overwrites an attribute from vertex `first` on. The list may also be flat, and must end within the mesh." },
  { "Mesh:triangle_count() -> count: integer", doc = "0 for lines and points." },
  { "Mesh:bounds() -> least: vec3, most: vec3",
    doc = "Opposite corners of the box round `a_position`, which is read back from the GPU." },
  { "Mesh:release()", doc = "Frees it without waiting for the collector." },
  { class = "Model", doc = "Triangles from a file, with their materials." },
  { "Model:triangle_count() -> count: integer", doc = "After faces with more corners are split." },
  { "Model:bounds() -> least: vec3, most: vec3", doc = "Opposite corners of the box round it." },
  { "Model:release()", doc = "Frees it without waiting for the collector." },
  { alias = "Attributes", is = "table<string, VertexData>", doc = [[
From 1 to 16 lists of one length, under the names that the vertex shader uses. The built-in shader reads `a_position`,
`a_uv`, `a_color` and `a_normal`.]] },
  { alias = "VertexData", is = "number[]|number[][]|Vector[]|mat4[]",
    doc = "An item for each vertex. All have the same size, from 1 to 16 numbers." },
  { options = "MeshOptions", doc = "For `gfx.new_mesh`.",
    { 'mode: DrawMode = "triangles"', "How the vertices are joined" },
    { "indices?: integer[]|integer[][]", "The order to draw them in, counting from 1. One out of range is an error" } },
  { words = "DrawMode", is = "triangles triangle_strip triangle_fan lines line_strip line_loop points",
    doc = "Those of `glDrawArrays`." },
}
