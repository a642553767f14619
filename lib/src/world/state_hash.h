#pragma once

#include <cstdint>

#include "world/space.h"

namespace shapekit {

/// Hashes the states of the fixed bodies in order, and then those of the moving ones. The first
/// part is kept for as long as it holds, and a moving body that has gone is hashed once, so that
/// neither a level's size nor a game's length counts.
class StateHash {
public:
    /// Works the first part out now.
    void prepare(const Space& space);

    void retire(const Space& space, BodyIndex body);

    std::uint64_t of(const Space& space);

    /// What that would be in a world of only this realm's bodies and the common ones.
    std::uint64_t of_realm(const Space& space, Realm realm);

private:
    std::uint64_t fixed_changes_ = 0;  ///< When `fixed_` was worked out.
    std::uint64_t fixed_ = 0;
    std::uint64_t retired_ = 0;  ///< A sum.
};

}  // namespace shapekit
