---@type api.Subject
return {
  title = "Mathematics and colour",
  intro = "Shaders get the same values from GLSL and the [include library](includes.md).",
  { library = "math", standard = true, doc = "Lua's own library, with these functions added." },
  { "math.noise(x, y = 0, z = 0, w = 0) -> level", doc = [[
Returns smooth gradient noise from 0 to 1, with features about one unit apart. It does not depend on the random seed,
and is the same on every machine. A coordinate that is NaN or beyond 2^62 counts as 0. For an animation that loops, move
`z` and `w` round a circle.]] },
  { "math.mix(a: Operand, b: Operand, amount: Operand) -> mixed: any",
    doc = "Interpolates linearly (lerp), from `a` at 0 to `b` at 1. The amount is not clamped." },
  { "math.clamp(x: Operand, least: Operand, most: Operand) -> clamped: any",
    doc = "Returns `x`, or the limit that it is past. Integers give an integer." },
  { "math.smoothstep(from: Operand, to: Operand, x: Operand) -> level: any",
    doc = "Rises smoothly from 0 to 1 as `x` goes between the two." },
  { "math.remap(x: Operand, a: Operand, b: Operand, c: Operand, d: Operand) -> mapped: any",
    doc = "Maps `x` from the range `a` to `b` onto the range `c` to `d`, and does not clamp it." },
  { "math.ease(name: Easing, t) -> eased", doc = [[
Applies an easing curve to `t`, which is clamped to 0..1. The name may start with `ease_`, as it does in a shader.]] },
  { "math.gaussian(mean?, deviation?) -> sample",
    doc = [[
Returns a normally distributed number, with a mean of 0 and a standard deviation of 1 unless given. It draws on
`math.random`, and so follows the same seed.]] },
  { "gfx.hsl(hue, saturation, lightness) -> color: vec3", "gfx.hsv(hue, saturation, value) -> color: vec3",
    doc = "Each returns a colour. The hue is in radians from red, and the others run from 0 to 1." },
  { "gfx.oklch(lightness, chroma, hue) -> color: vec3", doc = [[
Returns a colour from OKLCH, in which hues of one lightness look equally light. The lightness runs from 0 to 1, the
chroma from 0 to about 0.3, and the hue is in radians. A colour outside sRGB is clipped.]] },
  { alias = "Operand", is = "number|Vector",
    doc = "With vectors, which must have one size, the function works on each component and returns a vector." },
  { words = "Easing", doc = "Robert Penner's curves.", is = "linear in_quad out_quad in_out_quad in_cubic out_cubic "
    .. "in_out_cubic in_quart out_quart in_out_quart in_sine out_sine in_out_sine in_expo out_expo in_out_expo "
    .. "in_circ out_circ in_out_circ in_back out_back in_out_back in_elastic out_elastic in_out_elastic "
    .. "in_bounce out_bounce in_out_bounce" },
}
