---@type api.Subject
return {
  title = "Matrices",
  intro = [[
A vertex is drawn at projection * view * model * position. Matrices are column-major, and a transform multiplies the
model matrix on the right, so the last one called is the first to move the vertex. A camera that could show nothing,
such as one with `near` equal to `far`, is an error.]],
  { "gfx.push()", "gfx.pop()",
    doc = "They save and restore the three matrices and all the drawing state, on a stack up to 1024 deep." },
  { "gfx.translate(x, y, z = 0)", "gfx.translate(offset: vec2|vec3)", doc = "Moves what is drawn next." },
  { "gfx.rotate(angle)", "gfx.rotate(angle, x, y, z)", "gfx.rotate(angle, axis: vec3)", doc = [[
Rotates about an axis of any length but zero, by the right-hand rule. The axis is z unless given, which in 2D turns
clockwise.]] },
  { "gfx.scale(factor)", "gfx.scale(x, y, z = 1)", "gfx.scale(factors: vec2|vec3)",
    doc = "Scales about the origin. One number scales all three axes." },
  { "gfx.multiply(matrix: mat4)", doc = "Multiplies the model matrix by any transform." },
  { "gfx.identity()", doc = "Resets the model matrix." },
  { "gfx.look_at(ex, ey, ez, cx, cy, cz)", "gfx.look_at(ex, ey, ez, cx, cy, cz, ux, uy, uz)",
    "gfx.look_at(eye: vec3, center: vec3, up: vec3 = vec3(0, 1, 0))",
    doc = "Sets the view matrix as `gluLookAt` does: from the eye towards the centre, with +y up unless given." },
  { "gfx.perspective(fovy, aspect?, near = 0.1, far = 1000)", doc = [[
Sets the projection and turns the depth test on. `fovy` is the vertical field of view, between 0 and pi. The aspect
ratio is the viewport's unless given.]] },
  { "gfx.frustum(left, right, bottom, top, near, far)",
    doc = "Sets the projection as `glFrustum` does, and turns the depth test on." },
  { "gfx.ortho(left, right, bottom, top, near = -1, far = 1)",
    doc = "Sets the projection as `glOrtho` does, and leaves the depth test alone." },
  { "gfx.orbit(options?: OrbitOptions)", doc = [[
Sets a perspective orbit camera, which circles a point, and turns the depth test on. Dragging with the left button turns
it, the other buttons pan, and the wheel zooms. What the mouse has done is added to the options and shared by every
call. It survives a reload, and a restart clears it.]] },
  { "gfx.screen()", doc = [[
Goes back to 2D: an orthographic projection in the current render target's own units, identity view and model matrices,
and no depth test. z may run from -10000 to 10000.]] },
  { "gfx.get_matrix(which: MatrixName) -> matrix: mat4", doc = "Reads a matrix, or a product of them." },
  { "gfx.set_matrix(which: SettableMatrix, matrix: mat4)", doc = "Replaces a matrix." },
  { "gfx.project(x, y, z) -> x?, y?, depth?", "gfx.project(point: vec3) -> x?, y?, depth?", doc = [[
Projects a point from model space to the mouse's coordinates, with a depth from 0 at the near plane to 1 at the far one.
It returns nil where there is no answer.]] },
  { "gfx.unproject(x, y, depth) -> x?, y?, z?", "gfx.unproject(point: vec3) -> x?, y?, z?",
    doc = "Inverts `gfx.project`. Depths 0 and 1 give the two ends of the picking ray under the mouse." },
  { options = "OrbitOptions", doc = "Where the camera of `gfx.orbit` is before the mouse moves it.",
    { "target: vec3|number[] = vec3(0, 0, 0)", "The point that it looks at" },
    { "distance in 0.000001..1000000000 = 5", "The distance from the target" },
    { "yaw in -1000000000..1000000000 = 0", "The angle round the y axis, from +z towards +x" },
    { "pitch in -1000000000..1000000000 = 0.35", "The angle above the horizon, which stops just short of either pole" },
    { "fov in 0.001..3.14 = math.pi / 4", "The vertical field of view" },
    { "near? in 0.000001..1000000000", "The near plane; a hundredth of the distance unless given" },
    { "far? in 0.000001..1000000000", "The far plane; at least 200 times the distance unless given" } },
  { words = "MatrixName", is = "model view projection modelview mvp",
    doc = "`modelview` is view * model, and `mvp` is projection * view * model." },
  { words = "SettableMatrix", is = "model view projection", doc = "The three matrices that are stored." },
}
