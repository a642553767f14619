#pragma once

#include "reach/explorer.h"

namespace shapekit::reach {

/// The step at which the player is nearest to a target, and how far apart their shapes are.
struct NearestStep {
    Footsteps::Index step = Footsteps::start;
    double distance = endless;
};

/// Has the engine fly the planned flight that comes nearest to each target that was not touched.
/// Gives an entry for every target.
std::vector<NearestStep> approach_missed(const Stage& stage, const FreeSpace& space,
                                         Explorer& explorer, Pilot& pilot, Workers& workers);

}  // namespace shapekit::reach
