#pragma once

#include "dynamics/types.h"

namespace shapekit {

/// The engine's constants, in a world's own units of length and in seconds.
struct Tuning {
    explicit Tuning(const EngineSettings& settings);

    /// The same with `factor` times as many substeps, a power of two.
    Tuning refined(int factor) const;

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

    /// An overlap is a heavily damped spring. This is its frequency times the substep.
    static constexpr float spring_turns = 0.1125f;
    static constexpr float damping_ratio = 20;
    static constexpr float static_stiffness = 8;  ///< How much stiffer with one dynamic body.

    /// A warm start is at most this many times the step's mean impulse a substep...
    static constexpr float max_warm_start = 1.5f;
    /// ...counting at most this many times the total of the step before.
    static constexpr float load_growth = 4;

    float meter;
    float step;
    int substeps;
    float refinement = 1;  ///< How many times the usual number that is.
    float substep;
    float substep_rate;
    int recycle_steps;     ///< The longest that a touching pair that moves keeps its manifold.
    float bias_rate;       ///< The speed of pushing apart, for each unit of overlap.
    float max_bias_speed;  ///< The most that speed can be.
    float mass_scale;      ///< The share of the rigid impulse that an overlapping point applies.
    float static_mass_scale;
    float correction_share;       ///< The share of an allowed overlap that a step undoes...
    float correction_slops;       ///< ...up to this much.
    float allowance_decay_slops;  ///< How much less overlap is allowed each step.
    float restitution_threshold;  ///< Slower impacts do not bounce, so that bouncing ends.
    float sleep_speed;            ///< A body may sleep once no point of it is faster than this...
    float sleep_steps;            ///< ...for this many steps.
};

}  // namespace shapekit
