---@type api.Subject
return {
  title = "Text",
  intro = [[
Text is UTF-8, and a size is the font's em in model units. Glyphs are rasterised at their size on screen, under any
matrices. Unrotated text whose size is a whole number of pixels, up to 200, snaps to the pixel grid to stay crisp.]],
  { "gfx.text(text: string|number, x, y, size = 16, options?: TextOptions)", doc = [[
Draws up to 1 MiB of text in the current font, with its kerning and ligatures. x, y is the top left unless
`gfx.text_align` says otherwise. `\n` starts a new line, and `\t` moves to the next stop of four spaces. Each line is
ordered by Unicode's bidirectional algorithm, and takes the direction of its first letter. Start a line with `\u{200E}`
for left to right or `\u{200F}` for right to left. In a right-to-left line, tab stops count from the right.]] },
  { "gfx.text_size(text: string|number, size = 16, options?: TextOptions) -> width, height",
    doc = "Measures the box that `gfx.text` would fill in the current font." },
  { 'gfx.text_align(horizontal: TextAlign = "left", vertical: TextAnchor = "top")',
    doc = "Sets which point of the text `gfx.text` puts at x, y. It is part of the drawing state." },
  { "gfx.load_font(path: string) -> font: Font", doc = [[
Reads a TrueType or OpenType font, and reloads it whenever it is saved. A collection gives its first font, and a
variable font its default style.]] },
  { "gfx.font(font?: Font)", doc = [[
Sets the font, which is part of the drawing state. The default is the built-in DejaVu Sans. A character that a font
lacks comes from that one, or else from the system's fonts, as do colour emoji. Those differ between machines, so load a
font where a picture must be the same everywhere.]] },
  { class = "Font", doc = "A typeface, which serves every size." },
  { "Font:release()", doc = "Frees it without waiting for the garbage collector." },
  { options = "TextOptions", doc = "The table may also take the place of the size.",
    { "width? in 0..", "Lines wrap to this width, by Unicode's rules; a word that is too long breaks anywhere" },
    { "line_height? in 0.01..1000",
      "The distance between lines, as a multiple of the size; the font's own by default" } },
  { words = "TextAlign", is = "left center right", doc = "Each line is aligned by itself." },
  { words = "TextAnchor", is = "top middle baseline bottom",
    doc = "`baseline` is that of the first line. The others refer to the box that `gfx.text_size` measures." },
}
