#pragma once

#include <shapekit/game_object.h>

#include "world/map/footing.h"
#include "world/obstructions.h"
#include "world/stage.h"

// What a game object can do to its own body. `footing` is null in the side view.

namespace shapekit {

/// Turns the body by `angle` about its centre of mass, after which it has `orientation`. A fixed
/// body, or one that does not face its angle, only takes the orientation.
void turn(Stage& stage, BodyIndex body, double angle, const Orientation& orientation);

void walk(Stage& stage, BodyIndex body, Footing* footing, double speed, MassObject& mass,
          Obstructions& obstructions);

void jump(const Stage& stage, double speed, MassObject& mass);

/// Gives the body the mass object's velocities, if they are not its own already.
void take_velocity(Stage& stage, BodyIndex body, Footing* footing, const MassObject& mass);

/// Applies the mass object's acceleration, force and torque over the coming step, and clears them.
void take_forces(Stage& stage, BodyIndex body, Footing* footing, MassObject& mass);

}  // namespace shapekit
