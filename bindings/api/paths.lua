---@type api.Subject
return {
  title = "Paths and paint",
  intro = [[
```lua
local drop = gfx.new_path("M0 -90 C30 -40 60 -10 60 30 A60 60 0 0 1 -60 30 C-60 -10 -30 -40 0 -90 Z")

function draw()
  gfx.translate(640, 360)
  gfx.gradient{ from = { 0, -90 }, to = { 0, 90 }, colors = { "#9ef", "#15c" } }
  gfx.draw(drop)
  gfx.outline(true) gfx.line_width(4) gfx.line_cap("round") gfx.line_dash{ 0, 12 }
  gfx.scale(1.3) gfx.draw(drop)
end
```

`gfx.draw` fills a path, holes and crossings included, or strokes it under `gfx.outline`. Its curves stay smooth at any
scale, and a translucent path covers no pixel twice. A path that is made once is quicker to draw than one that is made
in every frame. The five setters here are part of the [drawing state](#state).]],
  { "gfx.new_path(data?: string, options?: PathOptions) -> path: Path", doc = [[
Makes a path, which is empty or comes from SVG path data: the text of a `d` attribute. An error in the data names its
character. A path holds up to 1,048,576 lines and curves, whose numbers are at most 1e9.]] },
  { "gfx.text_path(text: string|number, size in -1048576..1048576 = 16, options?: TextOptions) -> path: Path",
    doc = [[
Makes a path of what `gfx.text` would draw at the origin, in the current font and alignment, with y down. Colour emoji
have no outlines, and are left out.]] },
  { class = "Path", doc = "Contours of lines and curves in the xy plane. Its first five methods return the path." },
  { "Path:move(x, y) -> path: Path", "Path:move(to: Point) -> path: Path", doc = "Starts a new contour." },
  { "Path:line(x, y) -> path: Path", "Path:line(to: Point) -> path: Path",
    doc = "Adds a straight line. In an empty path it moves there." },
  { "Path:curve(x1, y1, x2, y2, x, y) -> path: Path", "Path:curve(x1, y1, x, y) -> path: Path",
    "Path:curve(first: Point, second: Point, to: Point) -> path: Path",
    "Path:curve(control: Point, to: Point) -> path: Path",
    doc = "Adds a cubic Bézier curve with two control points, or a quadratic one with one." },
  { "Path:arc(x, y, radius, from, to) -> path: Path", "Path:arc(center: Point, radius, from, to) -> path: Path",
    doc = "Adds a line to the start of a circle's arc, and then the arc. It runs backwards if `to` is below `from`." },
  { "Path:close() -> path: Path", doc = "Joins the contour to its start." },
  { "Path:length() -> length", doc = "Returns the length of all its contours." },
  { "Path:point(t) -> x, y", "Path:angle(t) -> angle",
    doc = "They return the place and the direction at a share `t` of its length, from 0 to 1." },
  { "Path:bounds() -> least: vec2, most: vec2", doc = "Returns the corners of its bounding box." },
  { "Path:release()", doc = "Frees it without waiting for the garbage collector." },
  { "gfx.bezier(from: Place, first: Place, second: Place, to: Place)", "gfx.bezier(x1, y1, x2, y2, x3, y3, x4, y4)",
    doc = "Strokes a cubic Bézier curve, in 2D or 3D." },
  { 'gfx.line_cap(cap: LineCap = "butt")', doc = "Sets how lines and dashes end." },
  { 'gfx.line_join(join: LineJoin = "miter", limit? in 1..1000)', doc = [[
Sets how lines turn corners. A mitre longer than `limit` line widths is bevelled. The limit is 10, as on a web canvas;
but until a join is named it is 3 for anything other than a path, so that jagged data grows no spikes.]] },
  { "gfx.line_dash(lengths?: number[], offset in -1000000000..1000000000 = 0)",
    "gfx.line_dash(dash in 0..1000000000, ...: number in 0..1000000000)", doc = [[
Sets up to 16 lengths of dashes and gaps in turn, and how far into that pattern each line starts. Like the width, they
are in logical units whatever the matrices are. A dash of length 0 with round caps is a dot.]] },
  { "gfx.gradient(options?: GradientOptions)", doc = [[
Colours what is drawn next by a gradient, in place of `gfx.color`, whose alpha still applies. It multiplies textures and
the output of a shader. It lies in the xy plane of the matrices that each shape is drawn with, so it moves with the
shape.]] },
  { "gfx.clip(draw?: function)", doc = [[
Calls `draw`, and confines drawing and clearing to what that drew. Clips nest, and `gfx.pop` restores the one before. No
argument removes them all, and so does `gfx.canvas`. The function starts in opaque white and changes no state outside
itself. Its alpha is what counts, so text, sprites and gradients give soft masks. Each clip takes a mask as large as the
render target, so `gfx.scissor` is far quicker for rectangles.]] },
  { alias = "Point", is = "vec2|number[]", doc = "A `vec2`, or a list of two numbers." },
  { words = "LineCap", is = "butt round square", doc = "SVG's. The last two reach half the width past the end." },
  { words = "LineJoin", is = "miter round bevel", doc = "SVG's." },
  { words = "FillRule", is = "nonzero evenodd",
    doc = "With `nonzero`, a hole must wind the other way. With `evenodd`, any contour inside another is a hole." },
  { options = "PathOptions", doc = "For `gfx.new_path`.", { 'rule: FillRule = "nonzero"', "Which parts are inside" } },
  { options = "GradientOptions", doc = "It needs `colors`, and either `from` and `to` or `center` and `radius`.",
    { "from?: Point", "Where a linear gradient has its first colour" },
    { "to?: Point", "Where it has its last" },
    { "center?: Point", "Where a radial gradient has its first colour" },
    { "radius? in 0..1000000000", "How far away it has its last" },
    { "colors?: Color[]", "Up to 16. The first and the last go on past the ends" },
    { "stops?: number[]", "The place of each colour, from 0 to 1; evenly spaced by default" } },
}
