-- As a game's conf.lua, runs level.lua without a window: love FOLDER STEPS. Prints each dynamic
-- body's name, mass, and centre of mass before and after.

local function run()
  require("love.physics")
  local level = require("level")
  local world = level.newWorld()
  local bodies, joints = level.create(world)
  collectgarbage()
  local starts = {}
  for i, body in ipairs(bodies) do starts[i] = { body:getWorldCenter() } end
  for _ = 1, tonumber(arg[#arg]) do
    world:update(level.timeStep)
    level.breakJoints(joints, level.timeStep)
  end
  for i, body in ipairs(bodies) do
    if body:getType() == "dynamic" then
      print("@", level.bodies[i].name, body:getMass(), starts[i][1], starts[i][2], body:getWorldCenter())
    end
  end
end

local ok, message = pcall(run)
if not ok then io.stderr:write(message, "\n") end
os.exit(ok and 0 or 1)
