#include "polygon/partition.h"

#include <algorithm>

namespace shapekit {

int Partitioner::turn(std::size_t a, std::size_t b, std::size_t c) const {
    return judge_.turn(points_[a], points_[b], points_[c]);
}

/// Tries `chain` as the cell on the diagonal between its ends.
void Partitioner::close_chain(std::size_t from, std::size_t chain) {
    Cut& best = cut(from, chains_[chain].last);
    if (chains_[chain].cost + 1 >= best.cost) return;
    corners_.resize(chains_[chain].vertices);
    corners_[0] = points_[from];
    for (std::size_t link = chain, k = corners_.size() - 1; k > 0; --k) {
        corners_[k] = points_[chains_[link].last];
        link = chains_[link].shorter;
    }
    const double cost = chains_[chain].cost + CellJudge::piece_cost(corners_);
    if (cost < best.cost) best = {cost, chain};
}

/// Adds the edge from `last` to `to` to the cheapest chain of each size that stays convex.
void Partitioner::extend_chains(std::size_t from, std::size_t last, std::size_t to) {
    const double behind = cut(last, to).cost;
    best_by_size_.clear();
    for (std::size_t i = ending_[last].first; i < ending_[last].second; ++i) {
        const Chain& chain = chains_[i];
        if (chain.vertices == max_corners_) continue;
        if (best_by_size_.size() <= chain.vertices) best_by_size_.resize(chain.vertices + 1);
        Chain& best = best_by_size_[chain.vertices];
        if (chain.cost + behind < best.cost && turn(chain.before_last, last, to) > 0 &&
            turn(from, chain.second, to) > 0)
            best = {chain.cost + behind, i, chain.second, last, to, chain.vertices + 1};
    }
    for (const Chain& chain : best_by_size_) {
        if (chain.cost >= impossible) continue;
        chains_.push_back(chain);
        close_chain(from, chains_.size() - 1);
    }
}

/// Whether a diagonal sets out on the outer side of the corner at `from`.
bool Partitioner::leaves_outline(std::size_t from, std::size_t towards) const {
    const std::size_t before = (from == 0 ? points_.size() : from) - 1;
    const std::size_t after = from + 1 == points_.size() ? 0 : from + 1;
    const bool behind_in = turn(before, from, towards) < 0;
    const bool behind_out = turn(from, after, towards) < 0;
    return behind_in == behind_out ? behind_in : turn(before, from, after) > 0;
}

void Partitioner::solve_diagonal(std::size_t from, std::size_t to) {
    if (leaves_outline(from, to) || leaves_outline(to, from)) {
        ending_[to] = {};
        return;
    }
    Cut& best = cut(from, to);
    if (to == from + 1) best.cost = 0;
    ending_[to].first = chains_.size();
    Chain flat;
    for (std::size_t last = from + 1; last < to; ++last) {
        if (cut(last, to).cost >= impossible) continue;
        const int side = turn(from, last, to);
        if (side > 0) extend_chains(from, last, to);
        // A flat triangle is free, and lets one cell's side run past the corners of others.
        const double cost = cut(from, last).cost + cut(last, to).cost;
        if (side == 0 && cost < flat.cost)
            flat = {cost, ending_[last].second - 1, last, last, to, 3};
    }
    best.cost = std::min(best.cost, flat.cost);
    if (best.cost < impossible) chains_.push_back({best.cost, 0, to, from, to, 2});
    ending_[to].second = chains_.size();
    if (flat.cost < impossible && flat.cost == best.cost) {
        best.chain = chains_.size();
        chains_.push_back(flat);
    }
}

void Partitioner::collect(const Cell& outline, std::size_t from, std::size_t to,
                          std::vector<Cell>& cells) {
    if (to == from + 1) return;
    Cell cell{outline[to]};
    for (const Chain* chain = &chains_[cut(from, to).chain];; chain = &chains_[chain->shorter]) {
        cell.push_back(outline[chain->before_last]);
        collect(outline, chain->before_last, chain->last, cells);
        if (chain->vertices == 2) break;
    }
    std::ranges::reverse(cell);
    cells.push_back(std::move(cell));
}

std::vector<Cell> Partitioner::solve(const Cell& outline, double to_beat) {
    const std::size_t size = outline.size();
    points_.clear();
    for (const std::uint32_t number : outline) points_.push_back(judge_.point(number));
    cuts_.assign(size * size, {});
    ending_.resize(size);
    chains_.clear();
    for (std::size_t from = size - 1; from-- > 0;)
        for (std::size_t to = from + 1; to < size; ++to) solve_diagonal(from, to);

    std::vector<Cell> cells;
    if (cut(0, size - 1).cost < to_beat) collect(outline, 0, size - 1, cells);
    return cells;
}

}  // namespace shapekit
