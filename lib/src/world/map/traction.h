#pragma once

#include <span>
#include <vector>

#include "world/map/map_body.h"

namespace shapekit {

/// Solves slopes and ground friction for a step of the map view, and hands the result to the engine
/// as forces. A stack's weight bears on what is below it, and friction acts on both sides.
class Traction {
public:
    /// Call for each body that the space has added, and for each that is done with.
    void add(BodyType type) { motions_.push_back(type == BodyType::dynamic); }
    void retire(BodyIndex body) { motions_.erase(body); }

    /// `bodies` are dynamic, each after its support.
    void apply(Space& space, std::span<const BodyIndex> bodies, MapBodies& map_bodies);

private:
    /// A body's state now, and the velocity that it is expected to end the step with.
    struct PredictedMotion {
        RigidState state;
        MapVec3 velocity;
        MapVec3 normal;  ///< Of its support.
        double inverse_mass = 0;
        double weight = 0;   ///< With all that stands on it.
        double carried = 0;  ///< The mass that stands on it.
        Vec2 drag;           ///< The impulse of the friction of what stands on it.
    };

    void apply_weight(Space& space, BodyIndex body, MapBody& map_body);
    void solve_friction(const Space& space, BodyIndex body, MapBody& map_body);
    void apply_impulse(BodyIndex body, const MapBody& map_body, const MapVec3& impulse);
    Vec2 set_course(Space& space, BodyIndex body, MapBody& map_body) const;
    void apply_to_engine(Space& space, BodyIndex body, MapBody& map_body) const;

    SparseRows<PredictedMotion>
        motions_;  ///< By body; without mass or velocity unless it is dynamic.
};

}  // namespace shapekit
