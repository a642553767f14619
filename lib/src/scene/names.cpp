#include "scene/names.h"

#include <charconv>

#include "base/name_pattern.h"

namespace shapekit {
namespace {

/// The 3 of "wall#3", if the name is one that numbering could give.
std::optional<std::uint32_t> number_of(std::string_view name) {
    const std::string_view rest = name.substr(stem_of(name).size());
    if (rest.empty() || (rest.size() > 2 && rest[1] == '0')) return std::nullopt;
    std::uint32_t number = 0;
    const auto read = std::from_chars(rest.data() + 1, rest.data() + rest.size(), number);
    return read.ec == std::errc{} ? std::optional{number} : std::nullopt;
}

}  // namespace

bool BodyNames::add(std::string_view name, BodyId body) {
    written_.push_back(name);
    if (const auto number = number_of(name)) return add_run(stem_of(name), *number, {1, body});
    return plain_.emplace(name, body).second;
}

bool BodyNames::add_copies(std::string_view stem, BodyId first, std::uint64_t count) {
    written_.push_back(stem);
    return add_run(stem, 0, {count, first});
}

std::uint64_t BodyNames::add_next(std::string_view stem, BodyId first, std::uint64_t count) {
    auto& runs = runs_[stem];
    if (runs.empty()) written_.push_back(stem);
    const std::uint64_t number =
        runs.empty() ? 0 : runs.rbegin()->first + runs.rbegin()->second.count;
    runs.emplace_hint(runs.end(), number, Run{count, first});
    return number;
}

std::optional<BodyId> BodyNames::find(std::string_view name) const {
    const auto number = number_of(name);
    if (!number) {
        const auto found = plain_.find(name);
        return found == plain_.end() ? std::nullopt : std::optional{found->second};
    }
    const auto runs = runs_.find(stem_of(name));
    if (runs == runs_.end()) return std::nullopt;
    const auto after = runs->second.upper_bound(*number);
    if (after == runs->second.begin()) return std::nullopt;
    const auto& [start, run] = *std::prev(after);
    if (*number - start >= run.count) return std::nullopt;
    return run.first + static_cast<BodyId>(*number - start);
}

bool BodyNames::add_run(std::string_view stem, std::uint64_t number, Run run) {
    auto& runs = runs_[stem];
    const auto after = runs.lower_bound(number + run.count);
    if (after != runs.begin()) {
        const auto& [start, before] = *std::prev(after);
        if (start + before.count > number) return false;
    }
    runs.emplace_hint(after, number, run);
    return true;
}

}  // namespace shapekit
