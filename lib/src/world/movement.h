#pragma once

#include <shapekit/game_object.h>

#include "world/map/map_body.h"
#include "world/space.h"

// What a game object can do to its own body. `map_body` is null in the side view.

namespace shapekit {

/// Turns the body by `angle` about its centre of mass, after which it has `orientation`. A fixed
/// body, or one that does not face its angle, only takes the orientation.
void turn(Space& space, BodyIndex body, double angle, const Orientation& orientation);

void jump(const Space& space, BodyIndex body, double speed, MassObject& mass);

/// Gives the body the mass object's velocities, if they are not its own already.
void apply_velocity(Space& space, BodyIndex body, MapBody* map_body, const MassObject& mass);

/// Applies the mass object's acceleration, force and torque over the coming step, and clears them.
void apply_forces(Space& space, BodyIndex body, MapBody* map_body, MassObject& mass);

}  // namespace shapekit
