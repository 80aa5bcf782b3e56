---@type api.Subject
return {
  title = "Text",
  intro = [[
Text is UTF-8, and a size is the font's em in model units. It is rendered as finely as it is seen, under any matrices.
Level text of a whole number of pixels, up to 200, moves to the nearest pixel to stay crisp.]],
  { "gfx.text(text: string|number, x, y, size = 16)", doc = [[
Draws up to 1 MiB of text in the current font, with its kerning and ligatures. x, y is the top left unless
`gfx.text_align` says otherwise. `\n` starts a new line, and `\t` moves to the next stop of four spaces. Each line is
ordered by Unicode's bidirectional algorithm, and runs the way of its first letter; start it with `\u{200E}` for left to
right or `\u{200F}` for right to left. In a right-to-left line, tab stops count from the right.]] },
  { "gfx.text_size(text: string|number, size = 16) -> width, height",
    doc = "The room that `gfx.text` would take in the current font." },
  { 'gfx.text_align(horizontal: TextAlign = "left", vertical: TextAnchor = "top")',
    doc = "Which point of the text `gfx.text` puts at x, y. It is part of the drawing state." },
  { "gfx.load_font(path: string) -> font: Font", doc = [[
Reads a TrueType or OpenType font, and again whenever it is saved. A collection gives its first font, and a variable
font its default style. Glyphs are drawn in one colour.]] },
  { "gfx.font(font?: Font)", doc = [[
Sets the font, or with none the built-in DejaVu Sans, which also supplies any character that a font lacks. It is part of
the drawing state.]] },
  { class = "Font", doc = "A typeface, which serves every size." },
  { "Font:release()", doc = "Frees it without waiting for the collector." },
  { words = "TextAlign", is = "left center right", doc = "Each line is aligned by itself." },
  { words = "TextAnchor", is = "top middle baseline bottom",
    doc = "`baseline` is that of the first line. The others are of the box that `gfx.text_size` measures." },
}
