#include "dynamics/narrow_phase/buried_contacts.h"

#include <algorithm>
#include <tuple>

namespace shapekit {
namespace {

bool has_face_along(const Bodies& bodies, PieceIndex piece, Vec2 direction) {
    const Vec2 local = bodies.rotation[bodies.pieces[piece].slot].value().inverse()(direction);
    return std::ranges::any_of(bodies.corners_of(piece), [&](const Corner& corner) {
        return dot(local, {corner.normal_x, corner.normal_y}) > 0.9999;
    });
}

}  // namespace

void BuriedContacts::correct(PairChanges& changes, IsSolid is_solid) {
    leaving_.clear();
    if (changes.deep.empty()) return;
    Pairs& pairs = context_.pairs;
    std::vector<DeepPair> deep;
    deep.reserve(changes.deep.size());
    for (const PairIndex pair : changes.deep)
        deep.push_back({sides_of(pairs.links[pair]), pairs.links[pair].key(), pair,
                        is_buried(pair, is_solid)});
    if (std::ranges::none_of(deep, &DeepPair::buried)) return;
    std::ranges::sort(deep, {}, [](const DeepPair& one) { return std::tuple(one.sides, one.key); });

    solved_.clear();
    std::vector<std::pair<Sides, Escape>> ways;
    for (auto first = deep.begin(), last = first; first != deep.end(); first = last) {
        const Sides sides = first->sides;
        last = std::find_if(first, deep.end(),
                            [&](const DeepPair& one) { return one.sides != sides; });
        const std::span run(first, last);
        if (std::ranges::none_of(run, &DeepPair::buried)) continue;
        const auto solid = [&](PieceIndex piece) {
            return is_part_of(piece, sides.outer, sides.inner, is_solid);
        };
        const bool inside = has_center_inside(run, solid);
        if (inside) leaving_.push_back(sides);
        const bool no_surface = std::ranges::all_of(run, &DeepPair::buried);
        if (no_surface) {
            const Escape way = find_escape(context_.bodies, broad_phase_, sides.inner,
                                           directions_for(run), margin_of(run[0]), solid);
            // A body that is only wedged has a long way to go, and its own contacts serve better.
            const auto is_as_deep = [&](const DeepPair& one) {
                const double depth = -pairs.caches[one.pair].axis.gap;
                return way.distance < 1.5 * depth &&
                       depth > 4 * pairs.manifolds[one.pair].normal.slop &&
                       !pairs.states[one.pair].turning;
            };
            if (!inside && std::ranges::none_of(run, is_as_deep)) continue;
            ways.emplace_back(sides, way);
        }
        for (const DeepPair& one : run) {
            const auto clears = [&](const DeepPair& other) {
                return !other.buried && is_cleared(one, other);
            };
            solved_[one.pair] = no_surface || !one.buried || std::ranges::none_of(run, clears);
            pairs.caches[one.pair].axis.stale = teleport;
        }
    }
    if (!ways.empty()) replace_contacts(ways, changes);

    std::erase_if(changes.switched, [&](PairIndex pair) { return solved_.contains(pair); });
    for (const auto& [pair, solved] : solved_) {
        if (pairs.states[pair].solved != solved) changes.switched.push_back(pair);
        if (!solved) pairs.manifolds[pair].impulses = {};
    }
}

bool BuriedContacts::is_leaving(BodyIndex a, BodyIndex b) const {
    return std::ranges::binary_search(leaving_, sides_of(a, b));
}

BuriedContacts::Sides BuriedContacts::sides_of(const Link& link) const {
    return sides_of(context_.bodies.owner[link.slot_a], context_.bodies.owner[link.slot_b]);
}

/// Of two dynamic bodies, the inner is the one with fewer pieces.
BuriedContacts::Sides BuriedContacts::sides_of(BodyIndex a, BodyIndex b) const {
    const Bodies& bodies = context_.bodies;
    if (bodies.info[a].type != BodyType::dynamic) return {b, ground};
    if (bodies.info[b].type != BodyType::dynamic) return {a, ground};
    const auto rank = [&](BodyIndex body) {
        return std::pair(bodies.info[body].piece_count, body);
    };
    return rank(a) < rank(b) ? Sides{a, b} : Sides{b, a};
}

/// Whether the piece is of `solid`, as the body `other` feels it.
bool BuriedContacts::is_part_of(PieceIndex piece, BodyIndex solid, BodyIndex other,
                                IsSolid is_solid) const {
    const PieceInfo& about = context_.bodies.pieces[piece];
    const bool belongs =
        solid == ground ? !context_.bodies.is_dynamic(about.slot) : about.body == solid;
    return belongs && is_solid(piece, other);
}

/// Whether there is more of either solid just outside its surface, at the middle of the contact.
bool BuriedContacts::is_buried(PairIndex pair, IsSolid is_solid) const {
    const Bodies& bodies = context_.bodies;
    const Link& link = context_.pairs.links[pair];
    const Manifold& manifold = context_.pairs.manifolds[pair];
    const Vec2 normal{manifold.normal.x, manifold.normal.y};
    const double slop = manifold.normal.slop;
    const Vec2 middle = bodies.position[link.slot_b].value() +
                        manifold.gaps.friction_arm_b * normal -
                        (manifold.arms.b1 + manifold.arms.b2) / 2 * perpendicular(normal);
    const double reach = (slop - std::min(manifold.gaps.first, manifold.gaps.second)) / 2;
    const auto is_covered = [&](PieceIndex own, PieceIndex other, Vec2 out) {
        const PieceInfo& about = bodies.pieces[own];
        const BodyIndex solid = bodies.is_dynamic(about.slot) ? about.body : ground;
        if (solid != ground && bodies.info[solid].piece_count == 1) return false;
        const auto covered_at = [&](Vec2 point) {
            return is_inside(bodies, broad_phase_, point, slop / 50, [&](PieceIndex piece) {
                return piece != own &&
                       is_part_of(piece, solid, bodies.pieces[other].body, is_solid);
            });
        };
        const Vec2 point = middle + reach * out;
        if (covered_at(point)) return true;
        if (has_face_along(bodies, own, out)) return false;
        // A corner is buried too if the surface beside it rises above its tangent.
        const Vec2 beside = bodies.shapes[other].size.inner / 2 * perpendicular(out);
        return covered_at(point + beside) || covered_at(point - beside);
    };
    return is_covered(link.piece_a, link.piece_b, normal) ||
           is_covered(link.piece_b, link.piece_a, -normal);
}

/// Whether undoing the overlap of `by` would end that of `one`. If not, `one` is not a seam but an
/// inner corner, and real.
bool BuriedContacts::is_cleared(const DeepPair& one, const DeepPair& by) const {
    const Bodies& bodies = context_.bodies;
    const Pairs& pairs = context_.pairs;
    const Link& link = pairs.links[one.pair];
    const NormalOf<float>& normal = pairs.manifolds[by.pair].normal;
    const bool same_way = (bodies.owner[link.slot_b] == one.sides.inner) ==
                          (bodies.owner[pairs.links[by.pair].slot_b] == one.sides.inner);
    const Vec2 move_b =
        (same_way ? -1.0 : 1.0) * pairs.caches[by.pair].axis.gap * Vec2{normal.x, normal.y};
    const Vec2 origin = bodies.center_of(link.piece_b);
    const auto left =
        exact::contact_between(PlacedHull(bodies, link.piece_a, origin + move_b).convex(),
                               PlacedHull(bodies, link.piece_b, origin).convex());
    return !left || left->depth < -pairs.caches[one.pair].axis.gap / 2;
}

/// The contacts' normals and those of the outer pieces' faces, each once, the most upward first.
std::vector<Vec2> BuriedContacts::directions_for(std::span<const DeepPair> overlaps) const {
    const Bodies& bodies = context_.bodies;
    std::vector<Vec2> directions;
    const auto add = [&](Vec2 direction) {
        if (std::ranges::none_of(directions,
                                 [&](Vec2 known) { return dot(known, direction) > 0.9999; }))
            directions.push_back(direction);
    };
    for (const DeepPair& one : overlaps) {
        const Link& link = context_.pairs.links[one.pair];
        const bool b_is_inner = bodies.owner[link.slot_b] == one.sides.inner;
        const Rotation rotation = bodies.rotation[b_is_inner ? link.slot_a : link.slot_b].value();
        for (const Corner& corner : bodies.corners_of(b_is_inner ? link.piece_a : link.piece_b))
            add(rotation({corner.normal_x, corner.normal_y}));
        const NormalOf<float>& normal = context_.pairs.manifolds[one.pair].normal;
        const Vec2 out = (b_is_inner ? 1 : -1) * Vec2{normal.x, normal.y};
        for (const Vec2 direction : {out, perpendicular(out), -perpendicular(out)}) add(direction);
    }
    std::ranges::stable_sort(directions, {},
                             [&](Vec2 one) { return dot(one, context_.settings.gravity); });
    return directions;
}

double BuriedContacts::margin_of(const DeepPair& one) const {
    return context_.pairs.manifolds[one.pair].normal.slop / 10;
}

/// Whether the centre of any of the inner body's pieces is in the solid.
bool BuriedContacts::has_center_inside(std::span<const DeepPair> overlaps, Solid solid) const {
    const Bodies& bodies = context_.bodies;
    return std::ranges::any_of(overlaps, [&](const DeepPair& one) {
        const Link& link = context_.pairs.links[one.pair];
        const PieceIndex own =
            bodies.owner[link.slot_a] == one.sides.inner ? link.piece_a : link.piece_b;
        // Continuous collision may have left it on the very surface, which does not count.
        const double slop = context_.pairs.manifolds[one.pair].normal.slop;
        return std::ranges::all_of(
            std::array{Vec2{slop, 0}, Vec2{-slop, slop}, Vec2{-slop, -slop}}, [&](Vec2 offset) {
                return is_inside(bodies, broad_phase_, bodies.center_of(own) + offset,
                                 margin_of(one), solid);
            });
    });
}

/// One point at the inner body's centre, whose overlap is all allowed.
void BuriedContacts::take_escape(PairIndex pair, BodyIndex inner, const Escape& way) {
    const Bodies& bodies = context_.bodies;
    const Link& link = context_.pairs.links[pair];
    const Vec2 normal = bodies.owner[link.slot_b] == inner ? way.direction : -way.direction;
    const Vec2 point = bodies.position[bodies.info[inner].slot].value();
    const Vec2 to_a = point - bodies.position[link.slot_a].value();
    const Vec2 to_b = point - bodies.position[link.slot_b].value();
    const auto narrow = [](double value) { return static_cast<float>(value); };
    const float arm_a = narrow(cross(to_a, normal));
    const float arm_b = narrow(cross(to_b, normal));
    const float depth = narrow(way.distance);
    Manifold& manifold = context_.pairs.manifolds[pair];
    manifold = {{narrow(normal.x), narrow(normal.y), manifold.normal.slop, depth},
                {arm_a, arm_b, arm_a, arm_b},
                {narrow(dot(to_a, normal)), narrow(dot(to_b, normal)), -depth, -depth}};
    context_.pairs.states[pair].turning = false;
}

/// The pieces that the body has not reached yet must not stop it either.
void BuriedContacts::replace_contacts(std::span<const std::pair<Sides, Escape>> ways,
                                      PairChanges& changes) {
    Pairs& pairs = context_.pairs;
    changes.turning = true;
    for (PairIndex pair = 0; pair < pairs.size(); ++pair) {
        if (!pairs.states[pair].solid) continue;
        const Sides sides = sides_of(pairs.links[pair]);
        const auto found =
            std::ranges::lower_bound(ways, sides, {}, &std::pair<Sides, Escape>::first);
        if (found == ways.end() || found->first != sides ||
            std::ranges::binary_search(changes.lost, pair))
            continue;
        const bool inside = solved_.contains(pair);
        if (inside) take_escape(pair, sides.inner, found->second);
        solved_[pair] = inside;
        pairs.caches[pair].axis.stale = teleport;
    }
}

}  // namespace shapekit
