#pragma once

#include <span>
#include <vector>

#include "world/map/map_body.h"

namespace shapekit {

/// Solves slopes and ground friction for a step of the map view, and hands the result to the engine
/// as forces. A stack's weight bears on what is below it, and friction acts on both sides.
class Traction {
public:
    /// `bodies` are dynamic, each after its support. `map_bodies` has one for every body.
    void apply(Space& space, std::span<const BodyIndex> bodies, std::span<MapBody> map_bodies);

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

    std::vector<PredictedMotion> motions_;  ///< By body; all 0 unless it is dynamic.
};

}  // namespace shapekit
