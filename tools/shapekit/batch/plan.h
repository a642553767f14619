#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace shapekit::tool {

/// Which runs a batch has: each variation of its first scene, then those of the second, and so on.
struct Plan {
    struct Set {
        std::string key;
        std::string values;  ///< As they were typed.

        friend bool operator==(const Set&, const Set&) = default;
    };

    struct Entry {
        std::string name;
        std::uint64_t digest = 0;  ///< Of all that the scene's rows depend on.
    };

    std::string release;
    std::uint64_t shards = 1;
    std::uint64_t variations = 1;
    std::vector<Set> sets;
    std::vector<Entry> scenes;

    std::uint64_t runs() const { return scenes.size() * variations; }
    const Entry& scene_of(std::uint64_t run) const { return scenes[run / variations]; }
};

}  // namespace shapekit::tool
