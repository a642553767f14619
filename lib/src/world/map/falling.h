#pragma once

#include <span>

#include "world/contact_log.h"
#include "world/map/map_body.h"

namespace shapekit {

/// Two bodies whose footprints overlap while one is above the other.
struct StackedPair {
    BodyIndex body;
    BodyIndex other;
    bool other_is_below;
    Vec2 point;           ///< In both footprints.
    std::uint32_t shape;  ///< Of each, at that point.
    std::uint32_t other_shape;
};

/// Finds a dynamic body's elevation once the engine has moved it in the plane: it falls, lands,
/// follows its support or meets a ceiling. `stacked_pairs` are the body's own, and the bodies below
/// it have had their turn. Logs what it touches above and below.
void step_vertically(Space& space, BodyIndex body, MapBody& map_body,
                     std::span<const StackedPair> stacked_pairs, ContactLog& log);

}  // namespace shapekit
