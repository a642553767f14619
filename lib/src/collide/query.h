#pragma once

#include <shapekit/query.h>

#include <utility>

namespace shapekit {

/// `cast_ray` at all of `colliders` as one solid: the place of the one that is hit, and the hit.
std::optional<std::pair<std::size_t, RayHit>> cast_ray_at_all(std::span<const Collider> colliders,
                                                              Vec2 origin, Vec2 reach);

}  // namespace shapekit
