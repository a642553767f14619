#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "world/particles/piece_grid.h"
#include "world/particles/swept_body.h"

namespace shapekit {

/// The bodies that particles can meet in a step, and the cells that their pieces are in. Fixed
/// bodies are sorted into cells once, and the rest every step.
class SweptBodies {
public:
    struct SweptPiece {
        const SweptBody* swept;
        const Piece* piece;
    };

    /// Call before the bodies move.
    void record_start(const Space& space);

    /// Call once they have moved. `cell` is the least width of a cell.
    void record_end(const Space& space, const Bounds& map, double cell, std::size_t particles);

    bool empty() const { return fixed_->pieces.empty() && moving_.pieces.empty(); }

    /// Calls `visit(body, piece)` once for each piece in the cells along `path`, in an order
    /// that the cells do not affect.
    template <class Visit>
    void along(const SweptDisc& path, std::vector<std::uint32_t>& scratch,
               const Visit& visit) const {
        for (const PieceLayer* layer : std::array<const PieceLayer*, 2>{fixed_.get(), &moving_}) {
            if (layer->pieces.empty()) continue;
            layer->find(path, scratch);
            for (const std::uint32_t i : scratch)
                visit(*layer->pieces[i].swept, *layer->pieces[i].piece);
        }
    }

private:
    struct PieceLayer {
        std::vector<SweptBody> bodies;
        std::vector<SweptPiece> pieces;
        std::vector<Bounds> bounds;  ///< Of each piece, over the step.
        PieceGrid grid;

        void index(const Space& space, const Bounds& map, double cell, std::size_t budget);
        void find(const SweptDisc& path, std::vector<std::uint32_t>& found) const;
    };

    std::shared_ptr<const PieceLayer> fixed_;  ///< Null until the first `record_end`.
    Scratch<PieceLayer> moving_;
    std::optional<std::uint64_t> fixed_changes_;  ///< The space's, when `fixed_` was made.
    Bounds map_;
};

}  // namespace shapekit
