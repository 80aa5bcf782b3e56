---@type api.Subject
return {
  title = "Drawing",
  intro = [[
Shapes take the current colour, texture, shader and matrices. A texture covers a flat shape's bounding box. Solids are
centred on the origin with y up, and are lit.]],
  { "gfx.clear(color?: Color, alpha = 1)", "gfx.clear(r, g, b, a = 1)", doc = [[
Fills the current target, within the scissor, and clears its depth. With no colour the screen turns black, and a canvas
(or the screen under `--transparent`) turns transparent.]] },
  { "gfx.point(x, y, z = 0)", "gfx.point(position: vec2|vec3)", doc = "A point, as wide as `gfx.point_size`." },
  { "gfx.line(x1, y1, x2, y2)", "gfx.line(from: vec2|vec3, to: vec2|vec3)", "gfx.line(points: Points)",
    doc = "A line as wide as `gfx.line_width`, or joined lines through up to 4,194,304 points. A translucent line is "
      .. "even through its joins, and builds up only where it comes back across itself. Its ends are cut square, and a "
      .. "list that ends where it began is closed." },
  { "gfx.rect(x, y, w, h, radius = 0)", doc = "A rectangle from the corner at x, y. `radius` rounds its corners." },
  { "gfx.circle(x, y, radius)", "gfx.ellipse(x, y, radius_x, radius_y)", doc = "Each is centred on x, y." },
  { "gfx.arc(x, y, radius, from, to)", doc = [[
The slice of a circle between two angles, which run from +x towards +y. Under `gfx.outline` it is the curve alone.]] },
  { "gfx.polygon(points: Points)", doc = "Up to 100,000 corners. It may be concave; edges must not cross." },
  { "gfx.image(texture: Texture, x, y)", "gfx.image(texture: Texture, x, y, w, h)",
    "gfx.image(texture: Texture, x, y, w, h, sx, sy, sw, sh)", doc = [[
A texture or canvas, at its own size or stretched to `w` by `h`. The last four pick a part of it, in pixels from its
top left, and nothing outside that part shows. Where y runs up, as in 3D, it stands on `y` and is still upright; text
hangs from `y`. Its clear pixels write no depth, unless blending is off.]] },
  { "gfx.cube(size = 1)", doc = "`size` is the length of an edge." },
  { "gfx.sphere(radius = 1)", doc = "A ball." },
  { "gfx.plane(width = 1, depth?)", doc = "A level rectangle, along x and z. It is square unless given a depth." },
  { "gfx.cylinder(radius = 0.5, height?)", "gfx.cone(radius = 0.5, height?)",
    doc = "Each stands along y. The height is twice the radius unless given." },
  { "gfx.torus(radius = 1, tube?)",
    doc = "A ring round the y axis. The radius of its tube is a quarter of the ring's unless given." },
  { "gfx.get_pixel(x, y) -> r, g, b, a",
    doc = "Reads the current target, waiting for the GPU. Outside the target all four are 0." },
  { "gfx.save(path: string)", doc = "Writes the current target as it now stands, in the manner of `Texture:save`." },
  { "gfx.stats() -> stats: Stats", doc = "Sends any waiting shapes to the GPU, and counts." },
  { "gfx.supports(feature: Feature) -> offered: boolean", doc = "Whether the driver offers it." },
  { alias = "Points", is = "number[]|number[][]|vec2[]|vec3[]",
    doc = "A flat list `{x1, y1, x2, y2, ...}`, or a list of points that all have two numbers or all have three." },
  { record = "Stats", doc = "What the sketch costs.",
    { "draw_calls: integer", "So far in this frame" },
    { "vertices: integer", "So far in this frame" },
    { "gpu_bytes: integer", "Held by textures, canvases and meshes, the screen included" },
    { "objects: integer", "Alive in the runtime, Luster's own included" } },
  { words = "Feature", is = "compute", doc = "`compute` means OpenGL 4.3 or later." },
}
