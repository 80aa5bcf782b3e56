-- Glowing rings under a chain of effects. Hold Space to see them without. Edit this file or ripple.frag, and save.
app.window { samples = 1 } -- the canvas has its own

-- A float canvas keeps light that is brighter than white, which is what glows.
local scene = gfx.new_canvas { format = "rgba16f", depth = true, samples = 4 }
local INNER, OUTER = vec3(3, 0.7, 0.3), vec3(0.2, 0.8, 3)

local function draw_rings()
  gfx.clear("#0c0f20") -- for --transparent, gfx.clear()
  gfx.orbit { distance = 7.5 }
  gfx.light(false)
  gfx.color(3, 2, 1)
  gfx.sphere(0.3)
  for ring = 1, 7 do
    gfx.rotate(0.4 + app.time * 0.15, 1, 0, ring % 2)
    gfx.color(INNER:mix(OUTER, (ring - 1) / 6))
    gfx.torus(0.4 + ring * 0.3, 0.02)
  end
end

function draw()
  gfx.canvas(scene)
  draw_rings()

  -- Each effect filters the picture so far. Reorder them, or add "trails", "crt", "grain" or "pixelate".
  if not input.down("space") then
    gfx.effect("ripple.frag", { strength = param.slider("ripple", 0.004, 0, 0.03) })
    gfx.effect("bloom", { threshold = 1, intensity = param.slider("glow", 2, 0, 4) })
    gfx.effect("tonemap")
    gfx.effect("vignette")
  end

  gfx.canvas()
  gfx.color()
  gfx.image(scene, 0, 0, app.width, app.height)
end
