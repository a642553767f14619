#pragma once

#include <shapekit/compound.h>

#include "collide/piece_tree.h"

namespace shapekit {

/// A compound of many pieces, made ready for many questions about what is nearest.
class IndexedCompound {
public:
    /// `shape` must have a piece.
    explicit IndexedCompound(Compound shape);

    bool is_of(const Compound& shape) const {
        return shape.pieces().data() == shape_.pieces().data();
    }

    /// In its own coordinates.
    const Bounds& bounds() const { return bounds_; }

    /// The piece that is nearest to `other`, by itself. `other` must have a piece.
    Compound nearest_part(const Pose& pose, const Compound& other, const Pose& other_pose) const;

private:
    Compound shape_;
    Bounds bounds_;
    exact::PlacedPieces storage_;
    std::span<const exact::Convex> pieces_;
    exact::PieceTree tree_;
};

}  // namespace shapekit
