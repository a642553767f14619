#pragma once

#include <vector>

#include "dynamics/types.h"

namespace shapekit {

struct BodyMass {
    double mass = 0;
    Vec2 center;                 ///< In the shape's coordinates.
    double inverse_inertia = 0;  ///< About the centre.
};

/// Weighs the bodies of one compound. Where pieces overlap the area counts once, at the larger
/// density. Sensors weigh nothing unless there is nothing else.
class Weigher {
public:
    BodyMass weigh(const RigidBody& body);

private:
    // What was last measured, since most bodies of one compound are alike.
    std::vector<double> shares_;  ///< Each piece's density, over the greatest.
    MassProperties region_;       ///< Weighted by those.
};

}  // namespace shapekit
