#include "run/event_selector.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/name_pattern.h"
#include "base/words.h"

namespace shapekit {

EventSelector::EventSelector(const World& world, const Scene& scene, bool has_persist)
    : world_(world),
      emitter_count_(scene.emitter_count()),
      has_terrain_(scene.settings().view == View::map || !scene.settings().terrain.points.empty()),
      has_persist_(has_persist) {}

std::vector<std::string> EventSelector::select(EventSelection selection) {
    selection_ = std::move(selection);
    bodies_.clear();
    if (selection_.names.empty()) return {};
    for (BodyId body = 0; body < world_.body_count(); ++body) bodies_.push_back(wants(body, 0));
    std::vector<std::string> warnings;
    for (const std::string& glob : selection_.names) {
        if (std::string warning = warning_for(glob); !warning.empty())
            warnings.push_back(std::move(warning));
    }
    return warnings;
}

std::span<const Event> EventSelector::pick() {
    const auto& [begin, persist, end, names] = selection_;
    if (!begin && !persist && !end) return {};
    if (begin && (persist || !has_persist_) && end && names.empty()) return world_.events();
    picked_.clear();
    for (const Event& event : world_.events()) {
        if (!wants(event.type)) continue;
        if (names.empty() || wants(event.a, event.particle_a) || wants(event.b, event.particle_b))
            picked_.push_back(event);
    }
    return picked_;
}

bool EventSelector::wants(EventType type) const {
    if (type == EventType::begin) return selection_.begin;
    return type == EventType::end ? selection_.end : selection_.persist;
}

bool EventSelector::wants(BodyId id, std::uint64_t particle) const {
    if (id < bodies_.size()) return bodies_[id];
    const std::string name = world_.name(id, particle);
    return std::ranges::any_of(selection_.names,
                               [&](const std::string& glob) { return matches_name(glob, name); });
}

/// Empty if `glob` can match a body, a particle or the terrain.
std::string EventSelector::warning_for(const std::string& glob) const {
    std::vector<std::string_view> names;
    for (BodyId body = 0; body < world_.body_count(); ++body) {
        if (matches_name(glob, world_.name(body))) return {};
        const std::string_view stem = stem_of(world_.name(body));
        if (names.empty() || names.back() != stem) names.push_back(stem);
    }
    for (BodyId i = 0; i < emitter_count_; ++i) {
        names.emplace_back(world_.name(first_emitter_id + i));
        if (could_match_copies(glob, names.back())) return {};
    }
    if (has_terrain_) {
        names.emplace_back(world_.name(terrain_id));
        if (matches_name(glob, names.back())) return {};
    }
    const std::string help = suggestion(glob, names);
    return fmt::format("{} matches no name in the scene{}{}", quote(glob), help.empty() ? "" : "; ",
                       help);
}

}  // namespace shapekit
