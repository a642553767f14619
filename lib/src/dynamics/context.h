#pragma once

#include "base/copying.h"
#include "base/workers.h"
#include "dynamics/bodies.h"
#include "dynamics/joints/joints.h"
#include "dynamics/pairs.h"
#include "dynamics/tuning.h"

namespace shapekit {

/// What the stages of a step share.
struct Context {
    explicit Context(const EngineSettings& given)
        : settings(given), tuning(given), workers(given.threads) {}

    EngineSettings settings;
    Tuning tuning;
    Scratch<Workers> workers;
    std::uint64_t step = 0;  ///< The number of the one being taken.
    Bodies bodies;
    Pairs pairs;           ///< Those with an awake body, and new ones.
    Pairs sleeping_pairs;  ///< The rest, which cost nothing until a body wakes.
    Joints joints;
};

struct ContextLink {
    Context& context_;
};

/// The base of a stage of the step.
using Stage = Kept<ContextLink>;

}  // namespace shapekit
