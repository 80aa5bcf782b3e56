---@type api.Subject
return {
  title = "Textures and canvases",
  { "gfx.load_texture(path: string, options?: LoadTextureOptions) -> texture: Texture",
    doc = "Reads an image file, and reloads it whenever it is saved." },
  { "gfx.load_cubemap(path: string|string[], options?: CubemapOptions) -> cubemap: Texture", doc = [[
Reads a cube map, and reloads it whenever one of its files is saved. `Shader:set` binds it to a `samplerCube`. Its only
methods are `get_size`, which gives the size of a face, and `release`. HDR files are kept as floats, for a float canvas
and `gfx.effect("tonemap")`. For a skybox, draw a large `gfx.cube` with a shader that returns
`texture(sky, v_position)`.

Six paths are square faces of the same size and bit depth, in the order +x, -x, +y, -y, +z, -z, laid out as OpenGL
specifies and as skyboxes are published. One path is an equirectangular panorama, twice as wide as it is tall. Its
middle lies towards -z, with +x to the right and +y above.]] },
  { "gfx.new_texture(w in 1.., h in 1.., options?: TextureOptions) -> texture: Texture",
    doc = "Makes a texture that holds zeros or `pixels`. The driver limits its width and height." },
  { "gfx.new_canvas(options?: CanvasOptions) -> canvas: Texture",
    "gfx.new_canvas(w in 1.., h in 1.., options?: CanvasOptions) -> canvas: Texture", doc = [[
Makes a canvas, which is an offscreen render target (a framebuffer): a texture that `gfx.canvas` can draw into, and that
keeps its picture from frame to frame. With no size it follows the window's size, and takes no `pixels`. Sampling a
canvas while drawing into it gives what it held before that draw.]] },
  { "gfx.new_volume(w in 1.., h in 1.., layers in 1.., options?: VolumeOptions) -> volume: Texture", doc = [[
Makes a [texture with layers](pipeline.md#volumes), for a `sampler3D` or an `image3D`. Only a shader can show it.
`gfx.canvas(volume, layer)` draws into one layer. The driver limits its sizes.]] },
  { class = "Texture", doc = "A picture on the GPU. Positions in it are pixels from the top left." },
  { "Texture:get_size() -> width: integer, height: integer, layers?: integer",
    doc = "Returns the size in pixels, and a volume's or an array's number of layers." },
  { "Texture:get_pixel(x, y) -> r, g, b, a", "Texture:get_pixel(x, y, layer in 0..) -> r, g, b, a",
    doc = "Reads back one pixel, which waits for the GPU. Outside the texture all four results are 0." },
  { "Texture:set_pixels(pixels: Pixels)",
    "Texture:set_pixels(pixels: Pixels, x in -1048576..1048576, y in -1048576..1048576, w in 0..1048576, "
      .. "h in 0..1048576)",
    "Texture:set_pixels(pixels: Pixels, x in -1048576..1048576, y in -1048576..1048576, w in 0..1048576, "
      .. "h in 0..1048576, layer in 0..)",
    doc = "Replaces the whole picture, or a rectangle that lies inside it, in one layer or in each in turn." },
  { "Texture:capture()",
    "Texture:capture(sx in -1048576..1048576, sy in -1048576..1048576, w in 0..1048576, h in 0..1048576, "
      .. "dx in -1048576..1048576 = 0, dy in -1048576..1048576 = 0)", doc = [[
Copies (blits) the current render target, or a rectangle of its pixels, to `dx`, `dy` in this texture without leaving
the GPU. The copy is clipped to both. A canvas cannot capture itself.]] },
  { "Texture:get_depth() -> depth: Texture", doc = [[
Returns a canvas's depth buffer as a texture that stays up to date. Depth runs from 0 at the near plane to 1 at the far
one. The texture reads as grey, can be bound to a `sampler2DShadow`, and cannot be written or saved.]] },
  { "Texture:save(path: string)", doc = [[
Writes a `.png`, `.exr` or `.hdr` file, with its alpha. It does not replace a file that the run has read, unless the run
wrote that file or the user is pressing a key or a button.]] },
  { "Texture:release()", doc = "Frees it without waiting for the garbage collector." },
  { options = "SamplingOptions", doc = "The sampler options of every texture and canvas.",
    { 'filter: Filter = "linear"', "How it is sampled between texels" },
    { 'wrap: Wrap = "clamp"', "How it is sampled outside 0 to 1" },
    { "mipmaps: boolean = false", "Generates mipmaps and keeps them up to date, for smooth minification" },
    { "srgb: boolean = false", "Stores sRGB, which shaders read and write as linear. The format must be `rgba8`" } },
  { options = "LoadTextureOptions", includes = "SamplingOptions", doc = "For `gfx.load_texture`.",
    { "flip: boolean = false", "Puts the file's top row at v = 0" } },
  { options = "CubemapOptions", doc = "For `gfx.load_cubemap`.",
    { 'filter: Filter = "linear"', "How it is sampled between texels" },
    { "mipmaps: boolean = false", "Generates mipmaps, for blurred reflections through `textureLod`" },
    { "srgb: boolean = false", "Shaders read it as linear. HDR files are linear already" } },
  { options = "TextureOptions", includes = "SamplingOptions", doc = "For `gfx.new_texture`.",
    { 'format: Format = "rgba8"', "The channels and their precision" },
    { "pixels?: Pixels", "The initial contents" } },
  { options = "CanvasOptions", includes = "TextureOptions", doc = "For `gfx.new_canvas`.",
    { "depth: boolean = true", "Gets a depth buffer when a draw first needs one" },
    { "samples in 0..64 = 1", "The number of MSAA samples, up to the driver's limit" },
    { "scale in 0.0001..16 = 1", "Multiplies the size, whether given or the window's" } },
  { options = "VolumeOptions", includes = "TextureOptions", doc = "For `gfx.new_volume`.",
    { "array: boolean = false", "Makes a `sampler2DArray`, which is not filtered between its layers" },
    { "cube: boolean = false", "Makes a `samplerCube` of six square layers: +x, -x, +y, -y, +z and -z" } },
  { alias = "Pixels", is = "number[]|number[][]|Vector[]|string", doc = [[
Every channel of every pixel, top row first and layer by layer, with straight alpha. A list may be flat or have an item
for each pixel, and 1 in it is full intensity. A string holds the format's own bytes, as from `string.pack`; for a
16-bit float format it may hold 32-bit floats.]] },
  { words = "Filter", is = "linear nearest", doc = "Bilinear or nearest-neighbour filtering." },
  { words = "Wrap", is = "clamp repeat mirror",
    doc = "These clamp to the edge, tile, and tile with every other copy mirrored." },
  { words = "Format", is = "rgba8 r8 rg8 rgb8 rgba16 r16f rg16f rgba16f r32f rg32f rgba32f",
    doc = [[
A name gives the channels, then the bits in each. Those that end in `f` are floats, and hold values outside 0 to 1.]] },
}
