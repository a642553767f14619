#include "polygon/polish.h"

#include <algorithm>
#include <map>

#include "geometry/piece.h"
#include "polygon/ring.h"

// A pattern search (Hooke and Jeeves, 1961), one vertex at a time.

namespace shapekit {
namespace {

/// Whether `other` lies wholly beyond one edge of `ring`, but for rounding.
bool is_beyond_an_edge(const Ring& ring, const Ring& other) {
    for (std::size_t i = 0; i < ring.size(); ++i) {
        const Vec2 edge = ring[(i + 1) % ring.size()] - ring[i];
        const auto is_outside = [&](Vec2 point) {
            return cross(edge, point - ring[i]) <= 1e-10 * dot(edge, edge);
        };
        if (std::ranges::all_of(other, is_outside)) return true;
    }
    return false;
}

class Polisher {
public:
    Polisher(std::span<const Ring> pieces, const Coverage& coverage, const PieceRules& rules)
        : coverage_(coverage), rules_(rules), pieces_(pieces.begin(), pieces.end()) {
        for (const Ring& piece : pieces_) bounds_.push_back(bounds_of({&piece, 1}));
    }

    std::vector<Ring> run(const PolishEffort& effort) && {
        step_ = effort.first_step;
        for (int level = 0; level <= effort.halvings; ++level, step_ /= 2) {
            for (int sweeps = 0; sweeps < effort.sweeps && sweep();) ++sweeps;
        }
        return std::move(pieces_);
    }

private:
    struct Use {
        std::size_t piece = 0;
        std::size_t vertex = 0;
    };
    using Uses = std::vector<Use>;

    /// Gains below this are not worth a change.
    double least_gain() const { return 0.01 * step_ * step_; }

    /// Says whether anything changed.
    bool sweep() {
        std::map<Vec2, Uses, decltype(&comes_first)> points(comes_first);
        for (std::size_t piece = 0; piece < pieces_.size(); ++piece) {
            for (std::size_t vertex = 0; vertex < pieces_[piece].size(); ++vertex)
                points[pieces_[piece][vertex]].push_back({piece, vertex});
        }
        bool changed = false;
        for (const auto& [point, uses] : points) changed |= move_point(point, uses);
        for (std::size_t piece = 0; piece < pieces_.size(); ++piece) {
            changed |= drop_vertex(piece);
            changed |= add_vertex(piece);
        }
        return changed;
    }

    Vec2 neighbor(Use use, bool next) const {
        const Ring& ring = pieces_[use.piece];
        return ring[(use.vertex + (next ? 1 : ring.size() - 1)) % ring.size()];
    }

    double score_via(Vec2 from, Vec2 point, Vec2 to) const {
        return coverage_.of_edge(from, point) + coverage_.of_edge(point, to);
    }

    double score_at(const Uses& uses, Vec2 point) const {
        double score = 0;
        for (const Use use : uses)
            score += score_via(neighbor(use, false), point, neighbor(use, true));
        return score;
    }

    bool is_sound(std::size_t piece) {
        const Ring& ring = pieces_[piece];
        const Bounds bounds = bounds_of({&ring, 1});
        bounds_[piece] = merged(bounds_[piece], bounds);
        if (corner_height(ring, flattest_corner(ring)) < 1e-3 * length(bounds.max - bounds.min))
            return false;
        for (std::size_t other = 0; other < pieces_.size(); ++other) {
            if (other != piece && overlaps(bounds, bounds_[other]) &&
                !is_beyond_an_edge(ring, pieces_[other]) &&
                !is_beyond_an_edge(pieces_[other], ring))
                return false;
        }
        return rules_.accepts(ring);
    }

    bool place(const Uses& uses, Vec2 point) {
        for (const Use use : uses) pieces_[use.piece][use.vertex] = point;
        return std::ranges::all_of(uses, [&](Use use) { return is_sound(use.piece); });
    }

    /// Tries the axes, and sliding along each edge, which is how a vertex follows a straight side.
    bool move_point(Vec2 start, const Uses& uses) {
        std::vector<Vec2> ways{{1, 0}, {0, 1}};
        for (const Use use : uses) {
            for (const bool next : {false, true}) {
                const Vec2 edge = neighbor(use, next) - start;
                if (edge.x != 0 && edge.y != 0) ways.push_back(edge / length(edge));
            }
        }
        Vec2 point = start;
        double score = score_at(uses, point);
        for (const Vec2 way : ways) {
            for (const double sign : {1.0, -1.0}) {
                const Vec2 tried = point + sign * step_ * way;
                const double there = score_at(uses, tried);
                if (there <= score + least_gain() || !place(uses, tried)) continue;
                point = tried;
                score = there;
                break;
            }
        }
        for (const Use use : uses) pieces_[use.piece][use.vertex] = point;
        return point != start;
    }

    bool replace(std::size_t piece, Ring ring) {
        std::swap(pieces_[piece], ring);
        if (is_sound(piece)) return true;
        std::swap(pieces_[piece], ring);
        return false;
    }

    /// One that adds nothing may be of use elsewhere.
    bool drop_vertex(std::size_t piece) {
        Ring ring = pieces_[piece];
        if (ring.size() == 3) return false;
        drop_flattest_corner(ring);
        return coverage_.of_ring(ring) >= coverage_.of_ring(pieces_[piece]) &&
               replace(piece, std::move(ring));
    }

    bool add_vertex(std::size_t piece) {
        const Ring ring = pieces_[piece];
        if (ring.size() >= rules_.max_vertices) return false;
        std::multimap<double, std::pair<std::size_t, Vec2>, std::greater<>> offers;
        for (std::size_t i = 0; i < ring.size(); ++i) {
            const Vec2 to = ring[(i + 1) % ring.size()];
            const Vec2 edge = to - ring[i];
            const double now = coverage_.of_edge(ring[i], to);
            for (const double along : {0.2, 0.5, 0.8}) {
                const Vec2 point =
                    ring[i] + along * edge - step_ / length(edge) * perpendicular(edge);
                const double gain = score_via(ring[i], point, to) - now;
                if (gain > least_gain()) offers.insert({gain, {i + 1, point}});
            }
        }
        return std::ranges::any_of(offers, [&](const auto& offer) {
            const auto [before, point] = offer.second;
            Ring grown = ring;
            grown.insert(grown.begin() + static_cast<std::ptrdiff_t>(before), point);
            return replace(piece, std::move(grown));
        });
    }

    const Coverage& coverage_;
    const PieceRules& rules_;
    std::vector<Ring> pieces_;
    std::vector<Bounds> bounds_;  ///< Around all that each has been.
    double step_ = 0;
};

}  // namespace

std::vector<Ring> polished(std::span<const Ring> pieces, const Coverage& coverage,
                           const PieceRules& rules, const PolishEffort& effort) {
    return Polisher(pieces, coverage, rules).run(effort);
}

}  // namespace shapekit
