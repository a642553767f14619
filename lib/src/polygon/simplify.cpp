#include "polygon/simplify.h"

#include <numeric>
#include <queue>
#include <tuple>

#include "geometry/piece.h"
#include "geometry/segment.h"
#include "polygon/predicates.h"

// Drops the vertex that matters least, over and over (Visvalingam and Whyatt, 1993), but only if
// no other lies in the triangle that it cuts off, so that no two edges come to cross.

namespace shapekit {
namespace {

struct Corner {
    Vec2 point;
    std::uint32_t ring = 0;
    std::uint32_t before = 0;  ///< The neighbours that are left.
    std::uint32_t after = 0;
    std::uint32_t version = 0;  ///< Counts its changes of neighbour.
    bool pinned = false;
    bool dropped = false;
};

struct RingState {
    std::uint32_t first = 0;
    std::uint32_t size = 0;
    std::uint32_t left = 0;
    double gained = 0;  ///< Area, like `allowed`.
    double allowed = 0;
};

/// The corners in order of the square that they lie in.
class CornerGrid {
public:
    CornerGrid(std::span<const Corner> corners, const Bounds& bounds)
        : origin_(bounds.min),
          columns_(step(bounds.max.x - origin_.x) + 1),
          starts_(columns_ * (step(bounds.max.y - origin_.y) + 1) + 1),
          members_(corners.size()) {
        for (const Corner& corner : corners) ++starts_[square_of(corner.point)];
        std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
        for (std::uint32_t i = 0; i < corners.size(); ++i)
            members_[--starts_[square_of(corners[i].point)]] = i;
    }

    /// Whether `test` holds for any corner in or near `bounds`.
    bool any(const Bounds& bounds, const auto& test) const {
        const std::size_t across = step(bounds.max.x - origin_.x) - step(bounds.min.x - origin_.x);
        for (std::size_t row = square_of(bounds.min); row <= square_of(bounds.max);
             row += columns_) {
            for (std::uint32_t i = starts_[row]; i < starts_[row + across + 1]; ++i)
                if (test(members_[i])) return true;
        }
        return false;
    }

private:
    static std::size_t step(double distance) { return static_cast<std::size_t>(distance / 8); }
    std::size_t square_of(Vec2 point) const {
        return step(point.y - origin_.y) * columns_ + step(point.x - origin_.x);
    }

    Vec2 origin_;
    std::size_t columns_;
    std::vector<std::uint32_t> starts_;
    std::vector<std::uint32_t> members_;
};

class Simplifier {
public:
    Simplifier(const Region& region, const Simplification& how)
        : tolerance_(how.tolerance),
          allowed_(how.area ? *how.area * area_of(region) : std::numeric_limits<double>::max()) {
        for (const Ring& ring : region) {
            const auto first = static_cast<std::uint32_t>(corners_.size());
            const auto size = static_cast<std::uint32_t>(ring.size());
            for (std::uint32_t i = 0; i < size; ++i)
                corners_.push_back({ring[i], static_cast<std::uint32_t>(rings_.size()),
                                    first + (i + size - 1) % size, first + (i + 1) % size});
            rings_.push_back({first, size, size, 0, how.ring_area * std::abs(signed_area(ring))});
        }
        for (const auto axis : {&Vec2::x, &Vec2::y}) {
            const auto [least, most] = std::ranges::minmax_element(
                corners_, {}, [&](const Corner& corner) { return corner.point.*axis; });
            least->pinned = most->pinned = true;
        }
    }

    Region run(const Bounds& bounds) && {
        // What one round has to leave, the next may find room or area for.
        constexpr int most_rounds = 16;
        const CornerGrid grid(corners_, bounds);
        for (int round = 0; round < most_rounds && run_round(grid);) ++round;
        Region region(rings_.size());
        for (const Corner& corner : corners_)
            if (!corner.dropped) region[corner.ring].push_back(corner.point);
        return region;
    }

private:
    /// The error in coarse steps, and then the length: long sides are joined last, and seldom.
    using Offer = std::tuple<double, double, std::uint32_t, std::uint32_t>;

    void offer(std::uint32_t number) {
        const Corner& corner = corners_[number];
        if (corner.pinned || corner.dropped) return;
        const RingState& ring = rings_[corner.ring];
        const Vec2 from = corners_[corner.before].point;
        const Vec2 to = corners_[corner.after].point;
        double error = 0;
        for (std::uint32_t i = corner.before; i != corner.after && error <= tolerance_;) {
            error = std::max(error, distance_to_segment(corners_[i].point, from, to));
            if (++i == ring.first + ring.size) i = ring.first;
        }
        if (error <= tolerance_)
            offers_.emplace(std::ceil(8 * error), length(to - from), number, corner.version);
    }

    bool is_blocked(std::uint32_t number, const CornerGrid& grid) const {
        const Corner& corner = corners_[number];
        const Vec2 a = corners_[corner.before].point;
        const Vec2 b = corner.point;
        const Vec2 c = corners_[corner.after].point;
        const Bounds bounds = merged(merged(Bounds{a, a}, b), c);
        const int turn = orientation(a, b, c);
        bool touches_a = false;
        bool touches_c = false;
        return grid.any(bounds, [&](std::uint32_t other) {
            const Vec2 p = corners_[other].point;
            if (corners_[other].dropped || other == number || other == corner.before ||
                other == corner.after || !overlaps(bounds, {p, p}))
                return false;
            touches_a = touches_a || p == a;
            touches_c = touches_c || p == c;
            if (p == a || p == c) return touches_a && touches_c;  // A gap might close.
            if (turn == 0) return orientation(a, c, p) == 0;
            return orientation(a, b, p) != -turn && orientation(b, c, p) != -turn &&
                   orientation(c, a, p) != -turn;
        });
    }

    bool drop(std::uint32_t number, const CornerGrid& grid) {
        Corner& corner = corners_[number];
        Corner& before = corners_[corner.before];
        Corner& after = corners_[corner.after];
        RingState& ring = rings_[corner.ring];
        const double gain = cross(after.point - before.point, corner.point - before.point) / 2;
        if (ring.left == 3 || std::abs(ring.gained + gain) > ring.allowed ||
            std::abs(gained_ + gain) > allowed_ || is_blocked(number, grid))
            return false;
        --ring.left;
        ring.gained += gain;
        gained_ += gain;
        corner.dropped = true;
        before.after = corner.after;
        after.before = corner.before;
        for (const std::uint32_t neighbour : {corner.before, corner.after}) {
            ++corners_[neighbour].version;
            offer(neighbour);
        }
        return true;
    }

    /// Says whether any corner was dropped.
    bool run_round(const CornerGrid& grid) {
        bool any = false;
        for (std::uint32_t i = 0; i < corners_.size(); ++i) offer(i);
        while (!offers_.empty()) {
            const auto [error, size, number, version] = offers_.top();
            offers_.pop();
            if (version == corners_[number].version && drop(number, grid)) any = true;
        }
        return any;
    }

    double tolerance_;
    double allowed_;  ///< Area, like `gained_`.
    double gained_ = 0;
    std::vector<Corner> corners_;
    std::vector<RingState> rings_;
    std::priority_queue<Offer, std::vector<Offer>, std::greater<>> offers_;
};

}  // namespace

Region simplify(const Region& region, const Simplification& how) {
    return region.empty() ? region : Simplifier(region, how).run(bounds_of(region));
}

}  // namespace shapekit
