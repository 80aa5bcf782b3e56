-- Bars that follow a tune. Put your own file in place of loop.ogg, edit this one, and save: the music plays on.
local song = app.load_sound("loop.ogg") -- or input.microphone(), without the next line
song:play { loop = true }

local LOW, HIGH = vec3(1, 0.55, 0.37), vec3(0.35, 0.65, 1)
local flash = 0

function update(dt)
  flash = song:beat() and 1 or flash * math.exp(-8 * dt)
end

function draw()
  gfx.clear("#0c0f20")

  -- Click a slider and turn a MIDI knob to bind the two.
  local bands = song:spectrum(param.slider("bands", 48, 8, 128, 1))
  local spacing = app.width / (#bands + 4)
  for i, loudness in ipairs(bands) do
    local width = spacing * 0.6
    local height = width + loudness * app.height * param.slider("height", 0.7, 0, 1.5)
    gfx.color(LOW:mix(HIGH, i / #bands):mix(vec3(1), 0.5 * flash))
    gfx.rect((i + 1.2) * spacing, (app.height - height) / 2, width, height, width / 2)
  end
end
