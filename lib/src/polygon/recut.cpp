#include "polygon/cell.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <unordered_map>

#include "polygon/mesh.h"
#include "polygon/partition.h"
#include "polygon/shuffle.h"

namespace shapekit {
namespace {

/// The most vertices to cut at once. The work grows with their fourth power, so outlines of
/// thousands of cells, where one piece more hardly matters, take smaller patches.
constexpr std::size_t patch_size(std::size_t cells) { return cells <= 1000 ? 32 : 20; }

constexpr int most_passes = 4;
constexpr double least_gain = 1e-6;

/// Neighbouring cells, and the outline around them.
struct Patch {
    std::vector<std::uint32_t> cells;
    Cell outline;
    bool whole = true;  ///< No neighbour was left out.
};

class Recutter {
public:
    Recutter(std::vector<Cell> cells, const CellJudge& judge, int max_corners)
        : judge_(judge), partitioner_(judge, max_corners), patch_size_(patch_size(cells.size())) {
        owners_.reserve(4 * cells.size());
        for (Cell& cell : cells) add(std::move(cell), 0);
    }

    /// Puts each cell in at least one patch. Says whether another pass might gain more.
    bool run_pass(int pass) {
        std::vector<std::uint32_t> seeds(entries_.size());
        std::iota(seeds.begin(), seeds.end(), 0U);
        // Cells of like numbers lie near each other, and so a run of them stays in the cache.
        constexpr std::size_t run = 1024;
        for (std::size_t first = 0; first < seeds.size(); first += run)
            random_.shuffle(std::span{seeds}.subspan(first, std::min(run, seeds.size() - first)));
        bool unfinished = false;
        for (const std::uint32_t seed : seeds) {
            const Entry& entry = entries_[seed];
            if (entry.cell.empty() || entry.pass == pass || entry.cell.size() > patch_size_)
                continue;
            const Patch patch = grow(seed);
            improve(patch, pass);
            unfinished = unfinished || !patch.whole;
        }
        return unfinished;
    }

    std::vector<Cell> take_cells() {
        std::vector<Cell> cells;
        for (Entry& entry : entries_)
            if (!entry.cell.empty()) cells.push_back(std::move(entry.cell));
        return cells;
    }

private:
    struct Entry {
        Cell cell;  ///< Empty once replaced.
        double cost = 0;
        int pass = 0;  ///< The last in which it was part of a patch.
    };

    void add(Cell cell, int pass) {
        const auto number = static_cast<std::uint32_t>(entries_.size());
        for (std::size_t i = 0; i < cell.size(); ++i)
            owners_[edge_key(cell[i], cell[(i + 1) % cell.size()])] = number;
        const double cost = judge_.cost(cell);
        entries_.push_back({std::move(cell), cost, pass});
    }

    /// Glues on the cell across the edge from `from` to `to`, if there is one and it fits.
    void glue(Patch& patch, std::uint32_t from, std::uint32_t to) const {
        const auto owner = owners_.find(edge_key(to, from));
        if (owner == owners_.end()) return;
        const Cell& cell = entries_[owner->second].cell;
        if (cell.empty() || std::ranges::find(patch.cells, owner->second) != patch.cells.end())
            return;
        if (patch.outline.size() + cell.size() - 2 > patch_size_) {
            patch.whole = false;
            return;
        }
        const std::size_t place = place_of(patch.outline, from, to) + 1;
        if (place > patch.outline.size()) return;  // Flat cells can repeat an edge.
        const std::size_t start = place_of(cell, to, from) + 2;
        for (std::size_t k = 0; k + 2 < cell.size(); ++k)
            patch.outline.insert(patch.outline.begin() + std::ptrdiff_t(place + k),
                                 cell[(start + k) % cell.size()]);
        patch.cells.push_back(owner->second);
    }

    /// Where an edge starts in `ring`; its size if it has no such edge.
    static std::size_t place_of(const Cell& ring, std::uint32_t from, std::uint32_t to) {
        std::size_t i = 0;
        while (i < ring.size() && (ring[i] != from || ring[(i + 1) % ring.size()] != to)) ++i;
        return i;
    }

    Patch grow(std::uint32_t seed) const {
        Patch patch{{seed}, entries_[seed].cell};
        for (std::size_t next = 0; next < patch.cells.size(); ++next) {
            const Cell& cell = entries_[patch.cells[next]].cell;
            for (std::size_t i = 0; i < cell.size(); ++i)
                glue(patch, cell[i], cell[(i + 1) % cell.size()]);
        }
        return patch;
    }

    /// One cut mends two dents at most.
    double fewest_pieces(const Cell& outline) const {
        const auto at = [&](std::size_t i) { return judge_.point(outline[i % outline.size()]); };
        double dents = 0;
        for (std::size_t i = 0; i < outline.size(); ++i)
            dents += judge_.turn(at(i), at(i + 1), at(i + 2)) < 0 ? 1 : 0;
        return 1 + std::ceil(dents / 2);
    }

    void improve(const Patch& patch, int pass) {
        double cost = 0;
        for (const std::uint32_t cell : patch.cells) {
            cost += entries_[cell].cost;
            entries_[cell].pass = pass;
        }
        // Every piece costs about 1, so this is as few as there can be, and none is a sliver.
        if (cost < fewest_pieces(patch.outline) + 0.9) return;
        std::vector<Cell> better = partitioner_.solve(patch.outline, cost - least_gain);
        if (better.empty()) return;
        for (const std::uint32_t cell : patch.cells) entries_[cell].cell = Cell();
        for (Cell& cell : better) add(std::move(cell), pass);
    }

    const CellJudge& judge_;
    Partitioner partitioner_;
    std::size_t patch_size_;
    Shuffler random_;
    std::vector<Entry> entries_;
    std::unordered_map<std::uint64_t, std::uint32_t> owners_;  ///< By edge: its newest cell.
};

}  // namespace

std::vector<Cell> recut(std::vector<Cell> cells, const CellJudge& judge, int max_corners) {
    Recutter recutter(std::move(cells), judge, max_corners);
    for (int pass = 1; pass <= most_passes && recutter.run_pass(pass);) ++pass;
    return recutter.take_cells();
}

}  // namespace shapekit
