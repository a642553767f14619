#pragma once

#include <cstdint>
#include <set>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace shapekit {

/// Finds which of many globs could match a name, without trying each. A glob is filed under a
/// stretch of its plain text, which any name that it matches must contain.
class PatternIndex {
public:
    /// The text must outlive this.
    void add(std::string_view pattern, std::uint32_t id);

    /// In rising order: the id of each pattern that `matches_name`, and perhaps of a few more.
    std::vector<std::uint32_t> candidates(std::string_view name) const;

private:
    using IdsByText = std::unordered_map<std::string_view, std::vector<std::uint32_t>>;

    IdsByText plain_;  ///< Patterns without wildcards.
    IdsByText by_stretch_;
    std::set<std::size_t> stretch_sizes_;
};

}  // namespace shapekit
