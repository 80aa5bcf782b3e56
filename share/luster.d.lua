---@meta luster
-- Luster's API, for lua-language-server. Written by `make api` from bindings/api.
-- luacheck: ignore

---Channels run from 0 to 1, and are not clamped before they reach the render target. One number is a grey, and two are a
---grey and an alpha. A string is `"#rgb"`, `"#rgba"`, `"#rrggbb"` or `"#rrggbbaa"`.
---@alias luster.Color number|string|number[]|luster.Vector|{ r: number, g: number, b: number, a?: number }

---Everything that draws, or changes how things are drawn.
---@class luster.gfx
gfx = {}

---This table holds the clock, the window and the main loop. Its fields are read-only.
---@class luster.app
---@field time number # The seconds since the start, and the frame's number. Both are 0 in the first frame and at the top level.
---@field frame integer # The seconds since the start, and the frame's number. Both are 0 in the first frame and at the top level.
---@field width integer # The screen's size in logical units.
---@field height integer # The screen's size in logical units.
---@field density number # The number of pixels in a logical unit, which is the display's HiDPI scale factor.
app = {}

---A window starts at 1280x720, with 4 samples, and clears each frame.
---@class (exact) luster.WindowOptions
---@field title? string # The text in the title bar.
---@field width? number # In logical units; the driver's largest texture also limits it. From 1 to 32768.
---@field height? number # In logical units, with the same limit. From 1 to 32768.
---@field samples? number # The number of MSAA samples, up to the driver's limit; 0 and 1 turn multisampling off. From 0 to 64.
---@field clear? boolean # `false` starts each frame from the previous picture, which is kept in 16 bits so that trails fade out.

---The mouse, the keyboard and game controllers, as they were at the start of the frame.
---@class luster.input
input = {}

---A stick runs from -1 to 1, with y down, and is 0 within a tenth of its middle. A trigger runs from 0 to 1.
---@alias luster.GamepadAxis
---| "left_x"
---| "left_y"
---| "right_x"
---| "right_y"
---| "left_trigger"
---| "right_trigger"

---As on an Xbox controller. `connected` is held while it is plugged in.
---@alias luster.GamepadButton
---| "a"
---| "b"
---| "x"
---| "y"
---| "left_bumper"
---| "right_bumper"
---| "back"
---| "start"
---| "guide"
---| "left_thumb"
---| "right_thumb"
---| "up"
---| "right"
---| "down"
---| "left"
---| "connected"

---A mouse button or a key. A letter is the key that types it in the current layout. Once a sketch has asked about `"escape"`, Esc goes to it and does not quit.
---@alias luster.Key
---| "mouse_left"
---| "mouse_right"
---| "mouse_middle"
---| "a"
---| "b"
---| "c"
---| "d"
---| "e"
---| "f"
---| "g"
---| "h"
---| "i"
---| "j"
---| "k"
---| "l"
---| "m"
---| "n"
---| "o"
---| "p"
---| "q"
---| "r"
---| "s"
---| "t"
---| "u"
---| "v"
---| "w"
---| "x"
---| "y"
---| "z"
---| "0"
---| "1"
---| "2"
---| "3"
---| "4"
---| "5"
---| "6"
---| "7"
---| "8"
---| "9"
---| "-"
---| "="
---| "["
---| "]"
---| ";"
---| "'"
---| ","
---| "."
---| "/"
---| "\\"
---| "`"
---| "space"
---| "enter"
---| "tab"
---| "backspace"
---| "escape"
---| "insert"
---| "delete"
---| "home"
---| "end"
---| "page_up"
---| "page_down"
---| "left"
---| "right"
---| "up"
---| "down"
---| "shift"
---| "ctrl"
---| "alt"
---| "super"
---| "f1"
---| "f2"
---| "f3"
---| "f4"
---| "f5"
---| "f6"
---| "f7"
---| "f8"
---| "f9"
---| "f10"
---| "f11"
---| "f12"

---Values to tune while the sketch runs.
---@class luster.param
param = {}

---The [MIDI knob](controllers.md#knobs-and-sliders) that moves a slider.
---@class (exact) luster.SliderOptions
---@field midi? number # Its control number. From 0 to 127.
---@field channel? number # Its channel, where not any will do. From 1 to 16.

---A flat list `{x1, y1, x2, y2, ...}`, or a list of points that all have two numbers or all have three.
---@alias luster.Points number[]|number[][]|vec2[]|vec3[]

---For a solid. The table may follow any number of its sizes.
---@class (exact) luster.SolidOptions
---@field detail? number # The sides round it (3 at least), or the cells along a cube's or plane's edge; smooth by default. From 1 to 512.

---The renderer's counters.
---@class (exact) luster.Stats
---@field draw_calls integer # Draw calls so far in this frame.
---@field vertices integer # Vertices drawn so far in this frame.
---@field gpu_bytes integer # GPU memory held by textures, canvases and meshes, the screen included.
---@field objects integer # Live objects in the runtime, Luster's own included.

---Three kinds of shader, which need OpenGL 4.3, 3.3 and 4.0; the `logic` of `gfx.blend`; `gl_ClipDistance`; and blending by the constant's colour and by its alpha at once. A web page has none of them. Where a browser lacks `rgba16`, such a canvas holds half floats.
---@alias luster.Feature
---| "compute"
---| "geometry"
---| "tessellation"
---| "logic"
---| "clip_distance"
---| "mixed_constants"
---| "rgba16"

---Contours of lines and curves in the xy plane. Its first five methods return the path.
---@class luster.Path
local Path = {}

---A `vec2`, or a list of two numbers.
---@alias luster.Point vec2|number[]

---SVG's. The last two reach half the width past the end.
---@alias luster.LineCap
---| "butt"
---| "round"
---| "square"

---SVG's.
---@alias luster.LineJoin
---| "miter"
---| "round"
---| "bevel"

---With `nonzero`, a hole must wind the other way. With `evenodd`, any contour inside another is a hole.
---@alias luster.FillRule
---| "nonzero"
---| "evenodd"

---For `gfx.new_path`.
---@class (exact) luster.PathOptions
---@field rule? luster.FillRule # Which parts are inside. Default: `"nonzero"`.

---It needs `colors`, and either `from` and `to` or `center` and `radius`.
---@class (exact) luster.GradientOptions
---@field from? luster.Point # Where a linear gradient has its first colour.
---@field to? luster.Point # Where it has its last.
---@field center? luster.Point # Where a radial gradient has its first colour.
---@field radius? number # How far away it has its last. From 0 to 1000000000.
---@field colors? luster.Color[] # Up to 16. The first and the last go on past the ends.
---@field stops? number[] # The place of each colour, from 0 to 1; evenly spaced by default.

---A typeface, which serves every size.
---@class luster.Font
local Font = {}

---The table may also take the place of the size.
---@class (exact) luster.TextOptions
---@field width? number # Lines wrap to this width, by Unicode's rules; a word that is too long breaks anywhere.
---@field line_height? number # The distance between lines, as a multiple of the size; the font's own by default. From 0.01 to 1000.

---Each line is aligned by itself.
---@alias luster.TextAlign
---| "left"
---| "center"
---| "right"

---`baseline` is that of the first line. The others refer to the box that `gfx.text_size` measures.
---@alias luster.TextAnchor
---| "top"
---| "middle"
---| "baseline"
---| "bottom"

---| Mode | The target's colour `d`, after drawing `s` with alpha `a` |
---|---|---|
---| `alpha` | `s * a + d * (1 - a)` |
---| `add` | `d + s * a` |
---| `subtract` | `d - s * a` |
---| `multiply` | `d * s * a + d * (1 - a)` |
---| `screen` | `s * a + d * (1 - s * a)` |
---| `premultiplied` | `s + d * (1 - a)` |
---| `none` | `s`, and its alpha becomes `a` |
---@alias luster.BlendMode
---| "alpha"
---| "add"
---| "subtract"
---| "multiply"
---| "screen"
---| "premultiplied"
---| "none"

---OpenGL's blend state.
---@class (exact) luster.BlendOptions
---@field src? luster.BlendFactor # The source factor, which multiplies what is drawn. Default: `"one"`.
---@field dst? luster.BlendFactor # The destination factor, which multiplies what the target holds. Default: `"zero"`.
---@field equation? luster.BlendEquation # Combines the two. Default: `"add"`.
---@field src_alpha? luster.BlendFactor # For the alpha channel; as `src` unless given.
---@field dst_alpha? luster.BlendFactor # For the alpha channel; as `dst` unless given.
---@field equation_alpha? luster.BlendEquation # For the alpha channel; as `equation` unless given.
---@field constant? luster.Color # The colour of the `constant_` factors. Default: `{ 0, 0, 0, 0 }`.
---@field logic? luster.LogicOperation # Combines bits instead of blending, so it must be the only option.

---The factors of `glBlendFunc`.
---@alias luster.BlendFactor
---| "zero"
---| "one"
---| "src_color"
---| "one_minus_src_color"
---| "dst_color"
---| "one_minus_dst_color"
---| "src_alpha"
---| "one_minus_src_alpha"
---| "dst_alpha"
---| "one_minus_dst_alpha"
---| "constant_color"
---| "one_minus_constant_color"
---| "constant_alpha"
---| "one_minus_constant_alpha"
---| "src_alpha_saturate"

---`subtract` gives the source minus the destination. `min` and `max` ignore the factors.
---@alias luster.BlendEquation
---| "add"
---| "subtract"
---| "reverse_subtract"
---| "min"
---| "max"

---The operations of `glLogicOp`.
---@alias luster.LogicOperation
---| "clear"
---| "and"
---| "and_reverse"
---| "copy"
---| "and_inverted"
---| "noop"
---| "xor"
---| "or"
---| "nor"
---| "equiv"
---| "invert"
---| "or_reverse"
---| "copy_inverted"
---| "or_inverted"
---| "nand"
---| "set"

---How a fragment's depth must compare with the stored one. `off` neither tests nor writes depth.
---@alias luster.DepthTest
---| "off"
---| "never"
---| "less"
---| "equal"
---| "lequal"
---| "greater"
---| "notequal"
---| "gequal"
---| "always"

---For `gfx.depth`.
---@class (exact) luster.DepthOptions
---@field write? boolean # `false` tests depth but leaves it as it was, for translucent things. Default: `true`.
---@field offset? number|number[] # A polygon offset, `{factor, units}` or one number for both. -1 lifts a decal off its surface. Default: `0`.

---OpenGL's stencil state.
---@class (exact) luster.StencilOptions
---@field test? luster.DepthTest # How `value` must compare with what is stored, as in `value < stored`. Default: `"always"`.
---@field value? number # The reference for the test, and what `replace` writes. From 0 to 255. Default: `0`.
---@field mask? number # The bits that the test compares. From 0 to 255. Default: `255`.
---@field write_mask? number # The bits that the operations may change. From 0 to 255. Default: `255`.
---@field pass? luster.StencilOperation # Where a fragment passes both the stencil and the depth test. Default: `"keep"`.
---@field fail? luster.StencilOperation # Where it fails the stencil test. Default: `"keep"`.
---@field depth_fail? luster.StencilOperation # Where it fails only the depth test. Default: `"keep"`.
---@field back_pass? luster.StencilOperation # For back faces; as `pass` unless given.
---@field back_fail? luster.StencilOperation # For back faces; as `fail` unless given.
---@field back_depth_fail? luster.StencilOperation # For back faces; as `depth_fail` unless given.

---The operations of `glStencilOp`. `incr` and `decr` stop at 255 and 0, and may be spelt in full.
---@alias luster.StencilOperation
---| "keep"
---| "zero"
---| "replace"
---| "invert"
---| "incr"
---| "decr"
---| "incr_wrap"
---| "decr_wrap"
---| "increment"
---| "decrement"

---A front face has anticlockwise winding.
---@alias luster.Face
---| "off"
---| "back"
---| "front"

---With no direction, the light follows the camera and shines from its upper left.
---@class (exact) luster.LightOptions
---@field direction? vec3|number[] # The way that the light travels, in world space; any length but zero.
---@field color? luster.Color # The diffuse light on a surface that faces the light. Default: `0.7`.
---@field ambient? luster.Color # The light that is added to every surface. Default: `0.3`.

---Where the camera of `gfx.orbit` is before the mouse moves it.
---@class (exact) luster.OrbitOptions
---@field target? vec3|number[] # The point that it looks at. Default: `vec3(0, 0, 0)`.
---@field distance? number # The distance from the target. From 1e-06 to 1000000000. Default: `5`.
---@field yaw? number # The angle round the y axis, from +z towards +x. From -1000000000 to 1000000000. Default: `0`.
---@field pitch? number # The angle above the horizon, which stops just short of either pole. From -1000000000 to 1000000000. Default: `0.35`.
---@field fov? number # The vertical field of view. From 0.001 to 3.14. Default: `math.pi / 4`.
---@field near? number # The near plane; a hundredth of the distance unless given. From 1e-06 to 1000000000.
---@field far? number # The far plane; at least 200 times the distance unless given. From 1e-06 to 1000000000.

---`modelview` is view * model, and `mvp` is projection * view * model.
---@alias luster.MatrixName
---| "model"
---| "view"
---| "projection"
---| "modelview"
---| "mvp"

---The three matrices that are stored.
---@alias luster.SettableMatrix
---| "model"
---| "view"
---| "projection"

---A picture on the GPU. Positions in it are pixels from the top left.
---@class luster.Texture
local Texture = {}

---The sampler options of every texture and canvas.
---@class (exact) luster.SamplingOptions
---@field filter? luster.Filter # How it is sampled between texels. Default: `"linear"`.
---@field wrap? luster.Wrap # How it is sampled outside 0 to 1. Default: `"clamp"`.
---@field mipmaps? boolean # Generates mipmaps and keeps them up to date, for smooth minification. Default: `false`.
---@field srgb? boolean # Stores sRGB, which shaders read and write as linear. The format must be `rgba8`. Default: `false`.

---For `gfx.load_texture`.
---@class (exact) luster.LoadTextureOptions
---@field filter? luster.Filter # How it is sampled between texels. Default: `"linear"`.
---@field wrap? luster.Wrap # How it is sampled outside 0 to 1. Default: `"clamp"`.
---@field mipmaps? boolean # Generates mipmaps and keeps them up to date, for smooth minification. Default: `false`.
---@field srgb? boolean # Stores sRGB, which shaders read and write as linear. The format must be `rgba8`. Default: `false`.
---@field flip? boolean # Puts the file's top row at v = 0. Default: `false`.

---For `gfx.load_cubemap`.
---@class (exact) luster.CubemapOptions
---@field filter? luster.Filter # How it is sampled between texels. Default: `"linear"`.
---@field mipmaps? boolean # Generates mipmaps, for blurred reflections through `textureLod`. Default: `false`.
---@field srgb? boolean # Shaders read it as linear. HDR files are linear already. Default: `false`.

---For `gfx.new_texture`.
---@class (exact) luster.TextureOptions
---@field filter? luster.Filter # How it is sampled between texels. Default: `"linear"`.
---@field wrap? luster.Wrap # How it is sampled outside 0 to 1. Default: `"clamp"`.
---@field mipmaps? boolean # Generates mipmaps and keeps them up to date, for smooth minification. Default: `false`.
---@field srgb? boolean # Stores sRGB, which shaders read and write as linear. The format must be `rgba8`. Default: `false`.
---@field format? luster.Format # The channels and their precision. Default: `"rgba8"`.
---@field pixels? luster.Pixels # The initial contents.

---For `gfx.new_canvas`.
---@class (exact) luster.CanvasOptions
---@field filter? luster.Filter # How it is sampled between texels. Default: `"linear"`.
---@field wrap? luster.Wrap # How it is sampled outside 0 to 1. Default: `"clamp"`.
---@field mipmaps? boolean # Generates mipmaps and keeps them up to date, for smooth minification. Default: `false`.
---@field srgb? boolean # Stores sRGB, which shaders read and write as linear. The format must be `rgba8`. Default: `false`.
---@field format? luster.Format # The channels and their precision. Default: `"rgba8"`.
---@field pixels? luster.Pixels # The initial contents.
---@field depth? boolean # Gets a depth buffer when a draw first needs one. Default: `true`.
---@field samples? number # The number of MSAA samples, up to the driver's limit. From 0 to 64. Default: `1`.
---@field scale? number # Multiplies the size, whether given or the window's. From 0.0001 to 16. Default: `1`.

---For `gfx.new_volume`.
---@class (exact) luster.VolumeOptions
---@field filter? luster.Filter # How it is sampled between texels. Default: `"linear"`.
---@field wrap? luster.Wrap # How it is sampled outside 0 to 1. Default: `"clamp"`.
---@field mipmaps? boolean # Generates mipmaps and keeps them up to date, for smooth minification. Default: `false`.
---@field srgb? boolean # Stores sRGB, which shaders read and write as linear. The format must be `rgba8`. Default: `false`.
---@field format? luster.Format # The channels and their precision. Default: `"rgba8"`.
---@field pixels? luster.Pixels # The initial contents.
---@field array? boolean # Makes a `sampler2DArray`, which is not filtered between its layers. Default: `false`.
---@field cube? boolean # Makes a `samplerCube` of six square layers: +x, -x, +y, -y, +z and -z. Default: `false`.

---Every channel of every pixel, top row first and layer by layer, with straight alpha. A list may be flat or have an item
---for each pixel, and 1 in it is full intensity. A string holds the format's own bytes, as from `string.pack`; for a
---16-bit float format it may hold 32-bit floats.
---@alias luster.Pixels number[]|number[][]|luster.Vector[]|string

---Bilinear or nearest-neighbour filtering.
---@alias luster.Filter
---| "linear"
---| "nearest"

---These clamp to the edge, tile, and tile with every other copy mirrored.
---@alias luster.Wrap
---| "clamp"
---| "repeat"
---| "mirror"

---A name gives the channels, then the bits in each. Those that end in `f` are floats, and hold values outside 0 to 1.
---@alias luster.Format
---| "rgba8"
---| "r8"
---| "rg8"
---| "rgb8"
---| "rgba16"
---| "r16f"
---| "rg16f"
---| "rgba16f"
---| "r32f"
---| "rg32f"
---| "rgba32f"

---A recording or a microphone. Its analysis is of the 2,048 samples before `app.time`, whatever the volume. It is silent
---while the sound is not playing, and at the top level.
---@class luster.Sound
local Sound = {}

---How a sound is played.
---@class (exact) luster.PlayOptions
---@field from? number # Where in the sound it starts, in seconds. From 0 to 10000000. Default: `0`.
---@field volume? number # What its samples are multiplied by. From 0 to 16. Default: `1`.
---@field loop? boolean # Whether it goes on from its beginning once it has ended. Default: `false`.

---How a video is played.
---@class (exact) luster.VideoOptions
---@field filter? luster.Filter # How it is sampled between texels. Default: `"linear"`.
---@field wrap? luster.Wrap # How it is sampled outside 0 to 1. Default: `"clamp"`.
---@field mipmaps? boolean # Generates mipmaps and keeps them up to date, for smooth minification. Default: `false`.
---@field srgb? boolean # Stores sRGB, which shaders read and write as linear. The format must be `rgba8`. Default: `false`.
---@field flip? boolean # Puts its top row at `v = 0`. Default: `false`.
---@field loop? boolean # `false` keeps its last frame once it has ended. Default: `true`.
---@field sound? boolean # Plays its sound, which `app.load_sound` of the same path can analyse and control. Default: `false`.

---A shader, a path, or the name of a [built-in effect](effects.md), which has no dot or slash.
---@alias luster.Effect luster.Shader|luster.EffectName|string

---The built-in effects.
---@alias luster.EffectName
---| "bloom"
---| "blur"
---| "chromatic_aberration"
---| "crt"
---| "edges"
---| "fxaa"
---| "grain"
---| "pixelate"
---| "tonemap"
---| "trails"
---| "vignette"

---A program for `gfx.shader`, and the values of its uniforms.
---@class luster.Shader
local Shader = {}

---Each stage's text, or for `gfx.load_shader` its path. At least one is needed.
---@class (exact) luster.ShaderSources
---@field vertex? string # The vertex stage.
---@field tess_control? string # The tessellation control stage, which needs the next.
---@field tess_evaluation? string # The tessellation evaluation stage, which needs OpenGL 4.0.
---@field geometry? string # The geometry stage.
---@field fragment? string # The fragment stage.
---@field compute? string # A compute shader, which stands alone and needs OpenGL 4.3.

---A string is a colour, such as `"#ff8000"`. A table is a list of up to 65,536 of the others, or of lists of numbers;
---or it is a struct, with its members' names as keys. Luster assigns texture units for you.
---@alias luster.Uniform number|boolean|string|luster.Vector|mat4|luster.Texture|luster.Buffer|table

---Values by the names of their uniforms.
---@alias luster.Uniforms table<string, luster.Uniform>

---A list of numbers or vectors on the GPU.
---@class luster.Buffer
local Buffer = {}

---The GLSL type of each item.
---@alias luster.BufferType
---| "float"
---| "vec2"
---| "vec3"
---| "vec4"
---| "int"
---| "uint"

---A flat list, a list of items, or a string of four-byte numbers from `string.pack`.
---@alias luster.BufferData number[]|number[][]|luster.Vector[]|mat4[]|string

---Vertices on the GPU.
---@class luster.Mesh
local Mesh = {}

---Triangles from a file, with their materials; or lines or points, if it has no faces.
---@class luster.Model
local Model = {}

---From `Model:animations`.
---@class (exact) luster.Animation
---@field name string # As in the file, or such as "animation 1" if it has none.
---@field duration number # In seconds.

---A mesh has 1 to 16 vertex attributes. They are lists or buffers of the same length, under the names that the vertex
---shader uses. The built-in shader reads `a_position`, `a_uv`, `a_color` and `a_normal`. An attribute that a shader needs
---and the mesh lacks gets a warning.
---@alias luster.Attributes table<string, luster.VertexData|luster.Buffer>

---An item for each vertex. All have the same size, from 1 to 16 numbers.
---@alias luster.VertexData number[]|number[][]|luster.Vector[]|mat4[]

---For `gfx.new_mesh`.
---@class (exact) luster.MeshOptions
---@field mode? luster.DrawMode # The primitive type. Default: `"triangles"`.
---@field patch? number # The vertices in each patch, with `mode = "patches"`. From 1 to 32. Default: `3`.
---@field indices? integer[]|integer[][] # The index buffer, counting from 1. An index out of range is an error.
---@field instanced? string[] # The attributes that have an item for each instance, and not for each vertex.

---The primitive types of `glDrawArrays`.
---@alias luster.DrawMode
---| "triangles"
---| "triangle_strip"
---| "triangle_fan"
---| "lines"
---| "line_strip"
---| "line_loop"
---| "points"
---| "triangles_adjacency"
---| "triangle_strip_adjacency"
---| "lines_adjacency"
---| "line_strip_adjacency"
---| "patches"

---A factor multiplies its map, and is 1 by default where there is one.
---@class (exact) luster.MaterialOptions
---@field metallic? number # 0 by default, and 1 for a metal. From 0 to 1.
---@field roughness? number # 0 for a mirror, and 0.5 by default. From 0 to 1.
---@field emissive? luster.Color # The light that it gives off, which may go past 1; black by default.
---@field metallic_roughness_map? luster.Texture # Roughness in green, and metal in blue.
---@field normal_map? luster.Texture # In tangent space, with green pointing up the picture.
---@field occlusion_map? luster.Texture # In red, the share of the environment's light that arrives.
---@field emissive_map? luster.Texture # The colour of the light that it gives off.

---A `direction` alone makes a sun, and a `position` alone a bulb. A `position` with a `cone` or a `direction` makes a spot
---light, which aims at the origin by default. Both are in world space.
---@class (exact) luster.Lamp
---@field direction? vec3|number[] # The way that the light travels.
---@field position? vec3|number[] # Where it is. Its light falls with the square of the distance.
---@field color? luster.Color # How a white surface looks that faces it, one unit from a position. It may go past 1. Default: `1`.
---@field intensity? number # Multiplies the light. From 0 to 1e+18. Default: `1`.
---@field range? number # The distance at which it has faded to nothing. From 1e-09 to 1e+18.
---@field cone? number|number[] # The angle from its axis to its edge, pi / 4 by default; or that at which it starts to fade, and that.

---For `gfx.environment`.
---@class (exact) luster.EnvironmentOptions
---@field intensity? number # Multiplies its light. From 0 to 1000000000.0. Default: `1`.
---@field sky? boolean # Also draws it behind everything; set the camera first. Default: `false`.

---An emitter and its particles.
---@class luster.Particles
local Particles = {}

---One number, or a list.
---@alias luster.Numbers number|number[]|luster.Vector

---A vector, or a list of two or three numbers.
---@alias luster.Place vec2|vec3|number[]

---The inside of a box; the surface of a sphere, which in 2D is a disc; or a circle, which in 3D lies in the xz plane.
---@alias luster.EmitterShape
---| "box"
---| "sphere"
---| "ring"

---As a [rule](particles.md#a-rule-in-glsl) has them.
---@alias luster.ParticleField
---| "position"
---| "velocity"
---| "color"
---| "size"
---| "data"
---| "life"
---| "age"
---| "seed"

---For `gfx.new_particles` and `Particles:set`. A range is `{min, max}`.
---@class (exact) luster.ParticleOptions
---@field count? number # The most particles that can be alive; 1000 by default. From 1 to 16777216.
---@field rate? number # Particles emitted a second; by default enough to stay full, until the first `emit`. From 0 to 1000000000.
---@field life? luster.Numbers # The lifetime in seconds, or a range; 2 by default. `math.huge` never ends.
---@field position? luster.Place # The centre of the shape in which particles spawn; the origin by default.
---@field shape? luster.EmitterShape|luster.Mesh|luster.Model # Where they spawn; a box by default. They cover a mesh's triangles evenly.
---@field area? luster.Place|number # The shape's full extent; none for a box, and otherwise 100 in 2D and 1 in 3D by default.
---@field direction? luster.Place|number # The direction of emission, or an angle in 2D; up from a box, and otherwise outwards.
---@field spread? number # The full angle of the fan or cone of emission; all round for a box, and otherwise 0. From 0 to 6.2832.
---@field speed? luster.Numbers # Units a second, or a range; 100 in 2D and 1 in 3D by default.
---@field gravity? luster.Place # Acceleration; none by default.
---@field drag? number # Speed falls by a factor of `math.exp(drag)` each second; 0 by default. From 0 to 1000000.
---@field turbulence? luster.Numbers # The acceleration of curl noise, or that and its swirls' size (100 in 2D, 1 in 3D).
---@field floor? number|boolean # The y at which particles land, or `false`; below is +y in 2D and -y in 3D.
---@field bounce? number # The share of its falling speed that a particle keeps at the floor; 0 by default. From 0 to 1.
---@field size? luster.Numbers # A width, or up to 16 to interpolate over a lifetime; 8 in 2D and 0.05 in 3D by default.
---@field scale? luster.Numbers # Multiplies the size: a number, or a range from which each particle has its own.
---@field rotation? luster.Numbers # The angle at birth, or a range.
---@field spin? luster.Numbers # Radians a second, or a range.
---@field colors? luster.Color|luster.Color[] # A colour, or up to 16 to interpolate over a lifetime; fading white by default.
---@field texture? luster.Texture|boolean # Each particle's texture; by default or if `false`, that of `gfx.texture`, or else a round dot.
---@field frames? number[] # `{columns, rows}`: the texture is a flipbook, which plays row by row over each life.
---@field stretch? number # Seconds of motion that each is drawn along, in place of its rotation. From 0 to 1000.
---@field trail? number # Seconds of tapering ribbon behind each. From 0 to 1000.
---@field mesh? luster.Mesh|luster.Model|boolean # Drawn for each, scaled by its size, with +x along its velocity; or `false`.
---@field sort? boolean # Draws them from back to front; off by default.
---@field soft? number|boolean # The distance over which they fade into geometry; `true` is half the largest size.
---@field step? string|boolean # A rule in GLSL, or the path of a file that holds one, or `false`.
---@field uniforms? luster.Uniforms # Values for the rule.

---For `Particles:emit`. Each has an item for every particle, or is flat as from `Particles:get`, where a vector is always
---three numbers. What is left out comes from the system's options.
---@class (exact) luster.ParticleLists
---@field position? luster.Place[]|number[] # Where each starts, whatever the system's position is.
---@field velocity? luster.Place[]|number[] # Its velocity.
---@field color? luster.Color[] # Its colour at birth, which then changes by as much as `colors` does.
---@field size? number[] # Its size at birth, likewise.
---@field data? number[]|vec4[] # Four numbers for the rule.
---@field life? number[] # Its lifetime.

---A list has a value for each point, or else is spread evenly along the length.
---@class (exact) luster.RibbonOptions
---@field width? number|number[] # 8 by default, or 0.05 under a perspective.
---@field colors? luster.Color|luster.Color[] # They multiply the drawing colour.
---@field texture? luster.Texture # Its u runs along the ribbon; by default that of `gfx.texture`.

---Its components are `x y z w`, `r g b a`, `s t p q` or `[1]` to `[4]`, as far as its size goes. Two to four letters of
---one set are a swizzle, which gives a vector, as in `v.zyx`.
---@class vec2
---@field x number # The components.
---@field y number # The components.
---@operator add(vec2|number): vec2
---@operator sub(vec2|number): vec2
---@operator mul(vec2|number): vec2
---@operator div(vec2|number): vec2
---@operator mod(vec2|number): vec2
---@operator unm: vec2
---@operator len: integer
---@field [integer] number
---@field [luster.vec2_swizzle1] number
---@field [luster.vec2_swizzle2] vec2
---@field [luster.vec2_swizzle3] vec3
---@field [luster.vec2_swizzle4] vec4
local vec2_value = {}

---@alias luster.vec2_swizzle1 "x"|"y"|"r"|"g"|"s"|"t"
---@alias luster.vec2_swizzle2 "xx"|"xy"|"yx"|"yy"|"rr"|"rg"|"gr"|"gg"|"ss"|"st"|"ts"|"tt"
---@alias luster.vec2_swizzle3 "xxx"|"xxy"|"xyx"|"xyy"|"yxx"|"yxy"|"yyx"|"yyy"|"rrr"|"rrg"|"rgr"|"rgg"|"grr"|"grg"|"ggr"|"ggg"|"sss"|"sst"|"sts"|"stt"|"tss"|"tst"|"tts"|"ttt"
---@alias luster.vec2_swizzle4 "xxxx"|"xxxy"|"xxyx"|"xxyy"|"xyxx"|"xyxy"|"xyyx"|"xyyy"|"yxxx"|"yxxy"|"yxyx"|"yxyy"|"yyxx"|"yyxy"|"yyyx"|"yyyy"|"rrrr"|"rrrg"|"rrgr"|"rrgg"|"rgrr"|"rgrg"|"rggr"|"rggg"|"grrr"|"grrg"|"grgr"|"grgg"|"ggrr"|"ggrg"|"gggr"|"gggg"|"ssss"|"ssst"|"ssts"|"sstt"|"stss"|"stst"|"stts"|"sttt"|"tsss"|"tsst"|"tsts"|"tstt"|"ttss"|"ttst"|"ttts"|"tttt"

---Its components are `x y z w`, `r g b a`, `s t p q` or `[1]` to `[4]`, as far as its size goes. Two to four letters of
---one set are a swizzle, which gives a vector, as in `v.zyx`.
---@class vec3
---@field x number # The components.
---@field y number # The components.
---@field z number # The components.
---@operator add(vec3|number): vec3
---@operator sub(vec3|number): vec3
---@operator mul(vec3|number): vec3
---@operator div(vec3|number): vec3
---@operator mod(vec3|number): vec3
---@operator unm: vec3
---@operator len: integer
---@field [integer] number
---@field [luster.vec3_swizzle1] number
---@field [luster.vec3_swizzle2] vec2
---@field [luster.vec3_swizzle3] vec3
---@field [luster.vec3_swizzle4] vec4
local vec3_value = {}

---@alias luster.vec3_swizzle1 "x"|"y"|"z"|"r"|"g"|"b"|"s"|"t"|"p"
---@alias luster.vec3_swizzle2 "xx"|"xy"|"xz"|"yx"|"yy"|"yz"|"zx"|"zy"|"zz"|"rr"|"rg"|"rb"|"gr"|"gg"|"gb"|"br"|"bg"|"bb"|"ss"|"st"|"sp"|"ts"|"tt"|"tp"|"ps"|"pt"|"pp"
---@alias luster.vec3_swizzle3 "xxx"|"xxy"|"xxz"|"xyx"|"xyy"|"xyz"|"xzx"|"xzy"|"xzz"|"yxx"|"yxy"|"yxz"|"yyx"|"yyy"|"yyz"|"yzx"|"yzy"|"yzz"|"zxx"|"zxy"|"zxz"|"zyx"|"zyy"|"zyz"|"zzx"|"zzy"|"zzz"|"rrr"|"rrg"|"rrb"|"rgr"|"rgg"|"rgb"|"rbr"|"rbg"|"rbb"|"grr"|"grg"|"grb"|"ggr"|"ggg"|"ggb"|"gbr"|"gbg"|"gbb"|"brr"|"brg"|"brb"|"bgr"|"bgg"|"bgb"|"bbr"|"bbg"|"bbb"|"sss"|"sst"|"ssp"|"sts"|"stt"|"stp"|"sps"|"spt"|"spp"|"tss"|"tst"|"tsp"|"tts"|"ttt"|"ttp"|"tps"|"tpt"|"tpp"|"pss"|"pst"|"psp"|"pts"|"ptt"|"ptp"|"pps"|"ppt"|"ppp"
---@alias luster.vec3_swizzle4 "xxxx"|"xxxy"|"xxxz"|"xxyx"|"xxyy"|"xxyz"|"xxzx"|"xxzy"|"xxzz"|"xyxx"|"xyxy"|"xyxz"|"xyyx"|"xyyy"|"xyyz"|"xyzx"|"xyzy"|"xyzz"|"xzxx"|"xzxy"|"xzxz"|"xzyx"|"xzyy"|"xzyz"|"xzzx"|"xzzy"|"xzzz"|"yxxx"|"yxxy"|"yxxz"|"yxyx"|"yxyy"|"yxyz"|"yxzx"|"yxzy"|"yxzz"|"yyxx"|"yyxy"|"yyxz"|"yyyx"|"yyyy"|"yyyz"|"yyzx"|"yyzy"|"yyzz"|"yzxx"|"yzxy"|"yzxz"|"yzyx"|"yzyy"|"yzyz"|"yzzx"|"yzzy"|"yzzz"|"zxxx"|"zxxy"|"zxxz"|"zxyx"|"zxyy"|"zxyz"|"zxzx"|"zxzy"|"zxzz"|"zyxx"|"zyxy"|"zyxz"|"zyyx"|"zyyy"|"zyyz"|"zyzx"|"zyzy"|"zyzz"|"zzxx"|"zzxy"|"zzxz"|"zzyx"|"zzyy"|"zzyz"|"zzzx"|"zzzy"|"zzzz"|"rrrr"|"rrrg"|"rrrb"|"rrgr"|"rrgg"|"rrgb"|"rrbr"|"rrbg"|"rrbb"|"rgrr"|"rgrg"|"rgrb"|"rggr"|"rggg"|"rggb"|"rgbr"|"rgbg"|"rgbb"|"rbrr"|"rbrg"|"rbrb"|"rbgr"|"rbgg"|"rbgb"|"rbbr"|"rbbg"|"rbbb"|"grrr"|"grrg"|"grrb"|"grgr"|"grgg"|"grgb"|"grbr"|"grbg"|"grbb"|"ggrr"|"ggrg"|"ggrb"|"gggr"|"gggg"|"gggb"|"ggbr"|"ggbg"|"ggbb"|"gbrr"|"gbrg"|"gbrb"|"gbgr"|"gbgg"|"gbgb"|"gbbr"|"gbbg"|"gbbb"|"brrr"|"brrg"|"brrb"|"brgr"|"brgg"|"brgb"|"brbr"|"brbg"|"brbb"|"bgrr"|"bgrg"|"bgrb"|"bggr"|"bggg"|"bggb"|"bgbr"|"bgbg"|"bgbb"|"bbrr"|"bbrg"|"bbrb"|"bbgr"|"bbgg"|"bbgb"|"bbbr"|"bbbg"|"bbbb"|"ssss"|"ssst"|"sssp"|"ssts"|"sstt"|"sstp"|"ssps"|"sspt"|"sspp"|"stss"|"stst"|"stsp"|"stts"|"sttt"|"sttp"|"stps"|"stpt"|"stpp"|"spss"|"spst"|"spsp"|"spts"|"sptt"|"sptp"|"spps"|"sppt"|"sppp"|"tsss"|"tsst"|"tssp"|"tsts"|"tstt"|"tstp"|"tsps"|"tspt"|"tspp"|"ttss"|"ttst"|"ttsp"|"ttts"|"tttt"|"tttp"|"ttps"|"ttpt"|"ttpp"|"tpss"|"tpst"|"tpsp"|"tpts"|"tptt"|"tptp"|"tpps"|"tppt"|"tppp"|"psss"|"psst"|"pssp"|"psts"|"pstt"|"pstp"|"psps"|"pspt"|"pspp"|"ptss"|"ptst"|"ptsp"|"ptts"|"pttt"|"pttp"|"ptps"|"ptpt"|"ptpp"|"ppss"|"ppst"|"ppsp"|"ppts"|"pptt"|"pptp"|"ppps"|"pppt"|"pppp"

---Its components are `x y z w`, `r g b a`, `s t p q` or `[1]` to `[4]`, as far as its size goes. Two to four letters of
---one set are a swizzle, which gives a vector, as in `v.zyx`.
---@class vec4
---@field x number # The components.
---@field y number # The components.
---@field z number # The components.
---@field w number # The components.
---@operator add(vec4|number): vec4
---@operator sub(vec4|number): vec4
---@operator mul(vec4|number): vec4
---@operator mul(mat4): vec4
---@operator div(vec4|number): vec4
---@operator mod(vec4|number): vec4
---@operator unm: vec4
---@operator len: integer
---@field [integer] number
---@field [luster.vec4_swizzle1] number
---@field [luster.vec4_swizzle2] vec2
---@field [luster.vec4_swizzle3] vec3
---@field [luster.vec4_swizzle4] vec4
local vec4_value = {}

---@alias luster.vec4_swizzle1 "x"|"y"|"z"|"w"|"r"|"g"|"b"|"a"|"s"|"t"|"p"|"q"
---@alias luster.vec4_swizzle2 "xx"|"xy"|"xz"|"xw"|"yx"|"yy"|"yz"|"yw"|"zx"|"zy"|"zz"|"zw"|"wx"|"wy"|"wz"|"ww"|"rr"|"rg"|"rb"|"ra"|"gr"|"gg"|"gb"|"ga"|"br"|"bg"|"bb"|"ba"|"ar"|"ag"|"ab"|"aa"|"ss"|"st"|"sp"|"sq"|"ts"|"tt"|"tp"|"tq"|"ps"|"pt"|"pp"|"pq"|"qs"|"qt"|"qp"|"qq"
---@alias luster.vec4_swizzle3 "xxx"|"xxy"|"xxz"|"xxw"|"xyx"|"xyy"|"xyz"|"xyw"|"xzx"|"xzy"|"xzz"|"xzw"|"xwx"|"xwy"|"xwz"|"xww"|"yxx"|"yxy"|"yxz"|"yxw"|"yyx"|"yyy"|"yyz"|"yyw"|"yzx"|"yzy"|"yzz"|"yzw"|"ywx"|"ywy"|"ywz"|"yww"|"zxx"|"zxy"|"zxz"|"zxw"|"zyx"|"zyy"|"zyz"|"zyw"|"zzx"|"zzy"|"zzz"|"zzw"|"zwx"|"zwy"|"zwz"|"zww"|"wxx"|"wxy"|"wxz"|"wxw"|"wyx"|"wyy"|"wyz"|"wyw"|"wzx"|"wzy"|"wzz"|"wzw"|"wwx"|"wwy"|"wwz"|"www"|"rrr"|"rrg"|"rrb"|"rra"|"rgr"|"rgg"|"rgb"|"rga"|"rbr"|"rbg"|"rbb"|"rba"|"rar"|"rag"|"rab"|"raa"|"grr"|"grg"|"grb"|"gra"|"ggr"|"ggg"|"ggb"|"gga"|"gbr"|"gbg"|"gbb"|"gba"|"gar"|"gag"|"gab"|"gaa"|"brr"|"brg"|"brb"|"bra"|"bgr"|"bgg"|"bgb"|"bga"|"bbr"|"bbg"|"bbb"|"bba"|"bar"|"bag"|"bab"|"baa"|"arr"|"arg"|"arb"|"ara"|"agr"|"agg"|"agb"|"aga"|"abr"|"abg"|"abb"|"aba"|"aar"|"aag"|"aab"|"aaa"|"sss"|"sst"|"ssp"|"ssq"|"sts"|"stt"|"stp"|"stq"|"sps"|"spt"|"spp"|"spq"|"sqs"|"sqt"|"sqp"|"sqq"|"tss"|"tst"|"tsp"|"tsq"|"tts"|"ttt"|"ttp"|"ttq"|"tps"|"tpt"|"tpp"|"tpq"|"tqs"|"tqt"|"tqp"|"tqq"|"pss"|"pst"|"psp"|"psq"|"pts"|"ptt"|"ptp"|"ptq"|"pps"|"ppt"|"ppp"|"ppq"|"pqs"|"pqt"|"pqp"|"pqq"|"qss"|"qst"|"qsp"|"qsq"|"qts"|"qtt"|"qtp"|"qtq"|"qps"|"qpt"|"qpp"|"qpq"|"qqs"|"qqt"|"qqp"|"qqq"
---@alias luster.vec4_swizzle4 "xxxx"|"xxxy"|"xxxz"|"xxxw"|"xxyx"|"xxyy"|"xxyz"|"xxyw"|"xxzx"|"xxzy"|"xxzz"|"xxzw"|"xxwx"|"xxwy"|"xxwz"|"xxww"|"xyxx"|"xyxy"|"xyxz"|"xyxw"|"xyyx"|"xyyy"|"xyyz"|"xyyw"|"xyzx"|"xyzy"|"xyzz"|"xyzw"|"xywx"|"xywy"|"xywz"|"xyww"|"xzxx"|"xzxy"|"xzxz"|"xzxw"|"xzyx"|"xzyy"|"xzyz"|"xzyw"|"xzzx"|"xzzy"|"xzzz"|"xzzw"|"xzwx"|"xzwy"|"xzwz"|"xzww"|"xwxx"|"xwxy"|"xwxz"|"xwxw"|"xwyx"|"xwyy"|"xwyz"|"xwyw"|"xwzx"|"xwzy"|"xwzz"|"xwzw"|"xwwx"|"xwwy"|"xwwz"|"xwww"|"yxxx"|"yxxy"|"yxxz"|"yxxw"|"yxyx"|"yxyy"|"yxyz"|"yxyw"|"yxzx"|"yxzy"|"yxzz"|"yxzw"|"yxwx"|"yxwy"|"yxwz"|"yxww"|"yyxx"|"yyxy"|"yyxz"|"yyxw"|"yyyx"|"yyyy"|"yyyz"|"yyyw"|"yyzx"|"yyzy"|"yyzz"|"yyzw"|"yywx"|"yywy"|"yywz"|"yyww"|"yzxx"|"yzxy"|"yzxz"|"yzxw"|"yzyx"|"yzyy"|"yzyz"|"yzyw"|"yzzx"|"yzzy"|"yzzz"|"yzzw"|"yzwx"|"yzwy"|"yzwz"|"yzww"|"ywxx"|"ywxy"|"ywxz"|"ywxw"|"ywyx"|"ywyy"|"ywyz"|"ywyw"|"ywzx"|"ywzy"|"ywzz"|"ywzw"|"ywwx"|"ywwy"|"ywwz"|"ywww"|"zxxx"|"zxxy"|"zxxz"|"zxxw"|"zxyx"|"zxyy"|"zxyz"|"zxyw"|"zxzx"|"zxzy"|"zxzz"|"zxzw"|"zxwx"|"zxwy"|"zxwz"|"zxww"|"zyxx"|"zyxy"|"zyxz"|"zyxw"|"zyyx"|"zyyy"|"zyyz"|"zyyw"|"zyzx"|"zyzy"|"zyzz"|"zyzw"|"zywx"|"zywy"|"zywz"|"zyww"|"zzxx"|"zzxy"|"zzxz"|"zzxw"|"zzyx"|"zzyy"|"zzyz"|"zzyw"|"zzzx"|"zzzy"|"zzzz"|"zzzw"|"zzwx"|"zzwy"|"zzwz"|"zzww"|"zwxx"|"zwxy"|"zwxz"|"zwxw"|"zwyx"|"zwyy"|"zwyz"|"zwyw"|"zwzx"|"zwzy"|"zwzz"|"zwzw"|"zwwx"|"zwwy"|"zwwz"|"zwww"|"wxxx"|"wxxy"|"wxxz"|"wxxw"|"wxyx"|"wxyy"|"wxyz"|"wxyw"|"wxzx"|"wxzy"|"wxzz"|"wxzw"|"wxwx"|"wxwy"|"wxwz"|"wxww"|"wyxx"|"wyxy"|"wyxz"|"wyxw"|"wyyx"|"wyyy"|"wyyz"|"wyyw"|"wyzx"|"wyzy"|"wyzz"|"wyzw"|"wywx"|"wywy"|"wywz"|"wyww"|"wzxx"|"wzxy"|"wzxz"|"wzxw"|"wzyx"|"wzyy"|"wzyz"|"wzyw"|"wzzx"|"wzzy"|"wzzz"|"wzzw"|"wzwx"|"wzwy"|"wzwz"|"wzww"|"wwxx"|"wwxy"|"wwxz"|"wwxw"|"wwyx"|"wwyy"|"wwyz"|"wwyw"|"wwzx"|"wwzy"|"wwzz"|"wwzw"|"wwwx"|"wwwy"|"wwwz"|"wwww"|"rrrr"|"rrrg"|"rrrb"|"rrra"|"rrgr"|"rrgg"|"rrgb"|"rrga"|"rrbr"|"rrbg"|"rrbb"|"rrba"|"rrar"|"rrag"|"rrab"|"rraa"|"rgrr"|"rgrg"|"rgrb"|"rgra"|"rggr"|"rggg"|"rggb"|"rgga"|"rgbr"|"rgbg"|"rgbb"|"rgba"|"rgar"|"rgag"|"rgab"|"rgaa"|"rbrr"|"rbrg"|"rbrb"|"rbra"|"rbgr"|"rbgg"|"rbgb"|"rbga"|"rbbr"|"rbbg"|"rbbb"|"rbba"|"rbar"|"rbag"|"rbab"|"rbaa"|"rarr"|"rarg"|"rarb"|"rara"|"ragr"|"ragg"|"ragb"|"raga"|"rabr"|"rabg"|"rabb"|"raba"|"raar"|"raag"|"raab"|"raaa"|"grrr"|"grrg"|"grrb"|"grra"|"grgr"|"grgg"|"grgb"|"grga"|"grbr"|"grbg"|"grbb"|"grba"|"grar"|"grag"|"grab"|"graa"|"ggrr"|"ggrg"|"ggrb"|"ggra"|"gggr"|"gggg"|"gggb"|"ggga"|"ggbr"|"ggbg"|"ggbb"|"ggba"|"ggar"|"ggag"|"ggab"|"ggaa"|"gbrr"|"gbrg"|"gbrb"|"gbra"|"gbgr"|"gbgg"|"gbgb"|"gbga"|"gbbr"|"gbbg"|"gbbb"|"gbba"|"gbar"|"gbag"|"gbab"|"gbaa"|"garr"|"garg"|"garb"|"gara"|"gagr"|"gagg"|"gagb"|"gaga"|"gabr"|"gabg"|"gabb"|"gaba"|"gaar"|"gaag"|"gaab"|"gaaa"|"brrr"|"brrg"|"brrb"|"brra"|"brgr"|"brgg"|"brgb"|"brga"|"brbr"|"brbg"|"brbb"|"brba"|"brar"|"brag"|"brab"|"braa"|"bgrr"|"bgrg"|"bgrb"|"bgra"|"bggr"|"bggg"|"bggb"|"bgga"|"bgbr"|"bgbg"|"bgbb"|"bgba"|"bgar"|"bgag"|"bgab"|"bgaa"|"bbrr"|"bbrg"|"bbrb"|"bbra"|"bbgr"|"bbgg"|"bbgb"|"bbga"|"bbbr"|"bbbg"|"bbbb"|"bbba"|"bbar"|"bbag"|"bbab"|"bbaa"|"barr"|"barg"|"barb"|"bara"|"bagr"|"bagg"|"bagb"|"baga"|"babr"|"babg"|"babb"|"baba"|"baar"|"baag"|"baab"|"baaa"|"arrr"|"arrg"|"arrb"|"arra"|"argr"|"argg"|"argb"|"arga"|"arbr"|"arbg"|"arbb"|"arba"|"arar"|"arag"|"arab"|"araa"|"agrr"|"agrg"|"agrb"|"agra"|"aggr"|"aggg"|"aggb"|"agga"|"agbr"|"agbg"|"agbb"|"agba"|"agar"|"agag"|"agab"|"agaa"|"abrr"|"abrg"|"abrb"|"abra"|"abgr"|"abgg"|"abgb"|"abga"|"abbr"|"abbg"|"abbb"|"abba"|"abar"|"abag"|"abab"|"abaa"|"aarr"|"aarg"|"aarb"|"aara"|"aagr"|"aagg"|"aagb"|"aaga"|"aabr"|"aabg"|"aabb"|"aaba"|"aaar"|"aaag"|"aaab"|"aaaa"|"ssss"|"ssst"|"sssp"|"sssq"|"ssts"|"sstt"|"sstp"|"sstq"|"ssps"|"sspt"|"sspp"|"sspq"|"ssqs"|"ssqt"|"ssqp"|"ssqq"|"stss"|"stst"|"stsp"|"stsq"|"stts"|"sttt"|"sttp"|"sttq"|"stps"|"stpt"|"stpp"|"stpq"|"stqs"|"stqt"|"stqp"|"stqq"|"spss"|"spst"|"spsp"|"spsq"|"spts"|"sptt"|"sptp"|"sptq"|"spps"|"sppt"|"sppp"|"sppq"|"spqs"|"spqt"|"spqp"|"spqq"|"sqss"|"sqst"|"sqsp"|"sqsq"|"sqts"|"sqtt"|"sqtp"|"sqtq"|"sqps"|"sqpt"|"sqpp"|"sqpq"|"sqqs"|"sqqt"|"sqqp"|"sqqq"|"tsss"|"tsst"|"tssp"|"tssq"|"tsts"|"tstt"|"tstp"|"tstq"|"tsps"|"tspt"|"tspp"|"tspq"|"tsqs"|"tsqt"|"tsqp"|"tsqq"|"ttss"|"ttst"|"ttsp"|"ttsq"|"ttts"|"tttt"|"tttp"|"tttq"|"ttps"|"ttpt"|"ttpp"|"ttpq"|"ttqs"|"ttqt"|"ttqp"|"ttqq"|"tpss"|"tpst"|"tpsp"|"tpsq"|"tpts"|"tptt"|"tptp"|"tptq"|"tpps"|"tppt"|"tppp"|"tppq"|"tpqs"|"tpqt"|"tpqp"|"tpqq"|"tqss"|"tqst"|"tqsp"|"tqsq"|"tqts"|"tqtt"|"tqtp"|"tqtq"|"tqps"|"tqpt"|"tqpp"|"tqpq"|"tqqs"|"tqqt"|"tqqp"|"tqqq"|"psss"|"psst"|"pssp"|"pssq"|"psts"|"pstt"|"pstp"|"pstq"|"psps"|"pspt"|"pspp"|"pspq"|"psqs"|"psqt"|"psqp"|"psqq"|"ptss"|"ptst"|"ptsp"|"ptsq"|"ptts"|"pttt"|"pttp"|"pttq"|"ptps"|"ptpt"|"ptpp"|"ptpq"|"ptqs"|"ptqt"|"ptqp"|"ptqq"|"ppss"|"ppst"|"ppsp"|"ppsq"|"ppts"|"pptt"|"pptp"|"pptq"|"ppps"|"pppt"|"pppp"|"pppq"|"ppqs"|"ppqt"|"ppqp"|"ppqq"|"pqss"|"pqst"|"pqsp"|"pqsq"|"pqts"|"pqtt"|"pqtp"|"pqtq"|"pqps"|"pqpt"|"pqpp"|"pqpq"|"pqqs"|"pqqt"|"pqqp"|"pqqq"|"qsss"|"qsst"|"qssp"|"qssq"|"qsts"|"qstt"|"qstp"|"qstq"|"qsps"|"qspt"|"qspp"|"qspq"|"qsqs"|"qsqt"|"qsqp"|"qsqq"|"qtss"|"qtst"|"qtsp"|"qtsq"|"qtts"|"qttt"|"qttp"|"qttq"|"qtps"|"qtpt"|"qtpp"|"qtpq"|"qtqs"|"qtqt"|"qtqp"|"qtqq"|"qpss"|"qpst"|"qpsp"|"qpsq"|"qpts"|"qptt"|"qptp"|"qptq"|"qpps"|"qppt"|"qppp"|"qppq"|"qpqs"|"qpqt"|"qpqp"|"qpqq"|"qqss"|"qqst"|"qqsp"|"qqsq"|"qqts"|"qqtt"|"qqtp"|"qqtq"|"qqps"|"qqpt"|"qqpp"|"qqpq"|"qqqs"|"qqqt"|"qqqp"|"qqqq"

---A vector of any size.
---@alias luster.Vector vec2|vec3|vec4

---Sixteen 32-bit floats, `m[1]` to `m[16]`, in column-major order.
---@class mat4
---@operator mul(mat4|number): mat4
---@operator mul(vec4): vec4
---@operator mul(vec3): vec3
---@operator add(mat4|number): mat4
---@operator sub(mat4|number): mat4
---@operator div(mat4|number): mat4
---@operator mod(mat4|number): mat4
---@operator unm: mat4
---@operator len: integer
---@field [integer] number
local mat4_value = {}

---x, y, width and height.
---@alias luster.Viewport number[]|vec4

---With vectors, which must have one size, the function works on each component and returns a vector.
---@alias luster.Operand number|luster.Vector

---Robert Penner's curves.
---@alias luster.Easing
---| "linear"
---| "in_quad"
---| "out_quad"
---| "in_out_quad"
---| "in_cubic"
---| "out_cubic"
---| "in_out_cubic"
---| "in_quart"
---| "out_quart"
---| "in_out_quart"
---| "in_sine"
---| "out_sine"
---| "in_out_sine"
---| "in_expo"
---| "out_expo"
---| "in_out_expo"
---| "in_circ"
---| "out_circ"
---| "in_out_circ"
---| "in_back"
---| "out_back"
---| "in_out_back"
---| "in_elastic"
---| "out_elastic"
---| "in_out_elastic"
---| "in_bounce"
---| "out_bounce"
---| "in_out_bounce"

---Changes only the settings that are given. `--size` and `--samples` override it.
---@param options luster.WindowOptions
function app.window(options) end

---Quits when this frame is done. In the top level of a save it is an error, and the save is undone.
function app.quit() end

---Starts again from frame 0 when this frame is done, as F5 does. An export goes on with the new run's frames.
---    It does nothing in a frame that is replayed or comes from a take, and is an error at the top level.
function app.restart() end

---Returns the pointer's position, in logical units from the top left.
---@return number x
---@return number y
function input.mouse() end

---Returns how far the pointer moved in this frame with a button held, or while it was captured.
---@return number dx
---@return number dy
function input.drag() end

---Hides the pointer and lets it move without end, for mouse look: read `input.drag`. It holds until it is turned off. Esc
---frees the pointer until the next click. It is also free while the inspector is open, and while the sketch is paused,
---stopped by an error or playing a recording.
---@param on boolean
function input.capture(on) end

---Returns what was typed since the last frame, as UTF-8, with the keyboard's layout and key repeat. Enter and Backspace
---are keys, not text. A frame gets at most 63 bytes, and the next gets the rest.
---@return string text
function input.text() end

---Returns how far the wheel turned in this frame.
---@return number dx
---@return number dy
function input.scroll() end

---Returns whether the key is held. A tap that begins and ends within one frame counts for that frame.
---@param key luster.Key
---@return boolean held
function input.down(key) end

---They return whether the key went down, or came up, since the last frame.
---@param key luster.Key
---@return boolean happened
function input.pressed(key) end

---They return whether the key went down, or came up, since the last frame.
---@param key luster.Key
---@return boolean happened
function input.released(key) end

---Returns an axis's position, or whether a button is held. A controller keeps its number while it is plugged in, and one
---that is absent gives 0 and `false`. Luster starts to look for controllers after the first call, and knows those that
---GLFW has a mapping for.
---@param control luster.GamepadAxis|luster.GamepadButton
---@param number? number # From 1 to 4. Default: `1`.
---@return number|boolean state
function input.gamepad(control, number) end

---Returns whether the button went down since the last frame.
---@param button luster.GamepadButton
---@param number? number # From 1 to 4. Default: `1`.
---@return boolean happened
function input.gamepad_pressed(button, number) end

---Returns where a [MIDI](controllers.md) knob or fader last was, from 0 to 1, on that channel or on any. It is 0 until the
---knob moves. Luster starts to listen to every device after the first call.
---@param control number # From 0 to 127.
---@param channel? number # From 1 to 16.
---@return number value
function input.midi(control, channel) end

---Returns how hard a held MIDI note was struck, from 0 to 1, or 0 if it is up. Middle C is 60. A tap that begins and ends
---within one frame counts for that frame.
---@param number number # From 0 to 127.
---@param channel? number # From 1 to 16.
---@return number velocity
function input.note(number, channel) end

---Returns the values of the last [OSC](controllers.md#osc) message to that address, or `nil` if there has been none. It
---needs `--osc PORT`.
---@param address string
---@return any ...
function input.osc(address) end

---Returns a number. The range is how far the slider goes; a typed value may lie outside it. With a `step` the slider moves
---in steps from `min`, and gives integers if `min` and `step` are both whole.
---@param name string
---@param default number
---@param min number
---@param max number
---@param step? number
---@return number value
function param.slider(name, default, min, max, step) end

---Returns a number. The range is how far the slider goes; a typed value may lie outside it. With a `step` the slider moves
---in steps from `min`, and gives integers if `min` and `step` are both whole.
---@param name string
---@param default number
---@param min number
---@param max number
---@param step? number
---@param options luster.SliderOptions
---@return number value
function param.slider(name, default, min, max, step, options) end

---Returns a number. The range is how far the slider goes; a typed value may lie outside it. With a `step` the slider moves
---in steps from `min`, and gives integers if `min` and `step` are both whole.
---@param name string
---@param default number
---@param min number
---@param max number
---@param options luster.SliderOptions
---@return number value
function param.slider(name, default, min, max, options) end

---Returns a `vec4` if the default has an alpha, and otherwise a `vec3`. A uniform of either type takes it.
---@param name string
---@param default luster.Color
---@param alpha? number
---@return vec3|vec4 color
function param.color(name, default, alpha) end

---Returns a `vec4` if the default has an alpha, and otherwise a `vec3`. A uniform of either type takes it.
---@param name string
---@param r number
---@param g number
---@param b number
---@param a? number
---@return vec3|vec4 color
function param.color(name, r, g, b, a) end

---Returns a boolean, which the inspector shows as a toggle.
---@param name string
---@param default boolean
---@return boolean on
function param.toggle(name, default) end

---Returns one of up to 1024 items. It starts as `default`, or else as the first.
---@param name string
---@param list string[]
---@param default? string
---@return string item
function param.choice(name, list, default) end

---Returns one of up to 1024 items. It starts as `default`, or else as the first.
---@param name string
---@param list number[]
---@param default? number
---@return number item
function param.choice(name, list, default) end

---Fills the current render target, within the scissor rectangle and the colour mask, and clears its depth and stencil.
---With no colour the screen turns black, and a canvas (or the screen under `--transparent`) turns transparent.
---@param color? luster.Color
---@param alpha? number # Default: `1`.
function gfx.clear(color, alpha) end

---Fills the current render target, within the scissor rectangle and the colour mask, and clears its depth and stencil.
---With no colour the screen turns black, and a canvas (or the screen under `--transparent`) turns transparent.
---@param r number
---@param g number
---@param b number
---@param a? number # Default: `1`.
function gfx.clear(r, g, b, a) end

---Each clears just that buffer of the current render target, within the scissor rectangle.
function gfx.clear_depth() end

---Each clears just that buffer of the current render target, within the scissor rectangle.
---@param value? number # From 0 to 255. Default: `0`.
function gfx.clear_stencil(value) end

---Draws a point as wide as `gfx.point_size`.
---@param x number
---@param y number
---@param z? number # Default: `0`.
function gfx.point(x, y, z) end

---Draws a point as wide as `gfx.point_size`.
---@param position vec2|vec3
function gfx.point(position) end

---Draws a line as wide as `gfx.line_width`, or a polyline through up to 4,194,304 points. A translucent line has even
---opacity through its joins, and builds up only where it crosses itself. A list that ends where it began is closed.
---`gfx.line_cap`, `gfx.line_join` and `gfx.line_dash` style it.
---@param x1 number
---@param y1 number
---@param x2 number
---@param y2 number
function gfx.line(x1, y1, x2, y2) end

---Draws a line as wide as `gfx.line_width`, or a polyline through up to 4,194,304 points. A translucent line has even
---opacity through its joins, and builds up only where it crosses itself. A list that ends where it began is closed.
---`gfx.line_cap`, `gfx.line_join` and `gfx.line_dash` style it.
---@param from vec2|vec3
---@param to vec2|vec3
function gfx.line(from, to) end

---Draws a line as wide as `gfx.line_width`, or a polyline through up to 4,194,304 points. A translucent line has even
---opacity through its joins, and builds up only where it crosses itself. A list that ends where it began is closed.
---`gfx.line_cap`, `gfx.line_join` and `gfx.line_dash` style it.
---@param points luster.Points
function gfx.line(points) end

---Draws a rectangle with a corner at x, y. `radius` rounds its corners.
---@param x number
---@param y number
---@param w number
---@param h number
---@param radius? number # Default: `0`.
function gfx.rect(x, y, w, h, radius) end

---Each draws a shape centred on x, y. With samples, [a small plain one](speed.md#when-the-gpu-is-slow) fades at its edge
---by how much of each pixel it covers. So another shape with the same outline leaves a faint rim of it.
---@param x number
---@param y number
---@param radius number
function gfx.circle(x, y, radius) end

---Each draws a shape centred on x, y. With samples, [a small plain one](speed.md#when-the-gpu-is-slow) fades at its edge
---by how much of each pixel it covers. So another shape with the same outline leaves a faint rim of it.
---@param x number
---@param y number
---@param radius_x number
---@param radius_y number
function gfx.ellipse(x, y, radius_x, radius_y) end

---Draws the sector of a circle between two angles, which run from +x towards +y. Under `gfx.outline` it draws the curve
---alone.
---@param x number
---@param y number
---@param radius number
---@param from number
---@param to number
function gfx.arc(x, y, radius, from, to) end

---Draws a polygon of up to 100,000 corners, by the non-zero rule. It may be concave or cross itself.
---@param points luster.Points
function gfx.polygon(points) end

---Draws a texture or canvas as a sprite, at its own size or stretched to `w` by `h`. The last four arguments pick a source
---rectangle, in pixels from the texture's top left, and nothing outside that rectangle shows. Where y runs up, as in 3D,
---the image is still upright and has its bottom edge at `y`, while text has its top edge there. Transparent pixels write
---no depth, unless blending is off.
---@param texture luster.Texture
---@param x number
---@param y number
function gfx.image(texture, x, y) end

---Draws a texture or canvas as a sprite, at its own size or stretched to `w` by `h`. The last four arguments pick a source
---rectangle, in pixels from the texture's top left, and nothing outside that rectangle shows. Where y runs up, as in 3D,
---the image is still upright and has its bottom edge at `y`, while text has its top edge there. Transparent pixels write
---no depth, unless blending is off.
---@param texture luster.Texture
---@param x number
---@param y number
---@param w number
---@param h number
function gfx.image(texture, x, y, w, h) end

---Draws a texture or canvas as a sprite, at its own size or stretched to `w` by `h`. The last four arguments pick a source
---rectangle, in pixels from the texture's top left, and nothing outside that rectangle shows. Where y runs up, as in 3D,
---the image is still upright and has its bottom edge at `y`, while text has its top edge there. Transparent pixels write
---no depth, unless blending is off.
---@param texture luster.Texture
---@param x number
---@param y number
---@param w number
---@param h number
---@param sx number
---@param sy number
---@param sw number
---@param sh number
function gfx.image(texture, x, y, w, h, sx, sy, sw, sh) end

---Draws a cube whose edges are `size` long.
---@param size? number # Default: `1`.
---@param options? luster.SolidOptions
function gfx.cube(size, options) end

---Draws a sphere.
---@param radius? number # Default: `1`.
---@param options? luster.SolidOptions
function gfx.sphere(radius, options) end

---Draws a horizontal rectangle in the xz plane. It is square unless given a depth.
---@param width? number # Default: `1`.
---@param depth? number
---@param options? luster.SolidOptions
function gfx.plane(width, depth, options) end

---Each has its axis along y. The height is twice the radius unless given.
---@param radius? number # Default: `0.5`.
---@param height? number
---@param options? luster.SolidOptions
function gfx.cylinder(radius, height, options) end

---Each has its axis along y. The height is twice the radius unless given.
---@param radius? number # Default: `0.5`.
---@param height? number
---@param options? luster.SolidOptions
function gfx.cone(radius, height, options) end

---Draws a ring round the y axis. The radius of its tube is a quarter of the ring's unless given.
---@param radius? number # Default: `1`.
---@param tube? number
---@param options? luster.SolidOptions
function gfx.torus(radius, tube, options) end

---Reads back a pixel of the current render target, which waits for the GPU. Outside the target all four results are
---0.
---@param x number
---@param y number
---@return number r
---@return number g
---@return number b
---@return number a
function gfx.get_pixel(x, y) end

---Saves what the current render target holds now, as `Texture:save` does.
---@param path string
function gfx.save(path) end

---Flushes the current batch, and returns the renderer's counters.
---@return luster.Stats stats
function gfx.stats() end

---Returns whether the driver supports the feature.
---@param feature luster.Feature
---@return boolean offered
function gfx.supports(feature) end

---Makes a path, which is empty or comes from SVG path data: the text of a `d` attribute. An error in the data names its
---character. A path holds up to 1,048,576 lines and curves, whose numbers are at most 1e9.
---@param data? string
---@param options? luster.PathOptions
---@return luster.Path path
function gfx.new_path(data, options) end

---Makes a path of what `gfx.text` would draw at the origin, in the current font and alignment, with y down. Colour emoji
---have no outlines, and are left out.
---@param text string|number
---@param size? number # From -1048576 to 1048576. Default: `16`.
---@param options? luster.TextOptions
---@return luster.Path path
function gfx.text_path(text, size, options) end

---Starts a new contour.
---@param x number
---@param y number
---@return luster.Path path
function Path:move(x, y) end

---Starts a new contour.
---@param to luster.Point
---@return luster.Path path
function Path:move(to) end

---Adds a straight line. In an empty path it moves there.
---@param x number
---@param y number
---@return luster.Path path
function Path:line(x, y) end

---Adds a straight line. In an empty path it moves there.
---@param to luster.Point
---@return luster.Path path
function Path:line(to) end

---Adds a cubic Bézier curve with two control points, or a quadratic one with one.
---@param x1 number
---@param y1 number
---@param x2 number
---@param y2 number
---@param x number
---@param y number
---@return luster.Path path
function Path:curve(x1, y1, x2, y2, x, y) end

---Adds a cubic Bézier curve with two control points, or a quadratic one with one.
---@param x1 number
---@param y1 number
---@param x number
---@param y number
---@return luster.Path path
function Path:curve(x1, y1, x, y) end

---Adds a cubic Bézier curve with two control points, or a quadratic one with one.
---@param first luster.Point
---@param second luster.Point
---@param to luster.Point
---@return luster.Path path
function Path:curve(first, second, to) end

---Adds a cubic Bézier curve with two control points, or a quadratic one with one.
---@param control luster.Point
---@param to luster.Point
---@return luster.Path path
function Path:curve(control, to) end

---Adds a line to the start of a circle's arc, and then the arc. It runs backwards if `to` is below `from`.
---@param x number
---@param y number
---@param radius number
---@param from number
---@param to number
---@return luster.Path path
function Path:arc(x, y, radius, from, to) end

---Adds a line to the start of a circle's arc, and then the arc. It runs backwards if `to` is below `from`.
---@param center luster.Point
---@param radius number
---@param from number
---@param to number
---@return luster.Path path
function Path:arc(center, radius, from, to) end

---Joins the contour to its start.
---@return luster.Path path
function Path:close() end

---Returns the length of all its contours.
---@return number length
function Path:length() end

---They return the place and the direction at a share `t` of its length, from 0 to 1.
---@param t number
---@return number x
---@return number y
function Path:point(t) end

---They return the place and the direction at a share `t` of its length, from 0 to 1.
---@param t number
---@return number angle
function Path:angle(t) end

---Returns the corners of its bounding box.
---@return vec2 least
---@return vec2 most
function Path:bounds() end

---Frees it without waiting for the garbage collector.
function Path:release() end

---Strokes a cubic Bézier curve, in 2D or 3D.
---@param from luster.Place
---@param first luster.Place
---@param second luster.Place
---@param to luster.Place
function gfx.bezier(from, first, second, to) end

---Strokes a cubic Bézier curve, in 2D or 3D.
---@param x1 number
---@param y1 number
---@param x2 number
---@param y2 number
---@param x3 number
---@param y3 number
---@param x4 number
---@param y4 number
function gfx.bezier(x1, y1, x2, y2, x3, y3, x4, y4) end

---Sets how lines and dashes end.
---@param cap? luster.LineCap # Default: `"butt"`.
function gfx.line_cap(cap) end

---Sets how lines turn corners. A mitre longer than `limit` line widths is bevelled. The limit is 10, as on a web canvas;
---but until a join is named it is 3 for anything other than a path, so that jagged data grows no spikes.
---@param join? luster.LineJoin # Default: `"miter"`.
---@param limit? number # From 1 to 1000.
function gfx.line_join(join, limit) end

---Sets up to 16 lengths of dashes and gaps in turn, and how far into that pattern each line starts. Like the width, they
---are in logical units whatever the matrices are. A dash of length 0 with round caps is a dot.
---@param lengths? number[]
---@param offset? number # From -1000000000 to 1000000000. Default: `0`.
function gfx.line_dash(lengths, offset) end

---Sets up to 16 lengths of dashes and gaps in turn, and how far into that pattern each line starts. Like the width, they
---are in logical units whatever the matrices are. A dash of length 0 with round caps is a dot.
---@param dash number # From 0 to 1000000000.
---@param ... number # From 0 to 1000000000.
function gfx.line_dash(dash, ...) end

---Colours what is drawn next by a gradient, in place of `gfx.color`, whose alpha still applies. It multiplies textures and
---the output of a shader. It lies in the xy plane of the matrices that each shape is drawn with, so it moves with the
---shape.
---@param options? luster.GradientOptions
function gfx.gradient(options) end

---Calls `draw`, and confines drawing and clearing to what that drew. Clips nest, and `gfx.pop` restores the one before. No
---argument removes them all, and so does `gfx.canvas`. The function starts in opaque white and changes no state outside
---itself. Its alpha is what counts, so text, sprites and gradients give soft masks. Each clip takes a mask as large as the
---render target, so `gfx.scissor` is far quicker for rectangles.
---@param draw? function
function gfx.clip(draw) end

---Draws up to 1 MiB of text in the current font, with its kerning and ligatures. x, y is the top left unless
---`gfx.text_align` says otherwise. `\n` starts a new line, and `\t` moves to the next stop of four spaces. Each line is
---ordered by Unicode's bidirectional algorithm, and takes the direction of its first letter. Start a line with `\u{200E}`
---for left to right or `\u{200F}` for right to left. In a right-to-left line, tab stops count from the right.
---@param text string|number
---@param x number
---@param y number
---@param size? number # Default: `16`.
---@param options? luster.TextOptions
function gfx.text(text, x, y, size, options) end

---Measures the box that `gfx.text` would fill in the current font.
---@param text string|number
---@param size? number # Default: `16`.
---@param options? luster.TextOptions
---@return number width
---@return number height
function gfx.text_size(text, size, options) end

---Sets which point of the text `gfx.text` puts at x, y. It is part of the drawing state.
---@param horizontal? luster.TextAlign # Default: `"left"`.
---@param vertical? luster.TextAnchor # Default: `"top"`.
function gfx.text_align(horizontal, vertical) end

---Reads a TrueType or OpenType font, and reloads it whenever it is saved. A collection gives its first font, and a
---variable font its default style.
---@param path string
---@return luster.Font font
function gfx.load_font(path) end

---Sets the font, which is part of the drawing state. The default is the built-in DejaVu Sans. A character that a font
---lacks comes from that one, or else from the system's fonts, as do colour emoji. Those differ between machines, so load a
---font where a picture must be the same everywhere.
---@param font? luster.Font
function gfx.font(font) end

---Frees it without waiting for the garbage collector.
function Font:release() end

---Sets the colour that multiplies whatever is drawn. `alpha` multiplies the colour's own alpha.
---@param color? luster.Color # Default: `1`.
---@param alpha? number # Default: `1`.
function gfx.color(color, alpha) end

---Sets the colour that multiplies whatever is drawn. `alpha` multiplies the colour's own alpha.
---@param r number
---@param g number
---@param b number
---@param a? number # Default: `1`.
function gfx.color(r, g, b, a) end

---Sets how the source colour (what is drawn) blends with the destination (what the render target holds).
---@param mode? luster.BlendMode # Default: `"alpha"`.
function gfx.blend(mode) end

---Sets how the source colour (what is drawn) blends with the destination (what the render target holds).
---@param options luster.BlendOptions
function gfx.blend(options) end

---Sets the depth test. If it is off, `gfx.perspective` and `gfx.frustum` set it to `"lequal"`.
---@param test? luster.DepthTest # Default: `"off"`.
---@param options? luster.DepthOptions
function gfx.depth(test, options) end

---Sets the stencil test, or with no argument turns it off. The screen and every canvas have 8 bits of stencil. `gfx.clear`
---zeroes them, and the screen's are zero when a frame starts. A sprite's or a glyph's clear pixels write no stencil.
---@param options? luster.StencilOptions
function gfx.stencil(options) end

---Chooses the channels that drawing and clearing write. `gfx.color_mask(false)` leaves depth and stencil.
---@param all? boolean # Default: `true`.
function gfx.color_mask(all) end

---Chooses the channels that drawing and clearing write. `gfx.color_mask(false)` leaves depth and stencil.
---@param r boolean
---@param g boolean
---@param b boolean
---@param a boolean
function gfx.color_mask(r, g, b, a) end

---Sets face culling, which discards the triangles that show this face.
---@param face? luster.Face # Default: `"off"`.
function gfx.cull(face) end

---Fits the projection into this rectangle of the render target, measured from its top left.
function gfx.viewport() end

---Fits the projection into this rectangle of the render target, measured from its top left.
---@param x number # From -1048576 to 1048576.
---@param y number # From -1048576 to 1048576.
---@param w number # From 0 to 1048576.
---@param h number # From 0 to 1048576.
function gfx.viewport(x, y, w, h) end

---Clips drawing and clearing to this rectangle of the render target, whatever the matrices are.
function gfx.scissor() end

---Clips drawing and clearing to this rectangle of the render target, whatever the matrices are.
---@param x number # From -1048576 to 1048576.
---@param y number # From -1048576 to 1048576.
---@param w number # From 0 to 1048576.
---@param h number # From 0 to 1048576.
function gfx.scissor(x, y, w, h) end

---Sets the texture of shapes, solids and meshes. A shader sees it as `u_texture`.
---@param texture? luster.Texture
function gfx.texture(texture) end

---Draws with this shader in place of the built-in one.
---@param shader? luster.Shader
function gfx.shader(shader) end

---Sets the render target to a canvas, or with no argument to the screen. Either way it resets the viewport, the
---scissor and the clip, and calls `gfx.screen`. The target may also be one layer of a volume, counting from 0; its
---layers share one depth buffer. Any other texture is an error. For multiple render targets,
---pass up to 8 canvases with the same size and number of samples. They take a shader's outputs in order, and share the
---first one's depth buffer. The built-in shader draws into the first alone. On OpenGL 3.3, a canvas that a shader has no
---output for gets undefined values.
---@param canvas? luster.Texture
function gfx.canvas(canvas) end

---Sets the render target to a canvas, or with no argument to the screen. Either way it resets the viewport, the
---scissor and the clip, and calls `gfx.screen`. The target may also be one layer of a volume, counting from 0; its
---layers share one depth buffer. Any other texture is an error. For multiple render targets,
---pass up to 8 canvases with the same size and number of samples. They take a shader's outputs in order, and share the
---first one's depth buffer. The built-in shader draws into the first alone. On OpenGL 3.3, a canvas that a shader has no
---output for gets undefined values.
---@param first luster.Texture
---@param second luster.Texture
---@param ... luster.Texture
function gfx.canvas(first, second, ...) end

---Sets the render target to a canvas, or with no argument to the screen. Either way it resets the viewport, the
---scissor and the clip, and calls `gfx.screen`. The target may also be one layer of a volume, counting from 0; its
---layers share one depth buffer. Any other texture is an error. For multiple render targets,
---pass up to 8 canvases with the same size and number of samples. They take a shader's outputs in order, and share the
---first one's depth buffer. The built-in shader draws into the first alone. On OpenGL 3.3, a canvas that a shader has no
---output for gets undefined values.
---@param volume luster.Texture
---@param layer number
function gfx.canvas(volume, layer) end

---Both are in logical units, whatever the matrices are. A vertex shader that sets `gl_PointSize` sizes its own points, up
---to 255 pixels.
---@param width? number # From 0 to 1048576. Default: `1`.
function gfx.line_width(width) end

---Both are in logical units, whatever the matrices are. A vertex shader that sets `gl_PointSize` sizes its own points, up
---to 255 pixels.
---@param size? number # From 0 to 1048576. Default: `1`.
function gfx.point_size(size) end

---Strokes flat shapes, and draws solids and meshes as wireframes.
---@param on? boolean # Default: `false`.
function gfx.outline(on) end

---Sets the built-in shader's one directional light, which falls on solids, models, and meshes of triangles that have
---`a_normal`. It lights materials too, unless `gfx.lights` does, and `false` shows them unlit.
---@param on? boolean # Default: `true`.
function gfx.light(on) end

---Sets the built-in shader's one directional light, which falls on solids, models, and meshes of triangles that have
---`a_normal`. It lights materials too, unless `gfx.lights` does, and `false` shows them unlit.
---@param options luster.LightOptions
function gfx.light(options) end

---They save and restore the three matrices and all the drawing state, on a stack up to 1024 deep.
function gfx.push() end

---They save and restore the three matrices and all the drawing state, on a stack up to 1024 deep.
function gfx.pop() end

---Moves what is drawn next.
---@param x number
---@param y number
---@param z? number # Default: `0`.
function gfx.translate(x, y, z) end

---Moves what is drawn next.
---@param offset vec2|vec3
function gfx.translate(offset) end

---Rotates about an axis of any length but zero, by the right-hand rule. The axis is z unless given, which in 2D turns
---clockwise.
---@param angle number
function gfx.rotate(angle) end

---Rotates about an axis of any length but zero, by the right-hand rule. The axis is z unless given, which in 2D turns
---clockwise.
---@param angle number
---@param x number
---@param y number
---@param z number
function gfx.rotate(angle, x, y, z) end

---Rotates about an axis of any length but zero, by the right-hand rule. The axis is z unless given, which in 2D turns
---clockwise.
---@param angle number
---@param axis vec3
function gfx.rotate(angle, axis) end

---Scales about the origin. One number scales all three axes.
---@param factor number
function gfx.scale(factor) end

---Scales about the origin. One number scales all three axes.
---@param x number
---@param y number
---@param z? number # Default: `1`.
function gfx.scale(x, y, z) end

---Scales about the origin. One number scales all three axes.
---@param factors vec2|vec3
function gfx.scale(factors) end

---Multiplies the model matrix by any transform.
---@param matrix mat4
function gfx.multiply(matrix) end

---Resets the model matrix.
function gfx.identity() end

---Sets the view matrix as `gluLookAt` does: from the eye towards the centre, with +y up unless given.
---@param ex number
---@param ey number
---@param ez number
---@param cx number
---@param cy number
---@param cz number
function gfx.look_at(ex, ey, ez, cx, cy, cz) end

---Sets the view matrix as `gluLookAt` does: from the eye towards the centre, with +y up unless given.
---@param ex number
---@param ey number
---@param ez number
---@param cx number
---@param cy number
---@param cz number
---@param ux number
---@param uy number
---@param uz number
function gfx.look_at(ex, ey, ez, cx, cy, cz, ux, uy, uz) end

---Sets the view matrix as `gluLookAt` does: from the eye towards the centre, with +y up unless given.
---@param eye vec3
---@param center vec3
---@param up? vec3 # Default: `vec3(0, 1, 0)`.
function gfx.look_at(eye, center, up) end

---Sets the projection and turns the depth test on. `fovy` is the vertical field of view, between 0 and pi. The aspect
---ratio is the viewport's unless given.
---@param fovy number
---@param aspect? number
---@param near? number # Default: `0.1`.
---@param far? number # Default: `1000`.
function gfx.perspective(fovy, aspect, near, far) end

---Sets the projection as `glFrustum` does, and turns the depth test on.
---@param left number
---@param right number
---@param bottom number
---@param top number
---@param near number
---@param far number
function gfx.frustum(left, right, bottom, top, near, far) end

---Sets the projection as `glOrtho` does, and leaves the depth test alone.
---@param left number
---@param right number
---@param bottom number
---@param top number
---@param near? number # Default: `-1`.
---@param far? number # Default: `1`.
function gfx.ortho(left, right, bottom, top, near, far) end

---Sets a perspective orbit camera, which circles a point, and turns the depth test on. Dragging with the left button turns
---it, the other buttons pan, and the wheel zooms. What the mouse has done is added to the options and shared by every
---call. It survives a reload, and a restart clears it.
---@param options? luster.OrbitOptions
function gfx.orbit(options) end

---Goes back to 2D: an orthographic projection in the current render target's own units, identity view and model matrices,
---and no depth test. z may run from -10000 to 10000.
function gfx.screen() end

---Reads a matrix, or a product of them.
---@param which luster.MatrixName
---@return mat4 matrix
function gfx.get_matrix(which) end

---Replaces a matrix.
---@param which luster.SettableMatrix
---@param matrix mat4
function gfx.set_matrix(which, matrix) end

---Projects a point from model space to the mouse's coordinates, with a depth from 0 at the near plane to 1 at the far one.
---It returns nil where there is no answer.
---@param x number
---@param y number
---@param z number
---@return number? x
---@return number? y
---@return number? depth
function gfx.project(x, y, z) end

---Projects a point from model space to the mouse's coordinates, with a depth from 0 at the near plane to 1 at the far one.
---It returns nil where there is no answer.
---@param point vec3
---@return number? x
---@return number? y
---@return number? depth
function gfx.project(point) end

---Inverts `gfx.project`. Depths 0 and 1 give the two ends of the picking ray under the mouse.
---@param x number
---@param y number
---@param depth number
---@return number? x
---@return number? y
---@return number? z
function gfx.unproject(x, y, depth) end

---Inverts `gfx.project`. Depths 0 and 1 give the two ends of the picking ray under the mouse.
---@param point vec3
---@return number? x
---@return number? y
---@return number? z
function gfx.unproject(point) end

---Reads an image file, and reloads it whenever it is saved.
---@param path string
---@param options? luster.LoadTextureOptions
---@return luster.Texture texture
function gfx.load_texture(path, options) end

---Reads a cube map, and reloads it whenever one of its files is saved. `Shader:set` binds it to a `samplerCube`. Its only
---methods are `get_size`, which gives the size of a face, and `release`. HDR files are kept as floats, for a float canvas
---and `gfx.effect("tonemap")`. For a skybox, draw a large `gfx.cube` with a shader that returns
---`texture(sky, v_position)`.
---
---Six paths are square faces of the same size and bit depth, in the order +x, -x, +y, -y, +z, -z, laid out as OpenGL
---specifies and as skyboxes are published. One path is an equirectangular panorama, twice as wide as it is tall. Its
---middle lies towards -z, with +x to the right and +y above.
---@param path string|string[]
---@param options? luster.CubemapOptions
---@return luster.Texture cubemap
function gfx.load_cubemap(path, options) end

---Makes a texture that holds zeros or `pixels`. The driver limits its width and height.
---@param w number
---@param h number
---@param options? luster.TextureOptions
---@return luster.Texture texture
function gfx.new_texture(w, h, options) end

---Makes a canvas, which is an offscreen render target (a framebuffer): a texture that `gfx.canvas` can draw into, and that
---keeps its picture from frame to frame. With no size it follows the window's size, and takes no `pixels`. Sampling a
---canvas while drawing into it gives what it held before that draw.
---@param options? luster.CanvasOptions
---@return luster.Texture canvas
function gfx.new_canvas(options) end

---Makes a canvas, which is an offscreen render target (a framebuffer): a texture that `gfx.canvas` can draw into, and that
---keeps its picture from frame to frame. With no size it follows the window's size, and takes no `pixels`. Sampling a
---canvas while drawing into it gives what it held before that draw.
---@param w number
---@param h number
---@param options? luster.CanvasOptions
---@return luster.Texture canvas
function gfx.new_canvas(w, h, options) end

---Makes a [texture with layers](pipeline.md#volumes), for a `sampler3D` or an `image3D`. Only a shader can show it.
---`gfx.canvas(volume, layer)` draws into one layer. The driver limits its sizes.
---@param w number
---@param h number
---@param layers number
---@param options? luster.VolumeOptions
---@return luster.Texture volume
function gfx.new_volume(w, h, layers, options) end

---Returns the size in pixels, and a volume's or an array's number of layers.
---@return integer width
---@return integer height
---@return integer? layers
function Texture:get_size() end

---Reads back one pixel, which waits for the GPU. Outside the texture all four results are 0.
---@param x number
---@param y number
---@return number r
---@return number g
---@return number b
---@return number a
function Texture:get_pixel(x, y) end

---Reads back one pixel, which waits for the GPU. Outside the texture all four results are 0.
---@param x number
---@param y number
---@param layer number
---@return number r
---@return number g
---@return number b
---@return number a
function Texture:get_pixel(x, y, layer) end

---Replaces the whole picture, or a rectangle that lies inside it, in one layer or in each in turn.
---@param pixels luster.Pixels
function Texture:set_pixels(pixels) end

---Replaces the whole picture, or a rectangle that lies inside it, in one layer or in each in turn.
---@param pixels luster.Pixels
---@param x number # From -1048576 to 1048576.
---@param y number # From -1048576 to 1048576.
---@param w number # From 0 to 1048576.
---@param h number # From 0 to 1048576.
function Texture:set_pixels(pixels, x, y, w, h) end

---Replaces the whole picture, or a rectangle that lies inside it, in one layer or in each in turn.
---@param pixels luster.Pixels
---@param x number # From -1048576 to 1048576.
---@param y number # From -1048576 to 1048576.
---@param w number # From 0 to 1048576.
---@param h number # From 0 to 1048576.
---@param layer number
function Texture:set_pixels(pixels, x, y, w, h, layer) end

---Copies (blits) the current render target, or a rectangle of its pixels, to `dx`, `dy` in this texture without leaving
---the GPU. The copy is clipped to both. A canvas cannot capture itself.
function Texture:capture() end

---Copies (blits) the current render target, or a rectangle of its pixels, to `dx`, `dy` in this texture without leaving
---the GPU. The copy is clipped to both. A canvas cannot capture itself.
---@param sx number # From -1048576 to 1048576.
---@param sy number # From -1048576 to 1048576.
---@param w number # From 0 to 1048576.
---@param h number # From 0 to 1048576.
---@param dx? number # From -1048576 to 1048576. Default: `0`.
---@param dy? number # From -1048576 to 1048576. Default: `0`.
function Texture:capture(sx, sy, w, h, dx, dy) end

---Returns a canvas's depth buffer as a texture that stays up to date. Depth runs from 0 at the near plane to 1 at the far
---one. The texture reads as grey, can be bound to a `sampler2DShadow`, and cannot be written or saved.
---@return luster.Texture depth
function Texture:get_depth() end

---Writes a `.png`, `.exr` or `.hdr` file, with its alpha. It does not replace a file that the run has read, unless the run
---wrote that file or the user is pressing a key or a button.
---@param path string
function Texture:save(path) end

---Frees it without waiting for the garbage collector.
function Texture:release() end

---Reads the sound of any file that ffmpeg reads. The same path gives the same sound.
---@param path string
---@return luster.Sound sound
function app.load_sound(path) end

---Returns the default microphone, or the first whose name holds `name`. It can be analysed but not played.
---`--microphone FILE` stands in for it. One that is missing gives a warning, and is silent until it appears.
---@param name? string
---@return luster.Sound sound
function input.microphone(name) end

---Starts it in this frame, or at time 0 from the top level. One that is playing starts again.
---@param options? luster.PlayOptions
function Sound:play(options) end

---Stops it.
function Sound:stop() end

---Changes its volume, until the next `play`.
---@param volume number # From 0 to 16.
function Sound:set_volume(volume) end

---Returns its length, or 0 for a microphone.
---@return number seconds
function Sound:duration() end

---Returns where in the sound it is, or `nil` if it is not playing.
---@return number? seconds
function Sound:position() end

---Returns the root mean square of the samples. A sine at full scale gives 0.707.
---@return number level
function Sound:level() end

---Returns bands that are evenly spaced in pitch from 20 Hz to 20 kHz. Each runs from 0 at -70 dB to 1 for a sine at full
---scale, and falls away smoothly.
---@param n? number # From 1 to 4096. Default: `32`.
---@return number[] bands
function Sound:spectrum(n) end

---Returns the latest samples, from -1 to 1, at 44,100 a second. A recording has 2,048 to give and a microphone 512, and
---they are repeated to fill a longer list.
---@param n? number # From 1 to 4096. Default: `512`.
---@return number[] samples
function Sound:waveform(n) end

---Returns whether a drum or a note began since the last frame.
---@return boolean happened
function Sound:beat() end

---Returns Shadertoy's 512x2 texture, which stays up to date. Its red channel has the spectrum up to 11 kHz at `v = 0.25`,
---and the waveform at `v = 0.75`, with silence at 0.5. An ISF shader's audio input takes it too.
---@return luster.Texture texture
function Sound:texture() end

---Stops it and frees it, unless its texture is in use.
function Sound:release() end

---Returns a texture that shows the frame for `app.time`. It reads any video that ffmpeg does, and animated GIF and
---WebP. It plays until it is released, or nothing holds it.
---@param path string
---@param options? luster.VideoOptions
---@return luster.Texture video
function gfx.load_video(path, options) end

---Returns a texture that shows the newest picture of the first camera, or of the first whose name holds `name`.
---`--camera FILE` stands in for it. One that is missing gives a warning, and a generated picture that moves.
---@param name? string
---@return luster.Texture camera
function input.camera(name) end

---Returns a video's length, or 0 for any other texture.
---@return number seconds
function Texture:duration() end

---Compiles shader files, and recompiles them when they or their includes are saved. A single path names a fragment or
---compute shader.
---@param fragment_path string
---@return luster.Shader shader
function gfx.load_shader(fragment_path) end

---Compiles shader files, and recompiles them when they or their includes are saved. A single path names a fragment or
---compute shader.
---@param vertex_path string
---@param fragment_path string
---@return luster.Shader shader
function gfx.load_shader(vertex_path, fragment_path) end

---Compiles shader files, and recompiles them when they or their includes are saved. A single path names a fragment or
---compute shader.
---@param paths luster.ShaderSources
---@return luster.Shader shader
function gfx.load_shader(paths) end

---Compiles a shader from strings. An error names the line in the Lua file.
---@param sources luster.ShaderSources
---@return luster.Shader shader
function gfx.new_shader(sources) end

---Runs a shader of [any dialect](shaders.md), with all its passes, as a post-processing effect on the current render
---target. The first image input that the sketch has not set reads the target's picture so far. `uniforms` apply to this
---call alone.
---@param effect luster.Effect
---@param uniforms? luster.Uniforms
function gfx.effect(effect, uniforms) end

---Sets uniforms, whose values survive a reload. Several values make one vector or array, and `"name[2]"` starts at that
---element, counting from 0. A value that does not fit the type is an error. A name that the shader does not declare gets
---one warning, and one that it declares but does not use gets none. [Structs and uniform
---blocks](pipeline.md#structs-and-uniform-blocks) take tables, as in `s:set("lights", { { color = c } })`.
---@param name string
---@param ... luster.Uniform
function Shader:set(name, ...) end

---Sets uniforms, whose values survive a reload. Several values make one vector or array, and `"name[2]"` starts at that
---element, counting from 0. A value that does not fit the type is an error. A name that the shader does not declare gets
---one warning, and one that it declares but does not use gets none. [Structs and uniform
---blocks](pipeline.md#structs-and-uniform-blocks) take tables, as in `s:set("lights", { { color = c } })`.
---@param values luster.Uniforms
function Shader:set(values) end

---Runs a compute shader over `x` by `y` by `z` work groups. Later calls see what it wrote, with no need for a memory
---barrier. Every storage block and image must have been set; an image's `layout` must name its texture's format.
---Blocks are `std430` unless they say otherwise.
---@param x number # From 0 to 2147483647.
---@param y? number # From 0 to 2147483647. Default: `1`.
---@param z? number # From 0 to 2147483647. Default: `1`.
function Shader:dispatch(x, y, z) end

---Frees it without waiting for the garbage collector.
function Shader:release() end

---Uploads up to 67,108,864 vertices to the GPU.
---@param attributes luster.Attributes
---@param options? luster.MeshOptions
---@return luster.Mesh mesh
function gfx.new_mesh(attributes, options) end

---Reads a glTF, GLB, FBX, OBJ, PLY, STL or 3DS file with its materials, and reloads it whenever any of its files is
---saved. A big model reloads in the background, while the old one is still drawn. A missing material or texture is a
---warning.
---@param path string
---@return luster.Model model
function gfx.load_model(path) end

---Draws the whole geometry, or a range of its indices (of its vertices, if it has none). A range that runs past the end is
---an error. `gfx.texture` replaces a model's own textures.
---@param geometry luster.Mesh|luster.Model|luster.Particles
---@param first? number # Default: `1`.
---@param count? number
function gfx.draw(geometry, first, count) end

---Draws the whole geometry, or a range of its indices (of its vertices, if it has none). A range that runs past the end is
---an error. `gfx.texture` replaces a model's own textures.
---@param path luster.Path
function gfx.draw(path) end

---Draws `count` instances in one draw call. A vertex shader tells the instances apart by `gl_InstanceID`, or by the mesh's
---`instanced` attributes, each of which needs an item for every instance.
---@param geometry luster.Mesh|luster.Model
---@param count number # From 0 to 67108864.
function gfx.draw_instanced(geometry, count) end

---Makes a buffer that holds zeros or the given data. It can be a vertex attribute of any number of meshes, and
---`Shader:set` binds it to a shader storage block (SSBO) by the block's name. Items are laid out as in a `std430` array,
---so a `vec3` takes the room of four floats.
---@param type luster.BufferType
---@param count number # From 1 to 67108864.
---@return luster.Buffer buffer
function gfx.new_buffer(type, count) end

---Makes a buffer that holds zeros or the given data. It can be a vertex attribute of any number of meshes, and
---`Shader:set` binds it to a shader storage block (SSBO) by the block's name. Items are laid out as in a `std430` array,
---so a `vec3` takes the room of four floats.
---@param type luster.BufferType
---@param data luster.BufferData
---@return luster.Buffer buffer
function gfx.new_buffer(type, data) end

---Overwrites items from `first` on. The data must fit in the buffer.
---@param data luster.BufferData
---@param first? number # Default: `1`.
function Buffer:set(data, first) end

---Reads the whole buffer back as a flat list, which waits for the GPU.
---@return number[] numbers
function Buffer:get() end

---Returns the number of items.
---@return integer count
function Buffer:count() end

---Frees the buffer as soon as no mesh or shader holds it.
function Buffer:release() end

---Overwrites an attribute from vertex `first` on. The data must end within the mesh.
---@param name string
---@param data luster.BufferData
---@param first? number # Default: `1`.
function Mesh:set(name, data, first) end

---Reads an attribute back as a flat list, which waits for the GPU. The name `"indices"` gives the vertices in the order
---that they are drawn, counting from 1.
---@param name string
---@return number[] numbers
function Mesh:get(name) end

---Returns the number of triangles, which is 0 for lines, points and patches.
---@return integer count
function Mesh:triangle_count() end

---Returns the corners of the axis-aligned bounding box of `a_position`, which is read back from the GPU.
---@return vec3 least
---@return vec3 most
function Mesh:bounds() end

---Frees it without waiting for the garbage collector.
function Mesh:release() end

---As `Mesh:get`. `a_position` and `a_normal` have three numbers for each vertex, `a_uv` and `a_uv2` two, and
---`a_color` and `a_tangent` four. They are those of the rest pose. An attribute that the model lacks is an error.
---@param name string
---@return number[] numbers
function Model:get(name) end

---Returns the model's animations, in the file's order.
---@return luster.Animation[] animations
function Model:animations() end

---Poses the model for the draws that follow, by an animation's name or number. Time is in seconds, and loops. `mix` is the
---share of the other animation, from 0 to 1, and `other_time` is `time` by default. With no argument the model rests.
---@param animation string|number
---@param time number
---@param other? string|number
---@param other_time? number
---@param mix? number # Default: `0.5`.
function Model:pose(animation, time, other, other_time, mix) end

---Poses the model for the draws that follow, by an animation's name or number. Time is in seconds, and loops. `mix` is the
---share of the other animation, from 0 to 1, and `other_time` is `time` by default. With no argument the model rests.
function Model:pose() end

---Returns the number of triangles after triangulation, which is 0 for lines and points.
---@return integer count
function Model:triangle_count() end

---Returns the corners of the model's axis-aligned bounding box, in the rest pose.
---@return vec3 least
---@return vec3 most
function Model:bounds() end

---Frees it without waiting for the garbage collector.
function Model:release() end

---Shades the solids, meshes and models that follow, apart from a model that has such materials of its own. `gfx.color` and
---`gfx.texture` give the base colour. With no argument they go back to the plain look of `gfx.light`.
---@param options? luster.MaterialOptions
function gfx.material(options) end

---Sets up to 8 lights, which fall on whatever has a material. They replace `gfx.light` and a model's own lights.
---@param lights? luster.Lamp[]
function gfx.lights(lights) end

---Lights materials from a cube map, or from the built-in studio. `gfx.load_cubemap` reads a panorama.
---@param cubemap? luster.Texture
---@param options? luster.EnvironmentOptions
function gfx.environment(cubemap, options) end

---Lights materials from a cube map, or from the built-in studio. `gfx.load_cubemap` reads a panorama.
---@param options luster.EnvironmentOptions
function gfx.environment(options) end

---Draws what the function draws, with the lights' soft shadows. Solids, meshes and models cast and receive them, and get a
---plain material if they have none. The function is called twice, between a push and a pop and with the same random
---numbers, so it should only draw.
---@param draw function
function gfx.shadows(draw) end

---Makes a particle system, which runs no Lua for each particle. Its random numbers follow `--seed`.
---@param options? luster.ParticleOptions
---@return luster.Particles particles
function gfx.new_particles(options) end

---Emits a burst: `count` particles, or one for each item of the lists, or as many as there is room for.
---@param count number # From 0 to 1000000000.
function Particles:emit(count) end

---Emits a burst: `count` particles, or one for each item of the lists, or as many as there is room for.
---@param lists luster.ParticleLists
function Particles:emit(lists) end

---Advances the particles by `dt` seconds, and emits new ones at `rate`.
---@param dt number # From 0 to 1000000.
function Particles:update(dt) end

---Changes the options given. Forces and looks also apply to the particles already alive. Uniforms that it does not name
---keep their values.
---@param options luster.ParticleOptions
function Particles:set(options) end

---Returns the number of live particles.
---@return integer count
function Particles:count() end

---Returns a field of every live particle as a flat list: three numbers for a position or a velocity, and four for a colour
---or data. For a system on the GPU, this waits for it.
---@param field luster.ParticleField
---@return number[] values
function Particles:get(field) end

---Frees it without waiting for the garbage collector.
function Particles:release() end

---Draws a strip through up to 1,048,576 points. It faces the viewer, and the matrices scale its width.
---@param points luster.Points
---@param options? luster.RibbonOptions
function gfx.ribbon(points, options) end

---No argument gives zeros, and one number fills every component. Otherwise the arguments give them in order, as in
---`vec4(v.xy, 0, 1)`; the last may be a vector that is too long.
---@return vec2 vector
function vec2() end

---No argument gives zeros, and one number fills every component. Otherwise the arguments give them in order, as in
---`vec4(v.xy, 0, 1)`; the last may be a vector that is too long.
---@param all number
---@return vec2 vector
function vec2(all) end

---No argument gives zeros, and one number fills every component. Otherwise the arguments give them in order, as in
---`vec4(v.xy, 0, 1)`; the last may be a vector that is too long.
---@param ... number|luster.Vector|number[]
---@return vec2 vector
function vec2(...) end

---No argument gives zeros, and one number fills every component. Otherwise the arguments give them in order, as in
---`vec4(v.xy, 0, 1)`; the last may be a vector that is too long.
---@return vec3 vector
function vec3() end

---No argument gives zeros, and one number fills every component. Otherwise the arguments give them in order, as in
---`vec4(v.xy, 0, 1)`; the last may be a vector that is too long.
---@param all number
---@return vec3 vector
function vec3(all) end

---No argument gives zeros, and one number fills every component. Otherwise the arguments give them in order, as in
---`vec4(v.xy, 0, 1)`; the last may be a vector that is too long.
---@param ... number|luster.Vector|number[]
---@return vec3 vector
function vec3(...) end

---No argument gives zeros, and one number fills every component. Otherwise the arguments give them in order, as in
---`vec4(v.xy, 0, 1)`; the last may be a vector that is too long.
---@return vec4 vector
function vec4() end

---No argument gives zeros, and one number fills every component. Otherwise the arguments give them in order, as in
---`vec4(v.xy, 0, 1)`; the last may be a vector that is too long.
---@param all number
---@return vec4 vector
function vec4(all) end

---No argument gives zeros, and one number fills every component. Otherwise the arguments give them in order, as in
---`vec4(v.xy, 0, 1)`; the last may be a vector that is too long.
---@param ... number|luster.Vector|number[]
---@return vec4 vector
function vec4(...) end

---They return the Euclidean length and distance.
---@return number length
function vec2_value:length() end

---They return the Euclidean length and distance.
---@return number length
function vec3_value:length() end

---They return the Euclidean length and distance.
---@return number length
function vec4_value:length() end

---They return the Euclidean length and distance.
---@param other vec2
---@return number distance
function vec2_value:distance(other) end

---They return the Euclidean length and distance.
---@param other vec3
---@return number distance
function vec3_value:distance(other) end

---They return the Euclidean length and distance.
---@param other vec4
---@return number distance
function vec4_value:distance(other) end

---The dot product, and the right-handed cross product.
---@param other vec2
---@return number product
function vec2_value:dot(other) end

---The dot product, and the right-handed cross product.
---@param other vec3
---@return number product
function vec3_value:dot(other) end

---The dot product, and the right-handed cross product.
---@param other vec4
---@return number product
function vec4_value:dot(other) end

---The dot product, and the right-handed cross product.
---@param other vec3
---@return vec3 product
function vec3_value:cross(other) end

---Returns the unit vector in the same direction. A zero vector stays zero.
---@return vec2 unit
function vec2_value:normalize() end

---Returns the unit vector in the same direction. A zero vector stays zero.
---@return vec3 unit
function vec3_value:normalize() end

---Returns the unit vector in the same direction. A zero vector stays zero.
---@return vec4 unit
function vec4_value:normalize() end

---Interpolates linearly (lerp), from this vector at 0 to the other at 1. The amount is not clamped.
---@param other vec2
---@param amount number|vec2
---@return vec2 mixed
function vec2_value:mix(other, amount) end

---Interpolates linearly (lerp), from this vector at 0 to the other at 1. The amount is not clamped.
---@param other vec3
---@param amount number|vec3
---@return vec3 mixed
function vec3_value:mix(other, amount) end

---Interpolates linearly (lerp), from this vector at 0 to the other at 1. The amount is not clamped.
---@param other vec4
---@param amount number|vec4
---@return vec4 mixed
function vec4_value:mix(other, amount) end

---Shortens the vector to this length, if it is longer.
---@param length number
---@return vec2 limited
function vec2_value:limit(length) end

---Shortens the vector to this length, if it is longer.
---@param length number
---@return vec3 limited
function vec3_value:limit(length) end

---Shortens the vector to this length, if it is longer.
---@param length number
---@return vec4 limited
function vec4_value:limit(length) end

---Returns the angle from +x towards +y, from -pi to pi.
---@return number angle
function vec2_value:angle() end

---Turns the vector from +x towards +y, as `gfx.rotate` does.
---@param angle number
---@return vec2 turned
function vec2_value:rotate(angle) end

---Returns the components as numbers.
---@return number ...
function vec2_value:unpack() end

---Returns the components as numbers.
---@return number ...
function vec3_value:unpack() end

---Returns the components as numbers.
---@return number ...
function vec4_value:unpack() end

---Makes the identity, a multiple of it, a copy, or a matrix of 16 numbers in column-major order. The numbers may come
---singly, in a list or as four `vec4`.
---@class luster.mat4
---@overload fun(): mat4
---@overload fun(diagonal: number): mat4
---@overload fun(other: mat4): mat4
---@overload fun(...: number|luster.Vector|number[]): mat4
mat4 = {}

---Returns the inverse. A singular matrix is an error.
---@return mat4 inverse
function mat4_value:inverse() end

---Returns the transpose.
---@return mat4 transposed
function mat4_value:transpose() end

---Returns the 16 numbers.
---@return number ...
function mat4_value:unpack() end

---Returns the matrix of `gfx.translate`.
---@param x number
---@param y number
---@param z? number # Default: `0`.
---@return mat4 matrix
function mat4.translation(x, y, z) end

---Returns the matrix of `gfx.translate`.
---@param offset vec2|vec3
---@return mat4 matrix
function mat4.translation(offset) end

---Returns the matrix of `gfx.rotate`.
---@param angle number
---@return mat4 matrix
function mat4.rotation(angle) end

---Returns the matrix of `gfx.rotate`.
---@param angle number
---@param x number
---@param y number
---@param z number
---@return mat4 matrix
function mat4.rotation(angle, x, y, z) end

---Returns the matrix of `gfx.rotate`.
---@param angle number
---@param axis vec3
---@return mat4 matrix
function mat4.rotation(angle, axis) end

---Returns the matrix of `gfx.scale`.
---@param factor number
---@return mat4 matrix
function mat4.scaling(factor) end

---Returns the matrix of `gfx.scale`.
---@param x number
---@param y number
---@param z? number # Default: `1`.
---@return mat4 matrix
function mat4.scaling(x, y, z) end

---Returns the matrix of `gfx.scale`.
---@param factors vec2|vec3
---@return mat4 matrix
function mat4.scaling(factors) end

---Returns the matrix of `gfx.look_at`.
---@param ex number
---@param ey number
---@param ez number
---@param cx number
---@param cy number
---@param cz number
---@return mat4 matrix
function mat4.look_at(ex, ey, ez, cx, cy, cz) end

---Returns the matrix of `gfx.look_at`.
---@param ex number
---@param ey number
---@param ez number
---@param cx number
---@param cy number
---@param cz number
---@param ux number
---@param uy number
---@param uz number
---@return mat4 matrix
function mat4.look_at(ex, ey, ez, cx, cy, cz, ux, uy, uz) end

---Returns the matrix of `gfx.look_at`.
---@param eye vec3
---@param center vec3
---@param up? vec3 # Default: `vec3(0, 1, 0)`.
---@return mat4 matrix
function mat4.look_at(eye, center, up) end

---Returns the matrix of `gfx.perspective`.
---@param fovy number
---@param aspect? number
---@param near? number # Default: `0.1`.
---@param far? number # Default: `1000`.
---@return mat4 matrix
function mat4.perspective(fovy, aspect, near, far) end

---Returns the matrix of `gfx.frustum`.
---@param left number
---@param right number
---@param bottom number
---@param top number
---@param near number
---@param far number
---@return mat4 matrix
function mat4.frustum(left, right, bottom, top, near, far) end

---Returns the matrix of `gfx.ortho`.
---@param left number
---@param right number
---@param bottom number
---@param top number
---@param near? number # Default: `-1`.
---@param far? number # Default: `1`.
---@return mat4 matrix
function mat4.ortho(left, right, bottom, top, near, far) end

---Works like `gluProject`, so y runs up from the bottom. It returns nil where there is no answer.
---@param x number
---@param y number
---@param z number
---@param modelview mat4
---@param projection mat4
---@param viewport luster.Viewport
---@return number? x
---@return number? y
---@return number? depth
function mat4.project(x, y, z, modelview, projection, viewport) end

---Works like `gluProject`, so y runs up from the bottom. It returns nil where there is no answer.
---@param point vec3
---@param modelview mat4
---@param projection mat4
---@param viewport luster.Viewport
---@return number? x
---@return number? y
---@return number? depth
function mat4.project(point, modelview, projection, viewport) end

---Works like `gluUnProject`, so y runs up from the bottom. It returns nil where there is no answer.
---@param x number
---@param y number
---@param depth number
---@param modelview mat4
---@param projection mat4
---@param viewport luster.Viewport
---@return number? x
---@return number? y
---@return number? z
function mat4.unproject(x, y, depth, modelview, projection, viewport) end

---Works like `gluUnProject`, so y runs up from the bottom. It returns nil where there is no answer.
---@param point vec3
---@param modelview mat4
---@param projection mat4
---@param viewport luster.Viewport
---@return number? x
---@return number? y
---@return number? z
function mat4.unproject(point, modelview, projection, viewport) end

---Returns smooth gradient noise from 0 to 1, with features about one unit apart. It does not depend on the random seed,
---and is the same on every machine. A coordinate that is NaN or beyond 2^62 counts as 0. For an animation that loops, move
---`z` and `w` round a circle.
---@param x number
---@param y? number # Default: `0`.
---@param z? number # Default: `0`.
---@param w? number # Default: `0`.
---@return number level
function math.noise(x, y, z, w) end

---Interpolates linearly (lerp), from `a` at 0 to `b` at 1. The amount is not clamped.
---@param a luster.Operand
---@param b luster.Operand
---@param amount luster.Operand
---@return any mixed
function math.mix(a, b, amount) end

---Returns `x`, or the limit that it is past. Integers give an integer.
---@param x luster.Operand
---@param least luster.Operand
---@param most luster.Operand
---@return any clamped
function math.clamp(x, least, most) end

---Rises smoothly from 0 to 1 as `x` goes between the two.
---@param from luster.Operand
---@param to luster.Operand
---@param x luster.Operand
---@return any level
function math.smoothstep(from, to, x) end

---Maps `x` from the range `a` to `b` onto the range `c` to `d`, and does not clamp it.
---@param x luster.Operand
---@param a luster.Operand
---@param b luster.Operand
---@param c luster.Operand
---@param d luster.Operand
---@return any mapped
function math.remap(x, a, b, c, d) end

---Applies an easing curve to `t`, which is clamped to 0..1. The name may start with `ease_`, as it does in a shader.
---@param name luster.Easing
---@param t number
---@return number eased
function math.ease(name, t) end

---Returns a normally distributed number, with a mean of 0 and a standard deviation of 1 unless given. It draws on
---`math.random`, and so follows the same seed.
---@param mean? number
---@param deviation? number
---@return number sample
function math.gaussian(mean, deviation) end

---Each returns a colour. The hue is in radians from red, and the others run from 0 to 1.
---@param hue number
---@param saturation number
---@param lightness number
---@return vec3 color
function gfx.hsl(hue, saturation, lightness) end

---Each returns a colour. The hue is in radians from red, and the others run from 0 to 1.
---@param hue number
---@param saturation number
---@param value number
---@return vec3 color
function gfx.hsv(hue, saturation, value) end

---Returns a colour from OKLCH, in which hues of one lightness look equally light. The lightness runs from 0 to 1, the
---chroma from 0 to about 0.3, and the hue is in radians. A colour outside sRGB is clipped.
---@param lightness number
---@param chroma number
---@param hue number
---@return vec3 color
function gfx.oklch(lightness, chroma, hue) end
