#pragma once

#include <cstdint>

#include "geometry/space.h"
#include "world/party.h"

namespace shapekit {

/// A particle in flight. It fills one cache line, since hits visit particles in no spatial order.
///
/// Within a step, time runs from 0 to 1. A hit moves `position` to where the new path would have
/// been at time 0, so `at` holds from the last hit on.
struct alignas(64) Mote {
    Raised position;
    Raised velocity;  ///< The mean over this or the coming step: gravity is added between steps.
    Party party;

    /// Shared by those that left one point together and have hit nothing: they can only be moving
    /// apart. 0 for none.
    std::uint32_t volley = 0;

    std::uint16_t effort = 0;  ///< Grows with each hit of this step.
    bool diverted = false;     ///< `velocity` is only its path for the rest of this step.
    bool gone = false;         ///< It vanished or stuck in this step.

    Raised at(double seconds) const { return position + seconds * velocity; }
};

static_assert(sizeof(Mote) == 64);

constexpr Bounds grown(const Bounds& bounds, double margin) {
    return {bounds.min - Vec2{margin, margin}, bounds.max + Vec2{margin, margin}};
}

/// The region that a disc covers as its centre moves along a line.
struct Path {
    Vec2 from;
    Vec2 to;
    double radius = 0;

    Bounds bounds() const { return grown(merged({from, from}, to), radius); }
};

}  // namespace shapekit
