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

    std::uint8_t hits = 0;         ///< In this step.
    std::uint8_t gentle_hits = 0;  ///< Those that were slow and lost energy.
    bool diverted = false;         ///< `velocity` is only its path for the rest of this step.
    bool gone = false;             ///< It vanished or stuck in this step.

    Raised at(double seconds) const { return position + seconds * velocity; }

    // Particles that lose energy in a heap or a corner can go on hitting without end.

    /// It sinks into the particles that press on it, and only a hard hit from one still counts.
    bool is_crowded() const { return gentle_hits >= 4; }

    /// It waits where it is for the next step, out of the way of other particles.
    bool is_spent() const { return gentle_hits >= 24 || hits == 255; }
};

/// Whether a particle would go less than its radius in a step, at the speed of a hit.
constexpr bool is_gentle(double closing_a_step, double radius) { return closing_a_step < radius; }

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
