#pragma once

#include "dynamics/context.h"

namespace shapekit {

/// Writes new manifolds for `pairs`, all solid and of one `kind`, for the move that is expected.
/// Appends those that the solver should now take up, or let go, to `switched`, and those that it
/// does not hold and that have ceased to touch to `parted`.
void collide_solid(Context& context, PairKind kind, std::span<const PairIndex> pairs,
                   std::vector<PairIndex>& switched, std::vector<PairIndex>& parted);

/// Writes new manifolds for `pairs`, all watched and of one `kind`, for the move that has been
/// solved. Appends those that have begun or ceased to touch to `flipped`.
void collide_watched(Context& context, PairKind kind, std::span<const PairIndex> pairs,
                     std::vector<PairIndex>& flipped);

}  // namespace shapekit
