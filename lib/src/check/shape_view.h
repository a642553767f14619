#pragma once

#include <shapekit/compound.h>
#include <shapekit/shape.h>

#include <cstdint>
#include <span>
#include <vector>

namespace shapekit {

/// In the order of `Shape`'s alternatives.
enum class ShapeKind : std::uint8_t { circle, box, polygon };

inline constexpr std::size_t circle_numbers = 3;
inline constexpr std::size_t box_numbers = 7;
inline constexpr std::size_t placement_numbers = 5;

/// A shape as its numbers, in the order of the text and without a polygon's count. Files are
/// checked in this form, which needs no allocation.
struct ShapeView {
    ShapeKind kind = ShapeKind::circle;
    std::span<const double> numbers;

    /// For a box or a polygon.
    Placement placement() const {
        const std::span<const double> n = numbers.subspan(kind == ShapeKind::box ? 2 : 0);
        return {{n[0], n[1]}, {n[2], n[3]}, n[4]};
    }

    /// For a polygon.
    std::size_t vertex_count() const { return (numbers.size() - placement_numbers) / 2; }
    Vec2 vertex(std::size_t index) const {
        return {numbers[placement_numbers + 2 * index], numbers[placement_numbers + 2 * index + 1]};
    }
};

Shape to_shape(ShapeView view);

/// The shape, placed, and counter-clockwise even if it is mirrored.
Piece to_piece(ShapeView view);

/// The view lasts until `storage` changes.
ShapeView view_of(const Shape& shape, std::vector<double>& storage);

/// The corners of a box or the vertices of a polygon, before placement.
std::vector<Vec2> corners_of(ShapeView view);

/// Scales, turns and moves the points.
std::vector<Vec2> placed(std::vector<Vec2> points, const Placement& placement);

/// Scales, turns and moves the piece. `scale` is above 0.
Piece posed(Piece piece, const Pose& pose, double scale = 1);

}  // namespace shapekit
