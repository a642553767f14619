#include "dynamics/narrow_phase/one_way.h"

#include <algorithm>
#include <tuple>
#include <utility>

namespace shapekit {

void OneWayPairs::list_approaches() {
    const Bodies& bodies = context_.bodies;
    const Pairs& pairs = context_.pairs;
    approaches_.clear();
    for (PairIndex pair = 0; bodies.has_one_way && pair < pairs.size(); ++pair) {
        if (!pairs.states[pair].one_way) continue;
        const auto [slot_a, slot_b, a, b] = pairs.links[pair];
        if (screens(bodies.surface(a), bodies.surface(b)))
            approaches_.push_back({bodies.owner[slot_b], b, a, pair});
        if (screens(bodies.surface(b), bodies.surface(a)))
            approaches_.push_back({bodies.owner[slot_a], a, b, pair});
    }
    std::ranges::sort(approaches_, {}, [](const Approach& one) {
        return std::tuple(one.body, one.piece, one.platform);
    });
}

void OneWayPairs::list_supports() {
    const Pairs& pairs = context_.pairs;
    supports_.clear();
    for (PairIndex pair = 0; pair < pairs.size(); ++pair) {
        const Manifold& manifold = pairs.manifolds[pair];
        if (!pairs.states[pair].solved || manifold.impulses.total <= 0) continue;
        const double depth = std::max(0.0f, -std::min(manifold.gaps.first, manifold.gaps.second));
        const auto add = [&](Slot slot, PieceIndex under, Vec2 normal) {
            const BodyIndex body = context_.bodies.owner[slot];
            if (std::ranges::binary_search(approaches_, body, {}, &Approach::body))
                supports_.push_back({body, under, normal, depth});
        };
        const Link& link = pairs.links[pair];
        add(link.slot_b, link.piece_a, {manifold.normal.x, manifold.normal.y});
        add(link.slot_a, link.piece_b, {-manifold.normal.x, -manifold.normal.y});
    }
    std::ranges::stable_sort(supports_, {}, &Support::body);
}

std::span<const OneWayPairs::Approach> OneWayPairs::approaches_of(PieceIndex piece) const {
    return std::ranges::equal_range(
        approaches_, std::pair(context_.bodies.pieces[piece].body, piece), {},
        [](const Approach& one) { return std::pair(one.body, one.piece); });
}

const OneWayPairs::Approach* OneWayPairs::find(PieceIndex piece, PieceIndex platform) const {
    const std::span<const Approach> own = approaches_of(piece);
    const auto found = std::ranges::lower_bound(own, platform, {}, &Approach::platform);
    return found != own.end() && found->platform == platform ? &*found : nullptr;
}

double OneWayPairs::slop_of(const Approach& approach) const {
    return context_.pairs.caches[approach.pair].scale.slop;
}

/// If the body stands on something that is flush with the ledge: how far it has sunk into that.
std::optional<double> OneWayPairs::footing(const Approach& approach, const OneWayView& view,
                                           const exact::Ledge& ledge) const {
    std::optional<double> depth;
    for (const Support& support :
         std::ranges::equal_range(supports_, approach.body, {}, &Support::body)) {
        if (dot(view.direction(support.normal), ledge.normal) <= 0) continue;
        const double top = exact::reach_along(view.place(support.under).convex(), ledge.normal);
        if (std::abs(top - dot(ledge.normal, ledge.from)) <= slop_of(approach))
            depth = std::max(depth.value_or(0), support.depth);
    }
    return depth;
}

/// Whether the ledge is only a seam: where the piece would meet it, more of the platform is on it.
bool OneWayPairs::is_buried(const Approach& approach, const OneWayView& view,
                            const exact::Ledge& ledge) const {
    const Bodies& bodies = context_.bodies;
    const double slop = slop_of(approach);
    const Vec2 middle = (ledge.from + ledge.to) / 2;
    const Vec2 along = perpendicular(ledge.normal);
    const double half = std::max(length(ledge.to - ledge.from) / 2 - slop, 0.0);
    const double offset = dot(along, view.center_of(approach.piece) - middle);
    const Vec2 point = middle + std::clamp(offset, -half, half) * along + slop * ledge.normal;

    const BodyIndex own = bodies.pieces[approach.platform].body;
    const auto is_fixed = [&](BodyIndex body) { return bodies.info[body].type == BodyType::fixed; };
    return std::ranges::any_of(approaches_of(approach.piece), [&](const Approach& other) {
        const BodyIndex body = bodies.pieces[other.platform].body;
        if (body != own && !(is_fixed(body) && is_fixed(own))) return false;
        if (bodies.surface(other.platform).sensor != bodies.surface(approach.platform).sensor ||
            length(view.center_of(other.platform) - point) >
                bodies.shapes[other.platform].center.outer)
            return false;
        const PlacedHull cover = view.place(other.platform);
        return exact::gap_to_point(cover.convex(), point).distance <= cover.convex().radius;
    });
}

bool OneWayPairs::comes_from_above(const Approach& approach) const {
    const Bodies& bodies = context_.bodies;
    const PairState& state = context_.pairs.states[approach.pair];
    if (!state.solid && state.touching) return true;  // A sensor's contact lasts until they part.
    const PieceIndex piece = approach.piece;
    const double slop = slop_of(approach);
    const OneWayView view(bodies, approach.platform);
    const bool over = view.is_in_line(piece, slop) && !view.is_center_under(piece);
    if (over && !state.passing) return true;

    const StepTime last{bodies.delta_position.data(), -1};
    const StepTime next{bodies.predicted_delta.data(), 1};
    return view.any_ledge(piece, [&](const exact::Ledge& ledge) {
        const double height = ledge.height_of(view.place(piece).convex());
        // It may walk on sunk in, or tilted as it comes over a crest.
        if (const std::optional<double> sunk = footing(approach, view, ledge)) {
            if (height >= -slop - *sunk || (over && !view.is_under(piece, slop + *sunk)))
                return true;
        }
        bool from_above = false;
        if (height < -slop) {
            // It may have been struck, and landed where it was not expected.
            from_above = over && view.lands_on(ledge, piece, slop, last, {last.moves, 0});
        } else {
            const double coming = ledge.height_of(view.place(piece, next).convex());
            const bool emerges = height < slop / 10 && coming > height + slop / 4;
            from_above = coming >= -slop ? !emerges : view.lands_on(ledge, piece, slop, {}, next);
        }
        return from_above && !is_buried(approach, view, ledge);
    });
}

/// Whether the piece is in or under a solid platform near its body, and is not held by it.
bool OneWayPairs::is_passing_through(PieceIndex piece, std::span<const Approach> of_body,
                                     StepTime time, double slop) const {
    return std::ranges::any_of(of_body, [&](const Approach& near) {
        const Approach* own = find(piece, near.platform);
        return (own == nullptr || !own->held) && !context_.bodies.surface(near.platform).sensor &&
               OneWayView(context_.bodies, near.platform).is_under(piece, slop, time);
    });
}

/// Whether another piece of the body is passing through the platform's level, or is about to.
bool OneWayPairs::is_threaded(const Approach& approach, std::span<const Approach> of_body) const {
    const Bodies& bodies = context_.bodies;
    const BodyInfo& about = bodies.info[approach.body];
    if (about.piece_count == 1 || about.type == BodyType::fixed) return false;
    const OneWayView view(bodies, approach.platform);
    const double slop = slop_of(approach);
    const StepTime next{bodies.predicted_delta.data(), 1};
    for (PieceIndex piece = about.first_piece; piece < about.first_piece + about.piece_count;
         ++piece) {
        if (piece == approach.piece || bodies.surface(piece).sensor) continue;
        const auto passes_at = [&](StepTime time) {
            return view.is_lower(piece, slop, time) &&
                   is_passing_through(piece, of_body, time, slop);
        };
        // A piece that is held may be stopped short of where it is heading.
        if (passes_at({}) ||
            (std::ranges::none_of(approaches_of(piece), &Approach::held) && passes_at(next)))
            return true;
    }
    return false;
}

std::span<const PairIndex> OneWayPairs::update() {
    released_.clear();
    list_approaches();
    if (approaches_.empty()) return {};
    list_supports();
    for (Approach& approach : approaches_) approach.held = comes_from_above(approach);

    // Each is judged before any is changed, so that their order cannot matter.
    Pairs& pairs = context_.pairs;
    std::vector<PairIndex> passing;
    for (const Approach& approach : approaches_) {
        const auto of_body = std::ranges::equal_range(std::as_const(approaches_), approach.body, {},
                                                      &Approach::body);
        if (!approach.held ||
            (!pairs.states[approach.pair].touching && is_threaded(approach, of_body)))
            passing.push_back(approach.pair);
    }
    std::ranges::sort(passing);
    for (Approach& approach : approaches_) {
        const bool passes = std::ranges::binary_search(passing, approach.pair);
        approach.held = !passes;
        if (std::exchange(pairs.states[approach.pair].passing, passes) == passes) continue;
        pairs.caches[approach.pair].axis.stale = teleport;
        if (passes) released_.push_back(approach.pair);
    }
    return released_;
}

bool OneWayPairs::holds(PieceIndex platform, BodyIndex body) const {
    return std::ranges::any_of(
        std::ranges::equal_range(approaches_, body, {}, &Approach::body),
        [&](const Approach& approach) { return approach.platform == platform && approach.held; });
}

bool OneWayPairs::stops(PieceIndex platform, PieceIndex piece) const {
    const Bodies& bodies = context_.bodies;
    if (!bodies.surface(platform).is_one_way()) return true;
    if (const Approach* known = find(piece, platform)) return known->held;
    const OneWayView view(bodies, platform);
    const double slop = context_.tuning.slop_for(bodies.shapes[piece].center.outer);
    return view.any_ledge(piece, [&](const exact::Ledge& ledge) {
        return view.lands_on(ledge, piece, slop, {}, {bodies.delta_position.data(), 1});
    });
}

}  // namespace shapekit
