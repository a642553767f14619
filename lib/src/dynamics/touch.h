#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "base/function_ref.h"
#include "dynamics/types.h"

// What the engine tells of one body's neighbours, between steps. Vectors are in the world.

namespace shapekit {

/// Where a piece of a body touches a solid piece of another, as the last step left them.
struct Touch {
    BodyIndex other = 0;
    Vec2 arm;     ///< From the body's centre of mass to the point.
    Vec2 normal;  ///< Out of the other.
    double gap = 0;
    double slop = 0;
    double impulse = 0;
    Vec2 surface_velocity;    ///< The other's, as a conveyor.
    std::uint32_t piece = 0;  ///< The other's, among all the engine's.
};

/// A solid piece where it is now: a polygon, or one point with a radius.
struct PlacedPiece {
    BodyIndex body = 0;
    std::vector<Vec2> vertices;
    double radius = 0;
    double slop = 0;
    Vec2 one_way;  ///< A unit vector, or zero.
    Vec2 surface_velocity;
    bool bears = false;  ///< Of a one-way obstacle: whether the body touches it.
};

/// Is given a body, and the place of one of its compound's pieces.
using PieceVisitor = FunctionRef<void(BodyIndex body, std::uint32_t piece)>;

/// The friction of a walker's contacts.
struct GripRule {
    /// Whether a contact keeps its own. The normal is out of the other.
    std::function<bool(BodyIndex other, Vec2 normal)> rubs;

    /// Feet that hold the walker to a velocity over its ground, as a conveyor's belt would.
    struct Tread {
        BodyIndex ground = 0;
        Vec2 normal;
        Vec2 velocity;
        double friction = 0;
    };

    std::optional<Tread> tread;
};

}  // namespace shapekit
