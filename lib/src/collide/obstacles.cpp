#include "collide/obstacles.h"

namespace shapekit::exact {
namespace {

Bounds bounds_of_all(std::span<const Convex> pieces) {
    Bounds all = pieces.empty() ? Bounds{} : no_bounds;
    for (const Convex& piece : pieces) all = merged(all, piece.bounds);
    return all;
}

double largest_coordinate(const Bounds& bounds) {
    return std::max({-bounds.min.x, -bounds.min.y, bounds.max.x, bounds.max.y});
}

}  // namespace

Gap Obstacle::gap_to_center(Vec2 shift) const {
    return a->is_round() ? gap_to_point(*b, a->vertices[0] + shift)
                         : gap_to_point(*a, b->vertices[0] - shift);
}

double Obstacle::separation(Vec2 shift) const {
    if (radius() > 0) return gap_to_center(shift).distance - radius();
    double most = -std::numeric_limits<double>::infinity();
    for_each_face([&](const ObstacleFace& face) { most = std::max(most, face.height_of(shift)); });
    return most;
}

Obstacles::Obstacles(std::span<const Convex> a, std::span<const Convex> b, Vec2 origin)
    : a_(a), b_(b) {
    const Bounds own = bounds_of_all(a);
    // A vertex has been rounded a few times: when it was written, turned and moved.
    slack_ =
        8 * std::numeric_limits<double>::epsilon() *
        (largest_coordinate({origin, origin}) + largest_coordinate(merged(own, bounds_of_all(b))));
    is_point_ = std::max(own.max.x - own.min.x, own.max.y - own.min.y) < 8 * slack_;
}

void Obstacles::build_trees() {
    if (!trees_) trees_.emplace(a_, b_);
}

}  // namespace shapekit::exact
