#pragma once

#include <shapekit/convert.h>

#include "check/standard.h"

namespace shapekit {

/// An asset that is about to be written, and what its pieces are held to.
struct PieceJob {
    Asset* asset = nullptr;
    Standard standard;
    bool is_unfitted = false;  ///< Whether its pieces were cut without regard to the target.
};

/// Fits the bodies to their targets and to `max_pieces`, and adds what that cost to `said`.
Result<void> recut_bodies(std::span<const PieceJob> jobs, const ConvertOptions& options,
                          Conversion& said);

}  // namespace shapekit
