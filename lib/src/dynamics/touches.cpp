#include "dynamics/touches.h"

#include <algorithm>
#include <tuple>

namespace shapekit {
namespace {

/// How much of the touch is at the second point: by impulse, or else by which points touch.
double share_of_second(const Manifold& manifold) {
    const double pressed = manifold.impulses.first + manifold.impulses.second;
    if (pressed > 0) return manifold.impulses.second / pressed;
    const float lead = manifold.heights.gap1 - manifold.heights.gap2;
    if (std::abs(lead) <= manifold.normal.slop) return 0.5;
    return lead > 0 ? 1 : 0;
}

/// The velocity of a body's point after the share `time` of the step, had nothing stopped it.
Vec2 velocity_at(const Context& context, Slot slot, Vec2 arm, double time) {
    const Vec2 entry = context.bodies.entry[slot].at(arm);
    const Vec2 mean = context.bodies.sweep[slot].at(arm) / context.tuning.step;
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
        return height * normal - std::lerp(first_arm, second_arm, second) * perpendicular(normal);
    };
    const Vec2 arm_a = arm(manifold.heights.a, manifold.arms.a1, manifold.arms.a2);
    const Vec2 arm_b = arm(manifold.heights.b, manifold.arms.b1, manifold.arms.b2);

    const double first_gap = pairs.tracks[pair].axis.gap;
    const double closing = dot(normal, bodies.sweep[a].at(arm_a) - bodies.sweep[b].at(arm_b));
    const double time = phase == ContactPhase::begin && first_gap > 0 && closing > 0
                            ? std::min(first_gap / closing, 1.0)
                            : 0;
    // The heavier body is the less likely to have strayed from its expected move.
    const bool on_a = bodies.material[a].inverse_mass <= bodies.material[b].inverse_mass;
    const Slot anchor = on_a ? a : b;
    ContactEvent touch{.phase = phase,
                       .solid = pairs.states[pair].solid,
                       .a = bodies.owner[a],
                       .b = bodies.owner[b],
                       .point = bodies.place[anchor].value() + time * bodies.sweep[anchor].at({}) +
                                (on_a ? arm_a : arm_b),
                       .normal = normal};
    if (phase != ContactPhase::end) {
        const double gap = std::min(manifold.heights.gap1, manifold.heights.gap2);
        const Vec2 approach =
            velocity_at(context, a, arm_a, time) - velocity_at(context, b, arm_b, time);
        touch.depth = std::max({0.0, -gap, phase == ContactPhase::begin ? -first_gap : 0});
        touch.speed = std::max(0.0, dot(normal, approach));
        touch.impulse = manifold.impulses.total;
    }
    if (touch.b < touch.a) {
        std::swap(touch.a, touch.b);
        touch.normal = Vec2{} - normal;
    }
    return touch;
}

std::uint64_t key_of(const ContactEvent& touch) { return std::uint64_t{touch.a} << 32 | touch.b; }

/// Calls `visit` with each run of entries that have the same bodies.
void for_each_run(const auto& entries, const auto& visit) {
    for (std::size_t first = 0, last = 0; first < entries.size(); first = last) {
        while (last < entries.size() && entries[last].bodies == entries[first].bodies) ++last;
        visit(std::span(entries).subspan(first, last - first));
    }
}

}  // namespace

void Touches::List::add(const Link& link, const ContactEvent& touch) {
    entries.push_back({key_of(touch), link.key(), static_cast<std::uint32_t>(touches.size())});
    touches.push_back(touch);
}

void Touches::List::sort() {
    std::ranges::sort(entries, [](const Entry& x, const Entry& y) {
        return x.bodies != y.bodies ? x.bodies < y.bodies : x.pieces < y.pieces;
    });
}

/// The hardest of the run's touches of that phase, with the impulse of them all.
ContactEvent Touches::List::merge(std::span<const Entry> run, ContactPhase phase) const {
    ContactEvent all{.impulse = -1};
    ContactEvent most;
    for (const Entry& entry : run) {
        const ContactEvent& touch = touches[entry.touch];
        if (touch.phase != phase) continue;
        if (std::tie(touch.impulse, touch.depth) > std::tie(all.impulse, all.depth)) all = touch;
        most.impulse += touch.impulse;
        most.depth = std::max(most.depth, touch.depth);
        most.speed = std::max(most.speed, touch.speed);
    }
    all.impulse = most.impulse;
    all.depth = most.depth;
    all.speed = most.speed;
    return all;
}

void Touches::flip(Pairs& pairs, PairIndex pair) {
    bool& touching = pairs.states[pair].touching;
    touching = !touching;
    flips_.add(pairs.links[pair],
               describe(context_, pairs, pair, touching ? ContactPhase::begin : ContactPhase::end));
}

bool Touches::count(const ContactEvent& touch, std::uint64_t key, int change) {
    if (change == 0) return false;
    const std::vector<BodyInfo>& info = context_.bodies.info;
    if (info[touch.a].piece_count == 1 && info[touch.b].piece_count == 1) return true;
    const int after = counts_[key] += change;
    if (after == 0) counts_.erase(key);
    return after == 0 || after == change;
}

void Touches::finish() {
    events.clear();
    flips_.sort();
    for_each_run(flips_.entries, [&](std::span<const Entry> run) {
        int change = 0;
        for (const Entry& entry : run)
            change += flips_.touches[entry.touch].phase == ContactPhase::begin ? 1 : -1;
        if (count(flips_.touches[run[0].touch], run[0].bodies, change))
            events.push_back(
                flips_.merge(run, change > 0 ? ContactPhase::begin : ContactPhase::end));
    });
    flips_.entries.clear();
    flips_.touches.clear();
    if (context_.settings.persist_events) add_persisting();
}

void Touches::add_persisting() {
    const std::vector<ContactEvent> changes = std::move(events);
    events.clear();
    // Of two with the same bodies, a union keeps that of the first list: the begin.
    std::ranges::set_union(changes, touching(), std::back_inserter(events), {}, key_of, key_of);
}

std::vector<ContactEvent> Touches::touching() const {
    List list;
    for (const Pairs* pairs : {&context_.pairs, &context_.dormant}) {
        for (PairIndex pair = 0; pair < pairs->size(); ++pair) {
            if (pairs->states[pair].touching)
                list.add(pairs->links[pair],
                         describe(context_, *pairs, pair, ContactPhase::persist));
        }
    }
    list.sort();
    std::vector<ContactEvent> merged;
    for_each_run(list.entries,
                 [&](auto run) { merged.push_back(list.merge(run, ContactPhase::persist)); });
    return merged;
}

}  // namespace shapekit
