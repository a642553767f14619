#pragma once

#include <shapekit/joint.h>

#include <algorithm>
#include <cstdint>
#include <span>
#include <unordered_set>

namespace shapekit {

/// The pairs of bodies that a joint keeps from colliding.
class JoinedPairs {
public:
    explicit JoinedPairs(std::span<const JointSettings> joints = {}) {
        for (const JointSettings& joint : joints) add(joint);
    }

    void add(const JointSettings& joint) {
        if (joint.a && !joint.collide) pairs_.insert(key(*joint.a, joint.b));
    }

    bool empty() const { return pairs_.empty(); }
    bool contains(BodyId a, BodyId b) const { return pairs_.contains(key(a, b)); }

private:
    static std::uint64_t key(BodyId a, BodyId b) {
        return (std::uint64_t{std::min(a, b)} << 32U) | std::max(a, b);
    }

    std::unordered_set<std::uint64_t> pairs_;
};

}  // namespace shapekit
