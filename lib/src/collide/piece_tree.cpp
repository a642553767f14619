#include "collide/piece_tree.h"

namespace shapekit::exact {

PieceTree::PieceTree(std::span<const Convex> pieces) {
    std::vector<const Convex*> order;
    order.reserve(pieces.size());
    for (const Convex& piece : pieces) order.push_back(&piece);
    nodes_.reserve(2 * order.size());
    add_nodes(order);
}

void PieceTree::add_nodes(std::span<const Convex*> pieces) {
    const std::size_t parent = nodes_.size();
    nodes_.push_back({pieces[0]->bounds, pieces[0]});
    if (pieces.size() == 1) return;

    const auto place = [](const Convex* piece) { return piece->bounds.min + piece->bounds.max; };
    Bounds spread = no_bounds;
    for (const Convex* piece : pieces) spread = merged(spread, place(piece));
    const bool wide = spread.max.x - spread.min.x > spread.max.y - spread.min.y;
    const std::size_t half = pieces.size() / 2;
    std::ranges::nth_element(pieces, pieces.begin() + std::ptrdiff_t(half), {},
                             [&](const Convex* piece) {
                                 return std::pair(wide ? place(piece).x : place(piece).y, piece);
                             });
    add_nodes(pieces.first(half));
    const std::size_t second = nodes_.size();
    add_nodes(pieces.subspan(half));
    nodes_[parent] = {merged(nodes_[parent + 1].bounds, nodes_[second].bounds), nullptr, second};
}

}  // namespace shapekit::exact
