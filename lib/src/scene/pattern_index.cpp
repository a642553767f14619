#include "scene/pattern_index.h"

#include <algorithm>
#include <utility>

#include "base/name_pattern.h"

namespace shapekit {
namespace {

/// What stands between the wildcards, leaving out all from the first `[` to the last `]`.
std::vector<std::string_view> plain_stretches(std::string_view pattern) {
    std::vector<std::string_view> stretches;
    for (std::size_t at = 0; at < pattern.size(); ++at) {
        const std::size_t end = std::min(pattern.find_first_of("*?[", at), pattern.size());
        if (end > at) stretches.push_back(pattern.substr(at, end - at));
        at = end;
        if (pattern.substr(at).starts_with('[') && pattern.find(']', at) != std::string_view::npos)
            at = pattern.rfind(']');
    }
    if (stretches.empty()) stretches.emplace_back();
    return stretches;
}

}  // namespace

void PatternIndex::add(std::string_view pattern, std::uint32_t id) {
    if (!has_wildcards(pattern)) {
        plain_[pattern].push_back(id);
        return;
    }
    // The stretch that the fewest other globs have taken tells them apart best.
    const std::string_view rarest =
        std::ranges::min(plain_stretches(pattern), {}, [&](std::string_view stretch) {
            return std::pair(by_stretch_[stretch].size(), pattern.size() - stretch.size());
        });
    by_stretch_[rarest].push_back(id);
    stretch_sizes_.insert(rarest.size());
}

std::vector<std::uint32_t> PatternIndex::candidates(std::string_view name) const {
    std::vector<std::uint32_t> ids;
    const auto take = [&](const IdsByText& table, std::string_view text) {
        if (const auto found = table.find(text); found != table.end())
            ids.insert(ids.end(), found->second.begin(), found->second.end());
    };
    take(plain_, name);
    take(plain_, stem_of(name));
    for (const std::size_t size : stretch_sizes_) {
        const std::size_t last_end = size == 0 ? 0 : name.size();
        for (std::size_t at = 0; at + size <= last_end; ++at)
            take(by_stretch_, name.substr(at, size));
    }
    std::ranges::sort(ids);
    ids.erase(std::ranges::unique(ids).begin(), ids.end());
    return ids;
}

}  // namespace shapekit
