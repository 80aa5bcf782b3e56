-- Textures with layers: volumes, arrays and cube maps.
local picture = require "support.picture"
local case, pixel, fails, near = picture.case, picture.pixel, picture.fails, picture.near

-- What a fragment shader gets from a look-up in `layers`.
local function sample(texture, sampler, lookup)
  local shader = gfx.new_shader {
    fragment = ("uniform %s layers; void main() { gl_FragColor = %s; }"):format(sampler, lookup) }
  shader:set("layers", texture)
  gfx.push()
  gfx.canvas(gfx.new_canvas(1, 1, { format = "rgba32f" }))
  gfx.blend("none")
  gfx.shader(shader)
  gfx.rect(0, 0, 1, 1)
  local color = { gfx.get_pixel(0, 0) }
  gfx.pop()
  return color
end

local COUNTING = { 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12 }

case("pixels run layer by layer, each from its top row", function()
  local volume = gfx.new_volume(2, 2, 3, { format = "r32f", pixels = COUNTING })
  near({ volume:get_size() }, { 2, 2, 3 })
  near(sample(volume, "sampler3D", "texelFetch(layers, ivec3(0, 1, 0), 0)"), { 1 })
  near(sample(volume, "sampler3D", "texelFetch(layers, ivec3(1, 0, 2), 0)"), { 12 })
  near({ volume:get_pixel(1, 0, 1) }, { 6 })
  volume:set_pixels({ 20, 21 }, 0, 1, 2, 1, 2)
  near({ volume:get_pixel(1, 1, 2), (volume:get_pixel(1, 1, 1)) }, { 21, 8 })
  volume:set_pixels(string.pack(("f"):rep(12), table.unpack(COUNTING)))
  near({ volume:get_pixel(1, 1, 2) }, { 12 })
end)

case("a volume is filtered between its layers, and an array is not", function()
  local options = { format = "r32f", pixels = { 2, 4 } }
  near(sample(gfx.new_volume(1, 1, 2, options), "sampler3D", "texture(layers, vec3(0.5))"), { 3 }, 0.02)
  options.wrap = "repeat"
  near(sample(gfx.new_volume(1, 1, 2, options), "sampler3D", "texture(layers, vec3(1.25))"), { 2 }, 0.02)
  options.array = true
  near(sample(gfx.new_volume(1, 1, 2, options), "sampler2DArray", "texture(layers, vec3(0.6))"), { 4 })
end)

for sampler, array in pairs { sampler3D = false, sampler2DArray = true } do
  case("drawing into the layers of a " .. sampler, function()
    local volume = gfx.new_volume(4, 4, 3, { array = array, mipmaps = true })
    for layer = 0, 2 do
      gfx.canvas(volume, layer)
      gfx.clear(0, 0, layer / 2)
      gfx.color(layer / 4, 1, 0)
      gfx.rect(0, 0, 4, 2)
    end
    gfx.push()
    gfx.canvas(volume, 0)
    gfx.rect(0, 0, 1, 1)
    gfx.pop()
    pixel(1, 3, { 0, 0, 1, 1 })
    near(sample(volume, sampler, "texelFetch(layers, ivec3(1, 3, 1), 0)"), { 0.25, 1, 0, 1 }, 0.01)
    near(sample(volume, sampler, "texelFetch(layers, ivec3(1, 0, 1), 0)"), { 0, 0, 0.5, 1 }, 0.01)
    if array then
      near(sample(volume, sampler, "texelFetch(layers, ivec3(0, 0, 2), 2)"), { 0.25, 0.5, 0.5, 1 }, 0.01)
    end
  end)
end

case("an effect filters one layer, and may read the others", function()
  local volume = gfx.new_volume(2, 2, 3, { format = "r32f", pixels = COUNTING })
  gfx.canvas(volume, 1)
  gfx.effect(gfx.new_shader { fragment = [[uniform sampler2D u_texture; uniform sampler3D whole;
    void main() {
      gl_FragColor = 100.0 * texture(u_texture, v_uv) + texelFetch(whole, ivec3(gl_FragCoord.xy, 2), 0); }]] },
    { whole = volume })
  near({ volume:get_pixel(1, 0, 0), volume:get_pixel(1, 0, 1), (volume:get_pixel(1, 0, 2)) }, { 2, 610, 10 })
end)

case("the faces of a cube map are its layers", function()
  local cube = gfx.new_volume(1, 1, 6, { cube = true, format = "r32f", filter = "nearest",
    pixels = { 1, 2, 3, 4, 5, 6 } })
  gfx.canvas(cube, 3)
  gfx.clear(40, 0, 0)
  near(sample(cube, "samplerCube", "texture(layers, vec3(0, -1, 0))"), { 40 })
  near(sample(cube, "samplerCube", "texture(layers, vec3(0, 0, 1))"), { 5 })
end)

for image, array in pairs(gfx.supports("compute") and { image3D = false, image2DArray = true } or {}) do
  local volume = gfx.new_volume(4, 4, 4, { format = "r32f", array = array })
  local shader = gfx.new_shader { compute = [[layout(local_size_x = 4, local_size_y = 4) in;
    layout(r32f) uniform ]] .. image .. [[ result;
    void main() { ivec3 at = ivec3(gl_GlobalInvocationID);
      imageStore(result, at, vec4(at.x + 10 * at.y + 100 * at.z)); }]] }
  shader:set("result", volume)
  shader:dispatch(1, 1, 4)
  near({ volume:get_pixel(1, 1, 3) }, { 321 })
end

local volume = gfx.new_volume(2, 2, 2)
fails("expected a number from 0 to 1", gfx.canvas, volume, 2)
fails("one layer of a volume", gfx.canvas, volume)
fails("only a shader's sampler3D can read", gfx.image, volume, 0, 0)
fails("2x2x2 in 'rgba8' need 32 channel values, not 4", volume.set_pixels, volume, { 1, 1, 1, 1 })
fails("is a sampler2D, but was given a volume", sample, volume, "sampler2D", "texture(layers, vec2(0))")
fails("is a sampler3D, but was given an array", sample, gfx.new_volume(1, 1, 1, { array = true }), "sampler3D",
  "texture(layers, vec3(0))")
fails("6 square layers", gfx.new_volume, 2, 2, 5, { cube = true })
fails("past this driver's limit", gfx.new_volume, 1, 1, 8192)
