#pragma once

#include <shapekit/world.h>

#include <array>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "simulation/report.h"

namespace shapekit::tool {

/// Which events are printed: `--events` and `--only`.
class Selection {
public:
    /// Takes a list such as "begin,end". Gives what is wrong with it, or nothing.
    std::string set_types(std::string_view list);

    /// Keeps only events with a side that one of `patterns` matches, and warns of a pattern that
    /// matches nothing. `world` must outlive this.
    void set_patterns(std::vector<std::string> patterns, const World& world, const RunFacts& facts);

    bool has(EventType type) const { return types_.at(static_cast<std::size_t>(type)); }

    /// Valid until the next call.
    std::span<const Event> of(std::span<const Event> events);

private:
    bool matches(BodyId id, std::uint64_t particle) const;

    std::array<bool, 3> types_{true, false, true};
    std::vector<std::string> patterns_;
    const World* world_ = nullptr;
    std::vector<bool> bodies_;  ///< Whether a pattern matches each.
    std::vector<Event> chosen_;
};

}  // namespace shapekit::tool
