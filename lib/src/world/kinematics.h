#pragma once

#include <map>
#include <optional>
#include <vector>

#include "world/route.h"
#include "world/space.h"

namespace shapekit {

/// Moves the kinematic bodies that follow a path or are turned. Each is given the velocity of its
/// coming move, so that it strikes and carries, and is then put exactly where that move ends, so
/// that the engine's rounding never adds up.
class Kinematics : Kept<SpaceLink> {
public:
    /// A body whose path changes its velocity as a step begins.
    struct Swerve {
        BodyIndex body;
        Vec2 change;
    };

    Kinematics(Space& space, double rate) : Kept({space}), rate_(rate) {}

    /// Puts a body that has just been added at the path's first point.
    void follow(BodyIndex body, const BodyPath& path);
    bool has_path(BodyIndex body) const { return followers_.contains(body); }

    void retire(BodyIndex body);

    /// The body turns by `angle` in the coming step, but faces its new way from now.
    void turn(BodyIndex body, double angle, const Orientation& orientation);

    /// The angular velocity that a body has apart from its turns, while it is being turned.
    double* own_spin(BodyIndex body);

    /// Call once the game objects have set their velocities.
    std::vector<Swerve> begin_step();

    /// Call when the engine has stepped.
    void end_step();

private:
    struct Follower {
        Route route;
        Pose start;
        Vec2 arm;  ///< From the shape's origin to the centre of mass, at the start.
        std::uint64_t steps = 0;
        Vec2 offset;    ///< Where the route has it after those steps.
        Vec2 velocity;  ///< In the last of them.
    };

    struct Turning {
        double own_spin = 0;
        double asked = 0;  ///< The angle for the coming step.
        double end_angle = 0;
        Orientation orientation;  ///< At that angle.
    };

    void place(BodyIndex body, const Follower& follower);
    void begin_turns();

    double rate_;
    std::map<BodyIndex, Follower> followers_;
    std::vector<BodyIndex> under_way_;  ///< Those of them that have not finished.
    std::map<BodyIndex, Turning> turning_;
};

}  // namespace shapekit
