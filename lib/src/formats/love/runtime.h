#pragma once

#include <string_view>

namespace shapekit {

/// What a module for LOVE has before its tables.
inline constexpr std::string_view love_preamble = R"lua(
local function body(def)
  def.shapes = {}
  table.insert(level.bodies, def)
  level.bodies[def.name] = def
end
local function shape(def) table.insert(level.bodies[#level.bodies].shapes, def) end
local function joint(def) table.insert(level.joints, def) end
local function point(def) level.points[def.name] = def end

)lua";

/// What it has after them.
inline constexpr std::string_view love_runtime = R"lua(
local physics = love.physics

-- The definitions of one-way and conveyor fixtures, so that user data stays yours.
local surfaces = setmetatable({}, { __mode = "k" })
-- Those fixtures by world. Unless something holds it, Lua's handle on a fixture is collected.
local held = setmetatable({}, { __mode = "k" })

local function newShape(def)
  if def.radius then return physics.newCircleShape(def.x, def.y, def.radius) end
  if def.width then return physics.newRectangleShape(def.x, def.y, def.width, def.height, def.angle) end
  if def.polygon then return physics.newPolygonShape(def.polygon) end
  local chain = physics.newChainShape(def.loop ~= nil, def.loop or def.chain)
  if def.before then chain:setPreviousVertex(unpack(def.before)) end
  if def.after then chain:setNextVertex(unpack(def.after)) end
  return chain
end

-- Makes one of level.bodies. The last four arguments take the place of its own.
function level.newBody(world, def, x, y, angle, type)
  local made = physics.newBody(world, x or def.x, y or def.y, type or def.type)
  made:setAngle(angle or def.angle)
  for _, part in ipairs(def.shapes) do
    -- Each fixture with a density would make the body weigh all of them again.
    local fixture = physics.newFixture(made, newShape(part), 0)
    fixture:setDensity(part.density)
    fixture:setFriction(part.friction)
    fixture:setRestitution(part.restitution)
    fixture:setSensor(part.sensor == true)
    fixture:setFilterData(def.categories, def.mask, def.group or 0)
    if part.oneWay or part.belt then
      surfaces[fixture] = part
      held[world] = held[world] or {}
      table.insert(held[world], fixture)
    end
  end
  made:setFixedRotation(def.fixedRotation == true)
  made:resetMassData()
  if def.mass then
    local cx, cy = unpack(def.center)
    made:setMassData(cx, cy, def.mass, def.inertia + def.mass * (cx * cx + cy * cy))
  end
  made:setLinearVelocity(unpack(def.velocity or { 0, 0 }))
  made:setAngularVelocity(def.angularVelocity or 0)
  made:setLinearDamping(def.damping or 0)
  made:setAngularDamping(def.angularDamping or 0)
  made:setGravityScale(def.gravityScale or 1)
  return made
end

local function newJoint(def, a, b)
  local x1, y1, x2, y2 = unpack(def.anchors)
  local collide = def.collide == true
  local made
  if def.type == "revolute" then
    made = physics.newRevoluteJoint(a, b, x1, y1, x2, y2, collide, b:getAngle() - a:getAngle())
  elseif def.type == "prismatic" then
    made = physics.newPrismaticJoint(a, b, x1, y1, x2, y2, def.axis[1], def.axis[2], collide)
    made:setLimitsEnabled(false)
  elseif def.type == "wheel" then
    made = physics.newWheelJoint(a, b, x1, y1, x2, y2, def.axis[1], def.axis[2], collide)
    made:setSpringFrequency(def.hertz or 0)
    made:setSpringDampingRatio(def.dampingRatio or 0)
  elseif def.type == "rope" then
    made = physics.newRopeJoint(a, b, x1, y1, x2, y2, def.length, collide)
  elseif def.type == "apart" then
    made = physics.newFrictionJoint(a, b, x1, y1, x2, y2, collide)
  else
    if def.type == "weld" then
      local angle = b:getAngle() - a:getAngle() + def.angle
      made = physics.newWeldJoint(a, b, x1, y1, x2, y2, collide, angle)
    else
      made = physics.newDistanceJoint(a, b, x1, y1, x2, y2, collide)
      made:setLength(def.length)
    end
    made:setFrequency(def.hertz or 0)
    made:setDampingRatio(def.dampingRatio or 0)
  end
  if def.limits then
    made:setLimits(unpack(def.limits))
    made:setLimitsEnabled(true)
  end
  if def.speed then
    made:setMotorEnabled(true)
    made:setMotorSpeed(def.speed)
    local setMost = def.type == "prismatic" and made.setMaxMotorForce or made.setMaxMotorTorque
    setMost(made, def.maxForce)
  end
  return made
end

-- Gives the bodies and the joints, each by number and by name.
function level.create(world)
  local bodies, joints, ground = {}, {}, nil
  for i, def in ipairs(level.bodies) do
    bodies[i] = level.newBody(world, def)
    bodies[def.name] = bodies[i]
  end
  for i, def in ipairs(level.joints) do
    if not def.a then ground = ground or physics.newBody(world) end
    joints[i] = newJoint(def, bodies[def.a] or ground, bodies[def.b])
    if def.name then joints[def.name] = joints[i] end
  end
  return bodies, joints
end

-- Call this after each world:update(dt), with what level.create gave, for joints to break.
function level.breakJoints(joints, dt)
  for i, def in ipairs(level.joints) do
    if (def.breakForce or def.breakTorque) and not joints[i]:isDestroyed() then
      local x, y = joints[i]:getReactionForce(1 / dt)
      if math.sqrt(x * x + y * y) > (def.breakForce or math.huge)
        or math.abs(joints[i]:getReactionTorque(1 / dt)) > (def.breakTorque or math.huge) then
        for k = i, i + (def.helpers or 0) do joints[k]:destroy() end
      end
    end
  end
end

-- Whether other, which lies along the normal from a one-way fixture, goes through it.
local function passes(fixture, other, side, nx, ny, contact)
  local own = fixture:getBody()
  local sx, sy = own:getWorldVector(unpack(side))
  if sx * nx + sy * ny < 0.49 then return true end
  -- A contact's point is midway between the two surfaces, and a landing is never deep.
  local x, y = contact:getPositions()
  local reach = 0.02 * physics.getMeter()
  return x ~= nil
    and (fixture:testPoint(x + reach * nx, y + reach * ny) or other:testPoint(x - reach * nx, y - reach * ny))
end

-- One-way shapes and conveyors need this callback. If the world has its own, call this from it.
function level.preSolve(a, b, contact)
  if not (surfaces[a] or surfaces[b]) then return end
  local nx, ny = contact:getNormal()
  local speed = 0
  for sign, fixture in pairs({ [1] = a, [-1] = b }) do
    local def = surfaces[fixture] or {}
    if def.oneWay and passes(fixture, sign == 1 and b or a, def.oneWay, sign * nx, sign * ny, contact) then
      contact:setEnabled(false)
    end
    if def.belt then
      local vx, vy = fixture:getBody():getWorldVector(unpack(def.belt))
      speed = speed + sign * (vx * ny - vy * nx)
    end
  end
  contact:setTangentSpeed(speed / physics.getMeter())
end

-- A world with the level's gravity and that callback. The meter is global, and is set here.
function level.newWorld()
  physics.setMeter(level.meter)
  local world = physics.newWorld(level.gravity[1], level.gravity[2], level.sleep)
  if level.needsPreSolve then world:setCallbacks(nil, nil, level.preSolve) end
  return world
end

return level
)lua";

}  // namespace shapekit
