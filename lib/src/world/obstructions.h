#pragma once

#include <shapekit/game_object.h>

#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "world/stage.h"

namespace shapekit {

/// What is in the way of walkers. Contacts are springs, so a walker that regained all its speed in
/// each step would press on them without limit, and sink in.
class Obstructions {
public:
    /// Call when the engine has stepped.
    void end_step(const Stage& stage);

    /// Gives a dynamic body as much of the velocity `wanted` as it has the strength to take against
    /// what it touches. `up` is against the side view's gravity: floors are then in nobody's way.
    void steer(const Stage& stage, BodyIndex body, Vec2 wanted, std::optional<Vec2> up,
               MassObject& mass);

private:
    /// A solid touch as one of its bodies has it.
    struct Side {
        BodyIndex body;
        BodyIndex other;
        Vec2 normal;     ///< Towards the other.
        double age = 0;  ///< Seconds since they touched.
    };

    std::span<const Side> sides_of(const Stage& stage, BodyIndex body);
    std::vector<Side> in_the_way(const Stage& stage, BodyIndex body);

    std::optional<std::vector<Side>> sides_;  ///< By body. Listed only in steps that need them.

    /// What held each walker back in this step and the last. It still counts for a moment after
    /// they part, or a walker that rebounds would ram it again at full speed.
    std::unordered_map<BodyIndex, std::vector<Side>> held_;
    std::unordered_map<BodyIndex, std::vector<Side>> last_held_;
};

}  // namespace shapekit
