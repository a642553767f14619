#pragma once

#include <shapekit/vec2.h>

#include <cstdint>
#include <variant>
#include <vector>

// Shapes as a file writes them, faults and all. `Compound` is the checked form.

namespace shapekit {

/// A point is scaled, then rotated about the origin, then moved.
struct Placement {
    Vec2 offset;
    Vec2 scale{1, 1};  ///< May be negative, never 0.
    double angle = 0;  ///< Radians, positive from +x towards +y.

    friend bool operator==(const Placement&, const Placement&) = default;
};

struct Circle {
    double radius = 0;
    Vec2 center;

    friend bool operator==(const Circle&, const Circle&) = default;
};

struct Box {
    Vec2 size;  ///< The whole width and height.
    Placement placement;

    friend bool operator==(const Box&, const Box&) = default;
};

struct Polygon {
    std::vector<Vec2> vertices;  ///< Counter-clockwise before placement.
    Placement placement;

    friend bool operator==(const Polygon&, const Polygon&) = default;
};

using Shape = std::variant<Circle, Box, Polygon>;

/// Which way y points on the project's screen. It decides which order is counter-clockwise.
enum class YAxis : std::uint8_t { up, down };

enum class BodyType : std::uint8_t {
    fixed,      ///< Never moves; `static` in files.
    kinematic,  ///< Moves at the velocity it is given, and nothing pushes it.
    dynamic,    ///< Moved by gravity, forces and contacts.
};

}  // namespace shapekit
