#include "polygon/few_pieces.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "geometry/segment.h"
#include "polygon/ring.h"

// The outline is worn down a vertex at a time, and cut up at many stages on the way. The best
// pieces of each stage are a draft, and the best drafts are polished.

namespace shapekit {
namespace {

/// Drops the vertex that moves the least area, over and over (Visvalingam and Whyatt, 1993). Edges
/// may come to cross, which only makes a poor draft.
class Decimation {
public:
    /// A dent's area counts `dent_weight` times: it costs a piece, and a corner only a vertex.
    Decimation(const Region& region, double dent_weight) : dent_weight_(dent_weight) {
        for (const Ring& ring : region) {
            const std::size_t first = links_.size();
            const std::size_t size = ring.size();
            for (std::size_t i = 0; i < size; ++i)
                links_.push_back({ring[i], first + (i + size - 1) % size, first + (i + 1) % size});
        }
        for (std::size_t i = 0; i < links_.size(); ++i) offer(i);
    }

    std::size_t size() const { return queue_.size(); }

    Region down_to(std::size_t vertices) {
        while (size() > vertices) drop(queue_.begin()->second);
        std::set<std::size_t> left;
        for (const auto& [cost, link] : queue_) left.insert(link);
        Region region;
        while (!left.empty()) {
            Ring& ring = region.emplace_back();
            for (std::size_t i = *left.begin(); left.erase(i) > 0; i = links_[i].after)
                ring.push_back(links_[i].point);
        }
        return region;
    }

private:
    struct Link {
        Vec2 point;
        std::size_t before = 0;
        std::size_t after = 0;
        double cost = 0;
    };

    void offer(std::size_t number) {
        Link& link = links_[number];
        const Vec2 from = links_[link.before].point;
        const double area = cross(link.point - from, links_[link.after].point - from);
        link.cost = area < 0 ? -dent_weight_ * area : area;
        queue_.emplace(link.cost, number);
    }

    /// A triangle goes as a whole.
    void drop(std::size_t number) {
        const std::size_t before = links_[number].before;
        const std::size_t after = links_[number].after;
        for (const std::size_t i : {before, number, after}) queue_.erase({links_[i].cost, i});
        if (links_[after].after == before) return;
        links_[before].after = after;
        links_[after].before = before;
        offer(before);
        offer(after);
    }

    double dent_weight_;
    std::vector<Link> links_;
    std::set<std::pair<double, std::size_t>> queue_;  ///< Those that are left, by cost.
};

/// By score, the best first.
using Drafts = std::map<double, std::vector<Ring>, std::greater<>>;

class PieceSearch {
public:
    PieceSearch(const Region& region, std::size_t count, const PieceRules& rules)
        : count_(count),
          rules_(rules),
          most_vertices_(3 * count * rules.max_vertices / 2),
          region_(Decimation(region, 1).down_to(std::max<std::size_t>(1024, most_vertices_))),
          coverage_(region_) {}

    std::vector<Ring> run() {
        Drafts drafts;
        for (const double dent_weight : {1.0, 0.3, 0.1, 0.02, 0.002}) draft(dent_weight, drafts);
        const Bounds bounds = bounds_of(region_);
        // A power of two, so that steps along an axis keep round numbers short.
        const double step = std::ldexp(1.0, std::ilogb(length(bounds.max - bounds.min) / 16));
        drafts = polish_best(drafts, std::clamp<std::size_t>(64 / count_, 1, 16), {step, 3, 2});
        drafts = polish_best(drafts, std::clamp<std::size_t>(12 / count_, 1, 3), {step / 2, 6, 8});
        return drafts.empty() ? std::vector<Ring>{} : drafts.begin()->second;
    }

private:
    void add(const std::vector<Ring>& pieces, Drafts& drafts) const {
        double score = 0;
        for (const Ring& piece : pieces) score += coverage_.of_ring(piece);
        if (!pieces.empty()) drafts.try_emplace(score, pieces);
    }

    std::vector<Ring> best_of(std::vector<Ring> pieces) const {
        std::multimap<double, Ring, std::greater<>> ranked;
        for (Ring& piece : pieces) {
            while (piece.size() > 3 && !rules_.accepts(piece)) drop_flattest_corner(piece);
            const double score = coverage_.of_ring(piece);
            if (rules_.accepts(piece)) ranked.emplace(score, std::move(piece));
        }
        std::vector<Ring> best;
        for (auto& [score, piece] : ranked) {
            if (best.empty() || (best.size() < count_ && score > 0))
                best.push_back(std::move(piece));
        }
        return best;
    }

    void draft(double dent_weight, Drafts& drafts) const {
        Decimation outline(region_, dent_weight);
        for (std::size_t size = std::min(most_vertices_, outline.size()); size >= 3;
             size -= 1 + size / 14) {
            Result<std::vector<Ring>> pieces = decompose(
                outline.down_to(size), {.max_vertices = static_cast<int>(rules_.max_vertices)});
            if (!pieces) continue;
            const bool is_too_plain = 2 * pieces->size() <= count_;
            add(best_of(*std::move(pieces)), drafts);
            if (is_too_plain && !drafts.empty()) return;
        }
    }

    Drafts polish_best(const Drafts& drafts, std::size_t most, const PolishEffort& effort) const {
        Drafts better;
        for (auto each = drafts.begin(); each != drafts.end() && most-- > 0; ++each)
            add(polished(each->second, coverage_, rules_, effort), better);
        return better;
    }

    std::size_t count_;
    const PieceRules& rules_;
    std::size_t most_vertices_;  ///< That a draft is cut from.
    Region region_;              ///< Without detail that no draft could follow.
    Coverage coverage_;
};

void for_each_edge(const Region& region, const auto& visit) {
    for (const Ring& ring : region) {
        for (std::size_t i = 0; i < ring.size(); ++i) visit(ring[i], ring[(i + 1) % ring.size()]);
    }
}

/// Looks at the vertices of `from`, and at points between them that are `spacing` apart.
double farthest_from(const Region& from, const Region& to, double spacing) {
    double farthest = 0;
    const auto look_at = [&](Vec2 point) {
        double nearest = std::numeric_limits<double>::max();
        for_each_edge(to, [&](Vec2 a, Vec2 b) {
            if (nearest > farthest) nearest = std::min(nearest, distance_to_segment(point, a, b));
        });
        farthest = std::max(farthest, nearest);
    };
    for_each_edge(from, [&](Vec2 a, Vec2 b) {
        const int parts = 1 + static_cast<int>(length(b - a) / spacing);
        for (int i = 0; i < parts; ++i) look_at(a + (b - a) * i / parts);
    });
    return farthest;
}

}  // namespace

std::vector<Ring> few_pieces(const Region& region, std::size_t count, const PieceRules& rules) {
    return PieceSearch(region, count, rules).run();
}

double boundary_distance(const Region& a, const Region& b) {
    const Bounds bounds = merged(bounds_of(a), bounds_of(b));
    const double spacing = length(bounds.max - bounds.min) / 100;
    return std::max(farthest_from(a, b, spacing), farthest_from(b, a, spacing));
}

}  // namespace shapekit
