---@type api.Subject
return {
  title = "Materials and light",
  intro = [[
Physically based shading, which [Models and lighting](lighting.md) explains. The first three calls set drawing state.]],
  { "gfx.material(options?: MaterialOptions)", doc = [[
Shades the solids, meshes and models that follow, apart from a model that has such materials of its own. `gfx.color` and
`gfx.texture` give the base colour. With no argument they go back to the plain look of `gfx.light`.]] },
  { "gfx.lights(lights?: Lamp[])", doc = [[
Sets up to 8 lights, which fall on whatever has a material. They replace `gfx.light` and a model's own lights.]] },
  { "gfx.environment(cubemap?: Texture, options?: EnvironmentOptions)", "gfx.environment(options: EnvironmentOptions)",
    doc = "Lights materials from a cube map, or from the built-in studio. `gfx.load_cubemap` reads a panorama." },
  { "gfx.shadows(draw: function)", doc = [[
Draws what the function draws, with the lights' soft shadows. Solids, meshes and models cast and receive them, and get a
plain material if they have none. The function is called twice, between a push and a pop and with the same random
numbers, so it should only draw.]] },
  { options = "MaterialOptions", doc = "A factor multiplies its map, and is 1 by default where there is one.",
    { "metallic? in 0..1", "0 by default, and 1 for a metal" },
    { "roughness? in 0..1", "0 for a mirror, and 0.5 by default" },
    { "emissive?: Color", "The light that it gives off, which may go past 1; black by default" },
    { "metallic_roughness_map?: Texture", "Roughness in green, and metal in blue" },
    { "normal_map?: Texture", "In tangent space, with green pointing up the picture" },
    { "occlusion_map?: Texture", "In red, the share of the environment's light that arrives" },
    { "emissive_map?: Texture", "The colour of the light that it gives off" } },
  { options = "Lamp", doc = [[
A `direction` alone makes a sun, and a `position` alone a bulb. A `position` with a `cone` or a `direction` makes a spot
light, which aims at the origin by default. Both are in world space.]],
    { "direction?: vec3|number[]", "The way that the light travels" },
    { "position?: vec3|number[]", "Where it is. Its light falls with the square of the distance" },
    { "color: Color = 1", "How a white surface looks that faces it, one unit from a position. It may go past 1" },
    { "intensity in 0..1e18 = 1", "Multiplies the light" },
    { "range? in 1e-9..1e18", "The distance at which it has faded to nothing" },
    { "cone?: number|number[]",
      "The angle from its axis to its edge, pi / 4 by default; or that at which it starts to fade, and that" } },
  { options = "EnvironmentOptions", doc = "For `gfx.environment`.",
    { "intensity in 0..1e9 = 1", "Multiplies its light" },
    { "sky: boolean = false", "Also draws it behind everything; set the camera first" } },
}
