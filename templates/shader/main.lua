-- The picture is painted by shader.frag, beside this file. Edit either, and save.
app.window { samples = 1 } -- a shader has no edges to smooth

function draw()
  gfx.effect("shader.frag", { warp = param.slider("warp", 1.4, 0, 4) })
end
