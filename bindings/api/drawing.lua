---@type api.Subject
return {
  title = "Drawing",
  intro = [[
Shapes take the current colour, texture, shader and matrices. A texture covers a flat shape's bounding box. Solids are
centred on the origin with y up, and are lit.]],
  { "gfx.clear(color?: Color, alpha = 1)", "gfx.clear(r, g, b, a = 1)", doc = [[
Fills the current render target, within the scissor rectangle and the colour mask, and clears its depth and stencil.
With no colour the screen turns black, and a canvas (or the screen under `--transparent`) turns transparent.]] },
  { "gfx.clear_depth()", "gfx.clear_stencil(value in 0..255 = 0)",
    doc = "Each clears just that buffer of the current render target, within the scissor rectangle." },
  { "gfx.point(x, y, z = 0)", "gfx.point(position: vec2|vec3)", doc = "Draws a point as wide as `gfx.point_size`." },
  { "gfx.line(x1, y1, x2, y2)", "gfx.line(from: vec2|vec3, to: vec2|vec3)", "gfx.line(points: Points)",
    doc = [[
Draws a line as wide as `gfx.line_width`, or a polyline through up to 4,194,304 points. A translucent line has even
opacity through its joins, and builds up only where it crosses itself. A list that ends where it began is closed.
`gfx.line_cap`, `gfx.line_join` and `gfx.line_dash` style it.]] },
  { "gfx.rect(x, y, w, h, radius = 0)", doc = "Draws a rectangle with a corner at x, y. `radius` rounds its corners." },
  { "gfx.circle(x, y, radius)", "gfx.ellipse(x, y, radius_x, radius_y)", doc = [[
Each draws a shape centred on x, y. With samples, [a small plain one](speed.md#when-the-gpu-is-slow) fades at its edge
by how much of each pixel it covers. So another shape with the same outline leaves a faint rim of it.]] },
  { "gfx.arc(x, y, radius, from, to)", doc = [[
Draws the sector of a circle between two angles, which run from +x towards +y. Under `gfx.outline` it draws the curve
alone.]] },
  { "gfx.polygon(points: Points)",
    doc = "Draws a polygon of up to 100,000 corners, by the non-zero rule. It may be concave or cross itself." },
  { "gfx.image(texture: Texture, x, y)", "gfx.image(texture: Texture, x, y, w, h)",
    "gfx.image(texture: Texture, x, y, w, h, sx, sy, sw, sh)", doc = [[
Draws a texture or canvas as a sprite, at its own size or stretched to `w` by `h`. The last four arguments pick a source
rectangle, in pixels from the texture's top left, and nothing outside that rectangle shows. Where y runs up, as in 3D,
the image is still upright and has its bottom edge at `y`, while text has its top edge there. Transparent pixels write
no depth, unless blending is off.]] },
  { "gfx.cube(size = 1, options?: SolidOptions)", doc = "Draws a cube whose edges are `size` long." },
  { "gfx.sphere(radius = 1, options?: SolidOptions)", doc = "Draws a sphere." },
  { "gfx.plane(width = 1, depth?, options?: SolidOptions)",
    doc = "Draws a horizontal rectangle in the xz plane. It is square unless given a depth." },
  { "gfx.cylinder(radius = 0.5, height?, options?: SolidOptions)",
    "gfx.cone(radius = 0.5, height?, options?: SolidOptions)",
    doc = "Each has its axis along y. The height is twice the radius unless given." },
  { "gfx.torus(radius = 1, tube?, options?: SolidOptions)",
    doc = "Draws a ring round the y axis. The radius of its tube is a quarter of the ring's unless given." },
  { "gfx.get_pixel(x, y) -> r, g, b, a",
    doc = [[
Reads back a pixel of the current render target, which waits for the GPU. Outside the target all four results are
0.]] },
  { "gfx.save(path: string)", doc = "Saves what the current render target holds now, as `Texture:save` does." },
  { "gfx.stats() -> stats: Stats", doc = "Flushes the current batch, and returns the renderer's counters." },
  { "gfx.supports(feature: Feature) -> offered: boolean", doc = "Returns whether the driver supports the feature." },
  { alias = "Points", is = "number[]|number[][]|vec2[]|vec3[]",
    doc = "A flat list `{x1, y1, x2, y2, ...}`, or a list of points that all have two numbers or all have three." },
  { options = "SolidOptions", doc = "For a solid. The table may follow any number of its sizes.",
    { "detail? in 1..512",
      "The sides round it (3 at least), or the cells along a cube's or plane's edge; smooth by default" } },
  { record = "Stats", doc = "The renderer's counters.",
    { "draw_calls: integer", "Draw calls so far in this frame" },
    { "vertices: integer", "Vertices drawn so far in this frame" },
    { "gpu_bytes: integer", "GPU memory held by textures, canvases and meshes, the screen included" },
    { "objects: integer", "Live objects in the runtime, Luster's own included" } },
  { words = "Feature", is = "compute geometry tessellation logic clip_distance mixed_constants rgba16",
    doc = "Three kinds of shader, which need OpenGL 4.3, 3.3 and 4.0; the `logic` of `gfx.blend`; "
      .. "`gl_ClipDistance`; and blending by the constant's colour and by its alpha at once. "
      .. "A web page has none of them. "
      .. "Where a browser lacks `rgba16`, such a canvas holds half floats." },
}
