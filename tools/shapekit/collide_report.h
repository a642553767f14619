#pragma once

#include <shapekit/query.h>

#include <optional>
#include <string>
#include <string_view>

// The answers of `collide`, for people and as JSON.

namespace shapekit::tool {

struct PairAnswer {
    std::string_view a;
    std::string_view b;
    Collision collision;
    std::optional<Vec2> move;  ///< Of a, if one was asked about.
    std::optional<Impact> impact;

    /// Whether they collide, at the start or during the move.
    bool meets() const { return collision.colliding() || impact.has_value(); }
};

/// Whole lines.
std::string pair_text(const PairAnswer& answer);
std::string ray_text(std::string_view body, const std::optional<RayHit>& hit);

/// One value, without a line end.
std::string pair_json(const PairAnswer& answer);
std::string ray_json(std::string_view body, const std::optional<RayHit>& hit);

}  // namespace shapekit::tool
