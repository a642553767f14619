#pragma once

#include <shapekit/game_object.h>

#include <optional>
#include <unordered_map>
#include <vector>

#include "world/footing.h"

namespace shapekit {

/// Limits how hard a walker pushes what it touches. Contacts are soft, so a walker whose velocity
/// was simply set in each step would push with unlimited force, and sink in.
///
/// Against each contact and joint it may gain at most (2 + m_other / m) g dt in a step: the push of
/// twice its own weight plus that of the other body, if that is dynamic.
class WalkLimiter {
public:
    /// Call when the engine has stepped.
    void end_step(const Space& space);

    /// Gives a dynamic body as much of the velocity `wanted` as the limits allow. With a `stance`,
    /// floors and ceilings set no limit.
    void limit_velocity(const Space& space, BodyIndex body, Vec2 wanted,
                        const std::optional<Stance>& stance, MassObject& mass);

private:
    /// A solid contact, as the walker sees it.
    struct WalkContact {
        BodyIndex other;
        Vec2 normal;     ///< Towards the other.
        double age = 0;  ///< Seconds since they touched.
    };

    std::vector<WalkContact> blockers_of(const Space& space, BodyIndex body);

    /// What held each walker back in this step and the last. It still counts for a moment after
    /// they part, or a walker that rebounds would ram it again at full speed.
    std::unordered_map<BodyIndex, std::vector<WalkContact>> held_;
    std::unordered_map<BodyIndex, std::vector<WalkContact>> last_held_;
};

}  // namespace shapekit
