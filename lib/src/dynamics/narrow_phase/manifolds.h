#pragma once

#include "dynamics/context.h"

namespace shapekit {

/// What has become of pairs, which their states do not show yet.
struct PairChanges {
    std::vector<PairIndex> lost;      ///< Their boxes have parted; in rising order.
    std::vector<PairIndex> switched;  ///< `solved` should be the opposite of what it is.
    std::vector<PairIndex> flipped;   ///< `touching` should be the opposite of what it is.
    std::vector<PairIndex> blocked;   ///< With one dynamic body, whose move heads for the other.

    void clear() {
        for (auto* list : {&lost, &switched, &flipped, &blocked}) list->clear();
    }
};

/// Which pairs the solver should take: all within the speculative margin, or just those that meet.
enum class Solve : std::uint8_t { near, hit };

/// Writes new manifolds for `pairs`, all solid and of one `kind`, for the move that is expected.
void collide_solid(Context& context, PairKind kind, std::span<const PairIndex> pairs, Solve which,
                   PairChanges& changes);

/// Writes new manifolds for `pairs`, all sensor pairs of one `kind`, for the move that has been
/// solved. Appends those that have begun or ceased to touch to `flipped`.
void collide_sensors(Context& context, PairKind kind, std::span<const PairIndex> pairs,
                     std::vector<PairIndex>& flipped);

}  // namespace shapekit
