---@type api.Subject
return {
  title = "The application",
  { library = "app", doc = "The clock, the window and the loop. Its fields are read-only." },
  { "app.time: number", "app.frame: integer",
    doc = "The seconds since the start, and the frame's number. Both are 0 in the first frame and at the top level." },
  { "app.width: integer", "app.height: integer", doc = "The screen's size in logical units." },
  { "app.density: number", doc = "Pixels in a logical unit." },
  { "app.window(options: WindowOptions)",
    doc = "Changes the settings that it names. `--size` and `--samples` override it." },
  { "app.quit()", doc = "Leaves the loop when this frame is done." },
  { options = "WindowOptions", doc = "A window starts at 1280x720, with 4 samples, and clears each frame.",
    { "title?: string", "The text in the title bar" },
    { "width? in 1..32768", "In logical units; the driver's largest texture also limits it" },
    { "height? in 1..32768", "Likewise" },
    { "samples? in 0..64", "Multisampling, cut to what the driver offers; 0 and 1 turn it off" },
    { "clear?: boolean", "`false` starts each frame from the last one's picture, kept in 16 bits so that trails fade out" } },
}
