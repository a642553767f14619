#include "check/snags.h"

#include <fmt/core.h>

#include <algorithm>
#include <numbers>
#include <set>
#include <utility>

#include "check/allowances.h"
#include "check/floors.h"
#include "geometry/elementary.h"
#include "geometry/piece.h"
#include "geometry/segment.h"
#include "polygon/union.h"

namespace shapekit {
namespace {

/// 0 if the rule is off.
double length_for(Rule rule, const CheckOptions& options) {
    if (severity_of(rule, options) == Severity::off) return 0;
    return (rule == Rule::gap ? options.gap : options.lip).value_or(0);
}

/// How far each piece is grown, so that seams close. `least` is the smaller setting.
double weld_for(std::span<const StaticPiece> solids, double least) {
    double reach = 0;  // To each piece's nearest side: a vast one has no seams far out.
    for (const StaticPiece& solid : solids) {
        const Bounds box = bounds_of(solid.piece);
        reach = std::max({reach, box.min.x, box.min.y, -box.max.x, -box.max.y});
    }
    return std::clamp(reach * std::numeric_limits<float>::epsilon(), 1e-4 * least, 1e-2 * least);
}

/// A polygon around the circle, so that the corners of a capsule's box stay inside it.
Ring ring_around(const Piece& circle, double error) {
    using std::numbers::pi;
    const double quarter = std::ceil(pi / 4 * std::sqrt(circle.radius / (2 * error)));
    const int sides = 4 * static_cast<int>(std::clamp(quarter, 8.0, 256.0));
    const Vec2 spoke{circle.radius / portable::cos(pi / sides), 0};
    Ring ring;
    for (int i = 0; i < sides; ++i)
        ring.push_back(circle.center + Rotation::of((2 * i + 1) * pi / sides)(spoke));
    return ring;
}

/// The Minkowski sum of a convex ring and an upright square of side `2 * weld`. Unlike a mitred
/// offset it is the same however a region is cut.
Ring grown(const Ring& ring, double weld) {
    const std::array<Vec2, 4> square{{{weld, weld}, {-weld, weld}, {-weld, -weld}, {weld, -weld}}};
    const auto quadrant = [](Vec2 along) -> std::size_t {
        if (along.x <= 0 && along.y > 0) return 0;
        if (along.x < 0) return 1;
        return along.y < 0 ? 2 : 3;
    };
    Ring sum;
    for (std::size_t i = 0; i < ring.size(); ++i) {
        const std::size_t last = quadrant(ring[(i + 1) % ring.size()] - ring[i]);
        std::size_t corner = quadrant(ring[i] - ring[(i + ring.size() - 1) % ring.size()]);
        if ((corner + 3) % 4 == last) corner = last;  // Straight but for rounding.
        sum.push_back(ring[i] + square.at(corner));
        for (; corner != last; corner = (corner + 1) % 4)
            sum.push_back(ring[i] + square.at((corner + 1) % 4));
    }
    return sum;
}

/// Without the vertices that are within `noise` of the line through their neighbours.
Ring straightened(const Ring& ring, double noise) {
    const auto is_spare = [&](Vec2 before, Vec2 vertex, Vec2 after) {
        return distance_to_segment(vertex, before, after) <= noise;
    };
    Ring kept;
    for (const Vec2 vertex : ring) {
        while (kept.size() > 1 && is_spare(kept[kept.size() - 2], kept.back(), vertex))
            kept.pop_back();
        kept.push_back(vertex);
    }
    while (kept.size() > 2) {
        if (is_spare(kept[kept.size() - 2], kept.back(), kept.front())) {
            kept.pop_back();
        } else if (is_spare(kept.back(), kept.front(), kept[1])) {
            kept.erase(kept.begin());
        } else {
            return kept;
        }
    }
    return {};
}

class SnagSearch {
public:
    SnagSearch(std::span<const StaticPiece> solids, Vec2 up, const CheckOptions& options)
        : solids_(solids),
          gap_(length_for(Rule::gap, options)),
          lip_(length_for(Rule::lip, options)),
          least_(gap_ > 0 && lip_ > 0 ? std::min(gap_, lip_) : gap_ + lip_),
          weld_(weld_for(solids, least_)),
          edges_(outline()),
          floors_{edges_, up, noise()} {}

    std::vector<Snag> run() && {
        const double width = (gap_ > 0 ? gap_ : lip_) - 2 * weld_ - 2 * noise();
        const std::vector<Narrows> narrows = find_narrows(floors_, width);
        std::vector<Narrows> mouths = mouths_of(floors_, narrows);
        std::set<std::uint32_t> walls;  // A step in a crack that is reported is no second finding.
        if (gap_ > 0) {
            for (const Narrows& each : narrows) walls.insert({each.wall, each.opposite});
            for (const Narrows& mouth : std::exchange(mouths, {})) add_gap(mouth);
        }
        for (const FloorStep& step : find_steps(floors_, lip_, mouths)) {
            if (std::ranges::none_of(step.riser, [&](auto edge) { return walls.contains(edge); }))
                add_lip(step);
        }
        std::ranges::stable_sort(snags_, comes_first, &Snag::point);
        return std::move(snags_);
    }

private:
    double noise() const { return 3 * weld_; }

    Region outline() {
        std::vector<Aabb> boxes;
        for (const auto& [piece, is_one_way] : solids_) {
            rings_.push_back(grown(
                piece.is_circle() ? ring_around(piece, 2e-3 * least_) : piece.vertices, weld_));
            boxes.push_back(aabb_around(bounds_of({&rings_.back(), 1})));
        }
        tree_.build(boxes);
        Region region = exposed_boundary(rings_, (gap_ > 0 ? gap_ : lip_) - 4 * noise());
        for (Ring& ring : region) {
            // What is plainly straight goes first, or a corner might go in its place.
            ring = straightened(straightened(ring, 1e-3 * noise()), noise());
        }
        return region;
    }

    /// The solid whose outline a point of the whole outline is on.
    std::size_t owner_of(Vec2 point) const {
        const Vec2 reach = Vec2{1, 1} * least_;
        std::vector<std::uint32_t> others;
        tree_.query(aabb_around({point - reach, point + reach}), others);
        std::pair<double, std::size_t> best{std::numeric_limits<double>::infinity(), 0};
        for (const std::uint32_t other : others) {
            Vec2 from = rings_[other].back();
            for (const Vec2 to : rings_[other])
                best = std::min(best,
                                {distance_to_segment(point, std::exchange(from, to), to), other});
        }
        return best.second;
    }

    /// To the first decimal place that welding has left alone.
    double rounded(double value) const {
        const double places = portable::power_of_ten(portable::decimal_exponent(1 / noise()));
        return std::round(value * places) / places + 0.0;
    }

    void add(Rule rule, Vec2 point, double size, std::size_t a, std::size_t b) {
        snags_.push_back({rule,
                          {rounded(point.x), rounded(point.y)},
                          rounded(size) > 0 ? rounded(size) : size,
                          {std::min(a, b), std::max(a, b)}});
    }

    // Only the top of a one-way shape stops anything.

    void add_gap(const Narrows& mouth) {
        const std::size_t a = owner_of(mouth.corner);
        const std::size_t b = owner_of(mouth.across);
        if (!mouth.is_in_floor && (solids_[a].is_one_way || solids_[b].is_one_way)) return;
        const Vec2 way = (mouth.across - mouth.corner) / mouth.width();
        add(Rule::gap, mouth.middle(),
            mouth.width() + 2 * weld_ * (std::abs(way.x) + std::abs(way.y)), a, b);
    }

    void add_lip(const FloorStep& step) {
        const std::size_t upper = owner_of(step.top);
        if (!solids_[upper].is_one_way)
            add(Rule::lip, step.top, step.height, upper, owner_of(step.below));
    }

    std::span<const StaticPiece> solids_;
    double gap_;
    double lip_;
    double least_;
    double weld_;
    std::vector<Ring> rings_;  ///< Of each solid, grown.
    BoxTree tree_;             ///< Of those.
    Boundary edges_;
    Floors floors_;
    std::vector<Snag> snags_;
};

}  // namespace

bool seeks_snags(const CheckOptions& options) {
    return length_for(Rule::gap, options) > 0 || length_for(Rule::lip, options) > 0;
}

std::vector<Snag> find_snags(std::span<const StaticPiece> solids, Vec2 up,
                             const CheckOptions& options) {
    if (solids.empty() || !seeks_snags(options)) return {};
    return SnagSearch(solids, up, options).run();
}

Fault fault_of(const Snag& snag, const std::string& first, const std::string& second) {
    const std::string where = fmt::format(
        "at ({:.9g}, {:.9g}), {}", snag.point.x, snag.point.y,
        first == second ? "in " + first : fmt::format("between {} and {}", first, second));
    if (snag.rule == Rule::gap)
        return {snag.rule, fmt::format("a crack {:.3g} wide opens {}", snag.size, where),
                "close it, or widen it if it is meant"};
    return {snag.rule, fmt::format("the floor has a lip {:.3g} high {}", snag.size, where),
            "bring both sides level, or join them with a ramp"};
}

std::string snag_subject(Rule rule, Vec2 point, const CheckOptions& options) {
    // A power of two, which a change of the setting seldom moves. No round number is near a border.
    const double cell = std::ldexp(0.5, std::ilogb(length_for(rule, options)));
    const auto index = [&](double value) { return std::floor(value / cell + 0.381966) + 0.0; };
    return fmt::format("{} {}", index(point.x), index(point.y));
}

}  // namespace shapekit
