#pragma once

#include <shapekit/game_object.h>

#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "world/space.h"

namespace shapekit {

/// Limits how hard a walker pushes what it touches. Contacts are soft, so a walker whose velocity
/// was simply set in each step would push with unlimited force, and sink in.
///
/// Towards each contact it may gain at most (2 + m_other / m) g dt in a step: the push of twice its
/// own weight plus that of the other body, if that is dynamic.
class WalkLimiter {
public:
    /// Call when the engine has stepped.
    void end_step(const Space& space);

    /// Gives a dynamic body as much of the velocity `wanted` as the limits allow. `up` is against
    /// the side view's gravity; floors and ceilings then set no limit.
    void limit_velocity(const Space& space, BodyIndex body, Vec2 wanted, std::optional<Vec2> up,
                        MassObject& mass);

private:
    /// A solid contact, as seen from one of its bodies.
    struct WalkContact {
        BodyIndex body;
        BodyIndex other;
        Vec2 normal;     ///< Towards the other.
        double age = 0;  ///< Seconds since they touched.
    };

    std::span<const WalkContact> contacts_of(const Space& space, BodyIndex body);
    std::vector<WalkContact> blockers_of(const Space& space, BodyIndex body);

    // Listed only in steps that need them.
    std::optional<std::vector<BodyIndex>> stepped_;
    std::optional<std::vector<WalkContact>> contacts_;  ///< By body.
    bool lists_sleepers_ = false;

    /// What held each walker back in this step and the last. It still counts for a moment after
    /// they part, or a walker that rebounds would ram it again at full speed.
    std::unordered_map<BodyIndex, std::vector<WalkContact>> held_;
    std::unordered_map<BodyIndex, std::vector<WalkContact>> last_held_;
};

}  // namespace shapekit
