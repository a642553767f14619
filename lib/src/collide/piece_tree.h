#pragma once

#include "collide/convex.h"

namespace shapekit::exact {

inline double distance_between(const Bounds& a, const Bounds& b) {
    return length(Vec2{std::max({a.min.x - b.max.x, b.min.x - a.max.x, 0.0}),
                       std::max({a.min.y - b.max.y, b.min.y - a.max.y, 0.0})});
}

/// One compound's pieces in place, under a binary tree of bounds. Unlike a `BoxTree`, it can be
/// searched for the nearest or the earliest pair.
class PieceTree {
public:
    /// `pieces` must not be empty, and must outlive the tree.
    explicit PieceTree(std::span<const Convex> pieces);

    /// Calls `visit(own, theirs)` for the pairs of pieces that could score `limit` or less, roughly
    /// the lowest first. `score(own, theirs)` gives the least for any pieces within two bounds;
    /// `visit` may lower `limit`.
    template <class Score, class Visit>
    void search(const PieceTree& other, const double& limit, Score score, Visit visit) const {
        struct Step {
            std::size_t own;
            std::size_t theirs;
            double least;
        };
        const auto step = [&](std::size_t own, std::size_t theirs) {
            return Step{own, theirs, score(nodes_[own].bounds, other.nodes_[theirs].bounds)};
        };
        // One step waits for each level opened, and neither tree is more than 64 deep.
        std::array<Step, 128> waiting;
        waiting[0] = step(0, 0);
        for (std::size_t count = 1; count > 0;) {
            const Step next = waiting[--count];
            if (next.least > limit) continue;
            const Node& own = nodes_[next.own];
            const Node& theirs = other.nodes_[next.theirs];
            if (own.piece != nullptr && theirs.piece != nullptr) {
                visit(*own.piece, *theirs.piece);
                continue;
            }
            std::array<Step, 2> halves =
                own.size() >= theirs.size()
                    ? std::array{step(next.own + 1, next.theirs), step(own.second, next.theirs)}
                    : std::array{step(next.own, next.theirs + 1), step(next.own, theirs.second)};
            if (halves[0].least <= halves[1].least) std::swap(halves[0], halves[1]);
            for (const Step& half : halves) waiting[count++] = half;
        }
    }

private:
    /// A piece, or the parent of the next node and of `second`.
    struct Node {
        Bounds bounds;
        const Convex* piece = nullptr;
        std::size_t second = 0;

        /// Decides which of two nodes to open.
        double size() const { return piece != nullptr ? -1 : dot(bounds.max - bounds.min, {1, 1}); }
    };

    void add_nodes(std::span<const Convex*> pieces);

    std::vector<Node> nodes_;
};

}  // namespace shapekit::exact
