#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "world/particles/particle_pool.h"

namespace shapekit {

/// A hit that will happen unless one of its particles hits something else first.
struct PredictedImpact {
    ParticipantPair pair;  ///< A particle, then what it hits; of two particles, the earlier.
    GridSlot a = 0;
    GridSlot b = 0;           ///< `a` again, unless it hits a particle.
    std::uint8_t hits_a = 0;  ///< As they were when the hit was predicted.
    std::uint8_t hits_b = 0;
    const SweptBody* swept = nullptr;  ///< Null for a particle or the map view's ground.
    SweepHit hit;                      ///< Only its time, for two particles.
};

/// Finds the hits of a step, in the order in which they happen.
///
/// Each particle is swept along its move. A hit gives it a new move, so it is swept again, and the
/// predictions for the old move, known by their stale counts of hits, are dropped: event-driven
/// simulation, as in Alder and Wainwright (1959). Neither cells nor threads affect the outcome.
class ImpactQueue {
public:
    /// Starts a step. The pool's grid and swept bodies are ready for it.
    void start(const ParticlePool& pool, Space& space);

    /// Takes the earliest hit that is still to come.
    std::optional<PredictedImpact> next(const ParticlePool& pool);

    /// Predicts the hits on the path that a particle took at the time `now`.
    void predict_again(const ParticlePool& pool, const Space& space, GridSlot slot, double now);

private:
    struct QueuedImpact {
        double time;
        std::uint32_t index;  ///< In `impacts_`.
    };

    bool earlier(const QueuedImpact& a, const QueuedImpact& b) const;
    auto later() const {
        return [this](const QueuedImpact& a, const QueuedImpact& b) { return earlier(b, a); };
    }
    void prefetch(const ParticlePool& pool) const;

    std::vector<PredictedImpact> impacts_;
    std::vector<std::vector<PredictedImpact>> batches_;
    std::vector<QueuedImpact> first_;  ///< What was predicted at the start, latest first.
    std::vector<QueuedImpact> later_;  ///< What has been predicted since, as a heap.
    std::vector<std::uint32_t> scratch_;
};

}  // namespace shapekit
