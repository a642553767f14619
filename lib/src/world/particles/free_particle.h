#pragma once

#include <cstdint>

#include "geometry/map_vec3.h"
#include "world/participant.h"

namespace shapekit {

/// Whether a particle is in a crowd; see `hide_crowds`.
enum class Company : std::uint8_t {
    alone,
    suspect,  ///< It is new, has just been stopped by something, or was in a crowd a step ago.
    hidden,
};

/// A particle in flight. It fills one cache line, since hits visit particles in no spatial order.
///
/// Within a step, time runs from 0 to 1. A hit moves `position` to where the new path would have
/// been at time 0, so `at` holds from the last hit on.
struct alignas(64) FreeParticle {
    MapVec3 position;
    MapVec3 velocity;  ///< The mean over this or the coming step: gravity is added between steps.
    Participant key;   ///< Its emitter and number.

    /// From 1: what the solver has noted of it in this step. If there is a note, `velocity` may
    /// be a detour until the step ends, and the true one is there.
    std::uint32_t note = 0;

    std::uint8_t hits = 0;       ///< In this step.
    std::uint8_t slow_hits = 0;  ///< Those that were `is_slow` and inelastic.
    bool removed = false;        ///< It vanished or stuck in this step.
    Company company = Company::suspect;

    MapVec3 at(double seconds) const { return position + seconds * velocity; }

    // Inelastic collapse: particles that lose energy in a heap or a corner can hit without end.

    /// It ignores slow hits from other particles, and so sinks into those that press on it.
    bool is_crowded() const { return slow_hits >= 4; }

    /// It waits where it is for the next step, out of the way of other particles.
    bool is_stalled() const { return slow_hits >= most_slow_hits || hits == 255; }
    static constexpr std::uint8_t most_slow_hits = 24;
};

/// Whether a particle would go less than its radius in a step, at the speed of a hit.
constexpr bool is_slow(double closing_a_step, double radius) { return closing_a_step < radius; }

static_assert(sizeof(FreeParticle) == 64);

/// The region that a disc covers as its centre moves along a line.
struct SweptDisc {
    Vec2 from;
    Vec2 to;
    double radius = 0;

    Bounds bounds() const { return grown(merged({from, from}, to), radius); }
};

}  // namespace shapekit
