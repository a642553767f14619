#pragma once

#include <cstdint>
#include <vector>

#include "base/copying.h"
#include "world/space.h"

namespace shapekit {

/// Hashes the states of the fixed bodies in order, and then those of the others. The first part is
/// kept for as long as it holds, so that a level's size does not count.
class StateHash {
public:
    /// Works that part out now.
    void prepare(const Space& space);

    std::uint64_t of(const Space& space) const;

private:
    struct FixedPart {
        std::uint64_t changes = 0;  ///< Of the fixed bodies, when it was made.
        std::uint64_t hash = 0;
        BodyId body_count = 0;
        std::vector<BodyId> others;  ///< Among those.
    };

    static FixedPart fixed_part(const Space& space);

    Shared<FixedPart> fixed_;
};

}  // namespace shapekit
