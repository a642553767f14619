#include <shapekit/query.h>

#include <numeric>

#include "base/workers.h"
#include "collide/box_tree.h"
#include "collide/convex.h"
#include "geometry/piece.h"

namespace shapekit {
namespace {

using exact::Convex;

/// A compound of more pieces than this puts each of them in the tree.
constexpr std::size_t few_pieces = 4;

/// What one box in the tree stands for: a small compound, or one piece of a large one.
struct ColliderPart {
    const Piece* first = nullptr;
    std::uint32_t size = 0;
    std::uint32_t collider = 0;
    Rotation rotation;
    Vec2 position;

    std::span<const Piece> pieces() const { return {first, size}; }
};

std::vector<ColliderPart> parts_of(std::span<const Collider> colliders) {
    std::vector<ColliderPart> parts;
    parts.reserve(colliders.size() + colliders.size() / 8);
    for (std::uint32_t i = 0; i < colliders.size(); ++i) {
        const std::span<const Piece> pieces = colliders[i].shape.pieces();
        const Rotation rotation = Rotation::of(colliders[i].pose.angle);
        const auto size =
            static_cast<std::uint32_t>(pieces.size() > few_pieces ? 1 : pieces.size());
        for (std::size_t k = 0; k < pieces.size(); k += size)
            parts.push_back({&pieces[k], size, i, rotation, colliders[i].pose.position});
    }
    return parts;
}

/// Measured from one of the parts, since single precision is coarse far from the origin.
std::vector<Aabb> boxes_of(std::span<const ColliderPart> parts) {
    const ColliderPart& middle = parts[parts.size() / 2];
    const Vec2 origin = bounds_of(*middle.first, middle.rotation, middle.position).min;
    std::vector<Aabb> boxes;
    boxes.reserve(parts.size());
    for (const ColliderPart& part : parts) {
        Bounds bounds = no_bounds;
        for (const Piece& piece : part.pieces())
            bounds = merged(bounds, bounds_of(piece, part.rotation));
        const double rounding =
            1e-14 * (std::abs(part.position.x) + std::abs(part.position.y) +
                     std::max({-bounds.min.x, -bounds.min.y, bounds.max.x, bounds.max.y}));
        const Vec2 offset = part.position - origin;
        const Vec2 pad{rounding, rounding};
        boxes.push_back(aabb_around({bounds.min + offset - pad, bounds.max + offset + pad}));
    }
    return boxes;
}

/// The pairs a < b of parts whose boxes overlap, of two colliders that are not both passive.
std::vector<IndexPair> near_parts(std::span<const ColliderPart> parts,
                                  std::span<const Collider> colliders) {
    const std::vector<Aabb> boxes = boxes_of(parts);
    BoxTree tree;
    tree.build(boxes);
    std::vector<bool> passive(parts.size());
    for (std::size_t i = 0; i < parts.size(); ++i)
        passive[i] = colliders[parts[i].collider].passive;

    std::vector<IndexPair> near;
    near.reserve(2 * parts.size());
    std::vector<std::uint32_t> probes;
    std::vector<IndexPair> hits;
    const auto ask = [&] {
        tree.query(boxes, probes, hits);
        for (const auto [probe, item] : hits) {
            if ((probe < item || passive[item]) && parts[probe].collider != parts[item].collider)
                near.push_back({std::min(probe, item), std::max(probe, item)});
        }
        probes.clear();
        hits.clear();
    };
    for (const std::uint32_t item : tree.items()) {
        if (!passive[item]) probes.push_back(item);
        if (probes.size() == 256) ask();
    }
    ask();
    return near;
}

/// The wanted ones of `pairs`, ordered by their first collider and then their second.
std::vector<IndexPair> in_order(std::span<const IndexPair> pairs,
                                std::span<const ColliderPart> parts, const PairOptions& options) {
    std::vector<std::size_t> starts(parts.back().collider + 2);
    for (const IndexPair pair : pairs) ++starts[parts[pair.a].collider];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    std::vector<IndexPair> sorted(pairs.size());
    for (const IndexPair pair : pairs) sorted[--starts[parts[pair.a].collider]] = pair;
    for (std::size_t i = 0; i + 1 < starts.size(); ++i) {
        std::ranges::sort(std::span{sorted}.subspan(starts[i], starts[i + 1] - starts[i]), {},
                          &IndexPair::b);
    }
    if (options.wanted) {
        std::erase_if(sorted, [&](IndexPair pair) {
            return !options.wanted(parts[pair.a].collider, parts[pair.b].collider);
        });
    }
    return sorted;
}

bool same_colliders(IndexPair one, IndexPair other, std::span<const ColliderPart> parts) {
    return parts[one.a].collider == parts[other.a].collider &&
           parts[one.b].collider == parts[other.b].collider;
}

void add_contacts(std::span<const Convex> pieces_a, std::span<const Convex> pieces_b,
                  std::vector<PieceContact>& contacts) {
    for (const Convex& a : pieces_a) {
        for (const Convex& b : pieces_b) {
            if (!overlaps(a.bounds, b.bounds)) continue;
            if (const std::optional<PieceContact> contact = exact::contact_between(a, b))
                contacts.push_back(*contact);
        }
    }
}

CollidingPairs test_pairs(std::span<const IndexPair> pairs, std::span<const ColliderPart> parts) {
    CollidingPairs found;
    found.pairs.reserve(pairs.size());
    found.contacts.reserve(2 * pairs.size());
    exact::PlacedPieces placed_a;
    exact::PlacedPieces placed_b;
    std::span<const Convex> pieces_a;
    std::size_t first = 0;
    for (std::size_t i = 0; i < pairs.size(); ++i) {
        const ColliderPart& a = parts[pairs[i].a];
        const ColliderPart& b = parts[pairs[i].b];
        if (i == 0 || pairs[i].a != pairs[i - 1].a)
            pieces_a = placed_a.place(a.pieces(), a.rotation, {});
        add_contacts(pieces_a, placed_b.place(b.pieces(), b.rotation, b.position - a.position),
                     found.contacts);
        const bool more = i + 1 < pairs.size() && same_colliders(pairs[i], pairs[i + 1], parts);
        if (more || found.contacts.size() == first) continue;
        exact::finish_contacts(std::span{found.contacts}.subspan(first), a.position);
        found.pairs.push_back({a.collider, b.collider, first, found.contacts.size() - first});
        first = found.contacts.size();
    }
    return found;
}

void append(CollidingPairs& all, const CollidingPairs& more) {
    for (CollidingPair pair : more.pairs) {
        pair.first_contact += all.contacts.size();
        all.pairs.push_back(pair);
    }
    all.contacts.insert(all.contacts.end(), more.contacts.begin(), more.contacts.end());
}

}  // namespace

CollidingPairs colliding_pairs(std::span<const Collider> colliders, const PairOptions& options) {
    const std::vector<ColliderPart> parts = parts_of(colliders);
    if (parts.empty()) return {};
    const std::vector<IndexPair> pairs = in_order(near_parts(parts, colliders), parts, options);

    Workers workers(pairs.size() < 20'000 ? 1 : options.threads);
    const auto start_of = [&](std::size_t share) {
        std::size_t i = pairs.size() * share / workers.size();
        while (i > 0 && i < pairs.size() && same_colliders(pairs[i - 1], pairs[i], parts)) ++i;
        return i;
    };
    std::vector<CollidingPairs> shares(workers.size());
    workers.run(shares.size(), [&](std::size_t share) {
        const std::span<const IndexPair> up_to_end = std::span{pairs}.first(start_of(share + 1));
        shares[share] = test_pairs(up_to_end.subspan(start_of(share)), parts);
    });
    for (const CollidingPairs& share : std::span{shares}.subspan(1)) append(shares[0], share);
    return std::move(shares[0]);
}

}  // namespace shapekit
