#include "geometry/piece.h"

namespace shapekit {

double signed_area(std::span<const Vec2> ring) {
    double twice = 0;
    for (std::size_t i = 2; i < ring.size(); ++i)
        twice += cross(ring[i - 1] - ring[0], ring[i] - ring[0]);
    return twice / 2;
}

Bounds bounds_of(const Piece& piece, Rotation rotation, Vec2 offset) {
    if (piece.is_circle()) {
        const Vec2 center = rotation(piece.center) + offset;
        const Vec2 reach{piece.radius, piece.radius};
        return {center - reach, center + reach};
    }
    Bounds bounds = no_bounds;
    for (const Vec2 vertex : piece.vertices) bounds = merged(bounds, rotation(vertex) + offset);
    return bounds;
}

}  // namespace shapekit
