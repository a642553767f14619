#pragma once

#include "dynamics/types.h"

namespace shapekit {

/// The engine's constants, in a world's own units of length and in seconds.
struct Tuning {
    explicit Tuning(const EngineSettings& settings);

    /// The length below which a piece of this outer radius is not told from its neighbour's
    /// surface. A pair takes that of its smaller piece.
    float slop_for(double radius) const;

    static constexpr float touch_slops = 0.02f;  ///< A pair this near begins to touch...
    static constexpr float release_slops = 2;    ///< ...and touches until it is this far apart.
    static constexpr float margin_slops = 4;     ///< A pair that may come this near is solved.
    static constexpr float recycle_slops = 1;    ///< A pair that moves less keeps its manifold.
    static constexpr float pad_slops = 5;    ///< A piece's box has this much room on every side...
    static constexpr float lead_steps = 3;   ///< ...and room for this many more steps ahead...
    static constexpr float lead_slops = 30;  ///< ...up to this much.

    /// An overlap is a heavily damped spring, which would swing this many turns in a substep.
    static constexpr float spring_turns = 0.1125f;
    static constexpr float damping_ratio = 20;
    static constexpr float ground_stiffness = 8;  ///< Against a body that nothing moves.
    static constexpr float carry_most =
        1.5f;                                ///< Of a step's mean impulse, to warm-start the next.
    static constexpr float load_growth = 4;  ///< The most that a load is trusted to grow in a step.

    float meter;
    float step;
    int substeps;
    float substep;
    float substep_rate;
    float push_rate;   ///< The speed of pushing apart, for each unit of overlap.
    float push_limit;  ///< The most that speed can be.
    float softness;    ///< The share of the rigid impulse that an overlapping point applies.
    float ground_softness;
    float ease_share;    ///< The share of a pardoned overlap that a step undoes...
    float ease_slops;    ///< ...up to this much.
    float pardon_slops;  ///< How much of a pardon runs out each step.
    float bounce_speed;  ///< Slower impacts do not bounce, so that bouncing ends.
    float calm_speed;    ///< A body may sleep once no point of it is faster than this...
    float calm_steps;    ///< ...for this many steps.
};

}  // namespace shapekit
