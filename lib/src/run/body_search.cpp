#include "run/body_search.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/findings.h"
#include "base/name_pattern.h"

namespace shapekit {

CopiesMatched copies_matched(std::string_view pattern, std::string_view stem) {
    const std::size_t special = pattern.find_first_of("*?[#");
    if (!stem.starts_with(pattern.substr(0, special))) return CopiesMatched::none;
    if (stem == stem_of(stem) && matches_name(pattern, stem)) return CopiesMatched::all;
    return special == std::string_view::npos && stem == stem_of(stem) ? CopiesMatched::none
                                                                      : CopiesMatched::some;
}

std::vector<BodyId> bodies_matching(const SceneData& scene, std::string_view pattern) {
    std::vector<BodyId> bodies;
    for (const BodyGroup& group : scene.groups.all()) {
        const CopiesMatched matched = copies_matched(pattern, group.first.name);
        for (std::uint32_t copy = 0; matched != CopiesMatched::none && copy < group.count; ++copy)
            if (matched == CopiesMatched::all || matches_name(pattern, group.name(copy)))
                bodies.push_back(group.first_id + copy);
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
    constexpr std::string_view of_keys = "bodies.";
    if (pattern.starts_with(of_keys) &&
        !bodies_matching(scene, pattern.substr(of_keys.size())).empty())
        return fmt::format("did you mean {}?", quote(pattern.substr(of_keys.size())));
    const std::string_view stem = stem_of(pattern);
    if (const std::size_t copies = stem == pattern ? 0 : bodies_matching(scene, stem).size())
        return fmt::format("{} has {}, numbered from 0", quote(stem),
                           counted(copies, "copy", "copies"));
    std::vector<std::string_view> names;
    for (const BodyGroup& group : scene.groups.all())
        if (names.empty() || names.back() != group.first.name) names.emplace_back(group.first.name);
    return suggestion(stem, names);
}

}  // namespace shapekit
