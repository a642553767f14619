#pragma once

#include "dynamics/context.h"

namespace shapekit {

/// What has become of pairs, which their states do not show yet.
struct PairChanges {
    std::vector<PairIndex> lost;      ///< Their boxes have parted; in rising order.
    std::vector<PairIndex> switched;  ///< `solved` should be the opposite of what it is.
    std::vector<PairIndex> flipped;   ///< `touching` should be the opposite of what it is.
    std::vector<PairIndex> blocked;   ///< Their move takes them nearer, and a is a polygon.
    std::vector<PairIndex> deep;      ///< They overlap by over a slop more than any force made.
    bool turning = false;             ///< Whether a solved pair's `turning` may have changed.

    void clear() {
        turning = false;
        for (auto* list : {&lost, &switched, &flipped, &blocked, &deep}) list->clear();
    }
};

/// Which pairs the solver should take: all within the speculative margin, or just those that meet.
enum class Solve : std::uint8_t { near, hit };

/// Writes new manifolds for `pairs`, all solid and of one `kind`, for the move that is expected.
void collide_solid(Context& context, PairKind kind, std::span<const PairIndex> pairs, Solve which,
                   PairChanges& changes);

/// A pair, and where the solver keeps its bodies, in bytes.
struct TurningPair {
    PairIndex pair;
    std::uint32_t a;
    std::uint32_t b;
};

/// The solver's bodies, about to take a substep.
struct SubstepMotion {
    const Twist* delta_position;
    const Twist* velocity;
    float seconds;
};

/// Writes new manifolds for `pairs`, all of one `kind`, for that substep. Their gaps are traced
/// back along the new Jacobian to the start of the step.
void collide_turning(Context& context, PairKind kind, std::span<const TurningPair> pairs,
                     const SubstepMotion& motion);

/// Writes new manifolds for `pairs`, all sensor pairs of one `kind`, for the move that has been
/// solved. Appends those that have begun or ceased to touch to `flipped`.
void collide_sensors(Context& context, PairKind kind, std::span<const PairIndex> pairs,
                     std::vector<PairIndex>& flipped);

}  // namespace shapekit
