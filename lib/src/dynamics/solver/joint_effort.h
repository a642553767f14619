#pragma once

#include "dynamics/solver/effort.h"

namespace shapekit {

/// Sets what an island's joints decide of its `effort`, and gives how many times the usual substeps
/// they need. Their loads, which change slowly, are looked at only if `weigh` is set.
/// `load_need` remembers what those have needed of late, since a load that swings passes through 0.
float joint_effort(const Context& context, const Islands& islands, const Island& island, bool weigh,
                   Effort& effort, float& load_need);

}  // namespace shapekit
