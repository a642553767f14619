#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "world/particles/particle_pool.h"

namespace shapekit {

/// A hit that will happen unless one of its particles hits something else first. A particle
/// that is paired with itself has only come to the end of a `PathLeg`.
struct PredictedImpact {
    ParticipantPair pair;  ///< A particle, then what it hits; of two particles, the earlier.
    GridSlot a = 0;
    GridSlot b = 0;           ///< `a` again, unless it hits a particle.
    std::uint8_t hits_a = 0;  ///< As they were when the hit was predicted.
    std::uint8_t hits_b = 0;
    const SweptBody* swept = nullptr;  ///< Null for a particle or the map view's ground.
    SweepHit hit;                      ///< Only its time, for two particles.
    std::uint32_t shape = 0;           ///< Of `swept`.
};

/// A particle's first touch of one solid piece.
struct PieceTouch {
    const SweptBody* swept;
    const Piece* piece;
    SweepHit hit;
};

/// Memory that one prediction leaves for the next.
struct PredictionScratch {
    std::vector<std::uint32_t> found;
    std::vector<PieceTouch> touches;
    std::vector<PieceTouch> passed;  ///< One-way pieces that it goes through.
};

/// Finds the hits of a step, in the order in which they happen.
///
/// Each particle is swept along its move. A hit gives it a new move, so it is swept again, and the
/// predictions for the old move, known by their stale counts of hits, are dropped: event-driven
/// simulation, as in Alder and Wainwright (1959). Threads do not affect the outcome.
class ImpactQueue {
public:
    /// Starts a step. The pool's grid and swept bodies are ready for it.
    void start(const ParticlePool& pool, Space& space);

    /// Takes the earliest hit that is still to come.
    std::optional<PredictedImpact> next(ParticlePool& pool, const Space& space);

    /// Predicts the hits on the path that a particle took at the time `now`.
    void predict_again(ParticlePool& pool, const Space& space, GridSlot slot, double now);

private:
    struct QueuedImpact {
        double time;
        std::uint32_t index;  ///< In `impacts_`.
        GridSlot a;
        GridSlot b;
    };

    bool earlier(const QueuedImpact& a, const QueuedImpact& b) const;
    auto later() const {
        return [this](const QueuedImpact& a, const QueuedImpact& b) { return earlier(b, a); };
    }
    QueuedImpact queued(std::uint32_t index) const {
        return {impacts_[index].hit.time, index, impacts_[index].a, impacts_[index].b};
    }
    bool find_next_period();
    void begin_leg(ParticlePool& pool, const Space& space, GridSlot slot, double now);
    void queue_from(std::size_t first);
    void prefetch(const ParticlePool& pool) const;

    std::vector<PredictedImpact> impacts_;
    std::vector<std::vector<PredictedImpact>> batches_;

    // The step is cut into periods. A hit that is predicted for a later period waits in a plain
    // list, and is sorted when that begins: the heap stays small, and most hits can be prefetched.
    static constexpr std::size_t periods = 64;
    static std::size_t period_of(double time) {
        return time < 1 ? static_cast<std::size_t>(std::max(time, 0.0) * periods) : periods - 1;
    }
    std::size_t period_ = 0;
    std::vector<QueuedImpact> first_;  ///< Sorted, latest first.
    std::vector<QueuedImpact> later_;  ///< A heap of those that this period has added to itself.
    std::array<std::vector<QueuedImpact>, periods> waiting_;
    PredictionScratch scratch_;
};

}  // namespace shapekit
