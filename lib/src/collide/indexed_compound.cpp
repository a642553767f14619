#include "collide/indexed_compound.h"

#include <limits>
#include <utility>

#include "geometry/piece.h"

namespace shapekit {

IndexedCompound::IndexedCompound(Compound shape)
    : shape_(std::move(shape)),
      bounds_(shape_.bounds()),
      pieces_(storage_.place(shape_.pieces(), {}, {})),
      tree_(pieces_) {}

Compound IndexedCompound::nearest_part(const Pose& pose, const Compound& other,
                                       const Pose& other_pose) const {
    exact::PlacedPieces storage;
    const exact::PieceTree theirs(
        storage.place(other.pieces(), Rotation::of(other_pose.angle - pose.angle),
                      Rotation::of(-pose.angle)(other_pose.position - pose.position)));
    double least = std::numeric_limits<double>::infinity();
    std::size_t nearest = 0;
    const auto visit = [&](const exact::Convex& own, const exact::Convex& piece) {
        const double distance =
            exact::contact_between(own, piece) ? 0 : exact::gap_between(own, piece).distance;
        if (distance >= least) return;
        least = distance;
        nearest = static_cast<std::size_t>(&own - pieces_.data());
    };
    tree_.search(theirs, least, exact::distance_between, visit);
    return CheckedPieces::compound({shape_.pieces()[nearest]});
}

}  // namespace shapekit
