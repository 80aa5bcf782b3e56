---@type api.Subject
return {
  title = "State",
  intro = [[
A setter called with no argument restores its default, and so does the start of each frame. `gfx.push` and `gfx.pop`
save and restore all of it.]],
  { "gfx.color(color: Color = 1, alpha = 1)", "gfx.color(r, g, b, a = 1)",
    doc = "Sets the colour that multiplies whatever is drawn. `alpha` multiplies the colour's own alpha." },
  { 'gfx.blend(mode: BlendMode = "alpha")', "gfx.blend(options: BlendOptions)",
    doc = "Sets how the source colour (what is drawn) blends with the destination (what the render target holds)." },
  { 'gfx.depth(test: DepthTest = "off", options?: DepthOptions)',
    doc = 'Sets the depth test. If it is off, `gfx.perspective` and `gfx.frustum` set it to `"lequal"`.' },
  { "gfx.stencil(options?: StencilOptions)", doc = [[
Sets the stencil test, or with no argument turns it off. The screen and every canvas have 8 bits of stencil. `gfx.clear`
zeroes them, and the screen's are zero when a frame starts. A sprite's or a glyph's clear pixels write no stencil.]] },
  { "gfx.color_mask(all: boolean = true)", "gfx.color_mask(r: boolean, g: boolean, b: boolean, a: boolean)",
    doc = "Chooses the channels that drawing and clearing write. `gfx.color_mask(false)` leaves depth and stencil." },
  { 'gfx.cull(face: Face = "off")', doc = "Sets face culling, which discards the triangles that show this face." },
  { "gfx.viewport()",
    "gfx.viewport(x in -1048576..1048576, y in -1048576..1048576, w in 0..1048576, h in 0..1048576)",
    doc = "Fits the projection into this rectangle of the render target, measured from its top left." },
  { "gfx.scissor()",
    "gfx.scissor(x in -1048576..1048576, y in -1048576..1048576, w in 0..1048576, h in 0..1048576)",
    doc = "Clips drawing and clearing to this rectangle of the render target, whatever the matrices are." },
  { "gfx.texture(texture?: Texture)",
    doc = "Sets the texture of shapes, solids and meshes. A shader sees it as `u_texture`." },
  { "gfx.shader(shader?: Shader)", doc = "Draws with this shader in place of the built-in one." },
  { "gfx.canvas(canvas?: Texture)", "gfx.canvas(first: Texture, second: Texture, ...: Texture)",
    "gfx.canvas(volume: Texture, layer in 0..)", doc = [[
Sets the render target to a canvas, or with no argument to the screen. Either way it resets the viewport, the
scissor and the clip, and calls `gfx.screen`. The target may also be one layer of a volume, counting from 0; its
layers share one depth buffer. Any other texture is an error. For multiple render targets,
pass up to 8 canvases with the same size and number of samples. They take a shader's outputs in order, and share the
first one's depth buffer. The built-in shader draws into the first alone. On OpenGL 3.3, a canvas that a shader has no
output for gets undefined values.]] },
  { "gfx.line_width(width in 0..1048576 = 1)", "gfx.point_size(size in 0..1048576 = 1)",
    doc = [[
Both are in logical units, whatever the matrices are. A vertex shader that sets `gl_PointSize` sizes its own points, up
to 255 pixels.]] },
  { "gfx.outline(on: boolean = false)", doc = "Strokes flat shapes, and draws solids and meshes as wireframes." },
  { "gfx.light(on: boolean = true)", "gfx.light(options: LightOptions)", doc = [[
Sets the built-in shader's one directional light, which falls on solids, models, and meshes of triangles that have
`a_normal`. It lights materials too, unless `gfx.lights` does, and `false` shows them unlit.]] },
  { words = "BlendMode", is = "alpha add subtract multiply screen premultiplied none", doc = [[
| Mode | The target's colour `d`, after drawing `s` with alpha `a` |
|---|---|
| `alpha` | `s * a + d * (1 - a)` |
| `add` | `d + s * a` |
| `subtract` | `d - s * a` |
| `multiply` | `d * s * a + d * (1 - a)` |
| `screen` | `s * a + d * (1 - s * a)` |
| `premultiplied` | `s + d * (1 - a)` |
| `none` | `s`, and its alpha becomes `a` |]] },
  { options = "BlendOptions", doc = "OpenGL's blend state.",
    { 'src: BlendFactor = "one"', "The source factor, which multiplies what is drawn" },
    { 'dst: BlendFactor = "zero"', "The destination factor, which multiplies what the target holds" },
    { 'equation: BlendEquation = "add"', "Combines the two" },
    { "src_alpha?: BlendFactor", "For the alpha channel; as `src` unless given" },
    { "dst_alpha?: BlendFactor", "For the alpha channel; as `dst` unless given" },
    { "equation_alpha?: BlendEquation", "For the alpha channel; as `equation` unless given" },
    { "constant: Color = { 0, 0, 0, 0 }", "The colour of the `constant_` factors" },
    { "logic?: LogicOperation", "Combines bits instead of blending, so it must be the only option" } },
  { words = "BlendFactor", doc = "The factors of `glBlendFunc`.", is = [[
    zero one src_color one_minus_src_color dst_color one_minus_dst_color src_alpha one_minus_src_alpha dst_alpha
    one_minus_dst_alpha constant_color one_minus_constant_color constant_alpha one_minus_constant_alpha
    src_alpha_saturate]] },
  { words = "BlendEquation", is = "add subtract reverse_subtract min max",
    doc = "`subtract` gives the source minus the destination. `min` and `max` ignore the factors." },
  { words = "LogicOperation", doc = "The operations of `glLogicOp`.", is = [[
    clear and and_reverse copy and_inverted noop xor or nor equiv invert or_reverse copy_inverted or_inverted nand
    set]] },
  { words = "DepthTest", is = "off never less equal lequal greater notequal gequal always",
    doc = "How a fragment's depth must compare with the stored one. `off` neither tests nor writes depth." },
  { options = "DepthOptions", doc = "For `gfx.depth`.",
    { "write: boolean = true", "`false` tests depth but leaves it as it was, for translucent things" },
    { "offset: number|number[] = 0",
      "A polygon offset, `{factor, units}` or one number for both. -1 lifts a decal off its surface" } },
  { options = "StencilOptions", doc = "OpenGL's stencil state.",
    { 'test: DepthTest = "always"', "How `value` must compare with what is stored, as in `value < stored`" },
    { "value in 0..255 = 0", "The reference for the test, and what `replace` writes" },
    { "mask in 0..255 = 255", "The bits that the test compares" },
    { "write_mask in 0..255 = 255", "The bits that the operations may change" },
    { 'pass: StencilOperation = "keep"', "Where a fragment passes both the stencil and the depth test" },
    { 'fail: StencilOperation = "keep"', "Where it fails the stencil test" },
    { 'depth_fail: StencilOperation = "keep"', "Where it fails only the depth test" },
    { "back_pass?: StencilOperation", "For back faces; as `pass` unless given" },
    { "back_fail?: StencilOperation", "For back faces; as `fail` unless given" },
    { "back_depth_fail?: StencilOperation", "For back faces; as `depth_fail` unless given" } },
  { words = "StencilOperation", is = "keep zero replace invert incr decr incr_wrap decr_wrap increment decrement",
    doc = "The operations of `glStencilOp`. `incr` and `decr` stop at 255 and 0, and may be spelt in full." },
  { words = "Face", is = "off back front", doc = "A front face has anticlockwise winding." },
  { options = "LightOptions", doc = "With no direction, the light follows the camera and shines from its upper left.",
    { "direction?: vec3|number[]", "The way that the light travels, in world space; any length but zero" },
    { "color: Color = 0.7", "The diffuse light on a surface that faces the light" },
    { "ambient: Color = 0.3", "The light that is added to every surface" } },
}
