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
    struct PieceLayer;

public:
    struct Fixed {
        std::shared_ptr<const PieceLayer> layer;  ///< Null until the first `record_end`.
        std::optional<std::uint64_t> changes;     ///< The space's, when it was made.
        Bounds bounds = no_bounds;                ///< As `fixed_bounds` gave them.
        Bounds map;
    };

    struct SweptPiece {
        const SweptBody* swept;
        const Piece* piece;
    };

    /// Call before the bodies move.
    void record_start(const Space& space);

    /// Call once they have moved. `cell` is the least width of a cell.
    void record_end(const Space& space, const Bounds& map, double cell, std::size_t particles);

    /// Of all bodies as they are now, without the terrain.
    Bounds bounds(const Space& space) const;

    const Fixed& fixed() const { return fixed_; }
    void adopt(const Fixed& known, const Space& space) {
        if (known.changes == space.fixed_changes()) fixed_ = known;
    }

    bool empty() const { return fixed_.layer->pieces.empty() && moving_.pieces.empty(); }

    /// Calls `visit(body, piece)` once for each piece in the cells along `path`, in an order
    /// that the cells do not affect.
    template <class Visit>
    void along(const SweptDisc& path, std::vector<std::uint32_t>& scratch,
               const Visit& visit) const {
        for (const PieceLayer* layer :
             std::array<const PieceLayer*, 2>{fixed_.layer.get(), &moving_}) {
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
        Bounds extent = no_bounds;   ///< Of those together.
        PieceGrid grid;

        /// Whether its cells would be the same on both maps.
        bool is_alike_on(const Bounds& a, const Bounds& b) const;
        void index(const Space& space, const Bounds& map, double cell, std::size_t budget);
        void find(const SweptDisc& path, std::vector<std::uint32_t>& found) const;
    };

    Bounds fixed_bounds(const Space& space) const;

    Fixed fixed_;
    Scratch<PieceLayer> moving_;
};

}  // namespace shapekit
