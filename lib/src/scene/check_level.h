#pragma once

#include <shapekit/world.h>

#include <array>
#include <vector>

#include "base/function_ref.h"
#include "check/examine.h"

namespace shapekit {

struct LevelFault {
    Fault fault;
    Vec2 point;
    std::array<BodyId, 2> bodies{};  ///< On either side, in order. The first may be `terrain_id`.
};

/// The rules `gap`, `lip` and `far-from-origin`, on the bodies below `count` as they start.
std::vector<LevelFault> level_faults(const WorldSettings& settings, std::size_t count,
                                     FunctionRef<BodySettings(BodyId)> body_of,
                                     const CheckOptions& options);

}  // namespace shapekit
