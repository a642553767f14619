#pragma once

#include <shapekit/vec2.h>

#include <cstddef>
#include <optional>
#include <span>
#include <utility>

#include "geometry/segment.h"

namespace shapekit {

/// Two edges, each named by the vertex that it starts at.
using EdgePair = std::pair<std::size_t, std::size_t>;

/// Two edges of `ring` that cross, or touch to within `rounding`, if there are any. No vertex may
/// repeat its neighbour. It takes n log n time.
std::optional<EdgePair> find_crossing(std::span<const Vec2> ring, double rounding);

}  // namespace shapekit
