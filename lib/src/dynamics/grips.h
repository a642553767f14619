#pragma once

#include <unordered_map>
#include <utility>

#include "dynamics/context.h"
#include "dynamics/touch.h"

namespace shapekit {

/// Replaces the friction of some bodies' contacts, for one step.
class Grips {
public:
    void set_rule(Slot slot, GripRule rule) { rules_[slot] = std::move(rule); }

    /// Call before the pairs are solved, once they have their surface velocities...
    void release(Context& context);

    /// ...and this after, while they still have their places.
    void restore(Pairs& pairs);

    void clear() {
        if (!rules_.empty()) rules_.clear();
    }

private:
    void apply(Context& context, PairIndex pair, bool of_b);

    std::unordered_map<Slot, GripRule> rules_;
    std::vector<std::uint8_t> has_rule_;  ///< By slot; spares most pairs the search.
    std::vector<std::pair<PairIndex, float>> frictions_;
};

}  // namespace shapekit
