---@type api.Subject
return {
  title = "Shaders",
  intro = [[
A shader is modern GLSL or OpenGL ES 2.0 GLSL, needs no `#version`, and may `#include` other files. A stage that is not
given is the built-in one. A comment gives a uniform its first value and a [slider](parameters.md):
`uniform float speed; // = 1.5 [0, 4]`.]],
  { "gfx.load_shader(fragment_path: string) -> shader: Shader",
    "gfx.load_shader(vertex_path: string, fragment_path: string) -> shader: Shader",
    "gfx.load_shader(paths: ShaderSources) -> shader: Shader", doc = [[
Compiles shader files, and recompiles them when they or their includes are saved. A single path names a fragment or
compute shader.]] },
  { "gfx.new_shader(sources: ShaderSources) -> shader: Shader",
    doc = "Compiles a shader from strings. An error names the line in the Lua file." },
  { "gfx.effect(effect: Effect, uniforms?: Uniforms)", doc = [[
Runs a shader of [any dialect](shaders.md), with all its passes, as a post-processing effect on the current render
target. The first image input that the sketch has not set reads the target's picture so far. `uniforms` apply to this
call alone.]] },
  { alias = "Effect", is = "Shader|EffectName|string", doc = [[
A shader, a path, or the name of a [built-in effect](effects.md), which has no dot or slash.]] },
  { words = "EffectName", doc = "The built-in effects.",
    is = "bloom blur chromatic_aberration crt edges fxaa grain pixelate tonemap trails vignette" },
  { class = "Shader", doc = "A program for `gfx.shader`, and the values of its uniforms." },
  { "Shader:set(name: string, ...: Uniform)", "Shader:set(values: Uniforms)", doc = [[
Sets uniforms, whose values survive a reload. Several values make one vector or array, and `"name[2]"` starts at that
element, counting from 0. A value that does not fit the type is an error. A name that the shader does not declare gets
one warning, and one that it declares but does not use gets none. [Structs and uniform
blocks](pipeline.md#structs-and-uniform-blocks) take tables, as in `s:set("lights", { { color = c } })`.]] },
  { "Shader:dispatch(x in 0..2147483647, y in 0..2147483647 = 1, z in 0..2147483647 = 1)", doc = [[
Runs a compute shader over `x` by `y` by `z` work groups. Later calls see what it wrote, with no need for a memory
barrier. Every storage block and image must have been set; an image's `layout` must name its texture's format.
Blocks are `std430` unless they say otherwise.]] },
  { "Shader:release()", doc = "Frees it without waiting for the garbage collector." },
  { options = "ShaderSources", doc = "Each stage's text, or for `gfx.load_shader` its path. At least one is needed.",
    { "vertex?: string", "The vertex stage" },
    { "tess_control?: string", "The tessellation control stage, which needs the next" },
    { "tess_evaluation?: string", "The tessellation evaluation stage, which needs OpenGL 4.0" },
    { "geometry?: string", "The geometry stage" },
    { "fragment?: string", "The fragment stage" },
    { "compute?: string", "A compute shader, which stands alone and needs OpenGL 4.3" } },
  { alias = "Uniform", is = "number|boolean|string|Vector|mat4|Texture|Buffer|table", doc = [[
A string is a colour, such as `"#ff8000"`. A table is a list of up to 65,536 of the others, or of lists of numbers;
or it is a struct, with its members' names as keys. Luster assigns texture units for you.]] },
  { alias = "Uniforms", is = "table<string, Uniform>", doc = "Values by the names of their uniforms." },
  { glsl = "Built-in uniforms", doc = "Each is filled in if the shader declares it, unless the sketch has set it.",
    { "u_time: float", "`app.time`" },
    { "u_delta: float", "The frame's time step, in seconds" },
    { "u_frame: int", "`app.frame`; may be a `float`" },
    { "u_resolution: vec2", "The current target's size in pixels; as a `vec3`, z is 1" },
    { "u_density: float", "The target's pixels in a logical unit: `app.density`, or 1 for a canvas of a given size" },
    { "u_mouse: vec2", "The pointer, scaled to the target's pixels, from the bottom left; 0, 0 until it has moved" },
    { "u_model: mat4", "From model space to world space" },
    { "u_view: mat4", "From world space to view space" },
    { "u_projection: mat4", "From view space to clip space" },
    { "u_mvp: mat4", "Projection * view * model" },
    { "u_normal_matrix: mat3", "Takes normals to world space" },
    { "u_color: vec4", "`gfx.color`, times the material's colour in a model" },
    { "u_texture: sampler2D", "`gfx.texture`, the image being drawn, or the material's texture" } },
  { glsl = "Built-in attributes",
    doc = "What shapes, solids and models give a vertex shader. A mesh gives whatever it was made with.",
    { "a_position: vec4", "In model space; may be a `vec2` or `vec3`" },
    { "a_uv: vec2", "Texture coordinates, from the bottom left" },
    { "a_color: vec4", "White where the geometry has none" },
    { "a_normal: vec3", "In model space" },
    { "a_tangent: vec4", "Where a model's file has them: along u, with the handedness in w" },
    { "a_uv2: vec2", "A model's second texture coordinates" } },
  { glsl = "Built-in varyings", doc = "What the built-in vertex shader gives a fragment shader.",
    { "v_uv: vec2", "`a_uv`" },
    { "v_color: vec4", "`a_color * u_color`" },
    { "v_normal: vec3", "In world space" },
    { "v_position: vec3", "In world space" } },
  { glsl = "A mesh's varyings", doc = "Any fragment shader may read these. They are 0 for shapes and particles.",
    { "v_tangent: vec4", "`a_tangent`, in world space" },
    { "v_uv2: vec2", "`a_uv2`" },
    { "v_rest: vec3", "In model space and the rest pose, so that a pattern on it moves with the skin" } },
  { glsl = "A particle's varyings", doc = "Any fragment shader may read these. They are 0 for anything but a particle.",
    { "v_age: float", "From 0 to 1 over its life" },
    { "v_seed: float", "Its own random number, from 0 to 1" } },
}
