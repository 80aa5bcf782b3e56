---@type api.Subject
return {
  title = "Parameters",
  intro = [[
Each call gives the current value of a [parameter](parameters.md), which the inspector and `--set` change. Call it where
the value is used: in a frame, at the top level or in a module. Calls with the same name share one parameter throughout
the sketch.]],
  { library = "param", doc = "Values to tune while the sketch runs." },
  { "param.slider(name: string, default, min, max, step?) -> value",
    "param.slider(name: string, default, min, max, step?, options: SliderOptions) -> value",
    "param.slider(name: string, default, min, max, options: SliderOptions) -> value", doc = [[
Returns a number. The range is how far the slider goes; a typed value may lie outside it. With a `step` the slider moves
in steps from `min`, and gives integers if `min` and `step` are both whole.]] },
  { "param.color(name: string, default: Color, alpha?) -> color: vec3|vec4",
    "param.color(name: string, r, g, b, a?) -> color: vec3|vec4",
    doc = "Returns a `vec4` if the default has an alpha, and otherwise a `vec3`. A uniform of either type takes it." },
  { "param.toggle(name: string, default: boolean) -> on: boolean",
    doc = "Returns a boolean, which the inspector shows as a toggle." },
  { "param.choice(name: string, list: string[], default?: string) -> item: string",
    "param.choice(name: string, list: number[], default?) -> item",
    doc = "Returns one of up to 1024 items. It starts as `default`, or else as the first." },
  { options = "SliderOptions", doc = "The [MIDI knob](controllers.md#knobs-and-sliders) that moves a slider.",
    { "midi? in 0..127", "Its control number" },
    { "channel? in 1..16", "Its channel, where not any will do" } },
}
