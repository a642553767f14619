#pragma once

#include "polygon/cell.h"

namespace shapekit {

/// Finds the cheapest way to cut a small outline into convex cells, by dynamic programming over
/// its diagonals. Keeps its tables between calls.
///
/// No diagonal is tested for visibility, beyond its ends. Counter-clockwise cells whose edges
/// cancel down to the outline cover each place as often as the outline winds round it, which is
/// once or not at all.
class Partitioner {
public:
    Partitioner(const CellJudge& judge, int max_corners)
        : judge_(judge), max_corners_(static_cast<std::size_t>(max_corners)) {}

    /// The cells, if they cost less than `to_beat` in all; otherwise none. `outline` may touch
    /// itself and run back along itself.
    std::vector<Cell> solve(const Cell& outline, double to_beat);

private:
    static constexpr double impossible = 1e30;

    /// A convex path along the outline from the current start: a cell, but for its closing edge.
    struct Chain {
        double cost = impossible;  ///< Of all that its edges cut off.
        std::size_t shorter = 0;   ///< The chain without its last vertex.
        std::size_t second = 0;    ///< Places in the outline, like the next two.
        std::size_t before_last = 0;
        std::size_t last = 0;
        std::size_t vertices = 0;
    };

    /// The best way to cut up what lies behind a diagonal.
    struct Cut {
        double cost = impossible;
        std::size_t chain = 0;  ///< The cell on the diagonal.
    };

    Cut& cut(std::size_t from, std::size_t to) { return cuts_[from * points_.size() + to]; }
    int turn(std::size_t a, std::size_t b, std::size_t c) const;
    bool leaves_outline(std::size_t from, std::size_t towards) const;
    void solve_diagonal(std::size_t from, std::size_t to);
    void extend_chains(std::size_t from, std::size_t last, std::size_t to);
    void close_chain(std::size_t from, std::size_t chain);
    void collect(const Cell& outline, std::size_t from, std::size_t to, std::vector<Cell>& cells);

    const CellJudge& judge_;
    std::size_t max_corners_;
    std::vector<Vec2> points_;
    std::vector<Cut> cuts_;
    std::vector<Chain> chains_;
    /// By place: the range of `chains_` that ends there and can still grow.
    std::vector<std::pair<std::size_t, std::size_t>> ending_;
    std::vector<Chain> best_by_size_;
    Ring corners_;
};

}  // namespace shapekit
