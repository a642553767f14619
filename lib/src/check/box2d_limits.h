#pragma once

#include <shapekit/vec2.h>

#include <optional>
#include <span>
#include <string>

namespace shapekit {

inline constexpr std::size_t box2d_max_vertices = 8;

/// Why Box2D 2.4 or 3 would not keep every vertex of a convex polygon, given in metres. Where the
/// engine's own rounding would decide, it objects.
std::optional<std::string> box2d_objection(std::span<const Vec2> ring);

}  // namespace shapekit
