-- A scene with empty drawing calls: what its script alone costs. Usage: luster floor.lua --set scene=NAME
for name, value in pairs(gfx) do
  if type(value) == "function" and not name:find("^new_") then gfx[name] = function() end end
end
require(param.choice("scene", { "sprites", "shapes", "meshes", "particles", "flow", "boids", "flock" }))
