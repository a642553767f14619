// The sweep of Michael Shamos and Dan Hoey, "Geometric Intersection Problems" (1976): the first
// two edges to meet are neighbours along the sweep line just before they do.

#include "check/crossing.h"

#include <algorithm>
#include <numeric>
#include <set>
#include <vector>

#include "geometry/vector.h"
#include "polygon/predicates.h"
#include "polygon/region.h"

namespace shapekit {
namespace {

struct Edge {
    Vec2 left;
    Vec2 right;
    std::size_t index = 0;
};

/// Orders edges along the sweep line. Two are equivalent if one starts on the other.
struct Below {
    bool operator()(const Edge& a, const Edge& b) const {
        if (a.left == b.left) return orientation(a.left, a.right, b.right) > 0;
        if (comes_first(a.left, b.left)) return orientation(a.left, a.right, b.left) > 0;
        return orientation(b.left, b.right, a.left) < 0;
    }
};

class Sweep {
public:
    Sweep(std::span<const Vec2> ring, double rounding)
        : ring_(ring), rounding_(rounding), places_(ring.size()) {}

    std::optional<EdgePair> run() {
        std::vector<std::size_t> order(ring_.size());
        std::iota(order.begin(), order.end(), std::size_t{0});
        std::ranges::stable_sort(order, comes_first, [&](std::size_t i) { return ring_[i]; });
        for (std::size_t i = 1; i < order.size(); ++i) {
            if (ring_[order[i - 1]] == ring_[order[i]]) return EdgePair{order[i - 1], order[i]};
        }
        for (std::size_t i = 0; i < order.size() && !found_; ++i) visit(order[i]);
        return found_;
    }

private:
    using Line = std::set<Edge, Below>;

    std::size_t next(std::size_t i) const { return (i + 1) % ring_.size(); }

    Edge edge(std::size_t index) const {
        const Vec2 a = ring_[index];
        const Vec2 b = ring_[next(index)];
        return comes_first(a, b) ? Edge{a, b, index} : Edge{b, a, index};
    }

    void visit(std::size_t vertex) {
        const Edge in = edge((vertex + ring_.size() - 1) % ring_.size());
        const Edge out = edge(vertex);
        test(in, out);
        for (const Edge& each : {in, out}) {
            if (!found_ && each.right == ring_[vertex]) remove(each);
        }
        for (const Edge& each : {in, out}) {
            if (!found_ && each.left == ring_[vertex]) insert(each);
        }
    }

    void insert(const Edge& added) {
        const auto [place, is_new] = line_.insert(added);
        if (!is_new) found_ = std::minmax(place->index, added.index);
        places_[added.index] = place;
        if (place != line_.begin()) test(*std::prev(place), added);
        if (std::next(place) != line_.end()) test(added, *std::next(place));
    }

    void remove(const Edge& removed) {
        const auto above = line_.erase(places_[removed.index]);
        if (above != line_.begin() && above != line_.end()) test(*std::prev(above), *above);
    }

    /// Whether an end of `a` that `b` does not share lies on `b`.
    bool ends_on(const Edge& a, const Edge& b) const {
        const auto lies_on = [&](Vec2 end) {
            return end != b.left && end != b.right &&
                   distance_to_segment(end, b.left, b.right) <= rounding_;
        };
        return lies_on(a.left) || lies_on(a.right);
    }

    static bool straddles(const Edge& a, const Edge& b) {
        return orientation(b.left, b.right, a.left) * orientation(b.left, b.right, a.right) < 0;
    }

    void test(const Edge& a, const Edge& b) {
        if (!found_ && (ends_on(a, b) || ends_on(b, a) || (straddles(a, b) && straddles(b, a))))
            found_ = std::minmax(a.index, b.index);
    }

    std::span<const Vec2> ring_;
    double rounding_;
    Line line_;
    std::vector<Line::iterator> places_;
    std::optional<EdgePair> found_;
};

}  // namespace

std::optional<EdgePair> find_crossing(std::span<const Vec2> ring, double rounding) {
    return Sweep(ring, rounding).run();
}

}  // namespace shapekit
