#include "simulation/selection.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/name_pattern.h"
#include "base/words.h"
#include "output.h"

namespace shapekit::tool {
namespace {

void warn_if_unmatched(std::string_view pattern, const World& world, const RunFacts& facts) {
    std::vector<std::string_view> names;
    for (BodyId body = 0; body < world.body_count(); ++body) {
        if (matches_name(pattern, world.name(body))) return;
        const std::string_view stem = stem_of(world.name(body));
        if (names.empty() || names.back() != stem) names.push_back(stem);
    }
    for (BodyId i = 0; i < facts.emitter_count; ++i) {
        names.emplace_back(world.name(first_emitter_id + i));
        if (could_match_copies(pattern, names.back())) return;
    }
    if (facts.has_terrain) {
        names.emplace_back(world.name(terrain_id));
        if (matches_name(pattern, names.back())) return;
    }
    const std::string help = suggestion(pattern, names);
    warn(fmt::format("--only {} matches no name in the scene{}{}", quote(pattern),
                     help.empty() ? "" : "; ", help));
}

}  // namespace

std::string Selection::set_types(std::string_view list) {
    constexpr auto words =
        std::to_array<std::string_view>({"begin", "persist", "end", "all", "none"});
    const std::string text = lower_case(list);
    // A contact's every step, which is what `persist` alone asks for, includes its first and last.
    const bool is_all = text == "persist" || text == "all";
    types_.fill(is_all);
    if (is_all || text == "none") return {};
    for (const std::string_view word : split_at(text, ',')) {
        const auto index = static_cast<std::size_t>(std::ranges::find(words, word) - words.begin());
        if (index == words.size())
            return fmt::format("{} is no event; {}", quote(word), suggestion(word, words));
        if (index >= types_.size()) return fmt::format("{} must stand alone", quote(word));
        types_.at(index) = true;
    }
    return {};
}

void Selection::set_patterns(std::vector<std::string> patterns, const World& world,
                             const RunFacts& facts) {
    patterns_ = std::move(patterns);
    world_ = &world;
    if (patterns_.empty()) return;
    for (const std::string& pattern : patterns_) warn_if_unmatched(pattern, world, facts);
    for (BodyId body = 0; body < world.body_count(); ++body) bodies_.push_back(matches(body, 0));
}

bool Selection::matches(BodyId id, std::uint64_t particle) const {
    if (id < bodies_.size()) return bodies_[id];
    const std::string name = world_->name(id, particle);
    return std::ranges::any_of(
        patterns_, [&](const std::string& pattern) { return matches_name(pattern, name); });
}

std::span<const Event> Selection::of(std::span<const Event> events) {
    if (types_ == std::array{false, false, false}) return {};
    // A world finds persist events only when they are wanted.
    if (patterns_.empty() && has(EventType::begin) && has(EventType::end)) return events;
    chosen_.clear();
    for (const Event& event : events) {
        if (!has(event.type)) continue;
        if (patterns_.empty() || matches(event.a, event.particle_a) ||
            matches(event.b, event.particle_b)) {
            chosen_.push_back(event);
        }
    }
    return chosen_;
}

}  // namespace shapekit::tool
