#include "dynamics/grips.h"

namespace shapekit {
namespace {

/// A contact whose normal is nearer than this to a tread's is under the feet.
constexpr double underfoot_cosine = 0.95;

}  // namespace

void Grips::apply(Context& context, PairIndex pair, bool of_b) {
    Pairs& pairs = context.pairs;
    const Link& link = pairs.links[pair];
    const auto& [rubs, tread] = rules_.at(of_b ? link.slot_b : link.slot_a);
    const BodyIndex other = context.bodies.owner[of_b ? link.slot_a : link.slot_b];
    const double sign = of_b ? 1 : -1;
    const Vec2 normal = sign * Vec2{pairs.manifolds[pair].normal.x, pairs.manifolds[pair].normal.y};
    float friction = 0;
    if (tread && tread->ground == other && dot(normal, tread->normal) > underfoot_cosine) {
        friction = static_cast<float>(tread->friction);
        pairs.surface_velocities.resize(pairs.size());
        pairs.surface_velocities[pair] = {};
        pairs.surface_velocities[pair].add(-sign * tread->velocity);
    } else if (rubs(other, normal)) {
        return;
    }
    frictions_.emplace_back(pair, std::exchange(pairs.materials[pair].friction, friction));
}

void Grips::release(Context& context) {
    if (rules_.empty()) return;
    has_rule_.resize(context.bodies.owner.size());
    for (const auto& [slot, rule] : rules_) has_rule_[slot] = 1;
    const Pairs& pairs = context.pairs;
    for (PairIndex pair = 0; pair < pairs.size(); ++pair) {
        if (!pairs.states[pair].solved) continue;
        if (has_rule_[pairs.links[pair].slot_a] != 0) apply(context, pair, false);
        if (has_rule_[pairs.links[pair].slot_b] != 0) apply(context, pair, true);
    }
    for (const auto& [slot, rule] : rules_) has_rule_[slot] = 0;
}

void Grips::restore(Pairs& pairs) {
    // Last first, since a pair of two walkers is changed twice.
    for (; !frictions_.empty(); frictions_.pop_back())
        pairs.materials[frictions_.back().first].friction = frictions_.back().second;
}

}  // namespace shapekit
