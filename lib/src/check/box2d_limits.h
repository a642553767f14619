#pragma once

#include <shapekit/check.h>
#include <shapekit/compound.h>

#include <optional>
#include <span>
#include <string>

#include "check/examine.h"

namespace shapekit {

inline constexpr std::size_t box2d_max_vertices = 8;

/// Why Box2D 2.4 or 3 would not keep every vertex of a convex polygon, given in metres. Where the
/// engine's own rounding would decide, it objects.
std::optional<std::string> box2d_objection(std::span<const Vec2> ring);

/// Whether `options` have a target, and turn `far-from-origin` on.
bool seeks_far_bodies(const CheckOptions& options);

/// The centre of mass of a body's pieces, if Box2D's inertia about it would be wrong by a tenth.
std::optional<Vec2> far_center_of(std::span<const Piece> pieces);

Fault far_fault(const std::string& body, Vec2 center);

}  // namespace shapekit
