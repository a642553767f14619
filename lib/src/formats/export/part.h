#pragma once

#include <shapekit/body.h>
#include <shapekit/decompose.h>

#include <span>
#include <vector>

// A body's shapes, as the primitives that engines have.

namespace shapekit {

/// A `Material` with nothing left unsaid.
struct PartSurface {
    double density = 1;
    double friction = 0;
    double restitution = 0;
    bool sensor = false;
    Vec2 one_way;  ///< Of length 1, or zero.
    Vec2 velocity;

    friend bool operator==(const PartSurface&, const PartSurface&) = default;
};

enum class PartKind : std::uint8_t {
    circle,
    capsule,  ///< Along its own y axis. Its points are the centres of its caps.
    box,
    polygon,
    loop,   ///< A closed chain, with the solid on its left.
    chain,  ///< A stretch of one. Its first and last points only say how it goes on.
};

/// In the body's frame.
struct Part {
    PartKind kind = PartKind::polygon;
    Ring points;  ///< A box's or a polygon's have positive area.
    PartSurface surface;
    Pose pose;  ///< Of the centre of a circle, a capsule or a box.
    Vec2 size;  ///< Of those; caps count.

    double radius() const { return size.x / 2; }
    bool is_round() const { return kind == PartKind::circle || kind == PartKind::capsule; }
};

/// A box with a circle on each of two opposite sides becomes one capsule.
std::vector<Part> parts_of(const BodySettings& body, std::span<const Shape> shapes);

/// A capsule as its box and circles, and any other part as it is.
std::vector<Part> without_capsules(std::span<const Part> parts);

/// The circles and polygons that the parts amount to. Chains give none.
std::vector<Piece> pieces_of(std::span<const Part> parts);

/// At density 1.
MassProperties measure_part(const Part& part);

/// For an engine with one surface a body: that of the first solid part, or else of the first.
PartSurface leading_surface(std::span<const Part> parts);

/// The part in a frame that is turned by `angle`, where no box or capsule is turned. One that would
/// be is made of a polygon and circles.
std::vector<Part> upright_in(const Part& part, double angle);

/// Engines have belts that run around a shape, clockwise with y up. This is the speed at which one
/// carries the side of the shape that faces `up`, in the body's frame, as `velocity` does.
double belt_speed(Vec2 velocity, Vec2 up);

}  // namespace shapekit
