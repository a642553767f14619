#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "polygon/region.h"

namespace shapekit {

/// The edges of the cells that are not 0, in rows of `width`; cell (x, y) covers x to x + 1 and y
/// to y + 1. Cells that only share a corner are apart. Gives nothing if there are more than
/// `most_corners`.
std::optional<Region> trace(std::span<const std::uint8_t> cells, std::size_t width,
                            std::size_t most_corners);

}  // namespace shapekit
