#include "dynamics/grips.h"

namespace shapekit {

void Grips::release(Context& context) {
    if (rules_.empty()) return;
    const std::vector<BodyIndex>& owner = context.bodies.owner;
    has_rule_.resize(owner.size());
    for (const auto& [slot, rule] : rules_) has_rule_[slot] = 1;
    Pairs& pairs = context.pairs;
    for (PairIndex pair = 0; pair < pairs.size(); ++pair) {
        const auto slips = [&](Slot slot, Slot other, double sign) {
            if (has_rule_[slot] == 0 || !pairs.states[pair].solved) return false;
            const NormalOf<float>& normal = pairs.manifolds[pair].normal;
            return !rules_.at(slot)(owner[other], sign * Vec2{normal.x, normal.y});
        };
        const Link& link = pairs.links[pair];
        if (slips(link.slot_a, link.slot_b, -1) || slips(link.slot_b, link.slot_a, 1))
            frictions_.emplace_back(pair, std::exchange(pairs.materials[pair].friction, 0.0f));
    }
    for (const auto& [slot, rule] : rules_) has_rule_[slot] = 0;
}

void Grips::restore(Pairs& pairs) {
    for (const auto& [pair, friction] : frictions_) pairs.materials[pair].friction = friction;
    frictions_.clear();
}

}  // namespace shapekit
