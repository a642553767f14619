#include "run/near_miss.h"

#include <shapekit/query.h>

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "collide/indexed_compound.h"
#include "geometry/vector.h"

namespace shapekit {
namespace {

/// A box, and a circle about its origin, that each hold a shape.
struct Enclosure {
    explicit Enclosure(const Compound& shape) : box(shape.bounds()) {
        for (const Piece& piece : shape.pieces()) {
            if (piece.is_circle()) radius = std::max(radius, length(piece.center) + piece.radius);
            for (const Vec2 vertex : piece.vertices) radius = std::max(radius, length(vertex));
        }
    }

    explicit Enclosure(const Bounds& around)
        : box(around),
          radius(length({std::max(-box.min.x, box.max.x), std::max(-box.min.y, box.max.y)})) {}

    /// At most the distance from the shape at `pose` to `point`.
    double distance(const Pose& pose, Vec2 point) const {
        const Vec2 local = Rotation::of(-pose.angle)(point - pose.position);
        const Vec2 inside{std::clamp(local.x, box.min.x, box.max.x),
                          std::clamp(local.y, box.min.y, box.max.y)};
        const double rounding = 1e-9 * (std::abs(point.x) + std::abs(point.y) + radius);
        return std::max(length(local - inside), length(local) - radius) - rounding;
    }

    Bounds box;
    double radius = 0;
};

}  // namespace

void NearestApproach::add(std::uint64_t step, BodyId a, const BodyState& at_a, BodyId b,
                          const BodyState& at_b) {
    constexpr std::size_t most_waiting = 128;
    if (settled_ && settled_->distance == 0) return;
    waiting_.push_back({step, a, b, at_a.pose, at_b.pose, at_b.elevation - at_a.elevation});
    if (waiting_.size() < most_waiting) return;
    settled_ = nearest();
    waiting_.clear();
}

/// Null for a shape whose pieces are as soon gone through.
const IndexedCompound* NearestApproach::indexed(const Compound& shape) const {
    constexpr std::size_t few_pieces = 8;
    if (shape.pieces().size() <= few_pieces) return nullptr;
    for (const auto& known : large_shapes_)
        if (known->is_of(shape)) return known.get();
    return large_shapes_.emplace_back(scene_->memo->indexed(shape)).get();
}

std::vector<double> NearestApproach::lower_bounds() const {
    std::unordered_map<BodyId, Enclosure> known;
    const auto enclosure_of = [&](BodyId id) -> const Enclosure& {
        const IndexedCompound* large = indexed(body(id).shape);
        return (large != nullptr ? known.try_emplace(id, large->bounds())
                                 : known.try_emplace(id, body(id).shape))
            .first->second;
    };
    std::vector<double> bounds;
    bounds.reserve(waiting_.size());
    for (const Passing& each : waiting_) {
        const Enclosure& a = enclosure_of(each.a);
        const Enclosure& b = enclosure_of(each.b);
        bounds.push_back(a.radius > b.radius
                             ? a.distance(each.pose_a, each.pose_b.position) - b.radius
                             : b.distance(each.pose_b, each.pose_a.position) - a.radius);
    }
    return bounds;
}

/// In the side view every elevation is 0.
NearMiss NearestApproach::measure(const Passing& passing) const {
    const BodySettings& a = body(passing.a);
    const BodySettings& b = body(passing.b);
    Compound shape_a = a.shape;
    Compound shape_b = b.shape;
    if (shape_a.pieces().size() > shape_b.pieces().size()) {
        if (const IndexedCompound* large = indexed(shape_a))
            shape_a = large->nearest_part(passing.pose_a, shape_b, passing.pose_b);
    } else if (const IndexedCompound* large = indexed(shape_b)) {
        shape_b = large->nearest_part(passing.pose_b, shape_a, passing.pose_a);
    }
    const double level = collide(shape_a, passing.pose_a, shape_b, passing.pose_b).distance;
    const double upright = std::max({passing.rise - a.height, -passing.rise - b.height, 0.0});
    return {passing.step, passing.a, passing.b, length({level, upright})};
}

std::optional<NearMiss> NearestApproach::nearest() const {
    if (waiting_.empty()) return settled_;
    const std::vector<double> bounds = lower_bounds();
    const auto likeliest =
        static_cast<std::size_t>(std::ranges::min_element(bounds) - bounds.begin());
    if (settled_ && bounds[likeliest] > settled_->distance) return settled_;
    const NearMiss guess = measure(waiting_[likeliest]);
    std::optional<NearMiss> best = settled_;
    for (std::size_t i = 0; i < waiting_.size(); ++i) {
        if (bounds[i] > guess.distance || (best && bounds[i] > best->distance)) continue;
        const NearMiss miss = i == likeliest ? guess : measure(waiting_[i]);
        if (!best || miss.distance < best->distance) best = miss;
    }
    return best;
}

}  // namespace shapekit
