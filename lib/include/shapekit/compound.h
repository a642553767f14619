#pragma once

#include <shapekit/export.h>
#include <shapekit/result.h>
#include <shapekit/vec2.h>

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

namespace shapekit {

/// A convex polygon or a circle, in its body's coordinates.
struct Piece {
    std::vector<Vec2> vertices;  ///< Convex, with positive signed area; empty for a circle.
    Vec2 center;                 ///< Circles only.
    double radius = 0;           ///< Circles only.
    std::size_t shape = 0;       ///< Which shape, as written and from 0, it comes from.

    bool is_circle() const { return vertices.empty(); }
};

/// The checked pieces of one body, ready to collide. It never changes, so copies share their
/// storage and any thread may read it.
class SHAPEKIT_API Compound {
public:
    /// A compound without pieces.
    Compound() = default;

    /// Fails with `Errc::invalid_input` unless every piece is finite, convex and has area.
    [[nodiscard]] static Result<Compound> from_pieces(std::vector<Piece> pieces);

    std::span<const Piece> pieces() const { return pieces_ ? *pieces_ : std::span<const Piece>{}; }

    /// The tightest bounds at `pose`; a point at its position if there are no pieces.
    Bounds bounds(const Pose& pose = {}) const;

private:
    friend struct CheckedPieces;
    std::shared_ptr<const std::vector<Piece>> pieces_;
};

/// Of the region that a compound covers, in its own coordinates, at density 1.
struct MassProperties {
    double area = 0;
    Vec2 centroid;
    double inertia = 0;  ///< About the centroid.
};

/// Overlapping pieces count once. Relative error: 1e-9, or 1e-4 where a circle overlaps a piece.
[[nodiscard]] SHAPEKIT_API MassProperties measure(const Compound& compound);

}  // namespace shapekit
