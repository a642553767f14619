#pragma once

#include <shapekit/decompose.h>

#include <span>

namespace shapekit::defold {

/// The hull that Defold fits around a tile's pixels, taken as points. Only those at the ends of
/// each row need be given. It lies along 16 directions, with its corners on
/// whole pixels.
Ring tile_hull(std::span<const Vec2> pixels);

}  // namespace shapekit::defold
