-- A scene with empty drawing calls: what its script alone costs. Usage: SCENE=NAME luster floor.lua
for name, value in pairs(gfx) do
  if type(value) == "function" and not name:find("^new_") then gfx[name] = function() end end
end
require(os.getenv("SCENE"))
