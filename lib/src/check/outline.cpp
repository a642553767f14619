#include "check/outline.h"

#include <algorithm>
#include <limits>
#include <numbers>

#include "check/shape_view.h"
#include "check/standard.h"
#include "geometry/piece.h"

namespace shapekit {
namespace {

/// The points of a large ring that lie furthest out, among which the diameter is within 0.2%.
std::vector<Vec2> extremes(std::span<const Vec2> ring) {
    constexpr int directions = 32;
    std::vector<Vec2> points;
    for (int i = 0; i < directions; ++i) {
        const Vec2 direction = Rotation::of(std::numbers::pi * i / directions)({1, 0});
        const auto [least, most] =
            std::ranges::minmax(ring, {}, [&](Vec2 v) { return dot(v - ring[0], direction); });
        points.insert(points.end(), {least, most});
    }
    return points;
}

std::pair<Vec2, Vec2> furthest_pair(std::span<const Vec2> ring) {
    if (ring.size() > greatest_max_vertices) return furthest_pair(extremes(ring));
    std::pair<Vec2, Vec2> ends{ring[0], ring[0]};
    double most = 0;
    for (std::size_t i = 0; i < ring.size(); ++i) {
        for (const Vec2 other : ring.subspan(i + 1)) {
            if (const double squared = dot(other - ring[i], other - ring[i]); squared > most) {
                most = squared;
                ends = {ring[i], other};
            }
        }
    }
    return ends;
}

bool is_flat(std::span<const Vec2> ring, std::pair<Vec2, Vec2> ends, double tolerance) {
    return std::ranges::all_of(ring, [&](Vec2 vertex) {
        return distance_to_segment(vertex, ends.first, ends.second) <= tolerance;
    });
}

void drop_repeats(std::span<const Vec2> vertices, Outline& outline) {
    std::size_t end = vertices.size();
    while (end > 1 && vertices[end - 1] == vertices[0]) --end;
    for (std::size_t i = 0; i < vertices.size(); ++i) {
        const bool repeats = i >= end || (i > 0 && vertices[i] == vertices[i - 1]);
        (repeats ? outline.repeats : outline.corners).push_back(i);
    }
}

/// Never drops two neighbours in one round, so a finely drawn curve is thinned and not cut off.
void drop_collinear(std::span<const Vec2> ring, double tolerance, Outline& outline) {
    constexpr int most_rounds = 64;  // A round halves every straight run.
    std::vector<std::size_t> kept;
    for (int round = 0; round < most_rounds; ++round) {
        const std::vector<std::size_t>& all = outline.corners;
        std::size_t left = all.size();
        kept.clear();
        for (std::size_t i = 0; i < all.size(); ++i) {
            const std::size_t previous = all[(i + all.size() - 1) % all.size()];
            const std::size_t next = all[(i + 1) % all.size()];
            const bool beside_a_drop = (i > 0 && (kept.empty() || kept.back() != previous)) ||
                                       (i + 1 == all.size() && !kept.empty() && kept[0] != next);
            if (left > 3 && !beside_a_drop &&
                distance_to_segment(ring[all[i]], ring[previous], ring[next]) <= tolerance) {
                outline.collinear.push_back(all[i]);
                --left;
            } else {
                kept.push_back(all[i]);
            }
        }
        if (left == all.size()) break;
        outline.corners.swap(kept);
    }
    std::ranges::sort(outline.collinear);
}

void judge_corners(std::span<const Vec2> ring, double rounding, Outline& outline) {
    const double area = signed_area(ring);
    const std::size_t size = ring.size();
    std::vector<std::size_t> dents;
    std::size_t laps = 0;
    bool sharp = false;
    for (std::size_t i = 0; i < size; ++i) {
        const Vec2 in = ring[i] - ring[(i + size - 1) % size];
        const Vec2 out = ring[(i + 1) % size] - ring[i];
        const double turn = area > 0 ? cross(in, out) : -cross(in, out);
        if (turn <= 0) dents.push_back(outline.corners[i]);
        sharp = sharp || turn <= rounding * outline.diameter;
        laps += in.y <= 0 && out.y > 0 ? 1 : 0;
    }
    // A ring that always turns one way, and once around, cannot meet itself.
    if (const auto edges = sharp || laps != 1 ? find_crossing(ring, rounding) : std::nullopt) {
        outline.crossing = {outline.corners[edges->first], outline.corners[edges->second]};
    } else {
        outline.signed_area = area;
        outline.dents = std::move(dents);
    }
}

}  // namespace

Outline analyse(std::span<const Vec2> vertices, const Placement& placement) {
    Outline outline;
    drop_repeats(vertices, outline);
    const Vec2 stretch{std::abs(placement.scale.x), std::abs(placement.scale.y)};
    const std::vector<Vec2> ring = placed({vertices.begin(), vertices.end()}, {.scale = stretch});

    double reach = 0;
    for (const Vec2 vertex : ring) reach = std::max(reach, std::abs(vertex.x) + std::abs(vertex.y));
    const double rounding =
        2 * std::numeric_limits<double>::epsilon() * (reach + length(placement.offset));
    const std::pair<Vec2, Vec2> ends = furthest_pair(ring);
    outline.diameter = length(ends.second - ends.first);
    const double tolerance = collinear_tolerance * outline.diameter + 2 * rounding;
    outline.flat = outline.diameter < least_size || is_flat(ring, ends, tolerance);
    if (outline.flat) return outline;

    drop_collinear(ring, tolerance, outline);
    const std::vector<Vec2> corners = pick(ring, outline.corners);
    outline.flat = corners.size() == 3 && is_flat(corners, furthest_pair(corners), tolerance);
    if (!outline.flat) judge_corners(corners, rounding, outline);
    return outline;
}

std::vector<Vec2> pick(std::span<const Vec2> vertices, std::span<const std::size_t> indices) {
    std::vector<Vec2> picked;
    picked.reserve(indices.size());
    for (const std::size_t index : indices) picked.push_back(vertices[index]);
    return picked;
}

}  // namespace shapekit
