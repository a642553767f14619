#pragma once

#include <shapekit/vec2.h>

#include <optional>

namespace shapekit {

/// What is said about a body or one of its shapes. Unset: nothing is said.
struct Material {
    std::optional<double> density;
    std::optional<double> friction;
    std::optional<double> restitution;
    std::optional<bool> sensor;

    /// In the body's frame: it is solid only for what comes from this side. Zero: for all sides.
    std::optional<Vec2> one_way;

    /// In the body's frame: friction sees the part of it that lies along the surface.
    std::optional<Vec2> surface_velocity;

    friend bool operator==(const Material&, const Material&) = default;
};

}  // namespace shapekit
