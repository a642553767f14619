#include "dynamics/contact_events.h"

#include <algorithm>
#include <cassert>
#include <functional>
#include <tuple>

#include "geometry/elementary.h"

namespace shapekit {
namespace {

/// How much of the touch is at the second point: by impulse, or else by which points touch.
double share_of_second(const Manifold& manifold) {
    const double pressed = manifold.impulses.first + manifold.impulses.second;
    if (pressed > 0) return manifold.impulses.second / pressed;
    const float lead = manifold.gaps.first - manifold.gaps.second;
    if (std::abs(lead) <= manifold.normal.slop) return 0.5;
    return lead > 0 ? 1 : 0;
}

/// The velocity of a body's point after the share `time` of the step, had nothing stopped it.
Vec2 velocity_at(const Context& context, Slot slot, Vec2 arm, double time) {
    const Vec2 entry = context.bodies.start_velocity[slot].at(arm);
    const Vec2 mean = context.bodies.predicted_delta[slot].at(arm) / context.tuning.step;
    return entry + (2 * time) * (mean - entry);
}

ContactEvent describe(const Context& context, const Pairs& pairs, PairIndex pair,
                      ContactPhase phase) {
    const Bodies& bodies = context.bodies;
    const auto [a, b, piece_a, piece_b] = pairs.links[pair];
    const Manifold& manifold = pairs.manifolds[pair];
    const Vec2 rounded{manifold.normal.x, manifold.normal.y};
    const Vec2 normal = rounded / length(rounded);
    const double second = share_of_second(manifold);
    const auto arm = [&](double height, double first_arm, double second_arm) {
        return height * normal -
               portable::lerp(first_arm, second_arm, second) * perpendicular(normal);
    };
    const Vec2 arm_a = arm(manifold.gaps.friction_arm_a, manifold.arms.a1, manifold.arms.a2);
    const Vec2 arm_b = arm(manifold.gaps.friction_arm_b, manifold.arms.b1, manifold.arms.b2);

    const double first_gap = pairs.caches[pair].axis.gap;
    const double closing =
        dot(normal, bodies.predicted_delta[a].at(arm_a) - bodies.predicted_delta[b].at(arm_b));
    const double time = phase == ContactPhase::begin && first_gap > 0 && closing > 0
                            ? std::min(first_gap / closing, 1.0)
                            : 0;
    // The heavier body is the less likely to have strayed from its expected move.
    const bool on_a = bodies.material[a].inverse_mass <= bodies.material[b].inverse_mass;
    const Slot anchor = on_a ? a : b;
    ContactEvent event{.phase = phase,
                       .solid = pairs.states[pair].solid,
                       .a = bodies.owner[a],
                       .b = bodies.owner[b],
                       .point = bodies.position[anchor].value() +
                                time * bodies.predicted_delta[anchor].at({}) +
                                (on_a ? arm_a : arm_b),
                       .normal = normal,
                       .sensor = bodies.surface(piece_a).sensor || bodies.surface(piece_b).sensor,
                       .shape_a = bodies.sources[piece_a].shape,
                       .shape_b = bodies.sources[piece_b].shape};
    if (phase != ContactPhase::end) {
        const double gap = std::min(manifold.gaps.first, manifold.gaps.second);
        const Vec2 approach =
            velocity_at(context, a, arm_a, time) - velocity_at(context, b, arm_b, time);
        event.depth = std::max({0.0, -gap, phase == ContactPhase::begin ? -first_gap : 0});
        event.speed = std::max(0.0, dot(normal, approach));
        event.impulse = manifold.impulses.total;
    }
    if (event.b < event.a) {
        std::swap(event.a, event.b);
        std::swap(event.shape_a, event.shape_b);
        event.normal = Vec2{} - normal;
    }
    return event;
}

/// The two bodies, and in the lowest bit whether the contact is a sensor's.
std::uint64_t key_of(const ContactEvent& event) {
    return std::uint64_t{event.a} << 32 | event.b << 1 | (event.sensor ? 1U : 0U);
}

/// The hardest of the pieces' contacts, with the impulse of them all.
ContactEvent merged(const auto& contacts) {
    ContactEvent all{.impulse = -1};
    ContactEvent most;
    for (const ContactEvent& one : contacts) {
        if (std::tie(one.impulse, one.depth) > std::tie(all.impulse, all.depth)) all = one;
        most.impulse += one.impulse;
        most.depth = std::max(most.depth, one.depth);
        most.speed = std::max(most.speed, one.speed);
    }
    all.impulse = most.impulse;
    all.depth = most.depth;
    all.speed = most.speed;
    return all;
}

}  // namespace

void ContactEvents::flip(Pairs& pairs, PairIndex pair) {
    bool& touching = pairs.states[pair].touching;
    touching = !touching;
    const ContactEvent event =
        describe(context_, pairs, pair, touching ? ContactPhase::begin : ContactPhase::end);
    if (touching) {
        tracker_.begin(key_of(event), event, pairs.links[pair].key());
    } else {
        tracker_.end(key_of(event), event, pairs.links[pair].key());
    }
}

bool ContactEvents::others_touch(std::uint64_t bodies, std::size_t begun, std::size_t ended) {
    const Rows<BodyInfo>& info = context_.bodies.info;
    if (!info[bodies >> 32].compound && !info[(bodies & 0xffff'ffff) >> 1].compound) return false;
    std::size_t& count = counts_[bodies];
    // A body that has only now become a compound may end a touch that was not counted.
    assert(count == 0 || ended <= count);
    const std::size_t before = std::max(count, ended);
    count = before + begun - ended;
    if (count == 0) counts_.erase(bodies);
    return before > ended;
}

void ContactEvents::finish() {
    events.clear();
    tracker_.finish(std::bind_front(&ContactEvents::others_touch, this),
                    [&](ContactPhase phase, const auto& contacts) {
                        if (phase != ContactPhase::persist) events.push_back(merged(contacts));
                    });
    if (context_.settings.persist_events) add_persisting();
}

void ContactEvents::add_persisting() {
    const std::vector<ContactEvent> changes = std::move(events);
    events.clear();
    // Of two with the same bodies, a union keeps that of the first list: the begin.
    std::ranges::set_union(changes, touching(), std::back_inserter(events), {}, key_of, key_of);
}

std::vector<ContactEvent> ContactEvents::touching(bool sleeping_too) const {
    ContactTracker<std::uint64_t, ContactEvent> all;
    for (const Pairs* pairs : {&context_.pairs, &context_.sleeping_pairs}) {
        if (!sleeping_too && pairs == &context_.sleeping_pairs) continue;
        for (PairIndex pair = 0; pair < pairs->size(); ++pair) {
            if (!pairs->states[pair].touching) continue;
            const ContactEvent event = describe(context_, *pairs, pair, ContactPhase::persist);
            all.begin(key_of(event), event, pairs->links[pair].key());
        }
    }
    std::vector<ContactEvent> found;
    all.finish_momentary([&](ContactPhase, const auto& run) { found.push_back(merged(run)); });
    return found;
}

}  // namespace shapekit
