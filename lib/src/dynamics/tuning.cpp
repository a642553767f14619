#include "dynamics/tuning.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "geometry/vector.h"

namespace shapekit {
namespace {

/// Substeps last at most 1/480 s at any rate from 1 up, so that a slow rate does not soften
/// contacts.
int substeps_at(double rate) {
    return static_cast<int>(std::clamp(std::ceil(480 / rate), 8.0, 480.0));
}

}  // namespace

Tuning::Tuning(const EngineSettings& settings)
    : meter(static_cast<float>(settings.units_per_meter)),
      step(static_cast<float>(1 / settings.rate)),
      substeps(substeps_at(settings.rate)),
      substep(static_cast<float>(1 / settings.rate / substeps)),
      substep_rate(static_cast<float>(settings.rate * substeps)),
      recycle_steps(static_cast<int>(std::ceil(settings.rate / 15))),
      max_bias_speed(3 * meter),
      correction_share(static_cast<float>(1 - portable::exp(-15 * step))),
      correction_slops(600 * step),
      allowance_decay_slops(4 * step),
      restitution_threshold(static_cast<float>(length(settings.gravity)) * 2 * step +
                            0.01f * meter),
      sleep_speed(0.02f * meter),
      sleep_steps(static_cast<float>(std::ceil(settings.rate / 2))) {
    // The spring is integrated implicitly: Erin Catto's soft constraint.
    const double phase = 2 * std::numbers::pi * spring_turns;
    const double stiffness = phase * (2 * damping_ratio + phase);
    bias_rate = static_cast<float>(phase / (2 * damping_ratio + phase) / substep);
    mass_scale = static_cast<float>(stiffness / (1 + stiffness));
    static_mass_scale = static_cast<float>(1 - 1 / (1 + static_stiffness * stiffness));
}

Tuning Tuning::refined(int factor) const {
    Tuning finer = *this;
    finer.substeps *= factor;
    finer.refinement = static_cast<float>(factor);
    finer.substep /= finer.refinement;
    finer.substep_rate *= finer.refinement;
    finer.bias_rate *= finer.refinement;
    finer.max_bias_speed *= std::max(1.0f, finer.refinement / 16);  // Or the heaviest loads yield.
    return finer;
}

float Tuning::slop_for(double radius) const {
    return static_cast<float>(std::clamp(0.005 * meter, 0.002 * radius, 0.05 * radius));
}

}  // namespace shapekit
