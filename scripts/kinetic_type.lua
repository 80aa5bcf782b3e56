-- Kinetic type: a word that trails ribbons of itself, inside wheels of letters. Drag to turn it.
local style = require("lib.style")

local WORD, SIZE = param.choice("word", { "Luster", "Ripple", "Echo" }), param.slider("size", 190, 80, 260, 10)
local ECHOES = param.slider("echoes", 90, 10, 200, 1)
local PHRASE = "EVERY LETTER KEEPS MOVING  ·  SHARP AT ANY SIZE  ·  "

-- Each letter with the middle of its place in the text. Measuring up to it takes in the kerning.
local function spell(text, size)
  local letters, so_far = {}, ""
  for character in text:gmatch(utf8.charpattern) do
    so_far = so_far .. character
    letters[#letters + 1] = { text = character, x = gfx.text_size(so_far, size) - gfx.text_size(character, size) / 2 }
  end
  return letters, (gfx.text_size(text, size))
end

local word, word_width = spell(WORD, SIZE)
local phrase, phrase_width = spell(PHRASE, 1)

local function draw_wheel(wheel)
  local radius, repeats, turn = 300 * 1.13 ^ wheel, 3, (-1) ^ wheel * app.time * 0.12 + 1.3 * wheel
  local size = 2 * math.pi * radius / (repeats * phrase_width)
  for copy = 1, repeats do
    for _, letter in ipairs(phrase) do
      local angle = turn + 2 * math.pi * (copy + letter.x / phrase_width) / repeats
      local glow = math.noise(1.3 * math.cos(angle), 1.3 * math.sin(angle), radius / 170 - app.time * 0.6)
      local fade = (1 - wheel / 11) ^ 1.3 * math.min(1.15 - math.cos(angle + 2.2), 1) -- dim behind the caption
      gfx.push()
      gfx.rotate(-angle)
      gfx.color(vec4(style.ramp(0.62 + 0.36 * math.sin(angle)), math.min(0.1 + 4 * glow ^ 4, 1) * fade))
      gfx.text(letter.text, 0, radius, size)
      gfx.pop()
    end
  end
end

-- An echo is the letter as it was a moment ago, further back.
local function draw_letter(letter, age)
  local x = letter.x - word_width / 2
  local phase = x / 130 - 2.2 * (app.time - 1.9 * age)
  gfx.push()
  gfx.translate(x + 60 * age * math.sin(phase / 2), (14 + 46 * age) * math.sin(phase) - 20 - 190 * age, -420 * age)
  gfx.rotate(0.09 * math.cos(phase))
  gfx.text(letter.text, 0, 0, SIZE)
  gfx.pop()
end

function draw()
  style.backdrop()
  gfx.orbit { distance = 9, pitch = 0, yaw = 0.12 * math.sin(app.time / 2) }
  style.perspective(math.rad(33.4))
  gfx.depth("off")
  gfx.scale(0.01)
  gfx.text_align("center", "baseline")

  for wheel = 10, 1, -1 do
    gfx.push()
    gfx.translate(0, 0, -24 * wheel)
    draw_wheel(wheel)
    gfx.pop()
  end

  for echo = ECHOES, 0, -1 do
    local age = (echo / ECHOES) ^ 1.5
    gfx.color(echo == 0 and vec4(style.paper, 1) or vec4(style.ramp(age * 1.25), (1 - age) ^ 2))
    for _, letter in ipairs(word) do draw_letter(letter, age) end
  end
  gfx.text_align()
  style.caption("Kinetic type", "Letters placed one by one, lit by noise")
end
