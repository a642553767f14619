#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "world/particles/obstacle.h"
#include "world/particles/piece_grid.h"

namespace shapekit {

/// The bodies that particles can meet in a step, and the cells that their pieces are in. Fixed
/// bodies are sorted into cells once, and the rest every step.
class Obstacles {
public:
    struct Nearby {
        const Obstacle* obstacle;
        const Piece* piece;
    };

    /// Call before the bodies move.
    void depart(const Stage& stage);

    /// Call once they have moved. `cell` is the least width of a cell.
    void arrive(const Stage& stage, const Bounds& map, double cell, std::size_t particles);

    bool empty() const { return fixed_.pieces.empty() && moving_.pieces.empty(); }

    /// Calls `visit(obstacle, piece)` once for each piece in the cells along `path`, in an order
    /// that the cells do not affect.
    template <class Visit>
    void along(const Path& path, std::vector<std::uint32_t>& scratch, const Visit& visit) const {
        for (const Layer* layer : {&fixed_, &moving_}) {
            if (layer->pieces.empty()) continue;
            layer->find(path, scratch);
            for (const std::uint32_t i : scratch)
                visit(*layer->pieces[i].obstacle, *layer->pieces[i].piece);
        }
    }

private:
    struct Layer {
        std::vector<Obstacle> obstacles;
        std::vector<Nearby> pieces;
        std::vector<Bounds> bounds;  ///< Of each piece, over the step.
        PieceGrid grid;

        void index(const Stage& stage, const Bounds& map, double cell, std::size_t budget);
        void find(const Path& path, std::vector<std::uint32_t>& found) const;
    };

    Layer fixed_;
    Layer moving_;
    std::optional<std::uint64_t> fixed_changes_;  ///< The stage's, when `fixed_` was made.
    Bounds map_;
};

}  // namespace shapekit
