#include "run/body_search.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/findings.h"
#include "base/name_pattern.h"

namespace shapekit {

std::vector<BodyId> bodies_matching(const SceneData& scene, std::string_view pattern) {
    std::vector<BodyId> bodies;
    const std::string_view lead = pattern.substr(0, pattern.find_first_of("*?[#"));
    for (const BodyGroup& group : scene.groups) {
        const std::string_view stem = group.first.name;
        if (!stem.starts_with(lead)) continue;  // Spares spelling out the names of its copies.
        for (std::uint32_t copy = 0; copy < group.count; ++copy)
            if (matches_name(pattern, group.name(copy))) bodies.push_back(group.first_id + copy);
    }
    return bodies;
}

Result<std::vector<BodyId>> bodies_matching(const Scene& scene,
                                            std::span<const std::string> globs) {
    std::vector<BodyId> bodies;
    for (const std::string& glob : globs) {
        const std::vector<BodyId> more = bodies_matching(*data_of(scene), glob);
        if (more.empty()) {
            const std::string help = name_suggestion(*data_of(scene), glob);
            return bad_argument(fmt::format("{} matches no body in the scene{}{}", quote(glob),
                                            help.empty() ? "" : "; ", help));
        }
        bodies.insert(bodies.end(), more.begin(), more.end());
    }
    std::ranges::sort(bodies);
    bodies.erase(std::ranges::unique(bodies).begin(), bodies.end());
    return bodies;
}

bool matches_participant(const SceneData& scene, std::string_view pattern) {
    const auto emits_it = [&](const SceneEmitter& emitter) {
        return could_match_copies(pattern, emitter.settings.name);
    };
    return (scene.has_terrain() && matches_name(pattern, "terrain")) ||
           std::ranges::any_of(scene.emitters, emits_it) ||
           !bodies_matching(scene, pattern).empty();
}

std::string name_suggestion(const SceneData& scene, std::string_view pattern) {
    const std::string_view stem = stem_of(pattern);
    if (const std::size_t copies = stem == pattern ? 0 : bodies_matching(scene, stem).size())
        return fmt::format("{} has {}, numbered from 0", quote(stem),
                           counted(copies, "copy", "copies"));
    std::vector<std::string_view> names;
    for (const BodyGroup& group : scene.groups)
        if (names.empty() || names.back() != group.first.name) names.emplace_back(group.first.name);
    return suggestion(stem, names);
}

}  // namespace shapekit
