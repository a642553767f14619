#include <fmt/core.h>

#include <initializer_list>
#include <unordered_set>

#include "base/name_pattern.h"
#include "base/words.h"
#include "scene/pattern_index.h"
#include "scene/reading.h"

namespace shapekit {
namespace {

using Globs = std::span<const std::pair<Node, Severity>>;

/// Whether it is a name as it stands, or matches the terrain.
bool is_known_name(const SceneReading& reading, std::string_view pattern) {
    return reading.bodies.find(pattern) || reading.bodies.has_copies(pattern) ||
           reading.emitters.values.contains(stem_of(pattern)) ||
           (reading.scene.has_terrain() && matches_name(pattern, "terrain"));
}

/// Those that match none of the names, nor a numbered copy of one.
std::unordered_set<std::string_view> unmatched_globs(Globs globs,
                                                     std::initializer_list<Words> name_lists) {
    std::unordered_set<std::string_view> unmatched;
    PatternIndex index;
    for (std::uint32_t i = 0; i < globs.size(); ++i) {
        const std::string_view glob = globs[i].first.text();
        if (!unmatched.insert(glob).second) continue;
        index.add(glob, i);
        index.add(glob.substr(0, glob.rfind('#')), i);  // As `could_match_copies` cuts it.
    }
    std::size_t tries = 0;
    for (const Words names : name_lists) {
        for (const std::string_view name : names) {
            // Very many globs that the index cannot tell apart would take quadratic time.
            if (unmatched.empty() || tries > 50'000'000) return {};
            for (const std::uint32_t i : index.candidates(name)) {
                const auto glob = unmatched.find(globs[i].first.text());
                if (glob != unmatched.end() && could_match_copies(*glob, name))
                    unmatched.erase(glob);
                ++tries;
            }
        }
    }
    return unmatched;
}

/// `what` is "name" or "joint".
void report_unmatched(DocumentReader& reader, Globs globs, std::initializer_list<Words> name_lists,
                      std::string_view what) {
    const std::unordered_set<std::string_view> unmatched = unmatched_globs(globs, name_lists);
    for (const auto& [glob, severity] : globs) {
        if (!unmatched.contains(glob.text())) continue;
        reader.report({Rule::unknown_name, glob.offset(),
                       fmt::format("{} matches no {} in the scene", quote(glob.text()), what), "",
                       severity});
    }
}

}  // namespace

std::optional<std::string> read_pattern(SceneReading& reading, Node pattern, Severity if_wild) {
    if (!reading.reader.text(pattern)) return std::nullopt;
    const std::string_view text = pattern.text();
    if (reading.bodies_in_doubt || reading.emitters.in_doubt || is_known_name(reading, text))
        return std::string{text};
    if (has_wildcards(text)) {
        reading.globs.emplace_back(pattern, if_wild);
    } else {
        reading.unknown_name(pattern, "body", reading.bodies.written());
    }
    return std::string{text};
}

std::optional<std::string> read_joint_pattern(SceneReading& reading, Node pattern) {
    if (!reading.reader.text(pattern)) return std::nullopt;
    const std::string_view text = pattern.text();
    if (reading.joints_in_doubt || reading.joints.find(text) || reading.joints.has_copies(text))
        return std::string{text};
    if (has_wildcards(text)) {
        reading.joint_globs.emplace_back(pattern, Severity::error);
    } else {
        reading.unknown_name(pattern, "joint", reading.joints.written());
    }
    return std::string{text};
}

void check_globs(SceneReading& reading) {
    report_unmatched(reading.reader, reading.globs,
                     {reading.bodies.written(), reading.emitters.names}, "name");
    report_unmatched(reading.reader, reading.joint_globs, {reading.joints.written()}, "joint");
}

}  // namespace shapekit
