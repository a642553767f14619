#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "world/particles/swarm.h"

namespace shapekit {

/// A hit that will happen unless one of its particles hits something else first.
struct Encounter {
    Parties parties;  ///< A particle, then what it hits; of two particles, the earlier.
    MoteGrid::Slot a = 0;
    MoteGrid::Slot b = 0;     ///< `a` again, unless it hits a particle.
    std::uint8_t hits_a = 0;  ///< As they were when the hit was foreseen.
    std::uint8_t hits_b = 0;
    const Obstacle* obstacle = nullptr;  ///< Null for a particle or the map view's ground.
    Strike strike;                       ///< Only its time, for two particles.
};

/// Finds the hits of a step, in the order in which they happen.
///
/// Each particle looks along the move that it intends. A hit gives it a new move, so it looks
/// again, and what was foreseen for its old one is dropped: event-driven simulation, as in Alder
/// and Wainwright (1959). Neither the cells nor the threads affect the outcome.
class Forecast {
public:
    /// Starts a step. The swarm's grid and obstacles are ready for it.
    void start(const Swarm& swarm, Stage& stage);

    /// Takes the earliest hit that is still to come.
    std::optional<Encounter> next(const Swarm& swarm);

    /// Looks along the path that a particle took at the time `now`.
    void look_again(const Swarm& swarm, const Stage& stage, MoteGrid::Slot slot, double now);

private:
    struct Entry {
        double time;
        std::uint32_t index;  ///< Of its encounter.
    };

    bool earlier(const Entry& a, const Entry& b) const;
    void sort_first_entries();
    void prefetch(const Swarm& swarm) const;

    std::vector<Encounter> encounters_;
    std::vector<std::vector<Encounter>> batches_;
    std::vector<Entry> first_;  ///< What was foreseen at the start, latest first.
    std::vector<Entry> later_;  ///< What has been foreseen since, as a heap.
    std::vector<std::uint32_t> scratch_;
};

}  // namespace shapekit
