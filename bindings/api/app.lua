---@type api.Subject
return {
  title = "The application",
  { library = "app", doc = "This table holds the clock, the window and the main loop. Its fields are read-only." },
  { "app.time: number", "app.frame: integer",
    doc = "The seconds since the start, and the frame's number. Both are 0 in the first frame and at the top level." },
  { "app.width: integer", "app.height: integer", doc = "The screen's size in logical units." },
  { "app.density: number", doc = "The number of pixels in a logical unit, which is the display's HiDPI scale factor." },
  { "app.window(options: WindowOptions)",
    doc = "Changes only the settings that are given. `--size` and `--samples` override it." },
  { "app.quit()",
    doc = "Quits when this frame is done. In the top level of a save it is an error, and the save is undone." },
  { "app.restart()",
    doc = [[Starts again from frame 0 when this frame is done, as F5 does. An export goes on with the new run's frames.
    It does nothing in a frame that is replayed or comes from a take, and is an error at the top level.]] },
  { options = "WindowOptions", doc = "A window starts at 1280x720, with 4 samples, and clears each frame.",
    { "title?: string", "The text in the title bar" },
    { "width? in 1..32768", "In logical units; the driver's largest texture also limits it" },
    { "height? in 1..32768", "In logical units, with the same limit" },
    { "samples? in 0..64", "The number of MSAA samples, up to the driver's limit; 0 and 1 turn multisampling off" },
    { "clear?: boolean",
      "`false` starts each frame from the previous picture, which is kept in 16 bits so that trails fade out" } },
}
