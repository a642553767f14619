#include "polygon/cell.h"

#include <utility>

#include "geometry/vector.h"
#include "polygon/disjoint_sets.h"
#include "polygon/predicates.h"

namespace shapekit {
namespace {

/// The cells, as loops of the mesh's edges.
class Loops {
public:
    explicit Loops(const Mesh& mesh)
        : mesh_(mesh), cells_(mesh.edge_count() / 3), corners_(mesh.edge_count() / 3, 3) {
        for (std::uint32_t edge = 0; edge < mesh.edge_count(); ++edge) {
            next_.push_back(Mesh::next(edge));
            previous_.push_back(Mesh::previous(edge));
        }
    }

    /// Joins the cells on either side of `edge`, if the result is convex and within the limit.
    bool remove(std::uint32_t edge, int max_corners) {
        const std::uint32_t twin = mesh_.twins[edge];
        const int at_start = turn_without(edge);
        const int at_end = turn_without(twin);
        const std::uint32_t a = cells_.find(edge / 3);
        const std::uint32_t b = cells_.find(twin / 3);
        const int corners = corners_[a] + corners_[b] - 4 + at_start + at_end;
        if (at_start < 0 || at_end < 0 || corners > max_corners) return false;
        corners_[cells_.join(a, b)] = corners;
        link(previous_[edge], next_[twin]);
        link(previous_[twin], next_[edge]);
        next_[edge] = next_[twin] = Mesh::none;
        return true;
    }

    std::vector<Cell> take_cells() {
        std::vector<Cell> cells;
        for (std::uint32_t first = 0; first < mesh_.edge_count(); ++first) {
            if (next_[first] == Mesh::none) continue;
            Cell& cell = cells.emplace_back();
            for (std::uint32_t edge = first; next_[edge] != Mesh::none;
                 edge = std::exchange(next_[edge], Mesh::none))
                cell.push_back(mesh_.origins[edge]);
        }
        return cells;
    }

private:
    int turn_without(std::uint32_t edge) const {
        return orientation(mesh_.from(previous_[edge]), mesh_.from(edge),
                           mesh_.to(next_[mesh_.twins[edge]]));
    }

    void link(std::uint32_t first, std::uint32_t second) {
        next_[first] = second;
        previous_[second] = first;
    }

    const Mesh& mesh_;
    DisjointSets cells_;        ///< Of triangles.
    std::vector<int> corners_;  ///< By cell.
    std::vector<std::uint32_t> next_;
    std::vector<std::uint32_t> previous_;
};

}  // namespace

std::vector<Cell> merge_triangles(const Mesh& mesh, int max_corners) {
    std::vector<std::pair<double, std::uint32_t>> diagonals;
    for (std::uint32_t edge = 0; edge < mesh.edge_count(); ++edge) {
        if (mesh.twins[edge] < edge)
            diagonals.emplace_back(-length(mesh.to(edge) - mesh.from(edge)), edge);
    }
    std::ranges::sort(diagonals);
    Loops loops(mesh);
    // A join can straighten two corners, which makes room for one that was refused.
    for (int pass = 0; pass < 3; ++pass) {
        std::size_t kept = 0;
        for (const auto& diagonal : diagonals)
            if (!loops.remove(diagonal.second, max_corners)) diagonals[kept++] = diagonal;
        diagonals.resize(kept);
    }
    return loops.take_cells();
}

}  // namespace shapekit
