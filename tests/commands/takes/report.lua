-- Prints what each frame of version_1.take brings. That file must never be written again.
function draw()
  local x, y = input.mouse()
  print(("%d %g %dx%d at %s,%s level=%g shape=%s %s%s%s"):format(app.frame, app.time, app.width, app.height, x, y,
    param.slider("level", 1, 0, 4), param.choice("shape", { "round", "very square" }), os.date("%F %T"),
    input.down("mouse_left") and " mouse_left" or "", input.down(",") and " ," or ""))
end
