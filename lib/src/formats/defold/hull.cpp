#include "formats/defold/hull.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "geometry/vector.h"

namespace shapekit::defold {
namespace {

constexpr int directions = 16;

/// The points p with `dot(p, normal) == distance`.
struct Support {
    Vec2 normal;
    double distance = 0;
};

Support support_of(std::span<const Vec2> pixels, int direction) {
    const Vec2 normal = Rotation::of(2 * std::numbers::pi * direction / directions)({1, 0});
    const auto reach = [&](Vec2 pixel) { return dot(pixel, normal); };
    return {normal, reach(std::ranges::max(pixels, {}, reach))};
}

Vec2 pixel_at_crossing(const Support& a, const Support& b) {
    const Vec2 point =
        (b.distance * perpendicular(a.normal) - a.distance * perpendicular(b.normal)) /
        cross(a.normal, b.normal);
    return {std::floor(point.x + 0.5), std::floor(point.y + 0.5)};
}

bool encloses(const Ring& ring, std::span<const Vec2> pixels) {
    for (std::size_t i = 0; i < ring.size(); ++i) {
        const Vec2 edge = ring[(i + 1) % ring.size()] - ring[i];
        const auto is_outside = [&](Vec2 p) {
            return cross(edge, p - ring[i]) < -0.01 * length(edge);
        };
        if (std::ranges::any_of(pixels, is_outside)) return false;
    }
    return true;
}

/// Drops, in order, each corner without which the ring holds all the pixels. Says whether it did.
bool drop_spare_corners(Ring& ring, std::span<const Vec2> pixels) {
    const std::size_t before = ring.size();
    for (std::size_t i = 0; i < ring.size() && ring.size() > 3;) {
        Ring fewer = ring;
        fewer.erase(fewer.begin() + static_cast<std::ptrdiff_t>(i));
        if (encloses(fewer, pixels)) {
            ring = std::move(fewer);
        } else {
            ++i;
        }
    }
    return ring.size() < before;
}

}  // namespace

Ring tile_hull(std::span<const Vec2> pixels) {
    Ring ring;
    for (int i = 0; i < directions; ++i) {
        const Vec2 corner = pixel_at_crossing(support_of(pixels, i), support_of(pixels, i + 1));
        if (std::ranges::find(ring, corner) == ring.end()) ring.push_back(corner);
    }
    for (bool has_changed = true; has_changed;) has_changed = drop_spare_corners(ring, pixels);
    return ring;
}

}  // namespace shapekit::defold
