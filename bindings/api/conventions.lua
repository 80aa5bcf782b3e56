---@type api.Subject
return {
  title = "Conventions",
  { heading = "A sketch", doc = [[
The top level of a sketch is its set-up. Each frame Luster calls the globals `update(dt)` and `draw()`, if they exist.
Before that, the drawing state and the matrices go back to their defaults and the screen is cleared to black.

Paths are relative to the sketch's folder, including those of `require`, `dofile` and `io`. The commands of `io.popen`
and `os.execute` run in that folder. A `load_` function watches its file and returns the same cached object each time,
so it is cheap to call in `draw`.]] },
  { heading = "Reading a signature", doc = [[
| Written | Means |
|---|---|
| `x` | A number |
| `path: string` | A value of that type |
| `radius = 0` | Optional, with this default |
| `aspect?` | Optional; the text says what leaving it out does |
| `w in 1..64` | A number outside this range is an error. With no upper end, the text gives it |
| `-> x, y` | The results |

A wrong type, an extra argument, an unknown option and an unknown word are all errors. The errors for the last two list
the valid choices and suggest the nearest.]] },
  { heading = "Units and coordinates", doc = [[
- Angles are in radians and times are in seconds. Lists start at 1 and coordinates at 0.
- Sizes in pixels round down, so `app.width / 2` is a valid size.
- 2D starts at the top left, with y down. 3D is right-handed, with y up, and looks down -z.
- Texture coordinates and `gl_FragCoord` start at the bottom left. Pixel positions in Lua start at the top left. Images,
  canvases, captures and saved files all come out upright.
- On a HiDPI display, `app.width`, drawing on the screen and the mouse use logical units. Textures and shaders use
  pixels, and `app.density` converts.]] },
  { heading = "Alpha and gamma", doc = [[
Colours, loaded textures and the outputs of shaders have straight alpha. Blending leaves premultiplied colour in a
canvas, while `gfx.blend("none")` and `set_pixels` store colour as it is. Drawing or saving a canvas accounts for both,
so half-transparent white looks the same however it got there. Under `gfx.blend("none")`, a shader that samples
premultiplied colour is assumed to write premultiplied colour too.

The built-in shader filters textures with premultiplied alpha, so the colour of transparent texels never bleeds into
edges. Luster keeps a second copy of each translucent texture for that. `get_pixel` and your own fragment shaders read
what is stored. Nothing converts gamma unless a texture or canvas asks for `srgb`.]] },
  { heading = "Objects and batching", doc = [[
A texture, shader, font, mesh or model is freed once nothing refers to it, or sooner by its `release` method. Using it
after that is an error. Together they may fill 2048 MiB, which `--max-gpu-memory` changes. Loaded files that nothing
refers to [are evicted](assets.md#memory) before reaching the limit becomes an error.

Shapes are batched into few draw calls. The picture is the same as if they were drawn one at a time, in order, to within
rounding. Changing the texture (text has its own), shader, blending, camera or a uniform starts a new draw call, as does
switching between shapes, points and different meshes. Batching is off under a custom shader that reads the model matrix
(as through `u_model` or `u_mvp`), and for a mesh under any custom shader.]] },
  { alias = "Color", is = "number|string|number[]|Vector|{ r: number, g: number, b: number, a?: number }", doc = [[
Channels run from 0 to 1, and are not clamped before they reach the render target. One number is a grey, and two are a
grey and an alpha. A string is `"#rgb"`, `"#rgba"`, `"#rrggbb"` or `"#rrggbbaa"`.]] },
  { library = "gfx", doc = "Everything that draws, or changes how things are drawn." },
}
