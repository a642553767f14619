#pragma once

#include <shapekit/world.h>

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

namespace shapekit::tool {

/// What a run's summary says, gathered step by step in constant memory.
struct RunTally {
    struct Hit {
        std::uint64_t step = 0;
        Event event;
    };

    struct Deepest {
        std::uint64_t step = 0;
        Overlap overlap;
    };

    std::array<std::uint64_t, 3> counts{};  ///< By `EventType`.
    std::vector<Hit> hardest;               ///< The few begins of greatest impulse, in that order.
    std::optional<Deepest> deepest;

    std::uint64_t count(EventType type) const { return counts.at(static_cast<std::size_t>(type)); }

    /// Takes in the step that `world` has just made.
    void add(const World& world);
};

}  // namespace shapekit::tool
