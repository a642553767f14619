#pragma once

#include <utility>
#include <vector>

#include "formats/level.h"

namespace shapekit {

/// What a level's filter tables come to, for a format that has none.
struct Separations {
    std::vector<bool> is_all_apart;  ///< By body: whether no two of its `group_id` collide.
    /// Other pairs that only a table keeps apart, and no mask or joint.
    std::vector<std::pair<BodyId, BodyId>> pairs;
};

Separations separations_of(const Level& level);

}  // namespace shapekit
